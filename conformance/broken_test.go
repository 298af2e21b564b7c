package conformance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
)

func TestAnEndlessLoopPassesNothingThatItStopped(t *testing.T) {
	needsMinutes(t)
	report := check(t, script(t, `return { initial = "a", states = { a = { seen = function() while true do end end }, b = {} } }`), conformance.Options{})
	if with(report, conformance.Failed) != "faults budget" || with(report, conformance.Passed) != "load robust coverage" || with(report, conformance.Warned) != "" {
		t.Fatal(text(report))
	}
	faulted := 0
	for _, finding := range result(t, report, "faults").Findings {
		faulted += 1 + len(finding.Also)
	}
	wantAll(t, text(report), fmt.Sprintf("FAIL  faults      in %d of 95 scenarios", faulted))
	if got := strings.Count(text(report), "look for an endless loop"); got != 1 {
		t.Errorf("the fault is shown %d times", got)
	}
}

func TestAFaultIsNotBlamedOnTheGuardsRules(t *testing.T) {
	needsMinutes(t)
	report := check(t, script(t, `local guard = require("npchost.guard")
		guard.states.chase.enter = function() error("oops") end
		return guard`), conformance.Options{})
	findings := result(t, report, "guard").Findings
	if len(findings) != 1 || !strings.Contains(findings[0].Rule, "Mend the fault") || strings.Contains(text(report), "on purpose") {
		t.Error(text(report))
	}
}

func TestAGuardThatLooksAsideAsItWalksDiffers(t *testing.T) {
	report := check(t, script(t, `local guard = require("npchost.guard")
		guard.states.give_up.enter = function(npc)
			npc:move_to(npc.memory.last, { speed = npc.params.speed, arrive_radius = npc.params.arrive_radius, face = npc.home })
		end
		return guard`), conformance.Options{})
	wantAll(t, text(report), "give_up.enter", "with the option face")
}

// Beside another plugin it has its own defaults, which no other run of a rule gives it.
func TestAFaultInAComparisonCounts(t *testing.T) {
	plugin := script(t, `local guard = require("npchost.guard")
		local enter = guard.states.chase.enter
		guard.params.give_up_time.default = 4
		guard.states.chase.enter = function(npc) assert(npc.params.give_up_time == 3) return enter(npc) end
		return guard`)
	options := conformance.Options{Scenario: "sighting"}
	if report := check(t, plugin, options); !report.Passed {
		t.Fatal(text(report))
	}
	options.Against = plugin
	if report := check(t, plugin, options); with(report, conformance.Failed) != "faults" {
		t.Error(text(report))
	}
}

func TestABudgetIsToldByWhatACallSpentAndNotByItsWords(t *testing.T) {
	for handler, want := range map[string]string{
		`error("I used up its budget")`:                              "faults",
		`while true do end`:                                          "faults budget",
		`while true do npc:line_of_sight({ x = 20, z = 20 }) end`:    "faults budget",
		`for i = 1, 5000 do npc:path_length({ x = 20, z = 20 }) end`: "faults budget",
	} {
		report := check(t, script(t, idleWith("", "seen = function(npc) "+handler+" end")), conformance.Options{Scenario: "encounter"})
		if with(report, conformance.Failed) != want {
			t.Errorf("%s: want %q to fail:\n%s", handler, want, text(report))
		}
	}
}

func TestAnEndlessLoopInAGuestSpendsItsBudget(t *testing.T) {
	report := check(t, cVariant(t, "memory.failures = 0;\n  return walk(event);", "for (volatile int i = 0;; i = 1) {}"), conformance.Options{Scenario: "sighting", Profile: "none"})
	if with(report, conformance.Failed) != "faults budget" {
		t.Error(text(report))
	}
}

// The bursts are too short to show in the mean over a scenario.
func TestASpentShareFailsThoughItIsNoFault(t *testing.T) {
	const burst = `function(npc) for i = 1, npc:time() > 5 and 30 or 0 do npc:set_timer(0.1, "t" .. i) end end`
	const work = `timer = function(npc) for i = 1, 20000 do end end, `
	limits := abi.Limits{TickCalls: 0.2, TickShare: 0.02, Timers: 32}
	for _, c := range []struct{ handlers, scenario, want string }{
		{work + "seen = " + burst, "soak", "budget"}, {work + "reloaded = " + burst, "encounter", "reload"},
	} {
		report := check(t, script(t, idleWith("", c.handlers)), conformance.Options{Scenario: c.scenario, Limits: limits})
		if with(report, conformance.Failed) != c.want || !strings.Contains(text(report), "events have to wait") {
			t.Errorf("want %q to fail:\n%s", c.want, text(report))
		}
	}
}

func TestMemoryThatCannotBeSavedFails(t *testing.T) {
	plugin := script(t, idleWith("", "seen = function(npc) npc.memory.f = function() end end"))
	restore := result(t, check(t, plugin, conformance.Options{Scenario: "encounter"}), "restore")
	if restore.Status != conformance.Failed || !strings.HasPrefix(restore.Findings[0].Actual, `npc "ada": memory.f cannot be saved`) {
		t.Errorf("got %+v", restore)
	}
}

func TestAFloodOfEventsIsCutShort(t *testing.T) {
	for handler, passes := range map[string]bool{
		`for i = 1, 250 do npc:emit("a") end`: false, `npc:emit("a", long)`: false, `npc:emit("a", 1) npc:log("b")`: true,
	} {
		plugin := script(t, `local long = ("x"):rep(3000) `+idleWith("", "tick = function(npc) "+handler+" end"))
		report := check(t, plugin, conformance.Options{Scenario: "no-player"})
		if report.Passed != passes || !passes && !strings.Contains(result(t, report, "budget").Findings[0].Expected, "events") {
			t.Errorf("%s:\n%s", handler, text(report))
		}
	}
}

func TestAScriptThatIsNeverCalledIsNotCalledNative(t *testing.T) {
	got := text(check(t, script(t, idleWith("", "")), conformance.Options{Scenario: "encounter"}))
	if strings.Contains(got, "native") || strings.Count(got, "not metered") != 1 { // the reference is
		t.Error(got)
	}
}

func TestTheHeadlineSaysWhatWasPassed(t *testing.T) {
	var got []string
	for _, name := range []string{"guard", "roam", "idle"} {
		got = append(got, check(t, builtin(t, name), conformance.Options{Scenario: "sighting"}).Headline())
	}
	const alone = ", in the scenario sighting alone"
	if want := []string{"passes with the profile guard" + alone, "passes with the profile alert" + alone, "passes" + alone}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
