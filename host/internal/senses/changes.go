package senses

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/perceptcore"
)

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
	send := func(kind abi.EventKind, name string, about *Percept) *abi.Event {
		event := abi.Event{Kind: kind, Name: name, Entity: about.entity(l.eye.At)}
		event.Entity.Seen = now.Seen
		if changes := l.report.Changes; len(changes) == cap(changes) { // append would copy a burst many times over
			l.report.Changes = slices.Grow(changes, 3*len(changes))
		}
		l.report.Changes = append(l.report.Changes, Change{l.slot, event})
		return &l.report.Changes[len(l.report.Changes)-1].Event
	}
	switch {
	case old.Seen && !now.Seen:
		send(abi.Lost, "", old).Reason = l.whyLost(old.ID)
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
