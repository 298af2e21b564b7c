package mail

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
)

// Message is a message or a noise that an NPC has sent for the next tick.
type Message struct {
	Plugin   string // the sender's
	From     abi.EntityID
	FromName string
	At       geom.Vec3 // where the sender stood, or the noise was made
	// Facing and Radius are those of a message's sender.
	Facing, Radius float64
	Name           string
	IsNoise        bool
	Distance       float64     // of a noise
	To             abi.Address // of a message, folded
	Data           abi.Value
	// Readers lists those who have yet to take it. It is empty until its first tick.
	Readers []Reader
	// HeldFor is the readers' plugin. A message that several have yet to take is held once for each.
	HeldFor string

	// quietUntil is the first tick on which a reader's box opens. It only saves work.
	quietUntil int
	// These last for one tick.
	late     bool
	replaced replacement
	Loss
}

// Loss counts the readers who will never get a message, for want of room or because they have gone.
type Loss struct{ Flooded, Gone int }

// Reader is an NPC for whom a message or a noise is held.
type Reader struct {
	ID        abi.EntityID
	Travelled float64 // by a noise
	// opens is when its box does. It only saves work.
	opens int
}

// Late reports whether a message has been held from an earlier tick.
func (m *Message) Late() bool { return m.late }

// Drop counts a reader who has no room for a message.
func (m *Message) Drop() { m.Flooded++ }

func (m *Message) event() *abi.Event {
	if m.IsNoise {
		return &abi.Event{Kind: abi.Heard, Name: m.Name, At: m.At}
	}
	return &abi.Event{Kind: abi.Message, Name: m.Name, Data: m.Data, Entity: abi.Entity{ID: m.From, Name: m.FromName, Position: m.At, Facing: m.Facing, Radius: m.Radius}}
}

// Hearing finds the NPCs that a noise reaches, but for its maker.
type Hearing interface {
	Hear(dst []bodies.Hearer, at geom.Vec3, distance float64, maker abi.EntityID) []bodies.Hearer
}

// Send keeps an NPC's message or noise for the next tick.
func (m *Mail) Send(message Message) {
	if len(m.outbox) == cap(m.outbox) { // append would copy a burst many times over
		m.outbox = slices.Grow(m.outbox, len(m.outbox))
	}
	m.outbox = append(m.outbox, message)
}

// Outbox returns what has been sent and not yet delivered. Do not change it.
func (m *Mail) Outbox() []Message { return m.outbox }

// Noise is one that the game has made.
type Noise struct {
	Name     string
	At       geom.Vec3
	Distance float64
}

// Noise makes one of the game's noises, which is heard on this tick.
func (m *Mail) Noise(name string, at geom.Vec3, distance float64) {
	m.noises = append(m.noises, Noise{name, at, distance})
}

// Noises returns the game's noises that have yet to be heard. Do not change them.
func (m *Mail) Noises() []Noise { return m.noises }

// Hold keeps a delivery's message for its reader until a later tick.
func (m *Mail) Hold(d Delivery, message *Message) {
	message.Readers = append(message.Readers, Reader{ID: m.bodies.At(d.slot()).ID, Travelled: d.travelled})
	message.quietUntil = 0
}

func (m *Mail) sortMessages(hearing Hearing) {
	for _, noise := range m.noises {
		m.round++ // the game's noises are never dropped
		message := Message{Name: noise.Name, At: noise.At, IsNoise: true, Distance: noise.Distance}
		m.spread(&message, m.add(message.event()), hearing)
	}
	m.noises = m.noises[:0]

	// Events are numbered in the order sent, and then delivered plugin by plugin, so
	// that one plugin's flood cannot crowd out another's mail.
	m.findReplaced()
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
	m.plugins, m.reopened = plugins, false
}

func (m *Mail) spread(message *Message, event uint32, hearing Hearing) {
	message.late = len(message.Readers) > 0
	switch {
	case message.late:
		m.offerAgain(message, event)
	case message.IsNoise:
		m.hearers = hearing.Hear(m.hearers[:0], message.At, message.Distance, message.From)
		if len(m.deliveries)+len(m.hearers) > cap(m.deliveries) {
			m.deliveries = slices.Grow(m.deliveries, len(m.deliveries)+len(m.hearers))
		}
		for _, hearer := range m.hearers {
			if m.boxes[hearer.Slot].opens <= m.clock.Tick {
				m.offer(message, event, m.bodies.At(hearer.Slot), hearer.Travelled)
			}
		}
	default:
		for _, b := range m.readersOf(message) {
			if b.ID != message.From && !(message.replaced.spares(b.ID) && m.boxes[b.Slot].latest.Has(abi.Message)) {
				m.offer(message, event, b, 0)
			}
		}
	}
}

// offerAgain passes over the readers that are known to rest, since they may be many.
func (m *Mail) offerAgain(message *Message, event uint32) {
	isClosed := func(until int) bool { return until > m.clock.Tick && !m.reopened }
	if isClosed(message.quietUntil) {
		return
	}
	held := message.Readers
	message.Readers = held[:0]
	for _, reader := range held {
		if isClosed(reader.opens) {
			message.Readers = append(message.Readers, reader)
		} else if b := m.bodies.ByID(reader.ID); b != nil && !b.Player {
			m.offer(message, event, b, reader.Travelled)
		} else {
			message.Gone++
		}
	}
	message.quietUntil = clock.MaxTick
	for i := range message.Readers {
		message.quietUntil = min(message.quietUntil, message.Readers[i].opens)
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
	case b.opens <= m.clock.Tick && int(b.taken) <= m.inbox:
		m.deliver(reader.Slot, event, travelled)
	case message.IsNoise:
		message.Drop()
	default:
		message.Readers = append(message.Readers, Reader{ID: reader.ID, opens: b.opens})
	}
}
