package meter

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

func withCode(code string) []byte {
	return w.Module{Memories: []string{"\x00\x01"}, Funcs: []w.Func{{Export: "run", Params: w.I32, Code: code}}}.Bytes()
}

func TestFeaturesAreRefusedByName(t *testing.T) {
	for feature, modules := range map[string][][]byte{
		"simd":                {withCode("\xfd\x0c"), w.Module{Funcs: []w.Func{{Params: "\x7b"}}}.Bytes()},
		"threads":             {withCode("\xfe\x03\x00"), w.Module{Memories: []string{"\x03\x01\x01"}}.Bytes()},
		"tail-call":           {withCode("\x12\x00")},
		"exception-handling":  {withCode("\x06\x40" + w.End), []byte(w.Header + w.Section(13, "\x00"))},
		"gc":                  {withCode("\xfb\x00"), []byte(w.Header + w.Section(1, "\x01\x5f\x00"))},
		"function-references": {withCode("\x14\x00")},
		"memory64":            {w.Module{Memories: []string{"\x04\x01"}}.Bytes()},
		"multi-memory":        {w.Module{Memories: []string{"\x00\x01", "\x00\x01"}}.Bytes()},
		"extended-const":      {w.Module{Globals: []string{w.I32 + "\x00" + w.Const(1) + w.Const(2) + w.Add + w.End}}.Bytes()},
		"wide-arithmetic":     {withCode("\xfc\x13")},
		"component-model":     {[]byte("\x00asm\x0d\x00\x01\x00")},
	} {
		for _, module := range modules {
			if _, err := Rewrite(module, DefaultEffort); err == nil || !strings.Contains(err.Error(), `"`+feature+`"`) {
				t.Errorf("%s: got %v", feature, err)
			}
		}
	}
}

func TestAModuleCannotReachTheMeter(t *testing.T) {
	for name, module := range map[string][]byte{
		"global":   withCode("\x42\x01\x24\x00"),
		"local":    withCode(w.Get(1) + w.Drop),
		"function": withCode(w.Call(1)),
		"label":    withCode(w.Br(1)),
		"type":     withCode("\x02\x01" + w.End),
		"export":   w.Module{Funcs: []w.Func{{Export: StartFunction}}}.Bytes(),
	} {
		if _, err := Rewrite(module, DefaultEffort); err == nil {
			t.Errorf("the added %s was reached", name)
		}
	}
}

func fuelUsed(t *testing.T, binary []byte, argument uint64) int64 {
	rewritten, err := Rewrite(binary, DefaultEffort)
	if err != nil {
		t.Fatal(err)
	}
	module, err := wazero.NewRuntime(t.Context()).Instantiate(t.Context(), rewritten.Binary)
	if err != nil {
		t.Fatal(err)
	}
	const plenty = 1 << 40
	setMeters(module, plenty, 100)
	if _, err := module.ExportedFunction("run").Call(t.Context(), argument); err != nil {
		t.Fatal(err)
	}
	return plenty - int64(module.ExportedGlobal(FuelGlobal).Get())
}

func TestFuelFollowsTheWorkDone(t *testing.T) {
	nops := strings.Repeat(w.Nop, 500)
	for name, c := range map[string]struct {
		code        string
		least, most int64 // for each time round the loop
	}{
		"straight":      {nops, 500, 520},
		"skipped arm":   {w.Const(0) + w.If + nops + w.End, 8, 20},
		"taken arm":     {w.Const(0) + w.If + w.Else + nops + w.End, 500, 520},
		"skipped tail":  {w.Block + w.Const(1) + w.BrIf(0) + nops + w.End, 8, 20},
		"small arms":    {strings.Repeat(w.Const(1)+w.If+w.Nop+w.End, 100), 400, 700},
		"after a block": {w.Block + w.Br(0) + w.End + nops, 500, 520},
		"jump table":    {strings.Repeat(w.Block, 500) + w.Const(499) + "\x0e" + w.U(499) + each(500, w.U) + strings.Repeat(w.End, 500), 8, 70},
		"empty blocks":  {strings.Repeat(w.Block+w.End, 500), 500, 1020},
		"fill":          {w.Const(0) + w.Const(0) + w.Const(64000) + w.Fill, 4000, 4100},
	} {
		module := withCode(w.Loop + c.code + w.Get(0) + w.Const(-1) + w.Add + "\x22\x00" + w.BrIf(0) + w.End)
		if each := (fuelUsed(t, module, 1001) - fuelUsed(t, module, 1)) / 1000; each < c.least || each > c.most {
			t.Errorf("%s costs %d, want %d to %d", name, each, c.least, c.most)
		}
	}
}

// runToTrap calls a module's run, which must trap, and returns what is left on its meters.
func runToTrap(t *testing.T, funcs ...w.Func) (fuel int64, depth int32) {
	rewritten, err := Rewrite(w.Module{Memories: []string{"\x00\x01"}, Funcs: funcs}.Bytes(), DefaultEffort)
	if err != nil {
		t.Fatal(err)
	}
	module, err := wazero.NewRuntime(t.Context()).Instantiate(t.Context(), rewritten.Binary)
	if err != nil {
		t.Fatal(err)
	}
	setMeters(module, 31_000_000, 2000)
	if _, err := module.ExportedFunction("run").Call(t.Context(), 1500); err == nil {
		t.Fatal("it did not trap")
	}
	return int64(module.ExportedGlobal(FuelGlobal).Get()), api.DecodeI32(module.ExportedGlobal(DepthGlobal).Get())
}

func TestFuelIsCheckedOnTheWayOutOfARecursion(t *testing.T) {
	descend := w.Get(0) + w.If + w.Get(0) + w.Const(-1) + w.Add + w.Call(0) + w.End
	fuel, _ := runToTrap(t,
		w.Func{Export: "run", Params: w.I32, Code: descend + strings.Repeat(w.Call(1), 900)},
		w.Func{Code: strings.Repeat(w.Nop, 250)})
	if fuel < -10_000 {
		t.Errorf("it ran on to %d fuel", fuel)
	}
}

// The native stack runs out at another depth on each processor, so the count must run out first.
func TestDepthCoversValuesThatMergeInAFrame(t *testing.T) {
	const locals, exits = 100, 100
	load := w.Get(0) + w.Load
	setAll := each(locals, func(i int) string { return load + w.Set(i+1) })
	useAll := w.Get(0) + load + each(locals, func(i int) string { return w.Get(i+1) + w.Add }) + w.Store
	code := strings.Repeat(w.Block+load+w.BrIf(0), exits) + setAll + strings.Repeat(w.End, exits) + w.Get(0) + w.Call(0) + useAll
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, depth := runToTrap(t, w.Func{Export: "run", Params: w.I32, Locals: locals, Code: code})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; depth >= 0 || allocated > 64<<20 {
		t.Errorf("it stopped with %d of the depth left, and allocated %d MiB", depth, allocated>>20)
	}
}

// FuzzRewrite holds that whatever is accepted compiles once it is rewritten, and that it then ends.
func FuzzRewrite(f *testing.F) {
	f.Add(withCode(w.Forever(w.Const(1) + w.Grow + w.Drop)))
	f.Add(withCode(w.Get(0) + w.Call(0)))
	for _, name := range []string{"bulk.?", "fac.0", "ref_func.?", "start.?", "table_grow.?", "select.?", "br_table.1?", "elem.?", "loop.1?"} {
		files, _ := filepath.Glob(filepath.Join(specFolder(f), "v2", "testdata", name+".wasm"))
		for _, file := range files {
			if binary, err := os.ReadFile(file); err == nil {
				f.Add(binary)
			}
		}
	}
	f.Fuzz(func(t *testing.T, binary []byte) {
		const pages = 16
		rewritten, err := Rewrite(binary, DefaultEffort)
		if _, refused := errors.AsType[*Error](err); refused || rewritten.MemoryBytes > pages*pageBytes || len(rewritten.Imports) > 0 {
			return
		}
		engine := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfig().WithMemoryLimitPages(pages))
		defer engine.Close(context.Background())
		compiled, err := engine.CompileModule(t.Context(), rewritten.Binary)
		if err != nil {
			t.Fatalf("the rewritten module is refused: %v", err)
		}
		module, err := engine.InstantiateModule(t.Context(), compiled, wazero.NewModuleConfig().WithStartFunctions())
		if err != nil {
			return // a segment is out of bounds
		}
		for name, definition := range compiled.ExportedFunctions() {
			setMeters(module, 20_000, 100)
			_, err := module.ExportedFunction(name).Call(t.Context(), make([]uint64, len(definition.ParamTypes()))...)
			if depth := api.DecodeI32(module.ExportedGlobal(DepthGlobal).Get()); err == nil && depth != 100 {
				t.Fatalf("%s left the call depth at %d", name, depth)
			}
		}
	})
}
