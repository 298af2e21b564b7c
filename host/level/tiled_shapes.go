package level

import (
	"cmp"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/level/internal/tiled"
)

// toCells converts from pixels on the screen, where isometric cells are diamonds.
func (m *importer) toCells(p tiled.Point) geom.Vec3 {
	x, y := p.X/m.TileSize.X, p.Y/m.TileSize.Y
	if m.Isometric {
		return geom.XZ(y+x, y-x)
	}
	return geom.XZ(x, y)
}

// toScreen converts from an object's coordinates, which on an isometric map run
// along the grid in units of the tile's height.
func (m *importer) toScreen(p tiled.Point) tiled.Point {
	if m.Isometric {
		return tiled.Point{X: float64((p.X-p.Y)*m.TileSize.X) / float64(2*m.TileSize.Y), Y: float64((p.X + p.Y) / 2)}
	}
	return p
}

// outline returns an object's corners, in cells.
func (m *importer) outline(layer *tiled.Layer, o *tiled.Object) []geom.Vec3 {
	switch {
	case o.Tile != nil && m.Isometric:
		// An isometric picture stands upright, on the cell above its foot.
		at := plus(layer.Offset, m.toScreen(o.At))
		if o.Tile.Aligned {
			at = plus(at, times(minus(tiled.Point{X: 0.5, Y: 1}, o.Tile.Anchor), o.Size))
		}
		foot := m.toCells(at)
		return []geom.Vec3{foot.Sub(geom.XZ(1, 1)), foot.Sub(geom.XZ(0, 1)), foot, foot.Sub(geom.XZ(1, 0))}
	case o.Tile != nil:
		return m.onTileObject(layer, o, m.corners(&tiled.Object{Shape: tiled.Rectangle, Size: tiled.Point{X: 1, Y: 1}}))
	}
	corners := m.corners(o)
	for i, p := range corners {
		corners[i] = m.toScreen(p)
	}
	return m.place(corners, plus(layer.Offset, m.toScreen(o.At)), o.Rotation)
}

// place turns points clockwise, moves them to a place on the screen, and returns them in cells.
func (m *importer) place(points []tiled.Point, at tiled.Point, degrees float64) []geom.Vec3 {
	placed, turn := make([]geom.Vec3, len(points)), geom.Direction(degrees)
	for i, p := range points {
		placed[i] = m.toCells(plus(at, turned(p, turn)))
	}
	return placed
}

// onTileObject places points that are given as shares of a tile object's image.
func (m *importer) onTileObject(layer *tiled.Layer, o *tiled.Object, shares []tiled.Point) []geom.Vec3 {
	drawn := o.Size
	if o.Tile.KeepsAspect {
		scale := shareOf(o.Tile, o.Size)
		least := min(scale.X, scale.Y)
		drawn = times(o.Tile.Size, tiled.Point{X: least, Y: least})
	}
	corner := minus(times(minus(o.Size, drawn), tiled.Point{X: 0.5, Y: 0.5}), times(o.Tile.Anchor, o.Size))
	for i, p := range shares {
		shares[i] = plus(corner, times(plus(p, shareOf(o.Tile, o.Tile.Offset)), drawn))
	}
	return m.place(shares, plus(layer.Offset, o.At), o.Rotation)
}

// shares returns a collision shape from 0,0 at the top left of its flipped tile to 1,1.
func (m *importer) shares(tile *tiled.Tile, shape *tiled.Object, flips tiled.GID) []tiled.Point {
	points, turn := m.corners(shape), geom.Direction(shape.Rotation)
	for i, p := range points {
		p = shareOf(tile, plus(shape.At, turned(p, turn)))
		if flips&tiled.FlipDiagonal != 0 {
			p.X, p.Y = p.Y, p.X
		}
		if flips&tiled.FlipHorizontal != 0 {
			p.X = 1 - p.X
		}
		if flips&tiled.FlipVertical != 0 {
			p.Y = 1 - p.Y
		}
		points[i] = p
	}
	return points
}

func shareOf(tile *tiled.Tile, p tiled.Point) tiled.Point {
	return tiled.Point{X: p.X / max(tile.Size.X, 1), Y: p.Y / max(tile.Size.Y, 1)}
}

// corners returns the caller's own copy of a shape, before it is turned and moved.
// There is always at least one.
func (m *importer) corners(o *tiled.Object) []tiled.Point {
	const roundCorners = 36
	half := times(o.Size, tiled.Point{X: 0.5, Y: 0.5})
	count := cmp.Or(len(o.Points), 4)
	if o.Shape == tiled.Ellipse || o.Shape == tiled.Capsule {
		count = roundCorners
	}
	switch {
	case !m.work.spend(float64(count) * valueWork):
		return []tiled.Point{{}}
	case len(o.Points) > 0:
		return append([]tiled.Point(nil), o.Points...)
	case o.Shape == tiled.Dot || o.Size == tiled.Point{}:
		return []tiled.Point{{}}
	case count != roundCorners:
		return []tiled.Point{{}, {X: o.Size.X}, o.Size, {Y: o.Size.Y}}
	}
	// Both round shapes are a box with an arc at each corner.
	radius := half
	if o.Shape == tiled.Capsule {
		radius = tiled.Point{X: min(half.X, half.Y), Y: min(half.X, half.Y)}
	}
	points := make([]tiled.Point, 0, roundCorners)
	for quarter, side := range []tiled.Point{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}} {
		pivot := plus(half, times(minus(half, radius), side))
		const steps = roundCorners/4 - 1
		for step := range steps + 1 {
			toward := geom.Direction(float64((quarter*steps+step)*90) / steps)
			points = append(points, plus(pivot, times(radius, tiled.Point{X: toward.X, Y: toward.Z})))
		}
	}
	return points
}

func plus(a, b tiled.Point) tiled.Point  { return tiled.Point{X: a.X + b.X, Y: a.Y + b.Y} }
func minus(a, b tiled.Point) tiled.Point { return tiled.Point{X: a.X - b.X, Y: a.Y - b.Y} }

func times(a, b tiled.Point) tiled.Point {
	return tiled.Point{X: float64(a.X * b.X), Y: float64(a.Y * b.Y)}
}

func turned(p tiled.Point, turn geom.Vec3) tiled.Point {
	return tiled.Point{X: float64(p.X*turn.X) - float64(p.Y*turn.Z), Y: float64(p.X*turn.Z) + float64(p.Y*turn.X)}
}
