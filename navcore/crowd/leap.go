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
		a.route.strayed = a.route.strayed || l.To != a.route.waypoint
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
