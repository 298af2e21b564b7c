package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/guard"
	"github.com/npchost/npchost/conformance/internal/scenario"
)

// largeBytes is the size at its start above which a plugin is dear to start, and
// has a collector of its own.
const largeBytes = 1 << 20

// suite is one plugin's check. It does not change while scenarios run.
type suite struct {
	Options
	plugin, reference abi.Plugin
	manifest          *abi.Manifest
	scenarios         []scenario.Scenario
	large             bool
}

func newSuite(plugin abi.Plugin, options Options) (*suite, error) {
	s := &suite{Options: options, plugin: plugin, reference: Reference(), manifest: plugin.Manifest()}
	s.Command = cmp.Or(s.Command, "npchost conform "+fileOf(s.manifest))
	if s.Profile = cmp.Or(s.Profile, profileOf(s.manifest)); s.Profile == ProfileNone {
		s.Profile = ""
	}
	if s.Profile != "" && s.Profile != ProfileGuard && s.Profile != ProfileAlert {
		return nil, fmt.Errorf("unknown profile %.64q; there are %q, %q and %q", s.Profile, ProfileGuard, ProfileAlert, ProfileNone)
	}
	if err := s.checkGiven(); err != nil {
		return nil, err
	}
	all, err := scenario.All()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, sc := range all {
		if names = append(names, sc.Name); s.Scenario == "" || s.Scenario == sc.Name {
			s.scenarios = append(s.scenarios, sc)
		}
	}
	if len(s.scenarios) == 0 {
		return nil, fmt.Errorf("unknown scenario %.64q%s", s.Scenario, diag.DidYouMean(s.Scenario, names))
	}
	return s, nil
}

// fileOf also names native code, which may have no file.
func fileOf(manifest *abi.Manifest) string { return cmp.Or(manifest.File, manifest.Name) }

func profileOf(manifest *abi.Manifest) string {
	has := func(state string) bool { return manifest.StateIndex(state) >= 0 }
	alert := has(guard.Notice) && has(guard.Chase) && has(guard.GiveUp)
	switch {
	case manifest.Profile != "":
		return manifest.Profile
	case alert && has(guard.Patrol):
		return ProfileGuard
	case alert && len(manifest.States) > 3:
		return ProfileAlert
	}
	return ""
}

// checkGiven refuses values that the plugin would, but lets required ones be missing.
func (s *suite) checkGiven() error {
	lenient := *s.manifest
	lenient.Params = slices.Clone(lenient.Params)
	for i := range lenient.Params {
		lenient.Params[i].Required = false
	}
	_, err := lenient.Bind(s.Params)
	return err
}

// start starts the plugin once, to see that it can be and how large it is.
func (s *suite) start() error {
	instance, err := s.plugin.NewInstance(abi.InstanceOptions{})
	if err != nil {
		return err
	}
	s.large = instance.Footprint() > largeBytes
	return instance.Close()
}

// runAll returns a run for each scenario, in their order.
func (s *suite) runAll(ctx context.Context) ([]*run, error) {
	runs, problems := make([]*run, len(s.scenarios)), make([]error, len(s.scenarios))
	finished := make(chan struct{}, len(runs))
	var left atomic.Int64
	left.Store(int64(len(runs)))
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(runs)) {
		workers.Go(func() {
			// The last ones are the longest, so they go first.
			for i := left.Add(-1); i >= 0; i = left.Add(-1) {
				runs[i] = &run{suite: s, scenario: &s.scenarios[i]}
				problems[i] = runs[i].play(ctx)
				finished <- struct{}{}
			}
		})
	}
	for done := range len(runs) {
		if <-finished; s.Progress != nil && ctx.Err() == nil {
			s.Progress(done+1, len(runs))
		}
	}
	workers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return runs, errors.Join(problems...)
}

func (s *suite) report(runs []*run) *Report {
	r := &Report{Plugin: diag.Printable(s.manifest.Name), File: diag.Printable(fileOf(s.manifest)), Profile: s.Profile, Scenario: s.Scenario}
	r.Checks = s.coreResults(runs)
	reference := s.referenceComparison(runs)
	r.Comparisons = append(r.Comparisons, reference)
	if s.Profile == ProfileGuard {
		r.Checks = append(r.Checks, s.parametersResult())
	}
	if s.Profile != "" {
		r.Checks = append(r.Checks, s.profileResult(runs, reference))
	}
	if s.Against != nil {
		against := s.againstComparison(runs)
		r.Comparisons = append(r.Comparisons, against)
		r.Checks = append(r.Checks, comparisonResult(checkAgainst, against))
	}
	r.Checks = append(r.Checks, s.warningResults(runs)...)
	r.Passed = !slices.ContainsFunc(r.Checks, func(c Result) bool { return c.Status == Failed })
	return r
}
