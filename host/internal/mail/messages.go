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
	// Readers lists those who have yet to take it. It is empty until its first tick.
	Readers []Reader

	// These last for one tick.
	late    bool
	dropped int
}

// Reader is an NPC for whom a message or a noise is held.
type Reader struct {
	ID        abi.EntityID
	Travelled float64 // by a noise
}

// Late reports whether a message has been held from an earlier tick.
func (m *Message) Late() bool { return m.late }

// Drop counts a reader who will never get a message.
func (m *Message) Drop() { m.dropped++ }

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

// Hold keeps a delivery's message for its reader until a later tick.
func (m *Mail) Hold(d Delivery, message *Message) {
	message.Readers = append(message.Readers, Reader{m.bodies.At(d.slot()).ID, d.travelled})
}

func (m *Mail) sortMessages(hearing Hearing) {
	for i := range m.noises {
		m.round++ // the game's noises are never dropped
		m.spread(&m.noises[i], m.add(m.noises[i].event()), hearing)
	}
	m.noises = m.noises[:0]

	// Events are numbered in the order sent, and then delivered plugin by plugin, so
	// that one plugin's flood cannot crowd out another's mail.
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
	held := message.Readers
	message.Readers, message.late = held[:0], len(held) > 0
	switch {
	case message.late:
		for _, reader := range held {
			if b := m.bodies.ByID(reader.ID); b != nil && !b.Player {
				m.offer(message, event, b, reader.Travelled)
			} else {
				message.Drop()
			}
		}
	case message.IsNoise:
		m.hearers = hearing.Hear(m.hearers[:0], message.At, message.Distance, message.From)
		for _, hearer := range m.hearers {
			if !m.boxes[hearer.Slot].closed {
				m.offer(message, event, m.bodies.At(hearer.Slot), hearer.Travelled)
			}
		}
	default:
		for _, b := range m.bodies.Group(message.To) {
			if b.ID != message.From {
				m.offer(message, event, b, 0)
			}
		}
	}
}

// offer delivers a message if the reader's inbox has room. Otherwise a message is held,
// and a noise, which would be stale, is dropped.
func (m *Mail) offer(message *Message, event uint32, reader *bodies.Body, travelled float64) {
	b := &m.boxes[reader.Slot]
	if b.round != m.round {
		b.round, b.taken = m.round, 0
	}
	b.taken++
	switch {
	case !b.closed && b.taken <= m.inbox:
		m.deliver(reader.Slot, event, travelled)
	case message.IsNoise:
		message.Drop()
	default:
		message.Readers = append(message.Readers, Reader{ID: reader.ID})
	}
}

// The bytes of one plugin's mail that may be held: so many, and more for each body.
const (
	heldBytes        = 4 << 20
	heldBytesPerBody = 256
)

func (m *Message) heldSize() int { return 128 + m.Data.EncodedSize() + 16*len(m.Readers) }

// End keeps for the next tick the messages that still have readers, and reports those
// that some will never get. Of a plugin that has too many, the oldest go.
func (m *Mail) End(dropped func(message *Message, readers int)) {
	for _, plugin := range m.plugins {
		room := heldBytes + heldBytesPerBody*m.bodies.Len()
		for i := len(m.sent) - 1; i >= 0; i-- {
			message := &m.sent[i]
			if len(message.Readers) == 0 || message.Plugin != plugin {
				continue
			}
			room = max(room-message.heldSize(), -1)
			if room < 0 {
				message.dropped, message.Readers = message.dropped+len(message.Readers), nil
			}
		}
	}
	held := m.sent[:0]
	for i := range m.sent {
		message := &m.sent[i]
		if message.dropped > 0 {
			dropped(message, message.dropped)
		}
		if len(message.Readers) > 0 {
			message.dropped = 0
			held = append(held, *message)
		}
	}
	clear(m.sent[len(held):])
	if len(held) > 0 {
		m.outbox, m.sent = append(held, m.outbox...), m.outbox
	}
	m.sent = m.sent[:0]
}
