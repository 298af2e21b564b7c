package navcore

import (
	"math"
	"math/bits"
)

// stepMemory is what a search from cell to cell knows.
//
// A cell's label is the ceiling less its cost, above a few flags. Each search
// raises the ceiling by more than any path can cost, so that one comparison tells
// whether a path beats a cell's best, even if the label is left from before.
type stepMemory struct {
	labels         []int64
	floor, ceiling int64
	offers         [8]int64    // from the cell that a flood last expanded
	even           [3]cellCost // stands in for any row of uniform ground

	active         []activeLandmark
	reviewInterval int   // cells between the last review of the landmarks and the next
	untilReview    int   // cells of those that are still to go
	prefetched     uint8 // keeps reads that only warm the cache from being left out
}

// Flags of a label, or of a jump point's mark.
const (
	arrivalMask = 7 // the direction of the last move
	expanded    = 8
	flagBits    = 4
	flagMask    = 1<<flagBits - 1
)

func (s *search) startStepping() {
	m, span := &s.steps, s.grid.dearestPath<<flagBits
	if m.labels == nil || m.ceiling > math.MaxInt64-2*span {
		m.labels, m.ceiling = zeroed(m.labels, int(s.grid.size)), 0
	}
	m.floor = m.ceiling + flagMask
	m.ceiling += span
	m.labels[s.root] = m.ceiling
	even := s.grid.cellCost(s.root)
	m.even = [3]cellCost{even, even, even}
	m.active, m.reviewInterval, m.untilReview = m.active[:0], 0, 0
}

func (m *stepMemory) cost(at int32) int64 {
	if label := m.labels[at]; label > m.floor {
		return (m.ceiling - label&^flagMask) >> flagBits
	}
	return unreached
}

func (s *search) stepFrom(item int32) {
	g, m, at := s.grid, &s.steps, item&cellMask
	s.work += node / 4
	if m.labels[at]&expanded != 0 {
		return
	}
	m.untilReview--
	if (m.untilReview < 0 || int(item>>cellBits) < len(m.active)) && s.postpone(at) {
		return
	}
	column, row := g.place(at)
	s.work += node
	label, here := m.labels[at], g.cellCosts[at]
	m.labels[at] = label | expanded
	moves := g.movesOn(at, int(label&arrivalMask))
	if at == s.root {
		moves = g.moves[at]
	}
	if g.links.endsAt(at) {
		moves = g.moves[at]
		s.stepOverLinks(at, true)
	}
	for label &^= flagMask; moves != 0; moves &= moves - 1 {
		d := bits.TrailingZeros8(moves) & 7
		next := at + g.offsets[d]
		if offer := label - moveCost(here, g.cellCosts[next], d)<<flagBits; offer > m.labels[next] {
			m.prefetched += g.usefulMoves[next][d]
			s.enqueue(next, s.reach(next, d, offer)+s.estimate(next, column+stepX[d], row+stepZ[d]))
			s.work += node
		}
	}
}

// reach gives a cell a better label, and returns its cost.
func (s *search) reach(at int32, direction int, label int64) int64 {
	s.steps.labels[at] = label | int64(direction)
	cost := (s.steps.ceiling - label) >> flagBits
	if at == s.target {
		s.best = cost
	}
	return cost
}

func (s *search) traceSteps(cells []int32, work *effort) []int32 {
	for at := s.target; at != s.root; cells = append(cells, at) {
		if index, found := s.linkTaken(at, work); found {
			cells, at = append(cells, ^index), s.grid.links.all[index].beyond(at)
			continue
		}
		d := s.steps.labels[at] & arrivalMask
		for at != s.root && s.steps.labels[at]&arrivalMask == d {
			at -= s.grid.offsets[d]
			*work += node / 8
			if s.grid.links.endsAt(at) {
				break
			}
		}
	}
	return cells
}
