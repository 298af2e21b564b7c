package mail

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
)

// signal is an event from the inputs, made while slots can still change.
type signal struct {
	to    *bodies.Body // nil once it has been taken
	event abi.Event
	// previous numbers, from 1, the same NPC's signal before this one.
	previous int32
}

// Signal gives an NPC a signal on this tick. From may be nil.
func (m *Mail) Signal(to *bodies.Body, name string, from *bodies.Body, data abi.Value) {
	event := abi.Event{Kind: abi.Signal, Name: name, Data: data}
	if from != nil {
		event.Entity = m.bodies.Describe(from, to.Slot)
	}
	m.Repost(to, event)
}

// Repost is [Mail.Signal] for one of [Mail.Signals].
func (m *Mail) Repost(to *bodies.Body, event abi.Event) {
	b := &m.boxes[to.Slot]
	m.signals = append(m.signals, signal{to, event, b.lastSignal})
	b.lastSignal = int32(len(m.signals))
}

// Signals returns in order the signals that an NPC is to get on the next tick.
func (m *Mail) Signals(slot bodies.Slot) (events []abi.Event) {
	for last := m.boxes[slot].lastSignal; last > 0; last = m.signals[last-1].previous {
		events = append(events, m.signals[last-1].event)
	}
	slices.Reverse(events)
	return events
}

// TakeSignals returns in order the signals that an NPC was to get on this tick, which it now will not.
func (m *Mail) TakeSignals(slot bodies.Slot) []abi.Event {
	b, events := &m.boxes[slot], m.Signals(slot)
	for b.lastSignal > 0 {
		s := &m.signals[b.lastSignal-1]
		s.to, b.lastSignal = nil, s.previous
	}
	return events
}

func (m *Mail) sortSignals() {
	for i := range m.signals {
		if s := &m.signals[i]; s.to != nil && !s.to.Removed {
			m.boxes[s.to.Slot].lastSignal = 0
			m.deliver(s.to.Slot, m.add(&s.event), 0)
		}
	}
	m.signals = Trimmed(m.signals)
}
