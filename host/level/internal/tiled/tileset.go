package tiled

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// GID is a tile's number in a map, with its flips in the top bits. 0 is no tile.
type GID uint32

// The flips of a [GID]. The diagonal one, which swaps x and y, is done first.
const (
	FlipHorizontal GID = 1 << 31
	FlipVertical   GID = 1 << 30
	FlipDiagonal   GID = 1 << 29
)

// Number returns the GID without its flags, of which hexagonal maps add a fourth.
func (g GID) Number() int { return int(g & (1<<28 - 1)) }

// Tile is what a tileset says of one tile.
type Tile struct {
	Class      string
	Properties Properties
	// Shapes are its collision shapes, from the top left of its image.
	Shapes []*Object
	// Size is its image's, and Offset how far the image is drawn from its place.
	Size, Offset Point
	// Anchor is the point of the image that a tile object's position gives, from
	// 0,0 at the top left to 1,1.
	Anchor Point
	// Aligned means that the tileset chose the anchor. If not, it is the bottom left,
	// which an isometric map moves to the middle of the bottom.
	Aligned bool
	// FitsGrid means that a tile layer draws it at the size of a cell.
	FitsGrid bool
	// KeepsAspect means that in a box of another shape it is centred, not stretched.
	KeepsAspect bool
}

type tileset struct {
	plain Tile // every tile that it does not list
	tiles map[int]*Tile
}

// tilesets are those of a map or template, sorted by their first GID.
type tilesets []placedTileset

type placedTileset struct {
	first int
	*tileset
}

// Tile returns the tile of a GID. One of no tileset has no size and no properties.
func (m *Map) Tile(gid GID) *Tile { return m.tilesets.tile(gid) }

func (sets tilesets) tile(gid GID) *Tile {
	after := sort.Search(len(sets), func(i int) bool { return sets[i].first > gid.Number() })
	if after == 0 {
		return &Tile{Anchor: anchorOf("")}
	}
	set := sets[after-1]
	return cmp.Or(set.tiles[gid.Number()-set.first], &set.plain)
}

func (r *reader) readTilesets(parent *element) (sets tilesets) {
	for e := range parent.all("tileset") {
		first := r.whole(e, "firstgid")
		// A source that starts with ":/" is built into the editor and has no collision data.
		if source := e.get("source"); source != "" && !strings.HasPrefix(source, ":/") {
			if e = r.follow(e, source, "tileset"); e == nil {
				return nil
			}
		}
		if r.tilesets[e] == nil {
			r.tilesets[e] = r.readTileset(e)
		}
		sets = append(sets, placedTileset{first, r.tilesets[e]})
	}
	slices.SortStableFunc(sets, func(a, b placedTileset) int { return a.first - b.first })
	return sets
}

func (r *reader) readTileset(e *element) *tileset {
	set := &tileset{tiles: map[int]*Tile{}}
	alignment := e.get("objectalignment")
	set.plain = Tile{
		Size: r.point(e, "tilewidth", "tileheight"), Anchor: anchorOf(alignment), Aligned: isAligned(alignment),
		FitsGrid: e.get("tilerendersize") == "grid", KeepsAspect: e.get("fillmode") == "preserve-aspect-fit",
	}
	if offset := e.first("tileoffset"); offset != nil {
		set.plain.Offset = r.point(offset, "x", "y")
	}
	for listed := range e.all("tile") {
		tile := set.plain
		tile.Class, tile.Properties, tile.Size = classOf(listed), listed.properties(), r.imageSize(listed, tile.Size)
		if shapes := listed.first("objectgroup"); shapes != nil {
			tile.Shapes = r.readObjects(shapes, nil)
		}
		set.tiles[r.whole(listed, "id")] = &tile
	}
	return set
}

// imageSize reads the size of a tile in a collection of images, which may be a
// part of its image.
func (r *reader) imageSize(tile *element, size Point) Point {
	for _, own := range []struct {
		e             *element
		width, height string
	}{{tile.first("image"), "width", "height"}, {tile, "imagewidth", "imageheight"}, {tile, "width", "height"}} {
		if own.e != nil {
			size = Point{r.number(own.e, own.width, size.X), r.number(own.e, own.height, size.Y)}
		}
	}
	return size
}

func isAligned(alignment string) bool { return alignment != "" && alignment != "unspecified" }

func anchorOf(alignment string) Point {
	if !isAligned(alignment) {
		alignment = "bottomleft"
	}
	share := func(low, high string) float64 {
		switch {
		case strings.Contains(alignment, low):
			return 0
		case strings.Contains(alignment, high):
			return 1
		}
		return 0.5
	}
	return Point{share("left", "right"), share("top", "bottom")}
}

// classOf reads the attribute that Tiled 1.9 calls class, and the others type.
func classOf(e *element) string { return cmp.Or(e.get("class"), e.get("type")) }
