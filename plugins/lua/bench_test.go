package lua

import (
	"runtime"
	"strings"
	"testing"

	glua "github.com/yuin/gopher-lua"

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

// BenchmarkGuardArrivesOnStockLua runs the same handler with no sandbox, on
// gopher-lua's own compiler and tables, and with methods that do nothing.
func BenchmarkGuardArrivesOnStockLua(b *testing.B) {
	l := glua.NewState()
	defer l.Close()
	l.Register("require", func(l *glua.LState) int {
		name := strings.TrimPrefix(l.CheckString(1), "npchost.") + ".lua"
		text, err := builtinFiles.ReadFile("builtin/" + name)
		if err != nil {
			text = must(builtinFiles.ReadFile("builtin/lib/" + name))
		}
		must(0, l.DoString(string(text)))
		return 1
	})
	l.Register("move_to", func(*glua.LState) int { return 0 })
	var wall glua.LValue
	l.Register("path", func(l *glua.LState) int { l.Push(wall); return 1 })
	must(0, l.DoString(`
		npchost = { param = setmetatable({}, { __index = function() return function(default) return default end end }) }
		function npchost.latest(handler) return handler end
		local guard, npcs = require("npchost.guard"), {}
		for i = 1, 1000 do
			npcs[i] = { params = guard.params, memory = {}, path = path, move_to = move_to }
		end
		return guard.states.patrol.enter, guard.states.patrol.arrived, npcs, { {}, {}, {} }`))
	enter, arrived, npcs := l.Get(-4), l.Get(-3), l.ToTable(-2)
	wall = l.Get(-1)
	call := func(handler glua.LValue, i int) {
		must(0, l.CallByParam(glua.P{Fn: handler, Protect: true}, npcs.RawGetInt(i%npcs.Len()+1)))
	}
	for i := range npcs.Len() {
		call(enter, i)
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		call(arrived, i)
	}
}

// BenchmarkGuardMemory reports the heap that a guard keeps after a sighting.
// With parameters of its own, that includes the host's copy of them.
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

// BenchmarkKeyChurn is a call that makes, stores and removes keys, and stays just
// inside an NPC's share of a tick.
func BenchmarkKeyChurn(b *testing.B) {
	r := start(b, Limits{}, script("", `local t = npc.memory t.n = (t.n or 0) + 1 local n = t.n
		for i = 1, 100 do local k = "k" .. (n * 100 + i) t[k] = 1 t[k] = nil end`))
	b.ReportAllocs()
	var result abi.Result
	for b.Loop() {
		result = must(r.brain.Handle(r.fakeNPC, &abi.Event{Kind: abi.Tick}))
	}
	b.ReportMetric(float64(result.Spent), "steps/op")
}

// BenchmarkFault is a call that changes its memory, fails and is undone.
func BenchmarkFault(b *testing.B) {
	r := start(b, Limits{}, script("", `npc.memory.n = 1 return npc.memory.missing.field`))
	b.ReportAllocs()
	for b.Loop() {
		if r.tick() == nil {
			b.Fatal("no fault")
		}
	}
}

func BenchmarkCompileGuard(b *testing.B) {
	runtime, source := New(Options{}), files("a.lua", `return require("npchost.guard")`)
	b.ReportAllocs()
	for b.Loop() {
		must(runtime.Compile(source))
	}
}

// BenchmarkWake is the end of one wait and the start of the next, in a sequence and in a handler.
func BenchmarkWake(b *testing.B) {
	for _, c := range [][2]string{
		{"handler", `arrived = function(npc) npc.memory.n = (npc.memory.n or 0) + 1 npc:move_to(npc:path("wall")[1]) end`},
		{"sequence", `run = function(npc) local n = 0 while true do n = n + 1 npc:walk(npc:path("wall")[1]) end end`},
	} {
		b.Run(c[0], func(b *testing.B) {
			r := start(b, Limits{}, files("a.lua", "return { states = { only = { "+c[1]+" } } }"))
			r.quiet = true
			must(0, r.enter())
			event := &abi.Event{Kind: abi.Arrived}
			b.ReportAllocs()
			for b.Loop() {
				must(r.brain.Handle(r.fakeNPC, event))
			}
		})
	}
}
