package conformance_test

import (
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// fieldWith returns open ground with an NPC of a plugin, called ada.
func fieldWith(plugin abi.Plugin, cues ...host.Cue) host.Config {
	return host.Config{
		Level:   must(host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: 20, Rows: 20, CellSize: 1}})),
		Library: host.Plugins{"mine": plugin}, NPCs: []host.NPC{{Name: "ada", Behaviour: "mine", At: geom.XZ(5, 5)}}, Cues: cues,
	}
}

func kindOfFirstFault(plugin abi.Plugin) diag.FaultKind {
	world := must(host.New(fieldWith(plugin)))
	defer world.Close()
	events := must(world.Step())
	if i := slices.IndexFunc(events, func(e host.Event) bool { return e.Kind == host.EventFault }); i >= 0 {
		return diag.FaultKind(events[i].Reason)
	}
	return ""
}

func TestALuaFaultHasItsKindInTheTrace(t *testing.T) {
	for handler, want := range map[string]diag.FaultKind{
		`error("it used up its budget")`:                            diag.FaultError,
		`local function f() f() end f()`:                            diag.FaultError,
		`while true do end`:                                         diag.FaultBudget,
		`for i = 1, 300 do npc:stop() end`:                          diag.FaultBudget,
		`while true do npc:path_length({ x = 19, z = 19 }) end`:     diag.FaultBudget,
		`local _ = ("x"):rep(1e6)`:                                  diag.FaultMemory,
		`for i = 1, 9 do npc.memory[i] = ("x"):rep(60000) .. i end`: diag.FaultMemory,
		`npc:set_timer(-1)`:                                         diag.FaultCommand,
		`return "no" .. "where"`:                                    diag.FaultState,
	} {
		if got := kindOfFirstFault(script(t, idleWith("", "enter = function(npc) "+handler+" end"))); got != want {
			t.Errorf("%s: the kind is %q, not %q", handler, got, want)
		}
	}
}

func TestAGuestsFaultHasItsKindInTheTrace(t *testing.T) {
	for code, want := range map[string]diag.FaultKind{
		"__builtin_trap();":                   diag.FaultTrap,
		"for (volatile int i = 0;; i = 1) {}": diag.FaultBudget,
		"if (__builtin_wasm_memory_grow(0, 60000) == -1) __builtin_trap(); return 0;": diag.FaultMemory,
		"return 99;": diag.FaultState,
	} {
		if got := kindOfFirstFault(cVariant(t, "memory.failures = 0;\n  return walk(event);", code)); got != want {
			t.Errorf("%s: the kind is %q, not %q", code, got, want)
		}
	}
}
