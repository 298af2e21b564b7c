package navcore

import "github.com/npchost/npchost/abi/geom"

// costSlack, in search units, is what rounding may add to the cost of a line.
const costSlack = 2

// waypoint is a point on a path and the cost of the path up to it.
type waypoint struct {
	point geom.Vec3
	cost  float64
}

// smooth replaces stretches of the path through turns by straight lines that are
// allowed and cost no more. It adds to f.points and returns their cost.
func (f *Finder) smooth(req *resolvedRequest, turns []int32) float64 {
	f.listWaypoints(req, turns)
	f.waypoints = f.shorten(req, f.waypoints)
	// The first pass tends to overshoot corners, and leaves points to spare.
	if len(f.waypoints) > 2 {
		f.waypoints = f.shorten(req, f.waypoints)
	}
	for _, w := range f.waypoints {
		f.addPoint(w.point)
	}
	return f.waypoints[len(f.waypoints)-1].cost
}

// listWaypoints lists the start, the middle of each cell of the path, and the end. A
// body of any clearance can walk from each to the next.
func (f *Finder) listWaypoints(req *resolvedRequest, turns []int32) {
	g := f.grid
	at, cost := req.start, g.costToCenter(req.from, req.start)
	f.waypoints = append(f.waypoints[:0], waypoint{point: req.from}, waypoint{g.center(at), cost})
	column, row := g.place(at)
	for _, turn := range turns[1:] {
		toColumn, toRow := g.place(turn)
		d := direction(toColumn-column, toRow-row)
		for at != turn {
			next := at + g.offsets[d]
			cost += float64(moveCost(g.cellCost(at), g.cellCost(next), d))
			at, column, row = next, column+stepX[d], row+stepZ[d]
			p := g.layout.Center(int(column), int(row))
			p.Y = g.height(at)
			f.waypoints = append(f.waypoints, waypoint{p, cost})
		}
	}
	f.waypoints = append(f.waypoints, waypoint{req.to, cost + g.costToCenter(req.to, req.goal)})
	req.work += effort(len(f.waypoints)) * node / 4
}

// shorten keeps some of the waypoints, in the same memory.
func (f *Finder) shorten(req *resolvedRequest, waypoints []waypoint) []waypoint {
	kept, anchor := waypoints[:1], waypoints[0]
	for i := 0; i < len(waypoints)-1; {
		ahead, cost := f.farthest(req, anchor, waypoints[i+1:])
		i += 1 + ahead
		anchor = waypoints[i]
		kept = append(kept, waypoint{anchor.point, kept[len(kept)-1].cost + cost})
	}
	return kept
}

// farthest returns the index of a distant point that a line from the anchor may
// lead to, and that line's cost. It doubles its reach and then narrows down, so
// that the work stays in proportion to the length of the line.
func (f *Finder) farthest(req *resolvedRequest, anchor waypoint, ahead []waypoint) (good int, cost float64) {
	g := f.grid
	from, bad := g.locate(anchor.point), len(ahead)
	cost = ahead[0].cost - anchor.cost
	try := func(i int) {
		direct, ok := g.walkLine(from, g.locate(ahead[i].point), req.clearance, &req.work)
		if ok && (g.uniform() || direct <= ahead[i].cost-anchor.cost+float64(costSlack*(i+1))) {
			good, cost = i, direct
		} else {
			bad = i
		}
	}
	// On uneven ground a whole line may be cheap although its first part is not.
	if anchor.cost == 0 && len(ahead) > 1 && !g.uniform() {
		try(len(ahead) - 1)
	}
	for limit := bad; bad == limit && good < limit-1; {
		try(min(2*good+2, limit-1))
	}
	for bad-good > 1+good/16 {
		try((good + bad) / 2)
	}
	return good, cost
}
