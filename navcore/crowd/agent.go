// Package crowd walks bodies along routes and steps them round each other.
//
// A step changes only its own [Agent]. Give every agent its neighbours as they were
// before the tick, and the result does not depend on the order or the goroutines in
// which they step.
package crowd

import (
	"math"
	"sync"

	"github.com/npchost/npchost/abi/geom"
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

// Ground is what an agent walks on, such as a *navcore.Grid.
type Ground interface {
	CanWalkStraight(from, to geom.Vec3, radius float64) bool
	Slide(from, to geom.Vec3, radius float64) geom.Vec3
	// HeightAfter returns the height of the ground where a straight walk ends.
	HeightAfter(from, to geom.Vec3) float64
}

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
	// Patience is how many seconds without progress make it Stuck. Among others who walk it
	// waits until none of them has made progress for five times as long.
	Patience float64
	// Leap is the link that it is crossing, or nil.
	Leap *Leap

	progress progress
	route    route
	// Most agents never meet another, and are the smaller for having none.
	*manners
	// strayed is set once it has left the leg, whose line alone is known to be free.
	strayed bool
	// isReturn marks the way back of a body that has stepped aside.
	isReturn bool
	// isEngaged is false only if manners has nothing that a free step need look at.
	isEngaged bool
	// isBlank means that manners is there and holds nothing.
	isBlank bool
}

// manners is how an agent stands with others.
type manners struct {
	claim    claim
	patience patience
	// shown is the claim as its neighbours see it during a tick.
	shown claim
}

func (a *Agent) needManners() {
	if a.isEngaged, a.isBlank = true, false; a.manners == nil {
		a.manners = spareManners.Get().(*manners)
	}
}

// spareManners holds blank ones, so that a meeting allocates nothing and leaves nothing behind.
var spareManners = sync.Pool{New: func() any { return new(manners) }}

// disengage is for a step that no neighbour hinders. One with none at all also forgets how it has turned back.
func (a *Agent) disengage(isAlone bool) {
	p := &a.patience
	p.shy, p.insisting, p.isObstructed = 0, 0, false
	if isAlone {
		p.lastStep, p.stillFor, p.pause = [2]float32{}, 0, 0
	}
	a.claim, a.isEngaged, a.isBlank = claim{}, !isAlone, isAlone && *p == patience{}
}

// shedManners must not run while neighbours may read the agent's claim.
func (a *Agent) shedManners() {
	if !a.isEngaged && a.isBlank {
		*a.manners = manners{}
		spareManners.Put(a.manners)
		a.manners, a.isBlank = nil, false
	}
}

// Displace puts the agent where something else has moved it, keeping its route.
func (a *Agent) Displace(to geom.Vec3) {
	if to.X != a.Position.X || to.Z != a.Position.Z {
		a.strayed = true
	}
	a.Position = to
}

// Correct is [Agent.Displace] for a caller that judges by itself how the real body gets on: the
// move counts neither as progress nor against it.
func (a *Agent) Correct(to geom.Vec3) {
	a.progress.nearest += to.Distance(a.route.waypoint) - a.Position.Distance(a.route.waypoint)
	a.Displace(to)
}

// Heading returns the facing that a walking agent turns toward.
func (a *Agent) Heading() float64 { return a.route.heading }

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

// tolerance keeps rounding from costing a tick, in metres.
const tolerance = 1e-9

// Step walks for some seconds along the route of the last [Agent.SetRoute], round the
// given neighbours. It never overshoots, and keeps the ground's rules. Unless seconds
// is above 0 it changes nothing.
func (a *Agent) Step(floor Ground, seconds float64, neighbours []Neighbour) Status {
	if !(seconds > 0) {
		return Walking
	}
	// Most steps are alone and in the middle of a leg, and take half the time with no further call.
	stride, distance := float64(a.Speed*seconds), a.Position.Distance(a.route.waypoint)
	if len(neighbours) > 0 || a.Leap != nil || a.strayed || a.isEngaged || !(distance-math.Abs(a.ArriveRadius) > stride+tolerance) {
		return a.stepAnyhow(floor, seconds, neighbours)
	}
	to := a.Position.Lerp(a.route.waypoint, stride/distance)
	a.progress.nearest = distance
	to.Y = floor.HeightAfter(a.Position, to)
	a.Position, a.Velocity = to, to.Sub(a.Position).Scale(1/seconds)
	if a.Facing != a.route.heading {
		a.TurnToward(a.route.heading, seconds)
	}
	return Walking
}

func (a *Agent) stepAnyhow(floor Ground, seconds float64, neighbours []Neighbour) Status {
	if a.Leap != nil {
		a.Cross(seconds)
		return Walking
	}
	from := a.Position
	var status Status
	if len(neighbours) == 0 && !a.strayed || a.passesBy(neighbours, seconds) {
		if a.isEngaged {
			a.disengage(len(neighbours) == 0)
		}
		status = a.followLegs(floor, float64(a.Speed*seconds))
	} else {
		status = a.stepAmong(floor, seconds, neighbours)
	}
	a.Velocity = a.Position.Sub(from).Scale(1 / seconds)
	if a.Facing != a.route.heading {
		a.TurnToward(a.route.heading, seconds)
	}
	if status != Walking && status != OffRoute {
		a.Forget()
	}
	return status
}

// usualNeighbours is how many a step has room for without allocating.
const usualNeighbours = 12

// stepAmong is a step for an agent that has company or has left its leg.
func (a *Agent) stepAmong(floor Ground, seconds float64, neighbours []Neighbour) Status {
	a.needManners()
	r := &a.route
	stride := float64(a.Speed * seconds)
	distance := a.Position.Distance(r.waypoint)
	for !r.isOnLastLeg() && a.canSkipWaypoint(floor, distance, stride) {
		if a.nextLeg(); a.Leap != nil {
			return Walking
		}
		distance = a.progress.nearest
	}
	remaining := a.remaining(distance)
	if r.isOnLastLeg() && remaining <= tolerance {
		return Arrived
	}

	var near [usualNeighbours]contact
	var memory [usualNeighbours]bound
	contacts := a.contactsWith(near[:0], neighbours)
	wanted := between(a.Position, r.waypoint).times(min(stride, remaining) / max(distance, tolerance))
	own := a.ownClaim(wanted, remaining)
	if a.HeldUp() {
		own.quiet = a.claim.quiet
	}
	own.placeInQueue(contacts)
	own.share(&a.claim, contacts, seconds)
	bounds := a.keepApart(memory[:0], contacts, stride)
	apart := len(bounds)
	a.claim, a.patience.isObstructed = own, false
	bounds = a.giveWay(bounds, &a.claim, contacts, seconds, false)
	if a.claim.isMade = len(contacts) > 0; !a.claim.isMade {
		a.patience.hindered = 0
	}
	wish := a.sidestep(wanted, remaining, seconds, contacts)
	a.noteInsisting(contacts, seconds)
	if len(contacts) > 0 {
		wish = wish.times(a.boldness(wish != wanted && wish.dot(flatOf(a.Velocity)) < 0, seconds))
	}
	if wish == wanted && !a.strayed && allAllow(bounds, wanted) && (len(contacts) == 0 || !a.dithers(wanted, false, 0)) {
		if len(bounds) > 0 { // it must not turn a corner into somebody
			stride = min(stride, remaining)
		}
		a.progress.stalled = 0
		return a.followLegs(floor, stride)
	}

	c := a.chooseOrEscape(floor, wish, stride, seconds, contacts, bounds, apart, !a.isReturn)
	moved := between(a.Position, c.end)
	if len(contacts) > 0 && a.dithers(moved, len(contacts) > 2, seconds) {
		c.end, moved = a.Position, flat{}
	}
	if a.claim.yields {
		a.claim.intent = c.tried
	} else if len(contacts) == 1 && moved.dot(wanted) > float64(0.5*float64(stride*stride)) {
		a.claim.intent = moved // it is getting past, so the other need not back off
	}
	a.noteYielding(moved, stride, seconds)
	a.Position, a.strayed = c.end, true
	if !a.claim.yields && moved.dot(wanted) > float64(0.1*float64(stride*stride)) {
		r.heading = geom.Bearing(moved.vec())
	}
	if len(bounds) == 0 && wish == wanted {
		a.rejoin(floor)
	}
	return a.judge(floor, stride, seconds, contacts)
}
