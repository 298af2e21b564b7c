package crowd

import (
	"cmp"

	"github.com/npchost/npchost/abi/geom"
)

// asideSpeed is how fast a body that stood gets out of the way, in metres a second.
const asideSpeed = 2.2

// MakeRoom is the step of an agent that stands. It moves only for neighbours who insist, and
// does not turn. It reports whether it is giving way.
func (a *Agent) MakeRoom(floor Ground, seconds float64, neighbours []Neighbour) bool {
	a.needManners()
	var near [usualNeighbours]contact
	var memory [usualNeighbours]bound
	contacts, stride, from := a.contactsWith(near[:0], neighbours), float64(asideSpeed*seconds), a.Position
	own := claim{isMade: true, stood: true, intent: flat{x: stride}}
	bounds := a.keepApart(memory[:0], contacts, stride)
	apart := len(bounds)
	bounds = a.giveWay(bounds, &own, contacts, seconds, true)
	if a.claim, a.Velocity = (claim{}), (geom.Vec3{}); !own.yields {
		return false
	}
	// Out of its path if there is room, and otherwise ahead of it.
	var wish flat
	for i := range contacts {
		if other := &contacts[i]; other.toward == bounds[apart].toward {
			along := other.claim.intent.unit()
			wish = flat{-along.z, along.x}.times(float64(stride * sign(other.toward.cross(along))))
		}
	}
	a.claim = own
	c := a.chooseOrEscape(floor, wish, stride, seconds, contacts, bounds, apart, false)
	if a.dithers(between(from, c.end), false, seconds) { // between two who insist it would shake
		c.end = from
	}
	a.claim.intent, a.Position, a.strayed = c.tried, c.end, true
	a.Velocity = a.Position.Sub(from).Scale(1 / seconds)
	return true
}

func sign(x float64) float64 { return float64(cmp.Or(cmp.Compare(x, 0), 1)) }

// SetPlace gives an agent that stands the place to which [Agent.StepAside] takes it.
func (a *Agent) SetPlace(place geom.Vec3) {
	a.Forget()
	a.SetRoute(place)
	a.isReturn, a.strayed = true, true
}

// returnHaste is how many seconds of waiting each second of going back counts for.
const returnHaste = 16

// lingerFor is the seconds that a body waits, after giving way, before it goes back.
const lingerFor = 0.75

// StepAside is [Agent.MakeRoom] for an agent that then goes back to its place, by the way
// that it came and giving way to all. It is Walking until that is over, and Arrived if it got there.
func (a *Agent) StepAside(floor Ground, seconds float64, neighbours []Neighbour) (status Status) {
	a.needManners()
	r, p, from := &a.route, &a.patience, a.Position
	switch {
	case p.boost == 0 && a.MakeRoom(floor, seconds, neighbours):
		a.progress, p.lingering = progress{nearest: a.Position.Distance(r.waypoint)}, lingerFor
		if a.noteYielding(between(from, a.Position), float64(asideSpeed*seconds), seconds); p.boost > 0 {
			p.boost, p.lingering = p.boost+2*rankStep, 0
		}
	case p.lingering > 0:
		p.lingering = max(p.lingering-seconds, 0)
	case p.waited >= longestWait || p.hindered > 2*obstructedAfter:
		return Stuck
	default:
		p.waited += float64(returnHaste * seconds)
		speed, radius, facing := a.Speed, a.ArriveRadius, a.Facing
		a.Speed, a.ArriveRadius = asideSpeed, 0
		status = a.Step(floor, seconds, neighbours)
		a.Speed, a.ArriveRadius, a.Facing = speed, radius, facing
	}
	if status == Walking && from != r.waypoint && from != a.Position && !floor.CanWalkStraight(a.Position, r.waypoint, a.Radius) {
		r.later = append(r.later, r.waypoint)
		a.startLeg(from)
	}
	return status
}
