package mesh

import (
	"cmp"
	"math"
	"slices"
)

// cell is a convex piece of open ground: a polygon, or what a door has left of one.
type cell struct {
	gates []gate
	// edges is the outline, split so that each part has one neighbour or none.
	edges   []edge
	polygon int32
	// isCut means that the cell is a polygon for which its pieces stand.
	isCut   bool
	pieces  []int32
	outline outline
	extent
}

// wall is where an edge with no neighbour leads.
const wall = -1

// edge runs from its start to the next edge's.
type edge struct {
	start Point
	to    int32
}

// gate is a way out of a cell: an edge with a neighbour, or the start of a link.
type gate struct {
	to int32 // a cell, or a link's polygon
	// row has its distances from the landmarks, or is noRow. They were measured at anchor,
	// in metres along the gate from its middle.
	row         int32
	middle      Point
	half        float64
	along       Point // from right to left
	anchor      float64
	link        *link
	left, right Point
}

const noRow = -1

// stitch is how far apart two sides may lie, in metres, and still be one.
const stitch = 1e-3

// sewer joins a cell to its neighbours.
type sewer struct {
	seams []seam
	edges []edge
	gates []gate
}

// seam is the part of a side that another cell shares.
type seam struct {
	from, until float64 // along the side
	start, end  Point
	to          int32
}

// sew gives a cell its edges and gates, but for those of links.
func (s *sewer) sew(g *Ground, id int32, candidates []int32) {
	c := &g.cells[id]
	s.edges, s.gates = s.edges[:0], s.gates[:0]
	for i, a := range c.outline {
		b := c.outline[(i+1)%len(c.outline)]
		s.findSeams(g, id, a, b, candidates)
		at, reached := a, 0.0
		for _, m := range s.seams {
			if m.until < reached+stitch {
				continue
			}
			if m.from > reached+stitch {
				s.edges = append(s.edges, edge{at, wall})
				at = m.start
			}
			s.edges = append(s.edges, edge{at, m.to})
			s.addGate(at, m.end, m.to)
			at, reached = m.end, m.until
		}
		if at != b {
			s.edges = append(s.edges, edge{at, wall})
		}
	}
	// New slices, since the old ones may be the mesh's own.
	c.edges, c.gates = slices.Clone(s.edges), slices.Clone(s.gates)
}

func (s *sewer) addGate(right, left Point, to int32) {
	if last := len(s.gates) - 1; last >= 0 && s.gates[last].to == to && s.gates[last].left == right {
		right, s.gates = s.gates[last].right, s.gates[:last]
	}
	across := left.minus(right)
	s.gates = append(s.gates, gate{
		to: to, row: noRow, left: left, right: right,
		middle: right.plus(across.times(0.5)), half: float64(across.length() / 2), along: across.unit(),
	})
}

// findSeams lists in order the sides of other cells that run back along the side from a to b.
func (s *sewer) findSeams(g *Ground, id int32, a, b Point, candidates []int32) {
	s.seams = s.seams[:0]
	length, along, area := a.distance(b), b.minus(a).unit(), extentOf(a, b).grown(stitch)
	for _, other := range candidates {
		o := &g.cells[other]
		if other == id || !o.overlaps(&area) {
			continue
		}
		for i, end := range o.outline {
			start := o.outline[(i+1)%len(o.outline)]
			m := seam{from: along.dot(start.minus(a)), until: along.dot(end.minus(a)), start: start, end: end, to: other}
			if m.from > length-stitch || m.until < stitch || m.until-m.from < stitch {
				continue
			}
			if m.from < stitch {
				m.from, m.start = 0, a
			}
			if m.until > length-stitch {
				m.until, m.end = length, b
			}
			theirs := end.minus(start).unit()
			isOnBoth := func(p Point) bool {
				return math.Abs(along.cross(p.minus(a))) <= stitch && math.Abs(theirs.cross(p.minus(start))) <= stitch
			}
			if middle := m.start.plus(m.end).times(0.5); isOnBoth(m.start) && isOnBoth(m.end) && math.Abs(g.height(id, middle)-g.height(other, middle)) <= g.seam {
				s.seams = append(s.seams, m)
			}
		}
	}
	slices.SortStableFunc(s.seams, func(m, n seam) int { return cmp.Compare(m.from, n.from) })
}
