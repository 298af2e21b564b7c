package motion

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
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
				if place, found := m.sendToFreePlace(slot, chosen); found {
					chosen = append(chosen, place)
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
func (m *Motion) freePlace(slot bodies.Slot, center geom.Vec3, rings int, others []bodies.Slot, chosen []geom.Vec3) (_ geom.Vec3, found bool) {
	radius, walker := m.bodies.Agent(slot).Radius, m.space.Walker(slot).WithoutDoors()
	for ring := range rings + 1 {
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

// sendToFreePlace makes a body that stands walk to the nearest place that is free, if there is one.
func (m *Motion) sendToFreePlace(slot bodies.Slot, chosen []geom.Vec3) (place geom.Vec3, found bool) {
	const rings = 16
	agent := m.bodies.Agent(slot)
	standers := slices.DeleteFunc(m.roundAbout(slot, agent.Position, rings), func(other bodies.Slot) bool { return !m.stands(other) })
	if place, found = m.freePlace(slot, agent.Position, rings, standers, chosen); found {
		agent.SetPlace(place)
		m.paces[slot].Gait = Aside
	}
	return place, found
}

// roundAbout returns the bodies that may bear on a free place for one near a point.
func (m *Motion) roundAbout(slot bodies.Slot, center geom.Vec3, rings int) []bodies.Slot {
	return m.bodiesNear(nil, center, float64(float64(rings+2)*(m.bodies.Agent(slot).Radius+elbowRoom))+m.neighbours.widest, slot)
}

// chooseLanding moves the end of a leap that has just begun to a free place beside it, which
// others keep off from then on. With none, the body waits, and those who stand there move off.
func (m *Motion) chooseLanding(slot bodies.Slot) {
	const rings = 2
	agent := m.bodies.Agent(slot)
	if agent.Leap == nil || !m.paces[slot].Avoids {
		return
	}
	end := agent.Leap.To
	others := m.roundAbout(slot, end, rings)
	m.charge(slot, len(others))
	if place, found := m.freePlace(slot, end, rings, append(others, m.landings...), nil); found {
		agent.Leap.To, m.landings = place, append(m.landings, slot)
		return
	}
	if m.paces[slot].leaping = false; agent.Recoil(m.clock.Seconds) && m.movers[slot].Move.Kind != Follow {
		m.endMove(slot, abi.Blocked, abi.ReasonStuck)
	}
	for _, other := range others {
		if m.gap(slot, end, other) < elbowRoom && m.canStepAside(other) {
			if _, found := m.sendToFreePlace(other, []geom.Vec3{end}); found {
				m.bodies.Agent(other).Insist()
			}
		}
	}
}

// linkUse is a body that is on a link, or has come up to one.
type linkUse struct {
	slot bodies.Slot
	// start is its end of the link, and distance how far it is from that, or -1 once it is on it.
	start    geom.Vec3
	distance float64
}

// linkReach is how near to a link a body comes before it minds whose turn it is.
func (m *Motion) linkReach(agent *crowd.Agent) float64 {
	return float64(3*agent.Radius) + float64(2*float64(agent.Speed*m.clock.Seconds))
}

func (m *Motion) noteLinkUse(slot bodies.Slot, r *run) {
	agent := m.bodies.Agent(slot)
	if agent.Leap != nil {
		r.links = append(r.links, linkUse{slot, agent.Leap.From, -1})
	} else if from, _, found := agent.NextLink(); found && m.paces[slot].Gait.HasRoute() && agent.Position.Distance(from) <= m.linkReach(agent) {
		r.links = append(r.links, linkUse{slot, from, agent.Position.Distance(from)})
	}
}

// waitsForLink reports whether a body has come up to a link that another is on, or is nearer to.
func (m *Motion) waitsForLink(slot bodies.Slot, from, to geom.Vec3) bool {
	agent := m.bodies.Agent(slot)
	distance, width := agent.Position.Distance(from), float64(3*agent.Radius)
	for i := 0; i < len(m.runs) && distance <= m.linkReach(agent); i++ {
		for _, use := range m.runs[i].links {
			isFirst := use.distance < distance || use.distance == distance && use.slot < slot
			if isFirst && min(use.start.Sub(from).Length(), use.start.Sub(to).Length()) <= width {
				return true
			}
		}
	}
	return false
}
