package floorplan

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

const (
	// eyes is how far above the ground a floor is cut, to within half a rung. It is no round
	// number, so that the cut misses the level's corners.
	eyes = 1.3873
	// surroundings is how many squares round its ground count as part of a floor.
	surroundings = 6
)

// cut is the surface at which a floor is cut through. It follows the ground up and down.
type cut struct {
	*Building
	Floor
	// heights and isNear have an entry for each coarse square.
	heights []float64
	isNear  []bool
	// stairs has the height, at and beside them, of the stairs that lead out of the floor.
	stairs map[int]float64
	// walked is the floor's ground and its stairs. Of those in one square, the last shows.
	walked []spot
}

// spot is a sample in its square.
type spot struct {
	square int
	sample
}

func (b *Building) cutOf(index int) *cut {
	c := &cut{Building: b, Floor: b.Floors[index], stairs: map[int]float64{}}
	own := b.groundOf(c.Floor)
	var down, up []spot
	if index > 0 {
		down = b.flights(own, c.Floor, b.Floors[index-1])
	}
	if index+1 < len(b.Floors) {
		up = b.flights(own, c.Floor, b.Floors[index+1])
	}
	for _, s := range slices.Concat(down, up) {
		for next := range b.coarse.beside(s.square) {
			if _, isStairs := c.stairs[next]; !isStairs {
				c.stairs[next] = s.Y
			}
		}
		c.stairs[s.square] = s.Y
	}
	c.walked = slices.Concat(down, own, up)
	c.drape(own)
	return c
}

// groundOf takes, where a floor has ground over ground, that of the larger island, and then the higher.
func (b *Building) groundOf(floor Floor) (own []spot) {
	for square, s := range b.all {
		switch last := len(own) - 1; {
		case !floor.owns(s.Y):
		case last < 0 || own[last].square != square:
			own = append(own, spot{square, s})
		case s.island >= own[last].island:
			own[last].sample = s
		}
	}
	return own
}

// drape sets the heights. Near the ground the cut clears ledges and follows the stairs. Elsewhere,
// and where that would uncover the floor above, it stays under that floor.
func (c *cut) drape(own []spot) {
	near, distances := c.nearest(c.walked)
	far, fromOwn := c.nearest(own)
	// Large squares need more room, to clear a slope.
	over := func(y float64) float64 { return float64(rungOf(y))*rung + max(eyes, c.coarse.CellSize*1.3) }
	c.heights, c.isNear = make([]float64, len(near)), make([]bool, len(near))
	for square := range near {
		y := near[square].Y
		for next := range c.coarse.beside(square) {
			if distances[next] == 0 {
				y = max(y, near[next].Y)
			}
		}
		isAbove := func(s sample) bool { return s.Y >= c.To && s.Y < over(y)+rung && !c.shows(s.Vec3, true) }
		c.isNear[square] = distances[square] <= surroundings
		if low := min(far[square].Y, max(c.To-eyes, c.Height)); !c.isNear[square] {
			y = low
		} else if slices.ContainsFunc(c.samples[square], isAbove) {
			y, c.isNear[square] = min(near[square].Y, low), fromOwn[square] <= surroundings
		}
		c.heights[square] = over(y)
	}
}

// nearest returns the nearest spot to each square, and how many squares away it is. Of spots in
// one square it takes the last.
func (b *Building) nearest(spots []spot) (points []geom.Vec3, distances []int) {
	points, distances = make([]geom.Vec3, b.coarse.len()), slices.Repeat([]int{math.MaxInt}, b.coarse.len())
	var front []int
	for _, s := range spots {
		points[s.square], distances[s.square], front = s.Vec3, 0, append(front, s.square)
	}
	for ; len(front) > 0; front = front[1:] {
		p, distance := points[front[0]], distances[front[0]]+1
		for next := range b.coarse.beside(front[0]) {
			middle := b.coarse.middle(next)
			if distances[next] > distance {
				points[next], distances[next], front = p, distance, append(front, next)
			} else if distances[next] > 0 && p.DistanceSquared(middle) < points[next].DistanceSquared(middle) {
				points[next] = p
			}
		}
	}
	return points, distances
}

// shows reports whether a surface at a point is of this floor or its stairs, which end where another floor begins.
func (c *cut) shows(p geom.Vec3, isLevel bool) bool {
	if c.owns(p.Y) {
		return true
	}
	stairs, found := c.stairs[c.coarse.at(p)]
	return found && math.Abs(p.Y-stairs) <= c.coarse.CellSize*1.5 &&
		(!isLevel || !slices.ContainsFunc(c.Floors, func(f Floor) bool { return f.isAt(p.Y) }))
}
