package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/conformance"
)

// conformIn makes a folder of plugins and mods the working directory.
func conformIn(t *testing.T) {
	t.Helper()
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	idle := file(`return { params = { name = "Ada" }, states = { idle = { enter = function(npc) npc:emit(npc.params.name) end } } }`)
	hasty := file(`local guard = require("npchost.guard")
		guard.states.patrol.seen = function() return "chase" end
		guard.states.chase.enter = nil
		return guard`)
	mod := fstest.MapFS{"mod.toml": file("name = \"zipped\"\nversion = \"1\""), "behaviours/guard.lua": hasty}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	if err := archive.AddFS(mod); err != nil || archive.Close() != nil {
		t.Fatal("the mod cannot be zipped")
	}
	t.Chdir(t.TempDir())
	t.Setenv("NPCHOST_CACHE", "")
	if err := os.CopyFS(".", fstest.MapFS{
		"idle.lua": idle, "it's hasty.lua": hasty, "hasty.zip": {Data: zipped.Bytes()}, "empty/notes.txt": file(""),
		"all/broken.lua": file("return {"), "all/junk.wasm": file("junk"), "all/.hidden.lua": file("?"),
		"all/user.lua": file(`return { states = { idle = require("lib.state") } }`), "all/lib/state.lua": file("return {}"),
		"all/ping.lua": file(`return require("pong")`), "all/pong.lua": file(`return require("ping")`),
		"all/mod/mod.toml": file("name = \"calm\"\nversion = \"1\""), "all/mod/behaviours/monk.lua": idle, "all/mod/lib/x.lua": file(""),
	}); err != nil {
		t.Fatal(err)
	}
}

// conformOnce runs the command on one scenario, which is quick.
func conformOnce(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, diagnostics strings.Builder
	status = execute(t.Context(), append([]string{"conform", "--scenario=sighting"}, args...), nil, &out, &diagnostics)
	return status, out.String(), diagnostics.String()
}

func TestConformStatuses(t *testing.T) {
	conformIn(t)
	for _, c := range []struct {
		args   []string
		status int
		want   string // on standard output, or with status 2 on standard error
	}{
		{[]string{"guard"}, 0, "identical to the reference guard"},
		{[]string{"idle.lua", "roam"}, 0, "2 of 2 plugins pass"},
		{[]string{"it's hasty.lua"}, 1, `npchost conform 'it'\''s hasty.lua' --scenario sighting`},
		{[]string{"hasty.zip"}, 1, "npchost conform guard --mod hasty.zip --scenario sighting"},
		{[]string{"guard", "--mod", "hasty.zip"}, 1, "enters chase on tick 60"},
		{[]string{"all/mod", "--mod", "hasty.zip"}, 0, "monk.lua: passes"},
		{[]string{"idle.lua", "--profile", "guard", "--scenario", "sighting"}, 1, "on purpose, --profile none"},
		{[]string{"idle.lua", "--profile", "guard"}, 1, "idle.lua --profile guard --scenario sighting"},
		{[]string{"idle.lua", "--against", "idle", "--param", "name=Bob"}, 1, `--against idle --param 'name="Bob"'`},
		{[]string{"all/broken.lua", "guard"}, 2, "broken.lua:1:"},
		{[]string{"gaurd"}, 2, `did you mean "guard"?`},
		{[]string{"empty"}, 2, "holds no plugin"},
		{[]string{"guard", "--against", "gone.lua"}, 2, "gone.lua"},
		{[]string{"guard", "--scenario", "none"}, 2, "unknown scenario"},
		{[]string{"guard", "--param", "speed"}, 2, "NAME=VALUE"},
		{[]string{"guard", "--param", "speed=-1"}, 2, "below the minimum"},
		{[]string{"all/mod", "--param", "nane=Bob"}, 2, `no plugin here has this parameter; did you mean "name"?`},
		{[]string{"all"}, 1, "  all/junk.wasm: FAILS load\n"},
		{[]string{"guard", "--html", "no/such.html"}, 2, "such.html"},
		{nil, 2, "usage:"},
	} {
		status, output, diagnostics := conformOnce(t, c.args...)
		if status == statusBadInput {
			output = diagnostics
		}
		if status != c.status || !strings.Contains(output, c.want) {
			t.Errorf("%q: want status %d and %q, got %d and\n%s%s", c.args, c.status, c.want, status, output, diagnostics)
		}
	}
}

func TestConformGoesOnPastABadFileInAFolder(t *testing.T) {
	conformIn(t)
	got := conformFiles(t, "all", "--junit", "out.xml", "--html", "out.html", "--param", "name=Bob")
	want := []string{
		"monk all/mod/behaviours/monk.lua pass", "broken all/broken.lua fail", "junk all/junk.wasm fail",
		"ping all/ping.lua fail", "pong all/pong.lua fail", "user all/user.lua pass",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for _, name := range []string{"out.xml", "out.html"} {
		if data, err := os.ReadFile(name); err != nil || !bytes.Contains(data, []byte("junk.wasm")) || !bytes.Contains(data, []byte("user.lua")) {
			t.Errorf("%s lacks a plugin: %v", name, err)
		}
	}
}

func TestConformReplacesItsOwnReportWhateverCheckComesFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	for range 2 {
		mustSucceed(t, "conform guard --scenario search-1 --junit out.xml")
	}
}

// conformFiles runs the command with --json, and gives each report's plugin, file and load status.
func conformFiles(t *testing.T, args ...string) (got []string) {
	t.Helper()
	_, output, _ := conformOnce(t, append(args, "--json")...)
	for line := range strings.Lines(output) {
		var report conformance.Report
		if err := json.Unmarshal([]byte(line), &report); err != nil {
			t.Fatal(err)
		}
		got = append(got, report.Plugin+" "+report.File+" "+string(report.Checks[0].Status))
	}
	return got
}

func TestConformReportsEachPluginOnceUnderItsOwnName(t *testing.T) {
	conformIn(t)
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	const idle = "return { states = { idle = {} } }"
	if err := os.CopyFS(".", fstest.MapFS{
		"two/mod.toml": file("name = \"two\"\nversion = \"1\""), "two/behaviours/guard.lua": file(idle),
		"two/behaviours/torn.lua": file(`return require("part")`), "two/part.lua": file("{"),
		"ring/a.lua": file(`return require("b")`), "ring/b.lua": file(`return require("c")`), "ring/c.lua": file(`return require("a")`),
		"apart/ann/a.lua": file(`require("util") ` + idle), "apart/ann/util.lua": file("return {}"), "apart/bob/util.lua": file("{"),
		"range/wide.lua":   file("return { params = { pace = 1 }, states = { idle = {} } }"),
		"range/narrow.lua": file("return { params = { pace = npchost.param.number(1, { max = 2 }) }, states = { idle = {} } }"),
	}); err != nil {
		t.Fatal(err)
	}
	absolute, _ := filepath.Abs("all/broken.lua")
	two := []string{"guard two/behaviours/guard.lua pass", "torn two/behaviours/torn.lua fail"}
	for _, c := range []struct{ args, want []string }{
		{[]string{"./idle.lua", absolute, "./gone.lua"}, []string{"idle idle.lua pass", "broken all/broken.lua fail", "gone gone.lua fail"}},
		{[]string{"two"}, two},
		{[]string{"two", "--mod", "hasty.zip"}, two},
		{[]string{"two/mod.toml", "--mod", "two", "--mod", "all/mod"}, two},
		{[]string{"ring"}, []string{"a ring/a.lua fail", "b ring/b.lua fail", "c ring/c.lua fail"}},
		{[]string{"apart"}, []string{"a apart/ann/a.lua pass", "util apart/bob/util.lua fail"}},
		{[]string{"range", "--param", "pace=5"}, []string{"narrow range/narrow.lua fail", "wide range/wide.lua pass"}},
	} {
		if got := conformFiles(t, c.args...); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.args, got, c.want)
		}
	}
}
