package conformance_test

import (
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
)

func idleWith(params, handlers string) string {
	return "local param = npchost.param\nreturn { params = {" + params + `}, initial = "idle", states = { idle = {` + handlers + "} } }"
}

func TestCoreChecksAndWarnings(t *testing.T) {
	const fail, warn = conformance.Failed, conformance.Warned
	for _, c := range []struct {
		name, scenario, check string
		status                conformance.Status
		words, source         string
	}{
		{"needs a player", "no-player", "faults", fail, "test.lua:2:",
			idleWith("", "enter = function(npc) npc:follow(npc:target().id) end")},
		{"needs its target to stay", "vanishing-target", "faults", fail, "test.lua:2:",
			idleWith("", "seen = function(npc) npc:set_timer(0.5) end, timer = function(npc) npc:say(npc:target().name) end")},
		{"needs a marker", "no-markers", "faults", fail, "test.lua:2:",
			idleWith("way = param.path()", "enter = function(npc) npc:move_to(npc:path(npc.params.way)[1]) end")},
		{"divides by a parameter", "lowest-parameters", "faults", fail, "set_timer",
			idleWith("rate = 2", "enter = function(npc) npc:set_timer(1 / npc.params.rate) end")},
		{"trusts a signal", "odd-signals", "robust", warn, "test.lua:2:",
			idleWith("", "signal = function(npc, name, data) npc:log(data.amount + 1) end")},
		{"counts on its id", "sighting", "travel", fail, "another id", idleWith("", `enter = function(npc) npc.memory.id = npc.id npc:set_timer(0.5, { repeating = true }) end,
			timer = function(npc) assert(npc.id == npc.memory.id, "another id") end`)},
		{"breaks on a reload", "sighting", "reload", fail, "oops", idleWith("", `reloaded = function() error("oops") end`)},
		{"too dear for a crowd", "no-player", "budget", fail, "a crowd runs out", idleWith("", "tick = function() for i = 1, 50000 do end end")},
		{"gives too many orders for a crowd", "no-player", "budget", fail, "a crowd runs out",
			idleWith("", "tick = function(npc) for i = 1, 200 do npc:stop() end end")},
		{"chatters", "no-player", "flood", warn, "at most 5 lines", idleWith("", `tick = function(npc) npc:say("Hi") end`)},
		{"plans on every tick", "no-player", "flood", warn, "at most 10 paths",
			idleWith("", "tick = function(npc) npc:move_to(npc:random_point(npc.home, 5)) end")},
		{"gives up for good", "unreachable-goals", "stuck", warn, "goal unreachable",
			idleWith("at = param.post()", "enter = function(npc) npc:move_to(npc:post(npc.params.at)) end")},
		{"never calms down", "encounter", "stuck", warn, "stays in angry",
			`return { initial = "idle", states = { idle = { seen = function() return "angry" end }, angry = {} } }`},
		{"flickers", "no-player", "flicker", warn, "at most 10 changes",
			`return { initial = "a", states = { a = { tick = function() return "b" end }, b = { tick = function() return "a" end } } }`},
		{"keeps a bounded history", "soak", "memory", conformance.Passed, "over 4 hours", idleWith("", `seen = function(npc, who)
			table.insert(npc.memory, who.name)
			if #npc.memory > 20 then table.remove(npc.memory, 1) end
		end`)},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			report := check(t, script(t, c.source), conformance.Options{Scenario: c.scenario})
			if result(t, report, c.check).Status != c.status || report.Passed != (c.status != fail) || !strings.Contains(text(report), c.words) {
				t.Errorf("want %s %s with %q:\n%s", c.status, c.check, c.words, text(report))
			}
		})
	}
}

func TestRequiredParametersGetValues(t *testing.T) {
	plugin := script(t, idleWith(`
		way = param.path({ required = true }), area = param.zone({ required = true }), door = param.post({ default = "Front" }),
		size = param.integer(nil, { required = true, min = 4.5, max = 9 }), name = param.string(nil, { required = true }),
		mood = param.choice(nil, { "glad", "sad" }, { required = true }), stops = param.list(nil, { of = "post", required = true }),
		speed = "brisk"`, `enter = function(npc)
			local p = npc.params
			npc:move_to(npc:path(p.way)[1])
			npc:face(npc:post(p.stops[1]))
			npc:say(p.name .. p.mood .. p.size .. p.speed .. npc:zone(p.area).radius .. npc:post(p.door).facing)
		end`))
	for _, scenario := range []string{"no-markers", "patrol-speed", "random-1", "comings-and-goings"} {
		if report := check(t, plugin, conformance.Options{Scenario: scenario}); !report.Passed {
			t.Error(text(report))
		}
	}
}

func TestGivenParameters(t *testing.T) {
	plugin := script(t, idleWith(`key = "none"`, `enter = function(npc) assert(npc.params.key == "brass") end`))
	options := conformance.Options{Scenario: "no-player"}
	if check(t, plugin, options).Passed {
		t.Error("it passes without the value")
	}
	options.Params = must(abi.ValueOf(map[string]string{"key": "brass"}))
	if report := check(t, plugin, options); !report.Passed {
		t.Error(text(report))
	}
}

func TestTheGamesLimitsApply(t *testing.T) {
	report := check(t, builtin(t, "guard"), conformance.Options{Scenario: "sighting", Limits: abi.Limits{Commands: 2}})
	if report.Passed || !strings.Contains(text(report), "at most 2 commands") {
		t.Error(text(report))
	}
}
