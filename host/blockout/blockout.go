// Package blockout builds plain levels of triangles in code, for tests and prototypes.
package blockout

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// Quad returns a face from its corners in turn. It faces up if they run from +z toward +x.
func Quad(a, b, c, d geom.Vec3) []geom.Triangle { return []geom.Triangle{{a, b, c}, {a, c, d}} }

// Ramp returns ground between two opposite corners, lower x and z first, that slopes along x.
// With both at one height it is a floor.
func Ramp(from, to geom.Vec3) []geom.Triangle {
	return Quad(from, geom.Vec3{X: from.X, Y: from.Y, Z: to.Z}, to, geom.Vec3{X: to.X, Y: to.Y, Z: from.Z})
}

// Box returns a solid between its lowest and highest corners.
func Box(low, high geom.Vec3) []geom.Triangle {
	top := Ramp(geom.Vec3{X: low.X, Y: high.Y, Z: low.Z}, high)
	bottom := Quad(low, geom.Vec3{X: high.X, Y: low.Y, Z: low.Z}, geom.Vec3{X: high.X, Y: low.Y, Z: high.Z}, geom.Vec3{X: low.X, Y: low.Y, Z: high.Z})
	return slices.Concat(top, bottom, sides(low, high))
}

func sides(low, high geom.Vec3) (faces []geom.Triangle) {
	corners := [...]geom.Vec3{low, {X: low.X, Y: low.Y, Z: high.Z}, {X: high.X, Y: low.Y, Z: high.Z}, {X: high.X, Y: low.Y, Z: low.Z}}
	up := geom.Vec3{Y: high.Y - low.Y}
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		faces = append(faces, Quad(a, b, b.Add(up), a.Add(up))...)
	}
	return faces
}

// Stairs returns solid steps that rise along x, either way, from one corner to the opposite one.
func Stairs(foot, head geom.Vec3, steps int) (faces []geom.Triangle) {
	for i := range steps {
		front, back := foot.Lerp(head, float64(i)/float64(steps)), foot.Lerp(head, float64(i+1)/float64(steps))
		faces = append(faces, Box(
			geom.Vec3{X: min(front.X, back.X), Y: foot.Y, Z: min(foot.Z, head.Z)},
			geom.Vec3{X: max(front.X, back.X), Y: back.Y, Z: max(foot.Z, head.Z)})...)
	}
	return faces
}

// wallHeight is in metres above a wall's own ground.
const wallHeight = 8

// Extrude returns a grid as triangles. Each walkable cell is ground at its height, a wall has
// only sides, and glass and deep water are holes. Smoke, cover, costs and links are left out.
func Extrude(level *host.Level) host.Geometry {
	layout, grid := level.Layout(), level.Grid()
	g := host.Geometry{MaxStep: level.Rules().MaxStep, MaxDrop: level.Rules().MaxDrop}
	half := geom.XZ(layout.CellSize, layout.CellSize).Scale(0.5)
	for i := range layout.Columns * layout.Rows {
		column, row := i%layout.Columns, i/layout.Columns
		cell, center := level.Cell(column, row), level.OnGround(layout.Center(column, row))
		low, high := center.Sub(half), center.Add(half)
		for _, step := range [...][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			low.Y = min(low.Y, level.Cell(column+step[0], row+step[1]).Height)
		}
		switch {
		case cell.Solid && cell.Opaque:
			high.Y += wallHeight
		case grid.IsOpen(center):
			g.Triangles = append(g.Triangles, Ramp(center.Sub(half), high)...)
		default:
			continue
		}
		if low.Y < high.Y {
			g.Triangles = append(g.Triangles, sides(low, high)...)
		}
	}
	return g
}
