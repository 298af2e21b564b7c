package motion

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// This file decides when a route is given up for another.

const (
	// A walk that doors send to and fro without its getting any nearer stops trying those that
	// open after mostHopes changes of route, and ends after mostReroutes.
	mostHopes, mostReroutes = 4, 12
	// worthwhile is how many metres shorter a route must be to count as shorter.
	worthwhile = 1
)

// routeLeft returns the length of what a body has left of its route, and where that ends.
func (m *Motion) routeLeft(slot bodies.Slot) (length float64, end geom.Vec3) {
	agent := m.bodies.Agent(slot)
	end = agent.Footing()
	for to := range agent.Route() {
		length, end = length+end.Distance(to), to
	}
	return length, end
}

// countReroute notes that a walk loses its route, and reports whether that stays within a
// limit. The count starts again only when less is left than ever before, so it cannot for ever.
func (m *Motion) countReroute(slot bodies.Slot, left float64, most int) bool {
	move := &m.movers[slot].Move
	if move.Kind != Walk {
		return true
	}
	if move.Reroutes == 0 || left < move.Past().LeastLeft-worthwhile {
		move.Reroutes, move.Amend().LeastLeft = 0, left
	}
	if int(move.Reroutes) >= most {
		return false
	}
	move.Reroutes++
	return true
}

// tryOpenings plans again the routes that a newly opened door may shorten. They are walked meanwhile.
func (m *Motion) tryOpenings() {
	m.openings = m.space.TakeOpenings(m.openings)
	for slot := bodies.Slot(0); len(m.openings) > 0 && int(slot) < m.bodies.Len(); slot++ {
		if gait := m.paces[slot].Gait; gait != Walking && gait != Following {
			continue
		}
		left, _ := m.routeLeft(slot)
		mayShorten := func(door geom.Rect) bool { return m.mayShorten(slot, door, left) }
		if slices.ContainsFunc(m.openings, mayShorten) && m.countReroute(slot, left, mostHopes) {
			m.requestPath(slot)
		}
	}
}

func (m *Motion) mayShorten(slot bodies.Slot, door geom.Rect, left float64) bool {
	move, agent := &m.movers[slot].Move, m.bodies.Agent(slot)
	at, middle, across := agent.Footing(), door.From.Lerp(door.To, 0.5), door.From.Distance(door.To)+m.space.Grain()
	if move.Short && middle.Distance(move.Goal) <= across+agent.Radius {
		return true
	}
	if at.Distance(middle)+middle.Distance(move.Goal)-across >= left-worthwhile { // most are too far to need the dearer bound
		return false
	}
	through := m.space.LeastWalk(at, middle) + m.space.LeastWalk(middle, move.Goal) - across
	return max(through, at.Distance(move.Goal)) < left-worthwhile
}

// hasNoReturn reports whether a body must be able to come back from its route's end, and could not.
func (m *Motion) hasNoReturn(slot bodies.Slot) bool {
	if gait := m.paces[slot].Gait; !m.movers[slot].Move.Returnable || gait != Walking && gait != Following {
		return false
	}
	_, end := m.routeLeft(slot)
	return !m.space.Reachable(end, m.space.Standing(slot), m.space.Walker(slot))
}

// keepReturn drops a route with no return. A follower then waits, as it does with no way at all.
func (m *Motion) keepReturn(slot bodies.Slot) {
	switch {
	case !m.hasNoReturn(slot):
	case m.movers[slot].Move.Kind == Follow:
		m.setGait(slot, Trailing)
	default:
		m.endMove(slot, abi.Blocked, abi.ReasonNoReturn)
	}
}

// refreshFollow plans again for a follower, unless that would gain little. A request that still
// waits is kept, or a search that many share would be lost whenever their target moved.
func (m *Motion) refreshFollow(slot bodies.Slot) {
	// Beyond farOff metres, a route serves until the target is a share of the rest from its end.
	const farOff, share = 32, 0.1
	move := &m.movers[slot].Move
	left, end := m.routeLeft(slot)
	serves := m.paces[slot].Gait == Following && move.Goal.Sub(end).Length() < float64((left-farOff)*share)
	if move.Planner != 0 || serves {
		move.Refresh = m.clock.Tick + m.clock.Ticks(refreshSeconds)
		return
	}
	m.requestPath(slot)
}
