package navcore

// A search from cell to cell is too busy to read every landmark for every cell.
// It starts with none, and every so often activates the one that gives
// the best estimate where it has got to. Estimates only rise, so cells that were
// expanded keep their costs, and queued ones are put right as they come out.

const (
	maxActiveLandmarks = 10
	// The cells between reviews of the landmarks grow while reviews find nothing.
	shortestWait, longestWait = 8, 500
	// A queued item is a cell, below the number of active landmarks that made its key.
	cellBits = 25
	cellMask = 1<<cellBits - 1
)

// activeLandmark is one landmark's bound on the cost to a goal.
type activeLandmark struct {
	offset int // of its costs in the table
	goal   int32
	sign   int32 // 1 if it lies beyond the goal, and -1 if behind the start
}

// bestLandmark returns the landmark that gives the highest bound between two slots.
func (l *landmarks) bestLandmark(from, to int32) (best activeLandmark, bound int64) {
	for i := range l.count {
		offset := i * l.landmarkStride
		goal := l.costs[offset+to*l.slotStride]
		if gap := l.costs[offset+from*l.slotStride] - goal; int64(abs(gap)) > bound {
			best, bound = activeLandmark{int(offset), goal, gap>>31 | 1}, int64(abs(gap))
		}
	}
	return best, bound
}

func (s *search) enqueue(at int32, key int64) {
	s.queue.Push(at|int32(len(s.steps.active))<<cellBits, key)
}

func (s *search) estimate(at, column, row int32) int64 {
	costs, bound := s.grid.landmarks.costs, int32(0)
	slot := int(s.grid.stripSlot(column, row))
	for _, l := range s.steps.active {
		bound = max(bound, (costs[l.offset+slot]-l.goal)*l.sign)
	}
	return max(int64(bound), s.grid.links.bound(s.destination.octile(column, row), int64(abs(s.grid.cellCosts[at].level-s.destination.level))))
}

// postpone queues a cell again if landmarks activated since raise its estimate.
func (s *search) postpone(at int32) bool {
	m := &s.steps
	column, row := s.grid.place(at)
	estimate := s.estimate(at, column, row)
	s.work += node / 2
	if m.untilReview < 0 {
		estimate = s.review(at, estimate)
	}
	key := m.cost(at) + estimate
	if key <= s.queue.Floor() {
		return false
	}
	s.enqueue(at, key)
	return true
}

// review activates a landmark if one beats a cell's estimate, and returns the new estimate.
func (s *search) review(at int32, estimate int64) int64 {
	g, m := s.grid, &s.steps
	m.reviewInterval = min(2*m.reviewInterval+shortestWait, longestWait)
	if len(m.active) < maxActiveLandmarks {
		s.work += effort(g.landmarks.count) * node / 16
		if l, bound := g.landmarks.bestLandmark(g.landmarkSlot(at), g.landmarkSlot(s.target)); bound > estimate {
			m.active, m.reviewInterval, estimate = append(m.active, l), shortestWait, bound
		}
	}
	m.untilReview = m.reviewInterval
	return estimate
}
