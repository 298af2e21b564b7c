package builtin_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

// withMods loads a guard under mods that all choose the same names. Each speaks on noticing, again
// after a time of its own, and every so often for good.
func withMods(order string) *scene.Scene {
	files := fstest.MapFS{"scene.toml": {Data: []byte(alone("guard", ""))}}
	for i, name := range strings.Split("abc", "") {
		files[name+"/mod.toml"] = &fstest.MapFile{Data: fmt.Appendf(nil, "name = %q\nversion = \"1\"", name)}
		files[name+"/behaviours/guard.lua"] = &fstest.MapFile{Data: fmt.Appendf(nil, `
			return npchost.extend(require("base"), {
			  states = { notice = { enter = function(npc)
			    npc:say("%[1]s-hey")
			    npc:set_timer(0.%[2]d, { name = "shout" })
			    npc:set_timer(1.%[2]d, { repeating = true, outlive = true })
			  end } },
			  timers = { shout = function(npc) npc:say("%[1]s-shout") end },
			  on = { timer = function(npc) npc:say("%[1]s-hum") end },
			})`, name, i+1)}
	}
	return must(scene.Load("scene.toml", scene.Options{FS: files, Runtimes: []abi.Runtime{lua.New(lua.Options{})}, Mods: strings.Split(order, "")}))
}

// noticing returns a guard that has just seen hero, and has yet to shout.
func noticing(t *testing.T, order string) *play {
	p := startConfig(t, withMods(order).Config())
	p.place(fromHome(6, 0))
	p.run(0.05)
	p.wantState("notice")
	return p
}

func (p *play) restoredUnder(order string) *play {
	config := withMods(order).Config()
	restored := &play{World: must(host.Restore(config, must(p.Save()), host.RestoreOptions{})), t: p.t, config: config}
	p.t.Cleanup(func() { restored.Close() })
	return restored
}

var modOrders = []string{"abc", "acb", "bac", "bca", "cab", "cba"}

func TestThreeModsAddUpInEveryOrder(t *testing.T) {
	plain := noticing(t, "")
	track := plain.run(2.5)
	for _, order := range modOrders {
		p := noticing(t, order)
		p.wantTexts(host.EventSay, strings.Join(strings.Split(order, ""), "-hey ")+"-hey")
		p.trace = nil
		restored, reordered := p.restoredUnder(order), p.restoredUnder("cab")
		for _, p := range []*play{p, restored, reordered} {
			if !slices.EqualFunc(p.run(2.5), track, func(a, b host.Body) bool { return a.Position == b.Position && a.State == b.State }) {
				t.Errorf("%s: the guard moves differently", order)
			}
			p.wantTexts(host.EventSay, "a-shout b-shout c-shout a-hum b-hum c-hum a-hum b-hum")
		}
		if p.Hash() != restored.Hash() {
			t.Errorf("%s: the hash differs after a save", order)
		}
	}
}

func TestAModCanComeOrGoBetweenSaves(t *testing.T) {
	for _, order := range modOrders {
		fewer := noticing(t, order).restoredUnder(strings.ReplaceAll(order, "b", ""))
		fewer.run(2.5)
		fewer.wantTexts(host.EventSay, "a-shout c-shout a-hum c-hum a-hum")
		if inspection, _ := fewer.Inspect("ada"); len(inspection.Timers) != 2 {
			t.Errorf("%s: the timers are %v", order, inspection.Timers)
		}

		more := fewer.restoredUnder(order)
		more.step(host.Place{Name: "hero", At: fromHome(-29, -29)})
		more.run(12)
		more.wantState("patrol")
		if said := more.texts(host.EventSay); strings.Contains(said, "b-") || !strings.Contains(said, "a-hum") {
			t.Errorf("%s: before it noticed anyone again it said %s", order, said)
		}
		more.trace = nil
		more.place(fromHome(6, 0))
		more.run(1.5)
		for _, want := range []string{"a-shout", "b-shout", "c-shout", "b-hum"} {
			if said := more.texts(host.EventSay); strings.Count(said, want) != 1 {
				t.Errorf("%s: with the mod back it said %s", order, said)
			}
		}
	}
	none := noticing(t, "abc").restoredUnder("")
	none.run(2.5)
	none.wantTexts(host.EventSay, "")
	none.wantState("chase")
}

var wholeSuite = flag.Bool("conform-mods", false, "put three mods through the whole conformance suite")

func TestThreeModsConform(t *testing.T) {
	options := conformance.Options{Scenario: "glimpse"}
	if *wholeSuite {
		options.Scenario = ""
	}
	report := must(conformance.Check(t.Context(), must(withMods("bca").Library.Plugin("guard")), options))
	if !report.Passed || report.Profile != abi.ProfileGuard {
		t.Errorf("%+v", report)
	}
}

func TestTheCauseOfASignalIsSeenIfItIsInSight(t *testing.T) {
	p := scripted(t, `return { states = { idle = { signal = function(npc, _, _, from) npc:say(tostring(from.seen)) end } } }`)
	for _, x := range []float64{3, -3} {
		p.place(fromHome(x, 0))
		p.step(host.Signal{Name: "hit", From: "hero"})
	}
	p.wantTexts(host.EventSay, "true false")
}
