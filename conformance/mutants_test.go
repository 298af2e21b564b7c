package conformance_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
)

// mutant is a real guard with one mistake. It must fail some checks in a
// scenario, with a finding that has all of some words.
type mutant struct {
	name, check, scenario string
	words, edits          []string
}

func mutate(name, check, scenario, words string, edits ...string) mutant {
	return mutant{name, check, scenario, strings.Split(words, "|"), edits}
}

var luaMutants = []mutant{
	mutate("no notice", "guard", "sighting", "leads to notice|enters notice on tick 60|enters chase on tick 60",
		"pick(npc)\n  return \"notice\"", "pick(npc)\n  return \"chase\""),
	mutate("fixed notice_time", "guard", "notice-time", "exactly notice_time|after 78 ticks|after 30 ticks",
		"set_timer(npc.params.notice_time)", "set_timer(0.5)"),
	mutate("fixed give_up_time", "guard", "give-up-time", "exactly give_up_time|give_up on tick 192",
		"set_timer(params.give_up_time)", "set_timer(3)"),
	mutate("fixed look_time", "guard", "look-time", "over look_time|patrol on tick 343",
		"set_timer(npc.params.look_time)", "set_timer(2)"),
	mutate("fixed chase_speed", "guard", "chase-speed", "at chase_speed|0.058 m a tick|0.100 m a tick",
		"{ speed = params.chase_speed, arrive", "{ speed = 6, arrive"),
	mutate("fixed catch_distance", "guard", "catch-distance", "emits caught|on tick 135",
		"local reach = npc.params.catch_distance", "local reach = 0.8"),
	mutate("count not cancelled", "guard", "thin-cover", "a sighting cancels|stays in chase|enters give_up on tick 181",
		"npc:cancel_timer()\n    npc:follow", "npc:follow"),
	mutate("count from entering chase", "guard", "follow", "after losing sight|stays in chase|enters give_up on tick 120",
		"npc:cancel_timer()\n    npc:follow", "npc:set_timer(params.give_up_time)\n    npc:follow"),
	mutate("restarts the route", "guard", "patrol-resume", "points in order|toward (13.",
		"npc.memory.passed or 0", "0"),
	mutate("ignores start_index", "guard", "patrol-start-index", "points in order|in patrol at",
		"(params.start_index + npc.memory.passed)", "npc.memory.passed"),
	mutate("runs off the path", "faults", "patrol-loop", "guard.lua:|move_to",
		" % #path + 1]", " + 1]"),
	mutate("no jitter", "guard", "patrol-jitter", "with its pauses|standing",
		"params.move_delay_jitter * npc:random()", "params.move_delay_jitter / 2"),
	mutate("draws without jitter", "guard", "patrol-retuned", "with its pauses",
		"if params.move_delay_jitter > 0 then", "if true then"),
	mutate("waits at an unreachable point", "guard", "patrol-skip", "points in order|standing",
		"if memory.failures < #path then return walk(npc) end", ""),
	mutate("ignores a shove", "guard", "home", "holds its home|standing",
		`name == "shoved"`, `name == "pushed"`),
	mutate("forgets its facing", "guard", "home", "leads to notice|stays in patrol",
		"if not path then\n      npc:face(npc.home_facing)", "if not path then"),
	mutate("always hostile", "guard", "not-hostile", "stays in patrol|enters notice on tick 120",
		"if not npc.params.hostile then return end\n  remember", "remember"),
	mutate("walks on in notice", "guard", "notice-stops", "stands still|moving", "npc:stop()", ""),
	mutate("does not turn in notice", "guard", "noise-then-sight", "enters chase on tick 90|enters give_up on tick 90",
		"npc:stop()\n    npc:face(npc.memory.last)", "npc:stop()"),
	mutate("needs sight at the end of notice", "guard", "glimpse", "if it saw anyone|enters give_up on tick 90",
		`npc.memory.sighted or npc.memory.quarry`, `npc.memory.quarry`),
	mutate("remembers an old sighting", "guard", "second-alert", "enters give_up on tick 330|enters chase on tick 330",
		"npc.memory.sighted = nil", ""),
	mutate("a noise outweighs a sighting", "guard", "noise-after-sighting", "last known position",
		"if npc.memory.sighted then return end", ""),
	mutate("takes the furthest", "guard", "two-targets", "follows its target",
		"local target = npc:target()", "local all = npc:perceived()\n  local target = all[#all]"),
	mutate("no release margin", "guard", "catch-again", "once for each approach|on tick 266",
		"release = reach + 0.5", "release = reach"),
	mutate("catches through walls", "guard", "catch-through-wall", "emits nothing more|emits caught", ", needs_line = true", ""),
	mutate("no report on losing sight", "guard", "reports", "sends its squad|on tick 151|nothing more",
		"remember(npc, target)\n    npc:send(\"squad\", \"sighting\", npc.memory.last)", "remember(npc, target)"),
	mutate("heeds any message", "guard", "stray-messages", "stays in patrol|enters notice on tick 31", `name == "sighting" and `, ""),
	mutate("trusts a report", "faults", "stray-messages", "alert.lua:", `type(data) == "table"`, "true"),
	mutate("looks the wrong way", "guard", "look-around", "on a sighting|chase on tick 164", "npc:turn(360", "npc:turn(-360"),
	mutate("never leaves an unreachable place", "guard", "unreachable-last-position", "patrol on tick 421|stays in give_up",
		"blocked = look_around,", ""),
	mutate("notices again in give_up", "guard", "sighting-in-give-up", "enters chase on tick 180|enters notice on tick 180",
		"pick(npc)\n      return \"chase\"", "pick(npc)\n      return \"notice\""),
	mutate("old look runs on", "guard", "noise-in-give-up", "patrol on tick 451|patrol on tick 249",
		"remember(npc, place)\n  npc:cancel_timer()", "remember(npc, place)"),
	mutate("walks its path at its own height", "guard", "floors-patrol", "points in order", "npc:move_to(point,", "npc:move_to({ x = point.x, z = point.z },"),
	mutate("walks its path upstairs", "guard", "floors-patrol", "points in order", "npc:move_to(point,", "npc:move_to({ x = point.x, y = 3, z = point.z },"),
	mutate("has its home on the ground", "guard", "floors-home", "holds its home", "npc:move_to(npc.home,", "npc:move_to({ x = npc.home.x, y = 0, z = npc.home.z },"),
	mutate("forgets a noise's height", "guard", "floors-noise", "last known position", "y = place.y, ", ""),
	mutate("takes every noise to be upstairs", "guard", "floors-noise", "last known position", "y = place.y, ", "y = 3, "),
	mutate("ignores a report's height", "guard", "floors-report", "last known position", "y = y or 0", "y = 0"),
	mutate("ignores the height in a list", "guard", "floors-report", "last known position", "x, y, z = data[1], data[2], data[3]", "x, z = data[1], data[3]"),
	mutate("reports no height", "guard", "floors-chase", "sends its squad", "npc.memory.last)\n    pursue", "{ x = npc.memory.last.x, z = npc.memory.last.z })\n    pursue"),
	mutate("misspelt parameter", "parameters", "sighting", `no parameter "hostile"`,
		"hostile = param", "angry = param", "npc.params.hostile then return end\n  pick", "npc.params.angry then return end\n  pick",
		"npc.params.hostile then", "npc.params.angry then"),
	mutate("narrow parameter", "parameters", "sighting", `"look_time": 3600 is above the maximum of 10`,
		"param.range(2, 0, 3600", "param.range(2, 0, 10"),
	mutate("counts in an upvalue", "faults", "patrol-loop", "laps",
		"local RETRY_SECONDS = 1", "local RETRY_SECONDS, laps = 1, 0", "      memory.failures = 0\n      if not", "      laps = laps + 1\n      if not"),
	mutate("remembers everyone", "memory", "soak", "the limit after",
		"npc.memory.sighted = true", "npc.memory.sighted = true\n    npc.memory[target.name] = target"),
	mutate("keeps a function", "restore", "sighting", "resume",
		"npc.memory.failures = 0", "npc.memory.failures, npc.memory.resume = 0, function() walk(npc) end"),
	mutate("searches for ever", "budget", "patrol-shut-in", "used up its budget",
		"memory.failures = 0\n    else", "while memory.failures > 0 do end\n    else"),
}

var cMutants = []mutant{
	mutate("no notice", "guard", "sighting", "leads to notice|enters chase on tick 60", "pick();\n  return NOTICE;", "pick();\n  return CHASE;"),
	mutate("counts ticks", "guard", "slow-ticks", "exactly notice_time|after 10 ticks|after 30 ticks",
		"set_timer(params.notice_time);", "memory.failures = 0;", ".timer = notice_timer", ".tick = notice_timer",
		"{ return memory.sighted ?", "{ return memory.failures++ < params.notice_time * 60 ? NPC_STAY : memory.sighted ?"),
	mutate("a report resets the count", "guard", "report-in-chase", "give_up on tick 300|stays in chase",
		"take_lead(event)) move_to_last(params.chase_speed);", "take_lead(event)) pursue();"),
	mutate("switches to a nearer target", "guard", "keeps-target", "follows its target", "if (memory.quarry) return NPC_STAY;", ""),
	mutate("loses anyone", "guard", "bystander-leaves", "follows its target|in chase at",
		"if (event->entity.id != memory.quarry) return false;", ""),
	mutate("runs in give_up", "guard", "search-speed", "In give_up it walks|0.052 m a tick|0.100 m a tick",
		"move_to_last(params.speed)", "move_to_last(params.chase_speed)"),
	mutate("half a turn", "guard", "look-all-round", "chase on tick 215|enters patrol", "npc_turn(360,", "npc_turn(180,"),
	mutate("state in a global", "reload restore", "patrol-loop", "none in globals",
		"// ---- Shared steps ----", "static uint64_t passed;\n", "+ memory.passed", "+ passed",
		"memory.passed++;\n  memory.failures = 0;", "passed++;"),
	mutate("parameters cached in a global", "leaks", "random-1", "as they do with one each",
		"static int walk(const npc_event *event) {", "static double pace;\nstatic int walk(const npc_event *event) {\n  if (!pace) pace = params.speed;",
		"path.point, (npc_move){.speed = params.speed", "path.point, (npc_move){.speed = pace"),
	mutate("never frees", "memory", "soak", "the plugin holds",
		"static void report(void) {", `static void report(void) {
  static unsigned used;
  if ((used += 2000) > 65536) used = 0, __builtin_wasm_memory_grow(0, 1);`),
	mutate("divides by no points", "faults", "home", "divide by zero",
		"(uint64_t)params.start_index + memory.passed", "((uint64_t)params.start_index + memory.passed) % point_count()"),
}

func (m mutant) test(t *testing.T, plugin abi.Plugin) {
	report := check(t, plugin, conformance.Options{Scenario: m.scenario})
	failed := strings.Fields(with(report, conformance.Failed))
	for name := range strings.FieldsSeq(m.check) {
		if report.Passed || !slices.Contains(failed, name) {
			t.Fatalf("it does not fail %s:\n%s", name, text(report))
		}
		f := result(t, report, name).Findings[0]
		for _, word := range m.words {
			if !strings.Contains(f.Rule+"\n"+f.Expected+"\n"+f.Actual, word) {
				t.Errorf("the finding lacks %q:\n%s", word, text(report))
			}
		}
	}
	if m.check == "guard" && len(failed) > 1 {
		t.Errorf("a mistake of behaviour fails other checks too:\n%s", text(report))
	}
}

func TestLuaMutantsFailForTheirOwnReasons(t *testing.T) {
	for _, m := range luaMutants {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			m.test(t, luaVariant(t, "guard", m.edits...))
		})
	}
}

func TestWASMMutantsFailForTheirOwnReasons(t *testing.T) {
	for _, m := range cMutants {
		t.Run(m.name, func(t *testing.T) {
			if m.scenario == "soak" {
				needsMinutes(t)
			} else {
				t.Parallel()
			}
			m.test(t, cVariant(t, m.edits...))
		})
	}
}

// A Go guest is too large to restore after every tick, and a sample must still do.
func TestALargeGuestCannotHideStateInAGlobal(t *testing.T) {
	needsMinutes(t)
	source, edited := must(filepath.Abs("../examples/guard-go/states.go")), filepath.Join(t.TempDir(), "states.go")
	overlay := must(json.Marshal(map[string]any{"Replace": map[string]string{source: edited}}))
	code := strings.ReplaceAll(string(must(os.ReadFile(source))), "g.passed", "passed") + "\nvar passed int\n"
	if err := errors.Join(os.WriteFile(edited, []byte(code), 0o600), os.WriteFile(edited+".json", overlay, 0o600)); err != nil {
		t.Fatal(err)
	}
	plugin := guest(t, "go", "GOFLAGS=-overlay="+edited+".json")
	for scenario, want := range map[string]string{"patrol-loop": "restore reload", "no-player": "restore reload leaks"} {
		if report := check(t, plugin, conformance.Options{Scenario: scenario}); with(report, conformance.Failed) != want {
			t.Error(text(report))
		}
	}
}

// A mutant's failure says something only if the source passes without the edit.
func TestUneditedSourcesPass(t *testing.T) {
	needsMinutes(t)
	for _, plugin := range []abi.Plugin{luaVariant(t, "guard"), cVariant(t)} {
		if report := check(t, plugin, conformance.Options{}); !report.Passed || report.Comparisons[0].Verdict != conformance.Identical {
			t.Error(text(report))
		}
	}
}

func TestOneMistakeIsOneFindingOfTheSearchAndOneOfTheScenarios(t *testing.T) {
	needsTime(t)
	report := check(t, luaVariant(t, "guard", luaMutants[0].edits...), conformance.Options{Command: "npchost conform mine.lua"})
	findings := result(t, report, "guard").Findings
	if with(report, conformance.Failed) != "guard" || len(findings) != 2 || !strings.HasPrefix(findings[0].Rule, "Rule patrol.seen ") {
		t.Fatal(text(report))
	}
	f := findings[1]
	if f.Scenario != "sighting" || f.Tick != 60 || f.NPC != "ada" || f.Command != "npchost conform mine.lua --scenario sighting" || len(f.Also) < 25 {
		t.Error(text(report))
	}
}
