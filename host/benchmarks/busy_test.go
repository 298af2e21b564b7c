package benchmarks

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(of busyScene, count int) *scene.Scene {
	return must(scene.Load("scene.toml", scene.Options{FS: of(count), Runtimes: []abi.Runtime{lua.New(lua.Options{})}}))
}

// timed returns the milliseconds that each of some calls took, sorted.
func timed(calls int, job func()) []float64 {
	runtime.GC()
	times := make([]float64, calls)
	for i := range times {
		begin := time.Now()
		job()
		times[i] = time.Since(begin).Seconds() * 1000
	}
	slices.Sort(times)
	return times
}

func median(numbers []float64) float64 { return slices.Sorted(slices.Values(numbers))[len(numbers)/2] }

func stepper(world *host.World) func() { return func() { must(world.Step()) } }

// BenchmarkBusy runs each scene from its start, on one worker.
func BenchmarkBusy(b *testing.B) {
	for _, c := range []struct {
		name         string
		scene        busyScene
		count, ticks int
	}{
		{"battle", battle, 1000, 240}, {"battle", battle, 2000, 120}, {"battle", battle, 1000, 120},
		{"lookout", lookout, 2000, 20}, {"march", march, 1000, 60}, {"squad", squad, 1000, 240},
		{"roam", roam, 2000, 60}, {"roam", roam, 10_000, 10}, {"volley", volley, 400, 60},
		{"noisy", lone("npc:noise(215)"), 100, 40},
		{"busy", lone("local x = 0.5 for i = 1, 45000 do x = x * 1.0001 + i end"), 100, 120},
	} {
		b.Run(fmt.Sprintf("%s-%d-for-%d", c.name, c.count, c.ticks), func(b *testing.B) {
			s := load(c.scene, c.count)
			var medians, worsts []float64
			for b.Loop() {
				world := must(s.NewWorld())
				times := timed(c.ticks, stepper(world))
				medians, worsts = append(medians, median(times)), append(worsts, slices.Max(times))
				must(0, world.Close())
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(medians), "median-ms")
			b.ReportMetric(median(worsts), "worst-ms")
		})
	}
}

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties pools too
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkGarrison times a steady world of 10,000 guards, and its save and hash.
func BenchmarkGarrison(b *testing.B) {
	const count = 10_000
	s := load(garrison, count)
	before, world := heapBytes(), must(s.NewWorld())
	defer world.Close()
	timed(600, stepper(world))
	bytes := heapBytes() - before
	runtime.KeepAlive(s)
	var ticks, saves, hashes []float64
	for b.Loop() {
		ticks = append(ticks, timed(300, stepper(world))...)
		saves = append(saves, timed(5, func() { must(world.Save()) })...)
		hashes = append(hashes, timed(5, func() { world.Hash() })...)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ticks), "tick-ms")
	b.ReportMetric(median(saves), "save-ms")
	b.ReportMetric(median(hashes), "hash-ms")
	b.ReportMetric(bytes/count, "B/guard")
}
