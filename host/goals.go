package host

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// goalIndex finds the NPCs that are walking to a place. Goals change while NPCs
// decide, so it has a linked list for each square. It is nil until first asked.
type goalIndex map[square]*entity

type square struct{ x, z int32 }

type goalLink struct {
	next, previous *entity
	square         square
	filed          bool
}

// goalSquare is the side of the squares that goals are sorted into, in metres.
const goalSquare = 8

func squareOf(coordinate float64) int64 { return int64(math.Floor(coordinate / goalSquare)) }

// update files an NPC under its current goal, if it has one.
func (g goalIndex) update(e *entity) {
	if g == nil || e.isPlayer() {
		return
	}
	link := &e.goalLink
	switch {
	case link.previous != nil:
		link.previous.goalLink.next = link.next
	case link.next != nil:
		g[link.square] = link.next
	case link.filed:
		delete(g, link.square)
	}
	if link.next != nil {
		link.next.goalLink.previous = link.previous
	}
	*link = goalLink{}
	if e.move.hasGoal() {
		link.square, link.filed = square{int32(squareOf(e.move.goal.X)), int32(squareOf(e.move.goal.Z))}, true
		if link.next = g[link.square]; link.next != nil {
			link.next.goalLink.previous = e
		}
		g[link.square] = e
	}
}

// headingFor appends the slots of the NPCs whose goals are within radius of center.
// The work that it returns does not depend on the index's history.
func (w *World) headingFor(slots []int32, center geom.Vec3, radius float64) (_ []int32, work int) {
	isNear := func(e *entity) bool { return e.move.goal.Distance(center) <= radius+slack }
	margin := radius + 2*slack
	x0, x1, z0, z1 := squareOf(center.X-margin), squareOf(center.X+margin), squareOf(center.Z-margin), squareOf(center.Z+margin)
	squares := (x1 - x0 + 1) * (z1 - z0 + 1)
	if squares >= int64(len(w.entities)) {
		for _, e := range w.entities {
			if !e.isPlayer() && e.move.hasGoal() && isNear(e) {
				slots = append(slots, e.slot)
			}
		}
		return slots, len(w.entities)
	}
	if w.goals == nil {
		w.goals = goalIndex{}
		for _, e := range w.entities {
			w.goals.update(e)
		}
	}
	for x := x0; x <= x1; x++ {
		for z := z0; z <= z1; z++ {
			for e := w.goals[square{int32(x), int32(z)}]; e != nil; e = e.goalLink.next {
				if work++; isNear(e) {
					slots = append(slots, e.slot)
				}
			}
		}
	}
	return slots, work + int(squares)
}
