package navcore

import "github.com/npchost/npchost/abi/geom"

// costSlack, in search units, is what rounding may add to the cost of a line.
const costSlack = 2

// waypoint is a point on a path and the cost of the path up to it.
type waypoint struct {
	point geom.Vec3
	cost  float64
}

// smooth replaces stretches of the path in f.turns by straight lines that are
// allowed and cost no more. It fills f.points and returns their cost.
func (f *Finder) smooth(t *trip) float64 {
	f.layTrail(t)
	f.trail = f.shorten(t, f.trail)
	// The first pass tends to overshoot corners, and leaves points to spare.
	if len(f.trail) > 2 {
		f.trail = f.shorten(t, f.trail)
	}
	for _, w := range f.trail {
		f.addPoint(w.point)
	}
	return f.trail[len(f.trail)-1].cost
}

// layTrail lists the start, the middle of each cell of the path, and the end. A
// body of any clearance can walk from each to the next.
func (f *Finder) layTrail(t *trip) {
	g := f.grid
	at, cost := t.start, g.costToCenter(t.from, t.start)
	f.trail = append(f.trail[:0], waypoint{point: t.from}, waypoint{g.center(at), cost})
	column, row := g.place(at)
	for _, turn := range f.turns[1:] {
		toColumn, toRow := g.place(turn)
		d := direction(toColumn-column, toRow-row)
		for at != turn {
			next := at + g.offsets[d]
			cost += float64(moveCost(g.footing(at), g.footing(next), d))
			at, column, row = next, column+stepX[d], row+stepZ[d]
			p := g.layout.Center(int(column), int(row))
			p.Y = g.height(at)
			f.trail = append(f.trail, waypoint{p, cost})
		}
	}
	f.trail = append(f.trail, waypoint{t.to, cost + g.costToCenter(t.to, t.goal)})
	t.work += effort(len(f.trail)) * node / 4
}

// shorten keeps some of a trail's points, in the same memory.
func (f *Finder) shorten(t *trip, trail []waypoint) []waypoint {
	kept, anchor := trail[:1], trail[0]
	for i := 0; i < len(trail)-1; {
		ahead, cost := f.farthest(t, anchor, trail[i+1:])
		i += 1 + ahead
		anchor = trail[i]
		kept = append(kept, waypoint{anchor.point, kept[len(kept)-1].cost + cost})
	}
	return kept
}

// farthest returns the index of a distant point that a line from the anchor may
// lead to, and that line's cost. It doubles its reach and then narrows down, so
// that the work stays in proportion to the length of the line.
func (f *Finder) farthest(t *trip, anchor waypoint, ahead []waypoint) (good int, cost float64) {
	g := f.grid
	from, bad := g.locate(anchor.point), len(ahead)
	cost = ahead[0].cost - anchor.cost
	try := func(i int) {
		direct, ok := g.walkLine(from, g.locate(ahead[i].point), t.clearance, &t.work)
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
