package navcore

import (
	"math"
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
	grid        *Grid
	method      method
	root        int32 // where it began
	target      int32 // the cell to be reached
	best        int64 // the cost of the cheapest path to the target so far
	work        effort
	destination destination

	jumps jumpMemory
	steps stepMemory
	queue bucket.Queue
}

// unreached is the cost of a cell that no path has been found to.
const unreached = math.MaxInt64

// destination estimates the cost from any cell to one goal, and never too high.
type destination struct {
	column, row int32
	level       int32
}

func (t *terrain) destinationAt(goal int32) destination {
	column, row := t.place(goal)
	return destination{column, row, t.cellCost(goal).level}
}

// octile returns the cost to the goal over the cheapest ground, with no walls.
func (a *destination) octile(column, row int32) int64 {
	dx, dz := abs(column-a.column), abs(row-a.row)
	return int64(max(dx, dz)*straightUnits + min(dx, dz)*(diagonalUnits-straightUnits))
}

// leastCost returns a cost that no path between two cells is below.
func (t *terrain) leastCost(from, to int32) int64 {
	a := t.destinationAt(to)
	direct := t.links.bound(a.octile(t.place(from)), int64(abs(t.cellCost(from).level-a.level)))
	_, bound := t.landmarks.bestLandmark(t.landmarkSlot(from), t.landmarkSlot(to))
	return max(direct, bound)
}

// startSearch borrows scratch memory, which [search.release] returns.
func (g *Grid) startSearch(m method, root, target int32) *search {
	s := g.searches.take()
	s.start(g, m, root, target)
	return s
}

func (s *search) start(g *Grid, m method, root, target int32) {
	s.grid, s.method, s.root, s.target, s.work = g, m, root, target, 2*node
	s.destination = g.destinationAt(target)
	if m == jumping {
		s.startJumping()
	} else {
		s.startStepping()
	}
	s.seek(target)
	s.queue.Reset(0)
	s.queue.Push(root, 0)
}

// searchFor starts the search that suits the ground.
func (g *Grid) searchFor(req *resolvedRequest) *search {
	if g.uniform() {
		return g.startSearch(jumping, req.start, req.goal)
	}
	return g.startSearch(stepping, req.start, req.goal)
}

func (s *search) release() {
	g := s.grid
	s.grid = nil
	g.searches.give(s)
}

// seek sets the target. Only a flood may be given another on its way.
func (s *search) seek(target int32) {
	s.target, s.best = target, unreached
	if target == s.root {
		s.best = 0
	} else if s.method == flooding {
		s.best = s.steps.cost(target)
	}
}

// run carries on until the cheapest path to the target is known, or the search
// has done limit nodes in all. It reports which.
func (s *search) run(limit int) (done bool) {
	for s.queue.Floor() < s.best {
		if s.work.nodes() >= limit {
			return false
		}
		at, ok := s.queue.Pop()
		if !ok {
			break
		}
		switch s.method {
		case jumping:
			s.jumpFrom(at)
		case stepping:
			s.stepFrom(at)
		case flooding:
			s.floodFrom(at)
		}
	}
	return true
}

// turns lists the path found, from start to goal, in the memory of cells: its two
// ends, the cells where it may change direction, and its links.
func (s *search) turns(cells []int32, work *effort) []int32 {
	cells = append(cells[:0], s.target)
	if s.method == jumping {
		cells = s.traceJumps(cells, work)
	} else {
		cells = s.traceSteps(cells, work)
	}
	if s.method != flooding {
		slices.Reverse(cells)
	}
	return cells
}
