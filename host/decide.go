package host

import (
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
)

// decide hands each NPC its events, in order of id.
func (w *World) decide() {
	rest := w.deliveries
	for len(rest) > 0 {
		count := 1
		for count < len(rest) && rest[count].slot() == rest[0].slot() {
			count++
		}
		w.think(w.entities[rest[0].slot()], rest[:count])
		rest = rest[count:]
	}
	w.makeWay()
}

func (w *World) think(e *entity, deliveries []delivery) {
	w.catchUp(e)
	for _, d := range deliveries {
		if d.order&noLetter == noLetter {
			continue
		}
		event := &w.letters[uint32(d.order)]
		switch event.Kind {
		case abi.Heard:
			event.Number = d.travelled
		case abi.Message:
			event.Entity.Distance = w.agent(e).Position.Distance(event.Entity.Position)
		case abi.Near, abi.Far:
			if !e.stillWatches(event.Name, w.tick) {
				continue
			}
		}
		w.call.postage = w.postageOf(uint32(d.order), e.behaviour)
		if p := w.call.postage; p == nil || p.debt <= w.credit(e.behaviour) {
			w.deliver(e, event)
		}
		w.call.postage = nil
	}

	if e.outcome.pending && !e.parked {
		event := abi.Event{Kind: e.outcome.kind, Reason: e.outcome.reason}
		e.outcome = outcome{}
		w.deliver(e, &event)
	}
	for !e.parked {
		name, due := e.takeDueTimer(w.tick)
		if !due {
			break
		}
		w.handle(e, &abi.Event{Kind: abi.Timer, Name: name})
	}
	if !e.parked && e.behaviour.handles(e.state, abi.Tick) {
		w.handle(e, &abi.Event{Kind: abi.Tick, Number: w.seconds})
	}
	w.refreshPulse(e)
}

// catchUp runs what must come before this tick's events: reloaded, a first enter,
// and whatever the NPC missed by being parked.
func (w *World) catchUp(e *entity) {
	if e.parked {
		return
	}
	backlog, orders := e.backlog, e.orders
	e.backlog = nil
	for len(backlog) > 0 && backlog[0].Kind == abi.Reloaded {
		w.handle(e, &backlog[0])
		backlog = backlog[1:]
	}
	if !e.entered && !e.parked {
		w.recordState(e, "")
		w.handle(e, &abi.Event{Kind: abi.Enter, Name: e.previous})
	}
	for i := range backlog {
		if e.orders == orders || !endsMove(backlog[i]) {
			w.handle(e, &backlog[i])
		}
	}
}

func endsMove(event abi.Event) bool { return event.Kind == abi.Arrived || event.Kind == abi.Blocked }

// stillWatches reports whether the watch that sensed this tick's event is still there.
func (e *entity) stillWatches(name string, tick int) bool {
	index := e.watchIndex(name)
	return index >= 0 && e.watches[index].since < tick
}

func (e *entity) watchIndex(name string) int {
	for i := range e.watches {
		if e.watches[i].name == name {
			return i
		}
	}
	return -1
}

// takeDueTimer fires the timer that was set first among those due.
func (e *entity) takeDueTimer(tick int) (name string, due bool) {
	for i := range e.timers {
		if t := &e.timers[i]; t.due <= tick {
			name = t.name
			if t.period > 0 {
				t.due = tick + t.period
			} else {
				e.timers = slices.Delete(e.timers, i, i+1)
			}
			return name, true
		}
	}
	return "", false
}

// deliver puts an event in the trace, handled or not, so that ports which handle
// different events can still have the same trace.
func (w *World) deliver(e *entity, event *abi.Event) {
	var entry *Event
	switch event.Kind {
	case abi.Seen:
		entry = w.record(EventSeen, e)
	case abi.Lost:
		entry = w.record(EventLost, e)
	case abi.Heard:
		entry = w.record(EventHeard, e)
	case abi.Arrived:
		entry = w.record(EventArrived, e)
	case abi.Blocked:
		entry = w.record(EventBlocked, e)
	case abi.Signal:
		entry = w.record(EventSignal, e)
	}
	if entry != nil {
		entry.Name, entry.Target, entry.Reason = event.Name, event.Entity.Name, event.Reason.String()
		entry.At, entry.Data = event.At, event.Data
		if event.Kind == abi.Signal && event.Name == abi.SignalContact {
			entry.Kind, entry.Name = EventContact, ""
		}
	}
	w.handle(e, event)
}

// handle runs an event's handler and any change of state that follows. What a
// parked NPC cannot handle waits for its plugin to be mended.
func (w *World) handle(e *entity, first *abi.Event) {
	event := &w.call.event
	*event = *first
	for changes := 0; ; {
		next := e.state
		if !e.parked && e.behaviour.handles(e.state, event.Kind) {
			next = w.call.run(e)
		}
		if !e.parked && next != e.state && event.Kind != abi.Exit && changes >= w.limits.StateChanges {
			w.fail(e, fmt.Errorf("the state changed %d times for one event; %q and %q may be sending it to each other",
				changes, e.stateName(), e.behaviour.manifest.States[next].Name))
		}
		switch {
		case e.parked:
			if event.Kind != abi.Enter && event.Kind != abi.Tick {
				e.backlog = append(e.backlog, *event)
			}
			return
		case event.Kind == abi.Exit:
			next = e.behaviour.manifest.StateIndex(event.Name)
		default:
			e.entered = e.entered || event.Kind == abi.Enter
			if next == e.state {
				return
			}
			if changes++; e.entered {
				*event = abi.Event{Kind: abi.Exit, Name: e.behaviour.manifest.States[next].Name}
				continue
			}
		}
		w.leaveState(e, next)
		w.recordState(e, first.Kind.String())
		*event = abi.Event{Kind: abi.Enter, Name: e.previous}
	}
}

// leaveState ends what belongs to the current state. The next is not yet entered.
func (w *World) leaveState(e *entity, next int) {
	if e.entered {
		e.previous = e.stateName()
	}
	e.state, e.entered = next, false
	w.dropStateScoped(e)
}

func (w *World) dropStateScoped(e *entity) {
	e.timers = slices.DeleteFunc(e.timers, func(t timer) bool { return !t.outlive })
	for i := len(e.watches) - 1; i >= 0; i-- {
		if !e.watches[i].Outlive {
			w.dropWatch(e, i)
		}
	}
}

func (w *World) dropWatch(e *entity, index int) {
	w.countWatch(e.watches[index].Tag, -1)
	for i := range e.percepts {
		e.percepts[i].inside &^= e.watches[index].bit
	}
	e.watches = slices.Delete(e.watches, index, index+1)
}

func (w *World) recordState(e *entity, cause string) {
	event := w.record(EventState, e)
	event.State, event.Cause = e.stateName(), cause
}
