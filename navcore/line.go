package navcore

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// CanWalkStraight reports whether a body can walk the line between two points:
// over open cells, within the limits on steps and drops, and keeping its radius or
// half a cell, whichever is less, from closed cells. A body that starts nearer
// than that to a cell may move on if it comes no nearer. On a grid from [Grid.Widen]
// it keeps its whole radius, from ledges too.
func (g *Grid) CanWalkStraight(from, to geom.Vec3, radius float64) bool {
	a, b := g.locate(from), g.locate(to)
	if g.isClearAround(a, b) {
		return true
	}
	var work effort
	_, ok := g.walkLine(a, b, g.clearance(radius), &work)
	return ok
}

// isClearAround reports whether flat ground is open in the box round two near points, and a cell beyond it.
func (g *Grid) isClearAround(a, b gridPoint) bool {
	if g.wide != nil || g.heights != nil || a.cell == offGrid || b.cell == offGrid {
		return false
	}
	ax, az, bx, bz := int(a.x), int(a.z), int(b.x), int(b.z)
	columns, rows := max(ax, bx)-min(ax, bx)+3, max(az, bz)-min(az, bz)+3
	if columns > 64 {
		return false
	}
	at, closed := g.index(min(ax, bx)-1, min(az, bz)-1), uint64(0)
	for range rows {
		closed |= g.closed.window(at, int32(columns))
		at += g.stride
	}
	return closed<<((64-columns)&63) == 0
}

// line is a segment that is being checked, in cells.
type line struct {
	from           gridPoint
	dx, dz, length float64
	clearance      float64
}

// walkLine checks a line as [Grid.CanWalkStraight] does, and returns its cost in
// search units.
func (g *Grid) walkLine(from, to gridPoint, clearance float64, work *effort) (cost float64, ok bool) {
	if w := g.wide; w != nil {
		cost, ok = w.walkLine(w.onLevel(from), w.onLevel(to), clearance, work)
		return float64(cost * (w.level.unitCost / g.unitCost)), ok
	}
	*work += node
	if g.closed.has(from.cell) || g.closed.has(to.cell) {
		return 0, false
	}
	l := line{from: from, dx: to.x - from.x, dz: to.z - from.z, clearance: clearance}
	l.length = math.Sqrt(float64(l.dx*l.dx) + float64(l.dz*l.dz))
	if cost, ok = g.crossCells(&l, to, work); !ok {
		return 0, false
	}
	// A line is nearest to a square at one of the square's corners or at an end.
	return cost, g.moves[to.cell] == allMoves || g.endsClear(&l, to)
}

// axis follows a line across the borders between columns, or between rows.
type axis struct {
	direction int
	cell      int32 // the column or row that the line is in
	step      int32
	left      int32   // borders still to cross
	next      float64 // distance along the axis from the start to the next border
}

func newAxis(from, to float64, rising int) axis {
	cell := int32(from)
	if last := int32(to); last < cell {
		return axis{rising ^ 2, cell, -1, cell - last, from - float64(cell)}
	}
	return axis{rising, cell, 1, int32(to) - cell, float64(cell+1) - from}
}

func (a *axis) cross() { a.cell, a.left, a.next = a.cell+a.step, a.left-1, a.next+1 }

func (g *Grid) crossCells(l *line, to gridPoint, work *effort) (cost float64, ok bool) {
	x, z := newAxis(l.from.x, to.x, east), newAxis(l.from.z, to.z, south)
	spanX, spanZ := math.Abs(l.dx), math.Abs(l.dz)
	diagonal, atCorner := direction(x.step, z.step), float64(g.tolerance*l.length)
	at, done, climbed := l.from.cell, 0.0, int64(0)
	for {
		moves := g.moves[at]
		*work += 3 * node / 16
		if moves != allMoves {
			*work += node / 2
			if !g.passesCorners(l, at, x.cell, z.cell) {
				return 0, false
			}
		}
		if at == to.cell {
			cost += float64((1 - done) * float64(g.cellCost(at).half))
			return float64(2*cost*l.length) + float64(climbed), true
		}
		var d int
		var reach, span float64
		switch lead := float64(z.next*spanX) - float64(x.next*spanZ); {
		case z.left == 0 || x.left > 0 && lead > atCorner:
			d, reach, span = x.direction, x.next, spanX
			x.cross()
		case x.left == 0 || lead < -atCorner:
			d, reach, span = z.direction, z.next, spanZ
			z.cross()
		default:
			d, reach, span = diagonal, x.next+z.next, spanX+spanZ
			x.cross()
			z.cross()
		}
		if moves>>(d&7)&1 == 0 {
			return 0, false
		}
		next := at + g.offsets[d&7]
		if !g.uniform() {
			*work += node / 8
			here, fraction := g.cellCosts[at], reach/span
			cost += float64((fraction - done) * float64(here.half))
			climbed += int64(abs(g.cellCosts[next].level - here.level))
			done = fraction
		}
		at = next
	}
}

// passesCorners reports whether a line keeps clear of closed cells at the corners
// of a cell that it crosses. No other corner can be within half a cell of it.
func (g *Grid) passesCorners(l *line, at, column, row int32) bool {
	limit := float64((l.clearance - g.tolerance) * l.length)
	for corner := range int32(4) {
		right, below := corner&1, corner>>1
		x, z := float64(column+right)-l.from.x, float64(row+below)-l.from.z
		across := math.Abs(float64(x*l.dz) - float64(z*l.dx))
		if across >= limit {
			continue
		}
		if along := float64(x*l.dx) + float64(z*l.dz); along <= 0 || along >= float64(l.length*l.length) {
			continue
		}
		for touching := range int32(4) {
			dx, dz := right-touching&1, below-touching>>1
			if g.closed.has(at+dz*g.stride+dx) && !g.farEnough(l, across/l.length, column+dx, row+dz) {
				return false
			}
		}
	}
	return true
}

func (g *Grid) endsClear(l *line, to gridPoint) bool {
	for d, offset := range &g.offsets {
		column, row := int32(to.x)+stepX[d], int32(to.z)+stepZ[d]
		if g.closed.has(to.cell+offset) && !g.farEnough(l, to.distanceToCell(column, row), column, row) {
			return false
		}
	}
	return true
}

// farEnough reports whether a line may come within distance of a closed cell.
func (g *Grid) farEnough(l *line, distance float64, column, row int32) bool {
	distance += g.tolerance
	return distance >= l.clearance || distance >= l.from.distanceToCell(column, row)
}

func (s gridPoint) distanceToCell(column, row int32) float64 {
	dx := max(float64(column)-s.x, s.x-float64(column+1), 0)
	dz := max(float64(row)-s.z, s.z-float64(row+1), 0)
	return math.Sqrt(float64(dx*dx) + float64(dz*dz))
}
