package space

import (
	"cmp"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/navcore"
)

const (
	// wayOutReach is how near to a body, in metres, are the closures that it may be pushed through.
	wayOutReach = 8
	// wayOutNodes bounds the search for each place that it may be pushed to.
	wayOutNodes = 2000
	// placesOnASide is the most that are tried along one side of a closure.
	placesOnASide = 64
)

// WayOut returns the nearest place where a body fits that it could have walked to before some
// closures. It is the body's own place if there is none.
func (s *Space) WayOut(slot bodies.Slot, closures Closures) geom.Vec3 {
	at, fit, w := s.bodies.Agent(slot).Footing(), s.Standing(slot), s.Walker(slot)
	if at.Distance(fit) <= w.Radius && s.IsOpen(at, w) && s.CanWalkStraight(fit, fit, w) {
		return fit
	}
	w = w.WithoutDoors()
	areas := s.closedOn(at, closures)
	isBuried, isPlain := false, false
	s.without(areas, func() {
		isBuried = !s.IsOpen(at, w)
		isPlain = fit != at && s.CanWalkStraight(at, fit, w) && s.CanWalkStraight(fit, at, w)
	})
	if isBuried || isPlain {
		return fit
	}
	places := s.placesRound(areas, at, w)
	s.without(areas, func() { fit = s.nearestOnFoot(at, places, w) })
	return fit
}

// closedOn returns the areas of the doors over a point, and of the closures near it that still hold.
func (s *Space) closedOn(p geom.Vec3, closures Closures) (areas []geom.Rect) {
	add := func(area geom.Rect) {
		if !slices.Contains(areas, area) {
			areas = append(areas, slices.Repeat([]geom.Rect{area}, s.closed[area])...)
		}
	}
	reach := geom.XZ(wayOutReach, wayOutReach)
	for i := range closures {
		if closures[i].touches(p.Sub(reach), p.Add(reach)) {
			add(closures[i].area)
		}
	}
	for i := range s.doors {
		if d := &s.doors[i]; s.isUnder(d, p) {
			add(d.area())
		}
	}
	return areas
}

// without runs a function with some closed areas open.
func (s *Space) without(areas []geom.Rect, do func()) {
	for _, area := range areas {
		s.Unblock(area)
	}
	do()
	for _, area := range areas {
		s.Block(area)
	}
}

// placesRound returns where a walker fits along the sides of some areas, nearest to a point first.
func (s *Space) placesRound(areas []geom.Rect, p geom.Vec3, w *Walker) (places []geom.Vec3) {
	for _, area := range areas {
		a, b := area.From, area.To
		left, right, top, bottom := min(a.X, b.X)-w.Radius, max(a.X, b.X)+w.Radius, min(a.Z, b.Z)-w.Radius, max(a.Z, b.Z)+w.Radius
		corners := [...]geom.Vec3{geom.XZ(left, top), geom.XZ(right, top), geom.XZ(right, bottom), geom.XZ(left, bottom), geom.XZ(left, top)}
		for i, end := range corners[1:] {
			count := min(math.Ceil(corners[i].Distance(end)/s.Grain()*4), placesOnASide)
			for n := 0.0; n < count; n++ {
				place := corners[i].Lerp(end, n/count)
				place.Y = p.Y
				if place = s.NearestFit(s.OnGround(place), w); s.CanWalkStraight(place, place, w) {
					places = append(places, place)
				}
			}
		}
	}
	slices.SortStableFunc(places, func(a, b geom.Vec3) int { return cmp.Compare(a.DistanceSquared(p), b.DistanceSquared(p)) })
	return slices.Compact(places)
}

// nearestOnFoot returns the place with the shortest walk from a point, or that point. It prefers
// any that can be walked back from.
func (s *Space) nearestOnFoot(from geom.Vec3, places []geom.Vec3, w *Walker) geom.Vec3 {
	best, least := from, math.Inf(1)
	for _, place := range places {
		if from.Distance(place) >= least {
			break
		}
		path := s.FindPath(from, place, w, wayOutNodes)
		if path.Status != navcore.Found || len(path.Leaps) > 0 {
			continue
		}
		length := path.Length
		if !s.Reachable(place, from, w) {
			length += geom.MaxCoordinate
		}
		if length < least {
			best, least = place, length
		}
	}
	return best
}

// IsShutIn reports whether a body is under a door that had nowhere to push it, given the
// nearest open ground, which then lies beyond a wall.
func (s *Space) IsShutIn(at, open geom.Vec3, w *Walker) bool {
	return at.Distance(open) > s.Grain()+w.Radius && !s.IsOpen(at, w) && s.IsUnderDoor(at)
}
