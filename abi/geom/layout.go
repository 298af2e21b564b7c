package geom

import (
	"errors"
	"fmt"
	"math"
)

// Limits on a [Layout].
const (
	MaxSide     = 8192        // columns or rows
	MaxCells    = 4096 * 4096 // columns times rows
	MinCellSize = 0.01        // metres
	MaxCellSize = 1000        // metres
	// MaxCoordinate bounds every position, so that squares and sums stay finite
	// and exact to well under a millimetre.
	MaxCoordinate = 1e8
)

// Layout places square cells on the ground. Column c of row r covers x from c
// to c+1 and z from r to r+1, times CellSize, plus Origin. Cells are listed row
// by row.
type Layout struct {
	Columns, Rows int
	CellSize      float64
	Origin        Vec3
}

// Validate refuses a layout that is empty or past the limits. Call it before
// taking memory for the cells.
func (l Layout) Validate() error {
	switch {
	case l.Columns < 1 || l.Rows < 1:
		return fmt.Errorf("a level of %d by %d cells is empty", l.Columns, l.Rows)
	case l.Columns > MaxSide || l.Rows > MaxSide || l.Columns*l.Rows > MaxCells:
		return fmt.Errorf("a level of %d by %d cells is too large: the limits are %d a side and %d in all",
			l.Columns, l.Rows, MaxSide, MaxCells)
	case !(l.CellSize >= MinCellSize && l.CellSize <= MaxCellSize):
		return fmt.Errorf("cell size %g is not between %g and %d", l.CellSize, MinCellSize, MaxCellSize)
	case !InRange(l.Origin):
		return errors.New("the level's origin is out of range")
	}
	return nil
}

// InRange reports whether every coordinate is a number within [MaxCoordinate] of zero.
func InRange(p Vec3) bool {
	return math.Abs(p.X) <= MaxCoordinate && math.Abs(p.Y) <= MaxCoordinate && math.Abs(p.Z) <= MaxCoordinate
}

// Local returns a position in cells from the origin.
func (l Layout) Local(p Vec3) (x, z float64) {
	return (p.X - l.Origin.X) / l.CellSize, (p.Z - l.Origin.Z) / l.CellSize
}

// CellAt returns the cell under a point, and false outside the layout.
func (l Layout) CellAt(p Vec3) (column, row int, inside bool) {
	x, z := l.Local(p)
	if x >= 0 && z >= 0 && x < float64(l.Columns) && z < float64(l.Rows) {
		return int(x), int(z), true
	}
	return 0, 0, false
}

// Center returns the middle of a cell, at height zero.
func (l Layout) Center(column, row int) Vec3 {
	return XZ(
		l.Origin.X+float64((float64(column)+0.5)*l.CellSize),
		l.Origin.Z+float64((float64(row)+0.5)*l.CellSize))
}

// Span is a block of cells. The Min ends are included and the Max ends are not.
type Span struct{ MinColumn, MinRow, MaxColumn, MaxRow int }

// Empty reports whether the span holds no cell.
func (s Span) Empty() bool { return s.MinColumn >= s.MaxColumn || s.MinRow >= s.MaxRow }

// Footprint returns the cells of the layout that a rectangle overlaps. One with
// no width or depth still takes the cells that it lies in.
func (l Layout) Footprint(r Rect) Span {
	if !r.From.Finite() || !r.To.Finite() {
		return Span{}
	}
	x0, z0 := l.Local(r.From)
	x1, z1 := l.Local(r.To)
	var s Span
	s.MinColumn, s.MaxColumn = overlapped(min(x0, x1), max(x0, x1), l.Columns)
	s.MinRow, s.MaxRow = overlapped(min(z0, z1), max(z0, z1), l.Rows)
	return s
}

func overlapped(low, high float64, count int) (first, end int) {
	// 0.3/0.1 is not 3, and must not spill into the next cell.
	const slack = 1e-6
	low = math.Floor(low + slack)
	high = max(math.Ceil(high-slack), low+1)
	limit := float64(count)
	return int(min(max(low, 0), limit)), int(min(max(high, 0), limit))
}
