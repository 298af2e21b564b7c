package wasm

import (
	"path/filepath"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

func keeperIn(t testing.TB, language string) abi.Plugin {
	keeper, _ := buildPlugin(t, language, filepath.Join("testdata", "keeper-"+language))
	return keeper
}

// restored returns a brain with the same memory in a new instance, as after a save.
func restored(p abi.Plugin, b abi.Brain, params map[string]any) abi.Brain {
	instance := must(p.NewInstance(abi.InstanceOptions{Seed: 1}))
	return must(instance.NewBrain(must(p.Manifest().Bind(must(abi.ValueOf(params)))), must(b.Memory(nil))))
}

// sameWorkAfterRestores gives each event to a guest that runs on, and to one that is often restored.
// It returns how often their upkeep differed.
func sameWorkAfterRestores(t *testing.T, p abi.Plugin, params map[string]any, calls int, next func(*geom.Rand) *abi.Event) (differed int) {
	r := geom.NewRand(1, "restores")
	old, oldNPC, freshNPC := newBrain(p, params), newFakeNPC(), newFakeNPC()
	oldNPC.silent, freshNPC.silent = true, true
	fresh := restored(p, old, params)
	var work, upkeep, peak int64
	for call := range calls {
		if r.IntN(calls/25) == 0 {
			fresh = restored(p, old, params)
		}
		oldNPC.ticks, freshNPC.ticks = call/8, call/8
		event := next(&r)
		want, wantErr := old.Handle(oldNPC, event)
		got, err := fresh.Handle(freshNPC, event)
		if got.Spent-got.Upkeep != want.Spent-want.Upkeep || (err == nil) != (wantErr == nil) {
			t.Fatalf("call %d, %s: %+v, %v after a restore, and %+v, %v without", call, event.Kind, got, err, want, wantErr)
		}
		if got.Upkeep != want.Upkeep {
			differed++
		}
		work, upkeep, peak = work+want.Spent-want.Upkeep, upkeep+want.Upkeep, max(peak, want.Upkeep)
	}
	t.Logf("a call is %d work and %d upkeep, at most %d; the upkeep differed in %d of %d", work/int64(calls), upkeep/int64(calls), peak, differed, calls)
	return differed
}

func TestWorkIsTheSameAfterARestore(t *testing.T) {
	for _, language := range languages {
		t.Run(language+" keeper", func(t *testing.T) {
			differed := sameWorkAfterRestores(t, keeperIn(t, language), nil, 2500, func(r *geom.Rand) *abi.Event {
				kind := map[int]abi.EventKind{0: abi.Message, 1: abi.Heard}[r.IntN(1200)]
				if kind == 0 {
					kind = abi.Tick
				}
				return &abi.Event{Kind: kind, Number: float64(1 + r.IntN(30))}
			})
			if differed < 10 {
				t.Error("the heap's history makes too little difference to show anything")
			}
		})
		t.Run(language+" probe", func(t *testing.T) {
			sameWorkAfterRestores(t, probeIn(t, language), probeParams, 1000, func(r *geom.Rand) *abi.Event {
				if r.IntN(4) == 0 {
					return &abi.Event{State: 1, Kind: abi.Tick}
				}
				return &abi.Event{Kind: abi.Message, Data: abi.String(string(make([]byte, r.IntN(9000))))}
			})
		})
	}
}

func TestAGoGuestCanKeepManyObjectsAlive(t *testing.T) {
	b, npc := newBrain(keeperIn(t, "go"), nil), newFakeNPC()
	var peak int64
	for npc.ticks = range 1500 {
		result, err := b.Handle(npc, &abi.Event{Kind: abi.Timer, Number: 15_000})
		if work := result.Spent - result.Upkeep; err != nil || work > 100_000 {
			t.Fatalf("call %d reports %+v and the error %v", npc.ticks, result, err)
		}
		peak = max(peak, result.Upkeep)
	}
	if peak < 30_000_000 {
		t.Errorf("the largest collection took only %d", peak)
	}
}

func TestNamesGiveNoUnboundedFreeWork(t *testing.T) {
	const calls, loops = 1000, 100_000
	burn := w.Const(loops) + w.Set(0) + w.Loop + w.Get(0) + w.Const(-1) + w.Add + "\x22\x00" + w.BrIf(0) + w.End
	for _, names := range [][2]string{{"malloc", ""}, {"~lib/rt/itcms/step", ""}, {"runtime.gcStart", "runtime.morestack"}, {"main.work", "runtime.morestack"}} {
		module := func(code string) abi.Brain {
			return parts{handle: w.Call(1), funcs: []w.Func{{Name: names[0], Locals: 1, Code: w.Call(2) + code}, {Name: names[1]}}}.brain(Limits{})
		}
		b, npc := module(burn), newFakeNPC()
		var spent, free int64
		for range calls {
			result := must(b.Handle(npc, tick))
			spent, free = spent+result.Spent, free+result.Upkeep
		}
		if spent < calls*loops*5 || free == 0 || free > 100_000_000+upkeepForEachWork*calls*1000 {
			t.Errorf("as %s, %d of %d fuel in one tick is free", names[0], free, spent)
		}
		result, err := module(w.Forever("")).Handle(npc, tick)
		wantError(t, err, "endless loop")
		if result.Spent-result.Upkeep != 31_000_000 {
			t.Errorf("as %s, an endless loop reports %+v", names[0], result)
		}
	}
}

func TestRandomBytesAreTheSameAfterARestore(t *testing.T) {
	p := must(compileBytes(New(Options{}), parts{
		funcs: []w.Func{imported(wasiModule, "random_get")}, handle: w.Const(memoryAt) + w.Const(16) + w.Call(1) + w.Drop,
	}.bytes()))
	old, npc, seen := newBrain(p, nil), newFakeNPC(), map[string]bool{}
	for npc.ticks = range 3 {
		fresh := restored(p, old, nil)
		for range 2 {
			must(old.Handle(npc, tick))
			must(fresh.Handle(npc, tick))
			if drawn := old.Inspect().String(); drawn != fresh.Inspect().String() || seen[drawn] {
				t.Fatalf("it drew %s, and %s after a restore", drawn, fresh.Inspect())
			}
			seen[old.Inspect().String()] = true
		}
	}
}
