package navcore

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// This file answers a widened grid's questions. Points are on the level, and lengths in its cells.

// centerPasses reports whether a body with no width could walk a line.
func (w *wide) centerPasses(from, to gridPoint, work *effort) bool {
	_, ok := w.level.walkLine(from, to, w.level.margin(), work)
	return ok
}

// isInView reports whether no wall and no ledge lies between two points.
func (w *wide) isInView(a, b gridPoint, work *effort) bool {
	return w.centerPasses(a, b, work) && (!w.level.oneWay || w.centerPasses(b, a, work))
}

// walkLine is [Grid.walkLine], with the cost in the level's units.
func (w *wide) walkLine(from, to gridPoint, radius float64, work *effort) (cost float64, ok bool) {
	cost, ok = w.level.walkLine(from, to, w.level.margin(), work)
	return cost, ok && w.level.sweeps(from, to, radius, false, work) && (!w.level.oneWay || w.centerPasses(to, from, work))
}

// pushOut moves a point away from the obstacles within a radius, if there is room beside it.
func (w *wide) pushOut(s gridPoint, radius float64) (_ gridPoint, fits bool) {
	const mostPushes = 6
	for range mostPushes {
		if w.level.closed.has(s.cell) {
			break
		}
		obstacle, distance := w.level.nearestObstacle(s, radius)
		switch {
		case distance >= radius-float64(w.level.margin()/2):
			return s, true
		case distance < w.level.tolerance:
			s = w.level.intoCell(s, int(s.x), int(s.z))
		default:
			scale := radius / distance
			s = w.level.pointAt(obstacle.x+float64((s.x-obstacle.x)*scale), obstacle.z+float64((s.z-obstacle.z)*scale))
		}
	}
	return s, false
}

// nearEnough is how far a body may have to keep from a point in a corner.
func (w *wide) nearEnough() float64 { return float64(math.Sqrt2*w.radius) + w.spacing }

// fitBeside returns the place where a body fits that has been pushed clear from a point.
func (w *wide) fitBeside(s gridPoint, radius float64, work *effort) (_ gridPoint, fits bool) {
	*work += effort(min(float64(radius*radius)+2, geom.MaxSide)) * node
	fit, fits := w.pushOut(s, radius)
	return fit, fits && (fit == s || s.distanceSquared(fit) <= w.nearEnough()*w.nearEnough() && w.isInView(s, fit, work))
}

// nearestNode returns the nearest open node within reach that passes a test, or offGrid.
func (g *Grid) nearestNode(s gridPoint, reach float64, work *effort, accepts func(at int32, place gridPoint) bool) int32 {
	w := g.wide
	best, least := int32(offGrid), reach
	if !(math.Abs(s.x) < 2*geom.MaxSide && math.Abs(s.z) < 2*geom.MaxSide) {
		return best
	}
	middleColumn, middleRow := int(math.Round((s.x-w.first)/w.spacing)), int(math.Round((s.z-w.first)/w.spacing))
	for ring := 0; (float64(ring)-0.5)*w.spacing < least && ring <= max(g.layout.Columns, g.layout.Rows); ring++ {
		*work += effort(ring) * node / 2
		for dx, dz := range ringOffsets(ring) {
			column, row := middleColumn+dx, middleRow+dz
			if !g.openCell(column, row) {
				continue
			}
			place := w.node(column, row)
			if distance := math.Sqrt(s.distanceSquared(place)); distance < least && accepts(g.index(column, row), place) {
				best, least = g.index(column, row), distance
			}
		}
	}
	return best
}

func (g *Grid) nodeInView(s gridPoint, reach float64, work *effort) int32 {
	return g.nearestNode(s, reach, work, func(_ int32, place gridPoint) bool { return g.wide.isInView(s, place, work) })
}

// nodeBeside returns a near node that a body can walk straight to, or offGrid.
func (g *Grid) nodeBeside(s gridPoint, radius float64, work *effort) int32 {
	const reach = 2
	return g.nearestNode(s, reach, work, func(_ int32, place gridPoint) bool {
		_, ok := g.wide.walkLine(s, place, radius, work)
		return ok
	})
}

// wayOut returns the node that a body makes for from where it does not fit, or offGrid.
func (g *Grid) wayOut(s gridPoint, reach float64, work *effort) int32 {
	if g.wide.level.closed.has(s.cell) {
		return g.nearestNode(s, reach, work, func(int32, gridPoint) bool { return true })
	}
	return g.nodeInView(s, reach, work)
}

func (g *Grid) nearestWideFit(p geom.Vec3, radius float64, work *effort) (geom.Vec3, bool) {
	w := g.wide
	given := w.level.locate(p)
	s := w.level.ontoGrid(given)
	if w.level.closed.has(s.cell) {
		if open := w.level.searchOutward(s, w.level.margin(), work); open.cell != offGrid {
			s = open
		}
	}
	switch fit, fits := w.fitBeside(s, radius, work); {
	case fits && fit == given:
		return geom.Vec3{X: p.X, Y: w.level.height(fit.cell), Z: p.Z}, true
	case fits:
		return w.level.position(fit), true
	}
	if at := g.wayOut(s, nearestReach+w.nearEnough(), work); at != offGrid {
		return g.center(at), true
	}
	return p, false
}

// resolveWide settles the ends of a request, and joins each to a node.
func (g *Grid) resolveWide(req *resolvedRequest, to geom.Vec3) {
	w := g.wide
	if !w.level.IsOpen(req.from) {
		req.from, _ = g.nearestFit(req.from, req.clearance, &req.work)
	}
	start := w.level.locate(req.from)
	if w.level.closed.has(start.cell) {
		return
	}
	if req.start = g.nodeBeside(start, req.clearance, &req.work); req.start == offGrid {
		req.start = g.wayOut(start, fitReach+w.radius, &req.work)
	}
	if req.start == offGrid {
		return
	}
	req.from.Y = w.level.height(start.cell)
	goal := w.level.locate(to)
	if fit, fits := w.fitBeside(goal, req.clearance, &req.work); fits {
		req.goal = g.nodeBeside(fit, req.clearance, &req.work)
		if g.reachable(req.start, req.goal, &req.work) {
			req.status = Found
			req.to, _ = g.nearestFit(to, req.clearance, &req.work)
			return
		}
		if fit == goal && req.goal != offGrid {
			return
		}
	}
	req.goal = g.nearestNode(goal, nearestReach+w.nearEnough(), &req.work, func(at int32, place gridPoint) bool {
		return g.reachable(req.start, at, &req.work) && (w.level.closed.has(goal.cell) || w.isInView(place, goal, &req.work))
	})
	if req.goal != offGrid {
		req.status, req.to = Nearest, g.center(req.goal)
	}
}

// slide is [Grid.Slide]. It moves in short steps, each pushed back out of the obstacles.
func (w *wide) slide(from, to geom.Vec3, radius float64) geom.Vec3 {
	var work effort
	start, goal := w.level.locate(from), w.level.locate(to)
	if _, ok := w.walkLine(start, goal, radius, &work); ok {
		to.Y = w.level.height(goal.cell)
		return to
	}
	at, length := start, math.Sqrt(start.distanceSquared(goal))
	if !w.level.closed.has(start.cell) && length > 0 && geom.Finite(length) {
		travel := min(length, float64(w.level.layout.Columns+w.level.layout.Rows))
		steps := math.Ceil(travel / max(radius/4, 1./16))
		scale := travel / length / steps
		for moved := true; moved && steps > 0; steps-- {
			at, moved = w.slideOneStep(at, float64((goal.x-start.x)*scale), float64((goal.z-start.z)*scale), radius)
		}
	}
	if at != start {
		return w.level.position(at)
	}
	from.Y = w.level.Ground(from)
	return from
}

// slideOneStep tries a shorter step if one does not fit, or is made longer by a corner.
func (w *wide) slideOneStep(from gridPoint, dx, dz, radius float64) (_ gridPoint, moved bool) {
	var work effort
	if _, room := w.level.nearestObstacle(from, radius); room < radius-w.level.margin() {
		radius = room
	}
	longest := math.Sqrt(float64(dx*dx)+float64(dz*dz)) + w.level.margin()
	for _, share := range [...]float64{1, 0.8, 0.4, 0.1} {
		next, fits := w.pushOut(w.level.pointAt(from.x+float64(dx*share), from.z+float64(dz*share)), radius)
		if distance := math.Sqrt(from.distanceSquared(next)); fits && distance <= longest && w.isInView(from, next, &work) {
			return next, distance > w.level.margin()
		}
	}
	return from, false
}
