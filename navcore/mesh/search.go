package mesh

import (
	"math"
	"slices"
)

// visit is the best way into a cell that a search knows.
type visit struct {
	stamp  uint32
	parent int32
	gate   *gate
	// at is where it enters, walked how far that is, and total the estimate for the whole path.
	at            Point
	walked, total float64
}

// closed is the total of a cell that has been searched from, which no other way can beat.
const closed = -1

// search is A* over cells. A long gate is crossed where the line to the goal would cross
// it, since its middle may be far from any good path.
type search struct {
	visits []visit
	stamp  uint32
	open   heap
	guide  guide
	// corridor is the gates from the start to the goal.
	corridor []passed
}

// passed is a gate of a corridor, and the cell that it leads to.
type passed struct {
	*gate
	cell int32
}

// limits ends a search early.
type limits struct {
	nodes  int
	length float64
	// walksOnly leaves out the links.
	walksOnly bool
}

// shortGate is half the width of a gate whose middle is as good as any of its points.
const shortGate = 0.75

// trust discounts the landmarks' distances, which zigzag through the middles of gates.
const trust = 0.85

// run fills the corridor, and returns how many cells it looked at.
func (s *search) run(g *Ground, from, to place, limit limits) (nodes int, found bool) {
	s.begin(len(g.cells))
	s.guide = g.guideFor(from, to)
	s.visits[from.cell] = visit{stamp: s.stamp, parent: wall, at: from.Point}
	for id := from.cell; id != to.cell; {
		var best queued
		hasBest := false
		if s.visits[id].total != closed {
			if nodes++; nodes > limit.nodes {
				return nodes, false
			}
			best, hasBest = s.expand(g, id, to, &limit)
		}
		switch {
		case hasBest:
			id = s.open.swap(best)
		case len(s.open) > 0:
			id = s.open.pop()
		default:
			return nodes, false
		}
	}
	for id := to.cell; id != from.cell; id = s.visits[id].parent {
		s.corridor = append(s.corridor, passed{s.visits[id].gate, id})
	}
	slices.Reverse(s.corridor)
	return nodes, true
}

func (s *search) begin(cells int) {
	if s.stamp++; len(s.visits) < cells || s.stamp == 0 {
		s.visits, s.stamp = make([]visit, cells+cells/8), 1
	}
	s.open, s.corridor = s.open[:0], s.corridor[:0]
}

// expand queues a cell's neighbours, but for the best, which it returns.
func (s *search) expand(g *Ground, id int32, goal place, limit *limits) (best queued, hasBest bool) {
	v, gates := &s.visits[id], g.cells[id].gates
	total := v.total
	v.total = closed
	for i := range gates {
		through := &gates[i]
		to, at, offset := through.to, through.middle, 0.0
		if through.link != nil {
			if to = g.beyond(through); to == wall || limit.walksOnly {
				continue
			}
		}
		next := &s.visits[to]
		isKnown := next.stamp == s.stamp
		if isKnown && next.total == closed || to != goal.cell && through.link == nil && len(g.cells[to].gates) == 1 {
			continue
		}
		if through.half > shortGate {
			offset = through.crossing(v.at, goal.Point)
			at = at.plus(through.along.times(offset))
		}
		walked := v.walked + v.at.distance(at)
		if through.link != nil {
			at, walked = pointOf(through.link.To), walked+through.link.cost
		}
		estimate := walked + at.distance(goal.Point)
		if estimate > limit.length {
			continue
		}
		if to != goal.cell {
			guided := total
			if through.row != noRow {
				guided = walked + float64(trust*s.guide.estimate(&g.mesh.landmarks[through.row])) - math.Abs(offset-through.anchor) - through.half
			}
			if guided > estimate {
				estimate = guided
			}
		}
		if isKnown && next.total <= estimate {
			continue
		}
		// Field by field, since a copy of the whole stalls on the stores before it.
		next.stamp, next.parent, next.gate = s.stamp, id, through
		next.at, next.walked, next.total = at, walked, estimate
		q := queue(to, estimate)
		if hasBest {
			if q.cost < best.cost {
				q, best = best, q
			}
			s.open.push(q)
		} else {
			best, hasBest = q, true
		}
	}
	return best, hasBest
}

// crossing returns where the shortest way between two points touches the gate, in metres
// from its middle.
func (g *gate) crossing(from, to Point) float64 {
	from, to = from.minus(g.middle), to.minus(g.middle)
	before, after := math.Abs(g.along.cross(from)), math.Abs(g.along.cross(to))
	start := g.along.dot(from)
	return clamp(start+float64((g.along.dot(to)-start)*before)/(before+after+1e-9), -g.half, g.half)
}
