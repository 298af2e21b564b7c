package crowd

import (
	"iter"

	"github.com/npchost/npchost/abi/geom"
)

// cornerCutoff is the metres from a corner at which a strayed agent looks past it.
const cornerCutoff = 1.5

// route is what an agent has left to walk.
type route struct {
	// waypoint ends the current leg. The rest of the route follows in later, last
	// point first, so that a leg ends by shortening the slice.
	waypoint geom.Vec3
	later    []geom.Vec3
	leaps    *plannedLeap
	// heading is the facing that it turns toward.
	heading float64
}

func (r *route) isOnLastLeg() bool { return len(r.later) == 0 }

func (r *route) goal() geom.Vec3 {
	if r.isOnLastLeg() {
		return r.waypoint
	}
	return r.later[0]
}

// Retarget is [Agent.SetRoute] for a goal that moves, and is in a straight line from an agent
// that is walking. It does not renew the agent's patience.
func (a *Agent) Retarget(goal geom.Vec3) {
	if !a.HeldUp() || !a.route.isOnLastLeg() {
		a.SetRoute(goal)
		return
	}
	before, heading := a.progress, a.route.heading
	lost := a.Position.Distance(a.route.waypoint) - before.nearest
	a.SetRoute(goal)
	a.progress, a.route.heading = progress{a.progress.nearest - lost, before.stalled}, heading
}

// SetRoute starts a walk through points, which it copies. There must be at least
// one, and each leg from Position on must be walkable.
func (a *Agent) SetRoute(points ...geom.Vec3) {
	later := a.route.later[:0]
	for i := len(points) - 1; i > 0; i-- {
		later = append(later, points[i])
	}
	a.route.later, a.route.leaps, a.isReturn = later, nil, false
	a.startLeg(points[0])
}

// Route yields the points that a walking agent still has ahead.
func (a *Agent) Route() iter.Seq[geom.Vec3] {
	return func(yield func(geom.Vec3) bool) {
		more := yield(a.route.waypoint)
		for i := len(a.route.later) - 1; more && i >= 0; i-- {
			more = yield(a.route.later[i])
		}
	}
}

// Walks yields the ends of each leg ahead that is walked, and not leapt.
func (a *Agent) Walks() iter.Seq2[geom.Vec3, geom.Vec3] {
	return func(yield func(from, to geom.Vec3) bool) {
		from, after, leap := a.Footing(), len(a.route.later), a.route.leaps
		for to := range a.Route() {
			if leap != nil && leap.after == after {
				leap = leap.next
			} else if !yield(from, to) {
				return
			}
			from, after = to, after-1
		}
	}
}

func (a *Agent) startLeg(to geom.Vec3) {
	r, distance := &a.route, a.Position.Distance(to)
	r.waypoint, r.heading, a.strayed = to, a.Facing, a.isReturn
	a.progress = progress{nearest: distance}
	if distance > tolerance {
		r.heading = geom.Bearing(to.Sub(a.Position))
	}
}

func (a *Agent) nextLeg() {
	r := &a.route
	last := len(r.later) - 1
	next := r.later[last]
	if r.leapsNext() {
		a.Leap, r.leaps = &Leap{Kind: r.leaps.kind, From: a.Position, To: next, Seconds: r.leaps.seconds}, r.leaps.next
	}
	r.later = r.later[:last]
	a.startLeg(next)
}

// followLegs walks exactly along the route, which needs no look at the walls.
func (a *Agent) followLegs(floor Ground, stride float64) Status {
	r := &a.route
	for {
		distance := a.Position.Distance(r.waypoint)
		remaining := a.remaining(distance)
		if remaining > stride+tolerance {
			a.walkTo(floor, a.Position.Lerp(r.waypoint, stride/distance))
			a.progress.nearest = distance
			return Walking
		}
		end := a.Position
		if remaining == distance {
			end = r.waypoint
		} else if remaining > tolerance {
			end = end.Lerp(r.waypoint, remaining/distance)
		}
		a.walkTo(floor, end)
		if r.isOnLastLeg() {
			return Arrived
		}
		stride = max(stride-remaining, 0)
		if a.nextLeg(); a.Leap != nil {
			return Walking
		}
	}
}

func (a *Agent) walkTo(floor Ground, to geom.Vec3) {
	to.Y = floor.HeightAfter(a.Position, to)
	a.Position = to
}

// remaining returns how much of the distance to the waypoint it has to walk.
func (a *Agent) remaining(distance float64) float64 {
	if a.route.isOnLastLeg() {
		return distance - a.ArriveRadius
	}
	return distance
}

// canSkipWaypoint lets an agent that cannot touch a corner exactly go on from near it.
func (a *Agent) canSkipWaypoint(floor Ground, distance, stride float64) bool {
	r := &a.route
	if distance <= tolerance {
		return true
	}
	if r.leapsNext() {
		return a.strayed && distance <= a.Radius+stride
	}
	cutoff := cornerCutoff + stride
	if a.HeldUp() {
		cutoff += 2 * cornerCutoff
	}
	return a.strayed && distance <= cutoff && floor.CanWalkStraight(a.Position, r.later[len(r.later)-1], a.Radius)
}

// rejoin makes the line from here the new leg if it is free, which is the cheap
// way to walk. Progress is not reset, or a body held by the game would never be Stuck.
func (a *Agent) rejoin(floor Ground) {
	r := &a.route
	if a.progress.stalled == 0 && !a.isReturn && a.Position != r.waypoint && floor.CanWalkStraight(a.Position, r.waypoint, a.Radius) {
		a.strayed = false
		r.heading = geom.Bearing(r.waypoint.Sub(a.Position))
	}
}
