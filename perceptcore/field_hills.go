package perceptcore

import (
	"container/heap"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// surveyHills notes how far the open cells of a span stand above a level, if any do.
func (f *field) surveyHills(m *Map, cells geom.Span, level float64) {
	f.isHilly = false
	if m.highest <= level {
		return
	}
	f.hills = resized(f.hills, len(f.closed))
	clear(f.hills)
	m.eachOpenCell(cells, func(column, row int) {
		if above := m.ground.at(row*m.layout.Columns+column) - level; above > 0 {
			f.hills[f.index(column, row)], f.isHilly = float64(above*m.cellsPerMetre), true
		}
	})
}

// height returns the lowest height at which sound passes a corner. It does not squeeze
// between two cells that touch only there.
func (f *field) height(corner int) float64 {
	if !f.isHilly {
		return 0
	}
	top := func(cell int) float64 {
		if f.closed[cell] {
			return farthest
		}
		return f.hills[cell]
	}
	a, b, c, d := top(corner), top(corner-1), top(corner-f.stride), top(corner-f.stride-1)
	switch {
	case max(a, d) < min(b, c):
		return min(b, c)
	case max(b, c) < min(a, d):
		return min(a, d)
	}
	return min(a, b, c, d)
}

// expandAmongHills steps from a corner through each open cell that it touches. Among hills a
// shortest way may turn anywhere.
func (f *field) expandAmongHills(v visit) {
	for _, dz := range [2]int{-f.stride, f.stride} {
		for _, dx := range [2]int{-1, 1} {
			if cell := int(v.corner) + min(dx, 0) + min(dz, 0); !f.closed[cell] {
				f.climbAcross(v, cell, dx, dz)
			}
		}
	}
}

// climbAcross steps along a cell's two edges, over its diagonal, and by a knight's move through
// it and the next.
func (f *field) climbAcross(v visit, cell, dx, dz int) {
	f.climb(v, int(v.corner)+dx+dz, math.Sqrt2, cell, cell)
	for _, along := range [2]int{dx, dz} {
		f.climb(v, int(v.corner)+along, 1, cell, cell)
		if !f.closed[cell+along] {
			f.climb(v, int(v.corner)+dx+dz+along, sqrt5, cell, cell+along)
		}
	}
}

// climb steps to a corner over the higher of two cells, and pays for going up and down.
func (f *field) climb(v visit, to int, length float64, cell, next int) {
	if v.way+length >= f.ways[to] {
		return
	}
	start, end := f.height(int(v.corner)), f.height(to)
	top := max(f.hills[cell], f.hills[next], start, end)
	f.offer(to, v.way+hypot(length, (top-start)+(top-end)))
}

// visits is a heap with the shortest way first.
type visits []visit

func (h visits) Len() int           { return len(h) }
func (h visits) Less(i, j int) bool { return h[i].way < h[j].way }
func (h visits) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }

// Push and Pop pass no visit, since an interface would allocate it.
func (h *visits) Push(any) {}

func (h *visits) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

func (h *visits) add(v visit) {
	*h = append(*h, v)
	heap.Push(h, nil)
}

func (h *visits) take() visit {
	first := (*h)[0]
	heap.Pop(h)
	return first
}
