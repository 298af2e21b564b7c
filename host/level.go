package host

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"sync/atomic"
	"weak"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bakery"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/perceptcore"
)

// Cell is one square of a level. The zero value is flat, open floor.
type Cell struct {
	// Height is the ground's. Ground far enough below the water level is deep water.
	Height float64
	// Cost is what a metre here counts for in a path search. 0 means 1.
	Cost float64
	// Solid stops bodies and Opaque stops sight: a wall is both, glass is only
	// solid and smoke is only opaque.
	Solid, Opaque bool
	// Cover is the height of something low that hides what is behind it. A solid
	// cell stops sound unless it has cover.
	Cover float64
}

// Terrain describes the ground of a level.
type Terrain struct {
	// Layout places the cells. A CellSize of 0 means 1.
	Layout geom.Layout
	Rules  navcore.Rules
	// Cell returns one cell. Nil means open floor everywhere.
	Cell func(column, row int) Cell
}

// Level is terrain made ready for searching and seeing. It never changes, so
// worlds on any goroutine can share it.
type Level struct {
	layout  geom.Layout
	rules   navcore.Rules
	palette []Cell
	cells   []uint32 // indexes into palette
	grid    *navcore.Grid
	sight   *perceptcore.Map
	digest  [8]byte

	// A level of triangles has these in place of cells.
	bakery *bakery.Bakery
	meshes *space.Meshes

	// links are as given, and ways are the same on the ground, with the defaults filled in.
	links []Link
	ways  []navcore.Link
}

// NewLevel builds a level. One past the limits of [geom.Layout] is refused before
// any memory is taken for it.
func NewLevel(terrain Terrain) (*Level, error) {
	terrain.Layout.CellSize = cmp.Or(terrain.Layout.CellSize, 1)
	if err := terrain.Layout.Validate(); err != nil {
		return nil, err
	}
	l := &Level{layout: terrain.Layout, rules: terrain.Rules.WithDefaults()}
	if err := l.readCells(terrain.Cell); err != nil {
		return nil, err
	}
	l.digest = l.fingerprint()
	last, _ := lastLevel.Load().(weak.Pointer[Level])
	if inUse := last.Value(); inUse != nil && inUse.hasTerrainOf(l) {
		return inUse, nil
	}
	var err error
	if l.grid, err = l.newGrid(); err != nil {
		return nil, err
	}
	l.sight, err = perceptcore.NewMap(l.layout, func(column, row int) perceptcore.Cell {
		cell := l.Cell(column, row)
		return perceptcore.Cell{
			Height:     cell.Height,
			Cover:      space.CoverOf(cell.Opaque, cell.Cover),
			StopsSound: cell.Solid && cell.Cover == 0,
		}
	})
	if err != nil {
		return nil, err
	}
	lastLevel.Store(weak.Make(l))
	return l, nil
}

// lastLevel spares a reload of a scene the preparing of its level, which is most of its time.
var lastLevel atomic.Value // of weak.Pointer[Level]

func (l *Level) hasTerrainOf(other *Level) bool {
	return l.digest == other.digest && l.layout == other.layout && l.rules == other.rules &&
		slices.Equal(l.palette, other.palette) && slices.Equal(l.cells, other.cells)
}

func (l *Level) newGrid() (*navcore.Grid, error) {
	return navcore.NewGrid(l.layout, l.rules, func(column, row int) navcore.Cell {
		cell := l.Cell(column, row)
		return navcore.Cell{Height: cell.Height, Cost: cell.Cost, Solid: cell.Solid}
	}, l.ways...)
}

// terrain returns a world's own copy of the level.
func (l *Level) terrain() space.Terrain {
	if l.meshes != nil {
		return space.NewStoreys(l.meshes)
	}
	return space.NewGrid(l.grid, l.sight)
}

func (l *Level) readCells(at func(column, row int) Cell) error {
	l.cells = make([]uint32, l.layout.Columns*l.layout.Rows)
	l.palette = []Cell{{}}
	if at == nil {
		return nil
	}
	known := map[Cell]uint32{{}: 0}
	var index uint32
	for i := range l.cells {
		column, row := i%l.layout.Columns, i/l.layout.Columns
		if cell := at(column, row); cell != l.palette[index] {
			var found bool
			if index, found = known[cell]; !found {
				if !geom.InRange(geom.Vec3{X: cell.Cost, Y: cell.Height, Z: cell.Cover}) || cell.Cover < 0 {
					return fmt.Errorf("the cell at column %d of row %d has a height, cost or cover out of range", column, row)
				}
				index = uint32(len(l.palette))
				known[cell], l.palette = index, append(l.palette, cell)
			}
		}
		l.cells[i] = index
	}
	return nil
}

// fingerprint lets a save tell its own level from another. It is part of the
// save format.
func (l *Level) fingerprint() [8]byte {
	hash := sha256.New()
	put := func(values ...any) {
		for _, value := range values {
			_ = binary.Write(hash, binary.LittleEndian, value) // a hash never fails
		}
	}
	put(int64(l.layout.Columns), int64(l.layout.Rows), l.layout.CellSize, l.layout.Origin, l.cells)
	for _, cell := range l.palette {
		put(cell.Height, cell.Cost, cell.Solid, cell.Opaque, cell.Cover)
	}
	return [8]byte(hash.Sum(nil))
}

// rulesDigest lets a save tell that the same cells can be walked otherwise. It is part of
// the save format.
func (l *Level) rulesDigest() []byte {
	rules := []float64{l.rules.WaterLevel + 0, l.rules.MaxWade, l.rules.MaxStep, l.rules.MaxDrop, l.rules.ClimbCost}
	encoded, _ := binary.Append(nil, binary.LittleEndian, rules) // numbers never fail
	for _, way := range l.ways {
		encoded = fmt.Appendf(encoded, "%q%v%v%v%v", way.Kind, way.From, way.To, way.BothWays, way.Seconds)
	}
	sum := sha256.Sum256(encoded)
	return sum[:8]
}

// made reports whether a save was made on this level.
func (l *Level) made(state *save.World) bool {
	return bytes.Equal(state.Level, l.digest[:]) && (len(state.Rules) == 0 || bytes.Equal(state.Rules, l.rulesDigest()))
}

// Equal reports whether two levels have the same terrain and links.
func (l *Level) Equal(other *Level) bool {
	return l.digest == other.digest && l.rules == other.rules && slices.Equal(l.ways, other.ways)
}

// Layout returns where the cells lie. For a level of triangles it only gives the extent.
func (l *Level) Layout() geom.Layout { return l.layout }

// Rules returns the rules that the level was built with, with the defaults filled in.
func (l *Level) Rules() navcore.Rules { return l.rules }

// Cell returns the cell at a column and row. Outside a grid it is a wall.
func (l *Level) Cell(column, row int) Cell {
	if l.cells == nil || column < 0 || column >= l.layout.Columns || row < 0 || row >= l.layout.Rows {
		return Cell{Solid: true, Opaque: true}
	}
	return l.palette[l.cells[row*l.layout.Columns+column]]
}

// Grid returns the caller's own navigation grid of the bare level, or nil for a level of triangles.
func (l *Level) Grid() *navcore.Grid {
	if l.grid == nil {
		return nil
	}
	return l.grid.Clone()
}
