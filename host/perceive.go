package host

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

// sensing is one NPC's look at the targets in its reach.
type sensing struct {
	world *World
	npc   *entity
	agent *crowd.Agent
	eye   perceptcore.Eye
	hand  *hand
	part  *part
	work  int
}

func (s *sensing) run() {
	w, e := s.world, s.npc
	before, now := e.percepts, s.hand.percepts[:0]
	for _, index := range s.candidates() {
		other := &w.targets.list[index]
		for len(before) > 0 && before[0].id < other.id {
			s.forget(&before[0])
			before = before[1:]
		}
		var old percept
		if len(before) > 0 && before[0].id == other.id {
			old, before = before[0], before[1:]
		}
		if p := s.perceive(other, &old); p.isKnown() || p.touching {
			now = append(now, p)
		}
	}
	for i := range before {
		s.forget(&before[i])
	}
	changed := (len(now) > 0) != (len(e.percepts) > 0)
	e.percepts, s.hand.percepts = append(e.percepts[:0], now...), now
	if changed {
		w.refreshPulse(e)
	}
	if s.work > 0 {
		s.part.charges = append(s.part.charges, charge{e.slot, s.work})
	}
}

// candidates returns in order the targets that are players in reach, and the nearest
// NPCs that this one may see or have in a watch. The hand holds the players near it.
func (s *sensing) candidates() []int32 {
	t, e := &s.world.targets, s.npc
	for i := range e.watches {
		if watch := &e.watches[i]; watch.Fixed {
			s.hand.found = t.players.within(s.hand.found, watch.At, watch.Release)
		}
	}
	players := len(s.hand.found)
	s.search(s.eye.At, s.world.pulses[e.slot].reach, e.traits.notices...)
	for i := range e.watches {
		switch watch := &e.watches[i]; {
		case watch.Tag != "":
			s.search(s.centerOf(watch), watch.Release, watch.Tag)
		case watch.Fixed:
			s.search(watch.At, watch.Release, e.traits.notices...)
		}
	}
	found := s.hand.found
	anyNPC := len(found) > players
	if len(found) > 1 {
		slices.Sort(found)
		found = slices.Compact(found)
	}
	if !anyNPC {
		return found
	}
	kept, npcs := found[:0], 0
	for _, index := range found {
		if other := &t.list[index]; other.player {
			kept = append(kept, index)
		} else if other.entity != e {
			kept, npcs = append(kept, index), npcs+1
		}
	}
	if s.work += npcs * entityWork * len(e.watches); npcs > abi.MaxResults {
		return s.dropFurthest(kept)
	}
	return kept
}

// search adds to the hand the NPCs with some tags that are near a point.
func (s *sensing) search(center geom.Vec3, radius float64, tags ...string) {
	for _, tag := range tags {
		if group := s.world.targets.tagged[tag]; group != nil {
			found, work := group.search(s.hand.found, center, radius)
			s.hand.found, s.work = found, s.work+work
		}
	}
}

func (s *sensing) centerOf(watch *watch) geom.Vec3 {
	if watch.Fixed {
		return watch.At
	}
	return s.eye.At
}

func (s *sensing) dropFurthest(indexes []int32) []int32 {
	t, players := &s.world.targets, 0
	for i, index := range indexes {
		if t.list[index].player {
			indexes[i], indexes[players] = indexes[players], index
			players++
		}
	}
	npcs := nearest(indexes[players:], abi.MaxResults, func(i int32) float64 { return t.list[i].body.At.DistanceSquared(s.eye.At) })
	indexes = indexes[:players+len(npcs)]
	slices.Sort(indexes)
	return indexes
}

func (e *entity) notices(other *target) bool {
	return other.player || slices.ContainsFunc(e.traits.notices, other.entity.hasTag)
}

// perceive senses one body, and sends an event for each change since old.
func (s *sensing) perceive(other *target, old *percept) percept {
	w, e := s.world, s.npc
	body, noticed := other.body, e.notices(other)
	verdict := w.sight.Look(s.eye, body)
	now := percept{id: other.id, name: other.name, player: other.player, at: body.At}
	now.seen = noticed && verdict == perceptcore.Visible

	for i := range e.watches {
		watch := &e.watches[i]
		applies := watch.Tag == "" && noticed || watch.Tag != "" && other.entity.hasTag(watch.Tag)
		if applies && s.holds(watch, old, body, verdict) {
			now.inside |= watch.bit
		}
	}
	now.touching = now.player && (touches(s.agent, other, 0) || old.touching && touches(s.agent, other, contactRelease))
	if now.seen != old.seen || now.inside != old.inside || now.touching != old.touching {
		s.announce(old, &now, lostReason(verdict))
	}
	return now
}

func touches(agent *crowd.Agent, other *target, gap float64) bool {
	most := agent.Radius + other.radius + gap + slack
	return agent.Position.DistanceSquared(other.body.At) <= float64(most*most) && math.Abs(agent.Position.Y-other.body.At.Y) < contactHeight
}

func (s *sensing) holds(watch *watch, old *percept, body perceptcore.Body, verdict perceptcore.Verdict) bool {
	center, radius := s.centerOf(watch), watch.Radius
	if old.inside&watch.bit != 0 {
		radius = watch.Release
	}
	switch {
	case center.Distance(body.At) > radius+slack:
		return false
	case verdict == perceptcore.Visible || !watch.NeedsSight && !watch.NeedsLine:
		return true
	case verdict == perceptcore.Hidden || watch.NeedsSight:
		return false
	}
	hit := s.world.ray(s.npc, body)
	s.work += queryWork + hit.Cells
	return !hit.Blocked
}

func lostReason(verdict perceptcore.Verdict) abi.Reason {
	switch verdict {
	case perceptcore.OutOfCone:
		return abi.ReasonAngle
	case perceptcore.Hidden:
		return abi.ReasonHidden
	}
	return abi.ReasonRange
}

// forget ends a percept of a body that is out of reach or gone.
func (s *sensing) forget(old *percept) {
	reason := abi.ReasonRange
	if s.world.byID[old.id] == nil {
		reason = abi.ReasonGone
	}
	s.announce(old, &percept{}, reason)
}

func (s *sensing) announce(old, now *percept, reason abi.Reason) {
	send := func(kind abi.EventKind, name string, about *percept) *abi.Event {
		event := abi.Event{Kind: kind, Name: name, Entity: about.entity(s.eye.At)}
		event.Entity.Seen = now.seen
		s.part.letters = append(s.part.letters, letter{s.npc.slot, event})
		return &s.part.letters[len(s.part.letters)-1].event
	}
	switch {
	case old.seen && !now.seen:
		send(abi.Lost, "", old).Reason = reason
	case now.seen && !old.seen:
		send(abi.Seen, "", now)
	}
	for i := range s.npc.watches {
		switch watch := &s.npc.watches[i]; {
		case old.inside&^now.inside&watch.bit != 0:
			send(abi.Far, watch.name, old)
		case now.inside&^old.inside&watch.bit != 0:
			send(abi.Near, watch.name, now)
		}
	}
	if now.touching && !old.touching {
		send(abi.Signal, abi.SignalContact, now)
	}
}
