package shadow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// actor is the reference or the plugin, with all that a host keeps for an NPC but its position.
type actor struct {
	*member
	world *world
	side  int // its index in a person's percepts

	brain  abi.Brain
	params abi.Value
	state  int
	random geom.Rand

	// carry is that of the timer being answered. A change of state drops it, since so little is within the slack.
	carry    float64
	timers   []timer // in the order set
	watches  []watch
	ownFacts map[string]abi.Value
	move     move
	turn     turn
	ending   *abi.Event
	// endsAfter is the tick on which a follow failed at once, whose ending comes on the next.
	endsAfter int
	facing    float64

	inbox []abi.Event
	// effects holds what it has done and the other side has yet to.
	effects []effect
	// gave is what the current call has ordered, and orderedAt the last tick of any order.
	gave      aspects
	orderedAt int
	err       error
	entities  []abi.Entity
}

type timer struct {
	name    string
	due     int
	outlive bool
	// period is 0 if it fires once, and carry is what rounding has taken from due. Both are in ticks.
	period, carry float64
}

// wind makes it due after some ticks, rounded to the nearest and at least one.
func (t *timer) wind(now int, ticks float64) {
	whole := wholeTicks(ticks)
	t.due, t.carry = now+whole, max(ticks-float64(whole), -1)
}

func (a *actor) stateName() string { return a.manifest.States[a.state].Name }

// isExcused reports whether what it does now is left out of the comparison.
func (a *actor) isExcused() bool { return a.world.AlertOnly && trial.IsCalm(a.stateName()) }

// start gives it a brain with some parameters, and the memory of the one that it has.
func (a *actor) start(params abi.Value) {
	bound, err := a.manifest.Bind(params)
	if err != nil {
		a.err = err
		return
	}
	var memory []byte
	if a.brain != nil {
		memory, _ = a.brain.Memory([]byte{}) // a game goes on without what cannot be saved
		a.inbox = append(a.inbox, abi.Event{Kind: abi.Reloaded, Name: a.stateName(), Number: float64(a.manifest.MemoryVersion)})
	}
	a.release()
	a.params = params
	a.brain, a.err = a.instance.NewBrain(bound, memory)
}

func (a *actor) release() {
	if a.brain != nil {
		a.brain.Release()
		a.brain = nil
	}
}

// decide hands out a tick's events in the order of docs/abi.md.
func (a *actor) decide() {
	w := a.world
	if w.tick == 1 {
		a.handle(abi.Event{Kind: abi.Enter})
	}
	if len(a.inbox) > 0 {
		a.readInbox()
	}
	if ending := a.ending; ending != nil && w.tick > a.endsAfter {
		a.ending = nil
		a.handle(*ending)
	}
	for a.err == nil {
		i := slices.IndexFunc(a.timers, func(t timer) bool { return t.due <= w.tick })
		if i < 0 {
			break
		}
		due := a.timers[i]
		if due.period > 0 {
			a.timers[i].wind(w.tick, due.period+due.carry)
		} else {
			a.timers = slices.Delete(a.timers, i, i+1)
		}
		a.carry = due.carry
		a.handle(abi.Event{Kind: abi.Timer, Name: due.name})
		a.carry = 0
	}
	if a.manifest.States[a.state].Handles.Has(abi.Tick) {
		a.handle(abi.Event{Kind: abi.Tick, Number: w.seconds})
	}
}

func (a *actor) readInbox() {
	rank := func(kind abi.EventKind) abi.EventKind { return kind % abi.Reloaded }
	slices.SortStableFunc(a.inbox, func(x, y abi.Event) int { return cmp.Compare(rank(x.Kind), rank(y.Kind)) })
	for _, event := range a.inbox {
		if event.Kind == abi.Near || event.Kind == abi.Far {
			if i := a.watchIndex(event.Name); i < 0 || a.watches[i].since == a.world.tick {
				continue // an earlier handler has ended the watch that sensed it
			}
		}
		a.handle(event)
	}
	a.inbox = a.inbox[:0]
}

// handle runs an event's handler and any change of state that follows.
func (a *actor) handle(event abi.Event) {
	for changes := 0; a.err == nil; changes++ {
		name := a.call(event)
		restarts := name == abi.Restart
		if restarts {
			name = a.stateName()
		}
		next := a.manifest.StateIndex(name)
		switch {
		case a.err != nil || name == "" || next == a.state && !restarts:
			return
		case next < 0:
			a.err = a.manifest.UnknownState(name)
		case changes >= a.world.limits.StateChanges:
			a.err = fmt.Errorf("the state changed %d times for one event", changes)
		default:
			event = abi.Event{Kind: abi.Enter, Name: a.stateName()}
			a.call(abi.Event{Kind: abi.Exit, Name: name})
			a.changeState(next)
		}
	}
}

func (a *actor) changeState(next int) {
	a.carry = 0
	a.timers = slices.DeleteFunc(a.timers, func(t timer) bool { return !t.outlive })
	a.dropWatches(func(w watch) bool { return !w.Outlive })
	wasExcused := a.isExcused()
	entered := effect{aspect: ofState, tick: a.world.tick, state: a.stateName(), name: a.manifest.States[next].Name}
	a.state, a.orderedAt, a.world.changedAt = next, a.world.tick, a.world.tick
	if a.isExcused() {
		entered.name = trial.Calm
	}
	if !wasExcused || !a.isExcused() {
		a.effects = append(a.effects, entered)
	}
}

// call returns the state that a handler names.
func (a *actor) call(event abi.Event) (next string) {
	w := a.world
	a.gave, w.event = 0, event
	w.event.State = a.state
	if a == &w.reference {
		return w.callReference()
	}
	return a.invoke()
}

func (a *actor) invoke() (next string) {
	event := &a.world.event
	if !a.manifest.States[a.state].Handles.Has(event.Kind) {
		return ""
	}
	defer func() {
		if cause := recover(); cause != nil {
			a.err = fmt.Errorf("the plugin panicked: %v", cause)
		}
	}()
	result, err := a.brain.Handle(a, event)
	a.err = cmp.Or(err, a.err)
	if result.Budget > 0 {
		a.spent += float64(result.Spent-result.Upkeep) / float64(result.Budget)
	}
	return result.Next
}
