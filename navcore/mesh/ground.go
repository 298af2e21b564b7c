package mesh

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// Ground is one world's view of a mesh, with some of it blocked. Its answers depend only on
// what is blocked now. Many goroutines may ask at once, while none changes it.
type Ground struct {
	mesh   *Mesh
	radius float64
	seam   float64
	// cells begins with one for each polygon. It is the mesh's own until the first block.
	cells   []cell
	regions regions

	blocks  map[int32][]extent // by polygon, in order
	changed []int32            // polygons
	stale   []extent           // where cells must be joined again
	spare   []int32            // cells
	sewer   sewer
}

// NewGround returns the mesh with nothing blocked, for bodies of a radius.
func NewGround(m *Mesh, radius float64) *Ground {
	return &Ground{mesh: m, radius: radius, seam: m.bare.seam, cells: m.bare.cells, regions: m.bare.regions}
}

// Mesh returns what the ground is a view of.
func (g *Ground) Mesh() *Mesh { return g.mesh }

// Radius returns how far bodies keep from what is blocked.
func (g *Ground) Radius() float64 { return g.radius }

// floorReach is how far above and below its own floor a block closes the ground, in metres.
const floorReach = 1

// BlockedHeights returns between which heights a block closes the ground: round its lower
// corner, and up to just under its higher one.
func BlockedHeights(area geom.Rect) (low, high float64) {
	floor := min(area.From.Y, area.To.Y)
	return floor - floorReach, max(floor+floorReach, max(area.From.Y, area.To.Y)-0.3)
}

// Block closes the ground of an area on one floor, from the next [Ground.Settle]. Blocks
// may overlap, and each needs its own [Ground.Unblock].
func (g *Ground) Block(area geom.Rect) {
	if g.blocks == nil {
		g.blocks, g.cells, g.regions = map[int32][]extent{}, slices.Clone(g.cells), regions{}
		g.label()
	}
	g.eachUnder(area, func(list []extent, block extent, place int, _ bool) []extent {
		return slices.Insert(list, place, block)
	})
}

// Unblock takes back one [Ground.Block].
func (g *Ground) Unblock(area geom.Rect) {
	if g.blocks == nil {
		return
	}
	g.eachUnder(area, func(list []extent, _ extent, place int, found bool) []extent {
		if found {
			return slices.Delete(list, place, place+1)
		}
		return list
	})
}

// eachUnder changes the list of blocks of each polygon that an area closes part of.
func (g *Ground) eachUnder(area geom.Rect, change func(list []extent, block extent, place int, found bool) []extent) {
	// The stitch keeps a block with no thickness from being sewn shut.
	block := extentOf(pointOf(area.From), pointOf(area.To)).grown(max(g.radius, 4*stitch))
	low, high := BlockedHeights(area)
	for _, id := range g.mesh.near(nil, block) {
		p := &g.mesh.polygons[id]
		under, _ := p.outline.split(block)
		if under == nil {
			continue
		}
		if y := p.height(under.middle()); y < low || y > high {
			continue
		}
		place, found := slices.BinarySearchFunc(g.blocks[id], block, func(a, b extent) int {
			return cmp.Or(cmp.Compare(a.lot(), b.lot()), cmp.Compare(a.low.X, b.low.X), cmp.Compare(a.low.Z, b.low.Z), cmp.Compare(a.high.X, b.high.X), cmp.Compare(a.high.Z, b.high.Z))
		})
		g.blocks[id] = change(g.blocks[id], block, place, found)
		g.changed = append(g.changed, id)
	}
}

// Settle puts the blocks that have come and gone into effect. It changes nothing if there are none.
func (g *Ground) Settle() {
	if len(g.changed) == 0 {
		return
	}
	slices.Sort(g.changed)
	touched := slices.Compact(g.changed)
	for _, id := range touched {
		g.carve(id)
		touched = g.mesh.neighbours(touched, id)
	}
	slices.Sort(touched)
	for _, id := range slices.Compact(touched) {
		g.resew(id)
	}
	g.changed, g.stale = touched[:0], g.stale[:0]
	g.label()
}

// neighbours appends the polygons that share a side with one.
func (m *Mesh) neighbours(dst []int32, id int32) []int32 {
	for _, e := range m.bare.cells[id].edges {
		if e.to != wall {
			dst = append(dst, e.to)
		}
	}
	return dst
}

// openCells appends the cells that are left of a polygon.
func (g *Ground) openCells(dst []int32, id int32) []int32 {
	if c := &g.cells[id]; c.isCut {
		return append(dst, c.pieces...)
	}
	return append(dst, id)
}

// resew joins what is left of a polygon to what is left round it.
func (g *Ground) resew(id int32) {
	bare := &g.mesh.bare.cells[id]
	own := g.openCells(nil, id)
	candidates, anyCut := slices.Clone(own), g.cells[id].isCut
	for _, other := range slices.Compact(g.mesh.neighbours(nil, id)) {
		candidates, anyCut = g.openCells(candidates, other), anyCut || g.cells[other].isCut
	}
	if !anyCut {
		g.cells[id] = *bare
		return
	}
	var near []int32
	for _, piece := range own {
		area := g.cells[piece].grown(stitch)
		if !slices.ContainsFunc(g.stale, func(stale extent) bool { return stale.overlaps(&area) }) {
			continue
		}
		near = near[:0]
		for _, other := range candidates {
			if g.cells[other].overlaps(&area) {
				near = append(near, other)
			}
		}
		g.sewer.sew(g, piece, near)
		for i := range g.cells[piece].gates {
			part := &g.cells[piece].gates[i]
			isWhole := func(whole gate) bool { return whole.link == nil && whole.to == g.cells[part.to].polygon }
			if at := slices.IndexFunc(bare.gates, isWhole); at >= 0 {
				part.row, part.anchor = bare.gates[at].row, part.along.dot(bare.gates[at].middle.minus(part.middle))
			}
		}
		g.addLinkGates(piece)
	}
}
