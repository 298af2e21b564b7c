package mesh

import (
	"math"
	"slices"
)

// carve makes a polygon's pieces anew from its blocks, and notes where they have changed.
// Those that come out the same keep their cells.
func (g *Ground) carve(id int32) {
	whole, blocks := g.mesh.bare.cells[id], g.blocks[id]
	old := make(map[extent]int32, len(g.cells[id].pieces))
	gone := slices.Clone(g.cells[id].pieces)
	for i, piece := range gone {
		old[g.cells[piece].extent] = int32(i)
	}
	now := cell{polygon: id, isCut: true}
	if len(blocks) == 0 || !g.cells[id].isCut {
		g.stale = append(g.stale, whole.grown(stitch))
	}
	if len(blocks) == 0 {
		delete(g.blocks, id)
		now = whole
	} else {
		for _, o := range whole.outline.without(nil, append(make([]extent, 0, 4*len(blocks)), blocks...)) {
			area := extentOf(o...)
			if i, found := old[area]; found && gone[i] != wall && slices.Equal(g.cells[gone[i]].outline, o) {
				now.pieces, gone[i] = append(now.pieces, gone[i]), wall
				continue
			}
			now.pieces = append(now.pieces, g.newCell(cell{polygon: id, outline: o, extent: area}))
			g.stale = append(g.stale, area.grown(stitch))
		}
	}
	for _, piece := range gone {
		if piece != wall {
			g.stale = append(g.stale, g.cells[piece].grown(stitch))
			g.cells[piece], g.spare = cell{isCut: true}, append(g.spare, piece)
		}
	}
	g.cells[id] = now
}

func (g *Ground) newCell(c cell) int32 {
	if last := len(g.spare) - 1; last >= 0 {
		id := g.spare[last]
		g.cells[id], g.spare = c, g.spare[:last]
		return id
	}
	g.cells = append(g.cells, c)
	return int32(len(g.cells) - 1)
}

// without appends the convex pieces that some blocks leave of an outline. It cuts round them
// in their order, so one more block changes only the pieces that come after it. It uses the
// list's spare capacity.
func (o outline) without(dst []outline, blocks []extent) []outline {
	for i := range blocks {
		under, rest := o.split(blocks[i])
		if under == nil {
			continue
		}
		for _, piece := range rest {
			area, near := extentOf(piece...), blocks[len(blocks):]
			for _, later := range blocks[i+1:] {
				if later.overlaps(&area) {
					near = append(near, later)
				}
			}
			dst = piece.without(dst, near)
		}
		return dst
	}
	return append(dst, o)
}

// lot gives blocks an order that is as good as random, so that the cuts stay balanced.
func (e extent) lot() uint64 {
	sum := math.Float64bits(e.low.X)*0x9e3779b97f4a7c15 ^ math.Float64bits(e.low.Z)
	sum = (sum ^ sum>>32) * 0xbf58476d1ce4e5b9
	return sum ^ sum>>29
}

// split returns the part of an outline that is inside a block, or nil, and the pieces round it.
func (o outline) split(block extent) (under outline, rest []outline) {
	for _, side := range [...]struct{ outward, through Point }{
		{Point{X: -1}, block.low}, {Point{X: 1}, block.high}, {Point{Z: -1}, block.low}, {Point{Z: 1}, block.high},
	} {
		var outside outline
		if o, outside = o.cut(side.through, side.outward); o == nil {
			return nil, nil
		}
		if outside != nil {
			rest = append(rest, outside)
		}
	}
	return o, rest
}

// cut returns the parts of an outline behind and before a line. Corners very near the line
// count as on it, so that no sliver is left.
func (o outline) cut(through, outward Point) (behind, before outline) {
	height := func(p Point) float64 {
		if h := p.minus(through).dot(outward); h > stitch/2 || h < -stitch/2 {
			return h
		}
		return 0
	}
	anyBehind, anyBefore := false, false
	for _, p := range o {
		anyBehind, anyBefore = anyBehind || height(p) < 0, anyBefore || height(p) > 0
	}
	switch {
	case !anyBehind:
		return nil, o
	case !anyBefore:
		return o, nil
	}
	behind, before = make(outline, 0, len(o)+1), make(outline, 0, len(o)+1)
	for i, a := range o {
		b := o[(i+1)%len(o)]
		ha, hb := height(a), height(b)
		if ha <= 0 {
			behind = append(behind, a)
		}
		if ha >= 0 {
			before = append(before, a)
		}
		if ha < 0 && hb > 0 || ha > 0 && hb < 0 {
			crossing := a.plus(b.minus(a).times(ha / (ha - hb)))
			behind, before = append(behind, crossing), append(before, crossing)
		}
	}
	return behind, before
}
