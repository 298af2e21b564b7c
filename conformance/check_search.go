package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/shadow"
)

const aboutSearch = "Generated events, cut down to those that show the difference."

// searchRun is what the searches for a difference from the reference guard came to.
type searchRun struct {
	names    []string
	steps    int
	cutShort bool
	// found is the plainest difference, or nil.
	found *Finding
}

// searchNames returns the searches that the plugin's profile calls for.
func (s *suite) searchNames() (names []string) {
	for i := range shadow.Searches {
		if s.Profile != "" {
			names = append(names, shadow.Name(i))
		}
	}
	return names
}

func (s *suite) subject() shadow.Subject {
	return shadow.Subject{Plugin: s.plugin, Given: s.Params, Limits: s.Limits, Facts: s.facts(), AlertOnly: s.Profile == profileAlert}
}

// search runs the searches, or the one that the options name.
func (s *suite) search(ctx context.Context, runs []*scenarioRun) error {
	if slices.ContainsFunc(runs, (*scenarioRun).differsByTrouble) {
		return nil // a search would only find the same fault
	}
	names := s.searchNames()
	results, problems := make([]shadow.Result, len(names)), make([]error, len(names))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		if s.Scenario == "" || s.Scenario == name {
			s.searched.names = append(s.searched.names, name)
			group.Go(func() error {
				results[i], problems[i] = s.subject().Search(ctx, i)
				return nil
			})
		}
	}
	_ = group.Wait() // the problems are kept in order, so that the error is always the same
	if err := cmp.Or(ctx.Err(), errors.Join(problems...)); err != nil {
		return err
	}
	for _, result := range results {
		s.searched.steps += result.Steps
		s.searched.cutShort = s.searched.cutShort || result.CutShort
	}
	plainest := shadow.Plainest(results)
	if plainest < 0 {
		return nil
	}
	found, err := s.subject().Explain(ctx, results[plainest])
	s.searched.found = &Finding{
		Rule: found.Rule.Cite(), Scenario: names[plainest], About: aboutSearch, Params: found.Setting, Tick: found.Tick,
		Steps: printable(found.Steps), Expected: diag.Printable(found.Expected), Actual: diag.Printable(found.Actual),
		Traceback: printable(found.Traceback), Command: diag.Printable(s.Command) + " --scenario " + names[plainest],
	}
	return err
}

func (r *scenarioRun) differsByTrouble() bool {
	o := r.withReference.outcome
	return o != nil && o.Verdict == Differs && (o.Difference.Rule == ruleFaulted || o.Difference.Rule == ruleWaited)
}

func printable(lines []string) (shown []string) {
	for _, line := range lines {
		shown = append(shown, diag.Printable(line))
	}
	return shown
}

// profileResult judges the scenarios and the searches together. A search's finding comes
// first, since it names its rule most exactly.
func (t *tally) profileResult() Result {
	run := &t.searched
	result := comparisonResult(t.scenarioComparison(t.scenarioRuns()))
	if len(run.names) == 0 {
		return result
	}
	detail := fmt.Sprintf("no difference in %d generated steps", run.steps)
	switch {
	case run.found != nil:
		detail = "a search finds a difference"
		result.Status, result.Findings = Failed, append([]Finding{*run.found}, result.Findings...)
	case run.cutShort:
		detail += ", which are all that its costly calls leave time for"
	}
	if t.Scenario == "" {
		detail = result.Detail + "; " + detail
	}
	if result.Status == Skipped {
		result.Status = Passed
	}
	result.Detail = detail
	return result
}
