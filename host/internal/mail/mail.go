// Package mail holds what NPCs have yet to handle: this tick's events, the messages and
// noises for the next, events that were put off, and timers.
package mail

import (
	"iter"
	"slices"
	"sort"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
)

// Box is all that this part knows of one NPC.
type Box struct {
	Timers []Timer // in the order set
	// Backlog holds the events that it could not handle when they came, oldest first.
	Backlog []abi.Event
}

type box struct {
	Box
	// opens is the tick until which it is closed.
	opens int
	*addressee
	// taken counts what it has taken from the plugin whose mail is sorted in this round.
	round, taken int32
	lastSignal   int32 // see signal.previous
}

// addressee is what all NPCs of a behaviour have in common.
type addressee struct {
	plugin string
	latest abi.EventSet // of its manifest
}

// Mail is the mail of a world's NPCs.
type Mail struct {
	bodies *bodies.Table
	clock  *clock.Clock
	inbox  int

	boxes      bodies.Column[box]
	addressees map[string]*addressee
	// wakes holds the next tick on which each has something to handle, or 0 for none.
	wakes  bodies.Column[int]
	outbox []Message
	spare  []Message // the memory of an earlier outbox
	// reopened means that a box has opened or gone early since the messages were last sorted.
	reopened bool

	// The rest lasts for one tick.
	signals []signal
	noises  []Noise
	// The tick's events are numbered from the first that is sensed, through the rest.
	sensed     []Sensed
	events     []abi.Event
	opened     abi.Event
	deliveries []Delivery
	// sent holds the messages behind the last of the events.
	sent    []Message
	round   int32
	plugins []string
	hearers []bodies.Hearer
	newest  map[topic]newest
	// thorough holds the readers at each address who take every message.
	thorough map[abi.Address][]*bodies.Body
	// These are for sorting.
	unsorted []Delivery
	ends     []int32
}

// New returns the mail for a table that is still empty. An NPC takes at most inbox
// messages and noises from one plugin in a tick.
func New(table *bodies.Table, time *clock.Clock, inbox int) *Mail {
	m := &Mail{bodies: table, clock: time, inbox: inbox, addressees: map[string]*addressee{}, newest: map[topic]newest{}, thorough: map[abi.Address][]*bodies.Body{}}
	table.Attach(&m.boxes, &m.wakes)
	return m
}

// Box returns an NPC's box, to read or change. It is good until the next body is added.
func (m *Mail) Box(slot bodies.Slot) *Box { return &m.boxes[slot].Box }

// Enter says which plugin reads an NPC's mail, and of which events it wants only the latest.
func (m *Mail) Enter(slot bodies.Slot, plugin string, latest abi.EventSet) {
	if known := m.addressees[plugin]; known == nil || known.latest != latest {
		m.addressees[plugin] = &addressee{plugin, latest}
	}
	m.boxes[slot].addressee = m.addressees[plugin]
}

// Schedule wakes an NPC on the next tick if it is busy, or else for its first timer.
func (m *Mail) Schedule(slot bodies.Slot, busy bool) {
	b, wake := &m.boxes[slot], clock.Never
	if busy || len(b.Backlog) > 0 {
		wake = 1
	}
	for i := range b.Timers {
		wake = min(wake, max(b.Timers[i].Due, 1))
	}
	m.set(slot, 0, wake)
}

// Unschedule leaves it to the caller to give an NPC its next turn.
func (m *Mail) Unschedule(slot bodies.Slot) { m.set(slot, 0, 0) }

// Close wakes an NPC on a tick. Until then, or until it is scheduled again, it hears
// nothing and its messages are held.
func (m *Mail) Close(slot bodies.Slot, until int) { m.set(slot, until, until) }

func (m *Mail) set(slot bodies.Slot, opens, wake int) {
	b := &m.boxes[slot]
	m.reopened = m.reopened || b.opens > max(opens, m.clock.Tick)
	b.opens, m.wakes[slot] = opens, wake
}

// Wake gives an NPC a turn on the next tick, whether or not it has mail.
func (m *Mail) Wake(slot bodies.Slot) { m.wakes[slot] = 1 }

// Begin starts a tick. What is sent from now on is for the next.
func (m *Mail) Begin() {
	m.sensed, m.events = Trimmed(m.sensed), Trimmed(m.events)
	m.deliveries, m.unsorted = Trimmed(m.deliveries), Trimmed(m.unsorted)
	m.sent, m.outbox = m.outbox, m.sent
}

// Trimmed empties a buffer for the next tick. One that a burst has left huge, as when
// all NPCs start at once, is given back.
func Trimmed[T any](buffer []T) []T {
	const huge = 4096
	if cap(buffer) > huge && len(buffer) < cap(buffer)/16 {
		return nil
	}
	return buffer[:0]
}

// Sensed is an event that is written out only when it is opened.
type Sensed interface{ Fill(event *abi.Event) }

// Sense gives an NPC an event on this tick, before [Mail.Sort].
func (m *Mail) Sense(slot bodies.Slot, kind abi.EventKind, event Sensed) {
	m.deliveries, m.sensed = append(m.deliveries, newDelivery(slot, kind, uint32(len(m.sensed)), 0)), append(m.sensed, event)
}

// Reserve makes room for what is sensed, since growing by steps would copy a burst many times.
func (m *Mail) Reserve(count int) {
	m.sensed, m.deliveries = slices.Grow(m.sensed, count), slices.Grow(m.deliveries, count+min(count, len(m.boxes)))
}

func (m *Mail) add(event *abi.Event) uint32 {
	m.events = append(m.events, *event)
	return uint32(len(m.events) - 1)
}

func (m *Mail) deliver(slot bodies.Slot, event uint32, travelled float64) {
	m.deliveries = append(m.deliveries, newDelivery(slot, m.events[event].Kind, uint32(len(m.sensed))+event, travelled))
}

// Sort adds the signals, noises, messages and wakings that are due, and puts all in the
// order of handling.
func (m *Mail) Sort(hearing Hearing) {
	for slot, wake := range m.wakes {
		if uint(wake-1) < uint(m.clock.Tick) { // from 1 up to this tick
			m.deliveries = append(m.deliveries, Delivery{order: uint64(slot)<<slotShift | noEvent})
		}
	}
	m.sortSignals()
	hasNoises := len(m.noises)+len(m.sent) > 1
	m.sortMessages(hearing)
	m.sortDeliveries()
	if hasNoises {
		m.markReplacedNoises()
	}
}

// Count returns how many deliveries of some events this tick has, and how many NPCs have a turn.
func (m *Mail) Count(kinds abi.EventSet) (count, turns int) {
	for i, d := range m.deliveries {
		if d.kind() < abi.EventKindCount && kinds.Has(d.kind()) {
			count++
		}
		if i == 0 || d.slot() != m.deliveries[i-1].slot() {
			turns++
		}
	}
	return count, turns
}

// Turns yields each NPC that has something to handle, in order of id, with its deliveries.
func (m *Mail) Turns() iter.Seq2[bodies.Slot, []Delivery] {
	return func(yield func(bodies.Slot, []Delivery) bool) {
		for rest := m.deliveries; len(rest) > 0; {
			slot := rest[0].slot()
			own, later := split(rest, slot)
			if !yield(slot, own) {
				return
			}
			rest = later
		}
	}
}

// For returns one NPC's deliveries.
func (m *Mail) For(slot bodies.Slot) []Delivery {
	first := sort.Search(len(m.deliveries), func(i int) bool { return m.deliveries[i].slot() >= slot })
	own, _ := split(m.deliveries[first:], slot)
	return own
}

// split cuts off the events for a slot that a sorted list begins with.
func split(list []Delivery, slot bodies.Slot) (own, later []Delivery) {
	count := 0
	for count < len(list) && list[count].slot() == slot {
		count++
	}
	own, later = list[:count], list[count:]
	if count > 0 && own[count-1].order&noEvent == noEvent {
		own = own[:count-1]
	}
	return own, later
}

// Open returns a delivery's event, good until the next is opened, and its message if an NPC sent it.
func (m *Mail) Open(d Delivery) (*abi.Event, *Message) {
	index := d.event() - len(m.sensed)
	if index < 0 {
		m.sensed[d.event()].Fill(&m.opened)
		return &m.opened, nil
	}
	event := &m.events[index]
	switch event.Kind {
	case abi.Heard:
		event.Number = d.travelled
	case abi.Message:
		event.Entity.Distance = m.bodies.Agent(d.slot()).Position.Distance(event.Entity.Position)
	}
	if first := len(m.events) - len(m.sent); index >= first {
		return event, &m.sent[index-first]
	}
	return event, nil
}

// DropEndings forgets how earlier moves ended, once another has replaced them.
func (b *Box) DropEndings() {
	b.Backlog = slices.DeleteFunc(b.Backlog, func(e abi.Event) bool { return e.Kind == abi.Arrived || e.Kind == abi.Blocked })
}

// DropActed forgets how an earlier action ended, once the script has gone on to something else.
func (b *Box) DropActed() {
	b.Backlog = slices.DeleteFunc(b.Backlog, func(e abi.Event) bool { return e.Kind == abi.Acted })
}
