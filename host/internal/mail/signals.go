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
	previous int
}

// Signal gives an NPC a signal on this tick. From may be nil.
func (m *Mail) Signal(to *bodies.Body, name string, from *bodies.Body, data abi.Value) {
	event := abi.Event{Kind: abi.Signal, Name: name, Data: data}
	if from != nil {
		event.Entity = m.bodies.Describe(from, to.Slot)
	}
	b := &m.boxes[to.Slot]
	m.signals = append(m.signals, signal{to, event, b.lastSignal})
	b.lastSignal = len(m.signals)
}

// TakeSignals returns in order the signals that an NPC was to get on this tick, which it now will not.
func (m *Mail) TakeSignals(slot bodies.Slot) (events []abi.Event) {
	b := &m.boxes[slot]
	for b.lastSignal > 0 {
		s := &m.signals[b.lastSignal-1]
		events, s.to, b.lastSignal = append(events, s.event), nil, s.previous
	}
	slices.Reverse(events)
	return events
}

func (m *Mail) sortSignals() {
	for i := range m.signals {
		if s := &m.signals[i]; s.to != nil && !s.to.Removed {
			m.boxes[s.to.Slot].lastSignal = 0
			m.Post(s.to.Slot, &s.event)
		}
	}
	m.signals = Trimmed(m.signals)
}
