package crowd

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// Lookahead is the gap between two bodies, in metres, at which they begin to
// matter to each other. Leave out the neighbours beyond it.
const Lookahead = 0.8

// elbowRoom is the gap that a body aims to pass another with, in metres.
const elbowRoom = 0.05

// Neighbour is another body, as it was before the tick.
type Neighbour struct {
	Position, Velocity geom.Vec3
	Radius             float64
	// GoesFirst settles who gives way. It must be true for just one of each pair.
	GoesFirst bool
	// HeldUp is what [Agent.HeldUp] says of it, if it is walking.
	HeldUp bool
}

// Steering only chooses a step. Nothing in this file changes an agent or reads its progress.

// touchingDistance is how near the centres of two bodies are when they have met.
func (a *Agent) touchingDistance(other *Neighbour) float64 {
	return a.Radius + other.Radius + 2*elbowRoom
}

// goalIsUnder reports whether another body leaves no room within ArriveRadius of the goal.
func (a *Agent) goalIsUnder(other *Neighbour) bool {
	return a.route.isOnLastLeg() && other.Position.Distance(a.route.waypoint)+a.ArriveRadius < a.Radius+other.Radius+elbowRoom
}

// giveWay backs off from a body that goes first, when the two are jammed together as
// in a doorway.
func (a *Agent) giveWay(stride float64, neighbours []Neighbour) (step geom.Vec3, givesWay bool) {
	for i := range neighbours {
		other := &neighbours[i]
		distance := a.Position.Distance(other.Position)
		if other.GoesFirst && other.HeldUp && distance > tolerance && distance < a.touchingDistance(other) {
			step = step.Add(ground(a.Position.Sub(other.Position)).Scale(1 / distance))
		}
	}
	if length := step.Length(); length > tolerance {
		return step.Scale(stride / length), true
	}
	return step, false
}

// sidestep turns a step to pass the nearest body that it would run into.
func (a *Agent) sidestep(step geom.Vec3, remaining, seconds float64, neighbours []Neighbour) geom.Vec3 {
	var toward, closing geom.Vec3
	nearest, berth := math.Inf(1), 0.0
	for i := range neighbours {
		other := &neighbours[i]
		offset := ground(other.Position.Sub(a.Position))
		relative := step.Sub(ground(other.Velocity).Scale(seconds))
		room, squared := a.Radius+other.Radius+elbowRoom, dot(offset, offset)
		if squared >= nearest || dot(offset, step) <= 0 || dot(offset, relative) <= 0 {
			continue
		}
		miss, within := cross(relative, offset), remaining+room
		collides := float64(miss*miss) < float64(float64(room*room)*dot(relative, relative))
		if collides && squared < float64(within*within) && !a.goalIsUnder(other) {
			toward, closing, nearest, berth = offset, relative, squared, room
		}
	}
	if berth == 0 {
		return step
	}

	// Walk along the tangent to the other's circle. Both of a pair see the same
	// sign here, so they pick opposite sides.
	distance := math.Sqrt(nearest)
	sin := min(berth/distance, 1)
	cos := math.Sqrt(1 - float64(sin*sin))
	if cross(closing, toward) > 0 {
		sin = -sin
	}
	tangent := geom.XZ(float64(toward.X*cos)-float64(toward.Z*sin), float64(toward.X*sin)+float64(toward.Z*cos))
	return tangent.Scale(step.Length() / distance)
}

// keepApart cuts a step so that it takes at most half of the gap to each
// neighbour. The neighbour does the same, so the two never overlap.
func (a *Agent) keepApart(step geom.Vec3, neighbours []Neighbour) geom.Vec3 {
	const passes = 3
	for range passes {
		changed := false
		for i := range neighbours {
			other := &neighbours[i]
			offset := ground(other.Position.Sub(a.Position))
			approach := dot(step, offset)
			if approach <= 0 {
				if other.GoesFirst && offset == (geom.Vec3{}) && other.Velocity != (geom.Vec3{}) {
					return geom.Vec3{}
				}
				continue
			}
			distance := offset.Length()
			allowed := float64(max(distance-a.Radius-other.Radius, 0) / 2)
			if excess := approach/distance - allowed; excess > tolerance {
				step, changed = step.Sub(offset.Scale(excess/distance)), true
			}
		}
		if !changed {
			return step
		}
	}
	return geom.Vec3{}
}

func ground(v geom.Vec3) geom.Vec3 { return geom.XZ(v.X, v.Z) }

func dot(v, w geom.Vec3) float64 { return float64(v.X*w.X) + float64(v.Z*w.Z) }

func cross(v, w geom.Vec3) float64 { return float64(v.X*w.Z) - float64(v.Z*w.X) }
