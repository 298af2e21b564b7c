package navcore

import (
	"math"
	"math/bits"

	"github.com/npchost/npchost/abi/geom"
)

// Spread asks for the places in a circle that can be walked to.
type Spread struct {
	From, Center geom.Vec3
	// Radius is the circle's, and MaxWalk the longest walk. The walk may leave the circle.
	Radius, MaxWalk float64
	// Spacing is about how far apart the places are along walls, and OpenSpacing elsewhere.
	Spacing, OpenSpacing float64
	// IsNotable, if not nil, names more ground on which places are as close as along a wall.
	IsNotable func(geom.Vec3) bool
	// MaxNodes stops the search.
	MaxNodes int
}

// Spread visits places, those with the shortest walk first, until visit returns false. It goes
// from cell to cell whatever they cost, so it overrates a slanting walk by up to 8%. It returns
// the work done.
func (g *Grid) Spread(r Spread, visit func(geom.Vec3) bool) (nodes int) {
	req := g.resolve(Request{From: r.From, To: r.From})
	if g.closed.has(req.start) {
		return req.work.nodes()
	}
	s := g.startSearch(flooding, req.start, req.start)
	defer s.release()
	circle := g.circleOf(r.Center, r.Radius)
	longest := int64(min(float64(r.MaxWalk*detourByCells)/g.layout.CellSize+2, geom.MaxSide*geom.MaxSide) * straightUnits)
	narrow, wide := g.cellsIn(r.Spacing), g.cellsIn(r.OpenSpacing)
	for left := g.countOpen(&circle, &s.work); left > 0 && s.work.nodes() < r.MaxNodes; {
		at, found := s.queue.Pop()
		if !found || s.queue.Floor() > longest {
			break
		}
		if s.steps.labels[at]&expanded != 0 {
			continue
		}
		column, row := g.place(at)
		s.spreadFrom(at, column, row, &circle)
		if !circle.has(column, row) {
			continue
		}
		left--
		if g.isPlace(at, column, row, narrow, wide, r.IsNotable) && !visit(g.center(at)) {
			break
		}
	}
	return (req.work + s.work).nodes()
}

// detourByCells is the most by which a path from cell to cell is longer than a line.
const detourByCells = 1.083

// cellCircle is a circle in cells, with its centre measured from the middle of the first cell.
type cellCircle struct{ x, z, radius float64 }

func (t *terrain) circleOf(center geom.Vec3, radius float64) cellCircle {
	x, z := t.layout.Local(center)
	return cellCircle{x - 0.5, z - 0.5, radius / t.layout.CellSize}
}

func (c *cellCircle) distanceSquared(column, row int32) float64 {
	x, z := float64(column)-c.x, float64(row)-c.z
	return float64(x*x) + float64(z*z)
}

func (c *cellCircle) has(column, row int32) bool {
	return c.distanceSquared(column, row) <= c.radius*c.radius
}

// unitsTo returns the least that a walk from a cell into the circle costs.
func (c *cellCircle) unitsTo(column, row int32) int64 {
	if c.has(column, row) {
		return 0
	}
	return int64(min(math.Sqrt(c.distanceSquared(column, row))-c.radius, 4*geom.MaxSide) * straightUnits)
}

func (t *terrain) cellsIn(metres float64) int32 {
	return int32(min(max(math.Round(metres/t.layout.CellSize), 1), geom.MaxSide))
}

// countOpen lets a search stop once it has had every cell of a circle. A large one is not counted.
func (g *Grid) countOpen(c *cellCircle, work *effort) (count int) {
	const largest = 64
	if c.radius > largest {
		return math.MaxInt
	}
	within := func(middle float64, cells int) (first, last int32) {
		return int32(min(max(math.Ceil(middle-c.radius), 0), float64(cells))), int32(max(min(middle+c.radius, float64(cells-1)), -1))
	}
	firstColumn, lastColumn := within(c.x, g.layout.Columns)
	firstRow, lastRow := within(c.z, g.layout.Rows)
	for row := firstRow; row <= lastRow; row++ {
		*work += effort(max(lastColumn-firstColumn, 0)) * node / 16
		for column := firstColumn; column <= lastColumn; column++ {
			if c.has(column, row) && !g.closed.has(g.index(int(column), int(row))) {
				count++
			}
		}
	}
	return count
}

func (s *search) spreadFrom(at, column, row int32, circle *cellCircle) {
	g, labels := s.grid, s.steps.labels
	label := labels[at] &^ flagMask
	labels[at] |= expanded
	s.work += node
	offers := [2]int64{label - straightUnits<<flagBits, label - diagonalUnits<<flagBits}
	for moves := g.moves[at]; moves != 0; moves &= moves - 1 {
		d := bits.TrailingZeros8(moves) & 7
		if next, offer := at+g.offsets[d], offers[d/firstDiagonal]; offer > labels[next] {
			s.spreadTo(next, offer, circle.unitsTo(column+stepX[d], row+stepZ[d]))
		}
	}
	if !g.links.endsAt(at) {
		return
	}
	for _, index := range g.links.leaving[at] {
		c := &g.links.all[index]
		if offer := label - c.units<<flagBits; g.isUsable(c) && offer > labels[c.end] {
			s.spreadTo(c.end, offer, circle.unitsTo(g.place(c.end)))
		}
	}
}

func (s *search) spreadTo(at int32, label, unitsLeft int64) {
	m := &s.steps
	if m.labels[at] > m.floor && m.labels[at]&expanded != 0 {
		return
	}
	m.labels[at] = label
	// Rounded keys leave the queue less to sort.
	const coarse = 1<<10 - 1
	s.queue.Push(at, max(((m.ceiling-label)>>flagBits+unitsLeft)&^coarse, s.queue.Floor()))
}

// isPlace picks one cell in so many along a wall, and fewer in the open.
func (g *Grid) isPlace(at, column, row, narrow, wide int32, isNotable func(geom.Vec3) bool) bool {
	const sideways, lengthways = 1<<east | 1<<west, 1<<north | 1<<south
	onColumn, onRow := narrow == 1 || column%narrow == 0, narrow == 1 || row%narrow == 0
	moves := g.moves[at]
	return onRow && moves&sideways != sideways || onColumn && moves&lengthways != lengthways ||
		column%wide == 0 && row%wide == 0 || onColumn && onRow && isNotable != nil && isNotable(g.center(at))
}
