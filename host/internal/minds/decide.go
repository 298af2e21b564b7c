package minds

import (
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/mail"
)

// Decide hands each NPC its events, in order of id.
func (m *Minds) Decide() {
	for slot, deliveries := range m.mail.Turns() {
		m.think(slot, deliveries)
	}
}

func (m *Minds) think(slot bodies.Slot, deliveries []mail.Delivery) {
	mind := m.minds[slot]
	m.catchUp(slot, mind)
	for _, d := range deliveries {
		event, message := m.mail.Open(d)
		if (event.Kind == abi.Near || event.Kind == abi.Far) && !m.actors.StillWatches(slot, event.Name) {
			continue
		}
		m.payer = mind.Behaviour.accountFor(message)
		if m.payer == nil || m.payer.Debt <= m.credit(mind.Behaviour) {
			m.deliver(slot, event)
		}
		m.payer = nil
	}

	if !mind.Parked {
		if ending, due := m.actors.TakeEnding(slot); due {
			m.deliver(slot, &ending)
		}
	}
	for !mind.Parked {
		name, due := m.mail.Box(slot).TakeDueTimer(m.clock.Tick)
		if !due {
			break
		}
		m.handle(slot, &abi.Event{Kind: abi.Timer, Name: name})
	}
	if !mind.Parked && mind.Handles(abi.Tick) {
		m.handle(slot, &abi.Event{Kind: abi.Tick, Number: m.clock.Seconds})
	}
	m.actors.Settle(slot, m.minds[slot])
}

// catchUp runs what must come before this tick's events: reloaded, a first enter,
// and whatever the NPC missed by being parked.
func (m *Minds) catchUp(slot bodies.Slot, mind *Mind) {
	box := m.mail.Box(slot)
	for !mind.Parked {
		switch waiting := len(box.Backlog) > 0; {
		case !mind.Entered && !(waiting && box.Backlog[0].Kind == abi.Reloaded):
			m.trace.Entered(m.bodies.At(slot), mind.StateName(), "")
			m.handle(slot, &abi.Event{Kind: abi.Enter, Name: mind.Previous})
		case waiting:
			event := box.Backlog[0]
			box.Backlog = box.Backlog[1:]
			m.handle(slot, &event)
		default:
			box.Backlog = nil
			return
		}
	}
}

// deliver puts an event in the trace, handled or not, so that ports which handle
// different events can still have the same trace.
func (m *Minds) deliver(slot bodies.Slot, event *abi.Event) {
	m.event = *event
	m.trace.Delivered(m.bodies.At(slot), &m.event)
	if box := m.mail.Box(slot); m.minds[slot].Parked {
		box.Backlog = append(box.Backlog, *event)
	} else {
		m.handle(slot, event)
	}
}

// handle runs an event's handler and any change of state that follows. An event that
// fails waits for the plugin to be mended.
func (m *Minds) handle(slot bodies.Slot, first *abi.Event) {
	mind, event := m.minds[slot], &m.event
	manifest := mind.Behaviour.Manifest
	*event = *first
	for changes := 0; ; {
		next := mind.State
		if mind.Handles(event.Kind) {
			next = m.call(slot, mind)
		}
		if !mind.Parked && next != mind.State && event.Kind != abi.Exit && changes >= m.limits.StateChanges {
			m.fail(slot, fmt.Errorf("the state changed %d times for one event; %q and %q may be sending it to each other",
				changes, mind.StateName(), manifest.States[next].Name))
		}
		switch {
		case mind.Parked:
			if box := m.mail.Box(slot); event.Kind != abi.Enter && event.Kind != abi.Tick {
				box.Backlog = slices.Insert(box.Backlog, 0, *event)
			}
			return
		case event.Kind == abi.Exit:
			next = manifest.StateIndex(event.Name)
		default:
			mind.Entered = mind.Entered || event.Kind == abi.Enter
			if next == mind.State {
				return
			}
			changes++
			if mind.Entered {
				*event = abi.Event{Kind: abi.Exit, Name: manifest.States[next].Name}
				continue
			}
		}
		if mind.Entered {
			mind.Previous = mind.StateName()
		}
		m.ChangeState(slot, next)
		m.trace.Entered(m.bodies.At(slot), mind.StateName(), first.Kind.String())
		*event = abi.Event{Kind: abi.Enter, Name: mind.Previous}
	}
}

// ChangeState ends what belongs to the current state. The next is not yet entered.
func (m *Minds) ChangeState(slot bodies.Slot, next int) {
	mind := m.minds[slot]
	mind.State, mind.Entered = next, false
	m.mail.Box(slot).LeaveState()
	m.actors.LeaveState(slot)
}
