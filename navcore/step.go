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
	m.guides, m.untilReview = m.guides[:0], 0
}

func (m *stepMemory) cost(at int32) int64 {
	if label := m.labels[at]; label > m.floor {
		return (m.ceiling - label&^flagMask) >> flagBits
	}
	return unreached
}

// expand marks a cell, and returns its label without flags.
func (m *stepMemory) expand(at int32) int64 {
	m.labels[at] |= expanded
	return m.labels[at] &^ flagMask
}

// stepFrom weighs all eight moves before it acts on any. That has no branches to
// guess wrong, and waits for memory once.
func (s *search) stepFrom(item int32) {
	g, m, labels, at := s.grid, &s.steps, s.steps.labels, item&cellMask
	s.work += node / 4
	if labels[at]&expanded != 0 {
		return
	}
	m.untilReview--
	if (m.untilReview < 0 || int(item>>cellBits) < len(m.guides)) && s.postpone(at) {
		return
	}
	label := m.expand(at)
	above, below := int(at-g.stride), int(at+g.stride)
	f0, f1, f2 := rowOfThree(g.footings, above), rowOfThree(g.footings, int(at)), rowOfThree(g.footings, below)
	l0, l1, l2 := rowOfThree(labels, above), rowOfThree(labels, int(at)), rowOfThree(labels, below)
	here := f1[1]
	var offers [8]int64
	var better uint8
	weigh := func(d int, there footing, known int64) {
		offers[d] = label - moveCost(here, there, d)<<flagBits
		better |= uint8(uint64(known-offers[d])>>63) << d
	}
	weigh(0, f1[2], l1[2])
	weigh(1, f2[1], l2[1])
	weigh(2, f1[0], l1[0])
	weigh(3, f0[1], l0[1])
	weigh(4, f2[2], l2[2])
	weigh(5, f2[0], l2[0])
	weigh(6, f0[0], l0[0])
	weigh(7, f0[2], l0[2])
	column, row := g.place(at)
	s.work += node / 2
	for better &= g.moves[at]; better != 0; better &= better - 1 {
		d := bits.TrailingZeros8(better) & 7
		next := at + g.offsets[d]
		s.enqueue(next, s.reach(next, offers[d], d)+s.estimate(next, column+stepX[d], row+stepZ[d]))
		s.work += node
	}
}

func rowOfThree[T any](cells []T, middle int) *[3]T { return (*[3]T)(cells[middle-1 : middle+2]) }

// reach gives a cell a better label, and returns its cost.
func (s *search) reach(at int32, label int64, direction int) int64 {
	s.steps.labels[at] = label | int64(direction)
	cost := (s.steps.ceiling - label) >> flagBits
	if at == s.target {
		s.best = cost
	}
	return cost
}

// roughKey is a key that is near enough for Dijkstra's search, and quicker to
// queue. Any move costs more than it rounds off, so costs come out final.
func roughKey(cost int64) int64 { return cost &^ (1<<13 - 1) }

func (s *search) floodFrom(at int32) {
	s.work += node / 4
	if s.steps.labels[at]&expanded != 0 {
		return
	}
	g, here, label := s.grid, s.grid.footing(at), s.steps.expand(at)
	s.work += node
	for d, offset := range &g.offsets {
		next := at + offset
		offer := label - moveCost(here, g.footing(next), d)<<flagBits
		if offer > s.steps.labels[next] && g.canMove(next, d^2) {
			s.queue.Push(next, roughKey(s.reach(next, offer, d)))
		}
	}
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
