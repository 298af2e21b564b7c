package builtin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// treeOf makes a script whose root is on line 4. The signals "on" and "off" work the test alarm.
func treeOf(root string) string {
	return `local tree = require("npchost.tree")
local function alarm(npc) return npc.memory.alarm end
local hold, nowhere = tree.action({}), tree.walk({ x = -50, z = -50 })
local root = ` + root + `
return tree.behaviour({ root = root, on = {
  signal = function(npc, name) if name == "on" or name == "off" then npc.memory.alarm = name == "on" end end,
} })`
}

func startTree(t *testing.T, root string) *play {
	return start(t, alone("script.lua", ""), treeOf(root))
}

func compile(script string) abi.Plugin {
	return must(must(tryLoad(alone("script.lua", ""), script)).Library.Plugin("script.lua"))
}

func (p *play) signal(name string) { p.t.Helper(); p.step(host.Signal{Name: name}) }

// pester runs with an event on every tick.
func (p *play) pester(seconds float64) {
	p.t.Helper()
	for range int(seconds * rate) {
		p.signal("nudge")
	}
}

const errand = `tree.sequence({ tree.say("go"), tree.walk({ x = 33.5, z = 30.5 }, { speed = 3 }), tree.wait(1), tree.say("done"), hold })`

func TestASequenceResumes(t *testing.T) {
	p := startTree(t, errand)
	p.pester(4)
	p.wantTexts(host.EventSay, "go done")
	p.wantAt(fromHome(3, 0), 0)
	about(t, "tick of the last line", float64(p.events(host.EventSay)[1].Tick), 121, 1)
}

func TestAnEarlierChildInterrupts(t *testing.T) {
	p := startTree(t, `tree.selector({ tree.when(alarm, tree.state("alarm", hold)), `+errand+` })`)
	p.run(0.5)
	p.signal("on")
	p.run(3)
	p.wantAt(fromHome(1.5, 0), 0)
	p.signal("off")
	p.run(1)
	p.signal("on") // during the wait, whose timer must not cut the next one short
	p.signal("off")
	p.run(0.9)
	p.wantTexts(host.EventSay, "go go go")
	p.run(0.2)
	p.wantTexts(host.EventSay, "go go go done")
	p.wantTexts(host.EventState, "tree alarm tree alarm tree")
}

func TestAnInstantInterruptionRunsOnce(t *testing.T) {
	p := startTree(t, `tree.selector({ tree.when(alarm, tree.say("alarm")), hold })`)
	p.step()
	p.signal("on")
	p.wantTexts(host.EventSay, "alarm")
}

func TestAFailedChildLetsItsFallbackFinish(t *testing.T) {
	for _, failing := range []string{"nowhere", "tree.walk(function() end)", "tree.sequence({ tree.wait(0.1), tree.condition(alarm) })"} {
		p := startTree(t, "tree.selector({ "+failing+", "+errand+" })")
		p.pester(4)
		p.wantTexts(host.EventSay, "go done")
	}
}

func TestAFailedChildIsTriedAgainOnceItsTestHasBeenFalse(t *testing.T) {
	p := startTree(t, `tree.selector({ tree.sequence({ tree.condition(alarm), tree.say("try"), nowhere }), hold })`)
	p.signal("on")
	p.pester(1)
	p.wantTexts(host.EventSay, "try")
	p.signal("off")
	p.signal("on")
	p.wantTexts(host.EventSay, "try try")
}

func TestATreeWithNothingToDoDoesNotSpin(t *testing.T) {
	for _, root := range []string{"nowhere", "tree.selector({ nowhere, nowhere })", "tree.condition(alarm)", `tree.say("hi")`} {
		p := startTree(t, root)
		p.run(10)
		between(t, "calls of "+root, float64(p.Usage()[0].Calls), 19, 60)
	}
}

func TestReloadingATree(t *testing.T) {
	for root, want := range map[string]string{
		errand: "go done",
		strings.Replace(errand, "done", "over", 1):                                           "go over",
		strings.Replace(errand, "walk({ x = 33.5, z = 30.5 }, { speed = 3 })", "wait(1)", 1): "go go done",
		`tree.state("new", tree.sequence({ tree.say("new"), hold }))`:                        "go new",
	} {
		p, plugin := startTree(t, errand), compile(treeOf(root))
		p.run(0.5)
		for range 10 {
			p.step(host.Reload{Behaviour: p.ada().Behaviour, Plugin: plugin})
			p.run(0.3)
		}
		p.wantTexts(host.EventSay, want)
		if want == "go new" {
			p.wantAt(fromHome(1.5, 0), 0)
		}
	}
}

func TestMistakesInATreeGiveTheirLine(t *testing.T) {
	for root, want := range map[string]string{
		`tree.selector({})`:                                      "child 1 of tree.selector is not a node",
		`tree.sequence({ hold, nil, hold })`:                     "child 2 of tree.sequence is not a node",
		`tree.sequence({ alarm })`:                               "child 1 of tree.sequence is not a node",
		`tree.sequence(hold, hold)`:                              "takes a list of nodes",
		`tree.selector()`:                                        "takes a list of nodes",
		`tree.sequnce({ hold })`:                                 "sequnce",
		`tree.when(hold, alarm)`:                                 "the test of tree.when must be a function",
		`tree.when(alarm)`:                                       "child 1 of tree.when",
		`tree.state(hold)`:                                       "the name of tree.state must be a string",
		`tree.condition(true)`:                                   "must be a function, not boolean",
		`tree.wait("2")`:                                         "must be a number or function, not string",
		`tree.walk(3, 4)`:                                        "the point of tree.walk",
		`tree.walk({ 3, 4 })`:                                    "the point of tree.walk",
		`tree.say()`:                                             "the text of tree.say",
		`tree.action({ strat = alarm })`:                         "not strat",
		`tree.action({ start = true })`:                          "start must be a function",
		`tree.behaviour({ rot = hold })`:                         "needs a node as its root",
		`tree.behaviour({ root = hold, states = {} })`:           "takes no states",
		`tree.behaviour({ root = hold, lines = { idle = {} } })`: `no state "idle"`,
	} {
		_, err := tryLoad(alone("script.lua", ""), treeOf(root))
		if message := fmt.Sprint(err); !strings.Contains(message, "script.lua:4") || !strings.Contains(message, want) {
			t.Errorf("%s: got %v, want line 4 and %q", root, err, want)
		}
	}
	_, err := tryLoad(alone("script.lua", ""), "\nreturn require('npchost.tree').behaviour({})")
	if !strings.Contains(fmt.Sprint(err), "script.lua:2") {
		t.Errorf("in a tail call: got %v", err)
	}
}
