package floorplan

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// Kind is what a pixel shows.
type Kind byte

// The kinds of pixel.
const (
	Nothing   Kind = iota
	Ground         // of this floor, or of stairs that lead from it
	Elsewhere      // a surface of another floor, or one that walls shut off
	Wall           // the cut goes through something solid
)

// Drawing is one floor from above.
type Drawing struct {
	// Kinds and Heights have an entry for each pixel of [Building.Layout].
	Kinds   []Kind
	Heights []float64
	// Walls holds the lines in which triangles meet the cut.
	Walls [][2]geom.Vec3
	// Polygons holds the outlines of the navigation mesh on this floor.
	Polygons [][]geom.Vec3
}

// Draw draws one of [Building.Floors].
func (b *Building) Draw(floor int) *Drawing {
	c := b.cutOf(floor)
	d := &Drawing{Kinds: make([]Kind, b.pixels.len())}
	isCovered := d.lookDown(c)
	d.section(c)
	isOpen := d.flood(c)
	for pixel, y := range d.Heights {
		switch {
		case d.Kinds[pixel] == Wall:
		case !isOpen[pixel] && isCovered[pixel]:
			d.Kinds[pixel] = Wall
		case math.IsInf(y, -1):
		case isOpen[pixel] && c.shows(b.coarse.at(b.pixels.middle(pixel)), y):
			d.Kinds[pixel] = Ground
		default:
			d.Kinds[pixel] = Elsewhere
		}
	}
	for i := range b.ground.Len() {
		outline := b.ground.Outline(i)
		if slices.ContainsFunc(outline, func(p geom.Vec3) bool { return c.shows(b.coarse.at(p), p.Y) }) {
			d.Polygons = append(d.Polygons, outline)
		}
	}
	return d
}

// lookDown finds the highest surface under the cut, and returns which pixels have one over it.
func (d *Drawing) lookDown(c *cut) (isCovered []bool) {
	d.Heights, isCovered = slices.Repeat([]float64{math.Inf(-1)}, c.pixels.len()), make([]bool, c.pixels.len())
	limits := make([]float64, c.pixels.len())
	for pixel := range limits {
		limits[pixel] = c.heightOver(c.ground[max(c.coarse.at(c.pixels.middle(pixel)), 0)])
	}
	for _, t := range c.triangles {
		for pixel, y := range c.pixels.under(t) {
			if y > limits[pixel] {
				isCovered[pixel] = true
			} else if y > d.Heights[pixel] {
				d.Heights[pixel] = y
			}
		}
	}
	return isCovered
}

// section cuts each triangle at every height that the cut has, and keeps the parts where it has it.
func (d *Drawing) section(c *cut) {
	heights := make([]float64, len(c.ground))
	for square, y := range c.ground {
		heights[square] = c.heightOver(y)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(heights)))
	for _, t := range c.triangles {
		lowest, _ := slices.BinarySearch(distinct, min(t[0].Y, t[1].Y, t[2].Y))
		for _, y := range distinct[lowest:] {
			from, to, crosses := cross(t, [3]float64{t[0].Y - y, t[1].Y - y, t[2].Y - y})
			if !crosses {
				break
			}
			d.addWall(c.pixels, from, to, func(p geom.Vec3) bool {
				square := c.coarse.at(p)
				return square >= 0 && heights[square] == y
			})
		}
	}
}

// addWall adds the parts of a line that pass a test, and marks their pixels without a gap.
func (d *Drawing) addWall(pixels lattice, from, to geom.Vec3, keeps func(geom.Vec3) bool) {
	from, to, isOver := pixels.clip(from, to)
	if !isOver {
		return
	}
	pieces, isDrawing := math.Ceil(2*from.Distance(to)/pixels.CellSize), false
	for i := range int(pieces) {
		start, end := from.Lerp(to, float64(i)/pieces), from.Lerp(to, float64(i+1)/pieces)
		middle, wasDrawing := start.Lerp(end, 0.5), isDrawing
		pixel := pixels.at(middle)
		if isDrawing = pixel >= 0 && keeps(middle); !isDrawing {
			continue
		}
		if !wasDrawing {
			d.Walls = append(d.Walls, [2]geom.Vec3{start})
		}
		d.Walls[len(d.Walls)-1][1], d.Kinds[pixel] = end, Wall
	}
}

// flood returns the pixels that no wall parts from the floor's ground. It tells inside from
// outside whichever way the triangles face.
func (d *Drawing) flood(c *cut) (isOpen []bool) {
	isOpen = make([]bool, len(d.Kinds))
	var front []int
	enter := func(pixel int) {
		if pixel >= 0 && !isOpen[pixel] && d.Kinds[pixel] != Wall {
			isOpen[pixel], front = true, append(front, pixel)
		}
	}
	for _, p := range c.walked {
		enter(c.pixels.at(p))
	}
	for ; len(front) > 0; front = front[1:] {
		for next := range c.pixels.beside(front[0]) {
			enter(next)
		}
	}
	return isOpen
}
