package conformance_test

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

// TestMain collects less often, as the command does, since the suite keeps little and discards much.
func TestMain(m *testing.M) {
	debug.SetGCPercent(600)
	m.Run()
}

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func compile(t testing.TB, runtime abi.Runtime, source abi.Source) abi.Plugin {
	t.Helper()
	plugin, err := runtime.Compile(source)
	if err != nil {
		t.Fatal(err)
	}
	return plugin
}

func builtin(t testing.TB, name string) abi.Plugin {
	t.Helper()
	runtime := lua.New(lua.Options{})
	all := runtime.Builtins()
	return compile(t, runtime, all[slices.IndexFunc(all, func(s abi.Source) bool { return s.Name == name })])
}

func script(t testing.TB, text string) abi.Plugin {
	t.Helper()
	return compile(t, lua.New(lua.Options{}), abi.Source{FS: fstest.MapFS{"test.lua": {Data: []byte(text)}}, File: "test.lua"})
}

func module(t testing.TB, file string) abi.Plugin {
	t.Helper()
	return compile(t, wasm.New(wasm.Options{}), abi.Source{FS: os.DirFS(filepath.Dir(file)), File: filepath.Base(file)})
}

// patch replaces each old text, which must be in exactly one place, with the next.
func patch(t testing.TB, files map[string]string, edits []string) {
	t.Helper()
	for edit := range slices.Chunk(edits, 2) {
		places := 0
		for name, text := range files {
			places += strings.Count(text, edit[0])
			files[name] = strings.Replace(text, edit[0], edit[1], 1)
		}
		if places != 1 {
			t.Fatalf("the source has %q in %d places", edit[0], places)
		}
	}
}

// luaVariant returns a built-in with some edits, to it or to its libraries.
func luaVariant(t testing.TB, name string, edits ...string) abi.Plugin {
	t.Helper()
	files := map[string]string{}
	local := strings.NewReplacer(`require("npchost.`, `require("`)
	for _, file := range []string{name + ".lua", "lib/alert.lua", "lib/own.lua", "lib/pause.lua"} {
		files[path.Base(file)] = local.Replace(string(must(fs.ReadFile(os.DirFS("../plugins/lua/builtin"), file))))
	}
	patch(t, files, edits)
	tree := fstest.MapFS{}
	for file, text := range files {
		tree[file] = &fstest.MapFile{Data: []byte(text)}
	}
	return compile(t, lua.New(lua.Options{}), abi.Source{FS: tree, File: name + ".lua"})
}

// cVariant returns the C guard with some edits.
func cVariant(t testing.TB, edits ...string) abi.Plugin {
	t.Helper()
	files := map[string]string{"": string(must(os.ReadFile("../examples/guard-c/guard.c")))}
	patch(t, files, edits)
	return cPlugin(t, files[""])
}

func cPlugin(t testing.TB, source string) abi.Plugin {
	t.Helper()
	testenv.Tool(t, "wasm-ld")
	built := filepath.Join(t.TempDir(), "guard.wasm")
	clang := exec.Command(testenv.Tool(t, "clang"), "--target=wasm32", "-Xclang", "-O1", "-nostdlib", "-Wl,--no-entry,--stack-first",
		"-I../plugins/wasm/sdk/c", "-o", built, "-xc", "-")
	clang.Stdin = strings.NewReader(source)
	if output, err := clang.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return module(t, built)
}

func check(t testing.TB, plugin abi.Plugin, options conformance.Options) *conformance.Report {
	t.Helper()
	report, err := conformance.Check(t.Context(), plugin, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func text(report *conformance.Report) string {
	var out strings.Builder
	_ = conformance.WriteText(&out, report)
	return out.String()
}

// with returns the names of the checks that have a status.
func with(report *conformance.Report, status conformance.Status) string {
	var names []string
	for _, result := range report.Checks {
		if result.Status == status {
			names = append(names, result.Name)
		}
	}
	return strings.Join(names, " ")
}

func result(t testing.TB, report *conformance.Report, name string) conformance.Result {
	t.Helper()
	i := slices.IndexFunc(report.Checks, func(r conformance.Result) bool { return r.Name == name })
	if i < 0 {
		t.Fatalf("there is no check %q in\n%s", name, text(report))
	}
	return report.Checks[i]
}

// guest builds one of the example guards.
func guest(t *testing.T, language string, env ...string) abi.Plugin {
	t.Helper()
	switch language {
	case "assemblyscript":
		testenv.Tool(t, "asc")
	case "rust":
		testenv.Tool(t, "cargo")
		target, _ := exec.Command(testenv.Tool(t, "rustc"), "--print=target-libdir", "--target=wasm32-unknown-unknown").Output()
		if _, err := os.Stat(string(bytes.TrimSpace(target))); err != nil {
			testenv.Missing(t, "this test needs Rust's wasm32-unknown-unknown target")
		}
	}
	built := filepath.Join(t.TempDir(), "guard.wasm")
	build := exec.Command(testenv.Tool(t, "sh"), "../examples/guard-"+language+"/build.sh", built)
	build.Env = append(append(build.Environ(), env...), "CARGO_TARGET_DIR="+t.TempDir())
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return module(t, built)
}

var allPlugins = flag.Bool("all-plugins", false, "put every plugin through the whole suite, where a sample is the default")

// needsMinutes is needsTime for one of many such tests. Without -all-plugins it skips all but a sample.
func needsMinutes(t *testing.T, sample ...string) {
	t.Helper()
	if !*allPlugins && !slices.Contains(sample, path.Base(t.Name())) {
		t.Skip("it takes -all-plugins")
	}
	needsTime(t)
}

// needsTime skips a test of the whole suite when the run is to be quick. The race
// detector gets a sample: a plugin of each runtime and profile.
func needsTime(t *testing.T) {
	t.Helper()
	if testing.Short() || raced && !slices.Contains([]string{"guard", "roam", "emote", "c"}, path.Base(t.Name())) {
		t.Skip("the whole suite is slow with -short or -race")
	}
	t.Parallel()
}
