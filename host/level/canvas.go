package level

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// margin is how far, in cells, a shape may reach into a cell and leave it open.
// Without it a wall drawn a pixel too wide would close the corridor beside it.
const margin = 0.125

// barrier is what stands in a cell. Where two meet, the greater wins.
type barrier uint32

const (
	open barrier = iota
	seeThrough
	walled
)

func barrierPalette() []surface {
	return []surface{open: {}, seeThrough: {cell: host.Cell{Solid: true}}, walled: wall()}
}

// solidShape is a polygon or a line, in cells.
type solidShape struct {
	points []geom.Vec3
	closed bool
	kind   barrier
}

// canvas paints shapes onto cells.
type canvas struct {
	span   geom.Span
	cells  []uint32
	shapes []solidShape
	work   *budget
}

// cell returns nil off the level.
func (c *canvas) cell(column, row int) *uint32 {
	s := c.span
	if column < s.MinColumn || column >= s.MaxColumn || row < s.MinRow || row >= s.MaxRow {
		return nil
	}
	return &c.cells[(row-s.MinRow)*(s.MaxColumn-s.MinColumn)+column-s.MinColumn]
}

func (c *canvas) mark(column, row int, kind barrier) {
	if cell := c.cell(column, row); cell != nil {
		*cell = max(*cell, uint32(kind))
	}
}

func (c *canvas) fill(s geom.Span, kind barrier) {
	for row := s.MinRow; row < s.MaxRow; row++ {
		for column := s.MinColumn; column < s.MaxColumn; column++ {
			c.mark(column, row, kind)
		}
	}
}

// paintShapes leaves every point of every shape within a margin of a painted cell,
// so that even a line is a wall with no gap.
//
// Cells that a shape reaches well into come first. Then a line along a grid line
// takes a cell if it has none beside it, and last a point on a grid corner does.
func (c *canvas) paintShapes() {
	for _, shape := range c.shapes {
		if shape.closed {
			c.paintInside(shape)
		}
	}
	for gridLines := range 3 {
		for _, shape := range c.shapes {
			c.trace(shape, func(x, z float64) {
				if nearGridLine(x)+nearGridLine(z) == gridLines && (gridLines == 0 || !c.isBeside(x, z, shape.kind)) {
					c.mark(cellOf(x), cellOf(z), shape.kind)
				}
			})
		}
	}
}

func nearGridLine(x float64) int {
	if math.Abs(x-math.Round(x)) <= margin {
		return 1
	}
	return 0
}

// cellOf gives a point on a grid line to the cell after it, despite rounding.
func cellOf(x float64) int { return int(math.Floor(x + 1e-6)) }

// isBeside reports whether a painted cell, or the level's edge, is within a margin.
func (c *canvas) isBeside(x, z float64, kind barrier) bool {
	const reach = margin + 1e-5
	for _, corner := range [4][2]float64{{-reach, -reach}, {reach, -reach}, {-reach, reach}, {reach, reach}} {
		if cell := c.cell(cellOf(x+corner[0]), cellOf(z+corner[1])); cell == nil || *cell >= uint32(kind) {
			return true
		}
	}
	return false
}

// trace visits points that are close together along the part of an outline that is on the level.
func (c *canvas) trace(shape solidShape, visit func(x, z float64)) {
	const stepsInCell = 16
	for i, a := range shape.points {
		b := a
		if shape.closed || i+1 < len(shape.points) {
			b = shape.points[(i+1)%len(shape.points)]
		}
		dx, dz := b.X-a.X, b.Z-a.Z
		from, to := clip(a.X, dx, c.span.MinColumn, c.span.MaxColumn, 0, 1)
		if from, to = clip(a.Z, dz, c.span.MinRow, c.span.MaxRow, from, to); from > to {
			continue
		}
		steps := max(math.Ceil(max(math.Abs(dx), math.Abs(dz))*(to-from)*stepsInCell), 1)
		if !c.work.spend(steps) {
			return
		}
		for step := range int(steps) + 1 {
			share := blend(from, to, float64(step)/steps)
			visit(a.X+float64(dx*share), a.Z+float64(dz*share))
		}
	}
}

// clip narrows the part from..to of a line to where it is between low and high.
func clip(start, change float64, low, high int, from, to float64) (newFrom, newTo float64) {
	if change == 0 {
		if start < float64(low) || start > float64(high) {
			return 1, 0
		}
		return from, to
	}
	enter, leave := (float64(low)-start)/change, (float64(high)-start)/change
	return max(from, min(enter, leave)), min(to, max(enter, leave))
}

// paintInside paints the cells whose middles are in a polygon.
func (c *canvas) paintInside(shape solidShape) {
	box := boundsOf(shape.points)
	top, bottom := middles(box.low.Z, box.high.Z, c.span.MinRow, c.span.MaxRow)
	left, right := middles(box.low.X, box.high.X, c.span.MinColumn, c.span.MaxColumn)
	if !c.work.spend(float64(bottom-top) * float64(right-left+4*len(shape.points))) {
		return
	}
	var crossings []float64
	for row := top; row < bottom; row++ {
		z := float64(row) + 0.5
		crossings = crossings[:0]
		for i, a := range shape.points {
			if b := shape.points[(i+1)%len(shape.points)]; (a.Z <= z) != (b.Z <= z) {
				crossings = append(crossings, blend(a.X, b.X, (z-a.Z)/(b.Z-a.Z)))
			}
		}
		slices.Sort(crossings)
		for pair := range slices.Chunk(crossings, 2) {
			first, end := middles(pair[0], pair[1], left, right)
			c.fill(geom.Span{MinColumn: first, MaxColumn: end, MinRow: row, MaxRow: row + 1}, shape.kind)
		}
	}
}

// middles returns the cells from lowest up to limit whose middles lie in a stretch.
func middles(low, high float64, lowest, limit int) (first, end int) {
	index := func(x float64) int { return int(min(max(math.Ceil(x-0.5), float64(lowest)), float64(limit))) }
	return index(low), index(high)
}
