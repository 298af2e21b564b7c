package navcore

import "math/bits"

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
			s.queue.Push(next, s.reach(next, d, s.steps.offers[d])&^(leastUnits-1))
		}
	}
	if s.grid.links.endsAt(at) {
		s.stepOverLinks(at, false)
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
		f0, f1, f2 = rowOfThree(g.cellCosts, above), rowOfThree(g.cellCosts, int(at)), rowOfThree(g.cellCosts, below)
	}
	here, label := f1[1], l1[1]&^flagMask
	l1[1] |= expanded
	weigh := func(d int, there cellCost, known int64) {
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
