package perceptcore

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// Box is something solid that comes and goes in a [Scenery], such as a closed door
// or a crate. One with a coordinate that is NaN or beyond 1e12 has no effect.
type Box struct{ Low, High geom.Vec3 }

// Add places a box. Boxes may overlap, and one that is added twice must be removed twice.
func (s *Scenery) Add(b Box) { s.change(b, 1) }

// Remove takes away one box with the same corners as b. If there is none it does nothing.
func (s *Scenery) Remove(b Box) { s.change(b, -1) }

func (s *Scenery) change(b Box, copies int) {
	if !usable(b.Low) || !usable(b.High) {
		return
	}
	var box solid
	low, high := tripleOf(b.Low), tripleOf(b.High)
	for axis := range 3 {
		// Adding zero makes -0 and 0 the same box.
		box.low[axis], box.high[axis] = min(low[axis], high[axis])+0, max(low[axis], high[axis])+0
	}
	s.boxes = s.boxes.changed(&stock{box, keyOf(&box), copies})
}

// solid is a box whose corners are in order.
type solid struct{ low, high triple }

// cast stops a ray that crosses a side as it would a triangle, or that is inside.
func (s *solid) cast(p *probe) {
	enter, leave := 0.0, 1.0
	var crossesIn, crossesOut bool
	for axis, from := range p.from {
		near, far := s.low[axis]-slack, s.high[axis]+slack
		if p.inverse[axis] < 0 {
			near, far = far, near
		}
		if t := (near - from) * p.inverse[axis]; t > enter {
			enter, crossesIn = t, straddles(from-near, p.to[axis]-near, p.margin)
		}
		if t := (far - from) * p.inverse[axis]; t < leave {
			leave, crossesOut = t, straddles(from-far, p.to[axis]-far, p.margin)
		}
	}
	if enter <= leave && (crossesIn || crossesOut || s.holds(p, (float64(enter)+float64(leave))/2)) && p.stopAt(enter) {
		p.box = s
	}
}

// holds reports whether a place on the ray is inside, and not on a side.
func (s *solid) holds(p *probe, t float64) bool {
	for axis, from := range p.from {
		if at := from + float64((p.to[axis]-from)*t); at <= s.low[axis]+p.margin || at >= s.high[axis]-p.margin {
			return false
		}
	}
	return true
}

// entry returns the place at which a ray that the box stops goes in.
func (s *solid) entry(from, to triple) float64 {
	t := 0.0
	for axis := range 3 {
		if step := to[axis] - from[axis]; math.Abs(step) > contact {
			t = max(t, min((s.low[axis]-from[axis])/step, (s.high[axis]-from[axis])/step))
		}
	}
	return min(t, 1)
}
