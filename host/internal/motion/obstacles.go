package motion

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/space"
)

// MakeWay pushes bodies out of newly closed ground, and plans again the routes that it
// cuts, or that an opened door may shorten. Other routes stay as they are.
// It returns the bodies that a door has pushed.
func (m *Motion) MakeWay() (shoved []*bodies.Body) {
	// A solid NPC that a door pushes closes new ground in turn.
	for {
		m.closures = m.space.TakeClosures(m.closures)
		if len(m.closures) == 0 {
			m.space.Settle()
			m.tryOpenings()
			return shoved
		}
		anyDoor := m.closures.AnyByDoor()
		for slot := range bodies.Slot(m.bodies.Len()) {
			if m.makeWay(slot) {
				shoved = append(shoved, m.bodies.At(slot))
			}
			if anyDoor {
				m.keepReturn(slot)
			}
		}
	}
}

// makeWay fits one body and its route to the closures, and reports whether a door pushed it.
func (m *Motion) makeWay(slot bodies.Slot) (shoved bool) {
	at, hasRoute := m.bodies.Agent(slot).Position, m.paces[slot].Gait.HasRoute()
	near, nearDoor := m.closures.Near(at, at)
	isCut := hasRoute && m.routeIsCut(slot, m.closures)
	if !near && !isCut {
		return false
	}
	left, _ := m.routeLeft(slot)
	pushed := near && !m.isAloft(slot) && m.pushClear(slot, nearDoor)
	switch {
	case hasRoute && (pushed || isCut) && !m.countReroute(slot, left, mostReroutes):
		m.endMove(slot, abi.Blocked, abi.ReasonStuck)
	case isCut && !pushed:
		m.stayPut(slot)
		m.Resume(slot)
	}
	return pushed && nearDoor
}

// isAloft reports whether a body glides, hovers or crosses a link.
func (m *Motion) isAloft(slot bodies.Slot) bool {
	return m.bodies.Airborne(slot) || m.paces[slot].leaping
}

func (m *Motion) pushClear(slot bodies.Slot, byDoor bool) (moved bool) {
	at := m.bodies.Agent(slot).Position
	if m.space.Footprint(slot) != nil {
		if !byDoor || !m.space.IsUnderDoor(at) {
			return false
		}
		m.space.Vacate(slot)
	}
	to := m.space.WayOut(slot, m.closures)
	if to.Distance(at) < 1e-6 {
		m.FitFootprint(slot)
		return false
	}
	m.Relocate(slot, to)
	return true
}

func (m *Motion) routeIsCut(slot bodies.Slot, closures space.Closures) bool {
	for from, to := range m.bodies.Agent(slot).Walks() {
		if near, _ := closures.Near(from, to); near && !m.space.CanWalkStraight(from, to, m.space.Walker(slot)) {
			return true
		}
	}
	return false
}

// SetSolid says whether a body blocks others' paths, from the next [Motion.FitFootprint].
func (m *Motion) SetSolid(slot bodies.Slot, solid bool) { m.movers[slot].Solid = solid }

// FitFootprint makes a solid body block the ground under it while it stands still.
func (m *Motion) FitFootprint(slot bodies.Slot) {
	if o := &m.movers[slot]; !o.Solid || o.Move.Kind != NoMove || m.paces[slot].Gait == Aside || m.isAloft(slot) {
		m.space.Vacate(slot)
		return
	}
	agent := m.bodies.Agent(slot)
	corner := geom.XZ(agent.Radius, agent.Radius)
	m.space.Occupy(slot, geom.Rect{From: agent.Position.Sub(corner), To: agent.Position.Add(corner)})
}
