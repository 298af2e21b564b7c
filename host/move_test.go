package host_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore/bake"
)

const corner = `
	..........
	..........
	#######...
	#######...
	..........
	..........`

func testWalkTakesDistanceOverSpeed(t *testing.T) {
	r := alone(t, field(20), geom.XZ(1, 1), walker(geom.XZ(7, 1), abi.Move{Speed: 3})).until(200)
	r.want(endings, "121 npc arrived") // 120 steps, and the event on the next tick
	if got := r.at("npc"); got != geom.XZ(7, 1) {
		t.Errorf("stopped at %v", got)
	}
}

func testMoveToOnEveryTickArrivesWhenOneCallWould(t *testing.T) {
	goal, from := geom.XZ(0.5, 5.5), geom.XZ(0.5, 0.5)
	once := alone(t, levelOf(t, corner), from, walker(goal, abi.Move{})).until(600).story(endings...)
	always := plugin(func(npc abi.NPC, _ *abi.Event) string { npc.MoveTo(goal, abi.Move{}); return "" }, abi.Tick)
	nagging := alone(t, levelOf(t, corner), from, always).until(600).story(endings...)
	if len(once) != 1 || len(nagging) == 0 || nagging[0] != once[0] {
		t.Errorf("one call: %v; a call each tick: %v", once, nagging)
	}
}

func testGoalExactlyAtTheArrivalRadius(t *testing.T) {
	r := alone(t, field(9), geom.XZ(1.1, 1), walker(geom.XZ(1.6, 1), abi.Move{ArriveRadius: 0.5})).until(60)
	r.want(endings, "2 npc arrived")
	if got := r.at("npc"); got != geom.XZ(1.1, 1) {
		t.Errorf("it moved to %v", got)
	}
}

func testBlockedGoals(t *testing.T) {
	level := levelOf(t, `
		....#########
		....#..######
		....#..######
		....#########`)
	for goal, want := range map[geom.Vec3]string{
		geom.XZ(4.5, 1.5):  "arrived nearest",
		geom.XZ(5.5, 1.5):  "blocked unreachable",
		geom.XZ(11.5, 1.5): "blocked unreachable",
		geom.XZ(-1e7, 1e7): "blocked unreachable",
	} {
		got := alone(t, level, geom.XZ(3.5, 1.5), walker(goal, abi.Move{})).until(30).story(endings...)
		tick := 2
		if onMesh(t) && want == "arrived nearest" {
			tick = 5 // it goes up to the wall, and not just to the middle of a cell
		}
		if !slices.Equal(got, []string{fmt.Sprint(tick, " npc ", want)}) {
			t.Errorf("goal %v: %v, want %s at once", goal, got, want)
		}
	}
}

func testABodyLeavesAWallButNotACloset(t *testing.T) {
	level := levelOf(t, "#####... #.##.... ##...... ........")
	closet, wall, goal := geom.XZ(1.5, 1.5), geom.XZ(3.6, 1.4), geom.XZ(6.5, 2.5)
	r := alone(t, level, closet, walker(goal, abi.Move{})).until(5)
	r.want(endings, "2 npc blocked unreachable")
	r.step(host.Shove{Name: "npc", By: geom.XZ(2, 2)})
	if got := r.at("npc"); got.Distance(closet) > 0.25 {
		t.Errorf("a shove takes it out of the closet, to %v", got)
	}
	if got := alone(t, level, wall, walker(goal, abi.Move{})).until(200).at("npc"); got != goal {
		t.Errorf("from inside a wall it gets to %v", got)
	}
}

func testBodyTurnsAtItsRateWhileItWalks(t *testing.T) {
	r := alone(t, field(20), geom.XZ(10, 1), walker(geom.XZ(10, 19), abi.Move{}))
	for tick := 1; tick <= 20; tick++ {
		r.step()
		if body, _ := r.Body("npc"); math.Abs(body.Facing-min(float64(6*tick), 90)) > 1e-9 {
			t.Fatalf("tick %d: facing %v", tick, body.Facing)
		}
	}
}

func testTurnIsSpreadEvenlyAndWaitsForAMove(t *testing.T) {
	r := alone(t, field(9), geom.XZ(1, 1), onEnter(func(npc abi.NPC) {
		npc.MoveTo(geom.XZ(2, 1), abi.Move{Speed: 6})
		npc.Turn(360, 2)
	}))
	for _, step := range [][2]float64{{10, 0}, {11, 3}, {70, 180}, {129, 357}, {130, 0}, {200, 0}} {
		body, _ := r.until(int(step[0])).Body("npc")
		if math.Abs(geom.TurnBetween(body.Facing, step[1])) > 1e-9 {
			t.Errorf("tick %v: facing %v, want %v", step[0], body.Facing, step[1])
		}
	}
}

func testReplacedMoveDropsItsArrival(t *testing.T) {
	r := alone(t, field(9), geom.XZ(1, 1), plugin(func(npc abi.NPC, event *abi.Event) string {
		switch event.Kind {
		case abi.Enter:
			npc.MoveTo(geom.XZ(1, 1), abi.Move{})
		case abi.Signal:
			npc.MoveTo(geom.XZ(2, 1), abi.Move{Speed: 6})
		}
		return ""
	})).until(1)
	r.step(host.Signal{Name: "go"})
	r.until(60).want(endings, "12 npc arrived")
}

func testGlideEasesThroughWalls(t *testing.T) {
	r := alone(t, levelOf(t, corner), geom.XZ(1, 1), walker(geom.Vec3{X: 1, Y: 2, Z: 5}, abi.Move{Glide: true, Ease: true, Seconds: 1}))
	if got := r.until(15).at("npc"); math.Abs(got.Z-1.625) > 1e-9 {
		t.Errorf("a quarter of the way it is at %v", got)
	}
	if body, _ := r.until(30).Body("npc"); body.Position != (geom.Vec3{X: 1, Y: 1, Z: 3}) || math.Abs(body.Velocity.Z-6) > 0.01 {
		t.Errorf("half way: %+v", body)
	}
	r.until(90).want(endings, "61 npc arrived")
}

// crowdOf starts NPCs that each walk from one point to another.
func crowdOf(t testing.TB, level *host.Level, trips ...[2]geom.Vec3) *run {
	config := host.Config{Level: level, Library: host.Plugins{"test": onEnter(func(npc abi.NPC) {
		npc.MoveTo(trips[npc.Self().ID-1][1], abi.Move{ArriveRadius: 0.1})
	})}}
	for i, trip := range trips {
		config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprint("n", i), Behaviour: "test", At: trip[0]})
	}
	return start(t, config)
}

// keepsClear runs until a tick, and checks that no body overlaps a wall or another. A bake
// rounds the corners of walls to its cells.
func (r *run) keepsClear(until int) *run {
	r.t.Helper()
	for r.Tick() < until {
		r.step()
		bodies := slices.Collect(r.Bodies())
		for i, a := range bodies {
			if gap := wallGap(r.Level(), a.Position); gap < a.Radius-either(r.t, 1e-5, bake.CellSize) {
				r.t.Fatalf("tick %d: %s at %v is %v from a wall", r.Tick(), a.Name, a.Position, gap)
			}
			for _, b := range bodies[:i] {
				if gap := a.Position.Distance(b.Position); gap < a.Radius+b.Radius-1e-3 {
					r.t.Fatalf("tick %d: %s and %s are %v apart", r.Tick(), a.Name, b.Name, gap)
				}
			}
		}
	}
	return r
}

func (r *run) count(kind host.EventKind) int { return len(r.story(kind)) }

func testThreeRoundAPillar(t *testing.T) {
	level := levelOf(t, `
		............
		............
		.....##.....
		.....##.....
		............
		............`)
	r := crowdOf(t, level,
		[2]geom.Vec3{geom.XZ(1, 2), geom.XZ(11, 2)},
		[2]geom.Vec3{geom.XZ(1, 2.8), geom.XZ(10, 2.9)},
		[2]geom.Vec3{geom.XZ(1.8, 2.4), geom.XZ(9, 2.2)}).keepsClear(600)
	if r.count(host.EventArrived) != 3 {
		t.Errorf("%v", r.story(endings...))
	}
}

func testHeadOn(t *testing.T) {
	a, b := geom.XZ(0.5, 1.5), geom.XZ(11.5, 1.5)
	for name, c := range map[string]struct {
		rows           string
		arrived, ticks int
	}{
		"in the open":      {"............ ............ ............", 2, 400},
		"two cells wide":   {"############ ............ ............ ############", 2, 400},
		"too tight for it": {"############ ............ ############", 0, 3600},
	} {
		t.Run(name, func(t *testing.T) {
			r := crowdOf(t, levelOf(t, c.rows), [2]geom.Vec3{a, b}, [2]geom.Vec3{b, a}).keepsClear(c.ticks)
			if ended := r.count(host.EventArrived) + r.count(host.EventBlocked); r.count(host.EventArrived) < c.arrived || ended != 2 {
				t.Errorf("%v", r.story(endings...))
			}
		})
	}
}

func testCircleSwapsSides(t *testing.T) {
	var trips [][2]geom.Vec3
	for i := range 16 {
		out := geom.Direction(float64(i) * 22.5).Scale(6)
		trips = append(trips, [2]geom.Vec3{geom.XZ(10, 10).Add(out), geom.XZ(10, 10).Sub(out)})
	}
	if r := crowdOf(t, field(20), trips...).keepsClear(900); r.count(host.EventArrived) != 16 {
		t.Errorf("%v", r.story(endings...))
	}
}

func testQueueThroughADoorway(t *testing.T) {
	level := levelOf(t, `
		........#........
		........#........
		........#........
		.................
		........#........
		........#........
		........#........`)
	var trips [][2]geom.Vec3
	for i := range 12 {
		from := geom.XZ(1.5+float64(i/4)*1.5, 1+float64(i%4)*1.6)
		trips = append(trips, [2]geom.Vec3{from, geom.XZ(11.5+float64(i/4)*2, from.Z)})
	}
	if r := crowdOf(t, level, trips...).keepsClear(1500); r.count(host.EventArrived) != 12 {
		t.Errorf("%v", r.story(endings...))
	}
}

func testTakenGoalEndsBesideTheOneWhoHasIt(t *testing.T) {
	goal := geom.XZ(5, 5)
	r := crowdOf(t, field(10), [2]geom.Vec3{goal, goal}, [2]geom.Vec3{geom.XZ(1, 5), goal}).keepsClear(200)
	if last, gap := r.events[len(r.events)-1], r.at("n1").Distance(goal); last.Kind != host.EventArrived || last.Reason != "nearest" || gap > 0.8 {
		t.Errorf("it ends %v away with %v", gap, r.story(endings...))
	}
}

func testEveryMoveInARandomCrowdEndsExactlyOnce(t *testing.T) {
	for seed := range uint64(12) {
		random := geom.NewRand(seed, "crowd")
		level := randomLevel(&random, 16, 0.15)
		spots := openSpots(&random, level, 40)
		var trips [][2]geom.Vec3
		for i := range 20 {
			trips = append(trips, [2]geom.Vec3{spots[i], spots[20+i]})
		}
		r := crowdOf(t, level, trips...).keepsClear(2400)
		ended := map[string]int{}
		for _, e := range r.events {
			if slices.Contains(endings, e.Kind) {
				ended[e.NPC]++
			}
		}
		grid := level.Grid()
		for i, trip := range trips {
			if name := fmt.Sprint("n", i); grid.Reachable(trip[0], trip[1]) && !slices.ContainsFunc(r.events, func(e host.Event) bool { return e.NPC == name && e.Kind == host.EventArrived }) {
				at := r.at(name)
				t.Errorf("seed %d: n%d ends at %.1f, and not at %v", seed, i, at, trip[1])
			}
		}
		if len(ended) != len(trips) || len(r.story(endings...)) != len(trips) {
			t.Errorf("seed %d: %v", seed, ended)
		}
	}
}

func randomLevel(random *geom.Rand, side int, walls float64) *host.Level {
	return must(host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: side, Rows: side, CellSize: 1},
		Cell: func(int, int) host.Cell {
			wall := random.Float64() < walls
			return host.Cell{Solid: wall, Opaque: wall}
		},
	}))
}

// openSpots returns the centres of different open cells.
func openSpots(random *geom.Rand, level *host.Level, count int) []geom.Vec3 {
	var spots []geom.Vec3
	layout, taken := level.Layout(), map[geom.Vec3]bool{}
	for len(spots) < count {
		column, row := random.IntN(layout.Columns), random.IntN(layout.Rows)
		if p := layout.Center(column, row); !level.Cell(column, row).Solid && !taken[p] {
			spots, taken[p] = append(spots, p), true
		}
	}
	return spots
}

func testAvoidOffWalksThrough(t *testing.T) {
	r := start(t, host.Config{
		Level: field(10), Library: host.Plugins{"test": walker(geom.XZ(7, 5), abi.Move{Speed: 3})},
		NPCs: []host.NPC{
			{Name: "ghost", Behaviour: "test", At: geom.XZ(1, 5), Avoid: new(false)},
			{Name: "first", Behaviour: "test", At: geom.XZ(7, 5)},
		},
	}).until(200)
	r.want(endings, "2 first arrived", "121 ghost arrived")
}

func testBodyHeldByTheGameIsStuck(t *testing.T) {
	r := alone(t, field(10), geom.XZ(1, 1), walker(geom.XZ(8, 1), abi.Move{}))
	for range 150 {
		r.step(host.Place{Name: "npc", At: geom.XZ(1, 1)})
		if body, _ := r.Body("npc"); r.Tick() == 50 && math.Abs(body.Velocity.X-abi.DefaultSpeed) > 1e-9 {
			t.Errorf("its desired velocity is %v", body.Velocity)
		}
	}
	if got := r.story(endings...); len(got) != 1 || r.events[len(r.events)-1].Reason != "stuck" {
		t.Errorf("%v", got)
	}
}

func testFollowRoundAWallThenToTheLastPlace(t *testing.T) {
	r := alone(t, levelOf(t, corner), geom.XZ(0.5, 0.5), plugin(func(npc abi.NPC, event *abi.Event) string {
		switch event.Kind {
		case abi.Enter:
			npc.Watch("", abi.Watch{Radius: 50})
		case abi.Near:
			npc.Follow(event.Entity.ID, abi.Move{Speed: 6, ArriveRadius: 1})
		}
		return ""
	}), host.Player{Name: "hero", At: geom.XZ(0.5, 5.5)}).until(300)
	if gap := r.at("npc").Distance(r.at("hero")); math.Abs(gap-1) > 1e-6 || r.count(host.EventArrived) > 0 {
		t.Fatalf("it waits %v away, with %v", gap, r.story(endings...))
	}
	r.step(host.Place{Name: "hero", At: geom.XZ(8.5, 5.5)})
	r.step(host.Remove{Name: "hero"})
	r.until(500)
	if gap := r.at("npc").Distance(geom.XZ(8.5, 5.5)); math.Abs(gap-1) > 1e-6 || r.count(host.EventArrived) != 1 {
		t.Errorf("it ends %v from the last place, with %v", gap, r.story(endings...))
	}
}
