package main

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/plugins/lua"
)

// scaffoldSays runs a command, which must end with a status and print some text.
func scaffoldSays(t *testing.T, status int, text string, args ...string) string {
	t.Helper()
	stdout, stderr, got := npchost(t, args...)
	if got != status || !strings.Contains(stdout+stderr, text) {
		t.Fatalf("npchost %s: want status %d and %q, got %d and\n%s%s", args, status, text, got, stdout, stderr)
	}
	return stdout
}

func scaffoldText(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func scaffoldEdit(t *testing.T, dir, file, old, replacement string) {
	t.Helper()
	text := scaffoldText(t, filepath.Join(dir, file))
	if !strings.Contains(text, old) {
		t.Fatalf("%s does not hold %q", file, old)
	}
	writeFiles(t, dir, map[string]string{file: strings.ReplaceAll(text, old, replacement)})
}

func scaffoldMake(t *testing.T, name string, flags ...string) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "my mods", name)
	scaffoldSays(t, 0, "npchost test '", append([]string{"new", dir}, flags...)...)
	return dir
}

var allStarters = flag.Bool("all-starters", false, "put all that new can write through the conformance suite, where a sample is the default")

func scaffoldRuns(t *testing.T, dir string) {
	t.Helper()
	scaffoldSays(t, 0, "ok, 1 behaviour", "check", dir)
	scaffoldSays(t, 0, "1 passed, 0 failed", "test", dir)
}

func scaffoldPasses(t *testing.T, dir string) (report string) {
	t.Helper()
	scaffoldRuns(t, dir)
	return scaffoldSays(t, 0, ": passes", "conform", dir)
}

func scaffoldTools(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if path := testenv.Tool(t, tool); tool == "rustc" {
			folder, _ := exec.Command(path, "--print", "target-libdir", "--target", "wasm32-unknown-unknown").Output()
			if _, err := os.Stat(strings.TrimSpace(string(folder))); err != nil {
				testenv.Missing(t, "this test needs Rust's wasm32-unknown-unknown target")
			}
		}
	}
}

// scaffoldBuild runs a mod's build script from another folder, with downloads off.
func scaffoldBuild(t *testing.T, dir string) {
	t.Helper()
	build := exec.CommandContext(t.Context(), testenv.Tool(t, "sh"), filepath.Join(dir, "build.sh"))
	build.Env = append(os.Environ(), "GOPROXY=off", "CARGO_NET_OFFLINE=true")
	if output, err := build.CombinedOutput(); err != nil || len(output) > 0 {
		t.Fatalf("build.sh: %v\n%s", err, output)
	}
}

func TestNewWorksInEveryLanguage(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	trace := func(t *testing.T, dir string) string {
		events, _, _ := strings.Cut(scaffoldSays(t, 0, "You again!", "run", filepath.Join(dir, "scene.toml"), "--positions"), "hash")
		return events
	}
	inLua := trace(t, scaffoldMake(t, "sentry"))
	for _, c := range []struct {
		language, source string
		tools            []string
	}{
		{"go", "main.go", []string{"go"}},
		{"lua", "behaviours/9-night_owl.lua", nil},
		{"rust", "src/lib.rs", []string{"cargo", "rustc"}},
		{"c", "behaviour.c", []string{"clang", "wasm-ld"}},
		{"assemblyscript", "behaviour.ts", []string{"asc"}},
	} {
		build := scaffoldBuild
		if c.tools == nil {
			build = func(*testing.T, string) {}
		}
		t.Run(c.language, func(t *testing.T) {
			t.Parallel()
			scaffoldTools(t, c.tools...)
			dir := scaffoldMake(t, "9-night owl", "--lang", c.language)
			build(t, dir)
			if report := scaffoldPasses(t, dir); strings.Contains(report, "WARN") {
				t.Error(report)
			}
			if trace(t, dir) != inLua {
				t.Error("it acts otherwise than the Lua starter")
			}
			scaffoldEdit(t, dir, c.source, "Who goes there?", "Hm.")
			build(t, dir)
			scaffoldSays(t, 1, `instead: "Hm."`, "test", dir)
		})
		if c.tools == nil {
			continue
		}
		t.Run(c.language+" from guard", func(t *testing.T) {
			t.Parallel()
			scaffoldTools(t, c.tools...)
			dir := scaffoldMake(t, "sentry", "--lang", c.language, "--from", "guard")
			build(t, dir)
			if !*allStarters && c.language != "c" {
				scaffoldRuns(t, dir)
			} else if report := scaffoldPasses(t, dir); !strings.Contains(report, "identical to the reference guard") {
				t.Error(report)
			}
			if source := scaffoldText(t, filepath.Join(dir, c.source)); !strings.Contains(source, "// This claim") || strings.Contains(source, "docs/") {
				t.Errorf("the copy is not explained:\n%s", source)
			}
		})
	}
}

// scaffoldWithoutHandlers leaves a behaviour its states and parameters, and has it only walk off.
const scaffoldWithoutHandlers = `
for name in pairs(whole.states) do whole.states[name] = {} end
whole.on = { enter = function(npc) npc:move_to({ x = 1000, z = 4.5 }, { glide = true }) end }
return whole`

var scaffoldRequire = regexp.MustCompile(`require\W+npchost`)

func TestNewCopiesEveryBuiltin(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for _, builtin := range lua.New(lua.Options{}).Builtins() {
		t.Run(builtin.Name, func(t *testing.T) {
			t.Parallel()
			dir := scaffoldMake(t, "copy", "--from", builtin.Name)
			if *allStarters || builtin.Name == "warden" {
				scaffoldPasses(t, dir)
			} else {
				scaffoldRuns(t, dir)
			}
			source := filepath.Join(dir, "behaviours", "copy.lua")
			scaffoldSays(t, 0, "ok, ", "check", source)
			for name, text := range scaffoldTree(t, dir) {
				if strings.HasPrefix(name, "behaviours") && scaffoldRequire.MatchString(text) {
					t.Errorf("%s still requires a built-in", name)
				}
			}

			scene := filepath.Join(dir, "scene.toml")
			copied, _, _ := strings.Cut(scaffoldSays(t, 0, "enters", "run", scene, "--positions"), "hash")
			scaffoldEdit(t, dir, "scene.toml", `"copy"`, `"`+builtin.Name+`"`)
			if !strings.HasPrefix(scaffoldSays(t, 0, "enters", "run", scene, "--positions"), copied) {
				t.Error("the copy acts otherwise than the built-in")
			}

			broken := "local whole = (function()\n" + scaffoldText(t, source) + "end)()" + scaffoldWithoutHandlers
			writeFiles(t, dir, map[string]string{"behaviours/copy.lua": broken})
			scaffoldSays(t, 1, "expected ada", "test", dir)
		})
	}
}

func TestNewsAdviceFreesAChangedGuardFromTheProfile(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := scaffoldMake(t, "sentry", "--from", "guard")
	scaffoldEdit(t, dir, "behaviours/lib/alert.lua", "npc:set_timer(npc.params.notice_time)", "npc:set_timer(0.1)")
	scaffoldSays(t, 1, "FAIL guard", "conform", dir, "--scenario", "notice-time")
	scaffoldEdit(t, dir, "behaviours/sentry.lua", `profile = "guard",`, "")
	scaffoldEdit(t, dir, "behaviours/lib/alert.lua", "give_up", "search")
	scaffoldSays(t, 0, ": passes", "conform", dir, "--scenario", "notice-time")
}

func TestNewMakesNamesSafe(t *testing.T) {
	for folder, name := range map[string]string{
		"Night Watch (2)": "Night_Watch_2", "v1.2.lua": "v1_2_lua", "страж": "страж", "-x": "x", "it's $HOME": "it_s_HOME",
		"base": "my_base", "npchost": "my_npchost", "mod": "mod", "tests": "tests", "lib": "lib", "+++": "behaviour",
		"x" + strings.Repeat("é", 70): "x" + strings.Repeat("é", 31),
	} {
		t.Run(folder, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), folder)
			scaffoldSays(t, 0, "the behaviour "+name+" in", "new", dir, "--from", "guard")
			scaffoldSays(t, 0, "1 passed", "test", dir)
			scaffoldSays(t, 0, "enters chase", "run", filepath.Join(dir, "scene.toml"))
		})
	}
	scaffoldSays(t, 0, "replaces the built-in", "new", filepath.Join(t.TempDir(), "Guard"))
}

func TestNewFillsTheCurrentFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "here")
	writeFiles(t, dir, map[string]string{"notes.txt": "mine"})
	t.Chdir(dir)
	scaffoldSays(t, 0, "here in behaviours/here.lua", "new", ".")
	scaffoldSays(t, 0, "1 passed", "test", ".")
}

// scaffoldTree returns each file's text, and "" for each folder.
func scaffoldTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if tree[name] = ""; err == nil && entry.Type().IsRegular() {
			tree[name] = scaffoldText(t, filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestNewChangesNothingWhenItFails(t *testing.T) {
	for _, c := range []struct{ existing, args, message string }{
		{"m/scene.toml", "m", "scene.toml: it exists already"},
		{"m/npchost/npchost.h", "m --lang c", "npchost.h: it exists already"},
		{"m/mod.toml/x", "m", "mod.toml: it exists already"},
		{"m", "m", "m: it is a file"},
		{"m/tests", "m --from guard", "tests: it is a file"}, // found after the rest is written
		{"x", "a/b/" + strings.Repeat("m", 300), "cannot make it"},
		{"x", "m --lang rsut", `did you mean "rust"?`},
		{"x", "m --lang python", "choose from lua, go"},
		{"x", "m --from gaurd", `did you mean "guard"?`},
		{"x", "m --from lib/alert", "unknown built-in"},
		{"x", "m --from roam --lang go", "roam is written only in Lua"},
		{"x", "", "usage: npchost new DIR"},
	} {
		t.Run(c.message, func(t *testing.T) {
			t.Chdir(t.TempDir())
			writeFiles(t, ".", map[string]string{c.existing: "mine"})
			before := scaffoldTree(t, ".")
			scaffoldSays(t, 2, c.message, strings.Fields("new "+c.args)...)
			if diff := cmp.Diff(before, scaffoldTree(t, ".")); diff != "" {
				t.Error(diff)
			}
		})
	}
}
