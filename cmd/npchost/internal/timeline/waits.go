package timeline

import (
	"fmt"

	"github.com/npchost/npchost/host"
)

// spell is a time in which a behaviour's NPCs keep having to wait.
type spell struct {
	// waits is [host.Usage.Waits] on the tick when it last rose.
	waits int64
	tick  int
}

// PrintWaits says who waits, when a behaviour begins to pass its share after a second without.
// A wait is no event, so a JSON trace has no such line.
func (p *Printer) PrintWaits(world *host.World) {
	if p.JSON {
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
		if usage.Waiting > 1 {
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
