package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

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
	survey            abi.Survey
	scenarios         []scenario.Scenario
	checks            []*check // those that apply
	large             bool
	searched          searchRun
}

func newSuite(plugin abi.Plugin, options Options) (*suite, error) {
	s := &suite{Options: options, plugin: plugin, reference: Reference(), manifest: plugin.Manifest(), survey: surveyOf(plugin)}
	s.Command = cmp.Or(s.Command, "npchost conform "+diag.ShellWord(fileOf(s.manifest)))
	s.Profile = cmp.Or(s.Profile, profileOf(s.manifest))
	if s.Profile == abi.ProfileNone {
		s.Profile = ""
	}
	if s.Profile != "" && s.Profile != abi.ProfileGuard && s.Profile != profileAlert {
		return nil, fmt.Errorf("unknown profile %.64q; there are %q, %q and %q", s.Profile, abi.ProfileGuard, profileAlert, abi.ProfileNone)
	}
	if err := s.checkGiven(); err != nil {
		return nil, err
	}
	s.checks = slices.DeleteFunc(allChecks(), func(c *check) bool { return c.needs.suite != nil && !c.needs.suite(s) })
	all, err := s.allScenarios()
	if err != nil {
		return nil, err
	}
	names := s.searchNames()
	for _, sc := range all {
		names = append(names, sc.Name)
		if s.Scenario == "" || s.Scenario == sc.Name {
			s.scenarios = append(s.scenarios, sc)
		}
	}
	if len(s.scenarios) == 0 && !slices.Contains(names, s.Scenario) {
		return nil, fmt.Errorf("unknown scenario %.64q%s", s.Scenario, diag.DidYouMean(s.Scenario, names))
	}
	if len(s.scenarios) == 0 { // a search has no world for the other checks to look at
		s.checks = slices.DeleteFunc(s.checks, func(c *check) bool { return c.name != s.Profile })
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
		return abi.ProfileGuard
	case alert && len(manifest.States) > 3:
		return profileAlert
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
func (s *suite) runAll(ctx context.Context) ([]*scenarioRun, error) {
	runs, problems := make([]*scenarioRun, len(s.scenarios)), make([]error, len(s.scenarios))
	finished := make(chan struct{}, len(runs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	// Starting a run blocks at the limit, while Progress is for the caller's goroutine.
	go func() {
		defer close(finished)
		// The last ones are the longest, so they go first.
		for i := range slices.Backward(s.scenarios) {
			runs[i] = &scenarioRun{suite: s, scenario: &s.scenarios[i]}
			group.Go(func() error {
				problems[i] = runs[i].play(ctx)
				finished <- struct{}{}
				return nil
			})
		}
		_ = group.Wait() // the problems are kept in order, so that the error is always the same
	}()
	done := 0
	for range finished {
		done++
		if s.Progress != nil && ctx.Err() == nil {
			s.Progress(done, len(runs))
		}
	}
	return runs, cmp.Or(ctx.Err(), errors.Join(problems...))
}

func (s *suite) report(runs []*scenarioRun) *Report {
	r := &Report{Plugin: diag.Printable(s.manifest.Name), File: diag.Printable(fileOf(s.manifest)), Profile: s.Profile, Scenario: s.Scenario}
	for i, check := range s.checks {
		t := &tally{suite: s, check: check}
		for _, run := range runs {
			t.runs = append(t.runs, run.checkRuns[i])
		}
		result := check.summary(t)
		result.Name = check.name
		r.Checks = append(r.Checks, result)
	}
	r.Comparisons = append(r.Comparisons, s.referenceComparison(runs))
	if s.Against != nil {
		r.Comparisons = append(r.Comparisons, s.againstComparison(runs))
	}
	r.conclude(s.Strict)
	return r
}
