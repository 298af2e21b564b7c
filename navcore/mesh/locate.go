package mesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

const (
	// NearestReach is how far from a closed goal a path may end, in metres.
	NearestReach = 3
	// sameFloor is how far above or below a point its floor may be.
	sameFloor = 1.5
	// underfoot is how near in height ground must be for no other to be looked for.
	underfoot = 0.6
	// inset keeps the points that are handed out off the walls, so that rounding never
	// puts them behind one.
	inset = 0.0002
)

// place is a point on the ground, and its cell.
type place struct {
	Point
	y    float64
	cell int32
}

func (p place) position() geom.Vec3 { return p.at(p.y) }

func (g *Ground) height(id int32, at Point) float64 {
	return g.mesh.polygons[g.cells[id].polygon].height(at)
}

// cellOf returns the cell that has a point of a polygon, or wall if that is blocked.
func (g *Ground) cellOf(polygon int32, at Point) int32 {
	if !g.cells[polygon].isCut {
		return polygon
	}
	for _, piece := range g.cells[polygon].pieces {
		if c := &g.cells[piece]; c.holds(at) {
			return piece
		}
	}
	return wall
}

func (c *cell) holds(at Point) bool { return c.spans(at) && c.outline.holds(at) }

// under returns the polygon that has a point, on the nearest floor within some height.
func (m *Mesh) under(p geom.Vec3, within float64) (best place, found bool) {
	at := pointOf(p)
	for _, id := range m.buckets.at(at) {
		o := &m.polygons[id]
		if p.Y < o.lowest-within || p.Y > o.highest+within || !o.spans(at) || !o.outline.holds(at) {
			continue
		}
		if y := o.height(at); math.Abs(y-p.Y) <= within {
			best, found, within = place{at, y, id}, true, math.Abs(y-p.Y)
			if within < 0.15 { // no two floors are as close
				break
			}
		}
	}
	return best, found
}

// locate returns the open ground on which a point stands.
func (g *Ground) locate(p geom.Vec3) (place, bool) {
	if !geom.InRange(p) {
		return place{}, false
	}
	at, found := g.mesh.under(p, underfoot)
	if found {
		at.cell = g.cellOf(at.cell, at.Point)
	}
	return at, found && at.cell != wall
}

// nearest returns the nearest open ground on a point's floor. If accepts is not nil, it
// says which cells count.
func (g *Ground) nearest(p geom.Vec3, reach float64, accepts func(cell int32) bool) (place, bool) {
	if at, found := g.locate(p); found && (accepts == nil || accepts(at.cell)) || !geom.InRange(p) {
		return at, found
	}
	// Most points that miss the mesh are beside a wall.
	const near = 0.75
	if reach > near {
		if best, cost := g.nearestWithin(p, near, accepts); cost <= near*near {
			return best, true
		}
	}
	best, cost := g.nearestWithin(p, reach, accepts)
	return best, !math.IsInf(cost, 1)
}

func (g *Ground) nearestWithin(p geom.Vec3, reach float64, accepts func(cell int32) bool) (best place, least float64) {
	from := pointOf(p)
	area := extent{from, from}.grown(reach)
	least = math.Inf(1)
	consider := func(id int32) {
		c := &g.cells[id]
		if !c.overlaps(&area) {
			return
		}
		at := from
		if !c.holds(from) {
			at = c.outline.nearest(from)
		}
		off, rise := at.minus(from), math.Abs(g.height(id, at)-p.Y)
		// Height counts double, beyond what a slope explains.
		excess := float64(2 * max(rise-underfoot/2, 0))
		cost := off.dot(off) + float64(excess*excess)
		if cost < least && rise <= sameFloor && off.dot(off) <= float64(reach*reach) && (accepts == nil || accepts(id)) {
			best, least = place{Point: at, cell: id}, cost
		}
	}
	for list := range g.mesh.buckets.within(area) {
		for _, id := range list {
			if o := &g.mesh.polygons[id]; p.Y < o.lowest-sameFloor || p.Y > o.highest+sameFloor {
				continue
			}
			if !g.cells[id].isCut {
				consider(id)
			}
			for _, piece := range g.cells[id].pieces {
				consider(piece)
			}
		}
	}
	if !math.IsInf(least, 1) {
		if best.Point != from {
			best.Point = g.cells[best.cell].outline.inward(best.Point, inset)
		}
		best.y = g.height(best.cell, best.Point)
	}
	return best, least
}

// NearestFit returns the nearest open ground within reach of a point, on its floor. With
// none it returns the point.
func (g *Ground) NearestFit(p geom.Vec3, reach float64) (geom.Vec3, bool) {
	if at, found := g.nearest(p, reach, nil); found {
		return at.position(), true
	}
	return p, false
}

// margin is how far from the mesh the ground that it was made from goes on.
func (g *Ground) margin() float64 { return g.radius + 0.3 }

// IsOpen reports whether a point is on the ground or in the strip between it and a wall,
// and is not blocked.
func (g *Ground) IsOpen(p geom.Vec3) bool {
	_, open := g.openPlace(p)
	return open
}

func (g *Ground) openPlace(p geom.Vec3) (place, bool) {
	if at, found := g.locate(p); found {
		return at, true
	}
	bare, found := g.mesh.bare.nearest(p, g.margin(), nil)
	if !found {
		return bare, false
	}
	for _, block := range g.blocks[bare.cell] {
		if solid := block.grown(-g.radius); solid.spans(pointOf(p)) {
			return bare, false
		}
	}
	return g.nearest(p, float64(2*g.margin()), nil)
}

// HeightNear returns the height of the floor that a point stands on or within reach of,
// blocked or not.
func (m *Mesh) HeightNear(p geom.Vec3, reach float64) (float64, bool) {
	at, found := m.bare.nearest(p, reach, nil)
	return at.y, found && math.Abs(at.y-p.Y) <= underfoot+at.distance(pointOf(p))
}

// Floors returns the ground at or within reach of a point, once for each floor, lowest first.
func (m *Mesh) Floors(p geom.Vec3, reach float64) []geom.Vec3 {
	from := pointOf(p)
	if !geom.InRange(from.at(0)) {
		return nil
	}
	var all []geom.Vec3
	for _, id := range m.near(nil, extent{from, from}.grown(reach)) {
		o, at := &m.polygons[id], from
		if !o.outline.holds(at) {
			at = o.outline.nearest(at)
		}
		if at.distance(from) <= reach {
			all = append(all, at.at(o.height(at)))
		}
	}
	slices.SortStableFunc(all, func(a, b geom.Vec3) int { return cmp.Compare(a.DistanceSquared(p), b.DistanceSquared(p)) })
	var floors []geom.Vec3
	for _, at := range all {
		// Ground that is only beside the point is another floor if a body fits between the two.
		apart := underfoot / 2.0
		if pointOf(at) != from {
			apart = sameFloor
		}
		if !slices.ContainsFunc(floors, func(floor geom.Vec3) bool { return math.Abs(floor.Y-at.Y) < apart }) {
			floors = append(floors, at)
		}
	}
	slices.SortFunc(floors, func(a, b geom.Vec3) int { return cmp.Compare(a.Y, b.Y) })
	return floors
}
