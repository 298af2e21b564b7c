package wasm

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/diag"
	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

type hostile struct {
	name   string
	module []byte
	want   string
}

func edited(edit func(*w.Module)) []byte { return parts{edit: edit}.bytes() }

func withFuncs(count int, f w.Func) []byte {
	return edited(func(m *w.Module) {
		for range count {
			m.Funcs = append(m.Funcs, f)
		}
	})
}

func declaring(declarations ...string) []byte { return parts{declarations: declarations}.bytes() }

func refusedModules() []hostile {
	repeat, huge := strings.Repeat, "\xff\xff\xff\xff\x0f" // the largest count
	load := w.Get(0) + w.Load
	var everyLocal string
	for i := range 2000 {
		everyLocal += load + w.If + load + w.Set(i) + w.End
	}
	cases := []hostile{
		{"empty", nil, "does not begin as a module"},
		{"text", []byte("(module)"), "wat2wasm"},
		{"cut short", committedGuard()[:5000], "cut short"},
		{"too large", make([]byte, 9<<20), "larger than the limit"},
		{"no marker", []byte(w.Header), "does not export npchost_abi_1"},
		{"newer", w.Module{Funcs: []w.Func{{Export: "npchost_abi_2"}}}.Bytes(), "needs ABI version 2"},
		{"no memory", edited(func(m *w.Module) { m.Exports = nil }), "export its memory"},
		{"wrong export", edited(func(m *w.Module) { m.Funcs[3].Params = w.I32 }), "npchost_handle as a function () -> (i32)"},
		{"program", withFuncs(1, w.Func{Export: "_start"}), "-buildmode=c-shared"},
		{"misspelt import", parts{funcs: []w.Func{{Import: "npchost.move_too"}}}.bytes(), `did you mean "move_to"`},
		{"wrong import", parts{funcs: []w.Func{{Import: "npchost.face"}}}.bytes(), "but it is (f64) -> ()"},
		{"socket", parts{funcs: []w.Func{{Import: wasiModule + ".sock_connect"}}}.bytes(), "does not offer"},
		{"imported global", edited(func(m *w.Module) { m.Imports = []string{"\x01a\x01b\x03\x7f\x00"} }), "only functions"},
		{"4 billion locals", withFuncs(1, w.Func{Locals: min(1<<32-1, math.MaxInt)}), "locals in a function"},
		{"unoptimised C", withFuncs(1, w.Func{Locals: 3000}), "limit of 2048; split the function, or build with optimisation"},
		{"large tables", edited(func(m *w.Module) { m.Tables = strings.Fields(repeat("\x70\x00"+w.U(1<<27)+" ", 8)) }), "entries in a table"},
		{"many tables", edited(func(m *w.Module) { m.Tables = strings.Fields(repeat("\x70\x00\x01 ", 999)) }), "tables are more"},
		{"4 GB of memory", edited(func(m *w.Module) { m.Memories[0] = "\x00" + w.U(65536) }), "bytes of memory"},
		{"false element count", edited(func(m *w.Module) { m.Elements = []string{"\x01\x00" + huge} }), "claims"},
		{"false data size", edited(func(m *w.Module) { m.Data = []string{"\x01" + huge} }), "cut short"},
		{"false label count", withFuncs(1, w.Func{Code: w.Const(0) + "\x0e" + huge}), "claims"},
		{"data out of bounds", edited(func(m *w.Module) { m.Data = []string{w.DataAt(1<<20, "x")} }), "cannot be started"},
		{"nested loops", withFuncs(1, w.Func{Code: repeat(w.Loop, 50_000) + repeat(w.End, 50_000)}), "loops inside each other"},
		{"nested blocks", withFuncs(1, w.Func{Code: repeat(w.Block, 50_000) + repeat(w.End, 50_000)}), "blocks inside each other"},
		{"locals and ifs", withFuncs(1, w.Func{Locals: 2000, Code: everyLocal}), "function is too complex"},
		{"many ifs", withFuncs(1, w.Func{Locals: 1, Code: repeat(load+w.If+w.End, 40_000)}), "function is too complex"},
		{"many loads", withFuncs(1, w.Func{Locals: 1, Code: w.Get(0) + repeat(w.Load, 150_000) + w.Drop}), "function is too complex"},
		{"many slow functions", withFuncs(300, w.Func{Locals: 1, Code: repeat(load+w.If+w.End, 2000)}), "module is too complex"},
		{"many functions", withFuncs(100_000, w.Func{}), "functions are more than the limit of 30000; use fewer libraries"},
		{"deep stack", withFuncs(1, w.Func{Code: repeat(w.Const(0), 100_000)}), "values on the stack"},
		{"many parameters", withFuncs(1, w.Func{Params: repeat(w.I32, 100_000)}), "parameters are more"},
		{"endless start", edited(func(m *w.Module) { m.Funcs[1].Code, m.Start = w.Forever(""), w.U(1) }), "fuel for starting"},
		{"recursive start", edited(func(m *w.Module) { m.Funcs[1].Code, m.Start = w.Call(1), w.U(1) }), "nested deeper"},
		{"endless _initialize", withFuncs(1, w.Func{Export: "_initialize", Code: w.Forever("")}), "in _initialize: it used up"},
		{"endless describe", parts{describe: w.Forever("")}.bytes(), "in npchost_describe: it used up"},
		{"endless states", parts{describe: w.Forever(w.Const(freeAt) + w.Const(13) + w.Call(0)), data: `{"state":"a"}`}.bytes(), "more states"},
		{"endless declarations", parts{describe: w.Forever(w.Const(freeAt) + w.Const(16_000) + w.Call(0)), data: fmt.Sprintf("%-16000s", `{"state":"a"}`)}.bytes(), "fuel for starting"},
		{"command in describe", parts{funcs: []w.Func{imported(hostModule, "stop")}, describe: w.Call(1)}.bytes(), "while it starts"},
		{"bad frame", parts{describe: w.Const(-1) + w.Return}.bytes(), "bad pointer: the frame"},
		{"small event", parts{frame: []int{32, frameAt, entityAt, dataAt, 0, 0, 0, 0}}.bytes(), "event record gives its size as 32"},
		{"bad data buffer", parts{frame: []int{32, eventAt, entityAt, 60_000, 0, 0, 0, 0}}.bytes(), "the data buffer"},
		{"huge NPC memory", parts{frame: []int{32, eventAt, entityAt, dataAt, 0, -1, 0, 0}}.bytes(), "larger than the limit"},
		{"no states", declaring("{}"), "no states"},
		{"deep JSON", declaring(`{"help":` + repeat("[", 5000) + repeat("]", 5000) + "}"), "cannot be read"},
		{"misspelt key", declaring(`{"state": "a", "handle": []}`), `did you mean "handles"`},
		{"misspelt event", declaring(`{"state": "a", "handles": ["arived"]}`), `did you mean "arrived"`},
		{"two subjects", declaring(`{"state": "a", "param": "b"}`), `state "a": unknown key "param"`},
		{"misspelt subject", declaring(`{"help": "a"}`, `{"stat": "b"}`), `did you mean "state"`},
		{"plugin twice", declaring(`{"help": "a"}`, `{"profile": "b"}`), "declared twice"},
		{"field twice", declaring(`{"field": "f", "type": "u8"}`, `{"field": "f", "type": "u8", "offset": 1}`), "declared twice"},
		{"newer frame", parts{frame: []int{36, eventAt, entityAt, dataAt, 0, 0, 0, 0, 1}}.bytes(), "frame record sets a field"},
		{"escape in a name", declaring(`{"state": "\u001b[2J"}`), "cannot be printed"},
		{"parameter outside", declaring(`{"state": "a"}`, `{"param": "p", "type": "point", "offset": 48}`), "outside the parameter record"},
		{"stride outside", declaring(`{"state": "a"}`, `{"field": "f", "type": "u8", "count": [2, 2], "stride": [15, 1]}`), "outside the NPC memory"},
		{"no stride", declaring(`{"field": "f", "type": "u8", "count": [2, 2]}`), "a stride for each count"},
		{"values in one place", declaring(`{"state": "a"}`, `{"field": "f", "type": "u8", "count": [1e9, 1e9, 1e9], "stride": [0, 0, 0]}`), "overlap"},
		{"field outside", declaring(`{"state": "a"}`, `{"field": "f", "type": "f64", "count": 1000000000}`), "outside the NPC memory"},
	}
	for _, id := range []byte{1, 2, 3, 4, 6, 7, 9, 10, 11} {
		cases = append(cases, hostile{"false count", []byte(w.Header + w.Section(id, huge)), "claims 4294967295"})
	}
	return cases
}

func faultingModules() []hostile {
	const fuel, depth = "used up its budget of 1000000 fuel", "nested deeper"
	zero, free, c := w.Const(0), w.Const(freeAt), w.Const
	grown := c(1000) + w.Grow + w.Drop
	handle := func(code string, funcs ...w.Func) []byte {
		return parts{handle: code, funcs: funcs, edit: func(m *w.Module) { m.Tables = []string{"\x70\x00\x01"} }}.bytes()
	}
	calling := func(name, arguments, data string) []byte {
		return parts{funcs: []w.Func{imported(hostModule, name)}, handle: arguments + w.Call(1) + w.Unreachable, data: data}.bytes()
	}
	wasi := func(name, arguments string) []byte {
		return handle(grown+w.Forever(arguments+w.Call(1)+w.Drop), imported(wasiModule, name))
	}
	origin := strings.Repeat(w.Float(0), 3)
	tree := w.Get(0) + w.If + strings.Repeat(w.Get(0)+c(-1)+w.Add+w.Call(1), 2) + w.End
	return []hostile{
		{"loop", handle(w.Forever("")), fuel},
		{"call tree", handle(c(60)+w.Call(1), w.Func{Params: w.I32, Code: tree}), fuel},
		{"recursion", handle(w.Call(1), w.Func{Name: "dive", Code: w.Call(1)}), "in dive: calls are " + depth},
		{"recursion with large frames", handle(w.Call(1), w.Func{Locals: 2000, Code: w.Call(1)}), depth},
		{"growing by pages", handle(w.Loop + c(1) + w.Grow + c(1) + w.Add + w.BrIf(0) + w.End + w.Unreachable), "refused memory"},
		{"growing a table", handle(w.Forever("\xd0\x70" + c(10_000) + "\xfc\x0f\x00" + w.Drop)), fuel},
		{"growing a table at once", handle("\xd0\x70" + c(1<<27) + "\xfc\x0f\x00" + w.Drop), fuel},
		{"ref.func", handle(w.Forever("\xd2\x01" + w.Drop)), fuel},
		{"fill", handle(grown + w.Forever(zero+zero+c(60<<20)+w.Fill)), fuel},
		{"copy", handle(grown + w.Forever(zero+c(1)+c(60<<20)+w.Copy)), fuel},
		{"queries", handle(w.Forever(w.Call(1)+w.Drop), imported(hostModule, "time")), fuel},
		{"slow maths", handle(w.Forever(c(10)+w.Float(1e308)+w.Float(3e-308)+w.Call(1)+w.Drop), imported(hostModule, "math")), fuel},
		{"logs", handle(w.Forever(zero+c(60_000)+w.Call(1)), imported(hostModule, "log")), fuel},
		{"empty writes", wasi("fd_write", c(1)+c(1<<20)+c(7<<20)+free), fuel},
		{"random bytes", wasi("random_get", zero+c(60<<20)), fuel},
		{"sleep", wasi("poll_oneoff", zero+zero+zero+free), fuel},
		{"exit", handle(c(3)+w.Call(1), imported(wasiModule, "proc_exit")), "exited with status 3"},
		{"out of bounds", handle(c(-4) + w.Load + w.Drop), "in npchost_handle: trap: out of bounds memory access"},
		{"division", handle(w.Call(1), w.Func{Name: "a\x1b[2J", Code: c(1) + zero + "\x6d" + w.Drop}), `in a\x1b[2J: trap: integer divide by zero`},
		{"unknown state", handle(c(3) + w.Return), "unknown state"},
		{"declare in a handler", handle(zero + zero + w.Call(0)), "called in a handler"},
		{"bad pointer", calling("say", c(-1)+c(2)+w.Float(0), ""), "bad pointer"},
		{"bad length", calling("log", c(2)+c(-1), ""), "bad pointer"},
		{"long name", calling("unwatch", zero+c(129), ""), "longer than the limit"},
		{"not UTF-8", calling("unwatch", free+c(1), "\xff"), "not UTF-8"},
		{"NaN", calling("face", w.Float(math.NaN()), ""), "is NaN"},
		{"infinity in a record", calling("move_to", origin+free, w.Words(32, 0, 0, 0x7ff00000)), "is +Inf"},
		{"small record", calling("move_to", origin+free, w.Words(8)), "move record gives its size as 8"},
		{"huge stride", calling("perceived", free+c(64), w.Words(-1)), "entity record gives its size as 4294967295"},
		{"newer record", calling("move_to", origin+free, w.Words(256)+strings.Repeat("\x00", 248)+w.Words(1)), "move record sets a field"},
		{"record past the end", calling("self", c(65536-224)+c(228)+w.Store+c(65536-224), ""), "bad pointer"},
		{"bad data", calling("emit", zero+zero+free+c(5), "\x04\xff\xff\xff\xff"), "cut short"},
		{"bad handle", calling("marker", c(300)+"\x42\x00"+c(entityAt), ""), "unknown marker handle 300"},
		{"bad parameter", calling("param", c(1)+zero+zero, ""), "unknown parameter handle"},
		{"bad function", calling("math", c(99)+w.Float(0)+w.Float(0), ""), "unknown maths function"},
		{"message", calling("fail", free+c(4), "a\x1b\nb"), `a\x1b\nb`},
	}
}

func wantDiagnostic(t *testing.T, err error, want string) {
	t.Helper()
	wantError(t, err, want)
	if problem, ok := errors.AsType[*diag.Error](err); !ok || problem.File != "mod/test.wasm" {
		t.Errorf("%#v does not name the file", err)
	}
}

func TestHostileModules(t *testing.T) {
	for _, c := range refusedModules() {
		t.Run(c.name, func(t *testing.T) {
			_, err := compileBytes(New(Options{}), c.module)
			wantDiagnostic(t, err, c.want)
		})
	}
	for _, c := range faultingModules() {
		t.Run(c.name, func(t *testing.T) {
			brain, npc := newBrain(must(compileBytes(New(Options{}), c.module)), nil), newFakeNPC()
			npc.silent = true
			_, err := brain.Handle(npc, tick)
			wantDiagnostic(t, err, c.want)
			for range 3 {
				if _, err := brain.Handle(npc, tick); err == nil {
					t.Error("it did not fault again")
				}
			}
		})
	}
}
