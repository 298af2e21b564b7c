package crowd

import (
	"github.com/npchost/npchost/abi/geom"
)

const (
	trafficShare = 0.2 // how much a second of waiting in traffic counts
	lostAfter    = 0.1 // seconds of no progress before it checks its line
)

// progress is how an agent is getting on with its current leg.
type progress struct {
	// nearest is its least distance from the waypoint, and stalled the seconds since.
	nearest, stalled float64
}

// HeldUp reports whether a walking agent is making no progress.
func (a *Agent) HeldUp() bool { return a.progress.stalled > 0 }

// judge decides whether a steered step ends the route.
func (a *Agent) judge(floor Ground, stride, seconds float64, neighbours []Neighbour) Status {
	p := &a.progress
	distance := a.Position.Distance(a.route.waypoint)
	if a.route.isOnLastLeg() {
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
	if isTraffic(neighbours, a.Speed) {
		seconds = float64(seconds * trafficShare)
	}
	p.stalled += seconds
	isStuck, mayBeLost := p.stalled >= a.Patience, before < lostAfter && p.stalled >= lostAfter
	switch {
	case (isStuck || mayBeLost) && !floor.CanWalkStraight(a.Position, a.route.waypoint, a.Radius):
		return OffRoute
	case isStuck:
		return Stuck
	}
	return Walking
}

// isTraffic reports whether a neighbour moves at over a tenth of a speed, so that
// waiting may help.
func isTraffic(neighbours []Neighbour, speed float64) bool {
	for i := range neighbours {
		if v := neighbours[i].Velocity; dot(v, v) > float64(0.01*float64(speed*speed)) {
			return true
		}
	}
	return false
}

// goalIsTaken reports whether it has come up to a body that stands on its goal.
func (a *Agent) goalIsTaken(neighbours []Neighbour) bool {
	for i := range neighbours {
		other := &neighbours[i]
		if other.Velocity == (geom.Vec3{}) && a.goalIsUnder(other) && a.Position.Distance(other.Position) <= a.touchingDistance(other) {
			return true
		}
	}
	return false
}
