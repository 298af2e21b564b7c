package motion

import (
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
	// elbowRoom is the least gap that counts as room, in metres.
	elbowRoom = 0.05
)

// stands reports whether a body that others avoid is going nowhere.
func (m *Motion) stands(slot bodies.Slot) bool {
	pace := m.paces[slot]
	return pace.Avoids && !pace.Gait.HasRoute() && !m.isAloft(slot)
}

// bodiesNear appends in order those that a walker would avoid near a point, as they were before this step.
func (m *Motion) bodiesNear(dst []bodies.Slot, center geom.Vec3, radius float64, walker bodies.Slot) []bodies.Slot {
	n, own := &m.neighbours, &m.scratch[0]
	own.found = n.index.Within(own.found[:0], center, radius+listMargin)
	for _, other := range own.found {
		p := &n.poses[other]
		if other != walker && p.radius != absent && center.Distance(p.position()) <= radius && math.Abs(float64(p.feet)-center.Y) < m.space.Walker(walker).Headroom {
			dst = append(dst, other)
		}
	}
	slices.Sort(dst)
	return dst
}

// standersNear returns those of them who stand, until the next call, and charges the walker.
func (m *Motion) standersNear(center geom.Vec3, radius float64, walker bodies.Slot) []bodies.Slot {
	m.standers = m.bodiesNear(m.standers[:0], center, radius, walker)
	m.charge(walker, len(m.standers))
	return slices.DeleteFunc(m.standers, func(other bodies.Slot) bool { return !m.stands(other) })
}

func (m *Motion) charge(slot bodies.Slot, work int) {
	if work > 0 && !m.bodies.At(slot).Player {
		m.charges = append(m.charges, bodies.Charge{Slot: slot, Work: work})
	}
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
	for _, other := range m.standersNear(goal, distance, slot) {
		reach += float64(2*m.bodies.Agent(other).Radius) + 0.1
	}
	return reach >= distance
}

func (m *Motion) goalIsTaken(slot bodies.Slot) bool {
	agent, goal := m.bodies.Agent(slot), m.movers[slot].Move.Goal
	near := m.standersNear(goal, agent.ArriveRadius+agent.Radius+m.neighbours.widest+elbowRoom, slot)
	return slices.ContainsFunc(near, func(other bodies.Slot) bool {
		o := m.bodies.Agent(other)
		return o.Position.Distance(goal) < max(agent.Radius+o.Radius-agent.ArriveRadius, agent.ArriveRadius)+elbowRoom
	})
}

// goRound gives a walker a route that leaves out the ground of those who stand near it, if
// there is one that is not much longer.
func (m *Motion) goRound(slot bodies.Slot) bool {
	const most = 32
	agent, goal := m.bodies.Agent(slot), m.movers[slot].Move.Goal
	near := m.standersNear(agent.Position, standersReach, slot)
	near = bodies.Nearest(near, most, func(other int32) float64 { return m.bodies.Agent(other).Position.DistanceSquared(agent.Position) })
	var taken []geom.Rect
	for _, other := range near {
		o := m.bodies.Agent(other)
		corner := geom.XZ(o.Radius, o.Radius).Scale(0.7)
		taken = append(taken, geom.Rect{From: o.Position.Sub(corner), To: o.Position.Add(corner)})
	}
	path := m.space.FindPathRound(taken, agent.Position, goal, m.space.Walker(slot), nodesRound)
	m.charge(slot, path.Nodes)
	length, _ := m.routeLeft(slot)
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
