package level

import (
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/level/internal/tiled"
)

// traits are what a layer, tile or object says of itself. Nil is unsaid.
type traits struct{ solid, opaque, ours *bool }

func traitsOf(p tiled.Properties) traits {
	return traits{solid: flag(p, "collides", "solid", "collidable"), opaque: flag(p, "opaque"), ours: flag(p, "npchost")}
}

// flag reads a yes or no in any of the ways that map makers write one.
func flag(p tiled.Properties, names ...string) *bool {
	for _, name := range names {
		for _, spelling := range []string{name, strings.ToUpper(name[:1]) + name[1:], strings.ToUpper(name)} {
			switch value := p.Get(spelling).(type) {
			case bool:
				return &value
			case float64:
				return new(value != 0)
			case string:
				return new(!sameName(value, "false") && !sameName(value, "no") && value != "0")
			}
		}
	}
	return nil
}

// over fills in what is unsaid from the layer or group round it.
func (t traits) over(outer traits) traits {
	if t.solid == nil || isSet(outer.solid) {
		t.solid = outer.solid
	}
	if t.opaque == nil {
		t.opaque = outer.opaque
	}
	if t.ours == nil {
		t.ours = outer.ours
	}
	return t
}

func isSet(flag *bool) bool   { return flag != nil && *flag }
func isUnset(flag *bool) bool { return flag != nil && !*flag }

// barrier says what a thing with these traits puts in the way.
func (t traits) barrier(hasShapes bool) barrier {
	switch {
	case isUnset(t.solid) || t.solid == nil && !hasShapes:
		return open
	case isUnset(t.opaque):
		return seeThrough
	}
	return walled
}

// layerTraits returns each layer's traits, with those of its groups and the map filled in.
func layerTraits(m *tiled.Map, solidLayers []string) map[*tiled.Layer]traits {
	all := map[*tiled.Layer]traits{nil: {ours: traitsOf(m.Properties).ours}}
	for _, layer := range m.Layers {
		t := traitsOf(layer.Properties)
		named := func(name string) bool { return sameName(name, layer.Name) }
		if t.solid == nil && (named("collision") || named("collisions")) || slices.ContainsFunc(solidLayers, named) {
			t.solid = new(true)
		}
		all[layer] = t.over(all[layer.Group])
	}
	return all
}

// solidObjects returns the shapes of the solid objects that are not NPCs, doors or markers.
func (m *importer) solidObjects() (shapes []solidShape) {
	for _, layer := range m.Layers {
		outer := m.traits[layer]
		for _, o := range layer.Objects {
			hasShapes := o.Tile != nil && len(o.Tile.Shapes) > 0
			kind := traitsOf(o.Properties).over(outer).barrier(hasShapes)
			switch {
			case kind == open || m.claimed[o] != nil || o.Shape == tiled.Text || m.work < 0:
			case hasShapes && !m.Isometric:
				for _, shape := range o.Tile.Shapes {
					shapes = append(shapes, solidShape{m.onTileObject(layer, o, m.shares(o.Tile, shape, o.Flips)), isClosed(shape), kind})
				}
			default:
				shapes = append(shapes, solidShape{m.outline(layer, o), isClosed(o), kind})
			}
		}
	}
	return shapes
}

// isClosed counts a polyline that ends where it starts as a fence, not a block.
func isClosed(o *tiled.Object) bool { return o.Shape != tiled.Polyline }

// stamp is how one tile of one layer is painted.
type stamp struct {
	kind barrier
	// large is the tile when its shapes count, and nil when it fills its cell.
	large *tiled.Tile
}

func (m *importer) stampOf(gid tiled.GID, outer traits) stamp {
	tile := m.Tile(gid)
	s := stamp{kind: traitsOf(tile.Properties).over(outer).barrier(len(tile.Shapes) > 0)}
	if len(tile.Shapes) > 0 && !m.Isometric && !tile.FitsGrid && (tile.Size.X > m.TileSize.X || tile.Size.Y > m.TileSize.Y) {
		s.large = tile
	}
	return s
}

func (m *importer) paintTiles(c *canvas, layer *tiled.Layer) error {
	outer, stamps := m.traits[layer], map[int]stamp{0: {}}
	shift := m.toCells(layer.Offset)
	left, right := covered(shift.X, shift.X+1)
	top, bottom := covered(shift.Z, shift.Z+1)
	var previous tiled.GID
	var s stamp
	for _, chunk := range layer.Chunks {
		gids, err := chunk.Tiles()
		if err != nil {
			return err
		}
		for i, gid := range gids {
			if gid != previous {
				var known bool
				if s, known = stamps[gid.Number()]; !known && m.work.spend(valueWork) {
					s = m.stampOf(gid, outer)
					stamps[gid.Number()] = s
				}
				previous = gid
			}
			if s.kind == open || m.work < 0 {
				continue
			}
			column, row := chunk.X+i%chunk.Width, chunk.Y+i/chunk.Width
			if s.large != nil {
				c.shapes = m.appendLargeTile(c.shapes, layer, s, gid, column, row)
			} else {
				c.fill(geom.Span{MinColumn: column + left, MaxColumn: column + right, MinRow: row + top, MaxRow: row + bottom}, s.kind)
			}
		}
	}
	return nil
}

// appendLargeTile places the shapes of a tile that reaches up and right from its cell.
func (m *importer) appendLargeTile(shapes []solidShape, layer *tiled.Layer, s stamp, gid tiled.GID, column, row int) []solidShape {
	size := s.large.Size
	if gid&tiled.FlipDiagonal != 0 {
		size.X, size.Y = size.Y, size.X
	}
	corner := plus(times(tiled.Point{X: float64(column), Y: float64(row + 1)}, m.TileSize), plus(layer.Offset, s.large.Offset))
	corner.Y -= size.Y
	for _, shape := range s.large.Shapes {
		points := m.shares(s.large, shape, gid)
		for i, p := range points {
			points[i] = times(p, size)
		}
		shapes = append(shapes, solidShape{m.place(points, corner, 0), isClosed(shape), s.kind})
	}
	return shapes
}
