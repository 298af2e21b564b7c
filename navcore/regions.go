package navcore

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/internal/sets"
)

const (
	tileSide  = 32
	tileCells = tileSide * tileSide
)

// tile is a square of cells divided into regions, within which a body can walk
// to and fro. A door changes only the tiles that it touches.
type tile struct {
	regions  *[tileCells]uint16 // from 1 up; 0 for a closed cell
	blocks   *[tileCells]int32  // nil until a cell is blocked
	borders  []border
	count    int32 // of regions
	borrowed bool  // the memory above belongs to another grid
}

// border joins a region to another in the same tile, or in the tile to the east
// or south.
type border struct {
	otherTile     int32
	region, other uint16
	out, back     bool // the ways in which it can be crossed
}

func tilesFor(cells int) int { return (cells + tileSide - 1) / tileSide }

func inTile(column, row int) int { return row%tileSide*tileSide + column%tileSide }

func (g *Grid) tileIndex(column, row int) int {
	return row/tileSide*tilesFor(g.layout.Columns) + column/tileSide
}

func (g *Grid) tileAt(column, row int) *tile { return &g.tiles[g.tileIndex(column, row)] }

// own makes the tile safe to write to.
func (t *tile) own() {
	if t.regions == nil {
		t.regions = new([tileCells]uint16)
	}
	if !t.borrowed {
		return
	}
	t.regions, t.borders, t.borrowed = new(*t.regions), slices.Clone(t.borders), false
	if t.blocks != nil {
		t.blocks = new(*t.blocks)
	}
}

func (t *tile) blockCount(column, row int) *int32 {
	t.own()
	if t.blocks == nil {
		t.blocks = new([tileCells]int32)
	}
	return &t.blocks[inTile(column, row)]
}

func (g *Grid) refreshRegions(span geom.Span) {
	changed := g.network.first == nil
	g.eachTile(span, func(t *tile, cells geom.Span) {
		before := t.count
		g.divide(t, cells)
		changed = changed || t.count != before || g.hasLinkEnd(cells)
	})
	// The tiles to the west and north hold their borders with these.
	span.MinColumn, span.MinRow = max(span.MinColumn-tileSide, 0), max(span.MinRow-tileSide, 0)
	g.eachTile(span, func(t *tile, cells geom.Span) {
		found := g.findBorders(g.network.borders[:0], cells)
		g.network.borders = found
		if !slices.Equal(found, t.borders) {
			t.own()
			t.borders, changed = append(t.borders[:0], found...), true
		}
	})
	if changed {
		g.connect()
	}
}

func (g *Grid) eachTile(span geom.Span, do func(t *tile, cells geom.Span)) {
	for row := span.MinRow &^ (tileSide - 1); row < span.MaxRow; row += tileSide {
		for column := span.MinColumn &^ (tileSide - 1); column < span.MaxColumn; column += tileSide {
			do(g.tileAt(column, row), geom.Span{
				MinColumn: column, MaxColumn: min(column+tileSide, g.layout.Columns),
				MinRow: row, MaxRow: min(row+tileSide, g.layout.Rows),
			})
		}
	}
}

// divide numbers the regions of a tile in the order of their first cells.
func (g *Grid) divide(t *tile, cells geom.Span) {
	t.own()
	var memory [tileCells + 1]int32
	joined := sets.Forest(memory[:1])
	for row := cells.MinRow; row < cells.MaxRow; row++ {
		at, i := g.index(cells.MinColumn, row), inTile(0, row)
		for column := cells.MinColumn; column < cells.MaxColumn; column, at, i = column+1, at+1, i+1 {
			var set uint16
			if column > cells.MinColumn && g.canMove(at, west) && g.canMove(at-1, east) {
				set = t.regions[i-1]
			}
			if row > cells.MinRow && g.canMove(at, north) && g.canMove(at-g.stride, south) {
				above := t.regions[i-tileSide]
				if set != 0 && set != above {
					joined.Join(int32(set), int32(above))
				}
				set = above
			}
			if set == 0 && !g.closed.has(at) {
				set = uint16(len(joined))
				joined = append(joined, int32(set))
			}
			t.regions[i] = set
		}
	}
	t.count = joined.Number() - 1
	for i, set := range t.regions {
		t.regions[i] = uint16(joined[set])
	}
}

func (g *Grid) findBorders(found []border, cells geom.Span) []border {
	regions := g.tileAt(cells.MinColumn, cells.MinRow).regions
	for d := east; d <= south; d++ {
		// Without one-way edges, no move joins two regions of the same tile.
		from := cells
		switch {
		case g.oneWay:
		case d == east:
			from.MinColumn = from.MaxColumn - 1
		default:
			from.MinRow = from.MaxRow - 1
		}
		for row := from.MinRow; row < from.MaxRow; row++ {
			for column := from.MinColumn; column < from.MaxColumn; column++ {
				at := g.index(column, row)
				out, back := g.canMove(at, d), g.canMove(at+g.offsets[d], d^2)
				nextColumn, nextRow := column+int(stepX[d]), row+int(stepZ[d])
				inside := nextColumn < cells.MaxColumn && nextRow < cells.MaxRow
				if out == back && (inside || !out) {
					continue
				}
				other := g.tileIndex(nextColumn, nextRow)
				b := border{
					otherTile: int32(other), out: out, back: back,
					region: regions[inTile(column, row)], other: g.tiles[other].regions[inTile(nextColumn, nextRow)],
				}
				// Repeats do no harm, and most of them come close together.
				if (!inside || b.region != b.other) && !slices.Contains(found[max(len(found)-4, 0):], b) {
					found = append(found, b)
				}
			}
		}
	}
	return found
}
