package mesh

import (
	"slices"

	"github.com/npchost/npchost/navcore/internal/sets"
)

// regions says which cells can be walked between, and which links lead from one such
// region to another.
type regions struct {
	// of has, for each cell, the first cell of its region.
	of sets.Forest
	// lastExit is the number, from 1, of each region's last exit.
	lastExit []int32
	exits    []exit
	isCut    []bool // by polygon
}

type exit struct{ to, previous int32 }

// label reads the mesh's list of joins and the cut polygons only, so that it is quick enough
// to do on each change.
func (g *Ground) label() {
	r := &g.regions
	r.of.Reset(len(g.cells))
	r.isCut = append(r.isCut[:0], make([]bool, g.mesh.Len())...)
	for id := range g.blocks { // the labels do not depend on the order
		r.isCut[id] = g.cells[id].isCut
		for _, piece := range g.cells[id].pieces {
			for _, e := range g.cells[piece].edges {
				if e.to != wall {
					r.of.Join(piece, e.to)
				}
			}
		}
	}
	for _, pair := range g.mesh.joins {
		if !r.isCut[pair[0]] && !r.isCut[pair[1]] {
			r.of.Join(pair[0], pair[1])
		}
	}
	r.of.Flatten()

	r.lastExit, r.exits = append(r.lastExit[:0], make([]int32, len(g.cells))...), r.exits[:0]
	for i := range g.mesh.links {
		l := &g.mesh.links[i]
		from, to := l.start, l.end
		if r.isCut[from] || r.isCut[to] {
			from, to = g.cellOf(from, pointOf(l.From)), g.cellOf(to, pointOf(l.To))
		}
		if from != wall && to != wall && r.of[from] != r.of[to] {
			r.exits = append(r.exits, exit{r.of[to], r.lastExit[r.of[from]]})
			r.lastExit[r.of[from]] = int32(len(r.exits))
		}
	}
}

// reach is the regions that can be reached from one.
type reach struct {
	from    int32
	isKnown bool
	found   []int32
	has     []bool
}

func (r *reach) begin(from int32) { r.from, r.isKnown = from, false }

// includes follows the links only when it is first asked of another region.
func (r *reach) includes(all *regions, region int32) bool {
	if region == r.from || all.lastExit[r.from] == 0 {
		return region == r.from
	}
	if !r.isKnown {
		r.spread(all)
	}
	return r.has[region]
}

func (r *reach) spread(all *regions) {
	for _, region := range r.found {
		r.has[region] = false
	}
	if missing := len(all.lastExit) - len(r.has); missing > 0 {
		r.has = append(r.has, make([]bool, missing)...)
	}
	r.found, r.has[r.from], r.isKnown = append(r.found[:0], r.from), true, true
	for i := 0; i < len(r.found); i++ {
		for number := all.lastExit[r.found[i]]; number > 0; number = all.exits[number-1].previous {
			if to := all.exits[number-1].to; !r.has[to] {
				r.found, r.has[to] = append(r.found, to), true
			}
		}
	}
}

// labelIslands numbers the islands in the order of their first polygons.
func (m *Mesh) labelIslands() {
	firsts := slices.Clone(m.bare.regions.of)
	for i := range m.links {
		firsts.Join(m.links[i].start, m.links[i].end)
	}
	firsts.Number()
	m.islands = firsts
}
