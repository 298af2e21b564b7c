package senses

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/prices"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

const (
	// contactRelease is the gap, in metres, at which two bodies stop touching.
	contactRelease = 0.1
	// ContactHeight is how far above or below each other they can touch.
	ContactHeight = 2
)

// look is one NPC's look at the targets in its reach.
type look struct {
	senses  *Senses
	slot    bodies.Slot
	npc     *sensor
	agent   *crowd.Agent
	eye     perceptcore.Eye
	scratch *scratch
	report  *Report
	work    int
}

func (l *look) run() {
	n := l.npc
	before, now := n.Percepts, l.scratch.percepts[:0]
	for _, index := range l.candidates() {
		other := &l.senses.targets.list[index]
		for len(before) > 0 && before[0].ID < other.id {
			l.forget(&before[0])
			before = before[1:]
		}
		var old Percept
		if len(before) > 0 && before[0].ID == other.id {
			old, before = before[0], before[1:]
		}
		if p := l.perceive(other, &old); p.isKnown() || p.Touching {
			now = append(now, p)
		}
	}
	for i := range before {
		l.forget(&before[i])
	}
	changed := (len(now) > 0) != (len(n.Percepts) > 0)
	n.Percepts, l.scratch.percepts = append(n.Percepts[:0], now...), now
	if changed {
		l.senses.summarise(l.slot)
	}
	if l.work > 0 {
		l.report.Charges = append(l.report.Charges, bodies.Charge{Slot: l.slot, Work: l.work})
	}
}

// candidates returns in order the targets that are players in reach, and the nearest
// NPCs that this one may see or have in a watch. The scratch holds the players near it.
func (l *look) candidates() []int32 {
	t, n := &l.senses.targets, l.npc
	for i := range n.Watches {
		if watch := &n.Watches[i]; watch.Fixed {
			l.scratch.found = t.players.within(l.scratch.found, watch.At, watch.Release)
		}
	}
	players := len(l.scratch.found)
	l.search(l.eye.At, l.senses.summaries[l.slot].reach, n.Notices...)
	for i := range n.Watches {
		switch watch := &n.Watches[i]; {
		case watch.Tag != "":
			l.search(l.centerOf(watch), watch.Release, watch.Tag)
		case watch.Fixed:
			l.search(watch.At, watch.Release, n.Notices...)
		}
	}
	found := l.scratch.found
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
		} else if other.body.Slot != l.slot {
			kept, npcs = append(kept, index), npcs+1
		}
	}
	l.work += npcs * prices.Entity * len(n.Watches)
	if npcs > abi.MaxResults {
		return l.dropFurthest(kept)
	}
	return kept
}

// search adds to the scratch the NPCs with some tags that are near a point.
func (l *look) search(center geom.Vec3, radius float64, tags ...string) {
	for _, tag := range tags {
		if group := l.senses.targets.tagged[tag]; group != nil {
			found, work := group.search(l.scratch.found, center, radius)
			l.scratch.found, l.work = found, l.work+work
		}
	}
}

func (l *look) centerOf(watch *Watch) geom.Vec3 {
	if watch.Fixed {
		return watch.At
	}
	return l.eye.At
}

func (l *look) dropFurthest(indexes []int32) []int32 {
	t, players := &l.senses.targets, 0
	for i, index := range indexes {
		if t.list[index].player {
			indexes[i], indexes[players] = indexes[players], index
			players++
		}
	}
	npcs := bodies.Nearest(indexes[players:], abi.MaxResults, func(i int32) float64 { return t.list[i].shape.At.DistanceSquared(l.eye.At) })
	indexes = indexes[:players+len(npcs)]
	slices.Sort(indexes)
	return indexes
}

func (n *sensor) notices(other *target) bool {
	return other.player || slices.ContainsFunc(n.Notices, other.body.HasTag)
}

// perceive senses one body, and sends an event for each change since old.
func (l *look) perceive(other *target, old *Percept) Percept {
	n := l.npc
	body, noticed := other.shape, n.notices(other)
	verdict := l.senses.terrain.Look(l.eye, body)
	now := Percept{ID: other.id, Name: other.name, Player: other.player, At: body.At}
	now.Seen = noticed && verdict == perceptcore.Visible

	for i := range n.Watches {
		watch := &n.Watches[i]
		applies := watch.Tag == "" && noticed || watch.Tag != "" && other.body.HasTag(watch.Tag)
		if applies && l.holds(watch, old, body, verdict) {
			now.Inside |= watch.Bit
		}
	}
	now.Touching = now.Player && (touches(l.agent, other, 0) || old.Touching && touches(l.agent, other, contactRelease)) &&
		!l.senses.terrain.HasFloorBetween(l.eye.At, body.At)
	if now.Seen != old.Seen || now.Inside != old.Inside || now.Touching != old.Touching {
		l.announce(old, &now, lostReason(verdict))
	}
	return now
}

func touches(agent *crowd.Agent, other *target, gap float64) bool {
	most := agent.Radius + other.radius + gap + bodies.Slack
	return agent.Position.DistanceSquared(other.shape.At) <= float64(most*most) && math.Abs(agent.Position.Y-other.shape.At.Y) < ContactHeight
}

func (l *look) holds(watch *Watch, old *Percept, body perceptcore.Body, verdict perceptcore.Verdict) bool {
	center, radius := l.centerOf(watch), watch.Radius
	if old.Inside&watch.Bit != 0 {
		radius = watch.Release
	}
	switch {
	case center.Distance(body.At) > radius+bodies.Slack || !l.isLevelWith(watch, body.At, radius):
		return false
	case verdict == perceptcore.Visible || !watch.NeedsSight && !watch.NeedsLine:
		return true
	case verdict == perceptcore.Hidden || watch.NeedsSight:
		return false
	}
	hit := l.senses.Ray(l.slot, body)
	l.work += prices.Query + hit.Cells
	return !hit.Blocked
}

// isLevelWith reports whether a body is near enough to a watch in height: within its radius,
// or within touching height with no floor between.
func (l *look) isLevelWith(watch *Watch, at geom.Vec3, radius float64) bool {
	center := l.eye.At
	if watch.Fixed {
		center = l.senses.terrain.OnGround(watch.At)
	}
	rise := math.Abs(at.Y-center.Y) - bodies.Slack
	return rise <= min(radius, ContactHeight/2) || rise <= max(radius, ContactHeight) && (radius > ContactHeight || !l.senses.terrain.HasFloorBetween(center, at))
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
func (l *look) forget(old *Percept) {
	reason := abi.ReasonRange
	if l.senses.bodies.ByID(old.ID) == nil {
		reason = abi.ReasonGone
	}
	l.announce(old, &Percept{}, reason)
}

func (l *look) announce(old, now *Percept, reason abi.Reason) {
	send := func(kind abi.EventKind, name string, about *Percept) *abi.Event {
		event := abi.Event{Kind: kind, Name: name, Entity: about.entity(l.eye.At)}
		event.Entity.Seen = now.Seen
		l.report.Changes = append(l.report.Changes, Change{l.slot, event})
		return &l.report.Changes[len(l.report.Changes)-1].Event
	}
	switch {
	case old.Seen && !now.Seen:
		send(abi.Lost, "", old).Reason = reason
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
