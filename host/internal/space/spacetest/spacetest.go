// Package spacetest makes levels for the tests of the host's parts.
package spacetest

import (
	"math"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/bake"
	"github.com/npchost/npchost/navcore/mesh"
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

// Mesh builds the same level as [Grid] from triangles.
func Mesh(t testing.TB, text string) space.Terrain {
	var triangles []geom.Triangle
	rows := strings.Fields(text)
	for z, row := range rows {
		for x := range row {
			if row[x] != '#' {
				a, b := geom.XZ(float64(x), float64(z)), geom.XZ(float64(x+1), float64(z+1))
				triangles = append(triangles, geom.Triangle{a, b, geom.XZ(b.X, a.Z)}, geom.Triangle{a, geom.XZ(a.X, b.Z), b})
			}
		}
	}
	baked := map[space.Walker]*mesh.Mesh{}
	level := &space.Meshes{Scenery: perceptcore.NewScenery(triangles), Bounds: geom.Rect{To: geom.XZ(float64(len(rows[0])), float64(len(rows)))}}
	level.For = func(class space.Walker) (_ *mesh.Mesh, err error) {
		if baked[class] == nil {
			var plan *mesh.Plan
			if plan, err = bake.Bake(triangles, bake.Rules{Radius: class.Radius, Headroom: class.Headroom}, bake.Options{Workers: 1}); err == nil {
				baked[class], err = mesh.New(plan, nil)
			}
		}
		return baked[class], err
	}
	var err error
	if level.Usual, err = level.For(space.UsualClass()); err != nil {
		t.Fatal(err)
	}
	return space.NewStoreys(level)
}
