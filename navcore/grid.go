// Package navcore finds and checks paths on a grid with heights, costs, water,
// doors and links.
//
// A [Grid] holds the ground. A [Finder] answers one request at a time, and a
// [Planner] serves a queue of them within a budget. Results are the same on
// every processor, and depend only on the terrain and on which cells are
// blocked now.
package navcore

import (
	"slices"
	"sync/atomic"

	"github.com/npchost/npchost/abi/geom"
)

// Directions. Diagonal firstDiagonal+d lies between d and (d+1)%4, and d^2 is
// the opposite of d. South is toward rising z.
const (
	east = iota
	south
	west
	north
	firstDiagonal

	allMoves = 0xff
)

var (
	stepX = [8]int32{1, 0, -1, 0, 1, -1, -1, 1}
	stepZ = [8]int32{0, 1, 0, -1, 1, 1, -1, -1}
)

// direction returns the direction that has the signs of dx and dz.
func direction(dx, dz int32) int {
	sign := func(n int32) int32 { return min(max(n, -1), 1) }
	return int("\x06\x03\x07\x02\x00\x00\x05\x01\x04"[3*sign(dz)+sign(dx)+4])
}

// Grid is terrain and what blocks it now. [Grid.Block] and [Grid.Unblock] need
// the grid to themselves. Between them, any number of goroutines may use it.
type Grid struct {
	*terrain
	*blockState
	wide *wide // of a grid from [Grid.Widen]
}

// blockState is the part of a grid that doors change.
type blockState struct {
	shared      atomic.Bool // a clone uses it too, so it must be copied before a write
	closed      bitset      // solid or blocked
	moves       []uint8     // for each cell, a bit for each direction that it can be left in
	stops       [4]bitset   // where jumps end; on uniform ground only
	besideBlock bitset      // cells with a blocked neighbour; on uneven ground only
	tiles       []tile
	network     network
	fingerprint uint64 // of the set of blocked cells
}

// NewGrid builds a grid, calling cell once for each cell, row by row. Paths may go over
// any of the links whose two ends are open.
func NewGrid(layout geom.Layout, rules Rules, cell func(column, row int) Cell, links ...Link) (*Grid, error) {
	t, err := newTerrain(layout, rules, cell)
	if err != nil {
		return nil, err
	}
	if err := t.addLinks(links); err != nil {
		return nil, err
	}
	g := t.unblocked()
	g.prepareSearches()
	t.landmarks = placeLandmarks(t, g.moves)
	return g, nil
}

// unblocked returns a grid of the terrain with nothing blocked.
func (t *terrain) unblocked() *Grid {
	layout := t.layout
	g := &Grid{terrain: t, blockState: &blockState{closed: slices.Clone(t.solid), moves: make([]uint8, t.size)}}
	if t.uniform() {
		for d := range g.stops {
			g.stops[d] = newBitset(t.size)
			g.stops[d].fill()
		}
	} else {
		g.besideBlock = newBitset(t.size)
	}
	g.tiles = make([]tile, tilesFor(layout.Columns)*tilesFor(layout.Rows))
	g.refresh(geom.Span{MaxColumn: layout.Columns, MaxRow: layout.Rows})
	return g
}

// prepareSearches makes the terrain's tables from a grid with nothing blocked.
func (g *Grid) prepareSearches() {
	if g.uniform() {
		g.corners = g.rankCorners()
	} else {
		g.usefulMoves = g.findUsefulMoves()
	}
}

// Clone returns a grid with the same terrain and blocks. The two share their
// memory until one is changed, and the terrain's for good.
func (g *Grid) Clone() *Grid {
	g.shared.Store(true)
	c := &Grid{terrain: g.terrain, blockState: g.blockState}
	if g.wide != nil {
		c.wide = new(*g.wide)
		c.wide.level = g.wide.level.Clone()
	}
	return c
}

// level returns the grid whose cells are the level's.
func (g *Grid) level() *Grid {
	if g.wide != nil {
		return g.wide.level
	}
	return g
}

func (p *blockState) clone() *blockState {
	c := &blockState{
		closed:      slices.Clone(p.closed),
		moves:       slices.Clone(p.moves),
		besideBlock: slices.Clone(p.besideBlock),
		tiles:       slices.Clone(p.tiles),
		fingerprint: p.fingerprint,
	}
	for d, stops := range p.stops {
		c.stops[d] = slices.Clone(stops)
	}
	for i := range c.tiles {
		c.tiles[i].borrowed = true
	}
	return c
}

// Layout returns where the cells lie.
func (g *Grid) Layout() geom.Layout { return g.level().layout }

// HasDrops reports whether any edge between cells can be crossed in one direction only.
func (g *Grid) HasDrops() bool { return g.level().oneWay }

// IsOpen reports whether p is on a cell that can be walked on now.
func (g *Grid) IsOpen(p geom.Vec3) bool {
	g = g.level()
	return !g.closed.has(g.locate(p).cell)
}

// Ground returns the height of the cell under p, or off the grid of the nearest
// cell.
func (g *Grid) Ground(p geom.Vec3) float64 {
	if g = g.level(); g.heights == nil {
		return g.flat
	}
	return g.heights[g.ontoGrid(g.locate(p)).cell]
}

// Block closes the cells of a rectangle's [geom.Layout.Footprint]. Blocks are
// counted, so a cell opens again only when each has been taken away.
func (g *Grid) Block(r geom.Rect) { g.count(r, 1) }

// Unblock takes one block from each cell of a rectangle that has any.
func (g *Grid) Unblock(r geom.Rect) { g.count(r, -1) }

func (g *Grid) count(r geom.Rect, change int32) {
	span := g.Layout().Footprint(r)
	if span.Empty() {
		return
	}
	if g.wide != nil {
		g.wide.level.count(r, change)
		g.followLevel(span)
		return
	}
	g.setClosed(span, func(column, row int) bool {
		blocks := g.tileAt(column, row).blockCount(column, row)
		*blocks = max(*blocks+change, 0)
		return *blocks > 0
	})
}

// setClosed asks once of each cell of a span that is not solid whether it is closed.
func (g *Grid) setClosed(span geom.Span, isClosed func(column, row int) bool) {
	if g.shared.Load() {
		g.blockState = g.clone()
		g.connect()
	}
	changed := false
	for row := span.MinRow; row < span.MaxRow; row++ {
		for column := span.MinColumn; column < span.MaxColumn; column++ {
			at := g.index(column, row)
			if g.solid.has(at) {
				continue
			}
			if blocked := isClosed(column, row); blocked != g.closed.has(at) {
				g.closed.set(at, blocked)
				hash := geom.Rand(at)
				g.fingerprint ^= hash.Uint64()
				changed = true
			}
		}
	}
	if changed {
		g.refresh(span)
	}
}

// refresh brings everything that follows from closed up to date, after a change
// within span.
func (g *Grid) refresh(span geom.Span) {
	for row := max(span.MinRow-1, 0); row < min(span.MaxRow+1, g.layout.Rows); row++ {
		for column := max(span.MinColumn-1, 0); column < min(span.MaxColumn+1, g.layout.Columns); column++ {
			at := g.index(column, row)
			open := ^g.neighboursIn(g.closed, at)
			g.moves[at] = g.movesFrom(at, open)
			if g.uniform() {
				g.markStops(at, open, g.scanOrder(int32(column), int32(row)))
			} else {
				g.besideBlock.set(at, ^open != g.neighboursIn(g.solid, at))
			}
		}
	}
	g.refreshRegions(span)
}

// neighboursIn returns a bit for each direction in which the neighbour is in a set.
func (t *terrain) neighboursIn(set bitset, at int32) (found uint8) {
	for d, offset := range &t.offsets {
		next := at + offset
		found |= uint8(set[next>>6]>>(next&63)&1) << d
	}
	return found
}

// movesFrom allows a diagonal only where both ways round its corner are allowed
// too. Straight moves alone therefore decide what can be reached.
func (g *Grid) movesFrom(at int32, open uint8) uint8 {
	if g.closed.has(at) {
		return 0
	}
	sides := open & 0xf
	moves := sides | open&((sides&(sides>>1|sides<<3))<<firstDiagonal)
	if g.heights == nil {
		return moves
	}
	for d, offset := range &g.offsets {
		to := at + offset
		allowed := g.canStep(at, to)
		if allowed && d >= firstDiagonal {
			left, right := at+g.offsets[d&3], at+g.offsets[(d+1)&3]
			allowed = moves>>(d&3)&(moves>>((d+1)&3))&1 != 0 && g.canStep(left, to) && g.canStep(right, to)
		}
		if !allowed {
			moves &^= 1 << d
		}
	}
	return moves
}

func (g *Grid) canMove(at int32, direction int) bool { return g.moves[at]>>(direction&7)&1 != 0 }
