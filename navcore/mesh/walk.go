package mesh

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// track is where a straight walk has ended.
type track struct {
	cell  int32
	cells int
	// arrived is false if a wall was in the way. It then runs along a side, and was met at end.
	arrived   bool
	end, side Point
}

// walk goes from a point of a cell straight toward another point.
func (g *Ground) walk(id int32, from, to Point) track {
	t := track{cell: id, end: from}
	heading := to.minus(from)
	for nudged, passed := false, int32(wall); ; t.cells++ {
		c := &g.cells[t.cell]
		exit, a, b := c.exit(from, heading)
		if exit == nil {
			// The line only grazes the cell, as when it runs along a side.
			if t.arrived = c.holds(to); t.arrived || nudged {
				break
			}
			from, nudged = c.outline.inward(t.end, inset/100), true
			heading, passed = to.minus(from), wall
			continue
		}
		side := b.minus(a)
		if t.arrived = side.cross(to.minus(a)) >= -1e-9; t.arrived {
			break
		}
		t.end = from.plus(heading.times(clamp(a.minus(from).cross(side)/heading.cross(side), 0, 1)))
		if exit.to == wall {
			t.side = side
			break
		}
		// Slivers can lead round in a ring. Looking back to ever rarer cells finds any ring, at
		// a step that does not depend on how many cells earlier blocks have left behind.
		if t.cells&(t.cells-1) == 0 {
			passed = t.cell
		}
		if t.cell = exit.to; t.cell == passed {
			break
		}
	}
	if t.arrived {
		t.end = to
	}
	return t
}

// exit returns the edge by which a line leaves a cell, and its ends.
func (c *cell) exit(from, heading Point) (_ *edge, right, left Point) {
	before := &c.edges[len(c.edges)-1]
	wasLeft := heading.cross(before.start.minus(from)) > 0
	for i := range c.edges {
		e := &c.edges[i]
		isLeft := heading.cross(e.start.minus(from)) > 0
		if isLeft && !wasLeft {
			return before, before.start, e.start
		}
		before, wasLeft = e, isLeft
	}
	return nil, right, left
}

// grip is how far off the mesh a body may be and still walk as if it were on it.
const grip = 0.02

// CanWalkStraight reports whether a straight walk from one point ends at another, on its floor.
func (g *Ground) CanWalkStraight(from, to geom.Vec3) bool {
	start, found := g.nearest(from, grip, nil)
	if !found || !geom.InRange(to) {
		return false
	}
	t := g.walk(start.cell, start.Point, pointOf(to))
	return t.arrived && math.Abs(g.height(t.cell, t.end)-to.Y) <= underfoot
}

// Slide returns where a body ends that is pushed toward a point, along any walls that it
// meets. One that is off the mesh is pushed onto it first.
func (g *Ground) Slide(from, to geom.Vec3) geom.Vec3 {
	start, found := g.nearest(from, NearestReach, nil)
	if !found || !geom.InRange(to) {
		return from
	}
	at, id, goal := start.Point, start.cell, pointOf(to)
	if off, push := at.distance(pointOf(from)), from.Distance(to); off > push+grip {
		return from.Lerp(start.position(), push/off)
	}
	const mostWalls = 3
	for range mostWalls {
		t := g.walk(id, at, goal)
		if at, id = t.end, t.cell; t.arrived {
			break
		}
		along := t.side.unit()
		rest := along.times(along.dot(goal.minus(at)))
		at = g.cells[id].outline.inward(at, inset/100)
		if rest.dot(pointOf(to).minus(start.Point)) <= 0 {
			break
		}
		goal = at.plus(rest)
	}
	return at.at(g.height(id, at))
}

// HeightAfter returns the height of the ground where a straight walk ends.
func (g *Ground) HeightAfter(from, to geom.Vec3) float64 {
	to.Y = from.Y
	if from.DistanceSquared(to) <= underfoot*underfoot {
		if g.mesh.buckets.staysLevel(to) {
			return to.Y
		}
		if at, found := g.mesh.under(to, underfoot); found {
			return at.y
		}
	}
	bare := &g.mesh.bare
	if start, found := bare.nearest(from, NearestReach, nil); found {
		t := bare.walk(start.cell, start.Point, pointOf(to))
		to.Y = bare.height(t.cell, t.end)
		if t.arrived {
			return to.Y
		}
	}
	at, _ := bare.NearestFit(to, NearestReach)
	return at.Y
}
