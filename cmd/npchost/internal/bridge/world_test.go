package bridge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/transport"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

func TestTerrainGivesEachCellItsLayers(t *testing.T) {
	c := newClient(t, Options{})
	c.must("start", object{"terrain": object{
		"columns": 2, "rows": 2, "cell_size": 0.5, "origin": []int{-4, 6}, "water_level": -1, "max_step": 3,
		"heights": []int{1, 2, 3, 4}, "costs": []int{5, 6, 7, 8}, "cover": []int{0, 0, 1, 0}, "solid": "0100", "opaque": "0001",
		"zones": []object{{"id": "z", "center": []int{-4, 6}, "radius": 2}}, "posts": []object{{"id": "p", "at": []int{-4, 6}, "facing": 90}},
	}})
	level, markers := c.world.World.Level(), c.world.World.Markers()
	got := []host.Cell{level.Cell(0, 0), level.Cell(1, 0), level.Cell(0, 1), level.Cell(1, 1)}
	want := []host.Cell{{Height: 1, Cost: 5}, {Height: 2, Cost: 6, Solid: true}, {Height: 3, Cost: 7, Cover: 1}, {Height: 4, Cost: 8, Opaque: true}}
	if !slices.Equal(got, want) || level.Layout() != (geom.Layout{Columns: 2, Rows: 2, CellSize: 0.5, Origin: geom.XZ(-4, 6)}) {
		t.Errorf("%+v in %+v", got, level.Layout())
	}
	if rules := level.Rules(); rules.WaterLevel != -1 || rules.MaxStep != 3 || len(markers) != 2 || markers[0].Radius != 2 || markers[1].Facing != 90 {
		t.Errorf("%+v with %+v", rules, markers)
	}
}

func TestLoadCarriesOnAndChecksTheLevel(t *testing.T) {
	c := inYard(t)
	c.must("step", object{"ticks": 50})
	save := c.must("save", nil).Save
	c.must("step", object{"ticks": 200})
	other := inYard(t)
	other.must("load", object{"save": save})
	if other.must("step", object{"ticks": 200}); other.digest() != c.digest() {
		t.Error("the loaded world went another way")
	}
	other.must("start", object{"scene": yard, "terrain": object{"columns": 12, "rows": 4}})
	other.refuses("load", object{"save": save}, "level")
	if r := other.must("load", object{"save": save, "any_level": true}); r.Tick != 50 {
		t.Errorf("tick %d", r.Tick)
	}
}

func TestAClientReadsOnlyWhatTheServerWasGiven(t *testing.T) {
	dir := t.TempDir()
	private, level := writeFile(t, dir, "private/talker.lua", talker("private")), writeFile(t, dir, "private/a.map", "type octile\nheight 1\nwidth 1\nmap\n.\n")
	writeFile(t, dir, "mod/mod.toml", "name = 'm'\nversion = '1'")
	writeFile(t, dir, "mod/behaviours/chatty.lua", talker("mod"))
	writeFile(t, dir, "game/more/talker.lua", talker("near"))
	sceneFile := writeFile(t, dir, "game/s.toml", "[level]\nrows = '...'")
	t.Chdir(dir)

	for _, mods := range [][]string{nil, {filepath.Join(dir, "mod")}} {
		c := serving(t, Options{Scene: sceneFile, Loading: scene.Options{Mods: mods}})
		c.run(host.NPC{Name: "a", Behaviour: "more/talker.lua"})
		for _, name := range []string{private, "../private/talker.lua", `..\private\talker.lua`, "more/../../private/talker.lua", "../private/talker"} {
			r := c.ask("step", object{"inputs": host.Inputs{host.NPC{Name: "b", Behaviour: name}}})
			if len(r.Problems) != 1 || !strings.Contains(r.Problems[0].Message, "outside the scene's folder") {
				t.Errorf("%s: %+v", name, r.Problems)
			}
		}
		for _, name := range []string{private, "private/talker.lua", ".." + filepath.ToSlash(private)} {
			c.refuses("start", object{"scene": strings.Replace(talkerScene, "talker.lua", name, 1)}, "scene.toml:5")
		}
		c.refuses("start", object{"scene": "[level]\nfile = '" + level + "'"}, "there is no file")
		if mods != nil {
			c.must("start", object{"scene": strings.Replace(talkerScene, "talker.lua", "chatty", 1)})
			c.run()
			c.wantWord("mod")
		}
	}
}

func TestRulesMeanWhatTheyDoInAScene(t *testing.T) {
	for _, key := range []string{"max_wade", "max_step", "max_drop", "climb_cost"} {
		for _, value := range []float64{0, 1.5} {
			sent, written := newClient(t, Options{}), newClient(t, Options{})
			sent.must("start", object{"terrain": object{"columns": 1, "rows": 1, "water_level": 0, key: value}})
			written.must("start", object{"scene": fmt.Sprintf("level = { rows = '.', %s = %v }", key, value)})
			if got, want := sent.world.World.Level().Rules(), written.world.World.Level().Rules(); got != want {
				t.Errorf("%s of %v: got %+v, want %+v", key, value, got, want)
			}
		}
	}
}

func TestASaveLargerThanARequestLoads(t *testing.T) {
	c := newClient(t, Options{})
	c.must("start", object{
		"scene": "level.rows = '....'\nzone = [{ id = 'z', center = [2, 0.5], radius = 2 }]\n" +
			"npc = [{ behaviour = 'a.lua', count = 450, zone = 'z', avoid = false }]",
		"files": object{"a.lua": `return { states = { a = { enter = function(npc) npc.memory.s = string.rep("x", 60000) end } } }`},
	})
	c.must("step", object{"ticks": 200})
	save, want := c.must("save", nil).Save, c.digest()
	c.run()
	request, _ := json.Marshal(object{"type": "load", "save": save})
	var out bytes.Buffer
	err := transport.ServeLines(t.Context(), c.Server, bytes.NewReader(request), &out)
	if err != nil || len(request) <= protocol.MaxRequestBytes || c.digest() != want {
		t.Errorf("a request of %d bytes got %.200s: %v", len(request), &out, err)
	}
}

func TestALoadKeepsTheBehaviourThatTheGameGave(t *testing.T) {
	c := inYard(t)
	c.run()
	c.run(host.Update{NPC: host.NPC{Name: "ada", Behaviour: "wander"}})
	want := c.digest()
	if r := c.must("load", object{"save": c.must("save", nil).Save}); r.Bodies[0].Behaviour != "wander" || c.digest() != want {
		t.Errorf("%+v", r.Bodies)
	}
}

func TestFramesAndSavesTellOfTrouble(t *testing.T) {
	const busy = `return { states = { a = { enter = function(npc) npc.memory.f = function() end for _ = 1, 190000 do end end } } }`
	c := newClient(t, Options{})
	c.must("start", object{"scene": "level.rows = '.'\nnpc = [{ behaviour = 'a.lua', count = 80, at = [0.5, 0.5] }]", "files": object{"a.lua": busy}})
	if r := c.run(); !slices.ContainsFunc(r.Bodies, func(b protocol.Description) bool { return b.Waiting }) {
		t.Errorf("nobody waits among %+v", r.Bodies)
	}
	saved := c.ask("save", nil)
	if len(saved.Problems) == 0 || !strings.Contains(saved.Problems[0].Message, "memory.f") {
		t.Errorf("the save has the problems %+v", saved.Problems)
	}
	c.must("start", object{"scene": "level.rows = '.'"})
	c.must("load", object{"save": saved.Save})
	if r := c.run(); len(r.Events) != 1 || r.Events[0].Kind != host.EventNotice || !strings.Contains(r.Events[0].Text, "75 more will sleep") {
		t.Errorf("%+v", r.Events)
	}
}
