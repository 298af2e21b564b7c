package navcore

import (
	"math"
	"math/bits"

	"github.com/npchost/npchost/navcore/internal/bucket"
)

// landmarks holds the cost from each cell to a few far-flung cells, with every
// door open and every edge two-way. Two cells are at least as far apart as any
// of those costs differ, whatever is blocked later.
type landmarks struct {
	count int32   // for each cell; a multiple of 4
	costs []int32 // slot by slot
}

// minLandmarkArea is the fewest connected cells that are given landmarks.
const minLandmarkArea = 256

// landmarkCount keeps the table within 64 MB, and leaves it out where it could
// not repay the time to build it.
func landmarkCount(t *terrain) int32 {
	cells := t.layout.Columns * t.layout.Rows
	switch {
	case cells <= 40*40, t.uniform() && t.walkable == cells:
		return 0
	case cells <= 64*64:
		return 8
	case cells <= 1024*1024:
		return 16
	case cells <= 2048*2048:
		return 4
	}
	return 0
}

func (l *landmarks) of(slot int32) []int32 { return l.costs[slot*l.count:][:l.count] }

// bound returns a cost that no path between two cells is below, given the
// second one's costs.
func (l *landmarks) bound(slot int32, goal []int32) int64 {
	here := l.costs[int(slot)*len(goal):][:len(goal)]
	var most, least int32
	for i := 0; i+4 <= len(here); i += 4 {
		h, g := (*[4]int32)(here[i:i+4:i+4]), (*[4]int32)(goal[i:i+4:i+4])
		a, b, c, d := h[0]-g[0], h[1]-g[1], h[2]-g[2], h[3]-g[3]
		most, least = max(most, max(a, b), max(c, d)), min(least, min(a, b), min(c, d))
	}
	return int64(max(most, -least))
}

// surveyor measures the cost from one cell to all that are connected to it.
type surveyor struct {
	*terrain
	moves   []uint8
	costs   []int64 // 1 more than the cost; negative once final; 0 if not reached
	reached []int32 // by rising cost
	queue   bucket.Queue
}

// placeLandmarks gives each connected piece of ground landmarks of its own, each
// as far as can be from the earlier ones.
func placeLandmarks(t *terrain, moves []uint8) landmarks {
	l := landmarks{count: landmarkCount(t)}
	if l.count == 0 {
		return l
	}
	l.costs = make([]int32, t.size*l.count)
	s := &surveyor{terrain: t, moves: twoWay(t, moves), costs: make([]int64, t.size)}
	nearest := make([]int32, t.size)
	for seed := range t.size {
		if s.moves[seed] == 0 || s.costs[seed] != 0 {
			continue
		}
		s.measure(seed)
		if len(s.reached) < minLandmarkArea {
			continue
		}
		next := s.reached[len(s.reached)-1]
		for i := range l.count {
			for _, at := range s.reached {
				s.costs[at] = 0
			}
			s.measure(next)
			for _, at := range s.reached {
				cost := int32(min(-s.costs[at]-1, math.MaxInt32))
				l.costs[t.slot(at)*l.count+i] = cost
				if i == 0 || cost < nearest[at] {
					nearest[at] = cost
				}
				if nearest[at] > nearest[next] {
					next = at
				}
			}
		}
	}
	return l
}

func twoWay(t *terrain, moves []uint8) []uint8 {
	if t.uniform() {
		return moves
	}
	both := make([]uint8, len(moves))
	for at, left := range moves {
		both[at] |= left
		for ; left != 0; left &= left - 1 {
			d := bits.TrailingZeros8(left)
			both[at+int(t.offsets[d])] |= 1 << (d ^ 2)
		}
	}
	return both
}

func (s *surveyor) measure(from int32) {
	s.reached = s.reached[:0]
	s.costs[from] = 1
	s.queue.Reset(0)
	for at, ok := from, true; ok; at, ok = s.queue.Pop() {
		cost := s.costs[at]
		if cost < 0 {
			continue
		}
		s.costs[at] = -cost
		s.reached = append(s.reached, at)
		here := s.footing(at)
		for left := s.moves[at]; left != 0; left &= left - 1 {
			d := bits.TrailingZeros8(left) & 7
			next := at + s.offsets[d]
			known := s.costs[next]
			if known < 0 {
				continue
			}
			if total := cost + moveCost(here, s.footing(next), d); known == 0 || total < known {
				s.costs[next] = total
				s.queue.Push(next, roughKey(total))
			}
		}
	}
}
