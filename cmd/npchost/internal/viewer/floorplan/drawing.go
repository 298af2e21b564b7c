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
	FarWall        // the same, away from the floor's ground
)

// Drawing is one floor from above.
type Drawing struct {
	// Kinds and Heights have an entry for each pixel of [Building.Layout]. With no surface under
	// the cut, the height is -Inf.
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
	d := &Drawing{Kinds: make([]Kind, b.pixels.len()), Heights: make([]float64, b.pixels.len())}
	gaps := c.gaps()
	d.section(c)
	isOpen := d.flood(c, gaps)
	for pixel, g := range gaps {
		p := b.pixels.middle(pixel)
		p.Y = float64(g.below)
		isNear := c.isNear[c.squareOf(pixel)]
		// Under an engine's mesh, the ground itself may face down.
		isCeiling := g.facesDown && (!isNear || math.Abs(float64(g.cut)-eyes-p.Y) > 0.75)
		isSolid := d.Kinds[pixel] == Wall || !isOpen[pixel] && !math.IsInf(float64(g.above), 1)
		isLevel := g.below == gaps[max(pixel-b.pixels.Columns-1, 0)].below || g.below == gaps[min(pixel+b.pixels.Columns+1, len(gaps)-1)].below
		switch d.Heights[pixel] = p.Y; {
		case isSolid && isNear:
			d.Kinds[pixel] = Wall
		case isSolid:
			d.Kinds[pixel] = FarWall
		case math.IsInf(p.Y, -1):
		case isOpen[pixel] && !isCeiling && c.shows(p, isLevel):
			d.Kinds[pixel] = Ground
		default:
			d.Kinds[pixel] = Elsewhere
		}
	}
	for i := range b.ground.Len() {
		outline := b.ground.Outline(i)
		if slices.ContainsFunc(outline, func(p geom.Vec3) bool { return c.shows(p, true) }) {
			d.Polygons = append(d.Polygons, outline)
		}
	}
	return d
}

// squareOf allows for the last pixels, which may reach past the coarse lattice.
func (b *Building) squareOf(pixel int) int { return max(b.coarse.at(b.pixels.middle(pixel)), 0) }

// gap is the height of the cut at a pixel, and of the nearest surface each way.
type gap struct {
	below, cut, above float32
	// facesDown is about the surface below.
	facesDown bool
}

// joins reports whether the cut steps from one pixel to the next without passing through a surface.
func (g gap) joins(next gap) bool {
	return max(g.below, next.below) <= min(g.cut, next.cut) && min(g.above, next.above) >= max(g.cut, next.cut)
}

// isHiddenBy lets a top win over an underside in the same place.
func (g gap) isHiddenBy(y float32, facesDown bool) bool {
	const same = 0.005
	switch {
	case facesDown == g.facesDown:
		return y > g.below
	case facesDown:
		return y > g.below+same
	}
	return y > g.below-same
}

func (c *cut) gaps() []gap {
	gaps, far := make([]gap, c.pixels.len()), float32(math.Inf(1))
	for pixel := range gaps {
		gaps[pixel] = gap{-far, float32(c.heights[c.squareOf(pixel)]), far, false}
	}
	for _, t := range c.triangles {
		u, v := t[1].Sub(t[0]), t[2].Sub(t[0])
		facesDown := u.Z*v.X < u.X*v.Z
		for pixel, height := range c.pixels.under(t) {
			if g, y := &gaps[pixel], float32(height); y > g.cut && y < g.above {
				g.above = y
			} else if y <= g.cut && g.isHiddenBy(y, facesDown) {
				g.below, g.facesDown = y, facesDown
			}
		}
	}
	return gaps
}

// section cuts each triangle at every height that the cut has, and keeps the parts where it has it.
func (d *Drawing) section(c *cut) {
	distinct := slices.Compact(slices.Sorted(slices.Values(c.heights)))
	for _, t := range c.triangles {
		lowest, _ := slices.BinarySearch(distinct, min(t[0].Y, t[1].Y, t[2].Y))
		for _, y := range distinct[lowest:] {
			from, to, crosses := cross(t, [3]float64{t[0].Y - y, t[1].Y - y, t[2].Y - y})
			if !crosses {
				break
			}
			d.addWall(c, from, to, y)
		}
	}
}

// addWall marks the pixels, without a gap, where the cut has a line's height. It keeps the parts that are near the ground.
func (d *Drawing) addWall(c *cut, from, to geom.Vec3, y float64) {
	pixels := c.pixels
	from, to, isOver := pixels.clip(from, to)
	if !isOver {
		return
	}
	pieces, isDrawing := math.Ceil(2*from.Distance(to)/pixels.CellSize), false
	for i := range int(pieces) {
		start, end := from.Lerp(to, float64(i)/pieces), from.Lerp(to, float64(i+1)/pieces)
		middle, wasDrawing := start.Lerp(end, 0.5), isDrawing
		pixel := pixels.at(middle)
		isCut := pixel >= 0 && c.heights[c.squareOf(pixel)] == y
		if isCut {
			d.Kinds[pixel] = Wall
		}
		if isDrawing = isCut && c.isNear[c.squareOf(pixel)]; !isDrawing {
			continue
		}
		if !wasDrawing {
			d.Walls = append(d.Walls, [2]geom.Vec3{start})
		}
		d.Walls[len(d.Walls)-1][1] = end
	}
}

// flood returns the pixels that no wall parts from the floor's ground. It tells inside from
// outside whichever way the triangles face.
func (d *Drawing) flood(c *cut, gaps []gap) (isOpen []bool) {
	isOpen = make([]bool, len(d.Kinds))
	var front []int
	enter := func(pixel int) {
		if pixel >= 0 && !isOpen[pixel] && d.Kinds[pixel] != Wall {
			isOpen[pixel], front = true, append(front, pixel)
		}
	}
	for _, s := range c.walked {
		enter(c.pixels.at(s.Vec3))
	}
	for ; len(front) > 0; front = front[1:] {
		for next := range c.pixels.beside(front[0]) {
			if gaps[front[0]].joins(gaps[next]) {
				enter(next)
			}
		}
	}
	return isOpen
}
