package benchmarks

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
)

// feature is a crowd that does one thing all the time.
type feature struct {
	name, state string
	// dress adds to the scene, and input is what the game sends on a tick, or nil.
	dress func(config *host.Config, spot func() geom.Vec3)
	input func(tick int, spot func() geom.Vec3) host.Input
}

func features() []feature {
	const forEver = "run = function(npc) while true do npc:wait(0.1 + 2 * npc:random()) %s end end"
	return []feature{
		{name: "facts", state: `enter = function(npc) npc:watch_fact("hour") end, changed = function(npc, _, hour) npc:set_fact("seen", hour) end`,
			input: func(tick int, _ func() geom.Vec3) host.Input {
				return host.SetFact{Key: "hour", Value: abi.Number(float64(tick / 30))}
			}},
		{name: "actions", state: fmt.Sprintf(forEver, `npc:perform("swing", { seconds = 0.3 })`)},
		{name: "cover", state: fmt.Sprintf(forEver, `npc:walk(npc:find_points({ radius = 10, hidden_from = npc.home })[1] or npc.home)`)},
		{name: "seats", dress: addSeats,
			state: fmt.Sprintf(forEver, `local seat = npc:find_points({ radius = 25, tag = "seat" })[1] if seat then npc:claim(seat) npc:walk(seat) end`),
			input: func(_ int, spot func() geom.Vec3) host.Input {
				return host.Post{ID: "stool", At: spot(), Tags: []string{"seat"}}
			}},
		{name: "doors", dress: addDoors, state: fmt.Sprintf(forEver, `npc:walk(npc:random_point(npc:position(), 25) or npc.home)`)},
	}
}

func addSeats(config *host.Config, spot func() geom.Vec3) {
	for i := range len(config.NPCs) / 2 {
		config.Markers = append(config.Markers, abi.Marker{Kind: abi.Post, ID: fmt.Sprint("seat", i), Points: []geom.Vec3{spot()}, Tags: []string{"seat"}})
	}
}

func addDoors(config *host.Config, spot func() geom.Vec3) {
	key := func(i int) string { return fmt.Sprint("key", i%20) }
	for i := range config.NPCs {
		config.NPCs[i].OpensDoors, config.NPCs[i].Keys = new(true), []string{key(i)}
	}
	for i := range len(config.NPCs) / 10 {
		at := spot()
		config.Doors = append(config.Doors, host.Door{ID: fmt.Sprint("door", i), From: at, To: at.Add(geom.XZ(3, 0.6)), Key: key(i)})
	}
}

// BenchmarkFeatures runs each for 400 ticks on one worker, with 12 square metres for each NPC.
func BenchmarkFeatures(b *testing.B) {
	for _, f := range features() {
		for _, count := range []int{40, 3000} {
			for _, ground := range []string{"grid", "mesh"} {
				b.Run(fmt.Sprintf("%s-%d-on-a-%s", f.name, count, ground), func(b *testing.B) { f.time(b, count, ground == "mesh") })
			}
		}
	}
}

func (f feature) time(b *testing.B, count int, onMesh bool) {
	ground, middle, radius := arena(12 * count)
	config := load(func(int) fstest.MapFS {
		all := files(ground + group("n", "crowd.lua", count, ""))
		all["crowd.lua"] = &fstest.MapFile{Data: []byte("return { states = { busy = { " + f.state + " } } }")}
		return all
	}, count).Config()
	if onMesh {
		config.Level = must(host.NewMeshLevel(blockout.Extrude(config.Level), host.BakeOptions{}))
	}
	random := rand.New(rand.NewPCG(1, 1))
	spot := func() geom.Vec3 {
		return geom.XZ(float64(middle-radius+random.IntN(2*radius))+0.5, float64(middle-radius+random.IntN(2*radius))+0.5)
	}
	if f.dress != nil {
		f.dress(&config, spot)
	}
	var medians, worsts []float64
	for b.Loop() {
		world := must(host.New(config))
		times := timed(400, func() {
			if f.input == nil {
				must(world.Step())
			} else {
				must(world.Step(f.input(world.Tick(), spot)))
			}
		})
		medians, worsts = append(medians, median(times)), append(worsts, slices.Max(times))
		must(0, world.Close())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(medians), "median-ms")
	b.ReportMetric(median(worsts), "worst-ms")
}
