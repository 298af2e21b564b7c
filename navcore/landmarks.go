package navcore

import (
	"math"
	"math/bits"
	"slices"
)

// landmarks holds the cost from each cell to a few far-flung cells, with every
// door open and every edge and link two-way. Two cells are at least as far apart as any
// of those costs differ, whatever is blocked later.
type landmarks struct {
	count int32 // for each cell; a multiple of 4
	costs []int32
	// A jump reads all of a cell's costs, so on uniform ground they lie together.
	// A step reads a few costs of many neighbours, so there a landmark's do.
	slotStride, landmarkStride int32
}

// minLandmarkArea is the fewest connected cells that are given landmarks.
const minLandmarkArea = 256

// landmarkCount keeps the table within 64 MB, and leaves it out where it could
// not repay the time to build it.
func landmarkCount(t *terrain) int32 {
	cells, wanted := t.layout.Columns*t.layout.Rows, 32
	if cells <= 40*40 || t.uniform() && t.walkable == cells {
		return 0
	}
	if t.uniform() {
		wanted /= 2
	}
	if cells <= 64*64 {
		wanted /= 2
	}
	return int32(min(wanted, 1<<24/cells)) &^ 3
}

// landmarkSlot returns a cell's index among the costs to one landmark.
func (t *terrain) landmarkSlot(at int32) int32 {
	if t.uniform() {
		return t.slot(at)
	}
	return t.stripSlot(t.place(at))
}

// stripSlot is landmarkSlot on uneven ground. It lists strips of four rows column
// by column, so that a cache line holds a square and serves a search in any direction.
func (t *terrain) stripSlot(column, row int32) int32 {
	return row&^3*int32(t.layout.Columns) + column<<2 + row&3
}

// of returns all of a slot's costs, on uniform ground.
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

// landmarkPlacer floods a grid whose edges are all two-way.
type landmarkPlacer struct {
	*Grid
	flood   search
	nearest []int32 // the cost to the nearest landmark so far
	reached []int32 // by rising cost
}

// placeLandmarks gives each connected piece of ground landmarks of its own, each
// far from the earlier ones.
func placeLandmarks(t *terrain, moves []uint8) landmarks {
	l := landmarks{count: landmarkCount(t)}
	if l.count == 0 {
		return l
	}
	slots := t.size
	l.slotStride, l.landmarkStride = l.count, 1
	if !t.uniform() {
		// An odd number of cache lines keeps the landmarks from evicting each other.
		lines := t.stripSlot(0, int32(t.layout.Rows+3)&^3)/16 + 1
		slots = (lines | 1) * 16
		l.slotStride, l.landmarkStride = 1, slots
	}
	l.costs = make([]int32, slots*l.count)
	s := &landmarkPlacer{Grid: &Grid{terrain: t, blockState: &blockState{closed: t.solid, moves: twoWay(t, moves)}}, nearest: make([]int32, t.size)}
	visited := newBitset(t.size)
	for seed := range t.size {
		if s.moves[seed] == 0 || visited.has(seed) {
			continue
		}
		s.measure(seed)
		for _, at := range s.reached {
			visited.set(at, true)
			s.nearest[at] = math.MaxInt32
		}
		if len(s.reached) >= minLandmarkArea {
			s.placeInArea(&l)
		}
	}
	return l
}

// placeInArea fills in the landmarks of the cells that were just reached.
func (s *landmarkPlacer) placeInArea(l *landmarks) {
	next, cells := s.reached[len(s.reached)-1], slices.Clone(s.reached)
	slices.Sort(cells)
	totals := make([]float64, len(cells))
	for i := range l.count {
		s.measure(next)
		farthest := 0.0
		for j, at := range cells {
			cost := int32(min(s.flood.steps.cost(at), math.MaxInt32))
			l.costs[s.landmarkSlot(at)*l.slotStride+i*l.landmarkStride] = cost
			s.nearest[at] = min(s.nearest[at], cost)
			totals[j] += float64(cost)
			// Landmarks do most good on the rim, where the total is high.
			rim := totals[j] * totals[j]
			if score := float64(s.nearest[at]) * rim * rim; score > farthest {
				next, farthest = at, score
			}
		}
	}
}

func (s *landmarkPlacer) measure(from int32) {
	s.reached = s.reached[:0]
	s.flood.start(s.Grid, flooding, from, offGrid)
	for at, ok := s.flood.queue.Pop(); ok; at, ok = s.flood.queue.Pop() {
		if !s.flood.floodFrom(at) {
			continue
		}
		s.reached = append(s.reached, at)
		if s.links.endsAt(at) {
			s.flood.stepOverLinks(at, true)
		}
	}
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
