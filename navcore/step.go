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
	offers         [8]int64   // from the cell last expanded
	even           [3]footing // stands in for any row of uniform ground

	guides      []guide
	untilReview int // cells to go until the landmarks are looked at again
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
	even := s.grid.footing(s.root)
	m.even = [3]footing{even, even, even}
	m.guides, m.untilReview = m.guides[:0], 0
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
	if (m.untilReview < 0 || int(item>>cellBits) < len(m.guides)) && s.postpone(at) {
		return
	}
	column, row := g.place(at)
	s.work += node
	for better := s.expand(at) & g.moves[at]; better != 0; better &= better - 1 {
		d := bits.TrailingZeros8(better) & 7
		next := at + g.offsets[d]
		s.enqueue(next, s.reach(next, d)+s.estimate(next, column+stepX[d], row+stepZ[d]))
		s.work += node
	}
}

// floodFrom follows backward the moves that lead to a cell. It reports whether
// the cell was new.
func (s *search) floodFrom(at int32) bool {
	s.work += node / 4
	if s.steps.labels[at]&expanded != 0 {
		return false
	}
	s.work += 5 * node / 4
	for better := s.expand(at); better != 0; better &= better - 1 {
		d := bits.TrailingZeros8(better) & 7
		if next := at + s.grid.offsets[d]; s.grid.canMove(next, d^2) {
			// Any move costs more than this rounds off, so costs still come out final,
			// and the queue has less to sort.
			s.queue.Push(next, s.reach(next, d)&^(1<<13-1))
		}
	}
	return true
}

// expand marks a cell, offers each neighbour a label, and returns the directions
// in which that would be an improvement. Weighing all eight before acting on any
// leaves no branches to guess wrong, and waits for memory once.
func (s *search) expand(at int32) (better uint8) {
	g, m := s.grid, &s.steps
	above, below := int(at-g.stride), int(at+g.stride)
	l0, l1, l2 := rowOfThree(m.labels, above), rowOfThree(m.labels, int(at)), rowOfThree(m.labels, below)
	f0, f1, f2 := &m.even, &m.even, &m.even
	if !g.uniform() {
		f0, f1, f2 = rowOfThree(g.footings, above), rowOfThree(g.footings, int(at)), rowOfThree(g.footings, below)
	}
	here, label := f1[1], l1[1]&^flagMask
	l1[1] |= expanded
	weigh := func(d int, there footing, known int64) {
		offer := label - moveCost(here, there, d)<<flagBits
		m.offers[d] = offer
		better |= uint8(uint64(known-offer)>>63) << d
	}
	weigh(0, f1[2], l1[2])
	weigh(1, f2[1], l2[1])
	weigh(2, f1[0], l1[0])
	weigh(3, f0[1], l0[1])
	weigh(4, f2[2], l2[2])
	weigh(5, f2[0], l2[0])
	weigh(6, f0[0], l0[0])
	weigh(7, f0[2], l0[2])
	return better
}

func rowOfThree[T any](cells []T, middle int) *[3]T { return (*[3]T)(cells[middle-1 : middle+2]) }

// reach gives a cell the label that it was offered, and returns its cost.
func (s *search) reach(at int32, direction int) int64 {
	label := s.steps.offers[direction]
	s.steps.labels[at] = label | int64(direction)
	cost := (s.steps.ceiling - label) >> flagBits
	if at == s.target {
		s.best = cost
	}
	return cost
}

func (s *search) traceSteps(cells []int32, work *effort) []int32 {
	for at := s.target; at != s.root; cells = append(cells, at) {
		d := s.steps.labels[at] & arrivalMask
		for at != s.root && s.steps.labels[at]&arrivalMask == d {
			at -= s.grid.offsets[d]
			*work += node / 8
		}
	}
	return cells
}
