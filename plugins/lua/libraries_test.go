package lua

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
)

func ticking(top, handler string) string {
	return top + " return { states = { only = { tick = function(npc) " + handler + " end } } }"
}

func warningsOf(p abi.Plugin) string { return fmt.Sprint(p.(abi.Warner).Warnings()) }

func TestALibraryMayNameWhatTheSandboxLacks(t *testing.T) {
	r := start(t, Limits{}, files("a.lua", ticking(`local lib = require("vendor.kit")`, `print(lib.double(21), lib.found) lib.now()`),
		"vendor/kit/init.lua", `
			local kit = { double = require("kit.parts.sums"), floor = require("math").floor }
			kit.found = type(jit) == "table" or debug ~= nil or pcall(require, "ffi") or _G.io or "nothing"
			function kit.now() return os.clock() end
			return kit`,
		"vendor/kit/parts/sums.lua", `return function(n) return n * 2 end`))
	wantError(t, r.tick(), "vendor/kit/init.lua:4: ", "'os' is not available in the sandbox")
	if got := r.printed(); got != "42\tnothing" {
		t.Errorf("it printed %q", got)
	}
	for _, want := range []string{"init.lua:3: this reads as nil: unknown global 'jit'", "init.lua:4: this reads as nil: 'os' is not"} {
		if got := warningsOf(r.plugin); !strings.Contains(got, want) {
			t.Errorf("the warnings are %s, without %q", got, want)
		}
	}
	_, err := New(Options{}).Compile(files("a.lua", ticking(`require("lib")`, "os.clock()"), "lib.lua", "local clock = os"))
	wantError(t, err, "a.lua:1: 'os' is not available")
}

func TestRequireTakesAFileBeforeAFolder(t *testing.T) {
	source := files("a.lua", ticking(`print(require("both"), require("folder"), require("other"), require("us.scout"), require("string").name)`, ""),
		"both.lua", `return "file"`, "both/init.lua", `return "folder"`, "folder/init.lua", `return (...)`,
		"string.lua", `return { name = require("string").upper("own") }`)
	source.Depends = map[string]*abi.Source{
		"other": new(files("init.lua", `return "top"`)),
		"us":    new(files("behaviors/scout.lua", `return "scout"`)),
	}
	if got := start(t, Limits{}, source).printed(); got != "file\tfolder\ttop\tscout\tOWN" {
		t.Errorf("it printed %q", got)
	}
}

func TestLogShowsWhatIsInATable(t *testing.T) {
	for code, want := range map[string]string{
		`npc:log({ a = 1 }, "b", nil, {})`:                                            "{ a = 1 }\tb\tnil\t{}",
		`npc:log({ 1, "two\n", [5] = true, ["a b"] = { x = 0.5 } })`:                  `{ 1, "two\n", [5] = true, ["a b"] = { x = 0.5 } }`,
		`local t = {} t.self = t npc:log(t)`:                                          "{ self = {...} }",
		`npc:log({ setmetatable({}, { __tostring = function() return "own" end }) })`: "{ own }",
		`npc:log(npc.params.list) print({})`:                                          "{ { 1 } }\ntable: 0x00000001",
	} {
		r := start(t, Limits{}, script("", code))
		if err := r.tick(); err != nil || r.printed() != want {
			t.Errorf("%s printed %q, want %q; %v", code, r.printed(), want, err)
		}
	}
	huge := start(t, Limits{}, script("local t = {} for i = 1, 300 do t[i] = {} for j = 1, 300 do t[i][j] = t[i - 1] or j end end", "npc:log(t[300])"))
	if err := huge.tick(); err != nil || len(huge.printed()) > 2*abi.MaxTextBytes {
		t.Errorf("a huge table printed %d bytes; %v", len(huge.printed()), err)
	}
}

func TestAnIgnoredArgumentIsAWarning(t *testing.T) {
	for code, want := range map[string]string{
		`npc:path_length(npc.home, npc.home)`:             "a.lua:1: npc:path_length(point) ignores any further argument, and this call gives 2",
		`npc:stop(true)`:                                  "npc:stop() ignores",
		`npc:say("a", nil, 3)`:                            "npc:say(text, options) ignores",
		`npchost.distance(npc.home, npc.home, true)`:      "npchost.distance(a, b) ignores",
		`npc:say("a", { seconds = 1 }) npc:log(1, 2, 3)`:  "[]",
		`local npchost = {} npchost.distance(1, 2, 3, 4)`: "[]",
	} {
		if got := warningsOf(start(t, Limits{}, script("", code)).plugin); !strings.Contains(got, want) {
			t.Errorf("%s: the warnings are %s, want %s", code, got, want)
		}
	}
	named := start(t, Limits{}, files("a.lua", "return { states = { a = {} }, signals = {\nhit = function(npc, data) end } }"))
	if got := warningsOf(named.plugin); !strings.Contains(got, "a.lua:2: data gets the name") {
		t.Errorf("the warnings are %s", got)
	}
	for _, source := range New(Options{}).Builtins() {
		if got := warningsOf(must(New(Options{}).Compile(source))); got != "[]" {
			t.Error(got)
		}
	}
}

func TestAFaultInALibraryNamesTheAuthorsLine(t *testing.T) {
	const tree = "local tree = require('npchost.tree')\nreturn tree.behaviour({\nroot = tree.sequence({\n%s,\n}) })"
	for _, text := range []string{
		fmt.Sprintf(tree, "tree.walk({ x = 1, z = 1 }, function() return { sped = 3 } end)"),
		fmt.Sprintf(tree, "tree.say(function() return {} end)"),
		"local pause = require('npchost.pause')\n\nreturn { states = { a = { enter = function(npc)\npause.start(npc) end } } }",
		"local pause = require('npchost.pause')\n\n\nreturn { states = { a = { enter = function(npc) return pause.start(npc) end } } }",
		"\n\n\nreturn { states = { a = { enter = require('npchost.pause').start } } }",
	} {
		r := start(t, Limits{}, files("a.lua", text))
		_, err := r.brain.Handle(r.fakeNPC, &abi.Event{Kind: abi.Enter})
		wantError(t, err, "a.lua:4: ", "(in builtin/lib/")
	}
	for _, text := range []string{
		fmt.Sprintf(tree, "tree.walk({ x = 1, z = 1 }, { sped = 3 })"),
		fmt.Sprintf(tree, "tree.walk({ x = 1, z = 1 }, { speed = 'fast' })"),
		fmt.Sprintf(tree, "tree.walk({ x = '1', z = 1 })"),
		fmt.Sprintf(tree, "tree.wait(-1)"),
		"local tree = require('npchost.tree')\n\n\nreturn tree.behaviour({ root = tree.wait(1), hlep = '' })",
		"local hunter = require('npchost.hunter')\n\n\nreturn hunter.behaviour({})",
	} {
		_, err := New(Options{}).Compile(files("a.lua", text))
		wantError(t, err, "a.lua:4: ")
	}
}

func TestATreeWalksWithEveryOptionOfAMove(t *testing.T) {
	listed := func(err error) []string {
		_, options, _ := strings.Cut(fmt.Sprint(err), "the options are ")
		return strings.Split(options, ", ")
	}
	_, refused := New(Options{}).Compile(script("require('npchost.tree').walk({ x = 1, z = 1 }, { qqqqqqqq = 1 })", ""))
	inTree, inMove := listed(refused), listed(start(t, Limits{}, script("", "npc:move_to(npc.home, { qqqqqqqq = 1 })")).tick())
	if slices.Sort(inMove); !slices.Equal(inTree, inMove) {
		t.Errorf("MOVE_OPTIONS in builtin/lib/tree.lua has %q, and move_to takes %q", inTree, inMove)
	}
}

func TestAnExtensionsMisspeltStateIsAWarning(t *testing.T) {
	for states, want := range map[string]string{
		"notise = {}": `a.lua:2: this adds a state "notise"; did you mean the base's "notice"?`,
		"notice = { heard = function() return 'notices' end }, notices = {}, asleep = {}": "[]",
	} {
		source := files("a.lua", "return npchost.extend(require('npchost.guard'), { states = {\n"+states+" } })")
		if got := warningsOf(must(New(Options{}).Compile(source))); !strings.Contains(got, want) {
			t.Errorf("%s: the warnings are %s", states, got)
		}
	}
}
