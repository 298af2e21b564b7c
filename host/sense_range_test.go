package host_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/perceptcore"
)

// plateau is 16 by 6 m, and has a height from x = 8 on.
func plateau(height float64) *host.Level {
	return must(host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: 16, Rows: 6},
		Cell:   func(column, _ int) host.Cell { return host.Cell{Height: float64(column/8) * height} },
	}))
}

func TestCloseRangeKeepsOnlyThoseAlreadyInSight(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		behind, ahead, edge, past := geom.XZ(4, 5), geom.XZ(7, 5), geom.XZ(3.5, 5), geom.XZ(3.4, 5)
		for reach, want := range map[*float64][]string{
			nil:      {"2 npc seen hero", "5 npc lost hero angle"},
			new(0.0): {"2 npc seen hero", "3 npc lost hero angle"},
			new(3.0): {"2 npc seen hero"},
		} {
			config := host.Config{
				Level: field(10), Library: host.Plugins{"test": inert}, Players: []host.Player{{Name: "hero", At: behind}},
				NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(5, 5), CloseRange: reach}},
			}
			r := start(t, config).visit(behind, ahead, behind)
			if why := must(r.Explain("npc", "hero")).String(); reach == nil && why != "kept in sight, 1 m away, within its close range of 1.5 m" {
				t.Error(why)
			}
			config.NPCs[0].CloseRange = nil // the save has it
			r.World = restore(t, config, must(r.Save())).World
			r.visit(edge, past, behind).want(sights, want...)
			if why := must(r.Explain("npc", "hero")).String(); reach == nil && why != "180° off its facing, limit 30°" {
				t.Error(why)
			}
		}
	})
}

func TestAWallHidesSomeoneAtCloseRange(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		r := alone(t, levelOf(t, "..#.... ..#.... ..#...."), geom.XZ(3.4, 1.5), inert, host.Player{Name: "hero", At: geom.XZ(5, 1.5)}).until(1)
		r.visit(geom.XZ(1.95, 1.5)).want(sights, "1 npc seen hero", "2 npc lost hero hidden")
	})
}

func TestNPCsOfAFirstReleaseSaveHaveTheUsualCloseRange(t *testing.T) {
	config, save := format1Save(t)
	if got := *must(restore(t, config, save).Inspect(config.NPCs[0].Name)).NPC.CloseRange; got != 1.5 {
		t.Error(got)
	}
}

func TestTheLimitKeepsTheNearestOfThoseSensed(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		random, overfull := geom.NewRand(3, ""), 0
		level := randomLevel(&random, 24, 0.06)
		config := host.Config{Level: level, Library: host.Plugins{"test": onEnter(func(npc abi.NPC) { npc.Watch("", abi.Watch{Radius: 2.5}) })}}
		for i, at := range openSpots(&random, level, 400) {
			npc := host.NPC{Name: fmt.Sprint(i), Behaviour: "test", At: at, Tags: []string{"orc"}, Avoid: new(false)}
			if i%10 == 0 {
				npc.Notices, npc.Facing, npc.FOV, npc.SightRange = npc.Tags, random.Between(0, 360), new(random.Between(0, 360)), new(20.0)
			}
			config.NPCs = append(config.NPCs, npc)
		}
		r := start(t, config).until(2)
		for i := 0; i < len(config.NPCs); i += 10 {
			name := fmt.Sprint(i)
			sensed := slices.DeleteFunc(slices.Collect(r.Bodies()), func(b host.Body) bool {
				return b.Name == name || must(r.Explain(name, b.Name)).Verdict != perceptcore.Visible && b.Position.Distance(r.at(name)) > 2.5
			})
			slices.SortStableFunc(sensed, func(a, b host.Body) int {
				return cmp.Compare(a.Position.DistanceSquared(r.at(name)), b.Position.DistanceSquared(r.at(name)))
			})
			overfull += min(len(sensed)/(abi.MaxResults+1), 1)
			var got, want []abi.EntityID
			for _, b := range sensed[:min(len(sensed), abi.MaxResults)] {
				want = append(want, b.ID)
			}
			for _, e := range must(r.Inspect(name)).Perceived {
				got = append(got, e.ID)
			}
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Fatalf("%s: got %v, want %v", name, got, want)
			}
		}
		if overfull < 10 {
			t.Errorf("only %d NPCs were at the limit", overfull)
		}
	})
}

func TestWatchesContactAndInteractMindHeight(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		for height, want := range map[float64]string{
			0: "[contact interact small wide]", 1.9: "[contact interact small wide]", 2.1: "[wide]", 4.9: "[wide]", 5.1: "[]",
		} {
			for _, npcIsAbove := range []bool{false, true} {
				got := []string{}
				npc, hero := host.NPC{Name: "npc", Behaviour: "test", At: geom.XZ(5, 5)}, host.Player{Name: "hero", At: geom.XZ(5.5, 5)}
				if npcIsAbove {
					npc.At.Y, npc.Airborne = height, true
				} else {
					hero.At.Y, hero.Airborne = height, true
				}
				start(t, host.Config{Level: field(10), NPCs: []host.NPC{npc}, Players: []host.Player{hero}, Library: host.Plugins{
					"test": plugin(func(npc abi.NPC, event *abi.Event) string {
						if event.Kind == abi.Enter {
							npc.Watch("small", abi.Watch{Radius: 1})
							npc.Watch("wide", abi.Watch{Radius: 5, Fixed: true, At: npc.Self().Position})
						} else if event.Name != "" {
							got = append(got, event.Name)
						}
						return ""
					}),
				}}).until(2).step(host.Interact{Player: "hero"})
				if slices.Sort(got); fmt.Sprint(got) != want {
					t.Errorf("%g m, NPC above %v: got %v, want %s", height, npcIsAbove, got, want)
				}
			}
		}
	})
}

func TestAPointWithNoHeightIsOnTheGround(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		for _, height := range []float64{20, -0.5} {
			spot := geom.XZ(12, 3)
			// Lua gives a point with no height the NPC's own.
			for _, y := range []float64{0, 7} {
				maker := onEnter(func(npc abi.NPC) {
					npc.Noise("plugin", xyz(spot.X, y, spot.Z), 1.1)
					npc.Watch("watch", abi.Watch{Radius: 1, Fixed: true, At: xyz(spot.X, y, spot.Z)})
				})
				r := start(t, host.Config{Level: plateau(height), Library: host.Plugins{"test": inert, "maker": maker}, NPCs: []host.NPC{
					{Name: "npc", Behaviour: "test", At: geom.XZ(13, 3)}, {Name: "maker", Behaviour: "maker", At: xyz(2, 7, 3), Airborne: true, SightRange: new(0.0)},
				}, Players: []host.Player{{Name: "hero", At: spot}}})
				r.step(host.Noise{Name: "game", At: spot, Range: 1.1})
				r.until(2).want([]host.EventKind{host.EventHeard}, "1 npc heard game", "2 npc heard plugin")
				if got := must(r.Inspect("maker")).Perceived; len(got) != 1 {
					t.Errorf("on ground at %g, a watch at %g holds %v", height, y, got)
				}
			}
		}
	})
}

// heardAfter returns how far a noise travels to an NPC, or 0 if it does not get there.
func heardAfter(t *testing.T, level *host.Level, from, ear geom.Vec3, doors ...host.Door) (travelled float64) {
	start(t, host.Config{Level: level, Doors: doors, NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: ear}}, Library: host.Plugins{
		"test": plugin(func(_ abi.NPC, event *abi.Event) string {
			travelled = event.Number
			return ""
		}),
	}}).step(host.Noise{At: from, Range: 12})
	return travelled
}

func TestKnocksEdgesAndHeights(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		rooms, split := levelOf(t, "....#.... ......... ....#...."), levelOf(t, "....#.... ....#.... ....#....")
		crate, walls := levelOf(t, "......... ...##.... ...##.... ........."), levelOf(t, "..#.#.... ..#.#.... ..#.#....")
		ridge := must(host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: 9, Rows: 3}, Cell: func(column, _ int) host.Cell {
			return host.Cell{Height: map[int]float64{4: 100}[column]}
		}}))
		door := []host.Door{{ID: "door", From: geom.XZ(4, 1), To: geom.XZ(5, 2)}}
		middle, left, right := geom.XZ(4.5, 1.5), geom.XZ(1.5, 1.5), geom.XZ(7.5, 1.5)
		for name, c := range map[string]struct {
			level     *host.Level
			doors     []host.Door
			from, ear geom.Vec3
			want      float64
		}{
			"on a door, from the left":  {rooms, door, middle, left, 3},
			"on a door, from the right": {rooms, door, middle, right, 3},
			"high on a door":            {rooms, door, xyz(4.5, 1.2, 1.5), right, math.Hypot(3, 1.2)},
			"beside a door":             {rooms, door, geom.XZ(3.95, 1.5), right, 0},
			"on a wall, from the left":  {split, nil, middle, left, 3},
			"on a wall, from the right": {split, nil, middle, right, 3},
			"beside a wall":             {split, nil, geom.XZ(3.95, 1.5), right, 0},
			"behind a second wall":      {walls, nil, middle, geom.XZ(0.5, 1.5), 0},
			"on a crate":                {crate, nil, middle, right, 3},
			"round the edge":            {split, nil, geom.XZ(6.5, 0.5), geom.XZ(2.5, 0.5), 0},
			"overhead":                  {split, nil, xyz(1.5, 11, 1.5), left, 11},
			"far overhead":              {split, nil, xyz(1.5, 13, 1.5), left, 0},
			"through a ridge":           {ridge, nil, left, right, 0},
			"down a cliff":              {plateau(3), nil, xyz(12.5, 3, 3), geom.XZ(7.5, 3), math.Hypot(5, 3)},
			"up a cliff":                {plateau(3), nil, geom.XZ(7.5, 3), xyz(12.5, 3, 3), math.Hypot(5, 3)},
			"down a high cliff":         {plateau(30), nil, xyz(8.5, 30, 3), geom.XZ(7.5, 3), 0},
		} {
			if got := heardAfter(t, c.level, c.from, c.ear, c.doors...); got < c.want-1e-6 || got > 1.1*c.want {
				t.Errorf("%s: got %g, want %g", name, got, c.want)
			}
		}
	})
}
