package host_test

import (
	"fmt"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host"
)

// town is a busy world that uses every part of the host, with the inputs for each tick.
type town struct {
	host.Config
	inputs map[int][]host.Input
}

func townPlugins(t testing.TB) host.Plugins {
	plugins := host.Plugins{"native": conformance.Reference(), "wasm": cGuard(t), "maths": script(t, `
		return { states = { a = {
			enter = function(npc) npc:set_timer(0.3, { repeating = true }) end,
			timer = function(npc)
				local x = npc:random() * 3 + 0.1
				npc.memory.sum = (npc.memory.sum or 0) * 0.7 + math.sin(x) * math.exp(x) + x ^ 1.37 % math.log(x + 2)
				npc:face(math.deg(math.atan2(npc.memory.sum, x)))
				if x > 3 then npc:noise(6) end
			end,
		} } }`), "faulty": script(t, `return { states = { a = { heard = function() error("no") end } } }`)}
	for _, name := range []string{"guard", "roam", "stand", "prowl", "flee", "talk", "shuttle", "emote"} {
		plugins[name] = builtin(name)
	}
	return plugins
}

var townCast = []string{"guard", "native", "wasm", "roam", "stand", "prowl", "flee", "talk", "shuttle", "emote", "maths", "faulty"}

func newTown(plugins host.Plugins, seed uint64, side, npcs, ticks int, hilly bool) town {
	random := geom.NewRand(seed, "town")
	level := must(host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: side, Rows: side, CellSize: 1},
		Cell: func(column, row int) host.Cell {
			wall := random.Float64() < 0.12
			cell := host.Cell{Solid: wall, Opaque: wall}
			if hilly {
				cell.Height, cell.Cost = float64((column/5+row/7)%4)/4, float64(1+column/9%2)
			}
			return cell
		},
	}))
	return populate(plugins, level, seed, npcs, ticks, &random, func(count int) []geom.Vec3 { return openSpots(&random, level, count) })
}

func populate(plugins host.Plugins, level *host.Level, seed uint64, npcs, ticks int, random *geom.Rand, spots func(count int) []geom.Vec3) town {
	spot := func() geom.Vec3 { return spots(1)[0] }
	// So few nodes make searches last several ticks.
	t := town{Config: host.Config{Level: level, Seed: seed, Library: plugins, Limits: abi.Limits{PathNodes: 150}}, inputs: map[int][]host.Input{}}
	for i := range 4 {
		at := spot()
		t.Markers = append(t.Markers, abi.Marker{ID: fmt.Sprint("path", i), Points: spots(3)})
		t.Doors = append(t.Doors, host.Door{ID: fmt.Sprint("door", i), From: at, To: at.Add(geom.XZ(3, 0)), Open: i%2 == 0})
		t.Players = append(t.Players, host.Player{Name: fmt.Sprint("player", i), At: spot(), Loop: true, Script: []host.Action{
			{MoveTo: new(spot()), Speed: host.PlayerRunSpeed}, {Interact: true}, {Wait: 0.4}, {MoveTo: new(spot())},
		}})
	}
	npc := func(i int) host.NPC {
		n := host.NPC{Name: fmt.Sprint("npc", i), Behaviour: townCast[i%len(townCast)], At: spot(), Squad: fmt.Sprint(i % 5), Tags: []string{fmt.Sprint("tag", i%7)}}
		if i%len(townCast) < 3 {
			n.Params = must(abi.ValueOf(map[string]any{"path": fmt.Sprint("path", i%4), "move_delay_jitter": 0.5}))
		}
		if i%9 == 0 {
			n.Notices = []string{"tag6"}
		}
		return n
	}
	for i := range npcs {
		t.NPCs = append(t.NPCs, npc(i))
	}
	for tick, spawned := 1, npcs; tick <= ticks; tick += 1 + random.IntN(6) {
		name := fmt.Sprint("npc", random.IntN(spawned))
		choices := []host.Input{
			host.SetDoor{ID: fmt.Sprint("door", random.IntN(4)), Open: random.IntN(2) == 0},
			host.Noise{At: spot(), Range: 5}, host.Signal{Name: "hit", To: name},
			host.Shove{Name: name, By: random.InCircle(geom.Vec3{}, 3)}, host.Remove{Name: name},
			host.Walk{Name: "player0", Velocity: random.InCircle(geom.Vec3{}, 60)}, npc(spawned),
		}
		choice := random.IntN(len(choices))
		if t.inputs[tick] = choices[choice:][:1]; choice == len(choices)-1 {
			spawned++
		}
	}
	return t
}

// step returns a tick's trace. Some inputs name NPCs that have gone, and are refused.
func (t town) step(world *host.World) string {
	events, err := world.Step(t.inputs[world.Tick()+1]...)
	trace := fmt.Sprint(err != nil)
	for _, event := range events {
		trace += string(must(event.MarshalJSON()))
	}
	return trace
}

// The hash changes only when the simulation does. Then raise host.Revision with it.
func TestGoldenHash(t *testing.T) {
	golden := map[int][2]string{2: {"7a29c1b6aba489d5", "ef2de38acdb27a94"}}[host.Revision]
	for i, hilly := range []bool{false, true} {
		town := newTown(townPlugins(t), 1, 40, 48, 900, hilly)
		world := start(t, town.Config).World
		for world.Tick() < 900 {
			town.step(world)
		}
		if got := world.Hash(); got != golden[i] {
			t.Errorf("hilly %v: the hash is %s, want %s", hilly, got, golden[i])
		}
	}
}

func testAnyNumberOfWorkersGivesTheSameWorld(t *testing.T) {
	town := newTown(townPlugins(t), 2, either(t, 160, 80), either(t, 1700, 1100), 100, false)
	town.Limits.PathNodes = 0
	var worlds []*host.World
	for _, town.Workers = range []int{1, 2, 5} {
		worlds = append(worlds, start(t, town.Config).World)
	}
	for tick := 1; tick <= 100; tick++ {
		want := town.step(worlds[0])
		for i, world := range worlds[1:] {
			if got := town.step(world); got != want || tick%25 == 0 && world.Hash() != worlds[0].Hash() {
				t.Fatalf("world %d differs on tick %d", i+1, tick)
			}
		}
	}
}

func TestSteadyTickAllocatesNothing(t *testing.T) {
	random := geom.NewRand(3, "")
	level := randomLevel(&random, 100, 0.1)
	for _, workers := range []int{1, 2} {
		config := garrison(level, conformance.Reference(), 600, 0, true)
		config.Workers = workers
		world := start(t, config).World
		for range 3000 { // until routes and lists have grown to their sizes
			must(world.Step())
		}
		if got := testing.AllocsPerRun(300, func() { must(world.Step()) }); got > 0 {
			t.Errorf("%d workers: %v allocations a tick", workers, got)
		}
	}
}
