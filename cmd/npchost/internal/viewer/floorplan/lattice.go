package floorplan

import (
	"iter"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// lattice numbers the squares of an area, row by row.
type lattice struct{ geom.Layout }

// latticeOver covers an area with squares of a side, or with larger ones if there would be too many.
func latticeOver(area geom.Rect, side float64, most int) lattice {
	size := area.To.Sub(area.From)
	side = max(side, math.Sqrt(size.X*size.Z/float64(most)), max(size.X, size.Z)/maxSquaresAcross)
	count := func(length float64) int { return max(1, int(math.Ceil(length/side))) }
	return lattice{geom.Layout{Columns: count(size.X), Rows: count(size.Z), CellSize: side, Origin: geom.XZ(area.From.X, area.From.Z)}}
}

// maxSquaresAcross is a width of canvas that every browser allows.
const maxSquaresAcross = 4096

func (l lattice) len() int { return l.Columns * l.Rows }

// at returns the square under a point, or -1.
func (l lattice) at(p geom.Vec3) int {
	column, row := (p.X-l.Origin.X)/l.CellSize, (p.Z-l.Origin.Z)/l.CellSize
	if column < 0 || row < 0 || column >= float64(l.Columns) || row >= float64(l.Rows) {
		return -1
	}
	return int(row)*l.Columns + int(column)
}

func (l lattice) middle(square int) geom.Vec3 {
	return l.Origin.Add(geom.XZ(float64(square%l.Columns)+0.5, float64(square/l.Columns)+0.5).Scale(l.CellSize))
}

// beside yields the squares that share a side with one.
func (l lattice) beside(square int) iter.Seq[int] {
	return func(yield func(int) bool) {
		column := square % l.Columns
		_ = (column == 0 || yield(square-1)) && (column == l.Columns-1 || yield(square+1)) &&
			(square < l.Columns || yield(square-l.Columns)) && (square+l.Columns >= l.len() || yield(square+l.Columns))
	}
}

// span returns the first and last of count squares whose middles lie between two places on an axis.
func (l lattice) span(from, to, origin float64, count int) (first, last int) {
	return int(max(math.Ceil((from-origin)/l.CellSize-0.5), 0)), int(min(math.Floor((to-origin)/l.CellSize-0.5), float64(count-1)))
}

// under yields each square whose middle is under a triangle, with the triangle's height there.
func (l lattice) under(t geom.Triangle) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		top, bottom := l.span(min(t[0].Z, t[1].Z, t[2].Z), max(t[0].Z, t[1].Z, t[2].Z), l.Origin.Z, l.Rows)
		for row := top; row <= bottom; row++ {
			z := l.middle(row * l.Columns).Z
			a, b, crosses := cross(t, [3]float64{t[0].Z - z, t[1].Z - z, t[2].Z - z})
			if !crosses || a.X == b.X {
				continue
			}
			first, last := l.span(min(a.X, b.X), max(a.X, b.X), l.Origin.X, l.Columns)
			slope := (b.Y - a.Y) / (b.X - a.X)
			for column := first; column <= last; column++ {
				x := l.Origin.X + (float64(column)+0.5)*l.CellSize
				if !yield(row*l.Columns+column, a.Y+slope*(x-a.X)) {
					return
				}
			}
		}
	}
}

// cross returns where a plane cuts a triangle, given how far each corner is beyond the plane.
func cross(t geom.Triangle, beyond [3]float64) (from, to geom.Vec3, crosses bool) {
	for i := range t {
		if next := (i + 1) % 3; beyond[i] > 0 != (beyond[next] > 0) {
			from, to, crosses = to, t[i].Lerp(t[next], beyond[i]/(beyond[i]-beyond[next])), true
		}
	}
	return from, to, crosses
}

// clip returns the part of a line that is over the lattice.
func (l lattice) clip(a, b geom.Vec3) (from, to geom.Vec3, isOver bool) {
	enters, leaves := 0.0, 1.0
	for _, axis := range [...][3]float64{{a.X - l.Origin.X, b.X - a.X, float64(l.Columns)}, {a.Z - l.Origin.Z, b.Z - a.Z, float64(l.Rows)}} {
		if start, run, size := axis[0], axis[1], axis[2]*l.CellSize; run != 0 {
			near, far := -start/run, (size-start)/run
			enters, leaves = max(enters, min(near, far)), min(leaves, max(near, far))
		}
	}
	return a.Lerp(b, enters), a.Lerp(b, leaves), enters < leaves
}
