package wasm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

func onBothEngines(t *testing.T, limits Limits, binary []byte, outcome func(abi.Plugin) string) string {
	t.Helper()
	compiled := outcome(must(compileBytes(New(Options{Limits: limits}), binary)))
	interpreted := outcome(must(compileBytes(New(Options{Limits: limits, Interpreter: true}), binary)))
	if compiled != interpreted {
		t.Errorf("compiled:    %s\ninterpreted: %s", compiled, interpreted)
	}
	return compiled
}

func oneCall(p abi.Plugin) string {
	result, err := newBrain(p, nil).Handle(newFakeNPC(), tick)
	return fmt.Sprint(result, err)
}

func TestBothEnginesFaultAlike(t *testing.T) {
	for _, c := range faultingModules() {
		t.Run(c.name, func(t *testing.T) {
			onBothEngines(t, Limits{Fuel: 100_000, ReserveFuel: 1, MemoryBytes: 1 << 20}, c.module, oneCall)
		})
	}
}

func TestBothEnginesNestAsDeep(t *testing.T) {
	// At the bottom it calls a leaf, which is not counted, and that calls the host.
	dive := w.Get(0) + w.If + w.Get(0) + w.Const(-1) + w.Add + w.Call(3) + w.Else + w.Call(2) + w.End
	funcs := []w.Func{imported(hostModule, "time"), {Code: w.Call(1) + w.Drop}, {Params: w.I32, Code: dive}}
	for depth := interpreterDepth - 4; depth < interpreterDepth+12; depth++ {
		outcome := onBothEngines(t, Limits{}, parts{funcs: funcs, handle: w.Const(depth) + w.Call(3)}.bytes(), oneCall)
		if isTooDeep := strings.Contains(outcome, "nested deeper"); isTooDeep != (depth+2 > interpreterDepth) {
			t.Errorf("at depth %d: %s", depth, outcome)
		}
	}
}

func TestBothEnginesEndOnOneHash(t *testing.T) {
	level := must(host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: 30, Rows: 10}}))
	states := onBothEngines(t, Limits{}, committedGuard(), func(guard abi.Plugin) (outcome string) {
		world := must(host.New(host.Config{
			Level: level, Library: host.Plugins{"guard": guard},
			NPCs:    []host.NPC{{Name: "ada", Behaviour: "guard", At: geom.XZ(2, 5)}},
			Players: []host.Player{{Name: "hero", At: geom.XZ(9, 5)}},
		}))
		defer world.Close()
		for tick := range 600 {
			for _, event := range must(world.Step(host.Place{Name: "hero", At: geom.XZ(9+20*float64(min(tick/60, 1)), 5)})) {
				outcome += event.State
			}
		}
		return outcome + world.Hash()
	})
	if !strings.HasPrefix(states, "patrolnoticechasegive_up") {
		t.Errorf("the guard went through %s", states)
	}
}
