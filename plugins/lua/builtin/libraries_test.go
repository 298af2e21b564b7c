package builtin_test

import (
	"strings"
	"testing"
)

func TestTheLeastThatALibraryNeeds(t *testing.T) {
	for _, script := range []string{
		`return require("npchost.alert").behaviour({ states = { calm = {} } })`,
		`local near = require("npchost.near")
		return require("npchost.hunter").behaviour({ calm = "calm", state = {}, watch = function(npc) near.watch(npc, 5) end })`,
	} {
		p := start(t, alone("script.lua", ""), script)
		p.step()
		p.wantState("calm")
		p.place(p.ahead(3))
		p.run(1)
		p.wantState("chase")
	}
}

func TestMistakesWithTheAlertCycle(t *testing.T) {
	for description, want := range map[string]string{
		`{}`:                              "needs states",
		`{ states = { a = {}, b = {} } }`: "the calm one's name as initial",
		`{ initial = "a", states = { a = {}, chase = {} } }`: "adds the state chase",
	} {
		_, err := tryLoad(alone("script.lua", ""), `return require("npchost.alert").behaviour(`+description+`)`)
		if err == nil || !strings.Contains(err.Error(), "script.lua:1: alert.behaviour") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", description, err)
		}
	}
}
