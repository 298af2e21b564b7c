package navcore

import (
	"math"
	"math/bits"
	"slices"

	"github.com/npchost/npchost/navcore/internal/bucket"
)

// effort counts work in fractions of a node, so that a node takes about the same
// time whatever it is spent on.
type effort int64

const node effort = 16

func (e effort) nodes() int { return int(e / node) }

type method uint8

const (
	jumping  method = iota // A* over jump points, on uniform ground
	stepping               // A* cell by cell
	flooding               // Dijkstra backward from the goal, for many starts
)

// search can be stopped between any two nodes and carried on. Its course does
// not depend on where it was stopped.
type search struct {
	grid   *Grid
	method method
	root   int32 // where it began
	target int32 // the cell to be reached
	work   effort

	aim        aim
	targetScan [4]int32

	records []record
	epoch   uint32 // marks below this are from earlier searches
	queue   bucket.Queue
}

// record is what a search knows of a cell.
type record struct {
	cost int64
	note int32  // the parent when jumping, else the estimate
	mark uint32 // epoch, expanded flag and direction of arrival
}

const (
	arrivalMask = 7
	expanded    = 8
	epochStep   = 16
)

// aim estimates the cost from any cell to one goal, and never too high.
type aim struct {
	column, row int32
	level       int32
	landmarks   []int32
}

func (t *terrain) aimAt(goal int32) aim {
	column, row := t.place(goal)
	return aim{column, row, t.footing(goal).level, t.landmarks.of(goal)}
}

func (t *terrain) estimate(a *aim, at, column, row, level int32) int32 {
	dx, dz := abs(column-a.column), abs(row-a.row)
	direct := int64(max(dx, dz)*straightUnits+min(dx, dz)*(diagonalUnits-straightUnits)) + int64(abs(level-a.level))
	return max(int32(min(direct, math.MaxInt32)), t.landmarks.bound(at, a.landmarks))
}

// leastCost returns a cost that no path between two cells is below.
func (t *terrain) leastCost(from, to int32) int32 {
	a := t.aimAt(to)
	column, row := t.place(from)
	return t.estimate(&a, from, column, row, t.footing(from).level)
}

// startSearch borrows scratch memory, which [search.release] returns.
func (g *Grid) startSearch(m method, root, target int32) *search {
	s := g.searches.take()
	if s.records == nil || s.epoch > math.MaxUint32-2*epochStep {
		s.records, s.epoch = make([]record, g.size), 0
	}
	s.epoch += epochStep
	s.grid, s.method, s.root, s.target, s.work = g, m, root, target, 2*node
	first := record{mark: s.epoch}
	if m != flooding {
		s.aim = g.aimAt(target)
		s.targetScan = g.scanOrder(s.aim.column, s.aim.row)
		first.note = g.leastCost(root, target)
	}
	s.records[root] = first
	s.queue.Reset(int64(first.note))
	s.queue.Push(root, int64(first.note))
	return s
}

// searchFor starts the search that suits the ground.
func (g *Grid) searchFor(t *trip) *search {
	if g.uniform() {
		return g.startSearch(jumping, t.start, t.goal)
	}
	return g.startSearch(stepping, t.start, t.goal)
}

func (s *search) release() {
	g := s.grid
	s.grid = nil
	g.searches.give(s)
}

// best returns the cost of the cheapest path to the target so far.
func (s *search) best() int64 {
	if r := &s.records[s.target]; r.mark >= s.epoch {
		return r.cost
	}
	return math.MaxInt64
}

// run carries on until the cheapest path to the target is known, or the search
// has done limit nodes in all. It reports which.
func (s *search) run(limit int) (done bool) {
	for {
		if s.queue.Floor() >= s.best() {
			return true
		}
		if s.work.nodes() >= limit {
			return false
		}
		at, ok := s.queue.Pop()
		if !ok {
			return true
		}
		r := &s.records[at]
		if r.mark&expanded != 0 {
			s.work += node / 8
			continue
		}
		r.mark |= expanded
		switch s.method {
		case jumping:
			s.jumpFrom(at)
		case stepping:
			s.stepFrom(at)
		case flooding:
			s.floodFrom(at)
		}
	}
}

func (s *search) stepFrom(at int32) {
	g, records, epoch := s.grid, s.records, s.epoch
	r := records[at]
	s.work += node
	footings := g.footings
	here := footings[at]
	column, row := g.place(at)
	for left := g.moves[at]; left != 0; left &= left - 1 {
		d := bits.TrailingZeros8(left) & 7
		next := at + g.offsets[d]
		n := &records[next]
		if n.mark >= epoch|expanded {
			continue
		}
		there := footings[next]
		cost := r.cost + moveCost(here, there, d)
		if n.mark < epoch {
			n.note = g.estimate(&s.aim, next, column+stepX[d], row+stepZ[d], there.level)
			s.work += node / 2
		} else if cost >= n.cost {
			continue
		}
		n.cost, n.mark = cost, epoch|uint32(d)
		s.queue.Push(next, cost+int64(n.note))
		s.work += node / 2
	}
}

// roughKey is a key that is near enough for Dijkstra's search, and quicker to
// queue. Any move costs more than it rounds off, so costs come out final.
func roughKey(cost int64) int64 { return cost &^ (1<<13 - 1) }

func (s *search) floodFrom(at int32) {
	g, records, epoch := s.grid, s.records, s.epoch
	here, sofar := g.footing(at), records[at].cost
	s.work += 3 * node / 2
	for d, offset := range &g.offsets {
		next := at + offset
		n := &records[next]
		if n.mark >= epoch|expanded || !g.canMove(next, d^2) {
			continue
		}
		if cost := sofar + moveCost(here, g.footing(next), d); n.mark < epoch || cost < n.cost {
			n.cost, n.mark = cost, epoch|uint32(d)
			s.queue.Push(next, roughKey(cost))
		}
	}
}

// turns appends the path found, from start to goal: its two ends, and the cells
// where it may change direction.
func (s *search) turns(cells []int32, work *effort) []int32 {
	cells = append(cells, s.target)
	for at := s.target; at != s.root; cells = append(cells, at) {
		if s.method == jumping {
			cells, at = s.appendBend(cells, at), s.records[at].note
			*work += node / 2
			continue
		}
		d := s.records[at].mark & arrivalMask
		for at != s.root && s.records[at].mark&arrivalMask == d {
			at -= s.grid.offsets[d]
			*work += node / 8
		}
	}
	if s.method != flooding {
		slices.Reverse(cells)
	}
	return cells
}
