package crowd

import (
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// Leap is the crossing of a link. Once begun it is finished, whatever becomes of the route.
type Leap struct {
	Kind             string
	From, To         geom.Vec3
	Seconds, Elapsed float64
}

// plannedLeap is a leg of a route that goes over a link. It never changes.
type plannedLeap struct {
	// after is how many points of the route follow the leg.
	after   int
	kind    string
	seconds float64
	next    *plannedLeap
}

// SetPath is [Agent.SetRoute] for a path that may go over links. It starts with the leg to
// the point with an index, which must not be a leap.
func (a *Agent) SetPath(path *navcore.Path, first int) {
	a.SetRoute(path.Points[first:]...)
	for i := len(path.Leaps) - 1; i >= 0; i-- {
		leap := path.Leaps[i]
		a.route.leaps = &plannedLeap{len(path.Points) - 1 - leap.Point, leap.Link.Kind, leap.Link.Seconds, a.route.leaps}
	}
}

// NextLink returns the ends of the link that the agent is walking up to, if its leg ends at one.
func (a *Agent) NextLink() (from, to geom.Vec3, found bool) {
	if r := &a.route; r.leapsNext() {
		return r.waypoint, r.later[len(r.later)-1], true
	}
	return from, to, false
}

// Wait is the step of an agent whose turn at a link has not come. It keeps its route, and
// moves only to give way.
func (a *Agent) Wait(floor Ground, seconds float64, neighbours []Neighbour) {
	a.needManners()
	var near [usualNeighbours]contact
	var memory [usualNeighbours]bound
	contacts, stride, from := a.contactsWith(near[:0], neighbours), float64(a.Speed*seconds), a.Position
	distance := a.Position.Distance(a.route.waypoint)
	a.claim, a.progress = a.ownClaim(flat{}, distance), progress{nearest: distance}
	a.claim.rank = waitingRank
	a.claim.placeInQueue(contacts)
	bounds := a.keepApart(memory[:0], contacts, stride)
	apart := len(bounds)
	if bounds = a.giveWay(bounds, &a.claim, contacts, seconds, false); a.claim.yields {
		c := a.choose(floor, flat{}, stride, bounds, apart, false)
		a.claim.intent, a.Position, a.strayed = c.tried, c.end, true
	}
	a.Velocity = a.Position.Sub(from).Scale(1 / seconds)
}

// Recoil takes back the leap that the last step began, so that the agent waits at the link and
// tries again. It reports whether it has waited too long.
func (a *Agent) Recoil(seconds float64) (isStuck bool) {
	a.needManners()
	r := &a.route
	r.leaps = &plannedLeap{len(r.later), a.Leap.Kind, a.Leap.Seconds, r.leaps}
	r.later, a.Leap = append(r.later, r.waypoint), nil
	a.startLeg(a.Position)
	a.patience.waited += float64(shortWait * seconds)
	return a.patience.waited >= longestWait
}

// Footing returns where the agent stands, or where it will land.
func (a *Agent) Footing() geom.Vec3 {
	if a.Leap != nil {
		return a.Leap.To
	}
	return a.Position
}

func (r *route) leapsNext() bool { return r.leaps != nil && r.leaps.after == len(r.later)-1 }

// Cross goes on with the leap for some seconds, and reports whether it has landed.
// [Agent.Step] calls it, so only an agent with no route needs it.
func (a *Agent) Cross(seconds float64) (landed bool) {
	l, from := a.Leap, a.Position
	l.Elapsed += seconds
	if landed = l.Elapsed >= l.Seconds-tolerance; landed {
		a.Position, a.Leap = l.To, nil
		a.startLeg(a.route.waypoint)
		a.strayed = a.strayed || l.To != a.route.waypoint
	} else {
		a.Position = l.at(l.Elapsed / l.Seconds)
	}
	a.Velocity = a.Position.Sub(from).Scale(1 / seconds)
	if l.From.Distance(l.To) > tolerance {
		a.TurnToward(geom.Bearing(l.To.Sub(l.From)), seconds)
	}
	return landed
}

// at bends a drop and a jump as gravity would, so that they clear the brink.
func (l *Leap) at(t float64) geom.Vec3 {
	p, bulge := l.From.Lerp(l.To, t), float64(t*(1-t))
	switch l.Kind {
	case navcore.Drop:
		p.Y += float64(bulge * max(l.From.Y-l.To.Y, 0))
	case navcore.Jump:
		p.Y += float64(bulge * (max(l.From.Y-l.To.Y, l.To.Y-l.From.Y) + float64(l.From.Distance(l.To)/2)))
	}
	return p
}
