package scene

import (
	"encoding/json"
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
	objects []byte // as JSON
	palette []host.Cell
	cells   []uint32 // indexes into palette, row by row
}

type packedObject struct {
	Kind string         `json:"kind"`
	Keys map[string]any `json:"keys"`
	File string         `json:"file"`
	Line int            `json:"line"`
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
	c.Bytes(&p.objects)
	count := p.layout.Columns * p.layout.Rows
	codec.List(c, &p.palette, count, func(cell *host.Cell) {
		floats(&cell.Height, &cell.Cost, &cell.Cover)
		c.Bool(&cell.Solid, &cell.Opaque)
	})
	codec.List(c, &p.cells, count, func(index *uint32) { codec.Uint(c, index, uint32(len(p.palette)-1)) })
	c.Require(len(p.cells) == count && len(p.palette) > 0, "the number of cells")
}

func packLevel(l *host.Level, objects []level.Object) []byte {
	p := packedLevel{layout: l.Layout(), rules: l.Rules()}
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
	list := make([]packedObject, len(objects))
	for i, o := range objects {
		list[i] = packedObject{o.Kind, o.Keys, o.File, o.Line}
	}
	p.objects, _ = json.Marshal(list) // the loader has refused what is not plain data
	var c codec.Codec
	p.code(&c)
	return c.Data()
}

func unpackLevel(data []byte) (*level.Map, error) {
	var p packedLevel
	var objects []packedObject
	c := codec.NewReader(data)
	p.code(c)
	if c.Check(json.Unmarshal(p.objects, &objects)); c.Err() != nil {
		return nil, fmt.Errorf("the packed level is damaged: %w", c.Err())
	}
	cell := func(column, row int) host.Cell { return p.palette[p.cells[row*p.layout.Columns+column]] }
	m := &level.Map{Terrain: host.Terrain{Layout: p.layout, Rules: p.rules, Cell: cell}}
	for _, o := range objects {
		m.Objects = append(m.Objects, level.Object{Kind: o.Kind, Keys: o.Keys, File: o.File, Line: o.Line})
	}
	return m, nil
}
