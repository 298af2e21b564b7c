package space

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// DoorAtHand returns the nearest door within reach of a point, and its distance, which is infinite
// for none. A door counts only if nothing hides it from a hand at some height above the point.
func (s *Space) DoorAtHand(at geom.Vec3, height, reach float64) (nearest *Door, least float64) {
	const shortOfIt = 0.95 // of the way to the door, which would stop the ray itself
	hand, least := at.Add(geom.Vec3{Y: height}), math.Inf(1)
	for i := range s.doors {
		door := &s.doors[i]
		if door.Obstacle {
			continue
		}
		way := doorway{box: s.Extent(door.area())}
		distance := way.distance(at)
		if way.box.From.X > way.box.To.X || distance > reach || distance >= least || !way.isAtHeight(at.Y) {
			continue
		}
		handle := way.nearest(at)
		handle.Y = hand.Y
		if !s.Ray(hand, hand.Lerp(handle, shortOfIt)).Blocked {
			nearest, least = door, distance
		}
	}
	return nearest, least
}
