package mesh

// carve makes a polygon's pieces anew, from its blocks.
func (g *Ground) carve(id int32) {
	for _, piece := range g.cells[id].pieces {
		g.cells[piece] = cell{isCut: true}
		g.spare = append(g.spare, piece)
	}
	whole := g.mesh.bare.cells[id]
	blocks := g.blocks[id]
	if len(blocks) == 0 {
		delete(g.blocks, id)
		g.cells[id] = whole
		return
	}
	cut := cell{polygon: id, isCut: true}
	for _, o := range whole.outline.without(nil, blocks) {
		cut.pieces = append(cut.pieces, g.newCell(cell{polygon: id, outline: o, extent: extentOf(o...)}))
	}
	g.cells[id] = cut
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

// without appends the convex pieces that some blocks leave of an outline. It cuts round the
// middle block first, so that each piece has about half of the rest to mind.
func (o outline) without(dst []outline, blocks []extent) []outline {
	whole := extentOf(o...)
	var near []extent
	for i := range blocks {
		if blocks[i].overlaps(&whole) {
			near = append(near, blocks[i])
		}
	}
	for len(near) > 0 {
		middle := len(near) / 2
		under, rest := o.split(near[middle])
		near = append(near[:middle], near[middle+1:]...)
		if under != nil {
			for _, piece := range rest {
				dst = piece.without(dst, near)
			}
			return dst
		}
	}
	return append(dst, o)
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
