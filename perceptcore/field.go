package perceptcore

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// field holds the length of the way from a noise to each cell corner in range.
//
// Shortest ways bend only at corners, so it searches over those, in 16 directions.
// That costs the same for each corner, and unlike an any-angle search its result
// does not depend on the order of ties, which mirroring would change.
type field struct {
	corners geom.Span
	stride  int
	// Both of these have a margin round corners. A cell has the index of its
	// corner with the lowest column and row.
	closed []bool
	ways   []float64 // in cells; +Inf if not reached
	// hills holds how far each cell's ground is above the noise, in cells, if isHilly.
	hills   []float64
	isHilly bool
	// queue[n%4] holds the visits whose way rounds down to n, from round on. No step is
	// shorter than 1, so their order does not matter. Those further ahead wait in later.
	queue [4][]visit
	round int64
	later visits
	// strides holds what each of the directions adds to an index.
	strides [len(directions)]int
}

// margin is as wide as the longest step, so that no step needs a bounds check.
const margin = 2

type visit struct {
	corner int32
	// heading is the direction in which it was reached, or anyHeading.
	heading uint8
	way     float64
}

// cornersWithin returns the map's corners in a rectangle given in cells.
func cornersWithin(m *Map, left, top, right, bottom float64) geom.Span {
	clamp := func(v float64, cells int) int { return int(min(max(v, 0), float64(cells+1))) }
	return geom.Span{
		MinColumn: clamp(math.Ceil(left), m.layout.Columns), MaxColumn: clamp(math.Floor(right)+1, m.layout.Columns),
		MinRow: clamp(math.Ceil(top), m.layout.Rows), MaxRow: clamp(math.Floor(bottom)+1, m.layout.Rows),
	}
}

func (f *field) index(column, row int) int {
	return (row-f.corners.MinRow+margin)*f.stride + column - f.corners.MinColumn + margin
}

// survey copies the cells within reach of a source, and reports whether any of
// them stops sound or stands above a level. If so the field is ready for seeds.
func (f *field) survey(m *Map, source geom.Vec3, reach, level float64) (work int, muffled bool) {
	reach++ // takes in every corner of the cells in reach
	f.corners = cornersWithin(m, source.X-reach, source.Z-reach, source.X+reach, source.Z+reach)
	if f.corners.Empty() {
		return 0, false
	}
	cells := f.corners
	cells.MinColumn, cells.MinRow = cells.MinColumn-1, cells.MinRow-1
	cells = overlap(cells, m.whole())
	work = (cells.MaxColumn - cells.MinColumn) * (cells.MaxRow - cells.MinRow)
	if m.highest <= level && m.traitsAround(cells)&stopsSound == 0 {
		return work, false
	}
	f.stride = f.corners.MaxColumn - f.corners.MinColumn + 2*margin
	size := f.stride * (f.corners.MaxRow - f.corners.MinRow + 2*margin)
	f.closed = resized(f.closed, size)
	fill(f.closed, true) // which keeps a noise on the map
	var all traits
	m.eachTile(cells, func(index int, part geom.Span) {
		for row := part.MinRow; row < part.MaxRow; row++ {
			closed := f.closed[f.index(part.MinColumn, row):f.index(part.MaxColumn, row)]
			for i := range closed {
				t := *m.tiles[index].cell(part.MinColumn+i, row)
				closed[i], all = t&stopsSound != 0, all|t
			}
		}
	})
	muffled = all&stopsSound != 0
	f.surveyHills(m, cells, level)
	muffled = muffled || f.isHilly
	if muffled {
		f.reset(size)
	}
	return work, muffled
}

// reset marks every corner as not reached. The margin's ways are 0, so no step
// improves on them.
func (f *field) reset(size int) {
	f.round, f.ways = 0, resized(f.ways, size)
	clear(f.ways)
	for row := f.corners.MinRow; row < f.corners.MaxRow; row++ {
		fill(f.ways[f.index(f.corners.MinColumn, row):f.index(f.corners.MaxColumn, row)], math.Inf(1))
	}
	for i, d := range directions {
		f.strides[i] = d.x + d.z*f.stride
	}
}

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}

func resized[T any](s []T, size int) []T { return slices.Grow(s[:0], size)[:size] }

// pinched reports whether two closed cells touch at a corner and nowhere else.
func (f *field) pinched(corner int) bool {
	a, b, c, d := f.closed[corner], f.closed[corner-1], f.closed[corner-f.stride], f.closed[corner-f.stride-1]
	return a == d && b == c && a != b
}

// flood finds every way from the corners offered so far up to a length, and returns how many
// corners it reached.
func (f *field) flood(reach float64) (work int) {
	for ; ; f.round++ {
		if len(f.queue[0])+len(f.queue[1])+len(f.queue[2])+len(f.queue[3]) == 0 {
			if len(f.later) == 0 || f.later[0].way >= min(reach, farthest) {
				f.later = f.later[:0]
				return work
			}
			f.round = int64(f.later[0].way)
		}
		bucket := &f.queue[f.round&3]
		for len(f.later) > 0 && f.later[0].way < float64(f.round+1) {
			*bucket = append(*bucket, f.later.take())
		}
		for _, v := range *bucket {
			if v.way != f.ways[v.corner] || v.way >= reach || f.pinched(int(v.corner)) {
				continue
			}
			work++
			if f.isHilly {
				f.expandAmongHills(v)
			} else {
				f.expand(v)
			}
		}
		*bucket = (*bucket)[:0]
	}
}

func (f *field) offer(corner int, way float64) {
	if way >= f.ways[corner] {
		return
	}
	f.ways[corner] = way
	if v := (visit{int32(corner), anyHeading, way}); way < float64(f.round+4) {
		f.queue[int64(way)&3] = append(f.queue[int64(way)&3], v)
	} else {
		f.later.add(v)
	}
}
