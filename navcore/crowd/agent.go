// Package crowd walks bodies along routes and steps them round each other.
//
// A step changes only its own [Agent]. Give every agent its neighbours as they were
// before the tick, and the result does not depend on the order or the goroutines in
// which they step.
package crowd

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// Status is how a step ended.
type Status uint8

// The outcomes of a step. All but Walking end the route.
const (
	Walking  Status = iota
	Arrived         // within ArriveRadius of the end
	Crowded         // as near to the end as the body that stands there allows
	OffRoute        // pushed to where the route cannot be walked; plan again
	Stuck           // no progress for Patience seconds
)

// Agent is a walking body. No field has a default.
type Agent struct {
	Position geom.Vec3
	// Velocity is how the last step moved it, in metres a second.
	Velocity geom.Vec3
	Facing   float64
	Radius   float64
	// Speed is in metres and TurnRate in degrees a second.
	Speed, TurnRate float64
	ArriveRadius    float64
	// Patience is how many seconds without progress make it Stuck. It waits five
	// times as long while the bodies round it are moving.
	Patience float64

	progress progress
}

// SetRoute starts a walk through points, which it copies. There must be at least
// one, and each leg from Position on must be walkable.
func (a *Agent) SetRoute(points ...geom.Vec3) {
	later := a.progress.later[:0]
	for i := len(points) - 1; i > 0; i-- {
		later = append(later, points[i])
	}
	a.progress.later = later
	a.startLeg(points[0])
}

// Displace puts the agent where something else has moved it, keeping its route.
func (a *Agent) Displace(to geom.Vec3) {
	if to.X != a.Position.X || to.Z != a.Position.Z {
		a.progress.strayed = true
	}
	a.Position = to
}

// TurnToward turns by at most a tick's worth, and reports whether it got there.
func (a *Agent) TurnToward(facing, seconds float64) bool {
	turn, most := geom.TurnBetween(a.Facing, facing), float64(a.TurnRate*seconds)
	if math.Abs(turn) <= most {
		a.Facing = geom.WrapDegrees(facing)
		return true
	}
	a.Facing = geom.WrapDegrees(a.Facing + math.Copysign(most, turn))
	return false
}

func (a *Agent) startLeg(to geom.Vec3) {
	p := &a.progress
	p.waypoint, p.nearest, p.stalled, p.strayed = to, a.Position.Distance(to), 0, false
	p.heading = a.Facing
	if p.nearest > tolerance {
		p.heading = geom.Bearing(to.Sub(a.Position))
	}
}

func (a *Agent) nextLeg() {
	p := &a.progress
	last := len(p.later) - 1
	next := p.later[last]
	p.later = p.later[:last]
	a.startLeg(next)
}

// tolerance keeps rounding from costing a tick, in metres.
const tolerance = 1e-9

// Step walks for some seconds along the route of the last [Agent.SetRoute], round the
// given neighbours. It never overshoots, and keeps the grid's rules. Unless seconds
// is above 0 it changes nothing.
func (a *Agent) Step(grid *navcore.Grid, seconds float64, neighbours []Neighbour) Status {
	if !(seconds > 0) {
		return Walking
	}
	from := a.Position
	var status Status
	if len(neighbours) == 0 && !a.progress.strayed {
		status = a.followLegs(float64(a.Speed * seconds))
		a.Position.Y = grid.Ground(a.Position)
	} else {
		status = a.steer(grid, seconds, neighbours)
	}
	a.Velocity = a.Position.Sub(from).Scale(1 / seconds)
	if a.Facing != a.progress.heading {
		a.TurnToward(a.progress.heading, seconds)
	}
	return status
}

// followLegs walks exactly along the route, which needs no look at the grid.
func (a *Agent) followLegs(stride float64) Status {
	p := &a.progress
	for {
		distance := a.Position.Distance(p.waypoint)
		remaining := a.remaining(distance)
		if remaining > stride+tolerance {
			a.Position = a.Position.Lerp(p.waypoint, stride/distance)
			p.nearest = distance
			return Walking
		}
		if remaining == distance {
			a.Position = p.waypoint
		} else if remaining > tolerance {
			a.Position = a.Position.Lerp(p.waypoint, remaining/distance)
		}
		if len(p.later) == 0 {
			return Arrived
		}
		stride = max(stride-remaining, 0)
		a.nextLeg()
	}
}

// remaining returns how much of the distance to the waypoint it has to walk.
func (a *Agent) remaining(distance float64) float64 {
	if len(a.progress.later) == 0 {
		return distance - a.ArriveRadius
	}
	return distance
}
