package host_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/plugins/lua"
)

// compiled makes a plugin from the text of a.lua, and perhaps that of lib.lua.
func compiled(t testing.TB, texts ...string) abi.Plugin {
	t.Helper()
	files := fstest.MapFS{}
	for i, text := range texts {
		files[[]string{"a.lua", "lib.lua"}[i]] = &fstest.MapFile{Data: []byte(text)}
	}
	plugin, err := lua.New(lua.Options{}).Compile(abi.Source{FS: files, File: "a.lua"})
	if err != nil {
		t.Fatal(err)
	}
	return plugin
}

func errand(plugin abi.Plugin) host.Config {
	return host.Config{
		Level: field(12), TickRate: 10, Library: host.Plugins{"test": plugin},
		NPCs:    []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(1.5, 1.5)}},
		Markers: []abi.Marker{{Kind: abi.Path, ID: "round", Points: []geom.Vec3{geom.XZ(3.7, 1.5), geom.XZ(3.7, 3.7)}}},
	}
}

func inState(handlers string) string {
	return `return { initial = "a", states = { done = {}, a = { ` + handlers + ` } } }`
}

func (r *run) wantLog(want string) {
	r.t.Helper()
	var lines []string
	for _, e := range r.events {
		switch e.Kind {
		case host.EventLog:
			lines = append(lines, fmt.Sprint(e.Tick, " ", strings.ReplaceAll(e.Text, "\t", " ")))
		case host.EventFault:
			lines = append(lines, fmt.Sprint(e.Tick, " fault"))
		case host.EventState:
			lines = append(lines, fmt.Sprintf("%d [%s]", e.Tick, e.State))
		}
	}
	if got := strings.Join(lines, "; "); got != want {
		r.t.Errorf("got  %s\nwant %s\n%s", got, want, r.story(host.EventFault))
	}
}

func TestSequencesGoOnAcrossASaveAtEveryTick(t *testing.T) {
	signal := func(name string) []host.Input { return []host.Input{host.Signal{Name: name, Data: abi.Number(7)}} }
	for name, c := range map[string]struct {
		script string
		plot   plot
		want   string
	}{
		"a round": {inState(`enter = function() print("enter") end, exit = function() print("exit") end, run = function(npc)
			for i, stop in ipairs(npc:path("round")) do print(i, npc:walk(stop)) npc:wait(0.5) end
			print(npc:wait_for("signal", "go", { timeout = 1 })) return "done" end`), nil,
			"1 [a]; 1 enter; 11 1 true; 26 2 true; 41 nil; 41 exit; 41 [done]"},
		"rounding never adds up": {inState(`run = function(npc) for _ = 1, 8 do npc:wait(0.25) end print("end") end`), nil, "1 [a]; 21 end"},
		"other events go to handlers": {inState(`signal = function(_, name) print("handler", name) end, timer = function(_, name) print("timer", name) end,
			run = function(npc) npc:set_timer(0.4, "mine") local e = npc:wait_for("signal", "go", { timeout = 1 }) print(e.name, e.data, e.from) npc:wait(2) print("end") end`),
			plot{3: signal("stay"), 7: signal("go"), 8: signal("go")}, "1 [a]; 3 handler stay; 5 timer mine; 7 go 7 nil; 8 handler go; 27 end"},
		"a timer of its own": {inState(`run = function(npc) npc:set_timer(0.3, "x") print(npc:wait_for("timer", { timeout = 1 }).name, npc:wait_for("timer", { timeout = 1 })) end`),
			nil, "1 [a]; 14 x nil"},
		"a walk fails": {inState(`run = function(npc) npc:follow(99) print(npc:wait_for("blocked").reason) end`), nil, "1 [a]; 1 unreachable"},
		"a handler replaces a walk": {inState(`signals = { stop = function(npc) npc:stop() end, move = function(npc) npc:move_to(npc.home) end, say = function(npc) npc:say("!") end },
			arrived = function() print("arrived") end, run = function(npc) for _ = 1, 2 do print(npc:walk({ x = 9, z = 9 })) end end`),
			plot{2: signal("say"), 3: signal("stop"), 5: signal("move")}, "1 [a]; 3 false replaced; 5 false replaced; 9 arrived"},
		"a handler replaces an action": {inState(`signal = function(npc) npc:act("duck") end, acted = function(_, name) print(name) end,
			run = function(npc) print(npc:perform("bow", { seconds = 0.5 })) print(npc:perform("bow")) end`),
			plot{8: signal("hit")}, "1 [a]; 6 true; 8 false replaced; 18 duck"},
		"a handler leaves": {inState(`signal = function(npc) npc:stop() return "done" end, run = function(npc) npc:walk({ x = 9, z = 9 }) print("never") end`),
			plot{3: signal("x")}, "1 [a]; 3 [done]"},
		"enter leaves": {inState(`enter = function() return "done" end, run = function() print("never") end`), nil, "1 [a]; 1 [done]"},
		"restarts": {inState(`signal = function() return npchost.restart end, run = function(npc) npc:wait(2) print("end") return npchost.restart end`),
			plot{6: signal("x")}, "1 [a]; 6 [a]; 26 end; 26 [a]"},
		"its own fault starts it again": {inState(`timer = function(npc) npc:set_timer(1) end, run = function(npc) npc:set_timer(1) npc:wait(0.2) error("no") end`),
			nil, "1 [a]; 3 fault; 23 [a]; 25 fault"},
		"another's fault does not": {inState(`timer = function() error("no") end, run = function(npc) npc:set_timer(0.2) npc:wait_for("signal") print("end") end`),
			plot{30: signal("x")}, "1 [a]; 3 fault; 30 end"},
		"a fault is undone": {inState(`run = function(npc) local n, t = 0, { 0 } local function up() n = n + 1 end
			while true do local e = npc:wait_for("signal") up() t[1] = t[1] + 1 assert(e.name == "good") print(n, t[1]) end end`),
			plot{2: signal("good"), 3: signal("bad"), 30: signal("good")}, "1 [a]; 2 1 1; 3 fault; 30 2 2"},
		"a handler changes what it loops over": {inState(`signal = function(npc) local set = npc.memory.set for k in pairs(set) do if k.n < 3 then set[k] = nil end end set[{ n = 4 }] = true end,
			run = function(npc) npc.memory.set = {} for n = 1, 3 do npc.memory.set[{ n = n }] = true end for k in pairs(npc.memory.set) do print(k.n) npc:wait(1) end end`),
			plot{15: signal("x")}, "1 [a]; 1 1; 11 2; 21 3; 31 4"},
		"on both sides of extend": {`local base = { timers = { x = function() print("base x") end }, states = { a = { run = function(npc) npc:set_timer(0.5, "x") npc:wait(0.2) print("base") end } } }
			return npchost.extend(npchost.extend(base, { states = { a = { run = function(npc) npc:set_timer(1, "x") print("first", npc:wait_for("timer", "x").name) end } } }),
				{ states = { a = { enter = function(npc) npc:set_timer(2, "y") end, run = function(npc) npc:wait(0.1) print("second", npc:wait_for("timer").name) end } } })`,
			nil, "1 [a]; 3 base; 6 base x; 13 first x; 21 second y"},
		"an extension's timer is not the base's": {`return npchost.extend({ states = { a = { run = function(npc) print(npc:wait_for("timer", { timeout = 1 })) end } } },
			{ states = { a = { enter = function(npc) npc:set_timer(0.2) end, timer = function() print("own") end } } })`, nil, "1 [a]; 3 own; 11 nil"},
		"replaced by an extension": {`return npchost.extend({ states = { a = { run = function() print("base") end } } },
			{ replace = { states = { a = { run = function(npc) npc:wait(1) print("mine") end } } } })`, nil, "1 [a]; 11 mine"},
	} {
		t.Run(name, func(t *testing.T) { playWithSaves(t, errand(compiled(t, c.script)), c.plot, 42).wantLog(c.want) })
	}
}

func TestASequenceStartsAgainOnlyIfItsCodeHasChanged(t *testing.T) {
	const lib = `local lib = { word = "old" } function lib.pause(npc) npc:wait(1) end function lib.other() end return lib`
	const script = `local lib = require("lib") local LIST, TAIL, HEAD = { "one" }, "", ""
		return { params = { n = 1 }, initial = "a", states = { b = {}, a = { run = function(npc)
			local function tell(text) print(text .. TAIL, lib.word, npc.params.n) end
			for _, text in ipairs(LIST) do lib.pause(npc) tell(HEAD .. text) end
		end } } }`
	const again, changed = `5 starts the state "a" again, because `, "the code that its sequence waits in has changed; 5 [a]"
	for _, c := range []struct{ old, now, want string }{
		{"", "", "11 one old 1"},
		{"for _, text", "-- A comment.\n\n  for _,text", "11 one old 1"},
		{`"one"`, `'one', "two"`, "11 one old 1; 21 two old 1"},
		{`"old"`, `"new"`, "11 one new 1"},
		{"n = 1", "n = 2", "11 one old 2"},
		{"b = {}", "b = { run = function(npc) npc:wait(1) end }", "11 one old 1"},
		{"other()", "other(x)", "11 one old 1"},
		{`"", ""`, `"", "-"`, "11 -one old 1"},
		{`"", ""`, `"?", ""`, again + changed + "; 15 one? old 1"},
		{"HEAD .. text", "text .. '!'", again + changed + "; 15 one! old 1"},
		{"print(text", "print(0", again + changed + "; 15 0 old 1"},
		{"wait(1)", "wait(2)", again + changed + "; 25 one old 1"},
		{script, inState(`enter = function() print("enter") end`), again + changed + "; 5 enter"},
		{"initial", "memory_version = 2, initial", again + "its sequence may hold memory of the old shape; 5 [a]; 15 one old 1"},
	} {
		before, after := compiled(t, script, lib), compiled(t, strings.Replace(script, c.old, c.now, 1), strings.Replace(lib, c.old, c.now, 1))
		r := start(t, errand(before)).until(4)
		restore(t, errand(after), must(r.Save())).until(30).wantLog(c.want)
		r.events = nil
		r.step(host.Reload{Behaviour: "test", Plugin: after})
		r.until(30).wantLog(c.want)
	}
}

func TestNewCodeRunsASequenceThatHasNotRun(t *testing.T) {
	reload := func(handlers string) []host.Input {
		return []host.Input{host.Reload{Behaviour: "test", Plugin: compiled(t, inState(handlers))}}
	}
	r := start(t, errand(compiled(t, inState("")))).until(2)
	r.step(reload(`run = function() print("once") end`)...)
	r.step(reload(`run = function() print("twice") end`)...)
	r.until(9).wantLog(`1 [a]; 3 starts the state "a" again, because it has a sequence that has not run; 3 [a]; 3 once`)
}

func TestAMendedSequenceIsNotWokenByTheTimerThatItFailedOn(t *testing.T) {
	const script = `run = function(npc) npc:wait(1) npc:nonsense() end`
	r := start(t, errand(compiled(t, inState(script)))).until(12)
	r.step(host.Reload{Behaviour: "test", Plugin: compiled(t, inState(strings.Replace(script, "npc:nonsense()", "print('end')", 1)))})
	r.until(30).wantLog(`1 [a]; 11 fault; 13 starts the state "a" again, because the code that its sequence waits in has changed; 13 [a]; 23 end`)
}

func TestTheInspectorShowsWhereASequenceWaits(t *testing.T) {
	r := start(t, errand(compiled(t, "local lib = require('lib')\n"+inState("run = function(npc)\nlib.pause(npc) end"),
		"return { pause = function(npc)\n\nnpc:wait(1) end }"))).until(2)
	if got := must(r.Inspect("npc")).Sequence; !slices.Equal(got, []string{"lib.lua:3: in function 'pause'", "a.lua:3: in function 'run'"}) {
		t.Errorf("it waits at %q", got)
	}
	if got := must(r.until(11).Inspect("npc")).Sequence; got != nil {
		t.Errorf("after its end it waits at %q", got)
	}
}

func TestTenThousandWaitInSequencesForLittleMoreThanOnTimers(t *testing.T) {
	const crowd = 10_000
	bytesEach := func(script string) int {
		config := errand(compiled(t, script))
		config.Level, config.NPCs = field(100), nil
		for i := range crowd {
			config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprint("npc", i), Behaviour: "test", At: geom.XZ(float64(i%100)+0.5, float64(i/100)+0.5)})
		}
		before := heapBytes()
		r := start(t, config).until(3)
		r.step(host.Player{Name: "hero", At: geom.XZ(50, 50)}, host.Noise{At: geom.XZ(20, 20), Range: 10}, host.Signal{Name: "news"})
		if usage := r.until(20).Usage()[0]; usage.Calls != crowd || r.count(host.EventSeen) == 0 {
			t.Errorf("%d NPCs made %d calls", crowd, usage.Calls)
		}
		r.events = nil
		return int(heapBytes()-before) / crowd
	}
	timer := bytesEach(inState(`enter = function(npc) npc:set_timer(100) end, timer = function() end`))
	sequence := bytesEach(`local function rest(npc, seconds) npc:wait(seconds) end ` +
		inState(`run = function(npc) for i, stop in ipairs(npc:path("round")) do rest(npc, 100.5 + i) npc:walk(stop) end end`))
	if t.Logf("%d bytes each on a timer, and %d in a sequence", timer, sequence); sequence > timer+1024 {
		t.Error("that is more than 1 KB more")
	}
}

func TestNoWaitIsLostToAnImportOrASuspension(t *testing.T) {
	for wait, want := range map[string]string{
		`npc:walk({ x = 9, z = 9 })`: "false unreachable", `npc:perform("bow")`: "true", `npc:wait(1)`: "", `npc:wait_for("seen", { timeout = 1 })`: "nil",
	} {
		config := errand(compiled(t, inState("run = function(npc) print("+wait+") end")))
		r := start(t, config).until(3)
		config.Level, config.NPCs = field(14), nil
		other := start(t, config)
		other.step(host.Import{NPC: must(r.Export("npc")), At: geom.XZ(2, 2)})
		if got := other.until(60).story(logs...); len(got) != 1 || !strings.HasSuffix(got[0], strings.TrimSpace("log "+want)) {
			t.Errorf("after an import %s logs %q", wait, got)
		}
		r.step(host.Suspend{Name: "npc"})
		r.until(100).want(logs)
		r.step(host.Resume{Name: "npc"})
		if got := r.until(160).story(logs...); len(got) != 1 {
			t.Errorf("after a suspension %s logs %q", wait, got)
		}
	}
}
