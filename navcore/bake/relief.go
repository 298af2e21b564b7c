package bake

import (
	"slices"

	"github.com/npchost/npchost/navcore/mesh"
)

// heightMargin is how many cells beyond a layer its heights are known, since its simplified
// walls and the lattice of heights both reach a little past it.
const heightMargin = 4

// relief is a layer's heights, at the middle of every second cell.
type relief struct {
	// heights has one for each cell of the tile, or nowhere.
	heights []int32
	side    int
	queue   []int32
	isLevel bool
	level   int32
	// low and high are the lattice's first and last cell.
	low, high spot
	// patch is the number of the layer's patch in the plan, once a polygon has needed it.
	patch int32
}

func (r *relief) measure(f *floors, layer []int32) {
	r.side, r.patch = f.frame.side(), 0
	if len(r.heights) != r.side*r.side {
		r.heights = slices.Repeat([]int32{nowhere}, r.side*r.side)
	} else {
		for z := r.low.z; z <= r.high.z; z++ {
			row := r.heights[int(z)*r.side:]
			for x := r.low.x; x <= r.high.x; x++ {
				row[x] = nowhere
			}
		}
	}
	first := &f.list[layer[0]]
	r.isLevel, r.level, r.queue = true, first.y, r.queue[:0]
	low := spot{int32(first.x), int32(first.z)}
	high := low
	for _, at := range layer {
		a := &f.list[at]
		r.note(a)
		low, high = spot{min(low.x, int32(a.x)), min(low.z, int32(a.z))}, spot{max(high.x, int32(a.x)), max(high.z, int32(a.z))}
		if a.traced != 0 {
			r.queue = append(r.queue, at)
		}
	}
	// The tile's own first cell is on the lattice.
	border := int32(f.frame.border)
	r.low = spot{(low.x-border-2)&^1 + border, (low.z-border-2)&^1 + border}
	r.high = spot{(high.x-border+3)&^1 + border, (high.z-border+3)&^1 + border}
	for range heightMargin {
		ring := r.queue
		for _, at := range ring {
			for _, next := range f.list[at].beside {
				b := &f.list[next]
				if next != 0 && r.covers(spot{int32(b.x), int32(b.z)}) && r.heights[int(b.z)*r.side+int(b.x)] == nowhere {
					r.note(b)
					r.queue = append(r.queue, next)
				}
			}
		}
		r.queue = r.queue[:copy(r.queue, r.queue[len(ring):])]
	}
}

func (r *relief) covers(p spot) bool {
	return p.x >= r.low.x && p.x <= r.high.x && p.z >= r.low.z && p.z <= r.high.z
}

func (r *relief) note(a *floor) {
	r.heights[int(a.z)*r.side+int(a.x)], r.isLevel = a.y, r.isLevel && a.y == r.level
}

// at returns the height of a cell, or of one beside it, or nowhere.
func (r *relief) at(p spot) int32 {
	for _, off := range [...]spot{{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}, {2, 0}, {0, 2}, {-2, 0}, {0, -2}, {2, 2}, {-2, 2}, {2, -2}, {-2, -2}} {
		if q := p.minus(off); r.covers(q) && r.heights[int(q.z)*r.side+int(q.x)] != nowhere {
			return r.heights[int(q.z)*r.side+int(q.x)]
		}
	}
	return nowhere
}

// addPolygon puts a polygon of the layer into a plan, with the layer's patch unless it is level.
func (r *relief) addPolygon(plan *mesh.Plan, f frame, corners []spot) {
	polygon := mesh.Polygon{Corners: int32(len(corners))}
	if y, isLevel := r.levelOf(corners); isLevel {
		polygon.Y = float64(y) / 1000
	} else {
		if r.patch == 0 {
			r.addPatch(plan, f)
		}
		polygon.Patch = r.patch
	}
	plan.Polygons = append(plan.Polygons, polygon)
	for _, c := range corners {
		plan.Corners = append(plan.Corners, f.point(float64(c.x), float64(c.z)))
	}
}

// levelOf reports whether all of the lattice that bears on a polygon has one height.
func (r *relief) levelOf(corners []spot) (y int32, isLevel bool) {
	if r.isLevel {
		return r.level, true
	}
	low, high := corners[0], corners[0]
	for _, c := range corners {
		low, high = spot{min(low.x, c.x), min(low.z, c.z)}, spot{max(high.x, c.x), max(high.z, c.z)}
	}
	y = nowhere
	for z := r.low.z + max(low.z-r.low.z-1, 0)&^1; z <= min(high.z+1, r.high.z); z += 2 {
		for x := r.low.x + max(low.x-r.low.x-1, 0)&^1; x <= min(high.x+1, r.high.x); x += 2 {
			if here := r.heights[int(z)*r.side+int(x)]; here != y && here != nowhere && isBeside(corners, spot{x, z}) {
				if y != nowhere {
					return 0, false
				}
				y = here
			}
		}
	}
	return y, y != nowhere
}

// isBeside reports whether a cell is within about two of a polygon.
func isBeside(corners []spot, cell spot) bool {
	a := corners[len(corners)-1]
	for _, b := range corners {
		along := b.minus(a)
		if along.cross(cell.minus(a)) < -2*(max(along.x, -along.x)+max(along.z, -along.z)) {
			return false
		}
		a = b
	}
	return true
}

func (r *relief) addPatch(plan *mesh.Plan, f frame) {
	plan.Patches = append(plan.Patches, mesh.Patch{
		Origin: f.point(float64(r.low.x)+0.5, float64(r.low.z)+0.5), Columns: (r.high.x-r.low.x)/2 + 1, Rows: (r.high.z-r.low.z)/2 + 1,
	})
	r.patch = int32(len(plan.Patches))
	last := r.level
	for z := r.low.z; z <= r.high.z; z += 2 {
		for x := r.low.x; x <= r.high.x; x += 2 {
			if y := r.at(spot{x, z}); y != nowhere {
				last = y
			}
			plan.Heights = append(plan.Heights, last)
		}
	}
}
