package crowd_test

import (
	"cmp"
	"math"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/crowd"
)

func TestBodiesNeverOverlapOrEnterAWall(t *testing.T) {
	for seed := range uint64(12) {
		g := randomGroup(seed)
		for steps := 0; steps < 600 && g.step(); steps++ {
			for i, a := range g.agents {
				if fit, _ := g.grid.NearestFit(a.Position, a.Radius); fit.Distance(a.Position) > 1e-6 {
					t.Fatalf("seed %d, step %d: agent %d is in a wall at %v", seed, steps, i, a.Position)
				}
				for j, b := range g.agents[:i] {
					if overlap := a.Radius + b.Radius - a.Position.Distance(b.Position); overlap > 1e-4 {
						t.Fatalf("seed %d, step %d: agents %d and %d overlap by %g m", seed, steps, i, j, overlap)
					}
				}
			}
		}
	}
}

func TestAStepTakesAtMostHalfOfAGap(t *testing.T) {
	agent := walker(geom.XZ(5, 5), geom.XZ(6, 5))
	agent.Step(floor(), 1, []crowd.Neighbour{standing(6, 5)}) // on the goal, so there is no going round
	if want := geom.XZ(5.15, 5); agent.Position.Distance(want) > 1e-9 {
		t.Errorf("it is at %v, want %v", agent.Position, want)
	}
}

func TestTwoWhoMeetHeadOnPassWithoutLosingTime(t *testing.T) {
	for _, offset := range []float64{0, 0.2, -0.2} {
		g := newGroup(floor(), walker(geom.XZ(2, 5), geom.XZ(10, 5)), walker(geom.XZ(10, 5+offset), geom.XZ(2, 5+offset)))
		seconds, widest := tick, 0.0
		for ; seconds < 60 && g.step(); seconds += tick {
			widest = max(widest, math.Abs(g.agents[0].Position.Z-5))
		}
		if g.statuses[0] != crowd.Arrived || g.statuses[1] != crowd.Arrived || seconds > 4.15 || widest > 0.42-math.Abs(offset)/2 {
			t.Errorf("%g m apart: %v after %.2f s, up to %.2f m off the line", offset, g.statuses, seconds, widest)
		}
	}
}

func TestItStepsAsideOnlyForABodyThatItWouldMeet(t *testing.T) {
	leaving := standing(6.2, 5)
	leaving.Velocity = geom.XZ(3, 0)
	overtaking := standing(4, 5)
	overtaking.Velocity = geom.XZ(3, 0)
	for name, c := range map[string]struct {
		other  crowd.Neighbour
		goal   float64
		swerve int
	}{
		"ahead, a little to one side": {standing(6.2, 5.1), 15, -1},
		"ahead, to the other side":    {standing(6.2, 4.9), 15, 1},
		"wide of its line":            {standing(6, 5.8), 15, 0},
		"behind it":                   {overtaking, 15, 0},
		"faster than it":              {leaving, 15, 0},
		"beyond its goal":             {standing(6.4, 5), 5.5, 0},
		"on its goal":                 {standing(6.2, 5), 6.2, 0},
	} {
		agent := walker(geom.XZ(5, 5), geom.XZ(c.goal, 5))
		agent.Step(floor(), tick, []crowd.Neighbour{c.other})
		if got := cmp.Compare(agent.Position.Z, 5); got != c.swerve || math.Abs(agent.Velocity.Length()-agent.Speed) > 1e-9 {
			t.Errorf("a body %s: it went %v", name, agent.Velocity)
		}
	}
}

func TestItFacesTheWayThatItSwerves(t *testing.T) {
	agent := walker(geom.XZ(5, 5), geom.XZ(15, 5))
	agent.TurnRate = 1e6
	agent.Step(floor(), tick, []crowd.Neighbour{standing(6.2, 5.1)})
	if want := geom.Bearing(agent.Velocity); want == 0 || math.Abs(geom.TurnBetween(agent.Facing, want)) > 1e-6 {
		t.Errorf("it faces %g, want %g", agent.Facing, want)
	}
}

func TestOfTwoInACorridorOneBacksOutWithoutTurningRound(t *testing.T) {
	g := newGroup(floor(wall(6, 0, 14, 5), wall(6, 6, 14, 20)), walker(geom.XZ(3, 5.5), geom.XZ(18, 5.5)), walker(geom.XZ(16, 5.5), geom.XZ(2, 5.5)))
	g.agents[1].Facing = 180
	backed := 0.0
	for steps := 0; steps < 1200 && g.step(); steps++ {
		if loser := g.agents[1]; loser.Velocity.X > 0 && loser.Position.X < 14 {
			backed += loser.Velocity.X * tick
			if math.Abs(geom.TurnBetween(loser.Facing, 180)) > 90 {
				t.Fatalf("it backs off facing %g", loser.Facing)
			}
		}
		if g.statuses[1] == crowd.OffRoute {
			g.agents[1].SetRoute(navcore.NewFinder(g.grid).Find(navcore.Request{From: g.agents[1].Position, To: geom.XZ(2, 5.5), Radius: 0.35}).Points...)
			g.statuses[1] = crowd.Walking
		}
		if g.agents[0].Velocity.X < -0.1 {
			t.Fatalf("the one who has the way goes %v", g.agents[0].Velocity)
		}
	}
	if g.statuses[0] != crowd.Arrived || backed < 4 {
		t.Errorf("they end with %v, and one has backed %g m", g.statuses, backed)
	}
}

func TestOfTwoOnOneSpotTheSecondWaitsWhileTheFirstLeaves(t *testing.T) {
	for _, otherGoesFirst := range []bool{true, false} {
		agent, other := walker(geom.XZ(5, 5), geom.XZ(15, 5)), standing(5, 5)
		other.Velocity, other.GoesFirst = geom.XZ(2, 0), otherGoesFirst
		agent.Step(floor(), tick, []crowd.Neighbour{other})
		if waits := agent.Position == other.Position; waits != otherGoesFirst {
			t.Errorf("the other goes first: %v, but it went %v", otherGoesFirst, agent.Velocity)
		}
	}
}

func TestItStepsRoundTheNearestBodyFirst(t *testing.T) {
	near, far := standing(6, 5.1), standing(6.4, 4.9)
	for _, neighbours := range [][]crowd.Neighbour{{near, far}, {far, near}} {
		agent := walker(geom.XZ(5, 5), geom.XZ(15, 5))
		agent.Step(floor(), tick, neighbours)
		if agent.Velocity.Z >= 0 {
			t.Errorf("among %v it went %v", neighbours, agent.Velocity)
		}
	}
}

func TestItStepsRoundABodyOnACorner(t *testing.T) {
	agent := walker(geom.XZ(6.8, 5), geom.XZ(8, 5), geom.XZ(12, 6))
	agent.Step(floor(), tick, []crowd.Neighbour{standing(8, 5)})
	if agent.Velocity.Z == 0 {
		t.Error("it walks straight at the body")
	}
	if status, _ := walk(floor(), agent, standing(8, 5)); status != crowd.Arrived {
		t.Errorf("status %v at %v", status, agent.Position)
	}
}
