// Package crowd walks bodies along routes and steps them round each other.
//
// An [Agent] is plain data, and a step changes only that agent. Give every agent
// its neighbours as they were before the tick, and the result does not depend on
// the order or the goroutines in which they step.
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

// Agent is a walking body.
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
	// Progress belongs to the package, and is exported so that it can be saved.
	Progress Progress
}

// Progress is how far an agent is along its route.
type Progress struct {
	// Waypoint ends the current leg. The rest of the route follows in Later, last
	// point first, so that a leg ends by shortening the slice.
	Waypoint geom.Vec3
	Later    []geom.Vec3
	// Heading is the facing that it turns toward.
	Heading float64
	// Nearest is its least distance from the waypoint, and Stalled the seconds since.
	Nearest, Stalled float64
	// Strayed is set once it has left the leg, whose line alone is known to be free.
	Strayed bool
}

// SetRoute starts a walk through points, which it copies. There must be at least
// one, and each leg from Position on must be walkable.
func (a *Agent) SetRoute(points ...geom.Vec3) {
	later := a.Progress.Later[:0]
	for i := len(points) - 1; i > 0; i-- {
		later = append(later, points[i])
	}
	a.Progress.Later = later
	a.startLeg(points[0])
}

// Route appends the points that are still ahead.
func (a *Agent) Route(dst []geom.Vec3) []geom.Vec3 {
	dst = append(dst, a.Progress.Waypoint)
	for i := len(a.Progress.Later) - 1; i >= 0; i-- {
		dst = append(dst, a.Progress.Later[i])
	}
	return dst
}

// Displace puts the agent where something else has moved it, keeping its route.
func (a *Agent) Displace(to geom.Vec3) {
	if to.X != a.Position.X || to.Z != a.Position.Z {
		a.Progress.Strayed = true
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
	p := &a.Progress
	p.Waypoint, p.Nearest, p.Stalled, p.Strayed = to, a.Position.Distance(to), 0, false
	p.Heading = a.Facing
	if p.Nearest > tolerance {
		p.Heading = geom.Bearing(to.Sub(a.Position))
	}
}

func (a *Agent) nextLeg() {
	p := &a.Progress
	last := len(p.Later) - 1
	next := p.Later[last]
	p.Later = p.Later[:last]
	a.startLeg(next)
}

// tolerance keeps rounding from costing a tick, in metres.
const tolerance = 1e-9

// Step walks for some seconds, round the given neighbours. It never overshoots,
// and keeps the grid's rules.
func (a *Agent) Step(grid *navcore.Grid, seconds float64, neighbours []Neighbour) Status {
	from := a.Position
	var status Status
	if len(neighbours) == 0 && !a.Progress.Strayed {
		status = a.followLegs(float64(a.Speed * seconds))
		a.Position.Y = grid.Ground(a.Position)
	} else {
		status = a.steer(grid, seconds, neighbours)
	}
	a.Velocity = a.Position.Sub(from).Scale(1 / seconds)
	if a.Facing != a.Progress.Heading {
		a.TurnToward(a.Progress.Heading, seconds)
	}
	return status
}

// followLegs walks exactly along the route, which needs no look at the grid.
func (a *Agent) followLegs(stride float64) Status {
	p := &a.Progress
	for {
		distance := a.Position.Distance(p.Waypoint)
		remaining := a.remaining(distance)
		if remaining > stride+tolerance {
			a.Position = a.Position.Lerp(p.Waypoint, stride/distance)
			p.Nearest = distance
			return Walking
		}
		if remaining == distance {
			a.Position = p.Waypoint
		} else if remaining > tolerance {
			a.Position = a.Position.Lerp(p.Waypoint, remaining/distance)
		}
		if len(p.Later) == 0 {
			return Arrived
		}
		stride = max(stride-remaining, 0)
		a.nextLeg()
	}
}

// remaining returns how much of the distance to the waypoint it has to walk.
func (a *Agent) remaining(distance float64) float64 {
	if len(a.Progress.Later) == 0 {
		return distance - a.ArriveRadius
	}
	return distance
}
