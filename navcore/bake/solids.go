package bake

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// solids holds, for each cell of a tile, the heights that triangles pass through.
type solids struct {
	// deepest is the most spans that an insertion has passed.
	deepest int
	frame   frame
	// lowest is each cell's first span. Span 0 stands for none.
	lowest []int32
	spans  []span
	// low and high collect one row of one triangle.
	low, high []float64
}

// span is a solid stretch of one cell, in millimetres.
type span struct {
	bottom, top int32
	// tread is the top of its highest walkable triangle, and underside that of its highest
	// that would be walkable if it did not face down. Either may be nowhere.
	tread, underside int32
	next             int32
}

const nowhere = math.MinInt32 / 2

// fused is the gap under which two spans are one.
const fused = 100

func (s *solids) begin(f frame) {
	s.deepest = 0
	side := f.side()
	s.frame, s.spans = f, append(s.spans[:0], span{})
	s.lowest = slices.Grow(s.lowest[:0], side*side)[:side*side]
	clear(s.lowest)
	if len(s.low) < side {
		s.low, s.high = make([]float64, side), make([]float64, side)
	}
}

// shape is the part of a triangle between two lines of z. Its corners are in order.
type shape struct {
	corners [9]geom.Vec3
	count   int
}

func (s *shape) cut(t *geom.Triangle, from, until float64) {
	s.count = 0
	for i := range t {
		a, b := &t[i], &t[(i+1)%3]
		if a.Z >= from && a.Z <= until {
			s.add(*a)
		}
		first, second := from, until
		if a.Z > b.Z {
			first, second = until, from
		}
		for _, z := range [2]float64{first, second} {
			if a.Z < z && z < b.Z || b.Z < z && z < a.Z {
				s.add(a.Lerp(*b, (z-a.Z)/(b.Z-a.Z)))
			}
		}
	}
}

func (s *shape) add(p geom.Vec3) {
	s.corners[s.count] = p
	s.count++
}

func (s *shape) extentX() (low, high float64) {
	low, high = s.corners[0].X, s.corners[0].X
	for i := 1; i < s.count; i++ {
		if x := s.corners[i].X; x < low {
			low = x
		} else if x > high {
			high = x
		}
	}
	return low, high
}

// cellsOf returns the cells from 0 to side that a stretch lies in. One that ends on a
// cell's border stays out of the next cell, unless it has no length.
func cellsOf(low, high float64, side int) (first, last int) {
	const hair = 1e-6
	first = int(math.Floor(low + hair))
	return max(first, 0), min(max(int(math.Floor(high-hair)), first), side-1)
}

// add marks the cells that a triangle touches.
func (s *solids) add(given *geom.Triangle, leastUp float64) {
	normal := normalOf(given)
	length := normal.Length()
	if length == 0 {
		return
	}
	isTread, isUnderside := normal.Y >= float64(leastUp*length), -normal.Y >= float64(leastUp*length)
	var t geom.Triangle
	for i, p := range given {
		t[i] = geom.Vec3{X: float64(p.X/CellSize) - float64(s.frame.x), Y: p.Y, Z: float64(p.Z/CellSize) - float64(s.frame.z)}
	}
	isLevel, side := t[0].Y == t[1].Y && t[1].Y == t[2].Y, s.frame.side()
	firstRow, lastRow := cellsOf(min(t[0].Z, t[1].Z, t[2].Z), max(t[0].Z, t[1].Z, t[2].Z), side)
	var strip shape
	for row := firstRow; row <= lastRow; row++ {
		if strip.cut(&t, float64(row)-2e-6, float64(row+1)); strip.count == 0 {
			continue
		}
		low, high := strip.extentX()
		first, last := cellsOf(low, high, side)
		if first > last {
			continue
		}
		if !isLevel {
			s.measureRow(&strip, first, last)
		}
		n := span{bottom: millimetres(t[0].Y), top: millimetres(t[0].Y), tread: nowhere, underside: nowhere}
		for column := first; column <= last; column++ {
			if !isLevel {
				n.bottom, n.top = millimetres(s.low[column]), millimetres(s.high[column])
			}
			if isTread {
				n.tread = n.top
			} else if isUnderside {
				n.underside = n.top
			}
			s.insert(row*side+column, n)
		}
	}
}

// measureRow finds a strip's lowest and highest point in each cell. They lie on its sides.
func (s *solids) measureRow(strip *shape, first, last int) {
	low, high := s.low, s.high
	for column := first; column <= last; column++ {
		low[column], high[column] = math.MaxFloat64, -math.MaxFloat64
	}
	note := func(column int, y float64) {
		if y < low[column] {
			low[column] = y
		}
		if y > high[column] {
			high[column] = y
		}
	}
	const hair = 2e-6
	a := &strip.corners[strip.count-1]
	for i := range strip.count {
		b := &strip.corners[i]
		if b.X >= float64(first)-hair && b.X <= float64(last+1)+hair {
			note(min(max(int(b.X), first), last), b.Y)
		}
		left, right := a, b
		if a = b; left.X > right.X {
			left, right = right, left
		}
		if left.X == right.X {
			continue
		}
		// Where the side crosses the border between two cells, it counts for both.
		slope := (right.Y - left.Y) / (right.X - left.X)
		for x := max(int(math.Ceil(left.X)), first); x <= last+1 && float64(x) <= right.X; x++ {
			y := left.Y + float64(slope*(float64(x)-left.X))
			note(max(x-1, first), y)
			note(min(x, last), y)
		}
	}
}

// insert merges a span with those that it touches.
func (s *solids) insert(cell int, n span) {
	link, below := &s.lowest[cell], 0
	for ; *link != 0 && s.spans[*link].top+fused < n.bottom; below++ {
		link = &s.spans[*link].next
	}
	s.deepest = max(s.deepest, below)
	at := *link
	if at == 0 || s.spans[at].bottom-fused > n.top {
		n.next, *link = at, int32(len(s.spans))
		s.spans = append(s.spans, n)
		return
	}
	for other := at; other != 0 && s.spans[other].bottom-fused <= n.top; other = n.next {
		o := &s.spans[other]
		n = span{min(n.bottom, o.bottom), max(n.top, o.top), max(n.tread, o.tread), max(n.underside, o.underside), o.next}
	}
	s.spans[at] = n
}
