package minds

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Wait is an NPC's place among those whose plugin has spent its share.
type Wait struct {
	// Since is the first tick that it has missed, or 0 if it does not wait.
	Since int
	// Sensing and Moving are above 0 while that task waits too. Each is what it last cost.
	Sensing, Moving float64
}

// IsWaiting reports whether an NPC waits for its plugin's share.
func (m *Mind) IsWaiting() bool { return m.Wait.Since > 0 }

// queue holds a plugin's waiting NPCs. Those that have waited longest go first, and then
// by id, so the order follows from what is saved. An entry may be stale.
type queue struct {
	entries  []queued
	unsorted bool
}

type queued struct {
	since int
	body  *bodies.Body
}

func (q queued) compare(other queued) int {
	return cmp.Or(cmp.Compare(q.since, other.since), cmp.Compare(q.body.ID, other.body.ID))
}

func (m *Minds) wait(slot bodies.Slot, mind *Mind, since int) {
	if !mind.IsWaiting() {
		mind.Wait.Since = since
		mind.Behaviour.Usage.Waits++
		m.enqueue(slot, mind)
	}
}

func (m *Minds) enqueue(slot bodies.Slot, mind *Mind) {
	q, entry := &mind.Behaviour.queue, queued{mind.Wait.Since, m.bodies.At(slot)}
	q.unsorted = q.unsorted || len(q.entries) > 0 && entry.compare(q.entries[len(q.entries)-1]) < 0
	q.entries = append(q.entries, entry)
}

// serve gives waiting NPCs their turns, for as long as their plugin can pay.
func (m *Minds) serve(b *Behaviour) {
	q := &b.queue
	if q.unsorted {
		slices.SortFunc(q.entries, queued.compare)
		q.unsorted = false
	}
	// Tasks cost nothing until they run again, so what they will cost is set aside.
	promised := 0.0
	for len(q.entries) > 0 && q.entries[0].since <= m.clock.Tick && b.Debt+promised <= m.credit(b) {
		first := q.entries[0]
		q.entries = q.entries[1:]
		if first.body.Removed {
			continue
		}
		slot := first.body.Slot
		if mind := m.minds[slot]; mind.Behaviour == b && mind.Wait.Since == first.since {
			promised += mind.Wait.Sensing + mind.Wait.Moving
			mind.Wait, mind.served = Wait{}, m.clock.Tick
			m.turn(slot, mind, m.mail.For(slot), m.clock.Tick-first.since+1)
		}
	}
}

// mayHandle reports whether an NPC can take an event now, and makes it wait if its
// plugin cannot pay. An event with no handler is free.
func (m *Minds) mayHandle(slot bodies.Slot, mind *Mind, kind abi.EventKind) bool {
	if mind.IsResting() || mind.IsWaiting() || mind.IsSuspended() && !m.parting {
		return false
	}
	b := mind.Behaviour
	if m.payer != nil || b.Debt <= m.credit(b) || !mind.Handles(kind) {
		return true
	}
	since := m.clock.Tick
	if mind.served == since {
		since++ // it will have its timers and tick in this turn
	}
	m.wait(slot, mind, since)
	return false
}

// The bounds on backlogs. An NPC may always keep a few events, and more while all of its
// plugin's together weigh little enough.
const (
	smallBacklog     = 32
	longestBacklog   = 4096
	heaviestBacklogs = 1 << 18
)

func weight(event *abi.Event) int { return 1 + event.Data.EncodedSize()/256 }

// putOff keeps an event for an NPC's next turn. When there is no room, a noise goes before
// a signal. What it has sensed always stays, since it senses no more until that is handled.
func (m *Minds) putOff(slot bodies.Slot, mind *Mind, event *abi.Event) {
	box, b := m.mail.Box(slot), mind.Behaviour
	isFull := len(box.Backlog) >= longestBacklog || len(box.Backlog) >= smallBacklog && m.backlogWeight(b) >= heaviestBacklogs
	if isFull && !IsSensed(event) {
		noise := -1
		if event.Kind != abi.Heard {
			// The first may be the one that failed, which a reload tries again.
			noise = slices.IndexFunc(box.Backlog[1:], func(e abi.Event) bool { return e.Kind == abi.Heard })
		}
		if noise < 0 {
			m.trace.Dropped(m.bodies.At(slot), event, DroppedByFlood)
			return
		}
		m.trace.Dropped(m.bodies.At(slot), &box.Backlog[noise+1], DroppedByFlood)
		box.Backlog = slices.Delete(box.Backlog, noise+1, noise+2)
	}
	box.Backlog = append(box.Backlog, *event)
	b.backlog += weight(event)
}

func (m *Minds) backlogWeight(b *Behaviour) int {
	if b.backlogTick == m.clock.Tick {
		return b.backlog
	}
	b.backlog, b.backlogTick = 0, m.clock.Tick
	for slot, mind := range m.minds {
		if mind != nil && mind.Behaviour == b {
			backlog := m.mail.Box(bodies.Slot(slot)).Backlog
			for i := range backlog {
				b.backlog += weight(&backlog[i])
			}
		}
	}
	return b.backlog
}

// IsSensed reports whether an event tells of a change in what an NPC perceives.
func IsSensed(event *abi.Event) bool {
	return abi.Events(abi.Seen, abi.Lost, abi.Near, abi.Far).Has(event.Kind)
}
