package host_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

var inert = plugin(func(abi.NPC, *abi.Event) string { return "" })

func (r *run) visit(places ...geom.Vec3) *run {
	for _, at := range places {
		r.step(host.Place{Name: "hero", At: at})
	}
	return r
}

func testSightIsLostWithItsReason(t *testing.T) {
	level := levelOf(t, `
		..............
		..............
		......#.......
		..............
		..............`)
	ahead := geom.XZ(1, 2.5) // half a metre in front
	r := alone(t, level, geom.XZ(0.5, 2.5), inert, host.Player{Name: "hero", At: ahead})
	r.visit(ahead, geom.XZ(8, 2.5), ahead, geom.XZ(0.5, 4.5), ahead, geom.XZ(13, 0.5), ahead).step(host.Remove{Name: "hero"})
	r.want(sights, "1 npc seen hero", "2 npc lost hero hidden", "3 npc seen hero", "4 npc lost hero angle",
		"5 npc seen hero", "6 npc lost hero range", "7 npc seen hero", "8 npc lost hero gone")
}

func testGlassSmokeAndWater(t *testing.T) {
	for row, want := range map[string]int{"..g..": 1, "..~..": 1, "..s..": 0, "..#..": 0} {
		if onMesh(t) && row == "..s.." {
			continue // triangles cannot be smoke, which on a mesh is a passable door
		}
		r := alone(t, levelOf(t, row), geom.XZ(0.5, 0.5), inert, host.Player{Name: "hero", At: geom.XZ(4.5, 0.5)}).until(1)
		if got := r.count(host.EventSeen); got != want {
			t.Errorf("%s: %d sightings", row, got)
		}
	}
}

func testMovedAndMirroredScenesHaveTheSameSightings(t *testing.T) {
	const side = 14
	for _, fov := range []float64{0, 60, 90, 180, 270, 360} {
		story := func(offset geom.Vec3, mirror bool) []string {
			random := geom.NewRand(5, "")
			walls := randomLevel(&random, side, 0.1)
			place := func(p geom.Vec3) geom.Vec3 {
				if mirror {
					p.X = side - p.X
				}
				return p.Add(offset)
			}
			config := host.Config{Library: host.Plugins{"test": inert}, Players: []host.Player{{Name: "hero", At: offset}}}
			config.Level = must(host.NewLevel(host.Terrain{
				Layout: geom.Layout{Columns: side, Rows: side, CellSize: 1, Origin: offset},
				Cell: func(column, row int) host.Cell {
					if mirror {
						column = side - 1 - column
					}
					return walls.Cell(column, row)
				},
			}))
			for i, at := range openSpots(&random, walls, 8) {
				facing := float64(45 * i)
				if mirror {
					facing = 180 - facing
				}
				config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprint(i), Behaviour: "test", At: place(at), Facing: facing, FOV: &fov})
			}
			r := start(t, config)
			for _, at := range openSpots(&random, walls, 150) {
				r.visit(place(at))
			}
			return r.story(sights...)
		}
		plain := story(geom.Vec3{}, false)
		if len(plain) == 0 || !slices.Equal(plain, story(geom.XZ(-1000.25, 333.5), false)) || !slices.Equal(plain, story(geom.Vec3{}, true)) {
			t.Errorf("a cone of %v: the %d sightings differ", fov, len(plain))
		}
	}
}

func testWatchLetsGoFurtherOutAndKeepsPlayersSecret(t *testing.T) {
	r := alone(t, field(30), geom.XZ(20, 5), plugin(func(npc abi.NPC, event *abi.Event) string {
		switch event.Kind {
		case abi.Enter:
			npc.Watch("ring", abi.Watch{Radius: 3, Release: 4})
		case abi.Near, abi.Far:
			npc.Log(fmt.Sprint(event.Kind, " ", event.Entity.Position.X, " ", len(npc.Perceived()), " ", len(npc.Nearby(geom.Vec3{}, 100))))
		}
		return ""
	}), host.Player{Name: "hero", At: geom.XZ(1, 5)})
	r.visit(geom.XZ(16.5, 5), geom.XZ(16.9, 5), geom.XZ(17, 5), geom.XZ(16, 5), geom.XZ(2, 5))
	r.want(logs, "3 npc log near 17 1 0", "5 npc log far 16 0 0")
}

func testNPCsNoticeOthersByTag(t *testing.T) {
	r := start(t, host.Config{Level: field(20), Library: host.Plugins{"test": inert}, NPCs: []host.NPC{
		{Name: "guard", Behaviour: "test", At: geom.XZ(1, 5), Notices: []string{"Thief"}},
		{Name: "cook", Behaviour: "test", At: geom.XZ(3, 5), Tags: []string{"staff"}},
	}}).until(1)
	r.step(host.NPC{Name: "fox", Behaviour: "test", At: geom.XZ(5, 5), Tags: []string{"thief"}})
	r.until(5).want(sights, "2 guard seen fox")
}

func testDoorsOfGlassSmokeAndLowCover(t *testing.T) {
	for want, door := range map[string]host.Door{
		"blocked": {}, "blocked seen": {Transparent: true}, "arrived heard": {Passable: true}, "blocked heard seen": {Cover: 0.5},
	} {
		door.ID, door.From, door.To = "door", geom.XZ(2, 0), geom.XZ(3, 5)
		r := start(t, host.Config{
			Level: levelOf(t, "##### ..... ..... ..... #####"), Library: host.Plugins{"test": walker(geom.XZ(3.5, 2.5), abi.Move{Speed: 1})}, Doors: []host.Door{door},
			NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(0.5, 2.5)}}, Players: []host.Player{{Name: "hero", At: geom.XZ(4.5, 2.5)}},
		})
		r.step(host.Noise{At: geom.XZ(4.5, 2.5), Range: 9})
		r.step(host.Remove{Name: "hero"})
		var got []string
		for _, kind := range []host.EventKind{host.EventArrived, host.EventBlocked, host.EventHeard, host.EventSeen} {
			if r.until(200).count(kind) > 0 {
				got = append(got, string(kind))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v: got %q, want %q", door, got, want)
		}
	}
}

func testNoiseGoesRoundWalls(t *testing.T) {
	r := alone(t, levelOf(t, "########### #.........# #######...# #.........# ###########"), geom.XZ(1.5, 1.5), inert)
	r.step(host.Noise{Name: "soft", At: geom.XZ(1.5, 3.5), Range: 10})
	r.step(host.Noise{Name: "loud", At: geom.XZ(1.5, 3.5), Range: either(t, 13.0, 14)}) // on a mesh it keeps off corners as a body does
	r.want([]host.EventKind{host.EventHeard}, "2 npc heard loud")
}

func testContactAndInteract(t *testing.T) {
	prompter := onEnter(func(npc abi.NPC) { npc.SetPrompt("Talk") })
	r := start(t, host.Config{
		Level: field(20), Library: host.Plugins{"plain": inert, "prompter": prompter},
		NPCs:    []host.NPC{{Name: "near", Behaviour: "plain", At: geom.XZ(5, 5)}, {Name: "shop", Behaviour: "prompter", At: geom.XZ(7, 5)}},
		Players: []host.Player{{Name: "hero", At: geom.XZ(15, 15)}},
	})
	use := host.Interact{Player: "hero"}
	r.step(use)
	r.visit(geom.XZ(5.7, 5), geom.XZ(5.75, 5), geom.XZ(5.7, 5)).step(use)
	r.visit(geom.XZ(3.5, 5)).step(use)
	r.want([]host.EventKind{host.EventContact, host.EventSignal}, "2 near contact hero", "5 shop signal interact hero", "7 near signal interact hero")
}

func testNearbyAgreesWithALookAtEveryone(t *testing.T) {
	goals := map[string]geom.Vec3{}
	var r *run
	checked := 0
	config := host.Config{Level: field(120), Library: host.Plugins{"test": plugin(func(npc abi.NPC, _ *abi.Event) string {
		self := npc.Self()
		delete(goals, self.Name)
		center, _ := npc.RandomPoint(self.Position, 6)
		radius := 12 * npc.Random()
		var want, got []string
		for body := range r.Bodies() {
			goal, known := goals[body.Name]
			heading := known && must(r.Inspect(body.Name)).Moving && goal.Distance(center) <= radius
			if body.ID != self.ID && (heading || body.Position.Distance(center) <= radius) {
				want = append(want, body.Name)
			}
		}
		for _, other := range npc.Nearby(center, radius) {
			got = append(got, other.Name)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		checked += len(want)
		goals[self.Name] = center
		npc.MoveTo(center, abi.Move{Speed: 8})
		return ""
	})}}
	random := geom.NewRand(1, "")
	for i, at := range openSpots(&random, config.Level, 100) {
		config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprintf("%03d", i), Behaviour: "test", At: at})
	}
	r = start(t, config)
	if r.until(150).want(faults); checked < 300 {
		t.Errorf("only %d neighbours were compared", checked)
	}
}
