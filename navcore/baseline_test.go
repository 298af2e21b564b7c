package navcore_test

import "math"

// heapAStar is the baseline: A* with the octile estimate on a binary heap with
// decrease-key, ties toward the goal, legal moves worked out beforehand, and
// scratch memory that is neither allocated nor cleared for a search.
type heapAStar struct {
	columns        int32
	offsets        [8]int32
	moves          []uint8
	costs, heights []float64 // nil on uniform ground
	nodes          []heapNode
	heap           []heapEntry
	path           []int32
	stamp          uint32
}

type heapNode struct {
	cost          float64
	parent, place int32 // place is -1 once expanded
	stamp         uint32
}

type heapEntry struct {
	total float64
	cost  float32
	cell  int32
}

func (a heapEntry) before(b heapEntry) bool {
	return a.total < b.total || a.total == b.total && a.cost > b.cost
}

func newHeapAStar(m *model, uniform bool) *heapAStar {
	a := &heapAStar{columns: int32(m.layout.Columns), moves: make([]uint8, len(m.cells)), nodes: make([]heapNode, len(m.cells))}
	for i := range m.cells {
		c := cell{i % m.layout.Columns, i / m.layout.Columns}
		for d, step := range around {
			a.offsets[d] = int32(m.index(step))
			if m.canMove(c, cell{c.x + step.x, c.z + step.z}) {
				a.moves[i] |= 1 << d
			}
		}
		if !uniform {
			a.costs, a.heights = append(a.costs, m.cost(c)), append(a.heights, m.at(c).Height)
		}
	}
	return a
}

func (a *heapAStar) find(from, to cell) float64 {
	start, goal := int32(from.z)*a.columns+int32(from.x), int32(to.z)*a.columns+int32(to.x)
	a.stamp++
	a.nodes[start] = heapNode{parent: -1, stamp: a.stamp}
	a.heap = append(a.heap[:0], heapEntry{cell: start})
	for len(a.heap) > 0 {
		at := a.pop()
		if at == goal {
			for a.path = a.path[:0]; at >= 0; at = a.nodes[at].parent {
				a.path = append(a.path, at)
			}
			return a.nodes[goal].cost
		}
		a.expand(at, int(at%a.columns)-to.x, int(at/a.columns)-to.z)
	}
	return math.Inf(1)
}

func (a *heapAStar) expand(at int32, x, z int) {
	sofar, moves := a.nodes[at].cost, a.moves[at]
	for d, offset := range &a.offsets {
		if moves>>d&1 == 0 {
			continue
		}
		next := at + offset
		n := &a.nodes[next]
		seen := n.stamp == a.stamp
		if seen && n.place < 0 {
			continue
		}
		cost := 1.0
		if d >= 4 {
			cost = math.Sqrt2
		}
		if a.costs != nil {
			cost = cost*(a.costs[at]+a.costs[next])/2 + 2*max(0, a.heights[next]-a.heights[at])
		}
		if cost += sofar; seen && cost >= n.cost {
			continue
		}
		if !seen {
			n.place, n.stamp = int32(len(a.heap)), a.stamp
			a.heap = append(a.heap, heapEntry{})
		}
		n.cost, n.parent = cost, at
		dx, dz := x+around[d].x, z+around[d].z
		dx, dz = max(dx, -dx), max(dz, -dz)
		a.rise(n.place, heapEntry{cost + float64(max(dx, dz)) + (math.Sqrt2-1)*float64(min(dx, dz)), float32(cost), next})
	}
}

func (a *heapAStar) put(i int32, e heapEntry) { a.heap[i], a.nodes[e.cell].place = e, i }

func (a *heapAStar) rise(i int32, e heapEntry) {
	for ; i > 0 && e.before(a.heap[(i-1)/2]); i = (i - 1) / 2 {
		a.put(i, a.heap[(i-1)/2])
	}
	a.put(i, e)
}

func (a *heapAStar) pop() int32 {
	size := int32(len(a.heap) - 1)
	top, last, i := a.heap[0].cell, a.heap[size], int32(0)
	for child := int32(1); child < size; child = 2*i + 1 {
		if child+1 < size && a.heap[child+1].before(a.heap[child]) {
			child++
		}
		if !a.heap[child].before(last) {
			break
		}
		a.put(i, a.heap[child])
		i = child
	}
	a.put(i, last)
	a.heap, a.nodes[top].place = a.heap[:size], -1
	return top
}
