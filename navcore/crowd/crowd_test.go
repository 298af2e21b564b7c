package crowd_test

import (
	"fmt"
	"log"
	"math"
	"reflect"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/crowd"
)

func floor() *navcore.Grid {
	grid, err := navcore.NewGrid(geom.Layout{Columns: 20, Rows: 20, CellSize: 1}, navcore.Rules{}, func(int, int) navcore.Cell { return navcore.Cell{} })
	if err != nil {
		log.Panic(err)
	}
	return grid
}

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

func TestWalkingAloneCoversTheRouteAtItsSpeed(t *testing.T) {
	grid, random := floor(), geom.NewRand(1, "")
	for range 200 {
		agent := crowd.Agent{Position: geom.XZ(10, 10), Speed: random.Between(0.5, 40), TurnRate: 360}
		var route []geom.Vec3
		length, from := 0.0, agent.Position
		for range 1 + random.IntN(5) {
			to := random.InCircle(geom.XZ(10, 10), 9)
			route, length, from = append(route, to), length+from.Distance(to), to
		}
		agent.SetRoute(route...)
		steps := 1
		for ; agent.Step(grid, 0.1, nil) == crowd.Walking; steps++ {
			if speed := agent.Velocity.Length(); speed > agent.Speed+1e-6 {
				t.Fatalf("it went %v, faster than %v", speed, agent.Speed)
			}
		}
		if want := int(math.Ceil(length / (agent.Speed * 0.1))); steps != want || agent.Position != from {
			t.Fatalf("%d steps to %v, want %d to %v", steps, agent.Position, want, from)
		}
	}
}

func TestDisplacedBehindAWallIsOffRoute(t *testing.T) {
	grid := floor()
	grid.Block(geom.Rect{From: geom.XZ(5, 8), To: geom.XZ(6, 20)})
	agent := crowd.Agent{Position: geom.XZ(1, 15), Radius: 0.35, Speed: 2, TurnRate: 360, Patience: 1.5}
	agent.SetRoute(geom.XZ(1, 12))
	agent.Displace(geom.XZ(7, 12))
	status := crowd.Walking
	for steps := 0; status == crowd.Walking && steps < 600; steps++ {
		status = agent.Step(grid, 1.0/60, nil)
	}
	if status != crowd.OffRoute || agent.Position.X < 6.35-1e-6 {
		t.Errorf("status %v at %v", status, agent.Position)
	}
}

func TestAPausedStepChangesNothing(t *testing.T) {
	near := []crowd.Neighbour{{Position: geom.XZ(2, 5), Radius: 0.35}}
	for _, seconds := range []float64{0, -1, math.NaN()} {
		for _, neighbours := range [][]crowd.Neighbour{nil, near} {
			agent := crowd.Agent{Position: geom.XZ(1, 5), Radius: 0.35, Speed: 2, TurnRate: 360, Patience: 1.5}
			agent.SetRoute(geom.XZ(9, 5))
			before := agent
			if status := agent.Step(floor(), seconds, neighbours); status != crowd.Walking || !reflect.DeepEqual(agent, before) {
				t.Errorf("%v s with %d neighbours: status %v, %+v", seconds, len(neighbours), status, agent)
			}
		}
	}
}
