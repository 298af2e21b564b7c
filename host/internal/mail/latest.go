package mail

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
)

// This file spares a reader the messages and noises that later ones of the same tick replace,
// if its plugin has asked for only the latest. A squad's reports then cost each reader one call.

// topic is what messages or noises must have in common to replace each other.
type topic struct {
	plugin, name string
	to           abi.Address
}

// newest holds the last message of each shape of data in a topic. Further shapes are never replaced.
type newest [4]*Message

// replacement says who has sent later messages in place of one. Nobody reads its own.
type replacement struct {
	by        abi.EntityID
	bySeveral bool
}

func (r replacement) spares(reader abi.EntityID) bool {
	return r.bySeveral || r.by != 0 && r.by != reader
}

// findReplaced tells each of this tick's new messages what replaces it.
func (m *Mail) findReplaced() {
	clear(m.newest)
	clear(m.thorough)
	for i := len(m.sent) - 1; i >= 0; i-- {
		message := &m.sent[i]
		message.replaced = replacement{}
		if message.IsNoise || len(message.Readers) > 0 || len(m.sent) == 1 {
			continue
		}
		key := topic{message.Plugin, message.Name, message.To}
		shapes := m.newest[key]
		place := slices.IndexFunc(shapes[:], func(later *Message) bool { return later == nil || differsOnlyInNumbers(later.Data, message.Data) })
		if place < 0 {
			continue
		}
		if later := shapes[place]; later != nil {
			message.replaced = replacement{later.From, later.replaced.spares(later.From)}
		}
		shapes[place] = message
		m.newest[key] = shapes
	}
}

func differsOnlyInNumbers(a, b abi.Value) bool {
	if a.Kind() != b.Kind() || a.Len() != b.Len() || a.Text() != b.Text() || a.Bool() != b.Bool() {
		return false
	}
	for key := range a.Fields() {
		if b.Get(key).IsNil() {
			return false
		}
	}
	for i := range a.Len() {
		if !differsOnlyInNumbers(a.Index(i), b.Index(i)) {
			return false
		}
	}
	return true
}

// readersOf returns those at a message's address, less most that it is not for.
func (m *Mail) readersOf(message *Message) []*bodies.Body {
	group := m.bodies.Group(message.To)
	if !message.replaced.bySeveral {
		return group
	}
	thorough, known := m.thorough[message.To]
	if !known {
		for _, b := range group {
			if !m.boxes[b.Slot].latest.Has(abi.Message) {
				thorough = append(thorough, b)
			}
		}
		m.thorough[message.To] = thorough
	}
	return thorough
}

// markReplacedNoises goes back through the sorted deliveries. Noises are not left out, since the trace has each.
func (m *Mail) markReplacedNoises() {
	const mostNames = 8
	names, reader := make([]string, 0, mostNames), bodies.Slot(-1)
	for i := len(m.deliveries) - 1; i >= 0; i-- {
		d := &m.deliveries[i]
		if d.kind() != abi.Heard || !m.boxes[d.slot()].latest.Has(abi.Heard) {
			continue
		}
		if d.slot() != reader {
			names, reader = names[:0], d.slot()
		}
		if name := m.events[d.event()-len(m.sensed)].Name; slices.Contains(names, name) {
			d.order |= replacedBit
		} else if len(names) < mostNames {
			names = append(names, name)
		}
	}
}
