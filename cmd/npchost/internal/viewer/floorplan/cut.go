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
	// longestFlight and longestLanding are how far stairs are followed out of a floor, and how
	// far over level ground between two flights, in metres.
	longestFlight, longestLanding = 15, 3
)

// cut is the surface at which a floor is cut through. It follows the ground up and down.
type cut struct {
	*Building
	Floor
	// ground is the height of the floor's nearest ground, for each coarse square.
	ground []float64
	// stairs has the height, at and beside them, of the stairs that lead out of the floor.
	stairs map[int]float64
	// walked holds a point of the floor's ground for each square that has some.
	walked []geom.Vec3
}

// spot is a sample in its square.
type spot struct {
	square int
	sample
}

func (b *Building) cutOf(index int) *cut {
	c := &cut{Building: b, Floor: b.Floors[index], stairs: map[int]float64{}}
	var own []spot
	for square, s := range b.all {
		switch last := len(own) - 1; {
		case !c.owns(s.Y):
		case last < 0 || own[last].square != square:
			own = append(own, spot{square, s})
		case s.island >= own[last].island:
			own[last].sample = s
		}
	}
	c.spread(own)
	if index > 0 {
		c.climb(own, b.Floors[index-1].Height+0.05, c.From)
	}
	if index+1 < len(b.Floors) {
		c.climb(own, c.To, b.Floors[index+1].Height-0.05)
	}
	return c
}

// spread gives every square the height of the nearest ground, and of the higher if two are as near.
func (c *cut) spread(own []spot) {
	c.ground = slices.Repeat([]float64{c.Height}, c.coarse.len())
	reached := make([]int, c.coarse.len()) // in which round
	var front []int
	for _, s := range own {
		c.ground[s.square], reached[s.square] = s.Y, 1
		front, c.walked = append(front, s.square), append(c.walked, s.Vec3)
	}
	for i := 0; i < len(front); i++ {
		square := front[i]
		for next := range c.coarse.beside(square) {
			if reached[next] == 0 {
				reached[next], c.ground[next], front = reached[square]+1, c.ground[square], append(front, next)
			} else if reached[next] > reached[square] {
				c.ground[next] = max(c.ground[next], c.ground[square])
			}
		}
	}
	// Away from its ground, the cut stays under the floor above.
	for square, round := range reached {
		if round > 3 {
			c.ground[square] = min(c.ground[square], max(c.To-eyes, c.Height))
		}
	}
}

// climb follows stairs and ramps out of the floor, between two heights.
func (c *cut) climb(own []spot, low, high float64) {
	type walk struct {
		spot
		before        int
		length, level float64
	}
	var walks []walk
	for _, s := range own {
		walks = append(walks, walk{spot: s})
	}
	taken := map[int]bool{}
	for i := 0; i < len(walks); i++ {
		from := walks[i]
		for square, s := range c.steps(from.square, from.sample) {
			next := walk{spot{square, s}, i, from.length + c.coarse.CellSize, 0}
			if math.Abs(s.Y-from.Y) < 0.1*c.coarse.CellSize {
				next.level = from.level + c.coarse.CellSize
			}
			if !taken[square] && s.Y >= low && s.Y < high && next.length <= longestFlight && next.level <= longestLanding {
				taken[square], walks = true, append(walks, next)
			}
		}
	}
	// Level ground is a landing only if the stairs go on after it.
	leadsOn := make([]bool, len(walks))
	for i := len(walks) - 1; i >= len(own); i-- {
		w := walks[i]
		if w.level > 0 && !leadsOn[i] {
			continue
		}
		leadsOn[w.before] = true
		c.walked, c.stairs[w.square] = append(c.walked, w.Vec3), w.Y
		for next := range c.coarse.beside(w.square) {
			if _, isStairs := c.stairs[next]; !isStairs {
				c.stairs[next] = w.Y
			}
		}
	}
	for square, y := range c.stairs {
		c.ground[square] = max(c.ground[square], y)
	}
}

// heightOver returns where ground of a height is cut. Large squares need more, to clear a slope.
func (c *cut) heightOver(y float64) float64 {
	return float64(rungOf(y))*rung + max(eyes, c.coarse.CellSize*1.3)
}

// shows reports whether a surface in a square is of this floor or its stairs.
func (c *cut) shows(square int, y float64) bool {
	if c.owns(y) {
		return true
	}
	stairs, found := c.stairs[square]
	isOtherFloor := func(f Floor) bool { return math.Abs(f.Height-y) < 0.05 }
	return found && math.Abs(y-stairs) <= c.coarse.CellSize*1.5 && !slices.ContainsFunc(c.Floors, isOtherFloor)
}
