package bridge

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
)

func (c client) wantWord(want string) {
	c.t.Helper()
	if got := c.run().said(); got != want {
		c.t.Errorf("it said %q, want %q", got, want)
	}
}

func TestReloadOfSentFiles(t *testing.T) {
	c := newClient(t, Options{})
	c.must("start", object{"scene": talkerScene, "files": object{"talker.lua": talker("one")}})
	c.run()
	c.refuses("reload", object{"files": object{"talker.lua": "return +"}}, "talker.lua:1")
	c.wantWord("one")
	r := c.must("reload", object{"scene": "seed = 5\n" + talkerScene, "files": object{"talker.lua": talker("two"), `new\b.lua`: talker("+")}})
	c.wantWord("two")
	c.run(host.NPC{Name: "cy", Behaviour: "new/b.lua", At: geom.XZ(2, 0.5)})
	c.wantWord("two+")
	if !slices.Equal(r.NeedRestart, []string{"the seed"}) {
		t.Errorf("need_restart is %q", r.NeedRestart)
	}
}

func TestReloadOfOneBehaviour(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "talker.lua", talker("disk"))
	c := serving(t, Options{Scene: writeFile(t, dir, "s.toml", talkerScene)})
	c.run()
	save := c.must("save", nil).Save
	c.must("reload", object{"behaviour": "talker.lua", "lua": talker("sent")})
	c.wantWord("sent")

	c.must("reload", object{"behaviour": "talker.lua", "lua": strings.Replace(talker("unfit"), "n = 0", "m = require('npchost.param').required('number')", 1)})
	r := c.ask("step", object{"inputs": host.Inputs{host.Remove{Name: "nobody"}}})
	if len(r.Problems) != 2 || r.Problems[0].Input != nil || *r.Problems[1].Input != 0 || r.said() != "sent" {
		t.Errorf("said %q with the problems %+v", r.said(), r.Problems)
	}
	c.must("load", object{"save": save})
	c.wantWord("sent")

	c.refuses("reload", object{"files": object{"talker.lua": ""}}, "from the disk")
	c.must("reload", nil)
	c.wantWord("disk")
}

func TestReloadSwapsLuaForWASM(t *testing.T) {
	module, err := os.ReadFile("../../../../examples/guard-c/guard.wasm")
	if err != nil {
		t.Fatal(err)
	}
	c := inYard(t)
	c.run()
	c.must("reload", object{"behaviour": "guard", "wasm": module})
	if r := c.run(); len(r.Events) == 0 || r.Events[0].Kind != host.EventReload || len(r.Poses) != 1 {
		t.Errorf("%+v", r)
	}
}

func TestWatchReportsInTheNextFrame(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "talker.lua", talker("one"))
	c := serving(t, Options{Scene: writeFile(t, dir, "s.toml", talkerScene), Watch: true})
	c.run()
	c.must("load", object{"save": c.must("save", nil).Save})
	edit := func(text string) *protocol.Reloaded {
		writeFile(t, dir, "talker.lua", text)
		for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			if r := c.must("step", object{"ticks": 0}); r.Reloaded != nil {
				return r.Reloaded
			}
		}
		t.Fatal("no reload")
		return nil
	}
	if r := edit("\nreturn +"); len(r.Problems) != 1 || r.Problems[0].Line != 2 {
		t.Errorf("%+v", r)
	}
	c.wantWord("one")
	edit(talker("two"))
	c.wantWord("two")
}

func TestWhatNeedsARestartWaitsForIt(t *testing.T) {
	c, untouched := inYard(t), inYard(t)
	edited := strings.NewReplacer("#", ".", "10.5", "3.5").Replace(yard)
	for range 2 {
		if r := c.must("reload", object{"scene": edited}); !slices.Equal(r.NeedRestart, []string{"the level", "markers"}) {
			t.Errorf("need_restart is %q", r.NeedRestart)
		}
		c.run()
		untouched.run()
	}
	c.must("load", object{"save": c.must("save", nil).Save})
	c.must("step", object{"ticks": 400})
	if untouched.must("step", object{"ticks": 400}); c.digest() != untouched.digest() {
		t.Error("a load brought in the edit")
	}
	if r := c.must("reload", object{"scene": yard}); r.NeedRestart != nil {
		t.Errorf("with the edit undone, need_restart is %q", r.NeedRestart)
	}
}

func (c client) wantN(want float64) {
	c.t.Helper()
	c.run()
	if mind, err := c.world.World.Inspect("bo"); err != nil || mind.Params.Get("n").Number() != want {
		c.t.Errorf("the parameters are %v, want n = %v: %v", mind.Params, want, err)
	}
}

func TestALoadBringsInTheEditsSinceItsSave(t *testing.T) {
	const second = "\n[[npc]]\nname = 'cy'\nbehaviour = 'idle'\nat = [2, 0.5]"
	c := newClient(t, Options{})
	c.must("start", object{"scene": talkerScene, "files": object{"talker.lua": talker("a")}})
	edit := func(n, more string) {
		c.must("reload", object{"scene": strings.Replace(talkerScene, "n = 1", "n = "+n, 1) + more})
	}
	c.run()
	first := c.must("save", nil).Save
	edit("2", second)
	c.must("load", object{"save": first})
	c.wantN(2)
	if _, living := c.world.World.Body("cy"); !living {
		t.Error("the new NPC is missing")
	}

	// What the game did after an edit is in the save, and the edit is not applied again.
	mind, _ := c.world.World.Inspect("bo")
	mind.NPC.Params = abi.Table(map[string]abi.Value{"n": abi.Number(7)})
	c.run(host.Update{NPC: mind.NPC})
	updated := c.must("save", nil).Save
	c.run()
	want := c.digest()
	c.must("load", object{"save": updated})
	if c.wantN(7); c.digest() != want {
		t.Error("a load with no edit since its save went another way")
	}

	edit("1", "")
	c.must("reload", object{"behaviour": "talker.lua", "lua": talker("swapped")})
	c.run()
	c.must("load", object{"save": updated})
	c.wantN(1)
	c.wantWord("swapped")
	if _, living := c.world.World.Body("cy"); living {
		t.Error("the NPC that the scene has lost is there")
	}
}

func TestAReloadOfUnchangedFilesWakesThoseWhoRest(t *testing.T) {
	const script = `return { params = { n = 0 }, states = { a = { signal = function(npc) assert(#npc:nearby(9) > 0) npc:say("at last") end } } }`
	for _, request := range []object{nil, {"files": object{"talker.lua": script}}, {"behaviour": "talker.lua", "lua": script}} {
		c := newClient(t, Options{})
		c.must("start", object{"scene": talkerScene, "files": object{"talker.lua": script}})
		if r := c.run(host.Signal{Name: "go"}); len(r.Bodies) != 1 || !r.Bodies[0].Parked {
			t.Fatalf("%+v", r)
		}
		c.run(host.NPC{Name: "cy", Behaviour: "idle", At: geom.XZ(2, 0.5)})
		c.must("reload", request)
		c.wantWord("at last")
		c.must("reload", nil)
		if r := c.run(); len(r.Events) > 0 {
			t.Errorf("with nobody resting, a reload gives %+v", r.Events)
		}
	}
}

func TestAReloadLeavesWhatTheGameHasUpdated(t *testing.T) {
	c := newClient(t, Options{})
	c.must("start", object{"scene": talkerScene, "files": object{"talker.lua": talker("a")}})
	mind, _ := c.world.World.Inspect("bo")
	mind.NPC.Params = abi.Table(map[string]abi.Value{"n": abi.Number(7)})
	c.run(host.Update{NPC: mind.NPC})
	c.must("reload", object{"scene": strings.Replace(talkerScene, "params", "fov = 100\nparams", 1)})
	c.wantN(7)
	if body, _ := c.world.World.Body("bo"); body.FOV != 100 {
		t.Errorf("the edit is missing from %+v", body)
	}
}

// A script that writes a scene in two parts may be caught between them, at any byte.
func TestNoPartOfASceneCostsAnNPCItsMemory(t *testing.T) {
	const whole = `level.rows = "....."
[[template]]
id = "folk"
behaviour = "idle"
[[npc]]
name = "bo"
at = [1, 0.5]
template = "folk"
behaviour = "count.lua"
params.step = 10
[[npc]]
name = "cy"
at = [3, 0.5]
behaviour = "count.lua"
count = 2
`
	const count = `return { params = { step = 1 }, states = { a = { signal = function(npc)
  npc.memory.n = (npc.memory.n or 0) + npc.params.step npc:say(npc.memory.n .. " ") end } } }`
	c, loads := newClient(t, Options{}), 0
	for cut := range whole {
		c.must("start", object{"scene": whole, "files": object{"count.lua": count}})
		c.run(host.Signal{Name: "go"})
		if c.ask("reload", object{"scene": whole[:cut]}).Type == "error" {
			continue
		}
		loads++
		c.run()
		c.must("reload", object{"scene": whole})
		c.run()
		said := strings.Fields(c.run(host.Signal{Name: "go"}).said())
		if slices.Sort(said); !slices.Equal(said, []string{"2", "2", "20"}) {
			t.Errorf("they say %q after\n%s", said, whole[:cut])
		}
	}
	if loads < 10 {
		t.Errorf("only %d parts load", loads)
	}
}
