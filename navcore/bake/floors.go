package bake

import (
	"math"
	"slices"
)

// floors is each place in a tile where a body could stand, and its neighbours.
type floors struct {
	frame frame
	// first is the index of each cell's lowest floor, and has one more entry for the end.
	first []int32
	// list is in order of row, column and height. Floor 0 stands for none.
	list []floor
}

type floor struct {
	y, ceiling int32
	// beside holds the neighbours toward +x, +z, -x and -z.
	beside [4]int32
	x, z   int16
	// clearance is twice the distance to the nearest edge, in cells. Once the floors are
	// eroded, it is 0 for those that are too near.
	clearance uint8
	// traced has a bit for each side that is part of a loop.
	traced uint8
	layer  int32
}

// The directions of [floor.beside].
const (
	east = iota
	south
	west
	north
)

func (f *floors) find(s *solids, m *measures) {
	side := s.frame.side()
	f.frame, f.list = s.frame, append(f.list[:0], floor{})
	f.first = slices.Grow(f.first[:0], side*side+1)[:side*side+1]
	for z := range side {
		for x := range side {
			cell := z*side + x
			f.first[cell] = int32(len(f.list))
			tread, isCeiling := int32(nowhere), false
			for at := s.lowest[cell]; at != 0; at = s.spans[at].next {
				solid, ceiling := &s.spans[at], int32(math.MaxInt32/2)
				if solid.next != 0 {
					ceiling = s.spans[solid.next].bottom
				}
				// A surface that faces down is ground too, unless someone can stand under it.
				if tread = max(tread, solid.tread); !isCeiling {
					tread = max(tread, solid.underside)
				}
				// A kerb's upright face is walked over, since it is within a step of a tread.
				hasRoom := solid.top-tread <= m.step && ceiling-solid.top >= m.headroom
				if isCeiling = hasRoom; hasRoom && !s.isBuried(solid) {
					f.list = append(f.list, floor{y: solid.top, ceiling: ceiling, x: int16(x), z: int16(z)})
				}
			}
			f.first[cell+1] = int32(len(f.list))
			if x > 0 {
				f.connect(cell, cell-1, west, m)
			}
			if z > 0 {
				f.connect(cell, cell-side, north, m)
			}
		}
	}
	f.markEdges(m.steepest)
}

// isBuried reports whether a span's top is the inside of a box that stands on the ground:
// it has the box's underside on it, and above it is a lid with none.
func (s *solids) isBuried(solid *span) bool {
	lid := &s.spans[solid.next]
	return solid.underside >= solid.top-5 && solid.next != 0 && lid.underside == nowhere && lid.tread != nowhere
}

// connect joins the floors of two cells that a body can step between.
func (f *floors) connect(cell, other, direction int, m *measures) {
	back := direction ^ 2
	for i := f.first[cell]; i < f.first[cell+1]; i++ {
		a := &f.list[i]
		for j := f.first[other]; j < f.first[other+1]; j++ {
			b := &f.list[j]
			if max(a.y-b.y, b.y-a.y) <= m.step && min(a.ceiling, b.ceiling)-max(a.y, b.y) >= m.headroom && b.beside[back] == 0 {
				a.beside[direction], b.beside[back] = j, i
				break
			}
		}
	}
}

// markEdges gives no clearance to the floors that lack a neighbour, or that are part of a
// cliff made of small steps.
func (f *floors) markEdges(steepest int32) {
	for i := range f.list {
		a := &f.list[i]
		if b := a.beside; b[east] != 0 && b[south] != 0 && b[west] != 0 && b[north] != 0 {
			alongX, alongZ := f.list[b[east]].y-f.list[b[west]].y, f.list[b[south]].y-f.list[b[north]].y
			if max(alongX, -alongX, alongZ, -alongZ) <= steepest {
				a.clearance = math.MaxUint8
			}
		}
	}
}

// measureClearance finds how far each floor is from an edge. A diagonal counts as one and a half.
func (f *floors) measureClearance() {
	list := f.list
	spread := func(a *floor, first, second int) {
		if a.clearance == 0 {
			return
		}
		p, q := &list[a.beside[first]], &list[a.beside[second]]
		least := min(int(a.clearance), int(p.clearance)+2, int(q.clearance)+2)
		if corner := p.beside[second]; corner != 0 {
			least = min(least, int(list[corner].clearance)+3)
		}
		if corner := q.beside[first^2]; corner != 0 {
			least = min(least, int(list[corner].clearance)+3)
		}
		a.clearance = uint8(least)
	}
	for i := range list {
		spread(&list[i], west, north)
	}
	for i := len(list) - 1; i > 0; i-- {
		spread(&list[i], east, south)
	}
}

// erode takes away the floors within some cells of an edge, but for those that are spared.
func (f *floors) erode(cells int, spared []int32) {
	for _, at := range spared {
		f.list[at].clearance = math.MaxUint8
	}
	for i := range f.list {
		if int(f.list[i].clearance) < 2*cells {
			f.list[i].clearance = 0
		}
	}
}

// isOwn reports whether a floor is left after erosion, and lies inside the tile's border.
func (f *floors) isOwn(a *floor) bool {
	return a.clearance != 0 && uint(int(a.x)-f.frame.border) < tileSide && uint(int(a.z)-f.frame.border) < tileSide
}
