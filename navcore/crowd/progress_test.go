package crowd_test

import (
	"math"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

func TestAQueueIsStuckOnlyOnceNobodyInItGetsOn(t *testing.T) {
	const moving = 20.0 // seconds for which the head of the queue gets on
	g := newGroup(floor(), walker(geom.XZ(5, 5), geom.XZ(15, 5)), walker(geom.XZ(5, 6), geom.XZ(15, 6)), walker(geom.XZ(5, 7), geom.XZ(15, 7)))
	seconds := 0.0
	for ; g.step() && g.statuses[0] == crowd.Walking && seconds < 60; seconds += tick {
		for i, agent := range g.agents {
			agent.Displace(geom.XZ(5, float64(5+i)))
		}
		if seconds < moving {
			g.agents[2].SetRoute(geom.XZ(15, 7))
		}
	}
	if g.statuses[0] != crowd.Stuck || math.Abs(seconds-moving-5*1.5) > 0.2 {
		t.Errorf("the last in the queue has status %v after %.2f s", g.statuses[0], seconds)
	}
	status, seconds := holdBack(floor(), walker(geom.XZ(5, 5), geom.XZ(15, 5)), 1000, standing(5, 6.2))
	if status != crowd.Stuck || math.Abs(seconds-1.5) > 0.1 {
		t.Errorf("beside one who stands it has status %v after %.2f s", status, seconds)
	}
}

func TestProgressRenewsPatience(t *testing.T) {
	grid, agent := floor(), walker(geom.XZ(5, 5), geom.XZ(15, 5))
	for round := range 4 {
		if status, _ := holdBack(grid, agent, 60); status != crowd.Walking || !agent.HeldUp() {
			t.Fatalf("round %d: status %v, held up %v", round, status, agent.HeldUp())
		}
		agent.Step(grid, 0.1, nil)
		if agent.HeldUp() {
			t.Fatalf("round %d: it is held up though it got nearer", round)
		}
	}
}

func TestCreepingIsNoProgress(t *testing.T) {
	grid, agent := floor(), walker(geom.XZ(5, 5), geom.XZ(15, 5))
	status := crowd.Walking
	for steps := 0; status == crowd.Walking && steps < 200; steps++ {
		status, _ = holdBack(grid, agent, 1)
		agent.Displace(agent.Position.Add(geom.XZ(1e-6, 0)))
	}
	if status != crowd.Stuck {
		t.Errorf("status %v", status)
	}
}

func TestANewRouteRenewsPatience(t *testing.T) {
	agent := walker(geom.XZ(5, 5), geom.XZ(15, 5))
	holdBack(floor(), agent, 60)
	agent.SetRoute(geom.XZ(5, 15))
	if agent.HeldUp() {
		t.Error("it is held up before its first step")
	}
}

func TestDisplacedBehindAWallIsSoonOffRoute(t *testing.T) {
	agent := walker(geom.XZ(1, 15), geom.XZ(1, 12))
	agent.Displace(geom.XZ(7, 12))
	status, seconds := walk(floor(wall(5, 8, 6, 20)), agent)
	if status != crowd.OffRoute || seconds > 0.5 || agent.Position.X < 6.35-1e-6 {
		t.Errorf("status %v after %.2f s at %v", status, seconds, agent.Position)
	}
}

func TestAWallThatComesWhileItWaitsMakesItOffRouteAndNotStuck(t *testing.T) {
	grid, agent := floor(), walker(geom.XZ(5, 5), geom.XZ(15, 5))
	holdBack(grid, agent, 30)
	grid.Block(wall(9, 0, 10, 20))
	if status, _ := holdBack(grid, agent, 100); status != crowd.OffRoute {
		t.Errorf("status %v", status)
	}
}

func TestABodyOnTheGoal(t *testing.T) {
	for name, c := range map[string]struct {
		speed, arriveRadius float64
		want                crowd.Status
		stopsAt             float64
	}{
		"that stands":         {0, 0, crowd.Crowded, 0.73},
		"that may yet leave":  {0.01, 0, crowd.Walking, 0.7},
		"that leaves it room": {0, 0.78, crowd.Arrived, 0.78},
	} {
		agent, other := walker(geom.XZ(5, 5), geom.XZ(8, 5)), standing(8, 5)
		agent.ArriveRadius, other.Velocity = c.arriveRadius, geom.XZ(0, c.speed)
		status, _ := walk(floor(), agent, other)
		if distance := agent.Position.Distance(other.Position); status != c.want || math.Abs(distance-c.stopsAt) > 0.04 {
			t.Errorf("%s: status %v at %.2f m, want %v at %g m", name, status, distance, c.want, c.stopsAt)
		}
	}
}

func TestAStrayedAgentArrivesOnTheStepThatReachesItsGoal(t *testing.T) {
	agent := walker(geom.XZ(5, 5), geom.XZ(8, 5))
	agent.Displace(geom.XZ(8, 5.02))
	if status := agent.Step(floor(), tick, nil); status != crowd.Arrived {
		t.Errorf("status %v at %v", status, agent.Position)
	}
}

func TestAStrayedAgentIsNotCrowdedBeforeItComesUpToItsGoal(t *testing.T) {
	agent := walker(geom.XZ(5, 5), geom.XZ(8, 5))
	agent.Displace(geom.XZ(6.6, 5))
	if status := agent.Step(floor(), tick, []crowd.Neighbour{standing(8, 5)}); status != crowd.Walking {
		t.Errorf("status %v at %v", status, agent.Position)
	}
}

func TestGroundThatItHadCoveredIsNoProgress(t *testing.T) {
	grid, agent := floor(), walker(geom.XZ(5, 5), geom.XZ(15, 5))
	agent.Step(grid, 1, nil)
	agent.Step(grid, tick, nil)
	agent.Displace(geom.XZ(6, 5))
	agent.Step(grid, tick, nil)
	if !agent.HeldUp() {
		t.Error("it is not held up")
	}
}
