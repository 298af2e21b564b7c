package navcore

import "github.com/npchost/npchost/abi/geom"

// The kinds of link that a bake finds by itself.
const (
	Drop = "drop"
	Jump = "jump"
)

// Link is a way that is not walked, such as a ladder or a jump.
type Link struct {
	ID       string
	From, To geom.Vec3
	BothWays bool
	// Kind is for the game, to choose an animation by.
	Kind string
	// Seconds is how long it takes to cross.
	Seconds float64
}

// linkPace is how many metres of walking a second on a link counts for.
const linkPace = 2.2

// Cost returns how many metres of walking a search counts the link as. That is never less
// than its length, on which the search's estimates rely.
func (l *Link) Cost() float64 {
	return max(l.To.Sub(l.From).Length(), float64(l.Seconds*linkPace)) + 1
}

// Leap is a leg of a path that goes over a link.
type Leap struct {
	// Point is the index of the point that ends the leg.
	Point int
	Link  *Link
}

// Measure sets Length from the points, and Cost as if all ground cost 1 a metre.
func (p *Path) Measure() {
	p.Length = 0
	for i := 1; i < len(p.Points); i++ {
		p.Length += p.Points[i-1].Distance(p.Points[i])
	}
	p.Cost = p.Length
	for _, leap := range p.Leaps {
		p.Cost += leap.Link.Cost() - p.Points[leap.Point-1].Distance(p.Points[leap.Point])
	}
}
