package crowd_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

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

func TestOnlyAStrayedAgentCutsACornerAndOnlyAFreeOne(t *testing.T) {
	for name, c := range map[string]struct {
		from       geom.Vec3
		walls      []geom.Rect
		pointsLeft int
	}{
		"on its leg":          {geom.XZ(4.4, 5.5), nil, 2},
		"strayed":             {geom.XZ(4.4, 5.6), nil, 1},
		"far from the corner": {geom.XZ(2, 5.6), nil, 2},
		"beside a wall":       {geom.XZ(4.4, 5.6), []geom.Rect{wall(0, 6, 5, 9)}, 2},
	} {
		agent := walker(geom.XZ(4.4, 5.5), geom.XZ(5.5, 5.5), geom.XZ(5.5, 10))
		agent.Displace(c.from)
		agent.Step(floor(c.walls...), tick, []crowd.Neighbour{standing(4.4, 4.2)})
		if left := slices.Collect(agent.Route()); len(left) != c.pointsLeft {
			t.Errorf("%s: it has %v left", name, left)
		}
	}
}

// An agent on its route does not look for walls, which shows that it is back on it.
func TestAStrayedAgentRejoinsItsRouteWhenTheLineIsFree(t *testing.T) {
	grid, agent := floor(), walker(geom.XZ(5, 5), geom.XZ(15, 5))
	agent.Displace(geom.XZ(6, 6))
	agent.Step(grid, tick, nil)
	grid.Block(wall(9, 0, 10, 20))
	if status, _ := walk(grid, agent); status != crowd.Arrived {
		t.Errorf("status %v at %v", status, agent.Position)
	}
}

func TestAStrayedAgentThatNearsItsGoalStillMindsWalls(t *testing.T) {
	agent := walker(geom.XZ(15, 15), geom.XZ(15, 2))
	agent.Displace(geom.XZ(6, 2))
	if status, _ := walk(floor(wall(9, 0, 10, 20)), agent); status != crowd.OffRoute || agent.Position.X > 9 {
		t.Errorf("status %v at %v", status, agent.Position)
	}
}

func TestAnAgentThatIsHeldUpStillMindsWalls(t *testing.T) {
	grid, agent := floor(), walker(geom.XZ(8.5, 5), geom.XZ(15, 5))
	holdBack(grid, agent, 5)
	agent.Step(grid, tick, nil)
	grid.Block(wall(9, 0, 10, 20))
	if status, _ := walk(grid, agent); status != crowd.OffRoute {
		t.Errorf("status %v at %v", status, agent.Position)
	}
}
