package bake

import (
	"cmp"
	"math"
	"slices"
)

// divider cuts a layer into convex polygons. It draws a short diagonal from each corner
// that points inward, which also joins the holes to the outside.
type divider struct {
	corners []corner
	lines   []line
}

// corner starts a side of a polygon. The two sides of a diagonal are added together.
type corner struct {
	spot
	next, previous int32
	floor          int32
	isWall, isGone bool
}

func (d *divider) divide(loops []loop) (polygons [][]corner) {
	d.corners, d.lines = d.corners[:0], d.lines[:0]
	for _, l := range loops {
		first, sides := int32(len(d.corners)), l.sides(nil)
		count := int32(len(sides))
		for i, s := range sides {
			d.corners = append(d.corners, corner{
				spot: s.at(s.from).spot, floor: s.at(s.from).floor, isWall: !s.at(s.from).isOpen,
				next: first + (int32(i)+1)%count, previous: first + (int32(i)+count-1)%count,
			})
			d.lines = append(d.lines, line{s.at(s.from).spot, s.at(s.to).spot})
		}
	}
	walls := int32(len(d.corners))
	for i := int32(0); i < int32(len(d.corners)); i++ {
		for isReflex(d.arms(i)) {
			if !d.drawFrom(i) {
				break
			}
		}
	}
	d.dropNeedless(walls)
	for i := range d.corners {
		var polygon []corner
		isConvex := true
		for at := int32(i); !d.corners[at].isGone; at = d.corners[at].next {
			polygon, isConvex = append(polygon, d.corners[at]), isConvex && !isReflex(d.arms(at))
			d.corners[at].isGone = true
		}
		if len(polygon) >= 3 && isConvex {
			polygons = append(polygons, polygon)
		}
	}
	return polygons
}

// arms returns the directions in which a corner's sides leave it.
func (d *divider) arms(i int32) (out, back spot) {
	c := &d.corners[i]
	return d.corners[c.next].minus(c.spot), d.corners[c.previous].minus(c.spot)
}

func isReflex(out, back spot) bool {
	return out.cross(back) < 0 || out.cross(back) == 0 && out.dot(back) > 0
}

// opensTo reports whether a diagonal in a direction would start inside a corner, and whether
// it would make two convex corners of a reflex one.
func (d *divider) opensTo(i int32, direction spot) (inside, mends bool) {
	out, back := d.arms(i)
	first, second := out.cross(direction), direction.cross(back)
	if !isReflex(out, back) {
		return first > 0 && second > 0, false
	}
	return first > 0 || second > 0, first >= 0 && second >= 0
}

// drawFrom adds the best diagonal that starts at a corner.
func (d *divider) drawFrom(i int32) bool {
	from, best, least := d.corners[i].spot, int32(-1), int32(math.MaxInt32)
	for j := range int32(len(d.corners)) {
		to := d.corners[j].spot
		direction := to.minus(from)
		cost := direction.dot(direction)
		if cost == 0 || cost >= least {
			continue
		}
		starts, mendsStart := d.opensTo(i, direction)
		ends, mendsEnd := d.opensTo(j, from.minus(to))
		// One that mends a corner saves a polygon, which is worth a longer line.
		if !mendsStart {
			cost *= 6
		}
		if !mendsEnd {
			cost *= 3
		}
		if starts && ends && cost < least && !slices.ContainsFunc(d.lines, line{from, to}.clashes) {
			best, least = j, cost
		}
	}
	if best < 0 {
		return false
	}
	there := int32(len(d.corners))
	d.corners = append(d.corners, corner{spot: from, floor: d.corners[i].floor}, corner{spot: d.corners[best].spot, floor: d.corners[best].floor})
	beforeStart, beforeEnd := d.corners[i].previous, d.corners[best].previous
	d.chain(beforeStart, there)
	d.chain(there, best)
	d.chain(beforeEnd, there+1)
	d.chain(there+1, i)
	d.lines = append(d.lines, line{from, d.corners[best].spot})
	return true
}

func (d *divider) chain(a, b int32) { d.corners[a].next, d.corners[b].previous = b, a }

// dropNeedless takes out the diagonals without which both ends stay convex, longest first.
func (d *divider) dropNeedless(walls int32) {
	var diagonals []int32
	for i := walls; i < int32(len(d.corners)); i += 2 {
		diagonals = append(diagonals, i)
	}
	length := func(i int32) int32 {
		out, _ := d.arms(i)
		return out.dot(out)
	}
	slices.SortStableFunc(diagonals, func(a, b int32) int { return cmp.Compare(length(b), length(a)) })
	for _, i := range diagonals {
		there, back := &d.corners[i], &d.corners[i+1]
		staysConvex := func(leaving, returning int32) bool {
			_, before := d.arms(leaving)
			after, _ := d.arms(d.corners[returning].next)
			return !isReflex(after, before)
		}
		if staysConvex(i, i+1) && staysConvex(i+1, i) {
			d.chain(there.previous, back.next)
			d.chain(back.previous, there.next)
			there.isGone, back.isGone = true, true
		}
	}
}
