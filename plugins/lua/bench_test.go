package lua

import (
	"runtime"
	"testing"

	"github.com/npchost/npchost/abi"
)

// guards starts some built-in guards on a path. With own set, no two share parameters.
func guards(r *Runtime, count int, own bool) (brains []abi.Brain, npc *fakeNPC, arrived *abi.Event) {
	plugin := must(r.Compile(abi.Source{FS: r.builtins.FS, File: "guard.lua"}))
	instance, manifest := must(plugin.NewInstance(abi.InstanceOptions{})), plugin.Manifest()
	npc = newFake()
	npc.quiet = true
	var params *abi.Params
	patrol := manifest.StateIndex("patrol")
	for i := range count {
		if own || i == 0 {
			params = must(manifest.Bind(must(abi.ValueOf(map[string]any{"path": "wall", "start_index": i}))))
		}
		brain := must(instance.NewBrain(params, nil))
		must(brain.Handle(npc, &abi.Event{Kind: abi.Enter, State: patrol}))
		must(brain.Handle(npc, &abi.Event{Kind: abi.Seen, State: patrol, Entity: hero}))
		brains = append(brains, brain)
	}
	return brains, npc, &abi.Event{Kind: abi.Arrived, State: patrol}
}

// BenchmarkGuardArrives is the commonest call, with and without the instruction meter.
func BenchmarkGuardArrives(b *testing.B) {
	for _, name := range []string{"metered", "unmetered"} {
		b.Run(name, func(b *testing.B) {
			r := New(Options{})
			r.unmetered = name == "unmetered"
			brains, npc, arrived := guards(r, 1000, false)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				must(brains[i%len(brains)].Handle(npc, arrived))
			}
		})
	}
}

// BenchmarkGuardMemory reports the heap that a guard keeps after a sighting.
func BenchmarkGuardMemory(b *testing.B) {
	const count = 10_000
	for _, name := range []string{"shared_params", "own_params"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				before := heap()
				brains, _, _ := guards(New(Options{}), count, name == "own_params")
				b.ReportMetric(float64(heap()-before)/count, "B/npc")
				runtime.KeepAlive(brains)
			}
		})
	}
}

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func BenchmarkNewInstance(b *testing.B) {
	r := New(Options{})
	plugin := must(r.Compile(abi.Source{FS: r.builtins.FS, File: "guard.lua"}))
	b.ReportAllocs()
	for b.Loop() {
		must(plugin.NewInstance(abi.InstanceOptions{}))
	}
}
