package senses

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/perceptcore"
)

// Change is an event for the NPC in a slot. A first sight of a crowd makes a great many, so it is small.
type Change struct {
	Slot     bodies.Slot
	id       abi.EntityID
	Kind     abi.EventKind
	reason   abi.Reason
	seen     bool
	name     string
	distance float64
	about    *Percept
}

// Fill writes it out in full.
func (c *Change) Fill(event *abi.Event) {
	*event = abi.Event{}
	event.Kind, event.Reason, event.Name = c.Kind, c.reason, c.name
	c.about.describe(&event.Entity, c.distance)
	event.Entity.Seen = c.seen
}

// linkChanges points some of its changes at the percepts that it has now.
func (n *sensor) linkChanges(changes []Change) {
	for i := range changes {
		if c := &changes[i]; c.about == nil {
			c.about = &n.Percepts[placeOf(n.Percepts, c.id)]
		}
	}
}

// announceChanges sends an event for each difference between two lists that are in order of id.
func (l *look) announceChanges(before, now []Percept) {
	for len(before)+len(now) > 0 {
		old, current := &l.nothing, &l.nothing
		hasOld := len(now) == 0 || len(before) > 0 && before[0].ID <= now[0].ID
		hasCurrent := len(before) == 0 || len(now) > 0 && now[0].ID <= before[0].ID
		if hasOld {
			old, before = &before[0], before[1:]
		}
		if hasCurrent {
			current, now = &now[0], now[1:]
		}
		if current.Seen != old.Seen || current.Inside != old.Inside || current.Touching != old.Touching {
			l.announce(old, current)
		}
	}
}

func (l *look) announce(old, now *Percept) {
	send := func(kind abi.EventKind, name string, about *Percept) *Change {
		r := l.report
		if len(r.Changes) == cap(r.Changes) { // append would copy a burst many times over
			r.Changes = slices.Grow(r.Changes, len(r.Changes))
		}
		r.Changes = append(r.Changes, Change{Slot: l.slot, id: about.ID, Kind: kind, seen: now.Seen, name: name, distance: l.eye.At.Distance(about.At)})
		change := &r.Changes[len(r.Changes)-1]
		if about == old {
			r.former = append(r.former, *old)
			change.about = &r.former[len(r.former)-1]
		}
		return change
	}
	switch {
	case old.Seen && !now.Seen:
		send(abi.Lost, "", old).reason = l.whyLost(old.ID)
	case now.Seen && !old.Seen:
		send(abi.Seen, "", now)
	}
	for i := range l.npc.Watches {
		switch watch := &l.npc.Watches[i]; {
		case old.Inside&^now.Inside&watch.Bit != 0:
			send(abi.Far, watch.Name, old)
		case now.Inside&^old.Inside&watch.Bit != 0:
			send(abi.Near, watch.Name, now)
		}
	}
	if now.Touching && !old.Touching {
		send(abi.Signal, abi.SignalContact, now)
	}
}

// whyLost gives range too for one that nearer bodies have crowded out.
func (l *look) whyLost(id abi.EntityID) abi.Reason {
	other := l.senses.bodies.ByID(id)
	if other == nil {
		return abi.ReasonGone
	}
	eye, body := l.eye, l.senses.Shape(other)
	if l.npc.Gaze.isClose(eye.At, body.At) {
		eye = allRound(eye)
	}
	switch l.senses.terrain.Look(eye, body) {
	case perceptcore.OutOfCone:
		return abi.ReasonAngle
	case perceptcore.Hidden:
		return abi.ReasonHidden
	}
	return abi.ReasonRange
}
