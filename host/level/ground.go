package level

import (
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore"
)

// surface is a kind of cell, before a height map lifts it.
type surface struct {
	cell host.Cell
	// deep keeps it under water, however high the height map is there.
	deep bool
}

func wall() surface { return surface{cell: host.Cell{Solid: true, Opaque: true}} }

func deepWater(rules navcore.Rules) surface {
	const margin = 1.4
	depth := max(rules.WithDefaults().MaxWade, 0) + margin
	return surface{cell: host.Cell{Height: rules.WaterLevel - depth}, deep: true}
}

// ground is the cells of a level, row by row, as indexes into a palette.
type ground struct {
	layout  geom.Layout
	palette []surface
	cells   []uint32
}

func (g *ground) at(column, row int) surface { return g.palette[g.cells[row*g.layout.Columns+column]] }

// toMap lays the ground over the height map, if there is one.
func (g *ground) toMap(files Files, o Options) (*Map, error) {
	terrain := host.Terrain{Layout: g.layout, Rules: o.Rules}
	if o.HeightMap == "" {
		terrain.Cell = func(column, row int) host.Cell { return g.at(column, row).cell }
		return &Map{Terrain: terrain}, nil
	}
	heights, err := readHeights(files, slashed(o.HeightMap), o.HeightRange)
	if err != nil {
		return nil, err
	}
	terrain.Cell = func(column, row int) host.Cell {
		here, height := g.at(column, row), heights.under(g.layout, column, row)
		if here.deep {
			here.cell.Height = min(here.cell.Height, height)
		} else {
			here.cell.Height += height
		}
		return here.cell
	}
	return &Map{Terrain: terrain}, nil
}
