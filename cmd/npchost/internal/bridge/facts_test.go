package bridge

import (
	"testing"

	"github.com/npchost/npchost/host"
)

func TestAnEnginePlaysASwingAcrossALoad(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "orc.lua", `return { states = { a = {
		enter = function(npc) npc:watch_fact("foe") end,
		changed = function(npc, _, foe) npc:act("swing", { data = foe }) end,
		acted = function(npc, name) npc:say(name .. npc:fact("hp", npc)) end,
	} } }`)
	c := serving(t, Options{Scene: writeFile(t, dir, "s.toml", "performs = ['swing']\nlevel.rows = '...'\n[[npc]]\nname = 'orc'\nbehaviour = 'orc.lua'\nat = [1, 0.5]")})
	step := func(inputs ...object) reply { return c.must("step", object{"inputs": inputs}) }
	step()
	begun := step(object{"set_fact": object{"key": "foe", "value": "elf"}}, object{"set_fact": object{"of": "orc", "key": "hp", "value": 5}})
	if last := begun.Events[len(begun.Events)-1]; last.Kind != host.EventAction || last.ID != 1 || begun.Bodies[0].Action != "swing" {
		t.Fatalf("%+v", begun)
	}
	loaded := c.must("load", object{"save": c.must("save", object{}).Save})
	if len(loaded.Actions) != 1 || loaded.Actions[0].Data.Text() != "elf" || loaded.Facts.String() != `{"foe":"elf"}` {
		t.Fatalf("%+v", loaded)
	}
	if ended := step(object{"finish": object{"name": "orc", "id": loaded.Actions[0].ID}}); ended.said() != "swing5" || ended.Bodies[0].Action != "" {
		t.Errorf("%+v", ended)
	}
}
