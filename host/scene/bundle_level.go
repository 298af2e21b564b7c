package scene

import (
	"fmt"
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/navcore"
)

// packedLevel is a level that came from the game and not from a file. The order of
// the calls in code is part of the format of recordings.
type packedLevel struct {
	layout  geom.Layout
	rules   navcore.Rules
	objects []packedObject
	palette []host.Cell
	cells   []uint32 // indexes into palette, row by row
}

// code leaves the ranges of real numbers to [host.NewLevel].
func (p *packedLevel) code(c *codec.Codec) {
	floats := func(values ...*float64) {
		for _, value := range values {
			c.Float(value, math.Inf(-1), math.Inf(1))
		}
	}
	codec.Uint(c, &p.layout.Columns, math.MaxInt32)
	codec.Uint(c, &p.layout.Rows, math.MaxInt32)
	floats(&p.layout.CellSize, &p.layout.Origin.X, &p.layout.Origin.Y, &p.layout.Origin.Z)
	floats(&p.rules.WaterLevel, &p.rules.MaxWade, &p.rules.MaxStep, &p.rules.MaxDrop, &p.rules.ClimbCost)
	c.Check(p.layout.Validate())
	codec.List(c, &p.objects, math.MaxInt32, func(o *packedObject) { o.code(c) })
	count := p.layout.Columns * p.layout.Rows
	codec.List(c, &p.palette, count, func(cell *host.Cell) {
		floats(&cell.Height, &cell.Cost, &cell.Cover)
		c.Bool(&cell.Solid, &cell.Opaque)
	})
	codec.List(c, &p.cells, count, func(index *uint32) { codec.Uint(c, index, uint32(len(p.palette)-1)) })
	c.Require(len(p.cells) == count && len(p.palette) > 0, "the number of cells")
}

func packLevel(l *host.Level, objects []packedObject) []byte {
	p := packedLevel{layout: l.Layout(), rules: l.Rules(), objects: objects}
	known := map[host.Cell]uint32{}
	for i := range p.layout.Columns * p.layout.Rows {
		cell := l.Cell(i%p.layout.Columns, i/p.layout.Columns)
		index, found := known[cell]
		if !found {
			index = uint32(len(p.palette))
			known[cell], p.palette = index, append(p.palette, cell)
		}
		p.cells = append(p.cells, index)
	}
	var c codec.Codec
	p.code(&c)
	return c.Data()
}

func unpackLevel(data []byte) (*level.Map, error) {
	var p packedLevel
	c := codec.NewReader(data)
	if p.code(c); c.Err() != nil {
		return nil, fmt.Errorf("the packed level is damaged: %w", c.Err())
	}
	cell := func(column, row int) host.Cell { return p.palette[p.cells[row*p.layout.Columns+column]] }
	m := &level.Map{Terrain: host.Terrain{Layout: p.layout, Rules: p.rules, Cell: cell}}
	for _, o := range p.objects {
		m.Objects = append(m.Objects, o.unpack())
	}
	return m, nil
}
