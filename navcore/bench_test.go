package navcore_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/navcore"
)

// BenchmarkUniform and BenchmarkRough report how many times faster than a heap A*
// the search is, on each map and as a geometric mean. The two take turns, and the
// best round of each counts: use -benchtime 3x.
func BenchmarkUniform(b *testing.B) { compareMaps(b, true) }
func BenchmarkRough(b *testing.B)   { compareMaps(b, false) }

func compareMaps(b *testing.B, uniform bool) {
	ratios := map[string]float64{}
	for _, path := range movingAIMaps(b) {
		b.Run(mapName(path), func(b *testing.B) { ratios[path] = compareMap(b, path, uniform) })
	}
	b.Run("geomean", func(b *testing.B) {
		sum := 0.0
		for _, ratio := range ratios {
			sum += math.Log(ratio)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(math.Exp(sum/float64(len(ratios))), "x-heap")
	})
}

func compareMap(b *testing.B, path string, uniform bool) float64 {
	m, all := readMovingAI(b, path)
	build := (*model).grid
	if !uniform {
		build = func(m *model, t testing.TB) *navcore.Grid { return roughen(t, m) }
	}
	g := build(m, b)
	scenarios := slices.DeleteFunc(sample(all, 60), func(s scenario) bool { return !g.Reachable(m.center(s.from), m.center(s.to)) })
	baseline, f := newHeapAStar(m, uniform), navcore.NewFinder(g)
	nodes := 0
	for _, s := range scenarios {
		p := f.Find(s.request(m))
		if got, want := m.rawCost(b, p.Points), baseline.find(s.from, s.to); math.Abs(got-want) > 0.005 {
			b.Fatalf("%v costs %v, and the best is %v", s, got, want)
		}
		nodes += p.Nodes
	}
	round := func(find func(scenario)) float64 {
		start := time.Now()
		for _, s := range scenarios {
			find(s)
		}
		return float64(time.Since(start))
	}
	ours, theirs := math.Inf(1), math.Inf(1)
	for b.Loop() {
		theirs = min(theirs, round(func(s scenario) { baseline.find(s.from, s.to) }))
		// Other requests bring the map back into the cache, as on a busy server.
		for _, s := range sample(all[1:], 200) {
			if !slices.Contains(scenarios, s) {
				f.Find(s.request(m))
			}
		}
		ours = min(ours, round(func(s scenario) { f.Find(s.request(m)) }))
	}
	b.ReportMetric(ours/float64(len(scenarios)), "ns/op")
	b.ReportMetric(theirs/float64(len(scenarios)), "heap-ns/op")
	b.ReportMetric(ours/float64(nodes), "ns/node")
	b.ReportMetric(theirs/ours, "x-heap")
	return theirs / ours
}

// onAftershock runs a benchmark on a 512 by 512 map, uniform and then roughened.
func onAftershock(b *testing.B, run func(*testing.B, *model, *navcore.Grid, []scenario)) {
	m, scenarios := readMovingAI(b, filepath.Join(testenv.Data(b, "movingai"), "Aftershock.map"))
	g := m.grid(b)
	b.Run("uniform", func(b *testing.B) { run(b, m, g, scenarios) })
	g = roughen(b, m)
	b.Run("rough", func(b *testing.B) { run(b, m, g, scenarios) })
}

func BenchmarkDoor(b *testing.B) {
	onAftershock(b, func(b *testing.B, m *model, g *navcore.Grid, scenarios []scenario) {
		for i := 0; b.Loop(); i++ {
			from := m.center(scenarios[i%len(scenarios)].from)
			door := geom.Rect{From: from, To: from.Add(geom.XZ(8, 0))}
			g.Block(door)
			g.Unblock(door)
		}
	})
}

// BenchmarkPlanner answers 1,000 smoothed requests at 4,000 nodes a run.
func BenchmarkPlanner(b *testing.B) {
	for _, goals := range []int{1, 1000} {
		b.Run(fmt.Sprint("goals=", goals), func(b *testing.B) {
			onAftershock(b, func(b *testing.B, m *model, g *navcore.Grid, scenarios []scenario) {
				p, nodes := navcore.NewPlanner(g), 0
				var runs []time.Duration
				for b.Loop() {
					for id := range 1000 {
						from, to := scenarios[id*len(scenarios)/1000].from, scenarios[id%goals*len(scenarios)/1000].to
						p.Add(uint32(id), navcore.Request{From: m.center(from), To: m.center(to), Radius: 0.35})
					}
					for p.Len() > 0 {
						start := time.Now()
						nodes += p.Run(4000, func(uint32, navcore.Path) {})
						runs = append(runs, time.Since(start))
					}
				}
				slices.Sort(runs)
				b.ReportMetric(float64(b.Elapsed())/float64(nodes), "ns/node")
				b.ReportMetric(float64(len(runs))/float64(b.N), "runs/op")
				b.ReportMetric(float64(runs[len(runs)*99/100])/float64(runs[len(runs)/2]), "p99/median")
			})
		})
	}
}

func BenchmarkSlide(b *testing.B) {
	g := drawn("#####", ".....", ".....", ".....").grid(b)
	for name, move := range map[string][2]geom.Vec3{
		"open":   {geom.XZ(2.5, 2.5), geom.XZ(2.53, 2.52)},
		"beside": {geom.XZ(2.5, 1.5), geom.XZ(2.53, 1.52)},
		"into":   {geom.XZ(2.5, 1.35), geom.XZ(2.53, 1.33)},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				g.Slide(move[0], move[1], 0.35)
			}
		})
	}
}

func BenchmarkNewGrid(b *testing.B) {
	for _, side := range []int{32, 512, 1024, 2048, 4096} {
		for _, slope := range []float64{0, 0.1} {
			b.Run(fmt.Sprintf("side=%d/slope=%v", side, slope), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					_, err := navcore.NewGrid(geom.Layout{Columns: side, Rows: side, CellSize: 1}, navcore.Rules{},
						func(x, z int) navcore.Cell {
							return navcore.Cell{Solid: x%16 == 0 && z%16 > 2, Height: slope * float64(z)}
						})
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
