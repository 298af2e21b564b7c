package mesh

import (
	"iter"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// buckets lists the polygons that lie over each square of the level, on any floor.
type buckets struct {
	origin        Point
	perMetre      float64
	columns, rows int
	starts        []int32 // into polygons, for each square and one more
	polygons      []int32
	// levels has each square's one height, or NaN if it has several. Otherwise ranges has the
	// heights of each entry of polygons.
	levels []float64
	ranges [][2]float64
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
	b.polygons, b.ranges = make([]int32, len(entries)), make([][2]float64, len(entries))
	for _, e := range entries {
		at, p := b.starts[e.square+1], &polygons[e.polygon]
		b.polygons[at], b.ranges[at] = e.polygon, [2]float64{p.lowest, p.highest}
		b.starts[e.square+1]++
	}
	b.levels = slices.Repeat([]float64{math.NaN()}, b.columns*b.rows)
	for square := range b.levels {
		if ranges := b.ranges[b.starts[square]:b.starts[square+1]]; len(ranges) > 0 && isLevel(ranges, ranges[0][0], math.Inf(1)) {
			b.levels[square] = ranges[0][0]
		}
	}
	return true
}

// isLevel reports whether some ranges are just one height, of those that come within reach of it.
func isLevel(ranges [][2]float64, y, reach float64) (found bool) {
	for _, r := range ranges {
		if r[0] == y && r[1] == y {
			found = true
		} else if r[0] <= y+reach && r[1] >= y-reach {
			return false
		}
	}
	return found
}

// staysLevel reports whether all of a point's floor in its square has the point's own height.
// It spares most walkers a look at the polygons.
func (b *buckets) staysLevel(p geom.Vec3) bool {
	column, row := b.place(pointOf(p))
	square := row*b.columns + column
	return b.levels[square] == p.Y || isLevel(b.ranges[b.starts[square]:b.starts[square+1]], p.Y, sameFloor)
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
		for row := r0; row <= r1; row++ {
			if !yield(b.polygons[b.starts[row*b.columns+c0]:b.starts[row*b.columns+c1+1]]) {
				return
			}
		}
	}
}
