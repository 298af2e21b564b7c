package mail

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Message is a message or a noise that an NPC has sent for the next tick.
type Message struct {
	Plugin   string // the sender's
	From     abi.EntityID
	FromName string
	At       geom.Vec3 // where the sender stood, or the noise was made
	Name     string
	IsNoise  bool
	Distance float64     // of a noise
	To       abi.Address // of a message, folded
	Data     abi.Value
}

func (m *Message) event() *abi.Event {
	if m.IsNoise {
		return &abi.Event{Kind: abi.Heard, Name: m.Name, At: m.At}
	}
	return &abi.Event{Kind: abi.Message, Name: m.Name, Data: m.Data, Entity: abi.Entity{ID: m.From, Name: m.FromName, Position: m.At}}
}

// Hearing finds the NPCs that a noise reaches, but for its maker.
type Hearing interface {
	Hear(dst []bodies.Hearer, at geom.Vec3, distance float64, maker abi.EntityID) []bodies.Hearer
}

// Send keeps an NPC's message or noise for the next tick.
func (m *Mail) Send(message Message) { m.outbox = append(m.outbox, message) }

// Outbox returns what has been sent and not yet delivered. Do not change it.
func (m *Mail) Outbox() []Message { return m.outbox }

// Noise makes one of the game's noises, which is heard on this tick.
func (m *Mail) Noise(name string, at geom.Vec3, distance float64) {
	m.noises = append(m.noises, Message{Name: name, At: at, IsNoise: true, Distance: distance})
}

func (m *Mail) sortMessages(hearing Hearing) {
	for i := range m.noises {
		m.round++ // the game's noises are never dropped
		m.spread(&m.noises[i], m.add(m.noises[i].event()), hearing)
	}

	// Events are numbered in the order sent, and then delivered plugin by plugin, so
	// that one plugin's flood cannot crowd out another's mail.
	m.sent, m.outbox = m.outbox, m.sent[:0]
	first, plugins := uint32(len(m.events)), m.plugins[:0]
	for i := range m.sent {
		m.add(m.sent[i].event())
		if !slices.Contains(plugins, m.sent[i].Plugin) {
			plugins = append(plugins, m.sent[i].Plugin)
		}
	}
	for _, plugin := range plugins {
		m.round++
		for i := range m.sent {
			if m.sent[i].Plugin == plugin {
				m.spread(&m.sent[i], first+uint32(i), hearing)
			}
		}
	}
	m.plugins = plugins
}

func (m *Mail) spread(message *Message, event uint32, hearing Hearing) {
	if message.IsNoise {
		m.hearers = hearing.Hear(m.hearers[:0], message.At, message.Distance, message.From)
		for _, hearer := range m.hearers {
			if m.accepts(hearer.Slot) {
				m.deliver(hearer.Slot, event, hearer.Travelled)
			}
		}
		return
	}
	for _, b := range m.bodies.Group(message.To) {
		if b.ID != message.From && m.accepts(b.Slot) {
			m.deliver(b.Slot, event, 0)
		}
	}
}

// accepts takes a place in an NPC's inbox, if it has one left.
func (m *Mail) accepts(slot bodies.Slot) bool {
	b := &m.boxes[slot]
	if b.round != m.round {
		b.round, b.taken = m.round, 0
	}
	b.taken++
	return !b.closed && b.taken <= m.inbox
}
