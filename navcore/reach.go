package navcore

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/internal/sets"
)

// network joins regions into areas, within which a body can walk to and fro,
// and holds the one-way edges and links between areas.
type network struct {
	first []int32     // for each tile, where its regions start in areas
	areas sets.Forest // for each region, its area

	drops         []drop
	forward, back adjacency
	// Most questions are settled by how two areas stand to the largest one.
	fromLargest, toLargest visit

	borders []border // scratch
	sizes   []int32  // scratch
}

type drop struct{ from, to int32 }

// adjacency lists the neighbours of area a in to[start[a]:start[a+1]].
type adjacency struct{ start, to []int32 }

// visit is a walk over areas.
type visit struct {
	seen  bitset
	order []int32
}

// connect rebuilds the network from the tiles' borders.
func (g *Grid) connect() {
	n := &g.network
	n.first, n.areas, n.drops = n.first[:0], n.areas[:0], n.drops[:0]
	for i := range g.tiles {
		n.first = append(n.first, int32(len(n.areas)))
		for range g.tiles[i].count {
			n.areas = append(n.areas, int32(len(n.areas)))
		}
	}
	for i := range g.tiles {
		for _, b := range g.tiles[i].borders {
			here, there := n.first[i]+int32(b.region)-1, n.first[b.otherTile]+int32(b.other)-1
			switch {
			case b.out && b.back:
				n.areas.Join(here, there)
			case b.out:
				n.drops = append(n.drops, drop{here, there})
			default:
				n.drops = append(n.drops, drop{there, here})
			}
		}
	}
	count := n.areas.Number()
	for i, d := range n.drops {
		n.drops[i] = drop{n.areas[d.from], n.areas[d.to]}
	}
	g.joinAreasByLinks()
	n.drops = slices.Compact(slices.DeleteFunc(n.drops, func(d drop) bool { return d.from == d.to }))
	if len(n.drops) > 0 {
		n.linkAreas(count)
	}
}

func (n *network) linkAreas(count int32) {
	n.back.build(count, n.drops, true)
	n.forward.build(count, n.drops, false)
	n.sizes = zeroed(n.sizes, int(count))
	for _, area := range n.areas {
		n.sizes[area]++
	}
	largest := int32(slices.Index(n.sizes, slices.Max(n.sizes)))
	n.fromLargest.explore(&n.forward, largest, nil)
	n.toLargest.explore(&n.back, largest, nil)
}

func (a *adjacency) build(count int32, drops []drop, reversed bool) {
	ends := func(d drop) (from, to int32) {
		if reversed {
			return d.to, d.from
		}
		return d.from, d.to
	}
	a.start, a.to = zeroed(a.start, int(count)+1), zeroed(a.to, len(drops))
	for _, d := range drops {
		from, _ := ends(d)
		a.start[from]++
	}
	for i := range count {
		a.start[i+1] += a.start[i]
	}
	for _, d := range drops {
		from, to := ends(d)
		a.start[from]--
		a.to[a.start[from]] = to
	}
}

// explore marks every area that can be reached from one without entering avoid.
func (v *visit) explore(a *adjacency, from int32, avoid bitset) {
	v.seen = zeroed(v.seen, len(a.start)/64+1)
	v.seen.set(from, true)
	v.order = append(v.order[:0], from)
	for i := 0; i < len(v.order); i++ {
		area := v.order[i]
		for _, next := range a.to[a.start[area]:a.start[area+1]] {
			if !v.seen.has(next) && (avoid == nil || !avoid.has(next)) {
				v.seen.set(next, true)
				v.order = append(v.order, next)
			}
		}
	}
}

// Reachable reports whether both points are open and a path leads from the
// first to the second. On a widened grid each stands for the nearest place where the body fits.
func (g *Grid) Reachable(from, to geom.Vec3) bool {
	if w := g.wide; w != nil {
		var work effort
		return g.reachable(g.nodeInView(w.level.locate(from), w.nearEnough(), &work), g.nodeInView(w.level.locate(to), w.nearEnough(), &work), &work)
	}
	var work effort
	return g.reachable(g.locate(from).cell, g.locate(to).cell, &work)
}

func (g *Grid) reachable(from, to int32, work *effort) bool {
	if g.closed.has(from) || g.closed.has(to) {
		return false
	}
	*work += node
	n := &g.network
	a, b := g.area(from), g.area(to)
	if a == b || len(n.drops) == 0 {
		return a == b
	}
	fromLargest, toLargest := n.fromLargest.seen, n.toLargest.seen
	switch {
	case toLargest.has(a) && fromLargest.has(b):
		return true
	case fromLargest.has(a) && !fromLargest.has(b), toLargest.has(b) && !toLargest.has(a):
		return false
	}
	var avoid bitset
	if !fromLargest.has(b) {
		avoid = fromLargest
	}
	v := g.visits.take()
	defer g.visits.give(v)
	v.explore(&n.forward, a, avoid)
	*work += effort(1+len(v.order)) * node
	return v.seen.has(b)
}

// area returns the area of an open cell.
func (g *Grid) area(at int32) int32 {
	column, row := g.place(at)
	i := g.tileIndex(int(column), int(row))
	return g.network.areas[g.network.first[i]+int32(g.tiles[i].regions[inTile(int(column), int(row))])-1]
}

// LeastWalk returns a length that no path between two points is below, whatever is blocked.
func (g *Grid) LeastWalk(from, to geom.Vec3) float64 {
	g = g.level()
	a, b := g.locate(from).cell, g.locate(to).cell
	if !g.uniform() || g.links != nil || g.solid.has(a) || g.solid.has(b) {
		return from.Distance(to)
	}
	cells := float64(g.leastCost(a, b))/straightUnits/detourByCells - 2
	return max(from.Distance(to), float64(cells*g.layout.CellSize))
}
