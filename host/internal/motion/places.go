package motion

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/navcore/crowd"
)

// This file finds room for bodies that do not come on foot: those who spawn, and those who land.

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
		const allowed = 0.01
		pile := slices.DeleteFunc(m.bodiesNear(nil, at.Position, at.Radius+n.widest, b.Slot), func(other bodies.Slot) bool {
			return !m.stands(other) || m.gap(b.Slot, at.Position, other) > -allowed
		})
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
				center := m.bodies.Agent(slot).Position
				standers := slices.DeleteFunc(m.roundAbout(slot, center), func(other bodies.Slot) bool { return !m.stands(other) })
				if place, found := m.freePlace(slot, center, standers, chosen); found {
					chosen, m.paces[slot].Gait = append(chosen, place), Aside
					m.bodies.Agent(slot).SetPlace(place)
				}
			}
			settled[slot] = settled[slot] || i != stays || len(pile) > largestPile
		}
	}
}

// gap returns the room between a body at some place and another where that stands or will land.
func (m *Motion) gap(slot bodies.Slot, place geom.Vec3, other bodies.Slot) float64 {
	o := m.bodies.Agent(other)
	return place.Distance(o.Footing()) - m.bodies.Agent(slot).Radius - o.Radius
}

// freePlace looks in ever wider rings round a point for a place where a body is clear of
// some others, and of the places that are chosen already.
func (m *Motion) freePlace(slot bodies.Slot, center geom.Vec3, others []bodies.Slot, chosen []geom.Vec3) (_ geom.Vec3, found bool) {
	radius, walker := m.bodies.Agent(slot).Radius, m.space.Walker(slot)
	for ring := range freeRings + 1 {
		for i := range max(6*ring, 1) {
			out := geom.Direction(float64(60*i) / float64(max(ring, 1))).Scale(float64(ring) * (radius + elbowRoom))
			place := m.space.OnGround(center.Add(out))
			isTaken := slices.ContainsFunc(chosen, func(p geom.Vec3) bool { return p.Distance(place) < radius+m.neighbours.widest+elbowRoom }) ||
				slices.ContainsFunc(others, func(other bodies.Slot) bool { return m.gap(slot, place, other) < elbowRoom })
			if !isTaken && m.space.CanWalkStraight(center, place, walker) && m.space.CanWalkStraight(place, center, walker) {
				return place, true
			}
		}
	}
	return center, false
}

// freeRings is how many radii from its point a free place may be.
const freeRings = 16

// roundAbout returns the bodies that may bear on a free place for one near a point.
func (m *Motion) roundAbout(slot bodies.Slot, center geom.Vec3) []bodies.Slot {
	return m.bodiesNear(nil, center, float64((freeRings+2)*(m.bodies.Agent(slot).Radius+elbowRoom))+m.neighbours.widest, slot)
}

// chooseLanding moves the end of a leap that has just begun to a place that is free. Others
// keep off that place from then on.
func (m *Motion) chooseLanding(slot bodies.Slot) {
	if leap := m.bodies.Agent(slot).Leap; leap != nil && m.paces[slot].Avoids {
		others := m.roundAbout(slot, leap.To)
		m.charge(slot, len(others))
		leap.To, _ = m.freePlace(slot, leap.To, append(others, m.landings...), nil)
		m.landings = append(m.landings, slot)
	}
}

// waitsForLink reports whether an agent has come up to a link that another is crossing.
func (m *Motion) waitsForLink(agent *crowd.Agent, from, to geom.Vec3) bool {
	reach := float64(3*agent.Radius) + float64(agent.Speed*m.clock.Seconds)
	if agent.Position.Distance(from) > reach {
		return false
	}
	for i := range m.runs {
		for _, start := range m.runs[i].leaps {
			if min(start.Sub(from).Length(), start.Sub(to).Length()) <= reach {
				return true
			}
		}
	}
	return false
}
