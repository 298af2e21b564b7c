package host

import (
	"errors"
	"reflect"
	"sort"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/minds"
)

// Step applies the inputs in order, runs one tick and returns what happened. The
// events are good until the next Step.
//
// The tick always runs. The error joins an [*InputError] for each refused input.
// A plugin's fault is an event, not an error.
func (w *World) Step(inputs ...Input) ([]Event, error) {
	if w.closed {
		return nil, errClosed
	}
	w.profiler.begin(PhaseInputs)
	defer w.profiler.begin(PhaseNone)
	w.clock.Tick++
	w.trace.begin()
	w.mail.Begin()
	w.minds.Refill()
	w.players.Begin()
	w.bodies.Moved()

	w.tellShoved(w.motion.TakeDisplaced())
	err := errors.Join(append(applyInputs(w, inputs), applyCues(w)...)...)
	w.wakeAbsent()
	holdTime(w)
	w.players.Run(stage{w})
	w.bodies.Compact()
	w.minds.GiveTurns(w.actions.Due())
	w.makeWay()
	w.bodies.Moved()

	w.profiler.begin(PhaseSenses)
	w.sense()
	w.profiler.begin(PhaseMail)
	w.minds.GiveTurns(w.facts.Collect())
	w.mail.Sort(w.senses)
	w.trace.reserve(w.mail)
	w.profiler.begin(PhaseHandlers)
	w.minds.Decide()
	w.profiler.begin(PhaseMail)
	w.actions.EndDue()
	w.mail.End(w.trace.undelivered)
	w.makeWay()

	w.profiler.begin(PhasePaths)
	w.motion.Plan()
	w.makeWay()
	w.profiler.begin(PhaseMoves)
	w.minds.Charge(w.motion.Step(), minds.Moving)
	w.makeWay()
	return w.finish(), err
}

// Apply is [World.Step] with no tick, as for a pause menu. What NPCs have to handle because of
// the inputs waits for the next tick, in a save too.
func (w *World) Apply(inputs ...Input) ([]Event, error) {
	if w.closed {
		return nil, errClosed
	}
	w.trace.begin()
	w.minds.RefillPartings()
	w.bodies.Moved()
	w.clock.IsBetween = true
	err := errors.Join(applyInputs(w, inputs)...)
	w.clock.IsBetween = false
	w.wakeAbsent()
	w.bodies.Compact()
	w.makeWay()
	return w.finish(), err
}

// finish wakes those whose moves have ended, and returns what has happened.
func (w *World) finish() []Event {
	for _, b := range w.motion.TakeEnded() {
		if !b.Player && !b.Removed {
			w.mail.Wake(b.Slot)
		}
	}
	return w.trace.end(w.clock.Tick)
}

func applyInputs(w *World, inputs []Input) (problems []error) {
	for i, input := range inputs {
		err := errNilInput
		if !isNil(input) {
			w.actors.changes.noteInput(input)
			err = input.apply(w)
		}
		if err != nil {
			problems = append(problems, &InputError{Index: i, Err: err})
		}
	}
	return problems
}

// applyCues runs those that are due.
func applyCues(w *World) (problems []error) {
	tick := w.clock.Tick
	next := sort.Search(len(w.cues), func(i int) bool { return w.clock.Ticks(w.cues[i].Time) >= tick })
	for ; next < len(w.cues) && w.clock.Ticks(w.cues[next].Time) == tick; next++ {
		w.actors.changes.noteInput(w.cues[next].Input)
		if err := w.cues[next].Input.apply(w); err != nil {
			problems = append(problems, &InputError{Index: -1, Err: err})
		}
	}
	return problems
}

var errNilInput = errors.New("the input is nil")

// isNil allows for a pointer to an input being an input too.
func isNil(input Input) bool {
	value := reflect.ValueOf(input)
	return input == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

// sense turns changes in what NPCs perceive into mail.
func (w *World) sense() {
	reports := w.senses.Sense()
	count := 0
	for i := range reports {
		count += len(reports[i].Changes)
	}
	w.mail.Reserve(count)
	for i := range reports {
		changes := reports[i].Changes
		for j := range changes {
			w.mail.Sense(changes[j].Slot, changes[j].Kind, &changes[j])
		}
		w.minds.Charge(reports[i].Charges, minds.Sensing)
	}
}

// makeWay follows any phase in which a door or a solid NPC may have closed ground.
func (w *World) makeWay() { w.tellShoved(w.motion.MakeWay()) }

func (w *World) tellShoved(shoved []*bodies.Body) {
	for _, b := range shoved {
		if !b.Player {
			w.mail.Signal(b, abi.SignalShoved, nil, abi.Value{})
		}
	}
}
