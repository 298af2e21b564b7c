package space

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/npchost/npchost/abi/geom"
)

// Closures lists ground that was blocked since bodies last made way.
type Closures []closure

type closure struct {
	area      geom.Rect
	low, high geom.Vec3
	byDoor    bool
	// reach is the greatest high.X up to this one, once they are sorted by low.X.
	reach float64
}

// close blocks the area of a door, or with nil that of a body.
func (s *Space) close(area geom.Rect, door *Door) {
	s.closed[area]++
	if box, blocked := s.block(area, door); blocked {
		s.closures = append(s.closures, closure{area: area, low: box.From, high: box.To, byDoor: door != nil})
	}
}

func (s *Space) open(area geom.Rect, door *Door) {
	s.unblock(area, door)
	if s.closed[area]--; s.closed[area] == 0 {
		delete(s.closed, area)
	}
}

// TakeOpenings returns the areas of the doors that have opened, and collects the next ones in spare.
func (s *Space) TakeOpenings(spare []geom.Rect) []geom.Rect {
	taken := s.openings
	s.openings = spare[:0]
	return taken
}

// AnyByDoor reports whether a door made any of the closures.
func (list Closures) AnyByDoor() bool {
	return slices.ContainsFunc(list, func(c closure) bool { return c.byDoor })
}

// TakeClosures returns the new closures, and collects the next ones in spare.
func (s *Space) TakeClosures(spare Closures) Closures {
	taken := s.closures
	s.closures = spare[:0]
	// Sorted, most can be skipped, as when a whole crowd turns solid.
	slices.SortFunc(taken, func(a, b closure) int { return cmp.Compare(a.low.X, b.low.X) })
	reach := math.Inf(-1)
	for i := range taken {
		reach = max(reach, taken[i].high.X)
		taken[i].reach = reach
	}
	return taken
}

// Near returns whether a leg comes near any closure, and near a door's.
func (list Closures) Near(a, b geom.Vec3) (near, nearDoor bool) {
	left, right := min(a.X, b.X), max(a.X, b.X)
	first := sort.Search(len(list), func(i int) bool { return list[i].reach >= left })
	for i := first; i < len(list) && list[i].low.X <= right; i++ {
		if list[i].touches(a, b) {
			near, nearDoor = true, nearDoor || list[i].byDoor
		}
	}
	return near, nearDoor
}

func (c *closure) touches(a, b geom.Vec3) bool {
	// A leg may rise and fall between its ends, so only a point's height is known.
	if a == b && (a.Y < c.low.Y || a.Y > c.high.Y) {
		return false
	}
	return (a.X >= c.low.X || b.X >= c.low.X) && (a.X <= c.high.X || b.X <= c.high.X) &&
		(a.Z >= c.low.Z || b.Z >= c.low.Z) && (a.Z <= c.high.Z || b.Z <= c.high.Z)
}
