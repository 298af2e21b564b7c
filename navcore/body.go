package navcore

import (
	"iter"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// fitReach is how many cells away [Grid.NearestFit] looks.
const fitReach = 32

// margin is a distance in cells that keeps a point in its cell despite rounding.
func (t *terrain) margin() float64 { return float64(16 * t.tolerance) }

// clearance returns how many cells a body keeps from walls.
func (g *Grid) clearance(radius float64) float64 {
	most := 0.5
	if g.wide != nil {
		g, most = g.wide.level, g.wide.radius
	}
	if cells := radius / g.layout.CellSize; cells > g.margin() {
		return min(cells, most)
	}
	return g.margin()
}

func (s gridPoint) distanceSquared(to gridPoint) float64 {
	return geom.XZ(s.x, s.z).DistanceSquared(geom.XZ(to.x, to.z))
}

// ontoGrid returns the nearest point that is on the grid. NaN counts as low.
func (t *terrain) ontoGrid(s gridPoint) gridPoint {
	if s.cell != offGrid {
		return s
	}
	limit := func(value float64, cells int) float64 {
		if value > 0 {
			return min(value, float64(cells)-t.margin())
		}
		return 0
	}
	x, z := limit(s.x, t.layout.Columns), limit(s.z, t.layout.Rows)
	return gridPoint{x, z, t.index(int(x), int(z))}
}

// intoCell returns the nearest point that is in a cell.
func (t *terrain) intoCell(s gridPoint, column, row int) gridPoint {
	x, z, m := float64(column), float64(row), t.margin()
	return gridPoint{min(max(s.x, x+m), x+1-m), min(max(s.z, z+m), z+1-m), t.index(column, row)}
}

// fit moves a point within its open cell until it is clear of closed ones. With a
// clearance of at most half a cell, only the nearest three can be too near.
func (g *Grid) fit(s gridPoint, clearance float64) gridPoint {
	if g.moves[s.cell] == allMoves {
		return s
	}
	cornerX, cornerZ := math.Floor(s.x+0.5), math.Floor(s.z+0.5)
	sideX, sideZ := int32(1), int32(1)
	if cornerX <= s.x {
		sideX = -1
	}
	if cornerZ <= s.z {
		sideZ = -1
	}
	x, z := math.Abs(s.x-cornerX), math.Abs(s.z-cornerZ)
	near := clearance - float64(g.tolerance/2)
	wallX, wallZ := g.closed.has(s.cell+sideX), g.closed.has(s.cell+sideZ*g.stride)
	switch {
	case wallX && x < near || wallZ && z < near:
		if wallX {
			x = max(x, clearance)
		}
		if wallZ {
			z = max(z, clearance)
		}
	case float64(x*x)+float64(z*z) < float64(near*near) && g.closed.has(s.cell+sideX+sideZ*g.stride):
		x, z = max(x, g.margin()), max(z, g.margin())
		scale := clearance / math.Sqrt(float64(x*x)+float64(z*z))
		x, z = max(float64(x*scale), g.margin()), max(float64(z*scale), g.margin())
	default:
		return s
	}
	return gridPoint{cornerX - float64(float64(sideX)*x), cornerZ - float64(float64(sideZ)*z), s.cell}
}

// NearestFit returns the nearest place where a body fits, with Y on the ground. A
// point on an open cell stays on that cell, or on a widened grid in view of it, and one off
// the grid is first brought to the edge. It returns p and false if no cell within 32 is open,
// if a wide body fits nowhere within about 3 cells of that, or if x or z
// is not finite.
func (g *Grid) NearestFit(p geom.Vec3, radius float64) (geom.Vec3, bool) {
	var work effort
	return g.nearestFit(p, g.clearance(radius), &work)
}

func (g *Grid) nearestFit(p geom.Vec3, clearance float64, work *effort) (geom.Vec3, bool) {
	if !geom.Finite(p.X) || !geom.Finite(p.Z) {
		return p, false
	}
	if g.wide != nil {
		return g.nearestWideFit(p, clearance, work)
	}
	given := g.locate(p)
	s := g.ontoGrid(given)
	if g.closed.has(s.cell) {
		s = g.searchOutward(s, clearance, work)
	} else {
		s = g.fit(s, clearance)
	}
	switch {
	case s.cell == offGrid:
		return p, false
	case s == given:
		return geom.Vec3{X: p.X, Y: g.height(s.cell), Z: p.Z}, true
	}
	if cleared := g.position(s); g.locate(cleared).cell == s.cell {
		return cleared, true
	}
	return g.position(g.intoCell(s, int(s.x), int(s.z))), true
}

// searchOutward looks at ever wider rings of cells round a closed one.
func (g *Grid) searchOutward(s gridPoint, clearance float64, work *effort) gridPoint {
	best, least := gridPoint{cell: offGrid}, math.Inf(1)
	for cellsAway := 1; cellsAway <= fitReach && float64((cellsAway-1)*(cellsAway-1)) < least; cellsAway++ {
		*work += effort(cellsAway) * node
		for dx, dz := range ringOffsets(cellsAway) {
			column, row := int(s.x)+dx, int(s.z)+dz
			if !g.openCell(column, row) {
				continue
			}
			*work += node / 2
			candidate := g.fit(g.intoCell(s, column, row), clearance)
			if distance := s.distanceSquared(candidate); distance < least {
				best, least = candidate, distance
			}
		}
	}
	return best
}

// ringOffsets yields, row by row, the cells that are some columns or rows from a middle one.
func ringOffsets(away int) iter.Seq2[int, int] {
	return func(yield func(dx, dz int) bool) {
		for dz := -away; dz <= away; dz++ {
			step := 2 * away
			if dz == -away || dz == away {
				step = 1
			}
			for dx := -away; dx <= away; dx += step {
				if !yield(dx, dz) {
					return
				}
			}
		}
	}
}

func (g *Grid) openCell(column, row int) bool {
	return uint(column) < uint(g.layout.Columns) && uint(row) < uint(g.layout.Rows) && !g.closed.has(g.index(column, row))
}

// Slide moves a body toward a point as far as the rules allow, along any wall or
// cliff that it meets, and returns where it ends, with Y on the ground. A body
// that is not on an open cell stays where it is: see [Grid.NearestFit].
func (g *Grid) Slide(from, to geom.Vec3, radius float64) geom.Vec3 {
	if g.wide != nil {
		return g.wide.slide(from, to, g.clearance(radius))
	}
	a, b := g.locate(from), g.locate(to)
	if g.moves[a.cell]&g.moves[b.cell] == allMoves && math.Abs(b.x-a.x) < 1 && math.Abs(b.z-a.z) < 1 {
		to.Y = g.height(b.cell)
		return to
	}
	if clearance := g.clearance(radius); !g.withinCell(a, b, clearance) {
		var work effort
		if _, ok := g.walkLine(a, b, clearance, &work); !ok {
			if end := g.slideInSteps(a, b, clearance); end.cell != offGrid {
				return g.position(end)
			}
			from.Y = g.Ground(from)
			return from
		}
	}
	to.Y = g.height(b.cell)
	return to
}

// withinCell reports whether two points share an open cell and keep away from each
// side of it that may have a wall beyond it or at its end.
func (g *Grid) withinCell(a, b gridPoint, clearance float64) bool {
	moves := g.moves[a.cell]
	if a.cell != b.cell || moves == 0 {
		return false
	}
	sides := moves & 0xf
	corners := sides & (sides>>1 | sides<<3) &^ (moves >> firstDiagonal)
	mayHaveWall := ^sides | corners | corners<<1 | corners>>3
	x, z, far := float64(int32(a.x)), float64(int32(a.z)), 1-clearance
	return (mayHaveWall&(1<<east) == 0 || a.x-x <= far && b.x-x <= far) &&
		(mayHaveWall&(1<<south) == 0 || a.z-z <= far && b.z-z <= far) &&
		(mayHaveWall&(1<<west) == 0 || a.x-x >= clearance && b.x-x >= clearance) &&
		(mayHaveWall&(1<<north) == 0 || a.z-z >= clearance && b.z-z >= clearance)
}

// slideInSteps moves in short steps, each pushed back out of the walls. It returns a
// point off the grid if the body cannot move at all.
func (g *Grid) slideInSteps(from, to gridPoint, clearance float64) gridPoint {
	end := gridPoint{cell: offGrid}
	length := math.Sqrt(from.distanceSquared(to))
	if g.closed.has(from.cell) || !(length > 0 && geom.Finite(length)) {
		return end
	}
	travel := min(length, float64(g.layout.Columns+g.layout.Rows))
	steps := math.Ceil(travel / max(clearance/2, 1./16))
	scale := travel / length / steps
	dx, dz := float64((to.x-from.x)*scale), float64((to.z-from.z)*scale)
	for range int(steps) {
		next := g.slideOneStep(from, dx, dz, max(g.wallDistance(from, clearance), g.margin()))
		if from.distanceSquared(next) <= float64(g.tolerance*g.tolerance) {
			break
		}
		from, end = next, next
	}
	return end
}

// slideOneStep takes one step. Being pushed off a corner can make a step longer, and
// then a shorter one is tried.
func (g *Grid) slideOneStep(from gridPoint, dx, dz, clearance float64) gridPoint {
	longest := math.Sqrt(float64(dx*dx)+float64(dz*dz)) + float64(2*g.margin())
	for range 6 {
		if next := g.fit(g.moveUpToEdge(from, dx, dz), clearance); from.distanceSquared(next) <= longest*longest {
			return next
		}
		dx, dz = float64(dx*0.9), float64(dz*0.9)
	}
	return from
}

// wallDistance returns the distance to the nearest closed cell, if that is below limit.
func (g *Grid) wallDistance(s gridPoint, limit float64) float64 {
	room := limit
	for d, offset := range &g.offsets {
		if g.closed.has(s.cell + offset) {
			room = min(room, s.distanceToCell(int32(s.x)+stepX[d], int32(s.z)+stepZ[d]))
		}
	}
	if room >= limit-g.margin() {
		return limit
	}
	return room
}

// moveUpToEdge moves by less than a cell, and stops at any edge that cannot be crossed.
func (g *Grid) moveUpToEdge(s gridPoint, dx, dz float64) gridPoint {
	column, row := int32(s.x), int32(s.z)
	to := gridPoint{x: s.x + dx, z: s.z + dz}
	overX, overZ := int32(math.Floor(to.x))-column, int32(math.Floor(to.z))-row
	for _, over := range [...][2]int32{{overX, overZ}, {overX, 0}, {0, overZ}} {
		if over != [2]int32{} && g.canMove(s.cell, direction(over[0], over[1])) {
			column, row = column+over[0], row+over[1]
			break
		}
	}
	return g.intoCell(to, int(column), int(row))
}

// HeightAfter returns the height of the ground where a walk ends. A grid has one floor, so
// the start plays no part.
func (g *Grid) HeightAfter(_, to geom.Vec3) float64 { return g.Ground(to) }
