package bake

import (
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/mesh"
)

// frame places a tile's cells. The tile is baked with a border, so that it sees what its
// neighbours see along their common sides.
type frame struct {
	// x and z are those of the border's first cell, counted from the world's origin.
	x, z   int
	border int
}

func (f frame) side() int { return tileSide + 2*f.border }

// point returns the place in the world of a place in cells.
func (f frame) point(x, z float64) mesh.Point {
	return mesh.Point{X: float64((x + float64(f.x)) * CellSize), Z: float64((z + float64(f.z)) * CellSize)}
}

type tile struct {
	frame     frame
	triangles []int32
}

func cellOf(metres float64) int { return int(math.Floor(metres / CellSize)) }

// Bounds returns the box round some triangles, or an error if they are past the limits.
func Bounds(triangles []geom.Triangle) (box geom.Rect, _ error) {
	area := 0.0
	for i := range triangles {
		t := &triangles[i]
		if i == 0 {
			box = geom.Rect{From: t[0], To: t[0]}
		}
		for _, p := range t {
			if !(max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) <= MaxDistance) {
				return box, fmt.Errorf("the corner (%g, %g, %g) is not within %d m of the origin; check the level's scale", p.X, p.Y, p.Z, MaxDistance)
			}
			box.From = geom.Vec3{X: min(box.From.X, p.X), Y: min(box.From.Y, p.Y), Z: min(box.From.Z, p.Z)}
			box.To = geom.Vec3{X: max(box.To.X, p.X), Y: max(box.To.Y, p.Y), Z: max(box.To.Z, p.Z)}
		}
		area += coveredBy(t)
	}
	if size := box.To.Sub(box.From); max(size.X, size.Y, size.Z) > MaxSide {
		return box, fmt.Errorf("the level is %.0f by %.0f m and %.0f m high, and the limit is %d m; check its scale", size.X, size.Z, size.Y, MaxSide)
	}
	if area > MaxArea {
		return box, fmt.Errorf("the level's triangles cover %.0f square metres, and the limit is %d; check its scale", area, MaxArea)
	}
	return box, nil
}

// coveredBy returns a triangle's area as seen from above, with half a cell along each side.
func coveredBy(t *geom.Triangle) float64 {
	perimeter := t[0].Distance(t[1]) + t[1].Distance(t[2]) + t[2].Distance(t[0])
	return float64(math.Abs(normalOf(t).Y)/2) + float64(perimeter*(CellSize/2))
}

// Work returns about how many cells a bake visits at most. It is 0 for one that would be refused.
func Work(triangles []geom.Triangle, rules Rules) int64 {
	box, err := Bounds(triangles)
	if err != nil || rules.Validate() != nil {
		return 0
	}
	area := 0.0
	for i := range triangles {
		area += coveredBy(&triangles[i])
	}
	size, side := box.To.Sub(box.From), int64(frame{border: rules.measures().border}.side())
	tiles := int64(cellOf(size.X)/tileSide+1) * int64(cellOf(size.Z)/tileSide+1)
	// In a small level a tile's border adds nothing, but counting it does no harm.
	return side * side * (tiles*tileSide*tileSide + int64(area/(CellSize*CellSize))) / (tileSide * tileSide)
}

// normalOf is twice as long as the triangle's area.
func normalOf(t *geom.Triangle) geom.Vec3 {
	u, v := t[1].Sub(t[0]), t[2].Sub(t[0])
	return geom.Vec3{X: float64(u.Y*v.Z) - float64(u.Z*v.Y), Y: float64(u.Z*v.X) - float64(u.X*v.Z), Z: float64(u.X*v.Y) - float64(u.Y*v.X)}
}

// sortIntoTiles returns the tiles that any triangle reaches, row by row.
func sortIntoTiles(triangles []geom.Triangle, border int) ([]tile, error) {
	box, err := Bounds(triangles)
	if err != nil {
		return nil, err
	}
	// Even, so that all tiles take their heights on one lattice.
	x0, z0 := cellOf(box.From.X)&^1, cellOf(box.From.Z)&^1
	columns, rows := (cellOf(box.To.X)-x0)/tileSide+1, (cellOf(box.To.Z)-z0)/tileSide+1
	tiles := make([]tile, columns*rows)
	span := func(low, high float64, origin, count int) (first, last int) {
		return max(cellOf(low)-origin-border, 0) / tileSide, min((cellOf(high)-origin+border)/tileSide, count-1)
	}
	for i := range triangles {
		t := &triangles[i]
		firstRow, lastRow := span(min(t[0].Z, t[1].Z, t[2].Z), max(t[0].Z, t[1].Z, t[2].Z), z0, rows)
		for row := firstRow; row <= lastRow; row++ {
			z := z0 + row*tileSide - border
			var strip shape
			strip.cut(t, float64(float64(z)*CellSize), float64(float64(z+tileSide+2*border)*CellSize))
			if strip.count == 0 {
				continue
			}
			low, high := strip.extentX()
			first, last := span(low, high, x0, columns)
			for column := first; column <= last; column++ {
				at := &tiles[row*columns+column]
				at.frame, at.triangles = frame{x0 + column*tileSide - border, z, border}, append(at.triangles, int32(i))
			}
		}
	}
	return slices.DeleteFunc(tiles, func(t tile) bool { return t.triangles == nil }), nil
}
