package host_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
)

// terrace is high in the west, a drop above the floor. Steps may lead back up in the south.
func terrace(hasSteps bool) *host.Level {
	return must(host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: 16, Rows: 16, CellSize: 1},
		Cell: func(column, row int) host.Cell {
			if hasSteps && row >= 12 {
				return host.Cell{Height: 0.25 * float64(min(max(10-column, 0), 4))}
			}
			if column < 7 {
				return host.Cell{Height: 1}
			}
			return host.Cell{}
		},
	}))
}

var onTerrace, belowTerrace = geom.Vec3{X: 3.5, Y: 1, Z: 2.5}, geom.XZ(11.5, 2.5)

// wantEnding checks that the only move has ended so.
func (r *run) wantEnding(want string) {
	r.t.Helper()
	if got := r.story(endings...); len(got) != 1 || !strings.HasSuffix(got[0], " "+want) {
		r.t.Errorf("the endings are %q, want %q", got, want)
	}
}

func testAReturnableMoveTakesOnlyADropWithAWayBack(t *testing.T) {
	for _, radius := range []float64{0.35, 0.8} {
		for _, c := range []struct {
			hasSteps, returnable bool
			want                 string
		}{{false, false, "arrived"}, {false, true, "blocked no_return"}, {true, true, "arrived"}} {
			r := start(t, host.Config{
				Level: terrace(c.hasSteps), Library: host.Plugins{"test": walker(belowTerrace, abi.Move{Returnable: c.returnable})},
				NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: onTerrace, Radius: new(radius)}},
			})
			r.until(330).wantEnding(c.want) // too soon for the way by the steps
		}
	}
}

func testAReturnableMoveMindsLinksAndDoors(t *testing.T) {
	goal := geom.XZ(9.5, 1.5)
	level := must(levelOf(t, twoWays).WithLinks([]host.Link{{ID: "chute", From: geom.XZ(3.5, 3.5), To: geom.XZ(7.5, 3.5), Seconds: 0.5}}))
	for closes, want := range map[bool]string{false: "arrived", true: "blocked no_return"} {
		r := start(t, host.Config{
			Level: level, Library: host.Plugins{"test": walker(goal, abi.Move{Returnable: true})},
			NPCs:  []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(0.5, 3.5)}},
			Doors: []host.Door{{ID: "north", From: geom.XZ(5, 1), To: geom.XZ(6, 2)}, {ID: "south", From: geom.XZ(5, 5), To: geom.XZ(6, 6), Open: true}},
		}).until(5)
		r.step(host.SetDoor{ID: "south", Open: !closes})
		r.until(600).wantEnding(want)
	}
}

func testAReturnableFollowerWaitsAboveADropAcrossASave(t *testing.T) {
	config := host.Config{
		Level: terrace(false), Players: []host.Player{{Name: "hero", At: belowTerrace}},
		NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: onTerrace}},
		Library: host.Plugins{"test": plugin(func(npc abi.NPC, event *abi.Event) string {
			if npc.Watch("", abi.Watch{Radius: 20}); event.Kind == abi.Near {
				npc.Follow(event.Entity.ID, abi.Move{Returnable: true})
			}
			return ""
		})},
	}
	r := restore(t, config, must(start(t, config).until(10).Save())).until(300)
	if r.want(endings); r.at("npc").Y < 0.9 {
		t.Errorf("it has dropped to %v", r.at("npc"))
	}
	up := geom.Vec3{X: 3.5, Y: 1, Z: 9.5}
	r.step(host.Place{Name: "hero", At: up})
	if r.until(600).at("npc").Distance(up) > 0.1 {
		t.Errorf("it has stayed at %v", r.at("npc"))
	}
}

func testRandomPointsAreAShortWalkThereAndBack(t *testing.T) {
	walled := levelOf(t, strings.Repeat("................ ", 4)+"###############. "+strings.Repeat("................ ", 4))
	for level, isRight := range map[*host.Level]func(geom.Vec3) bool{
		terrace(false): func(p geom.Vec3) bool { return p.X <= 7 },
		terrace(true):  func(p geom.Vec3) bool { return p.X <= 7 },
		walled:         func(p geom.Vec3) bool { return p.Z <= 4 },
	} {
		farthest, at := 0.0, geom.Vec3{X: 3.5, Y: level.Cell(3, 2).Height, Z: 2.5}
		alone(t, level, at, plugin(func(npc abi.NPC, _ *abi.Event) string {
			p, found := npc.RandomPoint(at, 6)
			if farthest = max(farthest, p.Distance(at)); !found || !isRight(p) {
				t.Errorf("it picked %v, %v", p, found)
			}
			return ""
		}, abi.Tick)).until(200)
		if farthest < 5.5 || farthest > 6+1e-6 {
			t.Errorf("the farthest point is %g m off", farthest)
		}
	}
}

func testAWideBodyTakesTheGapThatItFits(t *testing.T) {
	level := levelOf(t, strings.Repeat(".......#....... ", 2)+"............... "+strings.Repeat(".......#....... ", 4)+
		strings.Repeat("............... ", 2)+strings.Repeat(".......#....... ", 2))
	config := host.Config{
		Level: level, Library: host.Plugins{"test": walker(geom.XZ(12.5, 2.5), abi.Move{})}, Limits: abi.Limits{PathNodes: 8},
		NPCs:  []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(2.5, 2.5), Radius: new(0.8)}},
		Doors: []host.Door{{ID: "gate", From: geom.XZ(7, 7), To: geom.XZ(8, 8), Open: true}},
	}
	unbroken := start(t, config).until(2)
	r := restore(t, config, must(unbroken.Save()))
	for r.Tick() < 700 {
		if r.step(); wallGap(level, r.at("npc")) < 0.8-either(t, 1e-6, 0.1) {
			t.Fatalf("it is in a wall at %v", r.at("npc"))
		}
	}
	if r.wantEnding("arrived"); unbroken.until(700).Hash() != r.Hash() {
		t.Error("the save changed its course")
	}
	r = start(t, config).until(60)
	r.step(host.SetDoor{ID: "gate"})
	r.until(700).wantEnding("blocked unreachable")
}

func testADoorPushesNobodyThroughAWall(t *testing.T) {
	const stub = "....... ####### ###.### ###.### ###.### ......."
	for name, c := range map[string]struct {
		rows     string
		at       geom.Vec3
		from, to geom.Vec3
	}{
		"stub":     {stub, geom.XZ(3.5, 2.4), geom.XZ(3, 2), geom.XZ(4, 5)},
		"corridor": {"............ ############ ............", geom.XZ(6, 2.5), geom.XZ(2, 2), geom.XZ(10, 3)},
		"shut in":  {"....... ####### ###.### #######", geom.XZ(3.5, 2.5), geom.XZ(3, 2), geom.XZ(4, 3)},
	} {
		r := alone(t, levelOf(t, c.rows), c.at, plugin(func(npc abi.NPC, event *abi.Event) string {
			if event.Kind == abi.Signal {
				npc.MoveTo(geom.XZ(0.5, 0.5), abi.Move{})
			}
			return ""
		})).until(2)
		r.step(host.Door{ID: "gate", From: c.from, To: c.to})
		r.step(host.Signal{Name: "go"})
		at := r.until(200).at("npc")
		if isUnder := at.X > c.from.X && at.X < c.to.X && at.Z < c.to.Z; at.Z < 2 || isUnder != (name == "shut in") {
			t.Errorf("%s: it is at %v", name, at)
		}
	}
}

func testARouteFollowsADoorThatOpens(t *testing.T) {
	r := betweenDoors(t, false).until(10)
	r.step(host.SetDoor{ID: "north", Open: true})
	if route := r.Route(nil, "npc"); slices.ContainsFunc(route, func(p geom.Vec3) bool { return p.Z > 2 }) {
		t.Errorf("the route is %v", route)
	}
}

func testEveryMoveEndsHoweverDoorsMove(t *testing.T) {
	for _, period := range []int{1, 7, 30, 70, 100} {
		for _, isSeesaw := range []bool{false, true} {
			r := betweenDoors(t, true)
			for r.Tick() < 2500 && len(r.story(endings...)) == 0 {
				isOpen := r.Tick()/period%2 == 0
				r.step(host.SetDoor{ID: "north", Open: isOpen}, host.SetDoor{ID: "south", Open: !isOpen || !isSeesaw})
			}
			if got := r.story(endings...); len(got) != 1 || !isSeesaw && !strings.HasSuffix(got[0], "arrived") {
				t.Errorf("every %d ticks, seesaw %v: %q", period, isSeesaw, got)
			}
		}
	}
}

func TestAHordeSetsOffThoughItsTargetKeepsMoving(t *testing.T) {
	const side, chasers = 120, 150
	config := host.Config{
		Level: must(host.NewLevel(host.Terrain{
			Layout: geom.Layout{Columns: side, Rows: side, CellSize: 1},
			Cell: func(column, row int) host.Cell {
				return host.Cell{Solid: row%10 == 9 && (column+row/10%2*(side-4))%side < side-4}
			},
		})),
		// With so few nodes, their shared search outlasts the time between a follower's plans.
		Limits: abi.Limits{PathNodes: 600}, Players: []host.Player{{Name: "hero", At: geom.XZ(0.5, 0.5)}},
		Library: host.Plugins{"test": plugin(func(npc abi.NPC, event *abi.Event) string {
			if npc.Watch("", abi.Watch{Radius: 300}); event.Kind == abi.Near {
				npc.Follow(event.Entity.ID, abi.Move{})
			}
			return ""
		})},
	}
	for i := range chasers {
		config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprint(i), Behaviour: "test", At: geom.XZ(float64(i%50*2)+5.5, float64(i/50*2)+111.5)})
	}
	r := start(t, config)
	for r.Tick() < 400 {
		r.step(host.Place{Name: "hero", At: geom.XZ(0.5+float64(r.Tick())/12, 0.5)})
	}
	for _, npc := range config.NPCs {
		if len(r.Route(nil, npc.Name)) == 0 {
			t.Fatalf("%s has no route", npc.Name)
		}
	}
}

func TestADoorPushesNobodyThroughAThinWall(t *testing.T) {
	triangles := slices.Concat(
		blockout.Box(geom.Vec3{Y: -0.2}, geom.XZ(12, 6)),
		blockout.Box(geom.XZ(0, 1.5), geom.Vec3{X: 12, Y: 3, Z: 1.55}),
	)
	level := must(host.NewMeshLevel(host.Geometry{Triangles: triangles}, host.BakeOptions{}))
	for _, door := range []geom.Rect{{From: geom.XZ(2, 0), To: geom.XZ(10, 1.2)}, {From: geom.XZ(2, 0), To: geom.XZ(10, 0.8)}, {To: geom.XZ(12, 1.2)}} {
		r := alone(t, level, geom.XZ(6, 1.05), plugin(func(npc abi.NPC, event *abi.Event) string {
			if event.Kind == abi.Signal {
				npc.MoveTo(geom.XZ(6, 4), abi.Move{})
			}
			return ""
		})).until(2)
		r.step(host.Door{ID: "gate", From: door.From, To: door.To}, host.Signal{Name: "go"})
		hasWayOut := door.From.X > 0
		if at := r.until(200).at("npc"); at.Z > 1.5 || hasWayOut != (at.X < 2 || at.X > 10) {
			t.Errorf("%v: it is at %v", door, at)
		}
	}
}
