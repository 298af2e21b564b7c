package conformance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host"
)

var reachOnly = conformance.Options{Scenario: "reach"}

// eachScript runs a test for each of the model-written scripts in a folder of testdata.
func eachScript(t *testing.T, folder string, test func(t *testing.T, source string)) {
	files := must(filepath.Glob("testdata/" + folder + "/*.lua"))
	if len(files) == 0 {
		t.Fatal("there are no scripts")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".lua"), func(t *testing.T) { test(t, string(must(os.ReadFile(file)))) })
	}
}

func TestSoundPluginsPassStrictly(t *testing.T) {
	eachScript(t, "sound", func(t *testing.T, source string) {
		needsMinutes(t, "bomb", "innkeeper")
		if report := check(t, script(t, source), conformance.Options{Strict: true}); !report.Passed {
			t.Error(text(report))
		}
	})
}

// A comment marks each script's faulty line, and says what can cause the fault.
func TestAFaultyLineIsNamedAndJudgedByItsCause(t *testing.T) {
	eachScript(t, "broken", func(t *testing.T, source string) {
		needsMinutes(t, "bounty", "combination", "late-step", "low-health", "named-timer", "no-sender", "owner-gone", "storm-at-night", "third-item", "weather")
		name, failed, warned := "faults", "faults", ""
		before, _, isReal := strings.Cut(source, "-- real")
		if !isReal {
			name, failed, warned = "robust", "", "robust"
			before, _, _ = strings.Cut(source, "-- made up")
		}
		report := check(t, script(t, source), reachOnly)
		findings, place := result(t, report, name).Findings, fmt.Sprintf("test.lua:%d:", 1+strings.Count(before, "\n"))
		if with(report, conformance.Failed) != failed || with(report, conformance.Warned) != warned ||
			len(findings) != 1 || !strings.HasPrefix(findings[0].Actual, place) {
			t.Errorf("want %s to name %s\n%s", name, place, text(report))
		}
	})
}

func TestAGuestsNamesKeysAndValuesAreFound(t *testing.T) {
	needsTime(t)
	source := string(must(os.ReadFile("testdata/shop.c")))
	options := conformance.Options{Scenario: "reach", Strict: true}
	if report := check(t, cPlugin(t, source), options); !report.Passed {
		t.Error(text(report))
	}
	report := check(t, cPlugin(t, "#define FAULTY\n"+source), options)
	if with(report, conformance.Failed) != "robust" {
		t.Error(text(report))
	}
	wantAll(t, text(report), `The signal "haggle" comes to ada with {"item":"bread"}`, "divide by zero")
}

func TestAPointNeedsOnlyItsXAndZChecked(t *testing.T) {
	report := check(t, script(t, idleWith("", `signal = function(npc, _, data)
		if type(data) == "table" and type(data.x) == "number" and type(data.z) == "number" then npc:move_to(data) end
	end`)), conformance.Options{Scenario: "reach", Strict: true})
	if !report.Passed || result(t, report, "coverage").Notes != nil {
		t.Error(text(report))
	}
}

func TestWhatNeverRanIsListed(t *testing.T) {
	plugin := script(t, `return { initial = "idle", states = {
		idle = { signal = function(npc, name)
			if name == ("drowssap"):reverse() then
				npc:say("Enter.")
				return "open"
			end
		end },
		open = { enter = function(npc) npc:emit("opened") end },
	} }`)
	report := check(t, plugin, reachOnly)
	want := []string{"handlers that never ran: open.enter", "lines that never ran: test.lua:4-5, 8"}
	if got := result(t, report, "coverage"); !report.Passed || !slices.Equal(got.Notes, want) {
		t.Error(text(report))
	}
}

func TestASceneMakesAFaultRealInAnyState(t *testing.T) {
	plugin := script(t, `return { initial = "idle", states = {
		idle = { seen = function() return "busy" end },
		busy = { signal = function(npc, name, data) if name == "tax" then npc:log(data.rate * 2) end end },
	} }`)
	options := reachOnly
	if report := check(t, plugin, options); !report.Passed || with(report, conformance.Warned) != "robust" {
		t.Error(text(report))
	}
	cue := host.Cue{Time: 1, Input: host.Signal{Name: "tax", To: "ada", Data: abi.Number(3)}}
	options.Scenes = []conformance.Scene{{Name: "town.toml", Config: fieldWith(plugin, cue)}}
	if report := check(t, plugin, options); with(report, conformance.Failed) != "faults" {
		t.Error(text(report))
	}
}

func TestTheSearchForCodeIsTheSameEachTime(t *testing.T) {
	needsTime(t)
	source := string(must(os.ReadFile("testdata/broken/class.lua")))
	if first := check(t, script(t, source), reachOnly); !reflect.DeepEqual(first, check(t, script(t, source), reachOnly)) {
		t.Error(text(first))
	}
}

func TestAnEndlessExchangeNamesItsHandler(t *testing.T) {
	plugin := script(t, idleWith("", `enter = function(npc) npc:send("squad", "hello") end,
		message = function(npc, name, _, from) npc:send({ name = from.name }, name) end`))
	report := check(t, plugin, conformance.Options{Scenario: "no-player"})
	if with(report, conformance.Failed) != "budget" || strings.Contains(text(report), "in place of tick") {
		t.Error(text(report))
	}
	wantAll(t, text(report), `the message handler of the state "idle", for "hello"`)
}

func TestMemoryMustLastALongGame(t *testing.T) {
	const clock = "enter = function(npc) npc:set_timer(1, { repeating = true }) end, "
	for name, c := range map[string]struct{ handlers, failed, warned, says string }{
		"slow growth": {`seen = function(npc, who) npc.memory[who.name] = true end`, "", "", "would reach the limit after about 37 hours"},
		"a late leak": {
			clock + `timer = function(npc) if npc:time() > 17 * 60 then table.insert(npc.memory, 1) end end`, "memory", "", "reaches the limit after 108 minutes",
		},
		"a history that fills slowly": {
			`seen = function(npc, who) npc.memory[who.id % 600 + 1] = { who.name } end`, "", "", "holds at most",
		},
		"a leak for a made-up signal": {
			`signal = function(npc, name) if name == "hit" then table.insert(npc.memory, ("x"):rep(2000) .. #npc.memory) end end`, "", "robust", "reaches the limit",
		},
	} {
		t.Run(name, func(t *testing.T) {
			needsTime(t)
			report := check(t, script(t, idleWith("", c.handlers)), conformance.Options{Scenario: "soak"})
			if with(report, conformance.Failed) != c.failed || with(report, conformance.Warned) != c.warned {
				t.Error(text(report))
			}
			wantAll(t, text(report), c.says)
		})
	}
}

func TestANewVersionMustLoadTheOldOnesSaves(t *testing.T) {
	needsTime(t)
	version := func(number int, handlers string) abi.Plugin {
		return script(t, fmt.Sprintf("return { memory_version = %d, states = { idle = { %s } } }", number, handlers))
	}
	const lists = `seen = function(npc, who) npc.memory.met = npc.memory.met or {} npc.memory.met[1] = who.name end`
	options := reachOnly
	options.Against = version(2, `seen = function(npc, who) npc.memory.met = who.id end`)
	for name, c := range map[string]struct {
		newer  abi.Plugin
		failed string
	}{
		"another shape": {version(2, lists), "upgrade"},
		"a lower one":   {version(1, lists), "upgrade"},
		"converted":     {version(3, lists+`, reloaded = function(npc) npc.memory = {} end`), ""},
	} {
		if report := check(t, c.newer, options); with(report, conformance.Failed) != c.failed {
			t.Errorf("%s:\n%s", name, text(report))
		}
	}
}

func TestEveryLineOfASequenceIsReached(t *testing.T) {
	needsTime(t)
	report := check(t, script(t, string(must(os.ReadFile("testdata/sound/courier.lua")))), conformance.Options{Scenario: "reach", Strict: true})
	if coverage := result(t, report, "coverage"); !report.Passed || coverage.Detail != "1 of 1 handler and 19 of 19 lines ran" {
		t.Error(text(report))
	}
}
