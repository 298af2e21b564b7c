package conformance

import (
	"context"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/guard"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// The names of the comparisons.
const (
	comparisonReference = "reference"
	comparisonAgainst   = "against"
)

const (
	ruleFaulted   = "An NPC that faults rests, and so differs from then on. Mend the fault first."
	ruleWaited    = "An NPC whose plugin has spent its share waits, and so differs from then on. Mend the budget first."
	ruleIdentical = "Identical plugins have the same trace, positions included."
	ruleAlike     = "Both plugins give the same states and emits within 2 ticks, and positions within 0.25 m."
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

func (r *scenarioRun) compareWithReference(ctx context.Context) error {
	sc := r.scenario
	if sc.Name == scenario.Encounter {
		own, err := trial.Run(ctx, sc.Cast(scenario.Actor{Plugin: r.reference}), r.plan())
		if err != nil {
			return err
		}
		r.withReference.plugin, r.withReference.other = measure(r.plain, sc, r.manifest), measure(own, sc, r.reference.Manifest())
	}
	alertOnly := r.Profile == profileAlert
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
		if fair && trial.Exact(want, got) != nil {
			r.withReference.strays, err = r.straysFromReturning(ctx)
		}
		return err
	case alertOnly:
		pinned := r.plan()
		pinned.Inputs = trial.Pin(want)
		got, err = r.recordPlugin(ctx, r.config, pinned)
		if got == nil {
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
func (r *scenarioRun) compareWithOther(ctx context.Context) error {
	if r.Against == nil {
		return nil
	}
	want, err := trial.Run(ctx, r.scenario.Cast(r.actor(r.Against)), r.plan())
	if err != nil {
		return fmt.Errorf("%s in %s: %w", r.Against.Manifest().File, r.scenario.Name, err)
	}
	got, err := r.recordPlugin(ctx, r.scenario.Cast(r.actor(r.plugin)), r.plan())
	if got == nil {
		return err
	}
	r.withOther.outcome = r.outcome(want, got, trial.Loose(want, got, false), func(*trial.Difference) string { return ruleAlike })
	if r.scenario.Name == scenario.Encounter {
		r.withOther.plugin, r.withOther.other = measure(got, r.scenario, r.manifest), measure(want, r.scenario, r.Against.Manifest())
	}
	return nil
}

// straysFromReturning compares the trace with that of the reference with returnable moves.
func (r *scenarioRun) straysFromReturning(ctx context.Context) (bool, error) {
	config, _ := r.scenario.Understudy(r.config, guard.NewReturning())
	config.Limits = r.scenario.World.Limits
	want, err := trial.Run(ctx, config, r.plan())
	return err == nil && trial.Exact(want, r.plain) != nil, err
}

func (r *scenarioRun) outcome(want, got *trial.Recording, loose *trial.Difference, rule func(*trial.Difference) string) *Outcome {
	o := &Outcome{Scenario: r.scenario.Name, About: r.scenario.About, Verdict: Identical, picture: draw(r.scenario, want, got)}
	precedes := func(cause *trial.Difference) bool { return cause != nil && cause.Tick <= loose.Tick }
	switch {
	case loose == nil:
		if exact := trial.Exact(want, got); exact != nil {
			o.Verdict, o.Difference = Conforms, r.finding(ruleIdentical, exact)
		}
	case precedes(got.FirstFault):
		o.Verdict, o.Difference = Differs, r.finding(ruleFaulted, loose)
	case precedes(got.Wait):
		o.Verdict, o.Difference = Differs, r.finding(ruleWaited, loose)
	default:
		o.Verdict, o.Difference = Differs, r.finding(rule(loose), loose)
	}
	return o
}

// referenceComparison counts a search as a scenario if it found a difference.
func (s *suite) referenceComparison(runs []*scenarioRun) Comparison {
	c := s.scenarioComparison(runs)
	if found := s.searched.found; found != nil {
		c.Verdict = Differs
		c.Scenarios = append(c.Scenarios, Outcome{Scenario: found.Scenario, About: found.About, Verdict: Differs, Difference: found})
	}
	return c
}

func (s *suite) scenarioComparison(runs []*scenarioRun) Comparison {
	speaks := slices.ContainsFunc(runs, func(r *scenarioRun) bool { return r.spoke })
	c := join(runs, func(r *scenarioRun) *side {
		// One that speaks may have drawn numbers for that, so only the searches can judge its pauses.
		if o := r.withReference.outcome; speaks && r.scenario.Jittered && o != nil && o.Verdict == Differs {
			return &side{strays: true}
		}
		return &r.withReference
	})
	c.Name, c.With, c.Required = comparisonReference, "the reference guard", s.Profile != ""
	return c
}

func (s *suite) againstComparison(runs []*scenarioRun) Comparison {
	c := join(runs, func(r *scenarioRun) *side { return &r.withOther })
	c.Name, c.With, c.Required = comparisonAgainst, diag.Printable(s.Against.Manifest().File), true
	return c
}

// join gives a comparison its worst verdict, or none if nothing was compared.
func join(runs []*scenarioRun, sideOf func(*scenarioRun) *side) Comparison {
	c, strays := Comparison{Scenarios: []Outcome{}}, false
	for _, r := range runs {
		part := sideOf(r)
		if part.plugin != nil {
			c.Plugin, c.Other = part.plugin, part.other
		}
		strays = strays || part.strays
		if part.outcome != nil {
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
