package host_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore/bake"
)

const twoWays = `
	.....#.....
	...........
	.....#.....
	.....#.....
	.....#.....
	...........
	.....#.....`

func betweenDoors(t *testing.T, northOpen bool) *run {
	return start(t, host.Config{
		Level: levelOf(t, twoWays), Library: host.Plugins{"test": walker(geom.XZ(9.5, 1.5), abi.Move{})},
		NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(1.5, 1.5)}},
		Doors: []host.Door{
			{ID: "north", From: geom.XZ(5, 1), To: geom.XZ(6, 2), Open: northOpen},
			{ID: "south", From: geom.XZ(5, 5), To: geom.XZ(6, 6), Open: true},
		},
	})
}

func testDoorsThatDoNotCutARouteLeaveIt(t *testing.T) {
	r := betweenDoors(t, true).until(10)
	for _, change := range []host.SetDoor{{ID: "SOUTH"}, {ID: "south", Open: true}} {
		before := r.Route(nil, "npc")
		r.step(change)
		if after := r.Route(nil, "npc"); len(before) == 0 || !slices.Equal(before, after) || r.Usage()[0].Paths != 1 {
			t.Errorf("%+v changed the route from %v to %v", change, before, after)
		}
	}
}

func testClosingDoorsReplansAndThenBlocks(t *testing.T) {
	r := betweenDoors(t, true).until(10)
	r.step(host.SetDoor{ID: "north"})
	if route := r.Route(nil, "npc"); !slices.ContainsFunc(route, func(p geom.Vec3) bool { return p.Z > 5 }) {
		t.Errorf("the new route is %v", route)
	}
	r.step(host.SetDoor{ID: "south"})
	r.until(100).want(endings, "13 npc blocked unreachable")
}

func testClosingADoorPushesBodiesClear(t *testing.T) {
	for _, solid := range []bool{false, true} {
		r := start(t, host.Config{
			Level: levelOf(t, twoWays), Library: host.Plugins{"test": onEnter(func(npc abi.NPC) { npc.SetSolid(solid) })},
			NPCs:    []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(5.4, 1.5)}},
			Players: []host.Player{{Name: "hero", At: geom.XZ(5.9, 5.5)}},
		}).until(2)
		r.step(host.Door{ID: "north", From: geom.XZ(5, 1), To: geom.XZ(6, 2)}, host.Door{ID: "south", From: geom.XZ(5, 5), To: geom.XZ(6, 6)})
		if npc, hero := r.at("npc"), r.at("hero"); npc.X > 4.65+1e-6 || hero.X < 6.35-1e-6 {
			t.Errorf("solid %v: they are at %v and %v", solid, npc, hero)
		}
		r.want([]host.EventKind{host.EventSignal}, "3 npc signal shoved")
	}
}

func testSolidNPCBlocksPathsOnlyWhileItStands(t *testing.T) {
	blocker := plugin(func(npc abi.NPC, event *abi.Event) string {
		if npc.SetSolid(true); event.Kind == abi.Signal {
			npc.MoveTo(geom.XZ(3.5, 0.5), abi.Move{Speed: 60})
		}
		return ""
	})
	asker := plugin(func(npc abi.NPC, event *abi.Event) string {
		if event.Kind == abi.Signal {
			_, ok := npc.PathLength(geom.XZ(6.5, 1.5))
			npc.Log(fmt.Sprint(ok))
		}
		return ""
	})
	r := start(t, host.Config{
		Level: levelOf(t, "###.### ....... #######"), Library: host.Plugins{"blocker": blocker, "asker": asker},
		NPCs: []host.NPC{{Name: "a", Behaviour: "asker", At: geom.XZ(0.5, 1.5)}, {Name: "b", Behaviour: "blocker", At: geom.XZ(3.5, 1.5)}},
	}).until(1)
	r.step(host.Signal{Name: "go"})
	r.until(9).step(host.Signal{Name: "ask", To: "a"})
	r.want(logs, "2 a log false", "10 a log true")
}

func testRandomPointsAreReachable(t *testing.T) {
	level := levelOf(t, `
		..........
		..#####...
		..#...#...
		..#...#...
		..#####...
		..........`)
	found := 0
	r := alone(t, level, geom.XZ(0.5, 0.5), plugin(func(npc abi.NPC, _ *abi.Event) string {
		center := geom.XZ(4.5, 3)
		if p, ok := npc.RandomPoint(center, 3.5); ok {
			found++
			if p.X > 2 && p.X < 7 && p.Z > 1 && p.Z < 5 || p.Distance(center) > 3.5+1e-6 || wallGap(level, p) < 0.35-either(t, 1e-6, bake.CellSize) {
				t.Errorf("it picked %v", p)
			}
		}
		if p, ok := npc.RandomPoint(center, 1); ok {
			t.Errorf("it picked %v in the sealed room", p)
		}
		return ""
	}, abi.Tick)).until(500)
	if r.want(faults); found < 490 {
		t.Errorf("only %d points were found", found)
	}
}

func testChasingATargetOnAnIslandAsksForFewPaths(t *testing.T) {
	level := must(host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: 200, Rows: 200, CellSize: 1},
		Cell: func(column, row int) host.Cell {
			if ring := max(column-100, 100-column, row-100, 100-row); ring >= 2 && ring <= 8 {
				return host.Cell{Height: -2}
			}
			return host.Cell{}
		},
	}))
	config := host.Config{
		Level: level, Players: []host.Player{{Name: "hero", At: geom.XZ(100.5, 100.5)}},
		// With so few nodes, a search that flooded the level would take thousands of ticks.
		Limits: abi.Limits{PathNodes: 4000},
		Library: host.Plugins{"test": plugin(func(npc abi.NPC, event *abi.Event) string {
			if npc.Watch("", abi.Watch{Radius: 100}); event.Kind == abi.Near {
				npc.Follow(event.Entity.ID, abi.Move{})
			}
			return ""
		})},
	}
	for i := range 200 {
		config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprint(i), Behaviour: "test", At: geom.XZ(100, 100).Add(geom.Direction(float64(i) * 1.8).Scale(30))})
	}
	r := start(t, config).until(110)
	if paths := r.Usage()[0].Paths; paths != 200*4 {
		t.Errorf("%d paths were asked for, want two a second each", paths)
	}
	for body := range r.Bodies() {
		if mind, err := r.Inspect(body.Name); err == nil && mind.Doing != "standing still: as near to hero as it should or can get" {
			t.Fatalf("%s is %s", body.Name, mind.Doing)
		}
	}
}
