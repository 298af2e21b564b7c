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
	picker := placePicker{g.cellsIn(r.Spacing), g.cellsIn(r.OpenSpacing), r.IsNotable}
	// From outside, the search is drawn toward the circle.
	var lure *cellCircle
	if !circle.has(g.place(req.start)) {
		lure = &circle
	}
	for left := g.countOpen(&circle, &s.work); left > 0 && s.work.nodes() < r.MaxNodes; {
		at, found := s.queue.Pop()
		if !found || s.queue.Floor() > longest {
			break
		}
		if s.steps.labels[at]&expanded != 0 {
			continue
		}
		column, row := g.place(at)
		if !circle.has(column, row) {
			if s.steps.cost(at)+circle.unitsTo(column, row) <= longest {
				s.spreadFrom(at, lure)
			}
			continue
		}
		s.spreadFrom(at, lure)
		left--
		if picker.picks(g, at, column, row) && !visit(g.center(at)) {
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

// onward holds the moves that can follow each on a shortest walk over open ground, if diagonals come first.
var onward = [8]uint8{
	1 << east, 1 << south, 1 << west, 1 << north,
	1<<4 | 1<<east | 1<<south, 1<<5 | 1<<south | 1<<west, 1<<6 | 1<<west | 1<<north, 1<<7 | 1<<north | 1<<east,
}

func (s *search) spreadFrom(at int32, lure *cellCircle) {
	g, labels := s.grid, s.steps.labels
	label, moves, hasLink := labels[at]&^flagMask, g.moves[at], g.links.endsAt(at)
	if moves == allMoves && at != s.root && !hasLink && !g.hasLedges {
		moves = onward[labels[at]&arrivalMask]
	}
	labels[at] |= expanded
	s.work += node
	offers := [2]int64{label - straightUnits<<flagBits, label - diagonalUnits<<flagBits}
	for ; moves != 0; moves &= moves - 1 {
		d := bits.TrailingZeros8(moves) & 7
		if next, offer := at+g.offsets[d], offers[d/firstDiagonal]; offer > labels[next] {
			s.spreadTo(next, offer|int64(d), lure)
		}
	}
	if !hasLink {
		return
	}
	for _, index := range g.links.leaving[at] {
		c := &g.links.all[index]
		if offer := label - c.units<<flagBits; g.isUsable(c) && offer > labels[c.end] {
			s.spreadTo(c.end, offer, lure)
		}
	}
}

func (s *search) spreadTo(at int32, label int64, lure *cellCircle) {
	m := &s.steps
	if m.labels[at] > m.floor && m.labels[at]&expanded != 0 {
		return
	}
	m.labels[at] = label
	key := (m.ceiling - label&^flagMask) >> flagBits
	if lure != nil {
		key += lure.unitsTo(s.grid.place(at))
	}
	// Rounded keys leave the queue less to sort.
	const coarse = 1<<12 - 1
	s.queue.Push(at, max(key&^coarse, s.queue.Floor()))
}

// placePicker picks one cell in so many along a wall, and one in so many more in the open.
type placePicker struct {
	byWall, inOpen int32
	isNotable      func(geom.Vec3) bool
}

func (p *placePicker) picks(g *Grid, at, column, row int32) bool {
	const sideways, lengthways = 1<<east | 1<<west, 1<<north | 1<<south
	onColumn, onRow := p.byWall == 1 || column%p.byWall == 0, p.byWall == 1 || row%p.byWall == 0
	moves := g.moves[at]
	return onRow && moves&sideways != sideways || onColumn && moves&lengthways != lengthways ||
		column%p.inOpen == 0 && row%p.inOpen == 0 ||
		onColumn && onRow && p.isNotable != nil && p.isNotable(g.layout.Center(int(column), int(row)))
}
