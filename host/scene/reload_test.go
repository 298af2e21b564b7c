package scene_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// editor plays a scene whose files are edited as it runs.
type editor struct {
	*host.World
	files fstest.MapFS
	scene *scene.Scene
}

func newEditor(t *testing.T, files map[string]string) *editor {
	o := options(files)
	e := &editor{files: o.FS.(fstest.MapFS), scene: must(scene.Load("s.toml", o))}
	e.World = must(e.scene.NewWorld())
	t.Cleanup(func() { e.Close() })
	must(e.Step())
	return e
}

// edit replaces text in every file, and reloads.
func (e *editor) edit(oldNew ...string) {
	for _, file := range e.files {
		file.Data = []byte(strings.NewReplacer(oldNew...).Replace(string(file.Data)))
	}
	next := must(e.scene.LoadAgain())
	inputs, _, err := next.Changes(e.scene, e.World)
	e.scene = must(next, err)
	must(e.Step(inputs...))
}

func TestAReloadChangesOnlyTheKeysThatChanged(t *testing.T) {
	for name, c := range map[string]struct {
		behaviour string
		edits     []string
		want      string
	}{
		"another key":             {"a.lua", []string{"fov = 90", "fov = 10"}, `a.lua 10 7 rebels {"a":5,"b":2,"c":9}`},
		"a key that is taken out": {"a.lua", []string{"fov = 90", "", "b = 2", ""}, `a.lua 60 7 rebels {"a":5,"c":9}`},
		"another parameter":       {"a.lua", []string{"b = 2", "b = 3"}, `a.lua 90 7 rebels {"a":5,"b":3,"c":9}`},
		"the same keys":           {"a.lua", []string{"a = 1,", "a = 8,", "'watch'", "'gate'"}, `a.lua 90 7 gate {"a":8,"b":2,"c":9}`},
		"code with a key":         {"a.lua", []string{"b = 2", "b = 3", "a = 0", "a = 0.5"}, `a.lua 90 7 rebels {"a":5,"b":3,"c":9}`},
		"code that drops a key":   {"a.lua", []string{"b = 2", "b = 3", ", c = 0", ""}, `a.lua 90 7 rebels {"a":5,"b":3}`},
		"the behaviour":           {"a.lua", []string{"'a.lua'", "'b.lua'"}, `b.lua 90 7 rebels {"a":1,"b":2}`},
		"after another behaviour": {"b.lua", []string{"fov = 90", "fov = 10", "b = 2", "b = 3"}, `b.lua 10 7 rebels {"a":5,"b":2,"c":9}`},
	} {
		const script = "return { params = { a = 0, b = 0, c = 0 }, states = { s = {} } }"
		e := newEditor(t, map[string]string{
			"s.toml": room + npcs("a.lua") + "fov = 90\nsquad = 'watch'\nparams = { a = 1, b = 2 }", "a.lua": script, "b.lua": script,
		})
		npc := must(e.Inspect("n1")).NPC
		npc.Behaviour, npc.SightRange, npc.Squad = c.behaviour, new(7.0), "rebels"
		npc.Params = must(abi.ValueOf(map[string]int{"a": 5, "b": 2, "c": 9}))
		must(e.Step(host.Update{NPC: npc}))
		e.edit(c.edits...)
		npc = must(e.Inspect("n1")).NPC
		if got := fmt.Sprintf("%s %g %g %s %s", npc.Behaviour, *npc.FOV, *npc.SightRange, npc.Squad, npc.Params); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAnNPCThatAReloadDropsComesBackWithItsMemory(t *testing.T) {
	const counter = `return { states = { a = { tick = function(npc) npc.memory.ticks = (npc.memory.ticks or 0) + 1 end } } }`
	e := newEditor(t, map[string]string{"s.toml": room + npcs("a.lua"), "a.lua": counter})
	for range 10 {
		must(e.Step())
	}
	before := must(e.Inspect("n1")).Memory.Get("ticks").Number()
	e.edit(npcs("a.lua"), "# half written")
	if _, isThere := e.Body("n1"); isThere {
		t.Error("it is still there")
	}
	e.edit("# half written", npcs("a.lua"))
	if after := must(e.Inspect("n1")).Memory.Get("ticks").Number(); before < 10 || after < before {
		t.Errorf("it had counted %g, and now %g", before, after)
	}
}

func TestAnNPCThatTheGameRemovedStaysAwayThroughAHalfWrittenScene(t *testing.T) {
	both := npcs("idle", "idle")
	e := newEditor(t, map[string]string{"s.toml": room + both})
	must(e.Step(host.Remove{Name: "N1"}))
	e.edit(both, "# half written")
	e.edit("# half written", npcs("idle", "idle", "idle"))
	for name, want := range map[string]bool{"n1": false, "n2": true, "n3": true} {
		if _, isThere := e.Body(name); isThere != want {
			t.Errorf("%s is there: %v", name, isThere)
		}
	}
}

func TestASaveNamesTheModsOfTheLatestReload(t *testing.T) {
	e := newEditor(t, map[string]string{"s.toml": room, "mod.toml": manifest("m", "")})
	first := e.scene
	e.edit("1.0", "2.0")
	for s, want := range map[*scene.Scene]int{first: 1, e.scene: 0} {
		world := must(host.Restore(s.Config(), must(e.Save()), host.RestoreOptions{}))
		if notices := must(world.Step()); len(notices) != want {
			t.Errorf("with %v the notices are %+v", s.Config().Mods, notices)
		}
		world.Close()
	}
}
