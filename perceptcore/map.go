// Package perceptcore answers what can be seen and heard on a grid: rays over
// terrain, sight by range and cone, sound that goes round walls, and an index
// that finds the points near a place. A [Scenery] answers for sight in a level
// that is made of triangles.
//
// Limits are inclusive and allow for rounding, so a moved or mirrored scene gives
// the same answers. Results have the same bits on every processor.
package perceptcore

import (
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

const (
	// slack is how far, in metres, rounding may carry a length past its limit.
	slack = 1e-7
	// farthest bounds the coordinates that queries work with.
	farthest = 1e12
)

// Cell describes one square of a level. The zero Cell is open floor.
type Cell struct {
	// Height is the height of the ground.
	Height float64
	// Cover is how far above the ground the cell blocks sight: 0 for none, and
	// +Inf for a wall or smoke.
	Cover float64
	// StopsSound is true for walls and glass.
	StopsSound bool
}

// Map is a level as eyes and ears know it. [Map.Add] and [Map.Remove] change it.
// Between those calls, any number of goroutines may use it.
type Map struct {
	terrain
	// tiles starts as terrain.bare. A tile is copied when a blocker first touches it.
	tiles []*tile
}

// terrain is the part of a map that never changes, and that clones share.
type terrain struct {
	layout        geom.Layout
	cellsPerMetre float64
	tileColumns   int
	bare          []*tile
	ground, cover layer   // cover holds finite covers only
	highest       float64 // of the ground
}

// traits sums a cell up in a byte, so that a ray passes most cells with one test.
type traits uint8

const (
	usualGround traits = 1 << iota // at the height of the first cell
	otherGround
	lowCover
	fullCover
	blockerCover
	stopsSound
)

const (
	tileShift = 5
	tileSide  = 1 << tileShift
)

// tile is a square of cells, and the blockers that overlap it.
type tile struct {
	cells    [tileSide * tileSide]traits
	blockers []footprint
	// all has the traits of all its cells, so that open country needs no closer look.
	all traits
}

func (t *tile) cell(column, row int) *traits {
	return &t.cells[row&(tileSide-1)<<tileShift|column&(tileSide-1)]
}

func (t *tile) clone() *tile { return &tile{t.cells, slices.Clone(t.blockers), t.all} }

// layer holds a number for each cell, and takes no memory while all are the same.
type layer struct {
	usual  float64
	values []float64
}

func (l *layer) at(index int) float64 {
	if l.values == nil {
		return l.usual
	}
	return l.values[index]
}

func (l *layer) set(index, count int, value float64) {
	if value == l.usual {
		return
	}
	if l.values == nil {
		l.values = slices.Repeat([]float64{l.usual}, count)
	}
	l.values[index] = value
}

// NewMap builds a map, asking for each cell once, row by row. It refuses a bad
// layout before it takes any memory.
func NewMap(layout geom.Layout, cell func(column, row int) Cell) (*Map, error) {
	if err := layout.Validate(); err != nil {
		return nil, err
	}
	m := &Map{terrain: terrain{layout: layout, cellsPerMetre: 1 / layout.CellSize, highest: math.Inf(-1)}}
	m.tileColumns = (layout.Columns + tileSide - 1) / tileSide
	m.bare = make([]*tile, m.tileColumns*((layout.Rows+tileSide-1)/tileSide))
	for i := range m.bare {
		m.bare[i] = new(tile)
	}
	m.tiles = slices.Clone(m.bare)
	for row := range layout.Rows {
		for column := range layout.Columns {
			if err := m.setCell(column, row, cell(column, row)); err != nil {
				return nil, fmt.Errorf("the cell in column %d of row %d: %w", column, row, err)
			}
		}
	}
	return m, nil
}

func (m *Map) setCell(column, row int, cell Cell) error {
	switch {
	case !(math.Abs(cell.Height) <= geom.MaxCoordinate):
		return fmt.Errorf("height %g is out of range", cell.Height)
	case !(cell.Cover >= 0):
		return fmt.Errorf("cover %g is not 0 or more", cell.Cover)
	}
	index, count := row*m.layout.Columns+column, m.layout.Columns*m.layout.Rows
	if index == 0 {
		m.ground.usual = cell.Height
	}
	m.ground.set(index, count, cell.Height)
	m.highest = max(m.highest, cell.Height)
	t := usualGround
	if cell.Height != m.ground.usual {
		t = otherGround
	}
	if math.IsInf(cell.Cover, 1) {
		t |= fullCover
	} else if cell.Cover > 0 {
		t |= lowCover
		m.cover.set(index, count, cell.Cover)
	}
	if cell.StopsSound {
		t |= stopsSound
	}
	*m.tileAt(column, row).cell(column, row) = t
	m.tileAt(column, row).all |= t
	return nil
}

// Clone returns a map with the same blockers, which then changes on its own. The
// two share their terrain. Clone only reads m.
func (m *Map) Clone() *Map {
	clone := &Map{terrain: m.terrain, tiles: slices.Clone(m.bare)}
	for i, t := range m.tiles {
		if t != m.bare[i] && len(t.blockers) > 0 {
			clone.tiles[i] = t.clone()
		}
	}
	return clone
}

func (m *Map) tileIndex(column, row int) int { return row>>tileShift*m.tileColumns + column>>tileShift }

func (m *Map) tileAt(column, row int) *tile { return m.tiles[m.tileIndex(column, row)] }

func (m *Map) traitsAt(column, row int) traits { return *m.tileAt(column, row).cell(column, row) }

// traitsAround returns at least the traits of every cell in a span of the map.
func (m *Map) traitsAround(span geom.Span) (all traits) {
	for row := span.MinRow >> tileShift; row <= (span.MaxRow-1)>>tileShift; row++ {
		for column := span.MinColumn >> tileShift; column <= (span.MaxColumn-1)>>tileShift; column++ {
			all |= m.tiles[row*m.tileColumns+column].all
		}
	}
	return all
}

// usable reports whether queries can work with a point.
func usable(p geom.Vec3) bool {
	return p.X*p.X <= farthest*farthest && p.Y*p.Y <= farthest*farthest && p.Z*p.Z <= farthest*farthest
}

// local is [geom.Layout.Local] without its divisions. Rays allow for the rounding.
func (m *Map) local(x, z float64) (float64, float64) {
	return float64((x - m.layout.Origin.X) * m.cellsPerMetre), float64((z - m.layout.Origin.Z) * m.cellsPerMetre)
}

// squaredLimit returns the largest squared distance that counts as within a
// limit. Nothing is within a limit that is negative or NaN.
func squaredLimit(limit float64) float64 {
	if !(limit >= 0) {
		return -1
	}
	return float64((limit + slack) * (limit + slack))
}
