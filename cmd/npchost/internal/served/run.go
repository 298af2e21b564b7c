package served

import (
	"context"
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
)

// MaxEvents ends a run early, so that what it returns does not grow with its ticks.
const MaxEvents = 50_000

// PlaceSize is how many numbers place a body: its id, then x, y and z.
const PlaceSize = 4

// Run runs ticks. The first has the places and then the inputs, and the others only the walks
// among those. Each refusal has its input's index, or -1 if it is of something else.
func (w *World) Run(ctx context.Context, ticks int, places []float64, inputs []host.Input) (events []host.Event, refused []*host.InputError) {
	for i := 0; i < ticks && len(events) < MaxEvents && ctx.Err() == nil; i++ {
		if i == 0 {
			for _, swap := range w.swaps {
				w.Driver.Queue(swap)
			}
			w.swaps = nil
			refused = w.queuePlaces(places)
		} else {
			inputs = session.Walks(inputs)
		}
		happened, err := w.Step(inputs...)
		events = append(events, happened...)
		for _, problem := range diag.Split(err) {
			wrong, isInput := errors.AsType[*host.InputError](problem)
			if !isInput {
				wrong = &host.InputError{Index: -1, Err: problem}
			}
			if i == 0 || wrong.Index < 0 {
				refused = append(refused, wrong)
			}
		}
	}
	return events, refused
}

// queuePlaces returns a refusal for each id that nobody has.
func (w *World) queuePlaces(numbers []float64) (refused []*host.InputError) {
	if len(numbers) == 0 {
		return nil
	}
	if w.names == nil {
		w.names = map[float64]string{}
	}
	clear(w.names)
	for body := range w.World.Bodies() {
		w.names[float64(body.ID)] = body.Name
	}
	places, inputs := make([]host.Place, len(numbers)/PlaceSize), make([]host.Input, 0, len(numbers)/PlaceSize)
	for i := range places {
		n := numbers[i*PlaceSize:]
		name, known := w.names[n[0]]
		if !known {
			refused = append(refused, &host.InputError{Index: -1, Err: fmt.Errorf("places: nobody has the id %v", n[0])})
			continue
		}
		places[i] = host.Place{Name: name, At: geom.Vec3{X: n[1], Y: n[2], Z: n[3]}}
		inputs = append(inputs, &places[i])
	}
	w.Driver.Queue(inputs...)
	return refused
}
