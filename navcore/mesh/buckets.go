package mesh

import (
	"iter"
	"math"
)

// buckets lists the polygons that lie over each square of the level, on any floor.
type buckets struct {
	origin        Point
	perMetre      float64
	columns, rows int
	starts        []int32 // into polygons, for each square and one more
	polygons      []int32
}

// fill reports whether the lists are of a sane length.
func (b *buckets) fill(polygons []polygon) bool {
	var whole extent
	for i := range polygons {
		if i == 0 {
			whole = polygons[0].extent
		}
		whole = extentOf(whole.low, whole.high, polygons[i].low, polygons[i].high)
	}
	size, wanted := whole.high.minus(whole.low), float64(8*len(polygons)+64)
	side := max(0.5, math.Sqrt(size.X*size.Z/wanted), max(size.X, size.Z)/wanted)
	b.origin, b.perMetre, b.columns, b.rows = whole.low, 1/side, int(size.X/side)+1, int(size.Z/side)+1
	b.starts = make([]int32, b.columns*b.rows+2)

	type entry struct{ square, polygon int32 }
	var entries []entry
	looked := 0
	for i := range polygons {
		p := &polygons[i]
		c0, r0 := b.place(p.low)
		c1, r1 := b.place(p.high)
		if looked += (c1 - c0 + 1) * (r1 - r0 + 1); looked > 1<<24+128*len(polygons) {
			return false
		}
		for row := r0; row <= r1; row++ {
			for column := c0; column <= c1; column++ {
				if p.outline.mayTouch(b.origin.plus(Point{float64(column) + 0.5, float64(row) + 0.5}.times(side)), float64(side/2)+stitch) {
					entries = append(entries, entry{int32(row*b.columns + column), int32(i)})
					b.starts[row*b.columns+column+2]++
				}
			}
		}
	}
	for i := 2; i < len(b.starts); i++ {
		b.starts[i] += b.starts[i-1]
	}
	b.polygons = make([]int32, len(entries))
	for _, e := range entries {
		b.polygons[b.starts[e.square+1]] = e.polygon
		b.starts[e.square+1]++
	}
	return true
}

// mayTouch reports whether no side of the outline has a square wholly outside it.
func (o outline) mayTouch(center Point, half float64) bool {
	a := o[len(o)-1]
	for _, b := range o {
		if side := b.minus(a); side.cross(center.minus(a)) < -float64(half*(math.Abs(side.X)+math.Abs(side.Z))) {
			return false
		}
		a = b
	}
	return true
}

// place returns the nearest square to a point, which must be a number.
func (b *buckets) place(p Point) (column, row int) {
	p = p.minus(b.origin).times(b.perMetre)
	return int(clamp(p.X, 0, float64(b.columns-1))), int(clamp(p.Z, 0, float64(b.rows-1)))
}

func (b *buckets) at(p Point) []int32 {
	column, row := b.place(p)
	square := row*b.columns + column
	return b.polygons[b.starts[square]:b.starts[square+1]]
}

// within yields lists that together hold each polygon in an area, some more than once.
func (b *buckets) within(area extent) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		c0, r0 := b.place(area.low)
		c1, r1 := b.place(area.high)
		for row := r0; row <= r1 && yield(b.polygons[b.starts[row*b.columns+c0]:b.starts[row*b.columns+c1+1]]); row++ {
		}
	}
}
