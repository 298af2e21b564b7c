// Package spacetest makes levels for the tests of the host's parts.
package spacetest

import (
	"math"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/perceptcore"
)

// Grid builds a terrain from rows of floor and "#" walls, with a metre to a cell.
func Grid(t testing.TB, text string) space.Terrain {
	rows := strings.Fields(text)
	layout := geom.Layout{Columns: len(rows[0]), Rows: len(rows), CellSize: 1}
	cells, err := navcore.NewGrid(layout, navcore.Rules{}, func(column, row int) navcore.Cell {
		return navcore.Cell{Solid: rows[row][column] == '#'}
	})
	if err != nil {
		t.Fatal(err)
	}
	sight, err := perceptcore.NewMap(layout, func(column, row int) perceptcore.Cell {
		if rows[row][column] == '#' {
			return perceptcore.Cell{Cover: math.Inf(1), StopsSound: true}
		}
		return perceptcore.Cell{}
	})
	if err != nil {
		t.Fatal(err)
	}
	return space.NewGrid(cells, sight)
}
