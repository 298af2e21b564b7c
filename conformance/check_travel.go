package conformance

import (
	"context"
	"maps"
	"slices"

	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/host"
)

func travelCheck() *check {
	return &check{
		name:  "travel",
		rule:  "An NPC that is suspended and resumed, or exported and imported, goes on with no fault. Its id changes, and time passes without its timers.",
		needs: needs{scenario: isNotSoak, health: repeatable},
		run:   checkTravel,
		summary: func(t *tally) Result {
			return t.result(Failed, "suspended and imported in "+count(t.tries(), "scenario"))
		},
	}
}

// The ticks for which NPCs are suspended, and for which they are watched after they have moved.
const suspendedTicks, settlingTicks = 20, 120

// checkTravel interrupts the subjects midway through the last state that the scenario brings them to.
func checkTravel(ctx context.Context, c *checkRun) error {
	ticks := slices.Collect(maps.Values(c.reloadTicks()))
	if len(ticks) == 0 {
		return nil
	}
	c.tries++
	suspend := slices.Max(ticks)
	resume, move := suspend+suspendedTicks, suspend+2*suspendedTicks
	var next []host.Input
	plan := c.plan()
	plan.Ticks = move + settlingTicks
	plan.Inputs = func(int) []host.Input { return next }
	plan.Observe = func(world *host.World, _ host.Usage) {
		next = nil
		tick := world.Tick()
		if tick != suspend && tick != resume && tick != move {
			return
		}
		for body := range world.Bodies() {
			switch {
			case body.Behaviour != scenario.Subject:
			case tick == suspend:
				next = append(next, host.Suspend{Name: body.Name})
			case tick == resume:
				next = append(next, host.Resume{Name: body.Name})
			default:
				npc, _ := world.Export(body.Name) // it is one of this world's NPCs
				// It may stand where no body could be spawned.
				next = append(next, host.Remove{Name: body.Name, Keep: true}, host.Import{NPC: npc, At: body.Position, Airborne: true})
			}
		}
	}
	again, err := c.rerun(ctx, c.config, plan)
	if again != nil && again.FirstFault != nil && again.FirstFault.Tick <= c.plain.Ticks+2*suspendedTicks {
		c.note(again.FirstFault)
	}
	return err
}
