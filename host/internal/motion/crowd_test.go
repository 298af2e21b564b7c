package motion

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/space/spacetest"
)

var houses = flag.Int("houses", 16, "how many generated crowds to walk")

// passages has the seconds in which each crowd must be through.
var passages = []struct {
	passage
	seconds float64
}{
	{passage{100, 1, 1, 1}, 90}, {passage{100, 2, 1, 2}, 90}, {passage{100, 4, 1, 2}, 60}, {passage{200, 3, 1, 2}, 110},
	{passage{2, 1, 8, 2}, 30}, {passage{10, 1, 8, 2}, 60}, {passage{20, 2, 12, 2}, 55},
}

func TestCrowdsGetThroughPassages(t *testing.T) {
	for name, terrain := range terrains {
		for _, p := range passages {
			t.Run(fmt.Sprint(name, p.passage), func(t *testing.T) {
				o := p.scene(60).play(t, terrain, 300)
				t.Logf("%d arrive in %.0f s, and one turns back %d times", o.arrivals(), o.last, o.reversals)
				if o.arrivals() != p.count || o.last > p.seconds || o.reversals > int(o.last) {
					t.Errorf("all %d should be through in %.0f s, without shaking", p.count, p.seconds)
				}
			})
		}
	}
}

func TestEveryoneInAGeneratedCrowdArrivesAndComesToRest(t *testing.T) {
	for seed := range uint64(*houses) {
		name := []string{"grid", "mesh"}[seed/2%2]
		s := house(seed, []int{2, 7, 20, 45, 12, 80, 30, 200, 5}[seed%9])
		o := s.play(t, terrains[name], 400)
		for i, trip := range s.trips {
			at, ending := o.bodies.Agent(bodies.Slot(i)).Position, o.endings[i]
			if !ending.Pending || ending.Kind != abi.Arrived || at.Distance(trip.to) > 0.2 && !slices.Contains(o.shoved, o.bodies.At(bodies.Slot(i))) {
				t.Errorf("seed %d on a %s: body %d ends at %.1f, not %.1f, with %+v", seed, name, i, at, trip.to, ending)
			}
		}
		if o.still > o.last+20 {
			t.Errorf("seed %d on a %s: the last arrives at %.0f s, but some move until %.0f s", seed, name, o.last, o.still)
		}
	}
}

func walker(x0, z0, x1, z1 float64) trip {
	return trip{from: geom.XZ(x0, z0), to: geom.XZ(x1, z1), radius: 0.35, speed: abi.DefaultSpeed}
}

func sentry(x, z float64) trip { return trip{from: geom.XZ(x, z), to: geom.XZ(x, z), radius: 0.35} }

func eachRateAndTerrain(t *testing.T, rows string, trips []trip, check func(*testing.T, *outcome)) {
	for name, terrain := range terrains {
		for _, rate := range []int{10, 60, 120} {
			t.Run(fmt.Sprint(name, rate), func(t *testing.T) { check(t, scene{strings.Fields(rows), trips, rate}.play(t, terrain, 120)) })
		}
	}
}

func (o *outcome) wantAllAt(t *testing.T, trips []trip, seconds float64) {
	t.Helper()
	for i, trip := range trips {
		if at := o.bodies.Agent(bodies.Slot(i)).Position; at.Distance(trip.to) > 0.01 || o.still > seconds {
			t.Errorf("body %d is at %.2f after %.1f s, with %+v", i, at, o.still, o.endings[i])
		}
	}
}

func TestAWalkerTakesAnotherDoorThanTheOneThatSomebodyStandsIn(t *testing.T) {
	trips := []trip{walker(1.5, 1.5, 7.5, 1.5), sentry(4.5, 1.5)}
	eachRateAndTerrain(t, "######### #.......# #...#...# #...#...# #.......# #########", trips, func(t *testing.T, o *outcome) {
		if o.wantAllAt(t, trips, 9); o.walked[1] > 0 {
			t.Errorf("the sentry has moved %g m", o.walked[1])
		}
	})
}

const neck = "############## #...####.....# #............# #...####.....# ##############"

func TestOneWhoStandsInTheOnlyWayMakesRoomAndComesBack(t *testing.T) {
	trips := []trip{walker(1.5, 2.5, 12.5, 2.5), sentry(5.5, 2.5)}
	eachRateAndTerrain(t, neck, trips, func(t *testing.T, o *outcome) {
		if o.wantAllAt(t, trips, 20); len(o.shoved) > 0 || o.endings[1].Pending {
			t.Errorf("the sentry is told of it: %v, %+v", o.shoved, o.endings[1])
		}
	})
}

func TestThoseWhoCannotGetBackAreShoved(t *testing.T) {
	trips := []trip{walker(12.5, 1.5, 1.5, 2), sentry(4.5, 2.5), sentry(5.5, 2.5), sentry(6.5, 2.5)}
	eachRateAndTerrain(t, neck, trips, func(t *testing.T, o *outcome) {
		o.wantAllAt(t, trips[:1], 60)
		for slot := bodies.Slot(1); slot < 4; slot++ {
			if o.bodies.Agent(slot).Position.Distance(trips[slot].to) > 0.01 && !slices.Contains(o.shoved, o.bodies.At(slot)) {
				t.Errorf("sentry %d is left at %.2f unawares", slot, o.bodies.Agent(slot).Position)
			}
		}
	})
}

func TestOneWhoIsPushedIntoADeadEndGetsOut(t *testing.T) {
	const rows = "############ #....####### #..........# #....####### ############"
	for name, mirrored := range map[string]bool{"the one who goes in has the way": false, "the one who comes out has it": true} {
		trips, rows := []trip{walker(1.5, 2.5, 10.5, 2.5), walker(9.5, 2.5, 1.5, 1.5)}, []byte(rows)
		if mirrored {
			trips = []trip{walker(10.5, 2.5, 1.5, 2.5), walker(2.5, 2.5, 10.5, 1.5)}
			slices.Reverse(rows)
		}
		t.Run(name, func(t *testing.T) {
			eachRateAndTerrain(t, string(rows), trips, func(t *testing.T, o *outcome) { o.wantAllAt(t, trips, 25) })
		})
	}
}

func TestWithNoRoomToPassEachMoveStillEnds(t *testing.T) {
	trips := []trip{walker(1.5, 1.5, 8.5, 1.5), walker(2.5, 1.5, 7.5, 1.5), walker(7.5, 1.5, 2.5, 1.5), walker(8.5, 1.5, 1.5, 1.5)}
	eachRateAndTerrain(t, "########## #........# ##########", trips, func(t *testing.T, o *outcome) {
		if slices.ContainsFunc(o.endings, func(e Ending) bool { return !e.Pending }) || o.still > 90 {
			t.Errorf("after %.0f s they have %+v", o.still, o.endings)
		}
	})
}

const hall = "############## #............# #............# #............# #............# #............# #............# #............# #............# ##############"

func TestManyWithOneGoalGatherRoundIt(t *testing.T) {
	var trips []trip
	for i := range 24 {
		trips = append(trips, walker(1.5+float64(i/8), 1.5+float64(i%8), 10, 5))
	}
	eachRateAndTerrain(t, hall, trips, func(t *testing.T, o *outcome) {
		for i, ending := range o.endings {
			if gap := o.bodies.Agent(bodies.Slot(i)).Position.Distance(trips[i].to); ending.Kind != abi.Arrived || gap > 4.5 || o.still > 20 {
				t.Errorf("body %d is %.1f m off after %.0f s, with %+v", i, gap, o.still, ending)
			}
		}
	})
}

func TestFastAndWideBodiesNeverOverlap(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 7))
		s := scene{rows: rowsOf(60, 60, func(int, int) bool { return true }), rate: []int{1, 5, 10}[seed%3]}
		for i := range 30 {
			out := geom.Direction(float64(i) * 12).Scale(22)
			s.trips = append(s.trips, trip{from: geom.XZ(30, 30).Add(out), to: geom.XZ(30, 30).Sub(out), radius: 0.1 + 1.8*random.Float64(), speed: 1 + 25*random.Float64()})
		}
		if o := s.play(t, spacetest.Grid, 200); slices.ContainsFunc(o.endings, func(e Ending) bool { return e.Kind != abi.Arrived }) {
			t.Errorf("seed %d: %+v", seed, o.endings)
		}
	}
}

func TestBodiesOnOneSpotStepApart(t *testing.T) {
	for name, terrain := range terrains {
		for _, count := range []int{2, 5, 30} {
			s := scene{strings.Fields(hall), slices.Repeat([]trip{sentry(2, 2)}, count), 30}
			m := s.enter(t, terrain, nil)
			for range 30 * 15 {
				m.tick()
			}
			s.checkClear(t, m)
			for slot := range bodies.Slot(count) {
				if m.paces[slot].Gait != Resting || m.Orders(slot).Ending.Pending {
					t.Errorf("%s: body %d of %d has %+v", name, slot, count, m.paces[slot])
				}
			}
		}
	}
}

type stillTarget geom.Vec3

func (at stillTarget) Locate(bodies.Slot, abi.EntityID) (geom.Vec3, bool) { return geom.Vec3(at), true }

func TestChasersComeToRestRoundAStillTarget(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 8))
		s := scene{rows: strings.Fields(hall), rate: []int{10, 30, 60, 120}[seed%4]}
		for _, spot := range random.Perm(32)[:2+seed%13] {
			s.trips = append(s.trips, sentry(1.5+float64(spot/8), 1.5+float64(spot%8)))
		}
		target, radius := geom.XZ(7+5.5*random.Float64(), 1.5+7*random.Float64()), []float64{0, 0.3, 1}[seed%3]
		m := s.enter(t, terrains[[]string{"grid", "mesh"}[seed/4%2]], stillTarget(target))
		for slot := range bodies.Slot(len(s.trips)) {
			m.Follow(slot, 99, abi.Move{Speed: 4.5, ArriveRadius: radius})
		}
		nearest, stirred := math.Inf(1), 0.0
		for m.clock.Tick < 15*s.rate {
			m.tick()
			s.checkClear(t, m)
			for slot := range bodies.Slot(len(s.trips)) {
				if a := m.bodies.Agent(slot); m.clock.Tick > 10*s.rate {
					nearest, stirred = min(nearest, a.Position.Distance(target)), max(stirred, a.Velocity.Length())
				}
			}
		}
		if nearest > radius+0.01 || stirred > 0 {
			t.Errorf("seed %d: the nearest of %d is %.2f m off, and one moves at %g m/s", seed, len(s.trips), nearest, stirred)
		}
	}
}

func TestOpposedWalkersGetThroughAWindingCorridor(t *testing.T) {
	const rows = `
		##################
		#....#....###....#
		#....#.##.###....#
		#....#.##.#......#
		#......##.#.#....#
		#....####...#....#
		##################`
	for count := 1; count <= 3; count++ {
		var trips []trip
		for i := range count {
			z := 1.5 + 1.5*float64(i)
			trips = append(trips, walker(3.5, z, 16.2, z), walker(14.5, z+0.5, 1.8, z+0.5))
		}
		t.Run(fmt.Sprint(count), func(t *testing.T) {
			eachRateAndTerrain(t, rows, trips, func(t *testing.T, o *outcome) { o.wantAllAt(t, trips, 50) })
		})
	}
}
