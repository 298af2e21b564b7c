package motion

import (
	"cmp"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/navcore"
)

// This file settles what steering cannot: a walker whose way is barred by bodies that stand.

const (
	// mostWaysRound is how often in one move a walker looks for a way round those who stand.
	mostWaysRound = 2
	// searchesRound is how many may look in one tick, and nodesRound how hard.
	searchesRound, nodesRound = 4, 3000
	// standersReach is how near to the walker, in metres, are those that it plans round.
	standersReach = 8
	// longestWayRound is how many metres further it will go before it asks for room.
	longestWayRound = 30
)

// stands reports whether a body that others avoid is going nowhere.
func (m *Motion) stands(slot bodies.Slot) bool {
	pace := m.paces[slot]
	return pace.Avoids && !pace.Gait.HasRoute() && !m.isAloft(slot)
}

// standersNear appends the bodies that stand near a point, on its floor.
func (m *Motion) standersNear(dst []bodies.Slot, center geom.Vec3, radius float64, walker bodies.Slot) []bodies.Slot {
	n := &m.neighbours
	own := &m.scratch[0]
	own.found = n.index.Within(own.found[:0], center, radius+listMargin)
	for _, other := range own.found {
		p := &n.poses[other]
		if other != walker && m.stands(other) && center.Distance(p.position()) <= radius && math.Abs(float64(p.feet)-center.Y) < m.space.Walker(walker).Headroom {
			dst = append(dst, other)
		}
	}
	slices.Sort(dst)
	m.charges = append(m.charges, bodies.Charge{Slot: walker, Work: len(dst)})
	return dst
}

// clearWay lets an obstructed walker stop at the edge of a throng round its goal, go another
// way, or ask for room.
func (m *Motion) clearWay(slot bodies.Slot) {
	move, agent := &m.movers[slot].Move, m.bodies.Agent(slot)
	switch {
	case m.goalIsThronged(slot):
		m.stopShort(slot)
	case move.WaysRound >= mostWaysRound || move.Kind == Follow:
		agent.Insist()
	case m.searchedRound < searchesRound:
		m.searchedRound++
		move.WaysRound++
		if !m.goRound(slot) {
			agent.Insist()
		}
	}
}

// goalIsThronged reports whether somebody has the goal, and enough stand round it to reach the walker.
func (m *Motion) goalIsThronged(slot bodies.Slot) bool {
	agent, goal := m.bodies.Agent(slot), m.movers[slot].Move.Goal
	distance := agent.Position.Distance(goal)
	const widestThrong = 30
	if distance > widestThrong || !m.goalIsTaken(slot) {
		return false
	}
	reach := agent.ArriveRadius + float64(2*agent.Radius)
	for _, other := range m.standersNear(m.standers[:0], goal, distance, slot) {
		reach += float64(2*m.bodies.Agent(other).Radius) + 0.1
	}
	return reach >= distance
}

func (m *Motion) goalIsTaken(slot bodies.Slot) bool {
	const elbowRoom = 0.05
	agent, goal := m.bodies.Agent(slot), m.movers[slot].Move.Goal
	m.standers = m.standersNear(m.standers[:0], goal, agent.ArriveRadius+agent.Radius+m.neighbours.widest+elbowRoom, slot)
	return slices.ContainsFunc(m.standers, func(other bodies.Slot) bool {
		o := m.bodies.Agent(other)
		return o.Position.Distance(goal) < max(agent.Radius+o.Radius-agent.ArriveRadius, agent.ArriveRadius)+elbowRoom
	})
}

// goRound gives a walker a route that leaves out the ground of those who stand near it, if
// there is one that is not much longer.
func (m *Motion) goRound(slot bodies.Slot) bool {
	const most = 32
	agent, goal := m.bodies.Agent(slot), m.movers[slot].Move.Goal
	near := m.standersNear(m.standers[:0], agent.Position, standersReach, slot)
	near = bodies.Nearest(near, most, func(other int32) float64 { return m.bodies.Agent(other).Position.DistanceSquared(agent.Position) })
	var taken []geom.Rect
	for _, other := range near {
		o := m.bodies.Agent(other)
		corner := geom.XZ(o.Radius, o.Radius).Scale(0.7)
		taken = append(taken, geom.Rect{From: o.Position.Sub(corner), To: o.Position.Add(corner)})
	}
	path := m.space.FindPathRound(taken, agent.Position, goal, m.space.Walker(slot), nodesRound)
	m.charges = append(m.charges, bodies.Charge{Slot: slot, Work: path.Nodes})
	length, from := 0.0, agent.Position
	for to := range agent.Route() {
		length, from = length+from.Distance(to), to
	}
	if path.Status != navcore.Found || path.Length > length+longestWayRound {
		return false
	}
	first, joins := m.joinRoute(slot, &path)
	if joins {
		m.cancelPath(slot)
		agent.SetPath(&path, first)
		agent.TookAnotherWay()
	}
	return joins
}

// askAside lets a body that stands make room, and then go back.
func (m *Motion) askAside(slot bodies.Slot) {
	if m.canStepAside(slot) {
		agent := m.bodies.Agent(slot)
		agent.SetPlace(agent.Position)
		m.paces[slot].Gait = Aside
	}
}

func (m *Motion) canStepAside(slot bodies.Slot) bool {
	o := &m.movers[slot]
	return m.stands(slot) && o.Move.Kind == NoMove && !o.Solid && !o.frozen && !m.bodies.At(slot).Player
}

func (m *Motion) noteDisplaced(b *bodies.Body) {
	m.paces[b.Slot].IsDisplaced, m.displaced = true, append(m.displaced, b)
}

// TakeDisplaced returns, once, the bodies that have made room and could not get back.
func (m *Motion) TakeDisplaced() []*bodies.Body {
	displaced := slices.DeleteFunc(m.displaced, func(b *bodies.Body) bool { return b.Removed })
	for _, b := range displaced {
		m.paces[b.Slot].IsDisplaced = false
	}
	m.displaced = nil
	return displaced
}

// largestPile is how many bodies on one spot still step apart. More would cost the square of
// their number on each tick.
const largestPile = 64

// spread sends each body that has come to stand inside another to the nearest free place.
func (m *Motion) spread() {
	n := &m.neighbours
	var chosen []geom.Vec3
	settled := map[bodies.Slot]bool{}
	slices.SortFunc(m.newcomers, func(a, b *bodies.Body) int { return cmp.Compare(a.ID, b.ID) })
	for _, b := range m.newcomers {
		if b.Removed || settled[b.Slot] || !m.stands(b.Slot) {
			continue
		}
		at := m.bodies.Agent(b.Slot)
		pile := m.standersNear(nil, at.Position, at.Radius+n.widest, b.Slot)
		m.charges = m.charges[:len(m.charges)-1] // it did not ask for this
		pile = slices.DeleteFunc(pile, func(other bodies.Slot) bool { return !m.overlap(b.Slot, at.Position, other) })
		if len(pile) == 0 {
			continue
		}
		pile = append(pile, b.Slot)
		slices.Sort(pile)
		// The first that cannot move stays, or else the first of all.
		stays := max(slices.IndexFunc(pile, func(slot bodies.Slot) bool { return !m.canStepAside(slot) }), 0)
		chosen = chosen[:0]
		for i, slot := range pile {
			if i != stays && !settled[slot] && len(pile) <= largestPile && m.canStepAside(slot) {
				if place, found := m.freePlace(slot, chosen); found {
					chosen, m.paces[slot].Gait = append(chosen, place), Aside
					m.bodies.Agent(slot).SetPlace(place)
				}
			}
			settled[slot] = settled[slot] || i != stays || len(pile) > largestPile
		}
	}
}

// overlap reports whether a body at some place would be inside another.
func (m *Motion) overlap(slot bodies.Slot, place geom.Vec3, other bodies.Slot) bool {
	const allowed = 0.01
	o := m.bodies.Agent(other)
	return place.Distance(o.Position) < m.bodies.Agent(slot).Radius+o.Radius-allowed
}

// freePlace looks in ever wider rings for a place that is clear of those who stand, and of
// those that are chosen already.
func (m *Motion) freePlace(slot bodies.Slot, chosen []geom.Vec3) (_ geom.Vec3, found bool) {
	const rings, elbowRoom = 16, 0.1
	agent, walker := m.bodies.Agent(slot), m.space.Walker(slot)
	apart := agent.Radius + m.neighbours.widest + elbowRoom
	near := m.standersNear(nil, agent.Position, float64((rings/2+1)*apart), slot)
	m.charges = m.charges[:len(m.charges)-1]
	for ring := 1; ring <= rings; ring++ {
		for i := range 6 * ring {
			place := agent.Position.Add(geom.Direction(float64(60*i) / float64(ring)).Scale(float64(ring) * (agent.Radius + elbowRoom/2)))
			place = m.space.OnGround(place)
			if !slices.ContainsFunc(chosen, func(p geom.Vec3) bool { return p.Distance(place) < apart-elbowRoom/2 }) &&
				!slices.ContainsFunc(near, func(other bodies.Slot) bool {
					return m.overlap(slot, place.Lerp(m.bodies.Agent(other).Position, 0.1), other)
				}) &&
				m.space.CanWalkStraight(agent.Position, place, walker) && m.space.CanWalkStraight(place, agent.Position, walker) {
				return place, true
			}
		}
	}
	return agent.Position, false
}
