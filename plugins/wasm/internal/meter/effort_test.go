package meter

import (
	"context"
	"maps"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

// A costlyShape makes a function of about n parts that the compiler is slow on. Its
// module has a memory, a table and mutable globals, and its function 0 is empty.
type costlyShape struct {
	globals int
	make    func(n int) w.Func
}

func each(n int, code func(i int) string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(code(i))
	}
	return all.String()
}

func costlyShapes() map[string]costlyShape {
	repeat := strings.Repeat
	load, keep := w.Get(0)+w.Load, func(code string) string { return w.Get(0) + code + w.Store }
	loadFloat, keepFloat := w.Get(0)+"\x2b\x03\x00", func(code string) string { return w.Get(0) + code + "\x39\x03\x00" }
	with := func(locals int, code func(n int) string) costlyShape {
		return costlyShape{make: func(n int) w.Func { return w.Func{Params: w.I32, Locals: locals, Code: code(n)} }}
	}
	many := func(code string) costlyShape { return with(1, func(n int) string { return repeat(code, n) }) }
	chain := func(code string) costlyShape {
		return with(1, func(n int) string { return keep(load + repeat(code, n)) })
	}
	floatChain := func(code string) costlyShape {
		return with(1, func(n int) string { return keepFloat(loadFloat + repeat(code, n)) })
	}
	setAll := func(locals int) string { return each(locals, func(i int) string { return load + w.Set(i+1) }) }
	useAll := func(locals int) string {
		return keep(load + each(locals, func(i int) string { return w.Get(i+1) + w.Add }))
	}
	live := func(locals int, code func(n int) string) costlyShape {
		return with(locals, func(n int) string { return setAll(locals) + code(n) + useAll(locals) })
	}
	exits := func(locals int) costlyShape {
		return live(locals, func(n int) string {
			return repeat(w.Block+w.Get(0)+w.BrIf(0), n) + setAll(locals) + repeat(w.End, n)
		})
	}
	loops := func(locals int) costlyShape {
		return live(locals, func(n int) string { return repeat(w.Loop+w.Get(0)+w.BrIf(0)+w.End, n) })
	}
	calls := func(locals int) costlyShape { return live(locals, func(n int) string { return repeat(w.Call(0), n) }) }
	table := func(locals int) costlyShape {
		return live(locals, func(n int) string {
			return w.Block + w.Get(0) + w.BrIf(0) + setAll(locals) + w.Get(0) + "\x0e" + w.U(n) + repeat("\x00", n+1) + w.End
		})
	}
	withGlobals := func(s costlyShape) costlyShape { return costlyShape{maxGlobals, s.make} }
	return map[string]costlyShape{
		"nops":             many(w.Nop),
		"loads":            chain(w.Load),
		"stores":           many(keep(w.Get(0))),
		"additions":        chain(w.Get(0) + w.Add),
		"bit counts":       chain("\x67"),
		"comparisons":      chain("\x45"),
		"shifts":           chain(w.Get(0) + "\x77"),
		"selects":          chain(w.Get(0) + w.Get(0) + "\x1b"),
		"divisions":        chain(w.Get(0) + "\x6d"),
		"conversions":      chain("\xb8\xab"),
		"saturations":      floatChain("\xfc\x07\xba"),
		"signs":            floatChain("\x9a"),
		"NaN checks":       floatChain("\x9f\x9a"),
		"minimums":         floatChain(w.Float(1) + "\xa4"),
		"float constants":  floatChain(w.Float(1) + "\xa6"),
		"memory sizes":     chain("\x3f\x00" + w.Add),
		"globals":          withGlobals(many(w.Get(0) + "\x24\x00")),
		"table entries":    many(w.Get(0) + w.Get(0) + "\x25\x00\x26\x00"),
		"table sizes":      chain("\xfc\x10\x00" + w.Add),
		"dropped segments": many("\xfc\x0d\x00"),
		"fills":            many(repeat(w.Get(0), 3) + w.Fill),
		"table fills":      many(w.Get(0) + "\xd0\x70" + w.Get(0) + "\xfc\x11\x00"),
		"growth":           chain(w.Grow),
		"calls":            calls(1),
		"calls, locals":    calls(2000),
		"calls, globals":   withGlobals(calls(1)),
		"indirect calls":   many(w.Get(0) + "\x11\x00\x00"),
		"loads, locals":    live(2000, func(n int) string { return keep(load + repeat(w.Load, n)) }),
		"blocks":           many(w.Block + w.End),
		"blocks, locals":   live(2000, func(n int) string { return repeat(w.Block+w.End, n) }),
		"ifs":              many(load + w.If + w.End),
		"ifs, locals": live(200, func(n int) string {
			return each(n, func(i int) string { return load + w.If + load + w.Set(1+i%200) + w.End })
		}),
		"traps":            many(w.Get(0) + w.If + w.Unreachable + w.End),
		"returns":          many(w.Get(0) + w.If + w.Return + w.End),
		"branches":         with(1, func(n int) string { return w.Block + repeat(w.Get(0)+w.BrIf(0), n) + w.End }),
		"exits":            exits(1),
		"exits, 30 locals": exits(30),
		"exits, locals":    exits(2000),
		"loops":            loops(1),
		"loops, 30 locals": loops(30),
		"loops, locals":    loops(2000),
		"loops, globals":   withGlobals(loops(1)),
		"nested loops": live(100, func(n int) string {
			return repeat(repeat(w.Loop, maxLoopNesting)+setAll(100)+repeat(w.Get(0)+w.BrIf(0)+w.End, maxLoopNesting), n)
		}),
		"reads after blocks": with(1, func(n int) string {
			return repeat(w.Block+w.End, n) + repeat(w.Get(0)+w.Drop, 16*n)
		}),
		"reads after branches": with(1, func(n int) string {
			return repeat(w.Get(0)+w.BrIf(0), n) + repeat(w.Get(0)+w.Drop, 16*n)
		}),
		"branches, 30 locals": live(30, func(n int) string { return w.Block + repeat(w.Get(0)+w.BrIf(0), n) + w.End }),
		"exits that merge": live(30, func(n int) string {
			return repeat(w.Block+w.Get(0)+w.If+w.End+w.Get(0)+w.BrIf(0), n) + setAll(30) + repeat(w.End, n)
		}),
		"exits, globals": {maxGlobals, func(n int) w.Func {
			setGlobals := each(maxGlobals, func(i int) string { return load + "\x24" + w.U(i) })
			useGlobals := keep(load + each(maxGlobals, func(i int) string { return "\x23" + w.U(i) + w.Add }))
			return w.Func{Params: w.I32, Code: repeat(w.Block+w.Get(0)+w.BrIf(0), n) + setGlobals + repeat(w.End, n) + useGlobals}
		}},
		"labels, results": {make: func(n int) w.Func {
			return w.Func{Params: w.I32, Results: repeat(w.I32, maxArity), Code: repeat(load, maxArity) + w.Get(0) + "\x0e" + w.U(n) + repeat("\x00", n+1)}
		}},
		"spills after ifs": with(1, func(n int) string {
			held := min(n, maxOperands-2)
			return w.Get(0) + repeat(load, held) + w.Call(0) + repeat(load+w.If+w.End, n) + repeat(w.Add, held-1) + w.Store
		}),
		"loops, 300 locals":  loops(300),
		"exits, 300 locals":  exits(300),
		"labels, 300 locals": table(300),
		"arguments": {make: func(n int) w.Func {
			wide := repeat(w.I32, maxArity)
			return w.Func{Params: wide, Results: wide, Code: each(maxArity, w.Get) + repeat(w.Call(1), n)}
		}},
		"labels":            table(1),
		"labels, 30 locals": table(30),
		"labels, locals":    table(2000),
	}
}

func (s costlyShape) module(functions, parts int) []byte {
	return w.Module{
		Funcs:    append([]w.Func{{}}, slices.Repeat([]w.Func{s.make(parts)}, functions)...),
		Memories: []string{"\x00\x01"}, Tables: []string{"\x70\x00\x01"}, Elements: []string{"\x01\x00\x00"},
		Globals: slices.Repeat([]string{w.I32 + "\x01" + w.Const(0) + w.End}, s.globals),
	}.Bytes()
}

// most returns about the largest count for which a module is accepted.
func most(module func(count int) []byte) int {
	const defaultModuleBytes, steps = 8 << 20, 32
	refused := func(count int) bool {
		binary := module(count)
		_, err := Rewrite(binary, DefaultEffort)
		return err != nil || len(binary) > defaultModuleBytes
	}
	ceiling := 1
	for !refused(ceiling) {
		ceiling *= 2
	}
	step := max(ceiling/steps, 1)
	return step * sort.Search(ceiling/step, func(i int) bool { return refused((i + 1) * step) })
}

// largest returns a module that is just accepted, of functions that are a fraction of the largest allowed.
func (s costlyShape) largest(fraction int) []byte {
	parts := max(most(func(n int) []byte { return s.module(1, n) })/fraction, 1)
	return s.module(most(func(n int) []byte { return s.module(n, parts) }), parts)
}

func compileMetered(t testing.TB, binary []byte) {
	rewritten, err := Rewrite(binary, DefaultEffort)
	if err != nil {
		t.Fatal(err)
	}
	engine := wazero.NewRuntime(t.Context())
	defer engine.Close(context.Background())
	if _, err := engine.CompileModule(t.Context(), rewritten.Binary); err != nil {
		t.Fatal(err)
	}
}

// Each of these is within the limits on size, and would take many seconds to compile.
func TestSlowShapesAreRefused(t *testing.T) {
	shapes := costlyShapes()
	for name, size := range map[string]struct{ functions, parts int }{
		"blocks":            {6, 29_000},
		"exits, 30 locals":  {6, 3000},
		"labels, 30 locals": {2500, 250},
		"signs":             {16, 500_000},
		"memory sizes":      {16, 170_000},
		"dropped segments":  {16, 170_000},
		"calls":             {16, 250_000},
	} {
		if _, err := Rewrite(shapes[name].module(size.functions, size.parts), DefaultEffort); err == nil || !strings.Contains(err.Error(), "too complex") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// BenchmarkCompileAtTheLimit is what the weights in effort.go answer to. Run it after upgrading wazero.
func BenchmarkCompileAtTheLimit(b *testing.B) {
	shapes := costlyShapes()
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for _, size := range []struct {
			name     string
			fraction int
		}{{"large", 1}, {"small", 32}} {
			b.Run(name+"/"+size.name, func(b *testing.B) {
				module := shapes[name].largest(size.fraction)
				for b.Loop() {
					compileMetered(b, module)
				}
			})
		}
	}
}
