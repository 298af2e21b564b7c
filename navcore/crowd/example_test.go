package crowd_test

import (
	"fmt"
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

// A walker steps round someone who stands in its way.
func Example() {
	grid := floor()
	walker := crowd.Agent{Position: geom.XZ(1, 5), Radius: 0.35, Speed: 2, TurnRate: 360, Patience: 1.5}
	walker.SetRoute(geom.XZ(9, 5))
	other := crowd.Neighbour{Position: geom.XZ(5, 5), Radius: 0.35}

	nearest := math.Inf(1)
	for status := crowd.Walking; status == crowd.Walking; {
		var near []crowd.Neighbour
		if gap := walker.Position.Distance(other.Position); gap <= walker.Radius+other.Radius+crowd.Lookahead {
			near, nearest = append(near, other), min(nearest, gap)
		}
		status = walker.Step(grid, 1.0/60, near)
	}
	fmt.Printf("passed at %.2f m and stopped at %v\n", nearest, walker.Position)
	// Output: passed at 0.75 m and stopped at {9 0 5}
}
