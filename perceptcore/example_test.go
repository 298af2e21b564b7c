package perceptcore_test

import (
	"fmt"
	"log"
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/perceptcore"
)

func Example() {
	rows := []string{
		"#########",
		"#...#...#",
		"#...#...#",
		"#.......#",
		"#########",
	}
	level, err := perceptcore.NewMap(geom.Layout{Columns: 9, Rows: 5, CellSize: 1}, func(column, row int) perceptcore.Cell {
		if rows[row][column] == '#' {
			return perceptcore.Cell{Cover: math.Inf(1), StopsSound: true}
		}
		return perceptcore.Cell{}
	})
	if err != nil {
		log.Fatal(err)
	}

	guard := perceptcore.Eye{At: geom.XZ(1.5, 1.5), Height: 1.5, Facing: 0, FOV: 60, Range: 10}
	thief := perceptcore.Body{At: geom.XZ(6.5, 1.5), Height: 1}
	fmt.Println(level.Explain(guard, thief))

	var cough perceptcore.Sound
	cough.Spread(level, thief.At, 8)
	if travelled, heard := cough.Reaches(guard.At); heard {
		fmt.Printf("heard after %.0f m\n", travelled)
	}

	level.Add(perceptcore.Blocker{Area: geom.Rect{From: geom.XZ(4, 3), To: geom.XZ(5, 4)}, Cover: 2, StopsSound: true})
	cough.Spread(level, thief.At, 8)
	_, heard := cough.Reaches(guard.At)
	fmt.Println("heard with the door shut:", heard)
	// Output:
	// blocked by the wall at (4, 1.5)
	// heard after 6 m
	// heard with the door shut: false
}

func ExampleIndex() {
	var players perceptcore.Index
	players.Build([]geom.Vec3{geom.XZ(40, 40), geom.XZ(3, 4)}, 5)
	fmt.Println(players.Within(nil, geom.XZ(0, 0), 5))
	// Output: [1]
}
