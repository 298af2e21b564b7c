package perceptcore

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// touching is how near, in cells, counts as on a grid line or through a corner.
const touching = 1e-6

// ray walks a segment through the cells. Sight and sound share it.
type ray struct {
	m        *Map
	from, to geom.Vec3 // x and z in cells, y in metres
	low      float64   // the height of the lower end
	solid    traits    // the cells that are worth a closer look
	cells    int
	stop     place
}

// place is a cell, and a fraction of the way along a ray.
type place struct {
	column, row int
	t           float64
}

// cast reports whether the ray is blocked, and if so sets stop.
func (r *ray) cast() bool {
	width, depth := float64(r.m.layout.Columns), float64(r.m.layout.Rows)
	inside := func(x, z float64) bool { return x >= 0 && x <= width && z >= 0 && z <= depth }
	if !(inside(r.from.X, r.from.Z) && inside(r.to.X, r.to.Z)) && !r.clip(width, depth) {
		return false
	}
	var x, z axis
	r.from.X, r.to.X = x.span(r.from.X, r.to.X)
	r.from.Z, r.to.Z = z.span(r.from.Z, r.to.Z)
	switch {
	case x.length == 0 && z.length == 0:
		return false
	case x.onLine():
		return r.alongLine(&z, &x, true)
	case z.onLine():
		return r.alongLine(&x, &z, false)
	}
	return r.across(&x, &z)
}

// clip cuts the ray down to the map, and reports whether any of it is left.
func (r *ray) clip(width, depth float64) bool {
	enterX, leaveX := between(r.from.X, r.to.X, 0, width)
	enterZ, leaveZ := between(r.from.Z, r.to.Z, 0, depth)
	enter, leave := max(enterX, enterZ, 0), min(leaveX, leaveZ, 1)
	if !(enter < leave) {
		return false
	}
	clamped := func(t float64) geom.Vec3 {
		p := r.from.Lerp(r.to, t)
		return geom.Vec3{X: min(max(p.X, 0), width), Y: p.Y, Z: min(max(p.Z, 0), depth)}
	}
	r.from, r.to = clamped(enter), clamped(leave)
	return true
}

// between returns the fractions of the way at which a coordinate that goes from
// one value to another enters and leaves a range.
func between(from, to, low, high float64) (enter, leave float64) {
	switch {
	case from < to:
		return (low - from) / (to - from), (high - from) / (to - from)
	case from > to:
		return (high - from) / (to - from), (low - from) / (to - from)
	case from >= low && from <= high:
		return 0, 1
	}
	return 1, 0
}

// axis is a ray's progress over the columns or over the rows.
type axis struct {
	first, last, step int
	length            float64
	toLine            float64 // from the start to the first line that it crosses
}

// span sets the axis up, and returns its ends moved onto any lines that they touch.
func (a *axis) span(from, to float64) (float64, float64) {
	from, fromBelow, fromAbove := settle(from)
	to, toBelow, toAbove := settle(to)
	// Directions are unpredictable, so a mask is much faster than a branch.
	back := int(int64(math.Float64bits(to-from)) >> 63)
	a.first = fromAbove + (fromBelow-fromAbove)&back
	a.last = toBelow + (toAbove-toBelow)&back
	a.step = back | 1
	a.length = math.Abs(to - from)
	a.toLine = math.Abs(float64(a.first+1+back) - from)
	return from, to
}

// settle returns a coordinate with the cells just below and just above it, which
// differ only on a line.
func settle(v float64) (settled float64, below, above int) {
	above = int(v + touching)
	if line := float64(above); v-line <= touching {
		return line, above - 1, above
	}
	return v, above, above
}

// onLine reports whether the ray stays on the line between cells last and first.
func (a *axis) onLine() bool { return a.length == 0 && a.first != a.last }

// across walks a ray that does not run along a grid line.
func (r *ray) across(x, z *axis) bool {
	// lead is the cross product that says on which side the ray passes the cell's
	// far corner. Whole numbers keep it from drifting, and need no branch to step.
	const unit = 1 << 46
	lead := int64((float64(x.toLine*z.length) - float64(z.toLine*x.length)) * unit)
	perColumn, perRow := int64(z.length*unit), int64(x.length*unit)
	near := int64((x.length + z.length) * (touching * unit))
	m, column, row := r.m, x.first, z.first
	for {
		r.cells++
		if m.traitsAt(column, row)&r.solid != 0 && r.meets(column, row) {
			return true
		}
		if (column^x.last)|(row^z.last) == 0 {
			return false
		}
		sideways := lead >> 63 // all ones for a step to the next column
		if uint64(lead+near) <= uint64(2*near) {
			switch {
			case column == x.last:
				sideways = 0
			case row == z.last:
				sideways = -1
			case r.pinched(column, row, x, z):
				return true
			default:
				row, lead, sideways = row+z.step, lead-perRow, -1
			}
		}
		column += x.step & int(sideways)
		row += z.step &^ int(sideways)
		lead += (perColumn+perRow)&sideways - perRow
	}
}

// meets reports whether the ray dips under the top of a cell that it crosses.
func (r *ray) meets(column, row int) bool {
	top := r.top(column, row)
	if top <= r.low {
		return false
	}
	enterX, leaveX := between(r.from.X, r.to.X, float64(column), float64(column+1))
	enterZ, leaveZ := between(r.from.Z, r.to.Z, float64(row), float64(row+1))
	return r.dips(top, place{column, row, max(enterX, enterZ, 0)}, min(leaveX, leaveZ, 1))
}

// dips reports whether the ray is under top anywhere from start to the fraction
// end, and if so sets stop.
func (r *ray) dips(top float64, start place, end float64) bool {
	rise := r.to.Y - r.from.Y
	switch {
	case r.from.Y+float64(rise*start.t) < top-slack:
	case r.from.Y+float64(rise*end) < top-slack:
		start.t = max(start.t, (top-r.from.Y)/rise)
	default:
		return false
	}
	r.stop = start
	return true
}

// pinched reports whether the two cells beside a cell's far corner close it.
func (r *ray) pinched(column, row int, x, z *axis) bool {
	r.cells += 2
	gap := lower(r.pillarAt(column+x.step, row), r.pillarAt(column, row+z.step))
	if gap.top <= r.low {
		return false
	}
	long, crossed := x, (column-x.first)*x.step
	if z.length > x.length {
		long, crossed = z, (row-z.first)*z.step
	}
	t := (long.toLine + float64(crossed)) / long.length
	return r.dips(gap.top, place{gap.column, gap.row, t}, t)
}

// alongLine walks a ray that runs along a grid line. It is blocked where there is
// something on both sides: beside an edge, or round a corner that it passes.
func (r *ray) alongLine(along, line *axis, downRows bool) bool {
	sides := r.m.layout.Rows
	if downRows {
		sides = r.m.layout.Columns
	}
	if line.last < 0 || line.first >= sides {
		return false
	}
	pillarAt := func(i, side int) pillar {
		if downRows {
			return r.pillarAt(side, i)
		}
		return r.pillarAt(i, side)
	}
	var lastLeft, lastRight pillar
	enter := 0.0
	for crossed := range (along.last-along.first)*along.step + 1 {
		r.cells += 2
		i := along.first + crossed*along.step
		left, right := pillarAt(i, line.last), pillarAt(i, line.first)
		if crossed > 0 {
			gap := lower(higher(left, lastLeft), higher(right, lastRight))
			if r.dips(gap.top, place{gap.column, gap.row, enter}, enter) {
				return true
			}
		}
		leave := min((along.toLine+float64(crossed))/along.length, 1)
		if gap := lower(left, right); r.dips(gap.top, place{gap.column, gap.row, enter}, leave) {
			return true
		}
		lastLeft, lastRight, enter = left, right, leave
	}
	return false
}

// pillar is a cell and the height up to which it stops the ray.
type pillar struct {
	column, row int
	top         float64
}

func (r *ray) pillarAt(column, row int) pillar { return pillar{column, row, r.top(column, row)} }

func lower(a, b pillar) pillar {
	if b.top < a.top {
		return b
	}
	return a
}

func higher(a, b pillar) pillar {
	if b.top > a.top {
		return b
	}
	return a
}
