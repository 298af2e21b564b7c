package served

import (
	"context"
	"errors"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
)

// MaxEvents ends a run early, so that what it returns does not grow with its ticks.
const MaxEvents = 50_000

// Step is what a game asks of one run.
type Step struct {
	// Ticks may be 0, which only applies the places and inputs.
	Ticks int
	// Places has [PlaceSize] numbers for each body, and Facings one or none.
	Places, Facings []float64
	Inputs          []host.Input
}

// outcome collects what a run returns.
type outcome struct {
	events  []host.Event
	refused []*host.InputError
}

// add takes the result of a tick. Unless isIndexed, its inputs are not the step's own.
func (o *outcome) add(events []host.Event, err error, isIndexed bool) {
	o.events = append(o.events, events...)
	for _, problem := range diag.Split(err) {
		wrong, isInput := errors.AsType[*host.InputError](problem)
		if !isInput {
			wrong = &host.InputError{Index: -1, Err: problem}
		}
		if !isIndexed {
			wrong.Index = -1
		}
		o.refused = append(o.refused, wrong)
	}
}

// Run runs ticks. The first has the places and then the inputs, and the others only the walks
// among those. Each refusal has its input's index, or -1 if it is of something else.
func (w *World) Run(ctx context.Context, step Step) ([]host.Event, []*host.InputError) {
	places, unknown := w.placesOf(step.Places, step.Facings)
	o := outcome{refused: unknown}
	switch {
	case step.Ticks > 0:
		w.runTicks(ctx, step, places, &o)
	case len(places)+len(step.Inputs) > 0:
		events, err := w.Apply(places...)
		o.add(events, err, false)
		events, err = w.Apply(step.Inputs...)
		o.add(events, err, true)
	default:
		return nil, o.refused
	}
	w.recent.add(w.World.Tick(), step.Ticks == 0, o.events)
	return o.events, o.refused
}

func (w *World) runTicks(ctx context.Context, step Step, places []host.Input, o *outcome) {
	for _, swap := range w.swaps {
		w.queueSwap(w.Driver, swap)
	}
	w.swaps = nil
	w.Driver.Queue(places...)
	events, err := w.Step(step.Inputs...)
	o.add(events, err, true)
	w.notePlayers(step.Inputs)

	walks, first := session.Walks(step.Inputs), len(o.refused)
	for i := 1; i < step.Ticks && len(o.events) < MaxEvents && ctx.Err() == nil; i++ {
		events, err = w.Step(walks...)
		o.add(events, err, true)
	}
	// A walk that is refused was so on the first tick too.
	later := slices.DeleteFunc(o.refused[first:], func(wrong *host.InputError) bool { return wrong.Index >= 0 })
	o.refused = o.refused[:first+len(later)]
}
