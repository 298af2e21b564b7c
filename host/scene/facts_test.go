package scene_test

import (
	"fmt"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

const factsScene = `shared_facts = ["bell"]
facts = { hour = 7, day = 1, moon = "full" }
` + room + `
[[template]]
id = "orc"
behaviour = "a.lua"
facts = { hp = 10, rank = 1 }
[[npc]]
name = "grum"
template = "orc"
at = [1.5, 1.5]
facts = { rank = 2 }
[[player]]
name = "hero"
at = [4.5, 1.5]
facts = { light = 0.5 }
`

func TestAReloadSetsOnlyTheFactsThatChanged(t *testing.T) {
	e := newEditor(t, map[string]string{"s.toml": factsScene, "a.lua": `return { states = { a = {
		signal = function(npc) npc:set_fact("alarm", npc:fact("rank", npc), { world = true }) end } } }`})
	must(e.Step(host.SetFact{Key: "day", Value: abi.Number(9)}, host.SetFact{Of: "grum", Key: "hp", Value: abi.Number(3)}))
	e.edit("hour = 7", "hour = 8", `, moon = "full"`, "", "rank = 2 }", "rank = 4 }\nfov = 90", "0.5", "1", `"bell"`, `"alarm"`)
	must(e.Step(host.Signal{Name: "hit"}))
	if got := fmt.Sprint(e.Facts(""), e.Facts("grum"), e.Facts("hero")); got != `{"alarm":4,"day":9,"hour":8} {"hp":3,"rank":4} {"light":1}` {
		t.Error(got)
	}
}

func TestWrongFactsAreRefusedOnTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"facts = 3":                  "s.toml:1: facts: expected a table",
		"[facts]\na = 1\n'' = 2":     `s.toml:3: the fact "": the name is empty`,
		"[facts]\nx = nan":           "s.toml:2: ",
		"[facts]\nborn = 2020-01-01": "s.toml:2: born",
		"shared_facts = ['']":        "s.toml:1: shared_facts: the name is empty",
		"performs = [3]":             "s.toml:1: performs: expected text",
		"[[cue]]\ntime = 1\nfacts = { a = 1 }\nof = 'nobody'": `s.toml:4: of: there is no NPC or player "nobody"`,
		"[[cue]]\ntime = 1\nfinish = 'nobody'":                `s.toml:3: finish: there is no NPC or player "nobody"`,
	} {
		_, err := scene.Load("s.toml", options(map[string]string{"s.toml": text + "\n[level]\nrows = '...'"}))
		wantError(t, err, want)
	}
}
