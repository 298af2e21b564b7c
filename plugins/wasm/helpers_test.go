package wasm

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/testenv"
	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

var languages = []string{"c", "go", "rust", "assemblyscript"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compileBytes(r *Runtime, binary []byte) (abi.Plugin, error) {
	return r.Compile(abi.Source{FS: fstest.MapFS{"test.wasm": {Data: binary}}, File: "test.wasm", Dir: "mod"})
}

func newBrain(p abi.Plugin, params map[string]any) abi.Brain {
	instance := must(p.NewInstance(abi.InstanceOptions{Seed: 1}))
	return must(instance.NewBrain(must(p.Manifest().Bind(must(abi.ValueOf(params)))), nil))
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

func needToolchain(t testing.TB, language string) {
	switch language {
	case "c":
		testenv.Tool(t, "clang")
		testenv.Tool(t, "wasm-ld")
	case "assemblyscript":
		testenv.Tool(t, "asc")
	case "rust":
		testenv.Tool(t, "cargo")
		folder, _ := exec.Command(testenv.Tool(t, "rustc"), "--print", "target-libdir", "--target", "wasm32-unknown-unknown").Output()
		if _, err := os.Stat(strings.TrimSpace(string(folder))); err != nil {
			testenv.Missing(t, "this test needs Rust's wasm32-unknown-unknown target")
		}
	}
}

// built holds the plugins that tests have built from source, by folder.
var built sync.Map

// buildPlugin runs the build.sh in a folder, once, and compiles what it makes.
func buildPlugin(t testing.TB, language, folder string) (abi.Plugin, []byte) {
	needToolchain(t, language)
	type product struct {
		plugin abi.Plugin
		binary []byte
	}
	build, _ := built.LoadOrStore(folder, sync.OnceValues(func() (product, error) {
		scratch := t.TempDir()
		out := filepath.Join(scratch, "plugin.wasm")
		command := exec.Command("sh", filepath.Join(folder, "build.sh"), out)
		if language == "go" { // without a shell, so that these tests need only Go
			command = exec.Command("go", "build", "-buildmode=c-shared", "-o", out, ".")
			command.Dir = folder
		}
		command.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CARGO_TARGET_DIR="+scratch)
		if output, err := command.CombinedOutput(); err != nil {
			return product{}, fmt.Errorf("building %s: %w\n%s", folder, err, output)
		}
		binary := must(os.ReadFile(out))
		plugin, err := compileBytes(New(Options{}), binary)
		return product{plugin, binary}, err
	}))
	made, err := build.(func() (product, error))()
	if err != nil {
		t.Fatal(err)
	}
	return made.plugin, made.binary
}

func guardIn(t testing.TB, language string) (abi.Plugin, []byte) {
	return buildPlugin(t, language, filepath.Join("..", "..", "examples", "guard-"+language))
}

func committedGuard() []byte { return must(os.ReadFile("../../examples/guard-c/guard.wasm")) }

// Where the plugins that tests assemble keep things.
const (
	frameAt, eventAt, entityAt, memoryAt, paramsAt = 64, 256, 512, 1024, 2048
	declarationsAt, freeAt, dataAt                 = 4096, 16384, 32768
)

// parts is a plugin to assemble. Function 0 is the import declare, and funcs follow it.
type parts struct {
	funcs        []w.Func
	describe     string
	handle       string // it may return a state; otherwise the NPC stays
	declarations []string
	frame        []int
	data         string // at freeAt
	edit         func(*w.Module)
}

func (p parts) bytes() []byte {
	if p.declarations == nil {
		p.declarations = []string{`{"state": "idle", "handles": ["tick"]}`, `{"state": "other"}`}
	}
	if p.frame == nil {
		p.frame = []int{32, eventAt, entityAt, dataAt, memoryAt, 16, paramsAt, 64}
	}
	at := declarationsAt
	for _, declaration := range p.declarations {
		p.describe += w.Const(at) + w.Const(len(declaration)) + w.Call(0)
		at += len(declaration)
	}
	m := w.Module{
		Funcs: append(append([]w.Func{{Import: "npchost.declare", Params: w.I32 + w.I32}}, p.funcs...),
			w.Func{Export: "npchost_abi_1"},
			w.Func{Export: "npchost_describe", Results: w.I32, Code: p.describe + w.Const(frameAt)},
			w.Func{Export: "npchost_handle", Results: w.I32, Locals: 2, Code: p.handle + w.Const(0)}),
		Memories: []string{"\x00\x01"},
		Exports:  []string{w.Sized("memory") + "\x02\x00"},
		Data: []string{
			w.DataAt(frameAt, w.Words(p.frame...)), w.DataAt(eventAt, w.Words(192)), w.DataAt(entityAt, w.Words(208)),
			w.DataAt(declarationsAt, strings.Join(p.declarations, "")), w.DataAt(freeAt, p.data),
		},
	}
	if p.edit != nil {
		p.edit(&m)
	}
	return m.Bytes()
}

func (p parts) brain(limits Limits) abi.Brain {
	return newBrain(must(compileBytes(New(Options{Limits: limits}), p.bytes())), nil)
}

// imported returns the import of one of the host's functions.
func imported(module, name string) w.Func {
	signature := parseSignature(offered()[module][name].signature)
	return w.Func{Import: module + "." + name, Params: signature.Params, Results: signature.Results}
}

var tick = &abi.Event{Kind: abi.Tick}
