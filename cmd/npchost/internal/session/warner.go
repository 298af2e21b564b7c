package session

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/host"
)

// warner passes on what the person who runs a world should know, though the world goes on.
type warner struct {
	warn     func(error)
	modelErr error // the latest that it has passed on
}

// hear takes a tick's events.
func (w *warner) hear(world *host.World, events []host.Event, modelErr error) {
	for i := range events {
		if events[i].Kind == host.EventNotice {
			w.say(errors.New(events[i].Text))
		}
	}
	if !errors.Is(modelErr, w.modelErr) || world.Tick()%world.TickRate() == 0 {
		w.look(world, modelErr)
	}
}

// look finds the trouble that has no event.
func (w *warner) look(world *host.World, modelErr error) {
	if !errors.Is(modelErr, w.modelErr) {
		w.modelErr = modelErr
		w.say(fmt.Errorf("fallback lines were used: %w", modelErr))
	}
	for _, usage := range world.Usage() {
		if usage.Waits > 0 {
			w.say(fmt.Errorf("%.128s has spent its share of a tick, so some of its NPCs had to wait", usage.Behaviour))
		}
	}
}

func (w *warner) say(warning error) {
	if w.warn != nil {
		w.warn(warning)
	}
}
