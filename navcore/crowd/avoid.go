package crowd

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// Lookahead is the gap between two bodies, in metres, at which they begin to
// matter to each other. Leave out the neighbours beyond it.
const Lookahead = 0.8

const (
	elbowRoom    = 0.05 // the gap that it aims to pass with, in metres
	trafficShare = 0.2  // how much a second of waiting in traffic counts
	lostAfter    = 0.1  // seconds of no progress before it checks its line
	cornerCutoff = 1.5  // metres from a corner at which it looks past it
)

// Neighbour is another body, as it was before the tick.
type Neighbour struct {
	Position, Velocity geom.Vec3
	Radius             float64
	// GoesFirst settles who gives way. It must be true for just one of each pair.
	GoesFirst bool
	// HeldUp is what [Agent.HeldUp] says of it, if it is walking.
	HeldUp bool
}

// steer is a step for an agent that has company or has left its leg.
func (a *Agent) steer(grid *navcore.Grid, seconds float64, neighbours []Neighbour) Status {
	p := &a.progress
	stride := float64(a.Speed * seconds)
	distance := a.Position.Distance(p.waypoint)
	for len(p.later) > 0 && a.canSkipWaypoint(grid, distance, stride) {
		a.nextLeg()
		distance = p.nearest
	}
	remaining := a.remaining(distance)
	if len(p.later) == 0 && remaining <= tolerance {
		return Arrived
	}

	ahead := ground(p.waypoint.Sub(a.Position)).Scale(1 / max(distance, tolerance))
	wanted := ahead.Scale(min(stride, remaining))
	step, givesWay := a.giveWay(stride, neighbours)
	if !givesWay {
		step = a.sidestep(wanted, remaining, seconds, neighbours)
	}
	step = a.keepApart(step, neighbours)
	if step == wanted && !p.strayed {
		status := a.followLegs(min(stride, remaining))
		a.Position.Y = grid.Ground(a.Position)
		return status
	}

	to := grid.Slide(a.Position, a.Position.Add(step), a.Radius)
	moved := ground(to.Sub(a.Position))
	if moved.DistanceSquared(step) > tolerance && a.keepApart(moved, neighbours).DistanceSquared(moved) > tolerance {
		to, moved = a.Position, geom.Vec3{} // the wall would push it into someone
	}
	a.Position, p.strayed = to, true
	if !givesWay && dot(moved, moved) > float64(0.01*float64(stride*stride)) {
		p.heading = geom.Bearing(moved)
	}
	if len(neighbours) == 0 {
		a.rejoin(grid)
	}
	return a.judge(grid, stride, seconds, neighbours)
}

// canSkipWaypoint lets an agent that cannot touch a corner exactly go on from near it.
func (a *Agent) canSkipWaypoint(grid *navcore.Grid, distance, stride float64) bool {
	p := &a.progress
	if distance <= tolerance {
		return true
	}
	return p.strayed && distance <= cornerCutoff+stride && grid.CanWalkStraight(a.Position, p.later[len(p.later)-1], a.Radius)
}

// rejoin makes the line from here the new leg if it is free, which is the cheap
// way to walk. Progress is not reset, or a body held by the game would never be Stuck.
func (a *Agent) rejoin(grid *navcore.Grid) {
	p := &a.progress
	if p.stalled == 0 && a.Position != p.waypoint && grid.CanWalkStraight(a.Position, p.waypoint, a.Radius) {
		p.strayed = false
		p.heading = geom.Bearing(p.waypoint.Sub(a.Position))
	}
}

// judge decides whether a steered step ends the route.
func (a *Agent) judge(grid *navcore.Grid, stride, seconds float64, neighbours []Neighbour) Status {
	p := &a.progress
	distance := a.Position.Distance(p.waypoint)
	if len(p.later) == 0 {
		if a.remaining(distance) <= tolerance {
			return Arrived
		}
		if a.goalIsTaken(neighbours) {
			return Crowded
		}
	}
	if distance < p.nearest-float64(0.1*stride) {
		p.nearest, p.stalled = distance, 0
		return Walking
	}
	before := p.stalled
	if a.isInTraffic(neighbours) {
		seconds = float64(seconds * trafficShare)
	}
	p.stalled += seconds
	isStuck := p.stalled >= a.Patience
	switch {
	case (isStuck || before < lostAfter && p.stalled >= lostAfter) && !grid.CanWalkStraight(a.Position, p.waypoint, a.Radius):
		return OffRoute
	case isStuck:
		return Stuck
	}
	return Walking
}

// isInTraffic reports whether a neighbour is on the move, so that waiting may help.
func (a *Agent) isInTraffic(neighbours []Neighbour) bool {
	for i := range neighbours {
		if v := neighbours[i].Velocity; dot(v, v) > float64(0.01*float64(a.Speed*a.Speed)) {
			return true
		}
	}
	return false
}

// goalIsTaken reports whether it has come up to a body that stands on its goal.
func (a *Agent) goalIsTaken(neighbours []Neighbour) bool {
	for i := range neighbours {
		other := &neighbours[i]
		if other.Velocity == (geom.Vec3{}) && a.covers(other) &&
			a.Position.Distance(other.Position) <= a.Radius+other.Radius+2*elbowRoom {
			return true
		}
	}
	return false
}

// covers reports whether another body leaves no room within ArriveRadius of the goal.
func (a *Agent) covers(other *Neighbour) bool {
	return len(a.progress.later) == 0 &&
		other.Position.Distance(a.progress.waypoint)+a.ArriveRadius < a.Radius+other.Radius+elbowRoom
}

// giveWay backs off from a body that goes first, when the two are jammed together as
// in a doorway.
func (a *Agent) giveWay(stride float64, neighbours []Neighbour) (step geom.Vec3, givesWay bool) {
	if !a.HeldUp() {
		return step, false
	}
	for i := range neighbours {
		other := &neighbours[i]
		if distance := a.Position.Distance(other.Position); other.GoesFirst && other.HeldUp &&
			distance > tolerance && distance < a.Radius+other.Radius+2*elbowRoom {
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
		if collides && squared < float64(within*within) && !a.covers(other) {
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
