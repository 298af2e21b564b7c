package lua

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

const idle = " return { states = { idle = {} } }"

func TestManifest(t *testing.T) {
	got := must(New(Options{}).Compile(files("dir/sentry.lua", `
		local param = require("npchost.param")
		local speed = param.range(2, 1, 9, { help = "Fast" })
		speed.default = 3
		return { help = "Hi", memory_version = 4, initial = "b", on = { timer = print },
			states = { b = { enter = print, lines = { "Ho" } }, a = {} },
			params = { speed = speed, bare = "x", at = { x = 1, z = 2 }, empty = {}, mood = param.choice("a", { "a", "b" }),
				names = param.list({}, { of = "string" }), route = param.path(), size = param.required("integer") } }`))).Manifest()
	want := &abi.Manifest{
		ABI: 1, Name: "sentry", File: got.File, Digest: got.Digest, Lineage: []string{""}, Help: "Hi", MemoryVersion: 4, Initial: "b",
		States: []abi.State{{Name: "a", Handles: abi.Events(abi.Timer)}, {Name: "b", Handles: abi.Events(abi.Timer, abi.Enter), Lines: []string{"Ho"}}},
		Params: []abi.Param{
			{Name: "at", Type: abi.PointParam, Default: must(abi.ValueOf(map[string]int{"x": 1, "z": 2}))},
			{Name: "bare", Type: abi.StringParam, Default: abi.String("x")},
			{Name: "empty", Default: abi.Table(nil)},
			{Name: "mood", Type: abi.StringParam, Default: abi.String("a"), Choices: []string{"a", "b"}},
			{Name: "names", Type: abi.ListParam, Of: abi.StringParam, Default: abi.Table(nil)},
			{Name: "route", Type: abi.PathParam},
			{Name: "size", Type: abi.IntegerParam, Required: true},
			{Name: "speed", Type: abi.NumberParam, Default: abi.Number(3), Min: abi.Number(1), Max: abi.Number(9), Help: "Fast"},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesAtLoad(t *testing.T) {
	for _, c := range [][2]string{
		{"local s = 'é'\r\nlocal t, größe = 'ü', 1", "2: syntax error: 'ö' cannot be part of a name; a name has only the letters a to z and A to Z, digits and _"},
		{"local 名前", "1: syntax error: '名' cannot be part of a name"},
		{"local n = 2 × 3", "1: syntax error: '×' can stand only in a string or a comment"},
		{"\nif 1 != 2 then end", "2: syntax error: invalid token near '!'; write ~= for !="},
		{"return {\n f = function()\n}", "3: syntax error near '}': the 'function' on line 2 still needs its 'end'"},
		{"\nif x then\n\nx = 1\n", "4: syntax error: the file ends, but the 'if' on line 2 still"},
		{"\nx = 'abc\n", "2: syntax error: unterminated string"},
		{"\nx = = 1", "2: syntax error near '='"},
		{"t = {\n a = function() end\n b = 2 }", "3: syntax error near 'b'; a comma may be missing on line 2"},
		{"\nif x = 1 then end", "2: syntax error near '='; write == to compare"},
		{"if x\n print(1) end", "2: syntax error near 'print'; the 'if' on line 1 may lack its 'then'"},
		{"t = { function() for i = 1, 3\n print(i) end\n end }", "2: syntax error near 'print'; the 'for' on line 1 may lack its 'do'"},
		{"if x then\nelse if y then\nend", "the 'if' on line 1 still needs its 'end'; the 'else if' on line 2 may be meant"},
		{"if x then\nelif y then end", "2: syntax error near 'y'; write elseif for elif"},
		{"while x do\n continue end", "2: syntax error near 'end'; Lua has no continue"},
		{"\nt.goto = 1", "2: syntax error near 'goto'; goto is a reserved word"},
		{"\nx = null" + idle, "2: unknown global 'null'; write nil"},
		{"x = '\\255\\\n\\256'", `2: syntax error: the escape \256 is above 255`},
		{"\nx = 1e", "2: malformed number"},
		{"\ngoto done", "2: Lua 5.1 has no goto"},
		{"\nbreak", "2: there is no loop"},
		{"local x", "must return a table"},
		{"\nreturn {}", "2: the plugin has no states"},
		{"return { states = { a = {} },\n intial = 'a' }", `2: unknown key "intial" in the behaviour; did you mean "initial"?`},
		{"return { states = { a = {} },\n initial = 'b' }", `2: initial: unknown state "b"`},
		{"return { states = { a = {}, b = {} } }", "1: there are several states"},
		{"return { states = { a = {} },\n abi = 2 }", "2: the plugin needs ABI version 2"},
		{"return { states = { a = {\n\n arived = print } } }", `3: unknown handler "arived" in state "a"; did you mean "arrived"?`},
		{"local a = {}\nfunction a.tik() end\nreturn { states = { a = a } }", `2: unknown handler "tik"`},
		{"return { states = { a = {\n seen = 'b' } } }", "2: seen must be a function, not a string"},
		{"return { states = { 'a' } }", "1: each entry of states needs a name"},
		{"return { states = { calm = { seen = function(n)\n return n and 'clam' end } } }", `2: unknown state "clam"; did you mean "calm"?`},
		{"local function walk() end\nlocal function f() wlak() end" + idle, `2: unknown global 'wlak'; did you mean "walk"?`},
		{"local function f() g() end\nlocal function g() end" + idle, "1: unknown global 'g'; the local of that name"},
		{"\nlocal function f() return os.time() end" + idle, "2: 'os' is not available in the sandbox"},
		{"\nmath.random()", "2: math.random works only in a handler"},
		{"return { states = { a = {} }, params = {\n n = npchost.param.range(9, 0, 1) } }", `2: parameter "n": its default: 9 is above`},
		{"return { states = { a = {} }, params = {\n n = print } }", `2: parameter "n": a function`},
		{"\nnpchost.param.number(1, { mx = 2 })", `2: number: unknown option "mx"; did you mean "max"?`},
		{"x = " + strings.Repeat("(", 9999), "1: the code nests deeper"},
		{"x = x" + strings.Repeat(".x", 9999), "1: the expression is longer"},
		{"x = x" + strings.Repeat("..x", 9999), "1: the function needs more than 250"},
		{"x = " + strings.Repeat("x^", 9999) + "x", "1: the function needs more than 250"},
		{strings.Repeat("-- padding\n", 30000), "larger than the limit"},
	} {
		_, err := New(Options{}).Compile(files("a.lua", c[0]))
		if problem, ok := errors.AsType[*diag.Error](err); !ok || problem.File != "a.lua" {
			t.Errorf("%.80s: got %#v", c[0], err)
		}
		wantError(t, err, c[1])
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := start(t, Limits{}, files("a.lua", "#!/usr/bin/lua\nprint([[a\nb]])"+idle))
	saved := files("a.lua", "\ufeff#!/usr/bin/lua\r\nprint([[a\r\nb]])"+idle)
	saved.Dir = "elsewhere"
	if r := start(t, Limits{}, saved); r.printed() != "a\nb" || r.plugin.Manifest().Digest != clean.plugin.Manifest().Digest {
		t.Errorf("printed %q, or the digest differs", r.printed())
	}
}

func TestRequire(t *testing.T) {
	other := files("behaviours/scout.lua", "return require('util')", "util.lua", "return 'theirs'")
	base := files("old.lua", "return require('util')", "util.lua", "return 'base'")
	source := files(
		"behaviours/a.lua", `print(require("near"), require("lib.far"), require("util"), require("other.scout"), require("other.util"),
			require("base"), require("once") == require("once"), (pcall(require, "absent")))`+idle,
		"behaviours/near.lua", "return ...", "lib/far.lua", "", "util.lua", "return 'ours'", "once.lua", "return {}")
	source.Base, source.Depends = &base, map[string]*abi.Source{"other": &other}
	r := start(t, Limits{}, source)
	const want = "near\ttrue\tours\ttheirs\ttheirs\tbase\ttrue\tfalse"
	base.FS.(fstest.MapFS)["util.lua"].Data = []byte("return 'changed'")
	if start(t, Limits{}, source).plugin.Manifest().Digest == r.plugin.Manifest().Digest {
		t.Error("the digest ignores a required file")
	}
	clear(source.FS.(fstest.MapFS))
	if r.restart(nil); r.printed() != want+"\n"+want {
		t.Errorf("two instances printed %q", r.printed())
	}
}

func TestRequireMistakes(t *testing.T) {
	for name, want := range map[string]string{
		"b":            "c.lua:1: the files require each other in a circle: b.lua -> c.lua -> b.lua",
		"broken":       "broken.lua:2: syntax error",
		"brokn":        `a.lua:1: cannot require "brokn": there is no file brokn.lua; did you mean "broken"?`,
		"b.lua":        "leave out .lua",
		"../secret":    "inside the plugin's own folder",
		"/etc/passwd":  "inside the plugin's own folder",
		"base":         "old.wasm, is not written in Lua",
		"npchost.gard": `did you mean "npchost.guard"?`,
		"othermod.x":   "listed in depends",
	} {
		source := files("a.lua", "require('"+name+"')", "b.lua", "require('c')", "c.lua", "require('b')", "broken.lua", "\n?")
		source.Base = &abi.Source{File: "old.wasm"}
		_, err := New(Options{}).Compile(source)
		wantError(t, err, want)
	}
}

func TestLineage(t *testing.T) {
	runtime := New(Options{})
	owned := func(owner string, base *abi.Source, pairs ...string) *abi.Source {
		source := files(pairs...)
		source.Owner, source.Base = owner, base
		return &source
	}
	builtins := runtime.Builtins()
	guard := &builtins[slices.IndexFunc(builtins, func(s abi.Source) bool { return s.Name == "guard" })]
	braver := owned("braver", guard, "guard.lua", `return require("base")`)
	borrower := owned("mine", nil, "a.lua", `require("theirs.util") require("b") return require("theirs.scout")`, "b.lua", idle)
	theirs := owned("theirs", nil, "behaviours/scout.lua", `return require("npchost.patrol")`, "util.lua", "return {}")
	theirs.File, borrower.Depends = "", map[string]*abi.Source{"theirs": theirs}
	named := owned("mine", guard, "dir/a.lua", `require("npchost.tree") require("npchost.alert")`+idle)
	named.Name = "guard"
	for want, source := range map[string]*abi.Source{
		"npchost/guard":                         guard,
		"mine/guard":                            named,
		"last/guard braver/guard npchost/guard": owned("last", braver, "guard.lua", `return require("base")`),
		" npchost/guard":                        owned("", nil, "a.lua", `return require("npchost.guard")`),
		"mine/a ":                               owned("mine", new(files("a.lua", idle)), "a.lua", `return require("base")`),
		"mine/a mine/b theirs/scout npchost/patrol npchost/guard": borrower,
	} {
		if got := strings.Join(must(runtime.Compile(*source)).Manifest().Lineage, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBuiltinsArePrivateCopies(t *testing.T) {
	runtime := New(Options{})
	changed := must(runtime.Compile(files("a.lua", `local guard = require("npchost.guard") guard.params.speed.default = 3 return guard`)))
	speeds := map[string]float64{}
	for _, source := range runtime.Builtins() {
		if manifest := must(runtime.Compile(source)).Manifest(); source.Name == "guard" {
			speeds["built-in"] = must(manifest.Bind(abi.Value{})).Get("speed").Number()
		}
	}
	speeds["changed"] = must(changed.Manifest().Bind(abi.Value{})).Get("speed").Number()
	if diff := cmp.Diff(map[string]float64{"built-in": 2.2, "changed": 3}, speeds); diff != "" {
		t.Error(diff)
	}
}

func TestWorldsShareAPlugin(t *testing.T) {
	plugin := start(t, Limits{}, script("", "npc.memory.n = (npc.memory.n or 0) + 1 npc:move_to(npc.home, { speed = 1 })")).plugin
	var worlds sync.WaitGroup
	for range 4 {
		worlds.Go(func() {
			r := &rig{fakeNPC: newFake(), plugin: plugin}
			r.restart(nil)
			for range 100 {
				must(0, r.tick())
			}
			if got := r.brain.Inspect().String(); got != `{"n":100}` {
				t.Error(got)
			}
		})
	}
	worlds.Wait()
}

func FuzzCompile(f *testing.F) {
	for _, c := range runaways {
		f.Add(c[0])
	}
	for line := range strings.Lines(corners) {
		f.Add(line + idle)
	}
	f.Add("local n = 0 return { params = { a = npchost.param.list({ 1 }) }, states = { a = { tick = function(npc) npc.memory[1] = { npc:path('wall'), n } end } } }")
	runtime := New(Options{Limits: Limits{Instructions: 5000, LoadInstructions: 20_000}})
	f.Fuzz(func(t *testing.T, text string) {
		plugin, err := runtime.Compile(files("a.lua", text))
		if err == nil {
			must(0, plugin.Manifest().Validate())
			var brain abi.Brain
			if brain, err = must(plugin.NewInstance(abi.InstanceOptions{})).NewBrain(nil, nil); err == nil {
				_, err = brain.Handle(newFake(), &abi.Event{Kind: abi.Tick})
			}
		}
		if err != nil && strings.Contains(err.Error(), "internal error") && !strings.Contains(text, "internal error") {
			t.Fatal(err)
		}
	})
}
