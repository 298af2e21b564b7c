package conformance

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/endure"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/trial"
)

func memoryCheck() *check {
	return &check{
		name:  "memory",
		rule:  "Memory lasts a long game. Keep only the latest few of anything that piles up.",
		needs: needs{scenario: isSoak, health: started},
		run:   checkGrowth,
		summary: func(t *tally) Result {
			if soak := t.runs[len(t.runs)-1]; soak.endured != nil {
				return t.result(Failed, growthText(&soak.endured.Growth))
			}
			return t.result(Failed, "")
		},
	}
}

func checkGrowth(ctx context.Context, c *checkRun) error {
	isOther := func(f trial.Fault) bool { return f.Kind != diag.FaultMemory }
	if c.hidden = c.plain.IsCut() || slices.ContainsFunc(c.plain.Faults, isOther); c.hidden {
		return nil
	}
	c.tries++
	if err := c.endure(ctx); c.endured == nil {
		return err
	}
	c.note(overflowOf(c.endured))
	return nil
}

// overflowOf returns nil if memory lasts a long game.
func overflowOf(r *endure.Result) *trial.Difference {
	d := &trial.Difference{}
	switch hours, isGrowing := r.HoursToFill(); {
	case r.Full != nil:
		*d = r.Full.Difference
		d.Actual = fmt.Sprintf("it reaches the limit after %s: %s", timeText(r.Ran().Hours()), d.Actual)
	case isGrowing && hours <= scenario.LongGame.Hours():
		d.Actual = growthText(&r.Growth)
	default:
		return nil
	}
	d.Tick, d.Expected = 0, "it stays within its limit for "+timeText(scenario.LongGame.Hours())
	return d
}

// endure runs the long soak, and again without what is made up if anything goes wrong.
func (r *scenarioRun) endure(ctx context.Context) error {
	long := r.scenario.LongSoak()
	faults, err := r.endureIn(ctx, long)
	if r.endured == nil {
		return err
	}
	overflow := overflowOf(r.endured)
	if len(faults) == 0 && overflow == nil {
		return nil
	}
	bare, _ := long.WithoutMadeUp()
	realFaults, err := r.endureIn(ctx, bare)
	if overflow != nil && r.endured != nil && overflowOf(r.endured) == nil {
		const story = `The soak sends the signal "hit" twice a minute.`
		faults = append(faults, mishap{Fault: trial.Fault{Difference: *overflow, Place: overflow.Expected}, story: story})
	}
	r.faults, r.suspicions = addNew(r.faults, realFaults), addNew(r.suspicions, faults)
	return err
}

// endureIn leaves endured nil if the world refuses the soak. The error is the context's.
func (r *scenarioRun) endureIn(ctx context.Context, sc *scenario.Scenario) (faults []mishap, err error) {
	if r.endured, err = endure.Run(ctx, sc.Cast(r.actor(r.plugin)), len(r.survey.Blocks)); err != nil {
		r.noteRefusal(refusalOf(0, err))
		return nil, ctx.Err()
	}
	r.coverage.Add(r.endured.Coverage)
	for _, fault := range r.endured.Faults {
		faults = append(faults, mishap{Fault: fault, story: "The soak goes on for " + timeText(float64(fault.Tick)/float64(sc.Rate())/3600) + "."})
	}
	return faults, nil
}

func growthText(g *endure.Growth) string {
	holder, crowd := "an NPC's memory", ""
	if g.Shared {
		holder, crowd = "the plugin", fmt.Sprintf("with %d NPCs ", endure.Crowd)
	}
	if g.Limit == 0 {
		return "it is never called"
	}
	text := fmt.Sprintf("%s holds at most %d of %d bytes over %s", holder, g.Bytes, g.Limit, timeText(g.Ran().Hours()))
	if hours, isGrowing := g.HoursToFill(); isGrowing {
		text += fmt.Sprintf(", and %swould reach the limit after about %s", crowd, timeText(hours))
	}
	return text
}

func timeText(hours float64) string {
	if hours < 2 {
		return count(max(int(math.Round(60*hours)), 1), "minute")
	}
	return count(int(math.Round(hours)), "hour")
}
