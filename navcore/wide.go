package navcore

import (
	"math"
	"sync"

	"github.com/npchost/npchost/abi/geom"
)

// A widened grid searches a lattice: its cells are the middles, sides and corners of the level's
// cells, and are closed where the body does not fit. No wall is nearer to a square of the lattice
// than to one of its corners, so every move is safe. Lines are checked against the level itself.

// wide is what a widened grid knows of its level. Its lengths are in the level's cells.
type wide struct {
	level  *Grid
	radius float64
	// spacing is the distance between nodes, and first the place of the first.
	spacing, first float64
}

// widenings keeps a terrain's lattices, with nothing blocked, for all its worlds.
type widenings struct {
	mutex    sync.Mutex
	byRadius map[float64]*Grid
}

// keptWidenings is how many lattices a terrain keeps.
const keptWidenings = 32

// lattice returns where the nodes lie. A level too large for more has one in each cell.
func (t *terrain) lattice() (_ geom.Layout, spacing, first float64) {
	l := t.layout
	l.Columns, l.Rows, l.CellSize = 2*l.Columns+1, 2*l.Rows+1, float64(l.CellSize/2)
	l.Origin = l.Origin.Sub(geom.XZ(l.CellSize, l.CellSize).Scale(0.5))
	if l.Validate() != nil {
		return t.layout, 1, 0.5
	}
	return l, 0.5, 0
}

// WidenedRadius returns the largest radius that [Grid.Widen] gives the same grid for, or 0
// if the grid itself already keeps that radius from everything.
func (g *Grid) WidenedRadius(radius float64) float64 {
	if g.wide != nil {
		return g.wide.level.WidenedRadius(radius)
	}
	const exactUpTo = 5 // halves; above it only straight gaps are told apart
	halves := min(float64(2*radius/g.layout.CellSize)-1e-9, 4*geom.MaxSide)
	if !(halves > 0) {
		return 0
	}
	if halves <= 1 {
		if _, spacing, _ := g.lattice(); !g.hasLedges || spacing == 1 {
			return 0
		}
	}
	least := math.Ceil(halves)
	for x := 1.0; halves < exactUpTo && x < exactUpTo; x++ {
		for z := 1.0; z <= x; z++ {
			if distance := math.Sqrt(float64(x*x) + float64(z*z)); distance >= halves {
				least = min(least, distance)
			}
		}
	}
	return float64(least * g.layout.CellSize / 2)
}

// Widen returns a copy of the grid on which a body keeps all of a radius, up to this one, from
// closed cells and from ledges. Paths on it take drops as links. Block and unblock it separately.
func (g *Grid) Widen(radius float64) (*Grid, error) {
	if g.wide != nil {
		return g.wide.level.Widen(radius)
	}
	if radius = g.WidenedRadius(radius); radius == 0 {
		return g.Clone(), nil
	}
	bare, err := g.bareLattice(radius)
	if err != nil {
		return nil, err
	}
	widened := bare.Clone()
	widened.wide.level = g.Clone()
	if g.fingerprint != 0 {
		widened.followLevel(geom.Span{MaxColumn: g.layout.Columns, MaxRow: g.layout.Rows})
	}
	return widened, nil
}

func (t *terrain) bareLattice(radius float64) (*Grid, error) {
	kept := &t.widenings
	kept.mutex.Lock()
	defer kept.mutex.Unlock()
	if g := kept.byRadius[radius]; g != nil {
		return g, nil
	}
	g, err := t.buildLattice(radius)
	if err != nil {
		return nil, err
	}
	if kept.byRadius == nil || len(kept.byRadius) >= keptWidenings {
		kept.byRadius = map[float64]*Grid{}
	}
	kept.byRadius[radius] = g
	return g, nil
}

func (t *terrain) buildLattice(radius float64) (*Grid, error) {
	layout, spacing, first := t.lattice()
	w := &wide{level: t.unblocked(), radius: radius / t.layout.CellSize, spacing: spacing, first: first}
	tight := w.tightNodes(geom.Span{MaxColumn: layout.Columns, MaxRow: layout.Rows})
	nodes, err := newTerrain(layout, t.rules, func(column, row int) Cell {
		at := t.ontoGrid(w.node(column, row)).cell
		cost := float64(2*t.cellCost(at).half) * t.unitCost / t.layout.CellSize
		return Cell{Height: t.height(at), Cost: min(max(cost, MinCost), MaxCost), Solid: t.solid.has(at) || tight(column, row)}
	})
	if err != nil {
		return nil, err
	}
	ways := &Grid{terrain: nodes, blockState: &blockState{closed: nodes.solid}, wide: w}
	ways.addLevelLinks()
	ways.addDrops()
	g := nodes.unblocked()
	g.prepareSearches()
	g.wide = w
	return g, nil
}

// node returns where a cell of the lattice lies on the level.
func (w *wide) node(column, row int) gridPoint {
	return w.onLevel(gridPoint{x: float64(column) + 0.5, z: float64(row) + 0.5})
}

func (w *wide) onLevel(s gridPoint) gridPoint {
	return w.level.pointAt(w.first+float64((s.x-0.5)*w.spacing), w.first+float64((s.z-0.5)*w.spacing))
}

// nodesBetween returns the columns, or the rows, of the nodes that lie strictly between two places.
func (w *wide) nodesBetween(low, high float64) (first, end int) {
	return int(math.Floor((low-w.first)/w.spacing)) + 1, int(math.Ceil((high - w.first) / w.spacing))
}

// tightNodes returns a test for the nodes of a span at which the body does not fit.
func (w *wide) tightNodes(nodes geom.Span) func(column, row int) bool {
	stride, reach := nodes.MaxColumn-nodes.MinColumn+1, w.radius-1e-7
	// Each row first holds how the count of obstacles in reach changes from node to node.
	counts := make([]int32, stride*(nodes.MaxRow-nodes.MinRow))
	low, high := w.node(nodes.MinColumn, nodes.MinRow), w.node(nodes.MaxColumn-1, nodes.MaxRow-1)
	for o := range w.level.obstaclesIn(box{low.x, low.z, high.x, high.z}.grown(reach)) {
		firstRow, endRow := w.nodesBetween(o.top-reach, o.bottom+reach)
		for row := max(firstRow, nodes.MinRow); row < min(endRow, nodes.MaxRow); row++ {
			z := w.first + float64(float64(row)*w.spacing)
			off := max(o.top-z, z-o.bottom, 0)
			aside := math.Sqrt(max(float64(reach*reach)-float64(off*off), 0))
			first, end := w.nodesBetween(o.left-aside, o.right+aside)
			if first, end = max(first, nodes.MinColumn), min(end, nodes.MaxColumn); first < end {
				start := (row-nodes.MinRow)*stride - nodes.MinColumn
				counts[start+first]++
				counts[start+end]--
			}
		}
	}
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
	return func(column, row int) bool {
		return counts[(row-nodes.MinRow)*stride+column-nodes.MinColumn] > 0 || w.level.closed.has(w.node(column, row).cell)
	}
}

// followLevel opens and closes nodes, after a change to some cells of the level.
func (g *Grid) followLevel(cells geom.Span) {
	w := g.wide
	var nodes geom.Span
	nodes.MinColumn, nodes.MaxColumn = w.nodesBetween(float64(cells.MinColumn)-w.radius, float64(cells.MaxColumn)+w.radius)
	nodes.MinRow, nodes.MaxRow = w.nodesBetween(float64(cells.MinRow)-w.radius, float64(cells.MaxRow)+w.radius)
	nodes.MinColumn, nodes.MaxColumn = max(nodes.MinColumn, 0), min(nodes.MaxColumn, g.layout.Columns)
	nodes.MinRow, nodes.MaxRow = max(nodes.MinRow, 0), min(nodes.MaxRow, g.layout.Rows)
	g.setClosed(nodes, w.tightNodes(nodes))
}

// addLevelLinks moves the ends of the level's links to where the body fits.
func (g *Grid) addLevelLinks() {
	w := g.wide
	for i := 0; w.level.links != nil && i < len(w.level.links.all); i++ {
		link := w.level.links.all[i].Link
		var work effort
		from, to := g.nodeInView(w.level.locate(link.From), w.nearEnough(), &work), g.nodeInView(w.level.locate(link.To), w.nearEnough(), &work)
		if from != offGrid && to != offGrid {
			link.From, link.To = g.center(from), g.center(to)
			g.addCrossing(link)
		}
	}
}

// addDrops links the nodes that face each other over a ledge that can only be dropped from.
func (g *Grid) addDrops() {
	for at := int32(0); g.wide.level.oneWay && at < g.size; at++ {
		for d := east; d <= north && !g.solid.has(at); d++ {
			if landing := g.landing(at, d); landing != offGrid {
				from, to := g.center(at), g.center(landing)
				g.addCrossing(Link{Kind: Drop, From: from, To: to, Seconds: from.Distance(to) / linkPace})
			}
		}
	}
}

// landing returns the node at which a drop in some direction ends, or offGrid.
func (g *Grid) landing(at int32, direction int) int32 {
	if !g.solid.has(at + g.offsets[direction]) {
		return offGrid
	}
	w := g.wide
	column, row := g.place(at)
	from := w.node(int(column), int(row))
	// A ledge that runs aslant is the further to cross.
	for range int((float64(3*w.radius) + 2) / w.spacing) {
		column, row = column+stepX[direction], row+stepZ[direction]
		if g.openCell(int(column), int(row)) {
			var work effort
			to := w.node(int(column), int(row))
			if !w.centerPasses(from, to, &work) || w.centerPasses(to, from, &work) || !w.level.sweeps(from, to, w.radius, true, &work) {
				break
			}
			return g.index(int(column), int(row))
		}
	}
	return offGrid
}
