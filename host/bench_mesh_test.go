package host_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/mesh"
)

// yardstick builds the program that times Recast and Detour, and returns what runs it.
func yardstick(b *testing.B) func(job string, triangles []geom.Triangle, trips [][2]geom.Vec3) (first, second float64) {
	program := filepath.Join(b.TempDir(), "yardstick")
	build := exec.CommandContext(b.Context(), testenv.Tool(b, "g++"), "-O2", "testdata/yardstick.cpp", "-o", program,
		"-I/usr/include/recastnavigation", "-lRecast", "-lDetour", "-lDetourCrowd")
	if out, err := build.CombinedOutput(); err != nil {
		testenv.Missing(b, "this benchmark needs librecast-dev: %v\n%s", err, out)
	}
	return func(job string, triangles []geom.Triangle, trips [][2]geom.Vec3) (first, second float64) {
		numbers := []float32{float32(len(triangles))}
		put := func(points ...geom.Vec3) {
			for _, p := range points {
				numbers = append(numbers, float32(p.X), float32(p.Y), float32(p.Z))
			}
		}
		for _, t := range triangles {
			put(t[:]...)
		}
		numbers = append(numbers, float32(len(trips)))
		for _, trip := range trips {
			put(trip[:]...)
		}
		cmd := exec.CommandContext(b.Context(), program, job)
		cmd.Stdin = bytes.NewReader(must(binary.Append(nil, binary.NativeEndian, numbers)))
		must(fmt.Sscan(string(must(cmd.Output())), &first, &second))
		return first, second
	}
}

// realLevels has the scale of each. Their pairs were made with steps and drops of 0.55.
var realLevels = []struct {
	file  string
	scale float64
}{{"dungeon.obj", 1}, {"nav_test.obj", 1}, {"undulating.obj", 1}, {"dutility.obj", 0.125}, {"turbine.obj", 0.125}, {"steelribs.obj", 0.125}, {"dive.glb", 1}}

func realLevel(b testing.TB, file string, scale float64) (g host.Geometry, trips [][2]geom.Vec3, length float64) {
	folder := testenv.Data(b, "meshes")
	g = *must(level.Load(level.Files{FS: os.DirFS(folder)}, file, level.Options{Scale: scale, Rules: navcore.Rules{MaxDrop: 0.55}})).Geometry
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(folder, strings.TrimSuffix(file, filepath.Ext(file))+".pairs"))))) {
		var from, to geom.Vec3
		var way float64
		if must(fmt.Sscan(line, &from.X, &from.Y, &from.Z, &to.X, &to.Y, &to.Z, &way)); way >= 0 {
			trips, length = append(trips, [2]geom.Vec3{from, to}), length+way
		}
	}
	return g, trips, length
}

func quickest(rounds int, job func()) float64 {
	best := math.Inf(1)
	for range rounds {
		begin := time.Now()
		job()
		best = min(best, time.Since(begin).Seconds())
	}
	return best
}

var usualSize = host.NPC{}.Size()

// BenchmarkAgainstDetour reports how many times faster a bake and a path are. Our bake also
// builds the tree for sight.
func BenchmarkAgainstDetour(b *testing.B) {
	peer := yardstick(b)
	for _, real := range realLevels {
		b.Run(real.file, func(b *testing.B) {
			geometry, trips, theirLength := realLevel(b, real.file, real.scale)
			for b.Loop() {
				theirBake, theirPaths := math.Inf(1), math.Inf(1)
				for range 3 {
					baking, searching := peer("paths", geometry.Triangles, trips)
					theirBake, theirPaths = min(theirBake, baking), min(theirPaths, searching)
				}
				var l *host.Level
				for _, cores := range []int{1, 2} {
					before := runtime.GOMAXPROCS(cores)
					ours := quickest(3, func() { l = must(host.NewMeshLevel(geometry, host.BakeOptions{Workers: cores})) })
					runtime.GOMAXPROCS(before)
					b.ReportMetric(theirBake/ours, fmt.Sprintf("bake-%d-x", cores))
				}
				ground, length := mesh.NewGround(must(l.Mesh(usualSize)), usualSize.Radius), 0.0
				var finder mesh.Finder
				ours := quickest(60, func() {
					length = 0
					for _, trip := range trips {
						length += finder.Find(ground, navcore.Request{From: trip[0], To: trip[1]}).Length
					}
				})
				b.ReportMetric(1e6*ours/float64(len(trips)), "path-µs")
				b.ReportMetric(theirPaths/ours, "path-x")
				b.ReportMetric(length/theirLength, "length")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// extruded returns the config on the triangles of its grid.
func extruded(config host.Config) host.Config {
	config.Level = must(host.NewMeshLevel(blockout.Extrude(config.Level), host.BakeOptions{}))
	return config
}

func BenchmarkGuardsOnAMesh(b *testing.B) {
	grid := garrison(aftershock(b, 1, 1), builtin("guard"), 10_000, 32, false)
	meshed := extruded(grid)
	world := must(host.New(meshed))
	for range warmTicks {
		must(world.Step())
	}
	with := heapBytes()
	world.Close()
	each := (with - heapBytes()) / float64(len(meshed.NPCs))
	compare(b, []string{"grid", "mesh"}, grid, meshed)
	b.ReportMetric(each, "mesh-B/npc")
}

// BenchmarkCrates reports what a door or a crate adds to a tick in which someone asks for a path.
func BenchmarkCrates(b *testing.B) {
	geometry, _, _ := realLevel(b, "steelribs.obj", 0.125)
	levels := map[string]*host.Level{"steelribs": must(host.NewMeshLevel(geometry, host.BakeOptions{})), "aftershock": extruded(host.Config{Level: aftershock(b, 1, 1)}).Level}
	for name, l := range levels {
		b.Run(name, func(b *testing.B) {
			m, random := must(l.Mesh(usualSize)), geom.NewRand(1, "crates")
			anywhere := func() geom.Vec3 { return m.Outline(random.IntN(m.Len()))[0] }
			world := alone(b, l, anywhere(), plugin(func(npc abi.NPC, _ *abi.Event) string {
				npc.PathLength(npc.Self().Home)
				return ""
			}, abi.Tick)).World
			count := 0
			times := race(b, 50, ticker(world), func() {
				at := anywhere()
				must(world.Step(host.Door{ID: fmt.Sprint(count % 500), From: at, To: at.Add(geom.XZ(1, 1))}))
				count++
			}, func() { must(world.Step(host.SetDoor{ID: fmt.Sprint(count - 1), Open: world.Tick()%2 == 0})) }, func() {
				count--
				must(world.Step(host.RemoveDoor{ID: fmt.Sprint(count)}))
			})
			b.ReportMetric(float64(m.Len()), "polygons")
			for i, job := range []string{"crate", "door"} {
				b.ReportMetric(percentile(times[i+1], 99)-percentile(times[0], 50), job+"-p99-µs")
			}
		})
	}
}

// passageCrowd is a crowd that goes one way or two through a gap between two halls.
func passageCrowd(count, width, length, ways int) (*host.Level, [][2]geom.Vec3) {
	each := count / ways
	rank := int(math.Ceil(math.Sqrt(float64(each))))
	hall, depth := 2*rank+14, 2*rank+6
	span := 2*hall + length
	var trips [][2]geom.Vec3
	for i := range each {
		x, z, far := 2.5+float64(2*(i/rank)), 2.5+float64(2*(i%rank)), float64(span)
		trips = append(trips, [][2]geom.Vec3{{geom.XZ(x, z), geom.XZ(far-x, z)}, {geom.XZ(far-x-1, z+1), geom.XZ(x+1, z+1)}}[:ways]...)
	}
	return must(host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: span, Rows: depth}, Cell: func(x, z int) host.Cell {
		isGap := z >= depth/2 && z < depth/2+width
		return host.Cell{Solid: x == 0 || z == 0 || x == span-1 || z == depth-1 || x >= hall && x < hall+length && !isGap}
	}})), trips
}

// BenchmarkAgainstDetourCrowd reports the seconds of game time until all have arrived, and
// the time for each body and tick as a share of DetourCrowd's.
func BenchmarkAgainstDetourCrowd(b *testing.B) {
	peer := yardstick(b)
	for _, p := range [][4]int{{100, 1, 1, 1}, {100, 2, 1, 2}, {100, 4, 1, 2}, {200, 3, 1, 2}, {2, 1, 8, 2}, {10, 1, 8, 2}, {20, 2, 12, 2}} {
		b.Run(fmt.Sprint(p), func(b *testing.B) {
			grid, trips := passageCrowd(p[0], p[1], p[2], p[3])
			floor := blockout.Extrude(grid)
			for b.Loop() {
				theirTicks, theirSeconds := peer("crowd", floor.Triangles, trips)
				for range 2 {
					_, again := peer("crowd", floor.Triangles, trips)
					theirSeconds = min(theirSeconds, again)
				}
				for name, l := range map[string]*host.Level{"grid": grid, "mesh": must(host.NewMeshLevel(floor, host.BakeOptions{}))} {
					ticks, least := 0, math.Inf(1)
					for range 3 {
						world := crowdOf(b, l, trips...).World
						least = min(least, quickest(1, func() {
							for arrived := 0; arrived < len(trips) && world.Tick() < 18_000; {
								arrived += len(slices.DeleteFunc(must(world.Step()), func(e host.Event) bool { return e.Kind != host.EventArrived }))
							}
						}))
						ticks = world.Tick()
					}
					b.ReportMetric(least/float64(ticks)/(theirSeconds/theirTicks), name+"-cost")
					b.ReportMetric(float64(ticks)/60, name+"-s")
				}
				b.ReportMetric(theirTicks/60, "detour-s")
				b.ReportMetric(1e6*theirSeconds/theirTicks/float64(len(trips)), "detour-µs")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
