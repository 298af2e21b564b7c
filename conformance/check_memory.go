package conformance

import (
	"context"
	"fmt"

	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

func memoryCheck() *check {
	return &check{
		name:  "memory",
		rule:  "Memory does not grow without end.",
		needs: needs{scenario: isSoak, health: sound},
		run:   checkGrowth,
		summary: func(t *tally) Result {
			soak := t.runs[len(t.runs)-1]
			return t.result(Failed, soak.growth.String())
		},
	}
}

const (
	// jitterBytes is how much memory may rise by chance, as when a name gets longer.
	jitterBytes = 32
	// garbageBytes is what a large guest's collector may let pile up.
	garbageBytes = 8 << 20
)

// peaks holds the most bytes seen by the end of an eighth of the soak, a quarter,
// a half and the whole.
type peaks [4]int

// isEndless tells growth that keeps its pace from a store that fills up. Each span
// is twice the last, so a steady leak adds twice as much in each.
func (p peaks) isEndless(least int) bool {
	earlier, later := p[2]-p[1], p[3]-p[2]
	return earlier > 0 && later >= earlier && p[3]-p[1] > least
}

func (p peaks) String() string {
	return fmt.Sprintf("%d, %d, %d and %d bytes after 4, 8, 16 and 32 minutes", p[0], p[1], p[2], p[3])
}

// growth follows the largest memory of an NPC, and the whole plugin's.
type growth struct{ npc, plugin peaks }

func (g *growth) String() string {
	return fmt.Sprintf("at most %d bytes for an NPC and %d KB in all, over 32 minutes", g.npc[3], (g.plugin[3]+1023)/1024)
}

func (g *growth) observer(ticks int) func(*host.World, host.Usage) {
	const every = 37 // ticks, out of step with the scenario's rounds
	return func(world *host.World, usage host.Usage) {
		if world.Tick()%every != 0 {
			return
		}
		largest := 0
		for body := range world.Bodies() {
			if mind, err := world.Inspect(body.Name); err == nil {
				largest = max(largest, mind.MemoryBytes)
			}
		}
		for i := range g.npc {
			if world.Tick() <= ticks>>(len(g.npc)-1-i) {
				g.npc[i], g.plugin[i] = max(g.npc[i], largest), max(g.plugin[i], usage.Footprint)
			}
		}
	}
}

func checkGrowth(_ context.Context, c *checkRun) error {
	c.tries++
	// The plugin's total counts its NPCs' memories at several times their saved size.
	least := 64 * jitterBytes
	if c.large {
		least = garbageBytes
	}
	d := &trial.Difference{Tick: c.plain.Ticks, Expected: "it levels off"}
	switch {
	case c.growth.npc.isEndless(jitterBytes):
		d.Actual = "an NPC's memory holds " + c.growth.npc.String()
	case c.growth.plugin.isEndless(least):
		d.Actual = "the plugin holds " + c.growth.plugin.String()
	default:
		return nil
	}
	c.note(d)
	return nil
}
