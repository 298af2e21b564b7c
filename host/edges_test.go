package host_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func TestRemovedNPCOutlivesItsStateWithinATick(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), plugin(func(abi.NPC, *abi.Event) string { return "b" })).until(1)
	shorter := onEnter(func(abi.NPC) {})
	shorter.manifest.States = shorter.manifest.States[:1]
	r.step(host.Remove{Name: "npc"}, host.Reload{Behaviour: "test", Plugin: shorter}, host.Player{Name: "hero"})
	r.want([]host.EventKind{host.EventRemove, host.EventSpawn}, "2 npc remove", "2 spawn hero")
}

func TestNoParametersAreTheSameHoweverWritten(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), plugin(func(npc abi.NPC, event *abi.Event) string {
		echo(npc, event)
		return ""
	})).until(1)
	r.step(host.Update{NPC: host.NPC{Name: "npc", Behaviour: "test", Params: abi.Table(nil)}})
	r.want(logs, "1 npc log enter")
}

func TestRefusedSpawnStartsNoBehaviour(t *testing.T) {
	r := start(t, host.Config{Level: field(3), Library: host.Plugins{"test": script(t, `print("loaded") return { states = { a = {} } }`)}})
	events, err := r.Step(host.NPC{Name: "npc", Behaviour: "test", Params: abi.Point(geom.Vec3{})})
	if err == nil || len(events) > 0 || len(r.Usage()) > 0 {
		t.Errorf("got %v, %v and %v", err, events, r.Usage())
	}
}

func TestSaveLoadsWithoutABehaviourThatNobodyHas(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), inert)
	r.step(host.Remove{Name: "npc"})
	restored, err := host.Restore(host.Config{Level: r.Level()}, must(r.Save()), host.RestoreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer restored.Close()
	if restored.Hash() != r.Hash() {
		t.Error("the hash differs")
	}
}

func TestRetriedArrivalOfAReplacedMoveIsDropped(t *testing.T) {
	r := alone(t, field(9), geom.XZ(1, 1), plugin(func(npc abi.NPC, event *abi.Event) string {
		if event.Kind == abi.Arrived {
			return "error"
		}
		npc.MoveTo(geom.XZ(1, 1), abi.Move{})
		return ""
	})).until(5)
	r.step(host.Reload{Behaviour: "test", Plugin: plugin(func(npc abi.NPC, event *abi.Event) string {
		if echo(npc, event); event.Kind == abi.Reloaded {
			npc.MoveTo(geom.XZ(1, 1), abi.Move{})
		}
		return ""
	})})
	r.until(9).want(logs, "6 npc log reloaded a", "7 npc log arrived")
}

func TestAFloodOfMailCannotSpendItsReadersBudget(t *testing.T) {
	for _, flood := range []string{`npc:send({ tag = "all" }, "x")`, `npc:noise(40)`} {
		config := host.Config{Level: field(20), Library: host.Plugins{
			"bad":    script(t, `return { states = { a = { tick = function(npc) for _ = 1, 32 do `+flood+` end end } } }`),
			"polite": script(t, `return { states = { a = { tick = function(npc) npc:send({ name = "reader39" }, "hello") end } } }`),
			"reader": script(t, `local function think(npc) for i = 1, 20 do npc:set_body({ solid = i < 20 }) end npc:emit("read") end
				return { states = { a = { message = think, heard = think } } }`),
		}, NPCs: []host.NPC{{Name: "bad", Behaviour: "bad", At: geom.XZ(9, 9)}, {Name: "polite", Behaviour: "polite"}}}
		for i := range 40 {
			config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprint("reader", i), Behaviour: "reader", At: geom.XZ(5, 5), Tags: []string{"all"}})
		}
		r := start(t, config).until(3)
		r.want(faults)
		if story := strings.Join(r.story(host.EventEmit), "\n"); !strings.Contains(story, "3 reader39 emit read") {
			t.Errorf("%s crowded out another plugin's message", flood)
		}
	}
}

// BenchmarkSolidCrowd times the tick on which everyone blocks the cells under them.
func BenchmarkSolidCrowd(b *testing.B) {
	for _, side := range []int{50, 200} {
		b.Run(fmt.Sprint(side*side), func(b *testing.B) {
			config := host.Config{Level: field(3 * side), Library: host.Plugins{"test": onEnter(func(npc abi.NPC) { npc.SetSolid(true) })}}
			for i := range side * side {
				config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprint(i), Behaviour: "test", At: geom.XZ(float64(i%side*3)+1.5, float64(i/side*3)+1.5)})
			}
			for b.Loop() {
				start(b, config).until(1)
			}
		})
	}
}

// BenchmarkUpdateAll times a change to everyone in one squad, as an edited template makes.
func BenchmarkUpdateAll(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		config := host.Config{Level: field(1000), Library: host.Plugins{"test": inert}}
		var updates []host.Input
		for i := range count {
			npc := host.NPC{Name: fmt.Sprint(i), Behaviour: "test", At: geom.XZ(float64(i%300*3), float64(i/300*3)), Squad: "all"}
			config.NPCs, updates = append(config.NPCs, npc), append(updates, host.Update{NPC: npc})
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r := start(b, config)
			for b.Loop() {
				must(r.Step(updates...))
			}
		})
	}
}

func TestEveryLimitIsChecked(t *testing.T) {
	for limit := range reflect.TypeFor[abi.Limits]().Fields() {
		config := host.Config{Level: field(3)}
		reflect.ValueOf(&config.Limits).Elem().FieldByIndex(limit.Index).Set(reflect.ValueOf(-1).Convert(limit.Type))
		if _, err := host.New(config); err == nil || !strings.Contains(err.Error(), "-1 is not between 0 and") {
			t.Errorf("%s: got %v", limit.Name, err)
		}
	}
}

func TestAWorldCanBeSteppedInALoopOverItsBodies(t *testing.T) {
	r := start(t, host.Config{Level: field(40), NPCs: many(6, "test"), Library: host.Plugins{"test": inert}})
	var ids []abi.EntityID
	for body := range r.Bodies() {
		if ids = append(ids, body.ID); body.ID != 3 {
			must(r.Step(host.Remove{Name: body.Name}))
		}
	}
	if !reflect.DeepEqual(ids, []abi.EntityID{1, 2, 3, 4, 5, 6}) {
		t.Errorf("got %v", ids)
	}
}

func TestANilPointerIsRefusedAsAnInput(t *testing.T) {
	var place *host.Place
	if _, err := alone(t, field(9), geom.XZ(1, 1), inert).Step(place); err == nil {
		t.Error("it was taken as an input")
	}
	if _, err := host.New(host.Config{Level: field(9), Cues: []host.Cue{{Input: place}}}); err == nil {
		t.Error("it was taken as a cue")
	}
}

func TestAScriptKeepsItsOwnPoints(t *testing.T) {
	point := geom.XZ(5, 5)
	r := alone(t, field(9), geom.XZ(1, 1), inert, host.Player{Name: "hero", Script: []host.Action{{Teleport: &point}}})
	point.X = 7
	if at := r.until(1).at("hero"); at != geom.XZ(5, 5) {
		t.Errorf("it went to %v", at)
	}
}

func TestOutsideALevelIsWall(t *testing.T) {
	for _, at := range [][2]int{{-1, 0}, {3, 0}, {0, -1}, {0, 3}, {2, 2}} {
		if got := field(3).Cell(at[0], at[1]); got.Solid != (at != [2]int{2, 2}) {
			t.Errorf("%v is %+v", at, got)
		}
	}
}
