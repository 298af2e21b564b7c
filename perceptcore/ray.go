package perceptcore

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// Obstacle is the kind of thing that stopped a ray.
type Obstacle uint8

// The kinds of obstacle.
const (
	ByNothing Obstacle = iota
	ByWall             // a cell with endless cover, smoke included, or a triangle steeper than 45°
	ByCover            // a cell's low cover
	ByGround
	ByBlocker
	ByCeiling // a flat triangle met from below
)

// String returns "nothing", "wall", "cover", "ground", "blocker" or "ceiling".
func (o Obstacle) String() string {
	return nameOf(uint8(o), "nothing", "wall", "cover", "ground", "blocker", "ceiling")
}

func nameOf(value uint8, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return "unknown"
}

// Hit is what a ray met.
type Hit struct {
	Blocked bool
	// At is where a blocked ray stopped, and By is what stopped it.
	At geom.Vec3
	By Obstacle
	// Cells is how many cells the ray looked at, as a measure of work. In a
	// [Scenery] it counts the tree's nodes, triangles and boxes.
	Cells int
}

// Ray follows a straight line of sight. Each cell is a solid column up to its
// ground plus its cover, and outside the map there is nothing.
//
// A ray that only touches a face, an edge or a top passes, but not between two
// columns that touch each other. A ray with no length on the ground passes. One
// with a coordinate that is NaN or beyond 1e12 is blocked, by nothing.
func (m *Map) Ray(from, to geom.Vec3) Hit {
	var r ray
	if !r.castSight(m, from, to) {
		return Hit{Cells: r.cells}
	}
	if r.cells == 0 {
		return Hit{Blocked: true}
	}
	p := r.from.Lerp(r.to, r.stop.t)
	at := geom.Vec3{
		X: m.layout.Origin.X + float64(p.X*m.layout.CellSize),
		Y: p.Y,
		Z: m.layout.Origin.Z + float64(p.Z*m.layout.CellSize),
	}
	return Hit{Blocked: true, At: at, By: m.obstacleAt(r.stop.column, r.stop.row, p.Y), Cells: r.cells}
}

// isOpenCountry reports whether nothing on the tiles round a short line of sight could block it.
func (m *Map) isOpenCountry(from, to geom.Vec3) bool {
	const screens, longest = lowCover | fullCover | blockerCover, 2 * tileSide
	x, z := m.local(from.X, from.Z)
	if !(x >= 0 && z >= 0 && x < float64(m.layout.Columns) && z < float64(m.layout.Rows)) || m.tileAt(int(x), int(z)).all&screens != 0 {
		return false
	}
	endX, endZ := m.local(to.X, to.Z)
	if !(math.Abs(endX-x) < longest && math.Abs(endZ-z) < longest && from.Y >= m.highest && to.Y >= m.highest && from.Y+to.Y < farthest) {
		return false
	}
	column, row, endColumn, endRow := int(x), int(z), int(endX), int(endZ)
	around := geom.Span{MinColumn: min(column, endColumn) - 1, MinRow: min(row, endRow) - 1, MaxColumn: max(column, endColumn) + 2, MaxRow: max(row, endRow) + 2}
	return m.traitsAround(overlap(around, m.whole()))&screens == 0
}

// castSight reports whether a line of sight is blocked.
func (r *ray) castSight(m *Map, from, to geom.Vec3) bool {
	if !usable(from) || !usable(to) {
		return true
	}
	r.m, r.low = m, from.Y
	if to.Y < from.Y {
		r.low = to.Y
	}
	r.solid = lowCover | fullCover | blockerCover
	if r.low < m.highest {
		r.solid |= otherGround
	}
	if r.low < m.ground.usual {
		r.solid |= usualGround
	}
	r.from.X, r.from.Z = m.local(from.X, from.Z)
	r.to.X, r.to.Z = m.local(to.X, to.Z)
	r.from.Y, r.to.Y = from.Y, to.Y
	return r.cast()
}

// top returns the height up to which a cell stops the ray.
func (r *ray) top(column, row int) float64 {
	m := r.m
	t := m.traitsAt(column, row) & r.solid
	switch {
	case t == 0:
		return math.Inf(-1)
	case t&(fullCover|stopsSound) != 0:
		return math.Inf(1)
	}
	index, cover := row*m.layout.Columns+column, 0.0
	if t&lowCover != 0 {
		cover = m.cover.at(index)
	}
	if t&blockerCover != 0 {
		cover = max(cover, m.tileAt(column, row).tallestBlocker(column, row))
	}
	return m.ground.at(index) + cover
}

// obstacleAt names what fills a cell at a height that is not above its top.
func (m *Map) obstacleAt(column, row int, y float64) Obstacle {
	t, index := m.traitsAt(column, row), row*m.layout.Columns+column
	above := y - m.ground.at(index)
	switch {
	case t&fullCover != 0:
		return ByWall
	case above < -slack || t&(lowCover|blockerCover) == 0:
		return ByGround
	case t&lowCover != 0 && (t&blockerCover == 0 || above <= m.cover.at(index)+slack):
		return ByCover
	}
	return ByBlocker
}
