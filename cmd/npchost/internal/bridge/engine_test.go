package bridge

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

func inCorridor(t *testing.T, behaviour string) client {
	c := newClient(t, Options{})
	c.must("start", object{
		"scene": fmt.Sprintf("[level]\nrows = '..........'\n[[npc]]\nname = 'ada'\nbehaviour = %q\nat = [1.5, 0.5]\nsight_range = 0.1", behaviour),
		"files": object{"go.lua": "return { states = { go = { enter = function(npc) npc.memory.far = math.huge npc:move_to({ x = 9.5, z = 0.5 }) end } } }"},
	})
	return c
}

func (r reply) has(kind host.EventKind, detail string) bool {
	return slices.ContainsFunc(r.Events, func(e host.Event) bool { return e.Kind == kind && e.Name+e.Reason == detail })
}

func TestBodiesAreJudgedTheSameForAnyTicksAStep(t *testing.T) {
	for ticks := 1; ticks <= 6; ticks++ {
		c := inCorridor(t, "go.lua")
		c.run(host.Player{Name: "hero", At: geom.XZ(3, 0.5)})
		var r reply
		for step := 0; !r.has(host.EventBlocked, "stuck") && r.Tick < 200; step++ {
			x := 3 + 2*float64(step*ticks)/60
			r = c.must("step", object{"ticks": ticks, "wishes": true, "places": []float64{1, 1.5, 0, 0.5, 2, x, 0, 0.5}, "facings": []float64{30, 90}})
			hero := r.Poses[len(r.Poses)-1]
			if step > 0 && (hero[4] != 90 || math.Abs(hero[5]-2) > 0.001) {
				t.Fatalf("%d ticks a step: the player's pose is %v", ticks, hero)
			}
			if want := []float64{1, 2.2, 0, 0, 0, 9.5, 0, 0.5, 8}; r.Tick < 80 && (len(r.Wishes) != 1 || !slices.Equal(r.Wishes[0], want)) {
				t.Fatalf("%d ticks a step: the wishes are %v", ticks, r.Wishes)
			}
		}
		if r.Tick < 90 || r.Tick > 105+ticks {
			t.Errorf("%d ticks a step: stuck on tick %d", ticks, r.Tick)
		}
	}
}

func TestOneThatIsPlacedAwayWalksBack(t *testing.T) {
	c := inCorridor(t, "stand")
	c.must("step", object{"ticks": 30})
	if r := c.run(host.Place{Name: "ada", At: geom.XZ(9.5, 0.5)}); !r.has(host.EventSignal, "shoved") {
		t.Error(r.Events)
	}
	if r := c.must("step", object{"ticks": 600, "full": true}); r.Poses[0][1] != 1.5 {
		t.Error(r.Poses)
	}
}

func TestASaveInAPauseMenuHasItsInputs(t *testing.T) {
	c := inCorridor(t, "stand")
	r := c.must("step", object{"ticks": 0, "places": []float64{1, 4, 0, 0.5}, "inputs": host.Inputs{host.Signal{Name: "paid"}, host.Suspend{Name: "ada"}}})
	if r.Tick != 0 || !r.Bodies[0].Suspended || r.Poses[0][1] != 4 {
		t.Errorf("%+v", r)
	}
	other := inCorridor(t, "stand")
	other.must("load", object{"save": c.must("save", nil).Save})
	if r := other.run(host.Resume{Name: "ada"}); !r.has(host.EventSignal, "paid") {
		t.Error(r.Events)
	}
	if r := c.ask("step", object{"ticks": 0, "inputs": host.Inputs{host.Resume{Name: "ada"}, host.Resume{Name: "bo"}}}); len(r.Problems) != 1 || *r.Problems[0].Input != 1 {
		t.Errorf("%+v", r.Problems)
	}
}

func TestTheEventsOfAMissedReplyCanBeHadAgain(t *testing.T) {
	c := inCorridor(t, "stand")
	seen := c.must("step", object{"ticks": 5}).Tick
	missed := slices.Concat(c.run(host.Signal{Name: "one"}).Events, c.run(host.Signal{Name: "two"}).Events)
	c.Server.Greet()
	if r := c.must("step", object{"ticks": 0, "since": seen}); len(missed) != 2 || fmt.Sprint(r.Events) != fmt.Sprint(missed) || !r.Full {
		t.Errorf("got %v, want %v", r.Events, missed)
	}
	c.must("step", object{"ticks": 0, "inputs": host.Inputs{host.Suspend{Name: "ada"}}})
	if r := c.must("step", object{"since": seen + 2, "inputs": host.Inputs{host.Resume{Name: "ada"}}}); len(r.Events) != 2 || !r.has(host.EventSuspend, "") {
		t.Error(r.Events)
	}
	for range 3 {
		c.run(slices.Repeat([]host.Input{host.Noise{At: geom.XZ(9, 0.5)}}, 6000)...)
	}
	if r := c.ask("step", object{"ticks": 0, "since": seen}); len(r.Events) != 12000 || len(r.Problems) != 1 {
		t.Errorf("%d events, %+v", len(r.Events), r.Problems)
	}
}

func TestQueriesTakeNoTick(t *testing.T) {
	c := inCorridor(t, "go.lua")
	c.run(host.Player{Name: "hero", At: geom.XZ(8, 0.5)}, host.Door{ID: "gate", From: geom.XZ(6, 0), To: geom.XZ(7, 1)})
	hash := c.digest()
	for question, want := range map[string]string{
		`"path":{"from":[1,0.5],"to":[4,0.5]}`:              `"path":{"status":"found","length":3,"points":[[1,0,0.5],[4,0,0.5]]},"tick":1`,
		`"path":{"npc":"ada","to":[9,0.5]}`:                 `"status":"unreachable"`,
		`"line_of_sight":{"from":[1,0.5],"to":[4,0.5]}`:     `{"clear":true}`,
		`"line_of_sight":{"from":[1,1,0.5],"to":[9,1,0.5]}`: `{"clear":false,"at":[6,1,0.5],"by":"blocker"}`,
		`"explain":{"npc":"ada","target":"hero"}`:           `"verdict":"out_of_range"`,
		`"inspect":{"npc":"ada"}`:                           `"memory":{"far":"inf"}`,
		`"inspect":{"npc":"adda"}`:                          `did you mean \"ada\"`,
		`"path":{"from":[1,0.5],"to":[1e30,0]}`:             `"code":"failed"`,
	} {
		if got := string(c.Server.Answer(t.Context(), nil, []byte(`{"type":"query",`+question+`}`))); !strings.Contains(got, want) {
			t.Errorf("%s gave %s", question, got)
		}
	}
	if c.digest() != hash {
		t.Error("a query has changed the world")
	}
}

func TestAnNPCFromAModsTemplateGoesToAnotherLevel(t *testing.T) {
	mod := t.TempDir()
	writeFile(t, mod, "mod.toml", "name = 'pets'\nversion = '1'\n[[template]]\nid = 'dog'\nbehaviour = 'dog'\nparams = { bark = 'woof' }")
	writeFile(t, mod, "behaviours/dog.lua", `return { params = { bark = "" }, states = { a = {
		signal = function(npc) npc.memory.n = (npc.memory.n or 0) + 1 npc:say(npc.params.bark .. npc.memory.n .. npc:post("bowl").x) end } } }`)
	c := newClient(t, Options{Loading: scene.Options{Mods: []string{mod}}})
	c.must("start", object{"scene": "level.rows = '....'"})
	first := c.raw(`{"type":"step","inputs":[{"spawn":{"template":"dog","name":"rex","at":[1,0.5]}},{"post":{"id":"bowl","at":[2,0.5]}},{"signal":{"name":"speak"}}]}`)
	dog := c.must("export", object{"name": "rex"}).NPC
	c.refuses("export", object{"name": "rax"}, "nobody is called")
	c.must("start", object{"terrain": object{"vertices": []float64{0, 5, 0, 0, 5, 9, 9, 5, 9, 9, 5, 0}, "indices": []int{0, 1, 2, 0, 2, 3}}})
	second := c.must("step", object{"inputs": []object{
		{"import": object{"npc": dog, "at": []float64{3, 3}}}, {"post": object{"id": "bowl", "at": []float64{7, 7}}}, {"signal": object{"name": "speak"}},
	}})
	if first.said() != "woof12" || second.said() != "woof27" || second.Poses[0][2] != 5 {
		t.Errorf("%+v\n%+v", first, second)
	}
}
