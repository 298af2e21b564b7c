package conformance

import (
	"context"
	"fmt"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/guard"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// side is what one scenario adds to a comparison.
type side struct {
	outcome       *Outcome
	plugin, other *Measures
	// strays means that the traces differ in a scenario that shows no rule.
	strays bool
	// unalerted is where the calm state chose otherwise about entering notice.
	unalerted *Finding
}

func (r *run) compareWithReference(ctx context.Context) error {
	sc := r.scenario
	if sc.Name == scenario.Encounter {
		own, err := trial.Run(ctx, sc.Cast(scenario.Actor{Plugin: r.reference}), r.plan())
		if err != nil {
			return err
		}
		r.withReference.plugin, r.withReference.other = measure(r.plain, sc, r.manifest), measure(own, sc, r.reference.Manifest())
	}
	alertOnly := r.Profile == ProfileAlert
	if alertOnly && sc.Kind != scenario.Alert || r.Profile == "" && !sc.ShowsRule() {
		return nil
	}
	config, fair := sc.Understudy(r.config, r.reference)
	config.Limits = sc.World.Limits
	want, err := trial.Run(ctx, config, r.plan())
	if err != nil {
		return fmt.Errorf("the reference guard in %s: %w", sc.Name, err)
	}
	got := r.plain
	switch {
	case !sc.ShowsRule():
		// In a busy scene a harmless difference grows, so here only sameness counts.
		r.withReference.strays = fair && trial.Exact(want, got) != nil
		return nil
	case alertOnly:
		pinned := r.plan()
		pinned.Inputs = trial.Pin(want)
		if got, err = r.attempt(ctx, checkFaults, r.config, pinned); got == nil {
			return err
		}
	}
	d := trial.Loose(want, got, alertOnly)
	if alertOnly && isCalmChoice(d) {
		r.withReference.unalerted = r.finding(ruleAlerted, d)
		return nil
	}
	r.withReference.outcome = r.outcome(want, got, d, guardRule)
	return nil
}

// isCalmChoice reports whether a difference is only in when notice is entered,
// which is up to the calm state.
func isCalmChoice(d *trial.Difference) bool {
	return d != nil && d.Aspect == trial.State && d.From == trial.Calm && (d.Wrong == "" || d.Wrong == guard.Notice)
}

// compareWithOther leaves each side its own defaults, since a changed default is
// a difference between two versions.
func (r *run) compareWithOther(ctx context.Context) error {
	if r.Against == nil {
		return nil
	}
	want, err := trial.Run(ctx, r.scenario.Cast(r.actor(r.Against)), r.plan())
	if err != nil {
		return fmt.Errorf("%s in %s: %w", r.Against.Manifest().File, r.scenario.Name, err)
	}
	got, err := r.attempt(ctx, checkFaults, r.scenario.Cast(r.actor(r.plugin)), r.plan())
	if got == nil {
		return err
	}
	r.withOther.outcome = r.outcome(want, got, trial.Loose(want, got, false), func(*trial.Difference) string { return ruleAlike })
	if r.scenario.Name == scenario.Encounter {
		r.withOther.plugin, r.withOther.other = measure(got, r.scenario, r.manifest), measure(want, r.scenario, r.Against.Manifest())
	}
	return nil
}

func (r *run) outcome(want, got *trial.Recording, loose *trial.Difference, rule func(*trial.Difference) string) *Outcome {
	o := &Outcome{Scenario: r.scenario.Name, About: r.scenario.About, Verdict: Identical, picture: draw(r.scenario, want, got)}
	if fault, faulted := got.Fault(); faulted && loose != nil && fault.Tick <= loose.Tick {
		o.Verdict, o.Difference = Differs, r.finding(ruleFaulted, loose)
	} else if loose != nil {
		o.Verdict, o.Difference = Differs, r.finding(rule(loose), loose)
	} else if exact := trial.Exact(want, got); exact != nil {
		o.Verdict, o.Difference = Conforms, r.finding(ruleIdentical, exact)
	}
	return o
}

func (s *suite) referenceComparison(runs []*run) Comparison {
	c := join(runs, func(r *run) *side { return &r.withReference })
	c.Name, c.With, c.Required = comparisonReference, "the reference guard", s.Profile != ""
	return c
}

func (s *suite) againstComparison(runs []*run) Comparison {
	c := join(runs, func(r *run) *side { return &r.withOther })
	c.Name, c.With, c.Required = checkAgainst, diag.Printable(s.Against.Manifest().File), true
	return c
}

// join gives a comparison its worst verdict, or none if nothing was compared.
func join(runs []*run, sideOf func(*run) *side) Comparison {
	c, strays := Comparison{Scenarios: []Outcome{}}, false
	for _, r := range runs {
		part := sideOf(r)
		if part.plugin != nil {
			c.Plugin, c.Other = part.plugin, part.other
		}
		if strays = strays || part.strays; part.outcome != nil {
			c.Scenarios = append(c.Scenarios, *part.outcome)
		}
	}
	switch {
	case c.count(Differs) > 0:
		c.Verdict = Differs
	case c.count(Conforms) > 0 || c.count(Identical) > 0 && strays:
		c.Verdict = Conforms
	case c.count(Identical) > 0:
		c.Verdict = Identical
	}
	return c
}

func (c *Comparison) count(verdict Verdict) (n int) {
	for _, outcome := range c.Scenarios {
		if outcome.Verdict == verdict {
			n++
		}
	}
	return n
}

// summary gives the verdict in a line.
func (c *Comparison) summary() string {
	all := count(len(c.Scenarios), "scenario")
	switch c.Verdict {
	case Identical:
		return fmt.Sprintf("identical to %s in %s", c.With, all)
	case Conforms:
		return fmt.Sprintf("conforms to %s in %s", c.With, all)
	case Differs:
		return fmt.Sprintf("differs from %s in %d of %s", c.With, c.count(Differs), all)
	}
	return "not compared with " + c.With
}

func comparisonResult(name string, c Comparison) Result {
	result := Result{Name: name, Status: Passed, Detail: c.summary()}
	if c.Verdict == "" {
		result.Status = Skipped
	}
	for _, outcome := range c.Scenarios {
		if outcome.Verdict == Differs {
			result.Status = Failed
			result.add(*outcome.Difference, func(old Finding) bool { return old.Rule == outcome.Difference.Rule })
		}
	}
	return result
}

// profileResult warns of scenarios in which there was no alert to compare, and
// fails a plugin that never has one.
func (s *suite) profileResult(runs []*run, c Comparison) Result {
	result := comparisonResult(s.Profile, c)
	if s.Profile != ProfileAlert {
		return result
	}
	result.Detail += ", from notice on"
	alerted := s.Scenario != ""
	for _, r := range runs {
		alerted = alerted || r.withReference.outcome != nil && r.plain != nil && reaches(r.plain, guard.Notice)
		if finding := r.withReference.unalerted; finding != nil {
			result.add(*finding, func(old Finding) bool { return old.Rule == finding.Rule })
		}
	}
	switch {
	case len(result.Findings) == 0 || result.Status == Failed:
	case alerted:
		result.Status = Warned
	default:
		result.Status, result.Detail = Failed, "it never enters notice when the reference guard does"
	}
	return result
}
