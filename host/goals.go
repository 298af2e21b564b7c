package host

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// goalIndex finds the NPCs that are walking to a place. Goals change while NPCs
// decide, so it is a hash of linked lists, built the first time that it is asked.
type goalIndex struct {
	buckets []*entity // nil until then; its length is a power of two
}

type goalLink struct {
	next, previous *entity
	bucket         **entity // nil when not in the index
}

// goalSquare is the side of the squares that goals are sorted into, in metres.
const goalSquare = 8

func squareOf(coordinate float64) int64 { return int64(math.Floor(coordinate / goalSquare)) }

func (g *goalIndex) bucket(x, z int64) **entity {
	hash := (uint64(x)*0x9e3779b97f4a7c15 + uint64(z)) * 0xbf58476d1ce4e5b9
	return &g.buckets[int(hash>>32)&(len(g.buckets)-1)]
}

// update files an NPC under its current goal, if it has one.
func (g *goalIndex) update(e *entity) {
	if g.buckets == nil || e.isPlayer() {
		return
	}
	link := &e.goalLink
	if link.bucket != nil {
		if link.previous != nil {
			link.previous.goalLink.next = link.next
		} else {
			*link.bucket = link.next
		}
		if link.next != nil {
			link.next.goalLink.previous = link.previous
		}
	}
	*link = goalLink{}
	if e.move.hasGoal() {
		link.bucket = g.bucket(squareOf(e.move.goal.X), squareOf(e.move.goal.Z))
		if link.next = *link.bucket; link.next != nil {
			link.next.goalLink.previous = e
		}
		*link.bucket = e
	}
}

func (g *goalIndex) rebuild(entities []*entity) {
	size := 16
	for size < 2*len(entities) {
		size *= 2
	}
	g.buckets = make([]*entity, size)
	for _, e := range entities {
		if !e.isPlayer() {
			e.goalLink = goalLink{}
			g.update(e)
		}
	}
}

// headingFor appends the slots of the NPCs whose goals are within radius of center.
// The work that it returns does not depend on the index's size or history.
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
	if len(w.goals.buckets) < len(w.entities) {
		w.goals.rebuild(w.entities)
	}
	for x := x0; x <= x1; x++ {
		for z := z0; z <= z1; z++ {
			for e := *w.goals.bucket(x, z); e != nil; e = e.goalLink.next {
				if squareOf(e.move.goal.X) == x && squareOf(e.move.goal.Z) == z && isNear(e) {
					slots = append(slots, e.slot)
				}
			}
		}
	}
	return slots, int(squares)
}
