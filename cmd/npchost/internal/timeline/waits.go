package timeline

import (
	"fmt"

	"github.com/npchost/npchost/host"
)

// spell is a time in which a behaviour's NPCs keep having to wait.
type spell struct {
	// waits is [host.Usage.Waits] when it was last seen to rise.
	waits int64
	tick  int
}

// lookEvery is in ticks. Counting who waits visits every NPC, which on each tick would slow a run.
const lookEvery = 6

// PrintWaits says who waits, when a behaviour begins to pass its share after a second without.
// A wait is no event, so a JSON trace has no such line.
func (p *Printer) PrintWaits(world *host.World) {
	if p.JSON || (world.Tick()-1)%lookEvery != 0 {
		return
	}
	for _, usage := range world.Usage() {
		last, hasWaited := p.waits[usage.Behaviour]
		if usage.Waits == last.waits {
			continue
		}
		p.waits[usage.Behaviour] = spell{usage.Waits, world.Tick()}
		if hasWaited && world.Tick()-last.tick <= p.TickRate {
			continue
		}
		text := "waits"
		switch {
		case usage.Waiting == 0:
			text = "some have had to wait"
		case usage.Waiting > 1:
			text = fmt.Sprintf("and %d more wait", usage.Waiting-1)
		}
		p.printLine(world.Tick(), firstWaiting(world, usage.Behaviour), yellow, text+", since "+usage.Behaviour+" has spent its share of the tick")
	}
}

func firstWaiting(world *host.World, behaviour string) string {
	for body := range world.Bodies() {
		if body.Waiting && body.Behaviour == behaviour {
			return body.Name
		}
	}
	return ""
}
