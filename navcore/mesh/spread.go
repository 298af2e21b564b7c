package mesh

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// view is how a spreading search came into a cell: from its last corner, between two more.
type view struct {
	stamp  uint32
	isDone bool
	// key is the least walk to the circle through the cell.
	key float64
	corner
	// left and right are from the corner. Where one is zero, that side is free.
	left, right Point
}

// corner is a bend of a walk, and the length of the walk up to it.
type corner struct {
	Point
	walked float64
}

func (c corner) to(p Point) corner { return corner{p, c.walked + c.distance(p)} }

// cornerFor returns the last bend on the way to a point of the cell.
func (v *view) cornerFor(p Point) corner {
	switch way := p.minus(v.Point); {
	case v.left.cross(way) > 0:
		return v.to(v.plus(v.left))
	case v.right.cross(way) < 0:
		return v.to(v.plus(v.right))
	}
	return v.corner
}

// through returns the view into the cell beyond a gate.
func (v *view) through(g *gate) view {
	next := view{corner: v.cornerFor(g.left)}
	if next.corner != v.cornerFor(g.right) {
		next.corner = v.corner
	}
	next.left, next.right = g.left.minus(next.Point), g.right.minus(next.Point)
	if next.corner == v.corner {
		if v.left.cross(next.left) > 0 {
			next.left = v.left
		}
		if v.right.cross(next.right) < 0 {
			next.right = v.right
		}
	}
	if next.right.cross(next.left) < 0 { // the gate faces away
		return view{corner: next.to(g.nearest(next.Point))}
	}
	return next
}

func (g *gate) nearest(p Point) Point {
	return g.middle.plus(g.along.times(clamp(g.along.dot(p.minus(g.middle)), -g.half, g.half)))
}

// spreading is Dijkstra's search over cells, drawn toward a circle. The places of each cell wait
// in a heap of their own until no nearer one can turn up.
type spreading struct {
	navcore.Spread
	ground        *Ground
	views         []view
	stamp         uint32
	cells, nearby heap
	places        []place
	// work counts quarters of a node.
	work int
}

// Spread visits the places that a request asks for, those with about the shortest walk first,
// until visit returns false. It returns the work done.
func (f *Finder) Spread(g *Ground, r navcore.Spread, visit func(geom.Vec3) bool) (nodes int) {
	s := &f.spreading
	from, found := g.nearest(r.From, NearestReach, nil)
	if !found {
		return 1
	}
	s.begin(g, r)
	s.enter(from.cell, view{corner: corner{Point: from.Point}})
	s.offer(from.cell, from.Point)
	for len(s.cells)+len(s.nearby) > 0 {
		if len(s.cells) > 0 && s.work/4 < r.MaxNodes && (len(s.nearby) == 0 || s.cells[0].cost < s.nearby[0].cost) {
			s.expand(s.cells.pop())
			continue
		}
		if len(s.nearby) == 0 {
			break
		}
		next := s.places[s.nearby.pop()]
		if !visit(next.at(g.height(next.cell, next.Point))) {
			break
		}
	}
	return s.work / 4
}

func (s *spreading) begin(g *Ground, r navcore.Spread) {
	s.stamp++
	if len(s.views) < len(g.cells) || s.stamp == 0 {
		s.views, s.stamp = make([]view, len(g.cells)+len(g.cells)/8), 1
	}
	s.Spread, s.ground, s.work = r, g, 16
	s.cells, s.nearby, s.places = s.cells[:0], s.nearby[:0], s.places[:0]
}

// slack allows for walks being overrated.
const slack = 1.1

func (s *spreading) enter(id int32, v view) {
	if known := &s.views[id]; v.key <= s.MaxWalk*slack && (known.stamp != s.stamp || !known.isDone && v.key < known.key) {
		v.stamp = s.stamp
		*known = v
		s.cells.push(queue(id, v.key))
	}
}

func (s *spreading) expand(id int32) {
	v, c := &s.views[id], &s.ground.cells[id]
	if v.isDone {
		return
	}
	v.isDone = true
	center := pointOf(s.Center)
	for i := range c.gates {
		through := &c.gates[i]
		to := s.ground.beyond(through)
		if to == wall || s.views[to].stamp == s.stamp && s.views[to].isDone {
			continue
		}
		s.work += 4
		var next view
		if l := through.link; l != nil {
			next.corner = corner{pointOf(l.To), v.cornerFor(through.middle).to(through.middle).walked + l.cost}
			next.key = next.walked + max(next.distance(center)-s.Radius, 0)
		} else {
			next = v.through(through)
			door := through.nearest(next.Point)
			next.key = next.cornerFor(door).to(door).walked + max(through.nearest(center).distance(center)-s.Radius, 0)
		}
		s.enter(to, next)
	}
	if area := (extent{center, center}).grown(s.Radius); c.overlaps(&area) {
		s.offerOpenGround(id, area)
		s.offerWalls(id)
	}
}

// offerOpenGround uses one lattice for all cells, which has the circle's centre in it.
func (s *spreading) offerOpenGround(id int32, area extent) {
	c, center := &s.ground.cells[id], pointOf(s.Center)
	low := Point{max(c.low.X, area.low.X), max(c.low.Z, area.low.Z)}.minus(center).times(1 / s.OpenSpacing)
	high := Point{min(c.high.X, area.high.X), min(c.high.Z, area.high.Z)}.minus(center).times(1 / s.OpenSpacing)
	for z := math.Ceil(low.Z); z <= high.Z && s.work/4 < s.MaxNodes; z++ {
		for x := math.Ceil(low.X); x <= high.X && s.work/4 < s.MaxNodes; x++ {
			s.work++
			if p := center.plus(Point{x, z}.times(s.OpenSpacing)); c.outline.holds(p) {
				s.offer(id, p)
			}
		}
	}
}

func (s *spreading) offerWalls(id int32) {
	const offWall = 0.02
	c := &s.ground.cells[id]
	for i, e := range c.edges {
		if e.to != wall {
			continue
		}
		side := c.edges[(i+1)%len(c.edges)].start.minus(e.start)
		count, inward := math.Floor(side.length()/s.Spacing+0.75), Point{-side.Z, side.X}.unit().times(offWall)
		for n := 0.5; n < count && s.work/4 < s.MaxNodes; n++ {
			s.work++
			if p := e.start.plus(side.times(n / count)).plus(inward); c.outline.holds(p) {
				s.offer(id, p)
			}
		}
	}
}

func (s *spreading) offer(id int32, p Point) {
	if p.distance(pointOf(s.Center)) > s.Radius {
		return
	}
	s.work += 2
	if walked := s.views[id].cornerFor(p).to(p).walked; walked <= s.MaxWalk*slack {
		s.nearby.push(queue(int32(len(s.places)), walked))
		s.places = append(s.places, place{Point: p, cell: id})
	}
}
