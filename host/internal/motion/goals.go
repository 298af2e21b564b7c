package motion

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// goalIndex finds the NPCs that are walking to a place. Goals change while NPCs
// decide, so it has a linked list for each square. It is nil until first asked.
type goalIndex map[square]*bodies.Body

type square struct{ x, z int32 }

type goalLink struct {
	next, previous *bodies.Body
	square         square
	filed          bool
}

// goalSquare is the side of the squares that goals are sorted into, in metres.
const goalSquare = 8

func squareOf(coordinate float64) int64 { return int64(math.Floor(coordinate / goalSquare)) }

func (m *Motion) linkOf(b *bodies.Body) *goalLink {
	if m.goalLinks.At(b.Slot) == nil {
		m.goalLinks.Set(b.Slot, &goalLink{})
	}
	return m.goalLinks.At(b.Slot)
}

// fileGoal files an NPC under its current goal, if it has one.
func (m *Motion) fileGoal(slot bodies.Slot) {
	if m.goals == nil || m.bodies.At(slot).Player {
		return
	}
	b := m.bodies.At(slot)
	link := m.linkOf(b)
	switch {
	case link.previous != nil:
		m.linkOf(link.previous).next = link.next
	case link.next != nil:
		m.goals[link.square] = link.next
	case link.filed:
		delete(m.goals, link.square)
	}
	if link.next != nil {
		m.linkOf(link.next).previous = link.previous
	}
	*link = goalLink{}
	if move := &m.movers[slot].Move; move.HasGoal() {
		at := square{int32(squareOf(move.Goal.X)), int32(squareOf(move.Goal.Z))}
		*link = goalLink{next: m.goals[at], square: at, filed: true}
		if link.next != nil {
			m.linkOf(link.next).previous = b
		}
		m.goals[at] = b
	}
}

// HeadingFor appends the slots of the NPCs whose goals are within radius of center.
// The work that it returns does not depend on the index's history.
func (m *Motion) HeadingFor(slots []bodies.Slot, center geom.Vec3, radius float64) (_ []bodies.Slot, work int) {
	isNear := func(b *bodies.Body) bool {
		move := &m.movers[b.Slot].Move
		return move.HasGoal() && move.Goal.Distance(center) <= radius+bodies.Slack
	}
	margin := radius + 2*bodies.Slack
	x0, x1, z0, z1 := squareOf(center.X-margin), squareOf(center.X+margin), squareOf(center.Z-margin), squareOf(center.Z+margin)
	squares := (x1 - x0 + 1) * (z1 - z0 + 1)
	if squares >= int64(m.bodies.Len()) {
		for b := range m.bodies.All() {
			if !b.Player && isNear(b) {
				slots = append(slots, b.Slot)
			}
		}
		return slots, m.bodies.Len()
	}
	if m.goals == nil {
		m.goals = goalIndex{}
		for b := range m.bodies.All() {
			m.fileGoal(b.Slot)
		}
	}
	for x := x0; x <= x1; x++ {
		for z := z0; z <= z1; z++ {
			for b := m.goals[square{int32(x), int32(z)}]; b != nil; b = m.linkOf(b).next {
				work++
				if isNear(b) {
					slots = append(slots, b.Slot)
				}
			}
		}
	}
	return slots, work + int(squares)
}
