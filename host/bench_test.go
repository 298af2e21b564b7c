package host_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	gopher "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

func builtin(name string) abi.Plugin {
	runtime := lua.New(lua.Options{})
	sources := runtime.Builtins()
	return must(runtime.Compile(sources[slices.IndexFunc(sources, func(s abi.Source) bool { return s.Name == name })]))
}

func cGuard(t testing.TB) abi.Plugin {
	runtime := wasm.New(wasm.Options{})
	t.Cleanup(func() { runtime.Close() })
	return must(runtime.Compile(cGuardSource()))
}

func cGuardSource() abi.Source {
	return abi.Source{FS: os.DirFS("../examples/guard-c"), File: "guard.wasm"}
}

// aftershock returns the map, repeated in a block of tiles.
func aftershock(b testing.TB, across, down int) *host.Level {
	path := testenv.Data(b, "movingai/Aftershock.map")
	terrain := must(level.Load(level.Files{FS: os.DirFS(filepath.Dir(path))}, filepath.Base(path), level.Options{})).Terrain
	one, cell := terrain.Layout, terrain.Cell
	terrain.Layout.Columns, terrain.Layout.Rows = across*one.Columns, down*one.Rows
	terrain.Cell = func(column, row int) host.Cell { return cell(column%one.Columns, row%one.Rows) }
	return must(host.NewLevel(terrain))
}

// garrison spreads guards over a level, each with its own path of four points within
// 15 m, and players who run between points up to 60 m apart.
func garrison(l *host.Level, guard abi.Plugin, guards, players int, avoid bool) host.Config {
	random, grid := geom.NewRand(1, "garrison"), l.Grid()
	route := func(from geom.Vec3, points int, radius float64) []geom.Vec3 {
		route := []geom.Vec3{from}
		for len(route) < points {
			if p := random.InCircle(from, radius); grid.Reachable(from, p) {
				route = append(route, p)
			}
		}
		return route
	}
	config := host.Config{Level: l, Library: host.Plugins{"guard": guard}}
	spots := openSpots(&random, l, guards+players)
	for i, at := range spots[:guards] {
		name := fmt.Sprint("g", i)
		config.Markers = append(config.Markers, abi.Marker{ID: name, Points: route(at, 4, 15)})
		config.NPCs = append(config.NPCs, host.NPC{
			Name: name, Behaviour: "guard", At: at, Avoid: &avoid, Params: abi.Table(map[string]abi.Value{"path": abi.String(name)}),
		})
	}
	for i, at := range spots[guards:] {
		player := host.Player{Name: fmt.Sprint("p", i), At: at, Loop: true}
		for _, point := range route(at, 8, 60) {
			player.Script = append(player.Script, host.Action{MoveTo: &point, Speed: host.PlayerRunSpeed})
		}
		config.Players = append(config.Players, player)
	}
	return config
}

// warmTicks lets the first paths be found and the guards fall out of step.
const warmTicks = 600

func warm(b testing.TB, config host.Config) *host.World {
	world := start(b, config).World
	for range warmTicks {
		must(world.Step())
	}
	return world
}

// race times several jobs by turns, so that all meet the same machine. Each turn is
// long enough to warm the caches. It returns each job's times, sorted.
func race(b *testing.B, turn int, jobs ...func()) [][]time.Duration {
	times := make([][]time.Duration, len(jobs))
	runtime.GC()
	for b.Loop() {
		for i, job := range jobs {
			for range turn {
				begin := time.Now()
				job()
				times[i] = append(times[i], time.Since(begin))
			}
		}
	}
	for _, list := range times {
		slices.Sort(list)
	}
	b.ReportMetric(0, "ns/op")
	return times
}

func ticker(world *host.World) func() { return func() { must(world.Step()) } }

func mean(times []time.Duration) float64 {
	var sum time.Duration
	for _, t := range times {
		sum += t
	}
	return float64(sum.Nanoseconds()) / 1000 / float64(len(times))
}

func percentile(sorted []time.Duration, p int) float64 {
	return float64(sorted[(len(sorted)-1)*p/100].Nanoseconds()) / 1000
}

// usualGuard decides only: it has no sight, paths or movement to pay for.
const usualGuard = `
local state, timer, point = "patrol", 0, 1
function update(npc)
  if state == "patrol" then
    if npc.sees then state, timer = "notice", 0.5
    elseif npc.arrived then point = point % 4 + 1 end
  elseif state == "notice" then
    timer = timer - npc.dt
    if timer <= 0 then state, timer = "chase", 3 end
  elseif state == "chase" then
    if npc.sees then timer = 3 else timer = timer - npc.dt end
    if timer <= 0 then state, timer = "give_up", 2 end
  else
    timer = timer - npc.dt
    if npc.sees then state = "chase" elseif timer <= 0 then state = "patrol" end
  end
  return { state = state, point = point }
end`

// usualEmbedding gives each NPC its own Lua state, and calls it on every tick with a
// fresh table and a timeout.
func usualEmbedding(b *testing.B, count int) (tick func()) {
	states := make([]*gopher.LState, count)
	for i := range states {
		states[i] = gopher.NewState()
		b.Cleanup(states[i].Close)
		if err := states[i].DoString(usualGuard); err != nil {
			b.Fatal(err)
		}
	}
	now := 0
	return func() {
		now++
		for i, state := range states {
			ctx, cancel := context.WithTimeout(context.Background(), time.Second)
			state.SetContext(ctx)
			npc := state.NewTable()
			npc.RawSetString("x", gopher.LNumber(i))
			npc.RawSetString("z", gopher.LNumber(now))
			npc.RawSetString("dt", gopher.LNumber(1.0/60))
			npc.RawSetString("sees", gopher.LBool((now+i)%3000 < 30))
			npc.RawSetString("arrived", gopher.LBool((now+i)%400 == 0))
			if err := state.CallByParam(gopher.P{Fn: state.GetGlobal("update"), NRet: 1, Protect: true}, npc); err != nil {
				b.Fatal(err)
			}
			state.Pop(1)
			cancel()
		}
	}
}

func BenchmarkAgainstUsualEmbedding(b *testing.B) {
	world, usual := warm(b, garrison(aftershock(b, 1, 1), builtin("guard"), 10_000, 32, false)), usualEmbedding(b, 10_000)
	const ticks = 100
	times := race(b, 1, usual, func() {
		for range ticks {
			must(world.Step())
		}
	})
	b.ReportMetric(mean(times[0]), "usual-µs")
	b.ReportMetric(mean(times[1])/ticks, "tick-µs")
	b.ReportMetric(mean(times[0])/mean(times[1])*ticks, "times-faster")
}

// compare reports each named world's mean tick against the first's.
func compare(b *testing.B, names []string, configs ...host.Config) {
	var jobs []func()
	for _, config := range configs {
		jobs = append(jobs, ticker(warm(b, config)))
	}
	times := race(b, 100, jobs...)
	for i, name := range names {
		if b.ReportMetric(mean(times[i]), name+"-µs"); i > 0 {
			b.ReportMetric(mean(times[i])/mean(times[0]), name+"/"+names[0])
		}
	}
}

func BenchmarkRuntimes(b *testing.B) {
	l := aftershock(b, 1, 1)
	compare(b, []string{"native", "lua", "wasm"},
		garrison(l, conformance.Reference(), 10_000, 32, false),
		garrison(l, builtin("guard"), 10_000, 32, false),
		garrison(l, cGuard(b), 10_000, 32, false))
}

// BenchmarkWardens has them alone, and then in a squad for each square of 8 m.
func BenchmarkWardens(b *testing.B) {
	l := aftershock(b, 1, 1)
	for _, inSquads := range []bool{false, true} {
		b.Run(fmt.Sprint("squads=", inSquads), func(b *testing.B) {
			guards, wardens := garrison(l, builtin("guard"), 10_000, 32, false), garrison(l, builtin("warden"), 10_000, 32, false)
			for i := 0; inSquads && i < len(guards.NPCs); i++ {
				square := guards.NPCs[i].At.Scale(1.0 / 8)
				guards.NPCs[i].Squad = fmt.Sprint(int(square.X), " ", int(square.Z))
				wardens.NPCs[i].Squad = guards.NPCs[i].Squad
			}
			compare(b, []string{"guard", "warden"}, guards, wardens)
		})
	}
}

func BenchmarkAvoidance(b *testing.B) {
	l := aftershock(b, 1, 1)
	compare(b, []string{"off", "on"}, garrison(l, builtin("guard"), 10_000, 32, false), garrison(l, builtin("guard"), 10_000, 32, true))
}

func BenchmarkWorkers(b *testing.B) {
	for _, avoid := range []bool{false, true} {
		b.Run(fmt.Sprint("avoid=", avoid), func(b *testing.B) {
			one := garrison(aftershock(b, 1, 1), builtin("guard"), 10_000, 32, avoid)
			two := one
			two.Workers = 2
			compare(b, []string{"two", "one"}, two, one)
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

func BenchmarkScale(b *testing.B) {
	small := warm(b, garrison(aftershock(b, 1, 1), builtin("guard"), 10_000, 32, false))
	large := warm(b, garrison(aftershock(b, 5, 2), builtin("guard"), 100_000, 320, false))
	times := race(b, 50, ticker(small), ticker(large))
	b.ReportMetric(mean(times[1]), "100k-µs")
	b.ReportMetric(mean(times[1])/mean(times[0]), "100k/10k")
}

// BenchmarkMemory weighs a running world by freeing it. The level and its search
// scratch stay, and the world's copy of the paths counts.
func BenchmarkMemory(b *testing.B) {
	const guards = 10_000
	l := aftershock(b, 1, 1)
	for b.Loop() {
		for name, guard := range map[string]abi.Plugin{"lua": builtin("guard"), "wasm": cGuard(b)} {
			for _, sharing := range []int{1, 10} {
				config := garrison(l, guard, guards, 32, true)
				for i := range config.NPCs {
					first := config.NPCs[i%(guards/sharing)]
					config.NPCs[i].At, config.NPCs[i].Params = first.At, first.Params
				}
				config.Markers = config.Markers[:guards/sharing]
				world := must(host.New(config))
				for range warmTicks {
					must(world.Step())
				}
				with := heapBytes()
				world.Close()
				b.ReportMetric((with-heapBytes())/guards, fmt.Sprintf("%s-%d-to-a-path-B/npc", name, sharing))
				runtime.KeepAlive(config)
			}
		}
	}
}

// BenchmarkSpikes reports the slow ticks. Twice a second, which is more than one tick
// in a hundred, a door moves or 1,000 more NPCs ask for paths.
func BenchmarkSpikes(b *testing.B) {
	l := aftershock(b, 1, 1)
	random := geom.NewRand(2, "")
	for _, name := range []string{"steady", "door", "paths"} {
		b.Run(name, func(b *testing.B) {
			config := garrison(l, builtin("guard"), 10_000, 32, false)
			for i, at := range openSpots(&random, l, 16) {
				config.Doors = append(config.Doors, host.Door{ID: fmt.Sprint(i), From: at, To: at.Add(geom.XZ(6, 0)), Open: true})
			}
			config.Library.(host.Plugins)["asker"] = plugin(func(npc abi.NPC, event *abi.Event) string {
				if event.Kind == abi.Signal {
					point, _ := npc.RandomPoint(npc.Self().Position, 100)
					npc.MoveTo(point, abi.Move{})
				}
				return ""
			})
			for i := range 1000 {
				config.NPCs[i].Behaviour, config.NPCs[i].Params, config.NPCs[i].Tags = "asker", abi.Value{}, []string{"asker"}
			}
			world := warm(b, config)
			times := race(b, 600, func() {
				switch round := world.Tick() / 30; {
				case world.Tick()%30 != 0 || name == "steady":
					must(world.Step())
				case name == "door":
					must(world.Step(host.SetDoor{ID: fmt.Sprint(round % 16), Open: round/16%2 == 0}))
				default:
					must(world.Step(host.Signal{Name: "go", Tag: "asker"}))
				}
			})[0]
			b.ReportMetric(percentile(times, 50), "median-µs")
			b.ReportMetric(percentile(times, 99)/percentile(times, 50), "p99/median")
		})
	}
}

// BenchmarkTick is for profiles, and for the allocations of a steady tick.
func BenchmarkTick(b *testing.B) {
	for _, c := range []struct {
		name  string
		guard abi.Plugin
		avoid bool
	}{{"native", conformance.Reference(), false}, {"lua", builtin("guard"), false}, {"wasm", cGuard(b), false}, {"avoid", conformance.Reference(), true}} {
		b.Run(c.name, func(b *testing.B) {
			world := warm(b, garrison(aftershock(b, 1, 1), c.guard, 10_000, 32, c.avoid))
			b.ReportAllocs()
			for b.Loop() {
				must(world.Step())
			}
		})
	}
}
