package conformance_test

import (
	"os"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host"
)

func TestAPluginMayCountOnTheFactsOfItsScenes(t *testing.T) {
	plugin := script(t, idleWith("", `seen = function(npc, target)
		if target.player and npc:fact("hp", target) > 0 then npc:say("It is " .. npc:fact("hour")) end
	end`))
	options := reachOnly
	if report := check(t, plugin, options); with(report, conformance.Failed) != "faults" {
		t.Error(text(report))
	}
	config := fieldWith(plugin)
	config.Facts = must(abi.ValueOf(map[string]int{"hour": 7}))
	config.Players = []host.Player{{Name: "hero", Facts: must(abi.ValueOf(map[string]int{"hp": 3}))}}
	options.Scenes = []conformance.Scene{{Name: "town.toml", Config: config}}
	report := check(t, plugin, options)
	if !report.Passed || with(report, conformance.Warned) != "robust" {
		t.Error(text(report))
	}
	wantAll(t, text(report), `The fact "hp" of each player is taken away`)

	options.Scenes[0].Config.Cues = []host.Cue{{Time: 1, Input: host.SetFact{Key: "hour", Value: abi.Bool(false)}}}
	if report := check(t, plugin, options); with(report, conformance.Failed) != "faults" {
		t.Error(text(report))
	}
}

func TestAllOfAWatchersAndActorsCodeIsReached(t *testing.T) {
	report := check(t, script(t, string(must(os.ReadFile("testdata/sound/bell-ringer.lua")))), reachOnly)
	if !report.Passed || result(t, report, "coverage").Notes != nil {
		t.Error(text(report))
	}
}
