package perceptcore

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

const (
	// contact is how near to a surface, in metres, a point lies on it. It allows for
	// models whose coordinates were rounded to 32 bits.
	contact = 1e-4
	// lift raises every line of sight, so that one along a floor clears the edges
	// of whatever is under the floor.
	lift = contact / 10
	// leastHeight keeps an eye or a body with no height on its own side of the floor.
	leastHeight = 10 * contact
)

// Scenery is a level of triangles as eyes know it. [Scenery.Add] and [Scenery.Remove]
// change it. Between those calls, any number of goroutines may use it.
type Scenery struct {
	tree  tree
	boxes *boxNode
}

// NewScenery builds a scenery from a copy of the triangles. It leaves out those
// with no area, and those with a coordinate that is NaN or beyond 1e12.
func NewScenery(triangles []geom.Triangle) *Scenery { return &Scenery{tree: buildTree(triangles)} }

// Clone returns a scenery with the same boxes, which then changes on its own. The
// two share their triangles. Clone only reads s.
func (s *Scenery) Clone() *Scenery { return new(*s) }

// Look tests the range and the cone as [Map.Look] does, and then a [Scenery.Ray]. A
// body straight above or below is in the cone, and needs the ray too.
func (s *Scenery) Look(eye Eye, body Body) Verdict {
	if verdict, _ := eye.judge(&body.At); verdict != Visible {
		return verdict
	}
	from, to := offFloor(eye.At, eye.Height), offFloor(body.At, body.Height)
	if !usable(from) || !usable(to) {
		return Hidden
	}
	p := probe{anyHit: true}
	if p.castSight(s, from, to); p.blocked {
		return Hidden
	}
	return Visible
}

// Explain gives the verdict of [Scenery.Look] and its reasons.
func (s *Scenery) Explain(eye Eye, body Body) Sighting {
	sighting, _ := eye.measure(&body.At)
	sighting.HasHeight = true
	if sighting.Verdict == Visible {
		sighting.note(s.Ray(offFloor(eye.At, eye.Height), offFloor(body.At, body.Height)))
	}
	return sighting
}

func offFloor(feet geom.Vec3, height float64) geom.Vec3 {
	if math.Abs(height) < leastHeight {
		height = leastHeight
	}
	return raised(feet, height)
}

// Ray follows a straight line of sight to the first thing that it meets. Triangles
// block from both sides, edges included, and boxes are solid.
//
// A ray passes a surface that it runs along, or that one of its ends lies on, to
// within 0.1 mm. It also passes a top edge that it only touches. One with a
// coordinate that is NaN or beyond 1e12 is blocked, by nothing.
func (s *Scenery) Ray(from, to geom.Vec3) Hit {
	if !usable(from) || !usable(to) {
		return Hit{Blocked: true}
	}
	var p probe
	if p.castSight(s, from, to); !p.blocked {
		return Hit{Cells: p.work}
	}
	hit := Hit{Blocked: true, By: ByBlocker, Cells: p.work}
	// The place is found again, without the lift.
	var t float64
	if p.box != nil {
		t = p.box.entry(tripleOf(from), tripleOf(to))
	} else {
		t, hit.By = p.face.meeting(tripleOf(from), tripleOf(to))
	}
	hit.At = from.Lerp(to, t)
	return hit
}

func (p *probe) castSight(s *Scenery, from, to geom.Vec3) {
	p.aim(raised(from, lift), raised(to, lift), contact)
	s.tree.cast(p)
	if s.boxes != nil && !p.done() {
		s.boxes.cast(p)
	}
}

// Below returns the height of the nearest triangle straight down from a point. A
// surface that the point lies on, to within 0.1 mm, is below it. Boxes do not count.
func (s *Scenery) Below(p geom.Vec3) (y float64, ok bool) { return s.plumb(p, -2*farthest) }

// Above returns the height of the nearest triangle straight up from a point, other
// than one that the point lies on. Boxes do not count.
func (s *Scenery) Above(p geom.Vec3) (y float64, ok bool) { return s.plumb(p, 2*farthest) }

func (s *Scenery) plumb(from geom.Vec3, endY float64) (y float64, ok bool) {
	if !usable(from) {
		return 0, false
	}
	var p probe
	p.aim(raised(from, contact), geom.Vec3{X: from.X, Y: endY, Z: from.Z}, 0)
	if s.tree.cast(&p); !p.blocked {
		return 0, false
	}
	return p.face.heightAt(from.X, from.Z), true
}
