package host_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/plugins/lua"
)

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func meshOf(g host.Geometry, links ...host.Link) *host.Level {
	return must(must(host.NewMeshLevel(g, host.BakeOptions{})).WithLinks(links))
}

// storeys is ground of 20 by 12 m. An upper floor covers it up to x = 12, where it ends in an
// open balcony, and stairs lead up to that along z = 1.
func storeys(height float64) host.Geometry {
	return host.Geometry{Triangles: slices.Concat(
		blockout.Ramp(xyz(0, 0, 0), xyz(20, 0, 12)),
		blockout.Box(xyz(0, height-0.05, 0), xyz(12, height, 12)),
		blockout.Stairs(xyz(18, 0, 0), xyz(12, height, 2), 12))}
}

var (
	ladder = host.Link{ID: "ladder", Kind: "ladder", From: xyz(13, 0, 10), To: xyz(11, 3, 10), BothWays: true, Seconds: 2}
	house  = sync.OnceValue(func() *host.Level { return meshOf(storeys(3), ladder) })
	// The loft's floors are nearer to each other than the height at which bodies touch.
	loft = sync.OnceValue(func() *host.Level { return meshOf(storeys(1.9)) })
)

func isNear(a, b geom.Vec3) bool { return a.Sub(b).Length() < 0.05 }

// sensed lists the ways in which an NPC senses a player who makes a noise and interacts.
func sensed(t *testing.T, level *host.Level, npc, hero geom.Vec3, noise float64) string {
	var ways []string
	r := start(t, host.Config{
		Level: level, Players: []host.Player{{Name: "hero", At: hero}},
		NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: npc, FOV: new(360.0)}},
		Library: host.Plugins{"test": plugin(func(npc abi.NPC, event *abi.Event) string {
			if event.Kind != abi.Enter {
				ways = append(ways, strings.TrimPrefix(strings.TrimSuffix(fmt.Sprint(event.Kind, ":", event.Name), ":"), "signal:"))
				return ""
			}
			npc.Watch("catch", abi.Watch{Radius: 1.2})
			npc.Watch("line", abi.Watch{Radius: 8, NeedsLine: true})
			if npc.LineOfSight(hero) {
				ways = append(ways, "ray")
			}
			return ""
		})},
	}).until(2)
	r.step(host.Noise{At: hero, Range: noise}, host.Interact{Player: "hero"})
	slices.Sort(ways)
	return strings.Join(ways, " ")
}

func TestSensesStopAtAFloorAndCrossABalcony(t *testing.T) {
	for name, c := range map[string]struct {
		level *host.Level
		a, b  geom.Vec3
		noise float64
		want  string
	}{
		"right above":           {house(), xyz(5, 0, 5), xyz(5, 3, 5), 15, ""},
		"above and aside":       {house(), xyz(5, 0, 5), xyz(8, 3, 7), 15, ""},
		"under a low ceiling":   {loft(), xyz(5, 0, 5), xyz(5.3, 1.9, 5), 15, ""},
		"round by the stairs":   {house(), xyz(5, 0, 5), xyz(5, 3, 5), 30, "heard"},
		"across a balcony":      {house(), xyz(16, 0, 6), xyz(11.5, 3, 6), 6, "heard near:line ray seen"},
		"out of earshot":        {house(), xyz(16, 0, 6), xyz(11.5, 3, 6), 5, "near:line ray seen"},
		"over a low balcony":    {loft(), xyz(12.7, 0, 6), xyz(11.6, 1.9, 6), 3, "heard interact near:line ray seen"},
		"up the stairs":         {house(), xyz(19, 0, 1), xyz(11.5, 3, 1), 9, "heard near:line ray seen"},
		"on neighbouring steps": {house(), xyz(15.25, 1.5, 1), xyz(14.75, 1.75, 1), 3, "contact heard interact near:catch near:line ray seen"},
	} {
		for _, pair := range [][2]geom.Vec3{{c.a, c.b}, {c.b, c.a}} {
			if got := sensed(t, c.level, pair[0], pair[1], c.noise); got != c.want {
				t.Errorf("%s, from %v: got %q, want %q", name, pair[0], got, c.want)
			}
		}
	}
}

func TestNobodyAvoidsThroughAFloor(t *testing.T) {
	for level, height := range map[*host.Level]float64{house(): 3, loft(): 1.9} {
		r := crowdOf(t, level, [2]geom.Vec3{xyz(2, 0, 5), xyz(8, 0, 5)}, [2]geom.Vec3{xyz(8, height, 5), xyz(2, height, 5)})
		r.until(200).want(endings, "162 n0 arrived", "162 n1 arrived") // 5.9 m at 2.2
	}
	r := crowdOf(t, house(), [2]geom.Vec3{xyz(19, 0, 1), xyz(10, 3, 1)}, [2]geom.Vec3{xyz(10, 3, 1), xyz(19, 0, 1)})
	for r.Tick() < 500 {
		if r.step(); r.at("n0").Distance(r.at("n1")) < 0.699 {
			t.Fatalf("on the stairs they meet at %v and %v", r.at("n0"), r.at("n1"))
		}
	}
	if r.count(host.EventArrived) != 2 {
		t.Errorf("on the stairs: %q", r.story(endings...))
	}
}

func TestWhatBlocksOneFloorLeavesTheOtherAlone(t *testing.T) {
	for level, height := range map[*host.Level]float64{house(): 3, loft(): 1.9} {
		for _, floors := range [][2]float64{{0, height}, {height, 0}} {
			shut, free := floors[0], floors[1]
			for name, blocker := range map[string]host.Input{
				"door":  host.Door{ID: "door", From: xyz(5, shut, 0), To: xyz(6, shut, 12)},
				"crate": host.Door{ID: "crate", From: xyz(5, shut, 0), To: xyz(6, shut, 12), Cover: 1.7},
				"body":  host.NPC{Name: "giant", Behaviour: "solid", At: xyz(5.5, shut, 5), Avoid: new(false)},
			} {
				r := start(t, host.Config{
					Level: level, Players: []host.Player{{Name: "hero", At: xyz(5.5, free, 6)}},
					Library: host.Plugins{
						"solid": onEnter(func(npc abi.NPC) { npc.SetSolid(true) }),
						"test":  onEnter(func(npc abi.NPC) { npc.MoveTo(npc.Self().Position.Add(geom.XZ(-6, 0)), abi.Move{Speed: 3}) }),
					},
					NPCs: []host.NPC{{Name: "shut", Behaviour: "test", At: xyz(8, shut, 5)}, {Name: "free", Behaviour: "test", At: xyz(8, free, 5), FOV: new(360.0)}},
				}).until(5)
				r.step(blocker)
				story := r.until(200).story(host.EventArrived, host.EventBlocked, host.EventLost)
				if !slices.Contains(story, "121 free arrived") || slices.Contains(story, "121 shut arrived") || len(story) != 2 || !isNear(r.at("hero"), xyz(5.5, free, 6)) {
					t.Errorf("a %s at %v: %q, and the hero is at %v", name, shut, story, r.at("hero"))
				}
			}
		}
	}
}

// spiral winds twice round (0, 0), and rises 3 m on each turn.
func spiral() (faces []geom.Triangle) {
	at := func(step int, radius float64) geom.Vec3 {
		return geom.Direction(float64(15 * step)).Scale(radius).Add(geom.Vec3{Y: float64(step) / 8})
	}
	for step := range 48 {
		faces = append(faces, blockout.Quad(at(step, 1.5), at(step+1, 1.5), at(step+1, 4), at(step, 4))...)
	}
	return faces
}

// travel runs until a move ends, and returns the links that "npc" has crossed. On foot it
// has to keep to the ground, and it never skips.
func (r *run) travel() (crossed []string) {
	r.t.Helper()
	for ended := len(r.story(endings...)); len(r.story(endings...)) == ended; {
		before, _ := r.Body("npc")
		r.step()
		now, _ := r.Body("npc")
		if now.Crossing != "" && before.Crossing == "" {
			crossed = append(crossed, now.Crossing)
		}
		isGrounded := now.Crossing != "" || math.Abs(r.Level().OnGround(now.Position).Y-now.Position.Y) < 0.15
		if !isGrounded || now.Position.Sub(before.Position).Length() > 0.3 || r.Tick() > 3000 {
			r.t.Fatalf("tick %d: it goes from %v to %v", r.Tick(), before.Position, now.Position)
		}
	}
	return crossed
}

func TestWaysBetweenFloors(t *testing.T) {
	ledges := func(gap, rise, maxJump float64) *host.Level {
		return meshOf(host.Geometry{MaxJump: maxJump, Triangles: slices.Concat(
			blockout.Box(xyz(0, -1, 0), xyz(4, rise, 4)), blockout.Box(xyz(4+gap, -1, 0), xyz(10, 0, 4)))})
	}
	slope := func(rise float64) *host.Level {
		return meshOf(host.Geometry{Triangles: slices.Concat(blockout.Ramp(xyz(0, 0, 0), xyz(3, 0, 3)),
			blockout.Ramp(xyz(3, 0, 0), xyz(7, rise, 3)), blockout.Ramp(xyz(7, rise, 0), xyz(10, rise, 3)))})
	}
	const none = "no way"
	oneWay, noDrops := ladder, storeys(3)
	oneWay.BothWays, noDrops.MaxDrop = false, navcore.None
	for name, c := range map[string]struct {
		level       *host.Level
		from, to    geom.Vec3
		there, back string
	}{
		"stairs":           {house(), xyz(9, 0, 3), xyz(9, 3, 1), "", ""},
		"ladder":           {house(), xyz(5, 0, 10), xyz(5, 3, 10), "ladder", "ladder"},
		"one-way ladder":   {meshOf(noDrops, oneWay), xyz(5, 0, 10), xyz(5, 3, 10), "ladder", ""},
		"ramp":             {slope(3), xyz(1, 0, 1), xyz(9, 3, 2), "", ""},
		"too steep a ramp": {slope(6), xyz(1, 0, 1), xyz(9, 6, 2), none, none},
		"spiral":           {meshOf(host.Geometry{Triangles: spiral()}), xyz(0, 0.75, 3), xyz(0, 3.75, 3), "", ""},
		"drop":             {ledges(0, 1.5, 0), xyz(2, 1.5, 2), xyz(8, 0, 2), "drop", none},
		"too deep a drop":  {ledges(0, 2.5, 0), xyz(2, 2.5, 2), xyz(8, 0, 2), none, none},
		"jump":             {ledges(1.5, 0, 2), xyz(2, 0, 2), xyz(8, 0, 2), "jump", "jump"},
		"too wide a jump":  {ledges(2.5, 0, 2), xyz(2, 0, 2), xyz(8, 0, 2), none, none},
		"no jumping":       {ledges(1.5, 0, 0), xyz(2, 0, 2), xyz(8, 0, 2), none, none},
	} {
		t.Run(name, func(t *testing.T) {
			for _, want := range []string{c.there, c.back} {
				r := alone(t, c.level, c.from, walker(c.to, abi.Move{}))
				got := strings.Join(r.travel(), " ")
				if r.count(host.EventBlocked) > 0 {
					got = none
				} else if r.at("npc").Sub(c.to).Length() > 0.15 {
					t.Errorf("it ends at %v, not %v", r.at("npc"), c.to)
				}
				if got != want {
					t.Errorf("from %v: got %q, want %q", c.from, got, want)
				}
				c.from, c.to = c.to, c.from
			}
		})
	}
}

func TestEachSizeOfBodyGoesWhereItFits(t *testing.T) {
	// The wall at x = 5 has a gap 0.8 m wide at z = 2, one 1.2 m high at z = 7, and ends at z = 12.
	level := meshOf(host.Geometry{Triangles: slices.Concat(blockout.Ramp(xyz(0, 0, 0), xyz(10, 0, 16)),
		blockout.Box(xyz(5, 0, 0), xyz(5.5, 5, 1.6)), blockout.Box(xyz(5, 0, 2.4), xyz(5.5, 5, 5.5)),
		blockout.Box(xyz(5, 1.2, 5.5), xyz(5.5, 5, 8.5)), blockout.Box(xyz(5, 0, 8.5), xyz(5.5, 5, 12)))})
	from, to := xyz(2, 0, 2), xyz(8, 0, 2)
	for _, c := range []struct{ radius, headroom, z float64 }{{0.2, 1.8, 2}, {0.6, 1, 6}, {0.6, 1.8, 12.6}, {1.2, 3, 13.2}} {
		npc := host.NPC{Name: "npc", Behaviour: "test", At: from, Radius: &c.radius, Headroom: &c.headroom}
		small := host.NPC{Name: "npc", Behaviour: "test", At: from, Radius: new(0.2)}
		for name, inputs := range map[string][]host.Input{"spawned": {npc}, "updated": {small, host.Update{NPC: npc}}} {
			config := host.Config{Level: level, Library: host.Plugins{"test": walker(to, abi.Move{Speed: 6})}}
			r := start(t, config).until(1)
			for _, input := range inputs {
				r.step(input)
			}
			for r = restore(t, config, must(r.Save())); r.at("npc").X < 5.25 && r.Tick() < 400; {
				r.step()
			}
			if crossing := r.at("npc"); math.Abs(crossing.Z-c.z) > 0.3 || !isNear(r.until(500).at("npc"), to) {
				t.Errorf("%s as %+v, it passes at %v and ends at %v", name, c, crossing, r.at("npc"))
			}
		}
	}
}

func TestAPointWithNoHeightIsOnTheNPCsOwnFloor(t *testing.T) {
	for _, y := range []float64{0, 3} {
		r := alone(t, house(), xyz(8, y, 5), script(t, `return { states = { a = { enter = function(npc)
			local point = { x = 3, z = 5 }
			print(npc:path_length(point), npc:line_of_sight(point), npc:random_point(point, 2).y)
			npc:move_to(point)
		end } } }`)).until(200)
		if r.want(logs, fmt.Sprint("1 npc log 5 true ", y)); !isNear(r.at("npc"), xyz(3, y, 5)) {
			t.Errorf("from the height %v it ends at %v", y, r.at("npc"))
		}
	}
}

func TestRandomPointsStayOnTheirFloor(t *testing.T) {
	for _, center := range []geom.Vec3{xyz(10, 0, 7), xyz(10, 3, 7)} {
		found := 0
		alone(t, house(), xyz(19, 0, 11), plugin(func(npc abi.NPC, _ *abi.Event) string {
			if p, ok := npc.RandomPoint(center, 4); ok {
				if found++; math.Abs(p.Y-center.Y) > 0.05 || p.Distance(center) > 4+1e-6 {
					t.Errorf("round %v it picked %v", center, p)
				}
			}
			return ""
		}, abi.Tick)).until(300).want(faults)
		if found < 295 {
			t.Errorf("only %d points were found round %v", found, center)
		}
	}
}

func TestEveryBuiltinRunsOnTwoFloors(t *testing.T) {
	hero := host.Player{Name: "hero", At: xyz(19, 0, 11), Loop: true, Script: []host.Action{
		{Wait: 3}, {MoveTo: new(xyz(7, 0, 7)), Speed: 5}, {Interact: true}, {MoveTo: new(xyz(7, 3, 7)), Speed: 5}, {Interact: true},
		{MoveTo: new(xyz(10, 3, 1)), Speed: 5}, {MoveTo: new(xyz(19, 0, 11)), Speed: 5},
	}}
	for _, source := range lua.New(lua.Options{}).Builtins() {
		config := host.Config{
			Level: house(), TickRate: 20, Library: host.Plugins{"test": builtin(source.Name)}, Players: []host.Player{hero},
			NPCs:    []host.NPC{{Name: "below", Behaviour: "test", At: xyz(6, 0, 6)}, {Name: "above", Behaviour: "test", At: xyz(6, 3, 6)}},
			Markers: []abi.Marker{{Kind: abi.Path, ID: "round", Points: []geom.Vec3{xyz(3, 0, 9), xyz(3, 3, 9), xyz(9, 3, 3)}}},
		}
		if slices.ContainsFunc(builtin(source.Name).Manifest().Params, func(p abi.Param) bool { return p.Name == "path" }) {
			config.NPCs[0].Params = abi.Table(map[string]abi.Value{"path": abi.String("round")})
		}
		r := start(t, config).until(1200)
		r.step(host.Remove{Name: "hero"})
		r.until(2000)
		troubles := slices.DeleteFunc(r.story(host.EventFault, host.EventBlocked), func(line string) bool { return strings.HasSuffix(line, "unreachable") })
		if len(troubles) > 0 || r.count(host.EventBlocked) > 20 {
			t.Errorf("%s: %q", source.Name, r.story(host.EventFault, host.EventBlocked))
		}
		if keepsAPost := slices.Contains([]string{"guard", "patrol", "stand", "defend"}, source.Name); keepsAPost && r.at("above").Sub(xyz(6, 3, 6)).Length() > 1.5 {
			t.Errorf("%s ends at %v", source.Name, r.at("above"))
		}
	}
}

func TestASentryRightUnderItsPostClimbsBack(t *testing.T) {
	r := alone(t, house(), xyz(6, 3, 6), builtin("stand")).until(10)
	r.step(host.Place{Name: "npc", At: xyz(6, 0, 6)}, host.Shove{Name: "npc", By: geom.XZ(0.1, 0)})
	if got := r.until(900).at("npc"); !isNear(got, xyz(6, 3, 6)) {
		t.Errorf("it ends at %v", got)
	}
}

func TestAnEnginesMeshIsWalkedAsItIs(t *testing.T) {
	ground := slices.Concat(blockout.Ramp(xyz(0, 0, 2), xyz(20, 0, 12)), blockout.Ramp(xyz(18, 0, 0), xyz(20, 0, 2)),
		blockout.Ramp(xyz(12, 3, 0), xyz(18, 0, 2)), blockout.Ramp(xyz(0, 3, 0), xyz(12, 3, 12)))
	for name, g := range map[string]host.Geometry{"alone": {NavMesh: ground}, "with scenery": {NavMesh: ground, Triangles: storeys(3).Triangles}} {
		level := meshOf(g)
		r := alone(t, level, xyz(5, 0, 5), walker(xyz(5, 3, 5), abi.Move{Speed: 6}))
		if crossed := r.travel(); len(crossed) > 0 || !isNear(r.at("npc"), xyz(5, 3, 5)) {
			t.Errorf("%s: it ends at %v, after %q", name, r.at("npc"), crossed)
		}
		if got := sensed(t, level, xyz(5, 0, 5), xyz(5, 3, 5), 10); got != "" {
			t.Errorf("%s: through the floor it senses %q", name, got)
		}
		r = alone(t, meshOf(g, ladder), xyz(5, 0, 10), walker(xyz(5, 3, 10), abi.Move{Speed: 6}))
		if crossed := r.travel(); !slices.Equal(crossed, []string{"ladder"}) {
			t.Errorf("%s: with a ladder it crosses %q", name, crossed)
		}
	}
}
