package conformance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/reach"
	"github.com/npchost/npchost/conformance/internal/trial"
)

func budgetCheck() *check {
	return &check{
		name:    "budget",
		rule:    "A plugin stays within its budgets.",
		needs:   needs{health: started},
		run:     checkBudget,
		summary: func(t *tally) Result { return t.result(Failed, headroom(t)) },
	}
}

func checkBudget(_ context.Context, c *checkRun) error {
	c.tries++
	c.hidden = c.health < sound
	dearest := c.ledger.Dearest(c.manifest)
	switch spender := slices.IndexFunc(c.plain.Faults, func(f trial.Fault) bool { return f.Kind == diag.FaultBudget }); {
	case spender >= 0:
		c.note(&c.plain.Faults[spender].Difference)
	case c.plain.Overspent:
		c.note(&trial.Difference{
			Tick:     c.plain.Ticks,
			Expected: fmt.Sprintf("at most %s of a call's budget for each NPC and tick, or a crowd runs out", percent(c.Limits.WithDefaults().TickShare)),
			Actual:   percent(c.plain.Load) + "; " + dearest,
		})
	case c.plain.Flooded:
		c.note(&trial.Difference{
			Tick: c.plain.Ticks,
			Expected: fmt.Sprintf("at most %d events for each NPC and tick, where each %d bytes of text or data count as one more",
				trial.EventsInTick, trial.EventBytes),
			Actual: fmt.Sprintf("over %d more than that, so emit, send, say or log less; %s", trial.EventsInBurst, dearest),
		})
	}
	if c.firstWait != nil {
		wait := *c.firstWait
		wait.Actual += "; " + dearest
		c.note(&wait)
	}
	c.note(c.endless)
	c.noteTrouble(func(t reach.Trouble) bool { return t.Sort == reach.Overspent || t.Kind == diag.FaultBudget })
	return nil
}

// headroom says how much of each budget the plugin uses at worst.
func headroom(t *tally) string {
	limits := t.Limits.WithDefaults()
	var call, load, queries float64
	called := false
	for _, r := range t.runs {
		if r.plain == nil {
			continue
		}
		usage := r.plain.Usage
		called = called || usage.Calls > 0
		queries, load = max(queries, float64(usage.PeakQueryWork)/float64(limits.QueryWork)), max(load, r.plain.Load/limits.TickShare)
		if usage.Budget > 0 {
			call = max(call, float64(usage.Peak)/float64(usage.Budget))
		}
	}
	if !called {
		return "it is never called"
	}
	if call == 0 {
		return fmt.Sprintf("at most %s of a call's queries; native code is not metered", percent(queries))
	}
	return fmt.Sprintf("at most %s of a call's work, %s of its queries, %s of a crowd's share", percent(call), percent(queries), percent(load))
}

func percent(fraction float64) string {
	if fraction > 0 && fraction < 0.001 {
		fraction = 0.001
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*fraction), ".0") + "%"
}
