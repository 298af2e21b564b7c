// Package mesh finds paths on a navigation mesh, which may have several floors.
//
// A [Plan] is plain data, from a bake or an engine. A [Mesh] is a plan made ready, and
// never changes. A [Ground] is one world's view of a mesh, with its doors and crates, and
// a [Finder] searches it. A mesh holds where a body's centre may be, so each size of body
// has its own.
package mesh

import (
	"errors"
	"fmt"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// Limits on a [Plan].
const (
	MaxPolygons = 1 << 20
	MaxLinks    = 1 << 20
	maxCorners  = 4096 // of one polygon
)

// Plan is convex polygons that need not know their neighbours.
type Plan struct {
	Polygons []Polygon
	// Corners holds each polygon's in turn. They run from +x toward +z.
	Corners []Point
	Patches []Patch
	// Heights holds each patch's in turn, row by row, in millimetres.
	Heights []int32
	Ledges  []Ledge
	// Seam is how far above each other two sides may lie and still be joined.
	Seam float64
}

// Polygon is a convex piece of ground.
type Polygon struct {
	Corners int32
	// Patch is the number, from 1, of the patch that has its heights. With 0 it is a plane
	// that has the height Y at its first corner.
	Patch int32
	Y     float64
	Slope Point
}

// PatchSpacing is the distance between a patch's heights, in metres.
const PatchSpacing = 0.25

// Patch is a lattice of heights, at least two by two.
type Patch struct {
	Origin        Point
	Columns, Rows int32
}

// Ledge is a drop or a jump that a bake has found. It is left out unless both ends are on
// the mesh.
type Ledge struct {
	From, To geom.Vec3
	IsJump   bool
}

var errDamaged = errors.New("the navigation mesh is damaged")

// validate makes sure that nothing in a plan, which may come from a file, can break a search.
func (p *Plan) validate() error {
	if len(p.Polygons) > MaxPolygons || len(p.Ledges) > MaxLinks {
		return fmt.Errorf("a navigation mesh may have %d polygons and %d ledges", MaxPolygons, MaxLinks)
	}
	var heights int64
	for _, patch := range p.Patches {
		heights += int64(patch.Columns) * int64(patch.Rows)
		if patch.Columns < 2 || patch.Rows < 2 || heights > int64(len(p.Heights)) || !geom.InRange(patch.Origin.at(0)) {
			return errDamaged
		}
	}
	corners := p.Corners
	for _, polygon := range p.Polygons {
		count := int(polygon.Corners)
		if count < 3 || count > min(len(corners), maxCorners) || !outline(corners[:count]).isSound() ||
			polygon.Patch < 0 || int(polygon.Patch) > len(p.Patches) || !geom.InRange(polygon.Slope.at(polygon.Y)) {
			return errDamaged
		}
		corners = corners[count:]
	}
	for _, ledge := range p.Ledges {
		if !geom.InRange(ledge.From) || !geom.InRange(ledge.To) {
			return errDamaged
		}
	}
	if !(p.Seam >= 0) {
		return errDamaged
	}
	return nil
}

func (o outline) isSound() bool {
	for i, a := range o {
		b, c := o[(i+1)%len(o)], o[(i+2)%len(o)]
		if !geom.InRange(a.at(0)) || a.meets(b) || b.minus(a).cross(c.minus(b)) < 0 {
			return false
		}
	}
	return o.area() > 0
}

// PlanOf returns the plan of a mesh that an engine has baked. Its triangles may face either
// way, and need not share corners. Upright and doubled ones are left out.
func PlanOf(triangles []geom.Triangle, maxStep float64) *Plan {
	const leastArea, steepest = 1e-6, 100
	plan, seen := &Plan{Seam: max(maxStep, 0.05)}, map[geom.Triangle]bool{}
	for _, t := range triangles {
		if (outline{pointOf(t[0]), pointOf(t[1]), pointOf(t[2])}).area() < 0 {
			t[1], t[2] = t[2], t[1]
		}
		o := outline{pointOf(t[0]), pointOf(t[1]), pointOf(t[2])}
		if !(o.area() > leastArea) || !o.isSound() || seen[t] || seen[geom.Triangle{t[1], t[2], t[0]}] || seen[geom.Triangle{t[2], t[0], t[1]}] {
			continue
		}
		seen[t] = true
		u, v := t[1].Sub(t[0]), t[2].Sub(t[0])
		slope := Point{float64(u.Y*v.Z) - float64(v.Y*u.Z), float64(v.Y*u.X) - float64(u.Y*v.X)}.times(1 / pointOf(u).cross(pointOf(v)))
		if math.Abs(slope.X)+math.Abs(slope.Z) < steepest {
			plan.Polygons = append(plan.Polygons, Polygon{Corners: 3, Y: t[0].Y, Slope: slope})
			plan.Corners = append(plan.Corners, o...)
		}
	}
	return plan
}
