package builtin_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

func scripted(t *testing.T, script string) *play {
	t.Helper()
	return start(t, alone("script.lua", ""), script)
}

// Each behaviour has a random set of the four handlers that could take a signal. What must
// run follows from the rule for one behaviour, applied to the base and then to each extension.
func TestEachLayerRunsTheFirstOfItsHandlersThatExists(t *testing.T) {
	states, names := []string{"a", "b"}, []string{"x", "y"}
	for seed := range 60 {
		random, layers := rand.New(rand.NewPCG(uint64(seed), 0)), 1+seed%4
		has, script := map[string]bool{}, ""
		handler := func(key, id string) string {
			if has[id] = random.IntN(3) == 0; has[id] {
				return fmt.Sprintf("%s = function(npc, name) npc:say(%q .. name) end, ", key, id)
			}
			return ""
		}
		byName := func(id string) string { return "signals = { " + handler("x", id+"x") + handler("y", id+"y") + "}, " }
		for layer := range layers {
			id := fmt.Sprint(layer)
			table := "{ initial = 'a', messages = {}, on = { " + handler("signal", id) + "}, " + byName(id) + "states = { "
			for _, state := range states {
				table += state + " = { " + handler("signal", id+state) + byName(id+state) + "}, "
			}
			if table += "} }"; layer > 0 {
				table = "npchost.extend(" + script + ",\n" + table + ")"
			}
			script = table
		}
		for _, state := range states {
			p := scripted(t, "local b = "+script+"\nb.initial = '"+state+"' return b")
			var want []string
			for _, name := range append(names, "other") {
				p.signal(name)
				for layer := range layers {
					id := fmt.Sprint(layer)
					order := []string{id + state + name, id + name, id + state, id}
					if i := slices.IndexFunc(order, func(id string) bool { return has[id] }); i >= 0 {
						want = append(want, order[i]+name)
					}
				}
			}
			if got := p.texts(host.EventSay); got != strings.Join(want, " ") {
				t.Fatalf("in %s it ran %q, want %q:\n%s", state, got, want, script)
			}
		}
	}
}

func TestTimersWatchesAndMessagesByName(t *testing.T) {
	p := start(t, alone("script.lua", "")+npc("bob", "script.lua", 50, 50, ""), `
		local function says(text) return function(npc) npc:say(text) end end
		return {
		  timers = { a = says("top-a"), b = says("top-b") },
		  messages = { hello = function(npc, name, data, from) npc:say(name .. data .. from.name) end },
		  watches = { inner = says("inner"), outer = { far = says("left") } },
		  states = { idle = {
		    enter = function(npc)
		      for _, name in ipairs({ "a", "b", "c" }) do npc:set_timer(0.1, name) end
		      npc:watch(2, { name = "inner" })
		      npc:watch(4, { name = "outer" })
		      npc:send({ name = "ada" }, "hello", 1)
		    end,
		    timers = { a = says("state-a") },
		    timer = says("general"),
		  } },
		}`)
	p.run(0.2)
	p.hold(1)
	p.hold(9)
	p.wantTexts(host.EventSay, "hello1bob state-a top-b general inner left")
}

func TestRestartEntersAStateAnew(t *testing.T) {
	p := scripted(t, `return { initial = "calm",
		signals = { hit = function(npc) return npc.state == "stunned" and npchost.restart or "stunned" end },
		states = { calm = {}, stunned = {
		  enter = function(npc, previous)
		    npc:say("from-" .. previous)
		    npc:set_timer(2, "from-" .. previous)
		  end,
		  exit = function(npc, next) npc:say("to-" .. next) return npchost.restart end,
		  timer = function() return "calm" end,
		} } }`)
	p.signal("hit")
	p.run(1.5)
	p.signal("hit")
	p.run(1.9)
	p.wantState("stunned")
	p.run(0.2)
	p.wantTexts(host.EventState, "calm stunned stunned calm")
	p.wantTexts(host.EventSay, "from-calm to-stunned from-stunned to-calm")
}

func TestEndlessRestartsAreAFault(t *testing.T) {
	p := scripted(t, `return { states = { idle = { enter = function() return npchost.restart end } } }`)
	isIt := func(e host.Event) bool {
		return e.Kind == host.EventFault && strings.Contains(e.Message, "restarts it each time")
	}
	if events := must(p.Step()); !slices.ContainsFunc(events, isIt) {
		t.Fatalf("no such fault in %v", events)
	}
}

func TestAnExtensionsTimersAndWatchesAreItsOwn(t *testing.T) {
	p := scripted(t, `
		local function layer(who, seconds)
		  return {
		    states = { idle = {
		      enter = function(npc)
		        npc:set_timer(seconds)
		        npc:set_timer(seconds + 0.05, "ping")
		        npc:set_timer(1, "never")
		        npc:watch(10 * seconds, { name = "ring" })
		      end,
		      timer = function(npc, name) npc:say(who .. "[" .. name .. "]") end,
		      near = function(npc, _, name) npc:say(who .. "-" .. name) end,
		    } },
		    timers = { ping = function(npc)
		      npc:say(who .. "-ping")
		      if who ~= "one" then npc:cancel_timer("never") end
		      if who == "two" then npc:unwatch("ring") end
		    end },
		  }
		end
		return npchost.extend(npchost.extend(layer("base", 0.2), layer("one", 0.4)), layer("two", 0.6))`)
	p.run(1.1)
	for _, gap := range []float64{5, 3, 1} {
		p.hold(gap)
	}
	p.wantTexts(host.EventSay, "base[] base-ping one[] one-ping two[] two-ping one[never] one-ring base-ring")
}

func TestAnExtensionCanFollowTheBasesTimersAndWatches(t *testing.T) {
	p := scripted(t, `
		local quiet = npchost.extend(require("npchost.guard"), {
		  states = { notice = { timer = function(npc) npc:say("time") end } },
		})
		return npchost.extend(quiet, {
		  states = { chase = { enter = function(npc) npc:watch(3, { name = "taunt" }) end } },
		  watches = { taunt = function(npc) npc:say("taunt") end, catch = function(npc) npc:say("got") end },
		})`)
	p.place(fromHome(5, 0))
	p.run(2)
	p.wantTexts(host.EventSay, "time taunt got")
	if caught := p.events(host.EventEmit); len(caught) != 1 {
		t.Errorf("it caught %d times", len(caught))
	}
}

func TestAnExtensionsStateWinsAndReplacementsStandInForTheBase(t *testing.T) {
	p := scripted(t, `
		local base = { params = { pace = npchost.param.range(1, 0, 5), word = "base" }, states = { one = {
		  lines = { "a" },
		  enter = function(npc) npc:say("replaced") end,
		  timer = function(npc) npc:say("base-timer") end,
		  signal = function(npc) npc:say("base") return "one" end,
		} } }
		local result = npchost.extend(base, {
		  params = { pace = 2, extra = "new" },
		  replace = { states = { one = { enter = function(npc) npc:set_timer(0.1) npc:set_timer(0.2, "mine") end } } },
		  timers = { mine = function(npc) npc:say(npc.params.word .. npc.params.pace .. npc.params.extra) end },
		  states = { one = { lines = { "b" }, signals = { go = function() return "two" end } }, two = {} },
		})
		assert(base.params.pace.default == 1 and #base.states.one.lines == 1 and not base.states.two and not base.states.one.signals)
		assert(result.params.pace.max == 5 and table.concat(result.states.one.lines) == "ab")
		return result`)
	p.run(0.3)
	p.signal("stay")
	p.signal("go")
	p.wantTexts(host.EventSay, "base-timer base2new base base")
	p.wantState("two")
}

func TestMistakesInNamedHandlersAndExtensionsHaveTheirLines(t *testing.T) {
	const guard = `return npchost.extend(require("npchost.guard"), {` + "\n"
	for script, want := range map[string]string{
		"return { states = { a = {\nsignals = { hit = 1 } } } }":                      "hit must be a function",
		"return { states = { a = {} }, on = {\nsignals = {} } }":                      "signals goes beside on",
		"return { states = { a = {} },\nwatches = { w = { naer = print } } }":         `did you mean "near"`,
		"return { states = { a = {} },\ntimers = { t = function() return 'b' end } }": `unknown state "b"`,
		guard + "timer = {} })":                                                         `did you mean "timers"`,
		guard + "states = { notice = { entre = print } } })":                            `did you mean "enter"`,
		guard + "states = { notice = { enter = 3 } } })":                                "enter must be a function",
		guard + "states = { notice = { enter = function() return 'chse' end } } })":     `did you mean "chase"`,
		guard + "replace = { states = { notise = {} } } })":                             `did you mean "notice"`,
		"\nreturn npchost.extend({ states = { notice = { enter = function() end } } })": "the extension must be a table",
	} {
		_, err := tryLoad(alone("script.lua", ""), script)
		if got := fmt.Sprint(err); !strings.Contains(got, "script.lua:2:") || !strings.Contains(got, want) || strings.Contains(got, "builtin") {
			t.Errorf("%s\ngave %v, want %s", script, err, want)
		}
	}
}

// The wrapper is of the older kind, which shares the built-in's names and passes them on.
func TestEveryBuiltInIgnoresTimersAndWatchesThatItDidNotSet(t *testing.T) {
	const wrapper = `
		local b = require("npchost.%s")
		for _, state in pairs(b.states) do
		  local enter = state.enter or b.on and b.on.enter
		  state.enter = function(npc, previous)
		    npc:set_timer(0.1, { name = "mine", repeating = true })
		    npc:watch(12, { name = "mine" })
		    return enter and enter(npc, previous)
		  end
		end
		return b`
	story := func(script string) (told []string) {
		p := scripted(t, script)
		for _, gap := range []float64{20, 11, 1, 20, 20} {
			p.place(fromHome(gap, 0))
			p.run(1)
			told = append(told, fmt.Sprint(p.ada().Position, p.ada().Prompt, p.texts(host.EventState), p.texts(host.EventSay), len(p.events(host.EventEmit))))
		}
		return told
	}
	for _, m := range manifests() {
		if got, want := story(fmt.Sprintf(wrapper, m.Name)), story(`return require("npchost.`+m.Name+`")`); !slices.Equal(got, want) {
			t.Errorf("%s with a mod's timer and watch:\n%q\nwithout:\n%q", m.Name, got, want)
		}
	}
}

func TestAWrapperThatPassesNoNameMeansTheBuiltInsOwn(t *testing.T) {
	p := scripted(t, `
		local guard = require("npchost.guard")
		local timer, near = guard.states.notice.timer, guard.states.chase.near
		guard.states.notice.timer = function(npc) return timer(npc) end
		guard.states.chase.near = function(npc, target) return near(npc, target) end
		return guard`)
	p.place(fromHome(3, 0))
	p.run(2)
	if caught := p.events(host.EventEmit); len(caught) != 1 {
		t.Errorf("it caught %d times", len(caught))
	}
}

func TestATreeLooksAgainAfterAHandlerByName(t *testing.T) {
	p := scripted(t, `
		local tree = require("npchost.tree")
		return tree.behaviour({
		  signals = { wake = function(npc) npc.memory.awake = true end },
		  root = tree.selector({
		    tree.when(function(npc) return npc.memory.awake end, tree.state("awake", tree.wait(9))),
		    tree.wait(9),
		  }),
		})`)
	p.signal("wake")
	p.wantState("awake")
}

func TestAnExtensionsWatchOnAFactIsItsOwn(t *testing.T) {
	p := scripted(t, `
		local function says(who) return function(npc, key, value) npc:say(who .. "-" .. key .. value) end end
		local base = { states = { idle = { enter = function(npc) npc:watch_fact("hour") end, changed = says("base") } } }
		local one = npchost.extend(base, {
		  on = { enter = function(npc) npc:watch_fact("hour") npc:watch_fact("rain") end },
		  watches = { hour = says("one"), rain = says("one") },
		  signals = { enough = function(npc) npc:unwatch("hour") end },
		})
		return npchost.extend(one, { on = { changed = says("follower") } })`)
	p.step()
	p.step(host.SetFact{Key: "hour", Value: abi.Number(1)}, host.SetFact{Key: "rain", Value: abi.Number(2)})
	p.signal("enough")
	p.step(host.SetFact{Key: "hour", Value: abi.Number(3)})
	p.wantTexts(host.EventSay, "base-hour1 follower-hour1 one-hour1 one-rain2 base-hour3 follower-hour3")
}

func TestAnExtensionsRunFollowsTheBases(t *testing.T) {
	p := scripted(t, `
		local base = { states = { idle = { run = function(npc) npc:wait(0.1) npc:say("base") end } } }
		return npchost.extend(base, { states = { idle = { run = function(npc)
		  npc:watch_fact("hour")
		  npc:say("hour" .. npc:wait_for("changed", "hour").value)
		end } } })`)
	p.run(0.2)
	p.step(host.SetFact{Key: "hour", Value: abi.Number(7)})
	p.wantTexts(host.EventSay, "base hour7")
}

func TestAnExtensionMayStartAnAlertWithNoLead(t *testing.T) {
	for _, base := range []string{"guard", "warden", "stand"} {
		for _, state := range []string{"notice", "chase", "give_up"} {
			script := `return npchost.extend(require("npchost.` + base + `"), {
				params = { hostile = false }, signals = { alarm = function() return "` + state + `" end } })`
			for _, isAlone := range []bool{true, false} {
				p := start(t, field(12)+npc("ada", "script.lua", 2.5, 5.5, "")+"facing = 0\n"+player("hero", 6.5, 5.5), script)
				calm := p.run(0.1)[0].State
				if isAlone {
					p.step(host.Remove{Name: "hero"})
				}
				p.signal("alarm")
				p.wantState(state)
				if p.run(12); isAlone {
					p.wantState(calm)
				} else if state != "give_up" {
					p.wantState("chase")
				}
			}
		}
	}
}
