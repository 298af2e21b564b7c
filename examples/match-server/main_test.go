package main

import (
	"runtime"
	"testing"

	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/wasm"
)

func freshKeep(t testing.TB) *scene.Scene {
	t.Helper()
	modules := wasm.New(wasm.Options{})
	t.Cleanup(func() { modules.Close() })
	keep, err := loadKeep(modules)
	if err != nil {
		t.Fatal(err)
	}
	return keep
}

func TestMatchesThatSharePluginsEndAsTheyWouldAlone(t *testing.T) {
	results, err := playAll(freshKeep(t), 24)
	if err != nil {
		t.Fatal(err)
	}
	hashes, spotted := map[string]bool{}, 0
	for seed, together := range results {
		hashes[together.hash] = true
		spotted += together.spotted
		if seed%6 != 0 {
			continue
		}
		if alone, err := play(freshKeep(t), uint64(seed)); err != nil || alone != together {
			t.Errorf("match %d: alone %v (%v), with others %v", seed, alone, err, together)
		}
	}
	if len(hashes) != len(results) || spotted == 0 {
		t.Errorf("%d different hashes in %d matches, and %d sightings", len(hashes), len(results), spotted)
	}
}

func liveBytes() float64 {
	runtime.GC()
	runtime.GC() // the first only demotes what pools hold
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// Each world is the demo after five seconds: four NPCs, on three Lua plugins and one in WASM.
func BenchmarkMemoryOf200Worlds(b *testing.B) {
	shared := freshKeep(b)
	for _, c := range []struct {
		name string
		keep func(testing.TB) *scene.Scene
	}{{"shared", func(testing.TB) *scene.Scene { return shared }}, {"each_loaded_alone", freshKeep}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				worlds, before := make([]*host.World, 200), liveBytes()
				for i := range worlds {
					worlds[i] = playedWorld(b, c.keep(b), uint64(i))
				}
				b.ReportMetric((liveBytes()-before)/1024/float64(len(worlds)), "KiB/world")
				for _, world := range worlds {
					world.Close()
				}
			}
		})
	}
}

func playedWorld(b *testing.B, keep *scene.Scene, seed uint64) *host.World {
	world, err := newMatch(keep, seed)
	for tick := 0; tick < 300 && err == nil; tick++ {
		_, err = world.Step()
	}
	if err != nil {
		b.Fatal(err)
	}
	return world
}
