package navcore_test

import (
	"fmt"
	"log"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

func Example() {
	rows := []string{
		"...#...",
		"...#...",
		".......",
	}
	layout := geom.Layout{Columns: 7, Rows: 3, CellSize: 1}
	grid, err := navcore.NewGrid(layout, navcore.Rules{}, func(column, row int) navcore.Cell {
		return navcore.Cell{Solid: rows[row][column] == '#'}
	})
	if err != nil {
		log.Fatal(err)
	}
	finder := navcore.NewFinder(grid)
	request := navcore.Request{From: geom.XZ(0.5, 0.5), To: geom.XZ(6.5, 0.5), Radius: 0.35}

	path := finder.Find(request)
	fmt.Printf("%v, %.2f m: %v\n", path.Status, path.Length, path.Points)

	grid.Block(geom.Rect{From: geom.XZ(3, 2), To: geom.XZ(4, 3)})
	fmt.Println(finder.Find(request).Status)
	// Output:
	// found, 7.66 m: [{0.5 0 0.5} {2.5 0 2.5} {4.5 0 2.5} {6.5 0 0.5}]
	// unreachable
}

func ExamplePlanner() {
	layout := geom.Layout{Columns: 20, Rows: 20, CellSize: 1}
	grid, err := navcore.NewGrid(layout, navcore.Rules{}, func(int, int) navcore.Cell { return navcore.Cell{} })
	if err != nil {
		log.Fatal(err)
	}
	planner := navcore.NewPlanner(grid)
	planner.Add(1, navcore.Request{From: geom.XZ(1, 1), To: geom.XZ(4, 5)})
	planner.Add(2, navcore.Request{From: geom.XZ(1, 1), To: geom.XZ(90, 90)})
	for planner.Len() > 0 { // once a tick
		planner.Run(4000, func(id uint32, path navcore.Path) { fmt.Println(id, path.Status, path.Length) })
	}
	// Output:
	// 1 found 5
	// 2 unreachable 0
}
