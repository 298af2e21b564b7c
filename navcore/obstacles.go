package navcore

import (
	"iter"
	"math"
)

// box is a rectangle, in cells. As an obstacle it is a closed cell, or a ledge, which has no area.
type box struct{ left, top, right, bottom float64 }

func (b box) grown(by float64) box { return box{b.left - by, b.top - by, b.right + by, b.bottom + by} }

func (b box) isLedge() bool { return b.left == b.right || b.top == b.bottom }

func (b box) nearest(s gridPoint) gridPoint {
	return gridPoint{x: min(max(s.x, b.left), b.right), z: min(max(s.z, b.top), b.bottom)}
}

func (b box) distance(s gridPoint) float64 { return math.Sqrt(s.distanceSquared(b.nearest(s))) }

// distanceFromLine is for a line that does not cross the box.
func (b box) distanceFromLine(from, to gridPoint) float64 {
	least := min(from.distanceSquared(b.nearest(from)), to.distanceSquared(b.nearest(to)))
	dx, dz, squared := to.x-from.x, to.z-from.z, from.distanceSquared(to)
	for _, corner := range [...][2]float64{{b.left, b.top}, {b.right, b.top}, {b.left, b.bottom}, {b.right, b.bottom}} {
		x, z := corner[0]-from.x, corner[1]-from.z
		if along := float64(x*dx) + float64(z*dz); along > 0 && along < squared {
			across := float64(x*dz) - float64(z*dx)
			least = min(least, across*across/squared)
		}
	}
	return math.Sqrt(least)
}

// isLedge reports whether the edge between two cells of ground cannot be crossed both ways.
func (t *terrain) isLedge(a, b int32) bool {
	return !t.solid.has(a) && !t.solid.has(b) && (!t.canStep(a, b) || !t.canStep(b, a))
}

// obstaclesIn yields the ledges, and the closed cells beside open ones, that may touch an area.
func (g *Grid) obstaclesIn(area box) iter.Seq[box] {
	return func(yield func(box) bool) {
		cells := func(low, high float64, count int) (first, last int) {
			return int(max(math.Floor(low), -1)), int(min(math.Floor(high), float64(count)))
		}
		firstColumn, lastColumn := cells(area.left, area.right, g.layout.Columns)
		firstRow, lastRow := cells(area.top, area.bottom, g.layout.Rows)
		for row := firstRow; row <= lastRow; row++ {
			for column := firstColumn; column <= lastColumn; column++ {
				at, x, z := g.index(column, row), float64(column), float64(row)
				if g.closed.has(at) {
					isFace := g.openCell(column-1, row) || g.openCell(column+1, row) || g.openCell(column, row-1) || g.openCell(column, row+1)
					if isFace && !yield(box{x, z, x + 1, z + 1}) {
						return
					}
				} else if g.hasLedges && (g.isLedge(at, at+1) && !yield(box{x + 1, z, x + 1, z + 1}) ||
					g.isLedge(at, at+g.stride) && !yield(box{x, z + 1, x + 1, z + 1})) {
					return
				}
			}
		}
	}
}

// sweeps reports whether a body keeps its radius from every obstacle along a line that crosses
// none, or at least comes no nearer than it starts.
func (g *Grid) sweeps(from, to gridPoint, radius float64, overLedges bool, work *effort) bool {
	// In pieces, so that a slanting line does not look at its whole rectangle.
	pieces := math.Ceil(math.Sqrt(from.distanceSquared(to))/(float64(2*radius)+2) + 1e-9)
	dx, dz := (to.x-from.x)/pieces, (to.z-from.z)/pieces
	for piece := 0.0; piece < pieces; piece++ {
		x, z := from.x+float64(piece*dx), from.z+float64(piece*dz)
		area := box{min(x, x+dx), min(z, z+dz), max(x, x+dx), max(z, z+dz)}.grown(radius)
		*work += effort(min(area.right-area.left+1, float64(g.layout.Columns)) * min(area.bottom-area.top+1, float64(g.layout.Rows)))
		for o := range g.obstaclesIn(area) {
			*work += node / 4
			if distance := o.distanceFromLine(from, to) + g.margin(); distance < radius && distance < o.distance(from) && (!overLedges || !o.isLedge()) {
				return false
			}
		}
	}
	return true
}

// nearestObstacle returns the nearest point of any obstacle, and its distance, or else the limit.
func (g *Grid) nearestObstacle(s gridPoint, limit float64) (nearest gridPoint, distance float64) {
	distance = limit
	for o := range g.obstaclesIn(box{s.x, s.z, s.x, s.z}.grown(limit)) {
		if d := o.distance(s); d < distance {
			nearest, distance = o.nearest(s), d
		}
	}
	return nearest, distance
}
