package bake

import (
	"math"
	"slices"

	"github.com/npchost/npchost/navcore/mesh"
)

// heightMargin is how many cells beyond a polygon its heights are known, since the lattice
// of heights reaches a little past it.
const heightMargin = 2

// relief is the heights of one polygon. Each has its own, since the ground beside it may be
// another floor of the same layer.
type relief struct {
	// low and high are the first and last cell of a lattice with every second cell.
	low, high spot
	// heights has one for each cell between those, or nowhere.
	heights []int32
	// rows holds, for each row, the cells that are in or beside the polygon.
	rows    []struct{ first, last int32 }
	queue   []int32
	isLevel bool
	level   int32
}

// measure spreads over the floors from a polygon's first corner.
func (r *relief) measure(f *floors, polygon []corner) {
	r.fit(polygon, int32(f.frame.border))
	r.isLevel, r.level, r.queue = true, f.list[polygon[0].floor].y, r.queue[:0]
	visit := func(at int32) {
		a := &f.list[at]
		x, row := int32(a.x), int32(a.z)-r.low.z
		if at == 0 || uint(row) >= uint(len(r.rows)) || x < r.rows[row].first || x > r.rows[row].last {
			return
		}
		if height := &r.heights[r.index(x, row)]; *height == nowhere {
			*height, r.isLevel, r.queue = a.y, r.isLevel && a.y == r.level, append(r.queue, at)
		}
	}
	for _, c := range polygon {
		visit(c.floor)
	}
	for next := 0; next < len(r.queue); next++ {
		for _, at := range &f.list[r.queue[next]].beside {
			visit(at)
		}
	}
}

func (r *relief) index(x, row int32) int32 { return row*(r.high.x-r.low.x+1) + x - r.low.x }

// fit lays out the lattice, which has the tile's own first cell on it, and the rows.
func (r *relief) fit(polygon []corner, border int32) {
	low, high := polygon[0].spot, polygon[0].spot
	for _, c := range polygon {
		low, high = spot{min(low.x, c.x), min(low.z, c.z)}, spot{max(high.x, c.x), max(high.z, c.z)}
	}
	r.low = spot{(low.x-border-1)&^1 + border, (low.z-border-1)&^1 + border}
	r.high = spot{(high.x-border+1)&^1 + border, (high.z-border+1)&^1 + border}
	r.rows, r.heights = r.rows[:0], r.heights[:0]
	for z := r.low.z; z <= r.high.z; z++ {
		r.rows = append(r.rows, struct{ first, last int32 }{math.MaxInt16, -1})
	}
	count := int(r.high.x-r.low.x+1) * len(r.rows)
	r.heights = slices.Grow(r.heights, count)[:count]
	for i := range r.heights {
		r.heights[i] = nowhere
	}
	a := polygon[len(polygon)-1].spot
	for _, b := range polygon {
		along := b.minus(a)
		steps := max(along.z, -along.z, 1)
		for step := range steps + 1 {
			x, z := a.x+along.x*step/steps, a.z+along.z*step/steps
			for near := max(z-heightMargin-1, r.low.z); near <= min(z+heightMargin, r.high.z); near++ {
				row := &r.rows[near-r.low.z]
				row.first, row.last = min(row.first, max(x-heightMargin-1, r.low.x)), max(row.last, min(x+heightMargin, r.high.x))
			}
		}
		a = b.spot
	}
}

// at returns the height of a cell, or of one beside it, or nowhere.
func (r *relief) at(p spot) int32 {
	for _, off := range [...]spot{{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}, {2, 0}, {0, 2}, {-2, 0}, {0, -2}, {2, 2}, {-2, 2}, {2, -2}, {-2, -2}} {
		q := p.minus(off)
		if q.x >= r.low.x && q.x <= r.high.x && q.z >= r.low.z && q.z <= r.high.z && r.heights[r.index(q.x, q.z-r.low.z)] != nowhere {
			return r.heights[r.index(q.x, q.z-r.low.z)]
		}
	}
	return nowhere
}

// addPolygon puts the measured polygon into a plan, with a patch unless it is level.
func (r *relief) addPolygon(plan *mesh.Plan, f frame, corners []corner) {
	polygon := mesh.Polygon{Corners: int32(len(corners)), Y: float64(r.level) / 1000}
	if !r.isLevel {
		r.addPatch(plan, f)
		polygon.Patch = int32(len(plan.Patches))
	}
	plan.Polygons = append(plan.Polygons, polygon)
	for _, c := range corners {
		plan.Corners = append(plan.Corners, f.point(float64(c.x), float64(c.z)))
	}
}

func (r *relief) addPatch(plan *mesh.Plan, f frame) {
	plan.Patches = append(plan.Patches, mesh.Patch{
		Origin: f.point(float64(r.low.x)+0.5, float64(r.low.z)+0.5), Columns: (r.high.x-r.low.x)/2 + 1, Rows: (r.high.z-r.low.z)/2 + 1,
	})
	last := r.level
	for z := r.low.z; z <= r.high.z; z += 2 {
		row := r.rows[z-r.low.z]
		for x := r.low.x; x <= r.high.x; x += 2 {
			if y := r.at(spot{min(max(x, row.first), row.last), z}); y != nowhere {
				last = y
			}
			plan.Heights = append(plan.Heights, last)
		}
	}
}
