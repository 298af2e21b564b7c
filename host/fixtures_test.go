package host_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

func bothRuntimes(t *testing.T) scene.Options {
	modules := wasm.New(wasm.Options{})
	t.Cleanup(func() { modules.Close() })
	return scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{}), modules}}
}

// What these tests expect holds in any revision of the simulation.
func TestVersion1SaveOpens(t *testing.T) {
	s := must(scene.Load("testdata/v1/scene.toml", bothRuntimes(t)))
	r := &run{t: t, World: must(host.Restore(s.Config(), must(os.ReadFile("testdata/v1/tick46.save")), host.RestoreOptions{}))}
	defer r.Close()
	var states []string
	for body := range r.Bodies() {
		states = append(states, body.Name+" "+body.State+body.Prompt)
	}
	want := []string{"ada chase", "bram notice", "clerk countTalk", "lift shuttle", "broken countTalk", "hero "}
	if broken, _ := r.Body("broken"); r.Tick() != 46 || !slices.Equal(states, want) || broken.Parked {
		t.Errorf("tick %d: %q", r.Tick(), states)
	}
	r.until(62).want([]host.EventKind{host.EventLog, host.EventState}, "61 clerk log Good evening. 4 true true true", "62 bram state give_up")
	if lift := r.until(120).at("lift"); lift.Y != 2 || r.Doors()[0].Open {
		t.Errorf("the lift is at %v, and the doors are %+v", lift, r.Doors())
	}
}

func TestVersion1RecordingPlaysBack(t *testing.T) {
	recording := must(replay.Read(must(os.ReadFile("testdata/v1/run.rec"))))
	r := &run{t: t}
	for frame := range recording.Frames() {
		r.events = append(r.events, frame.Events...)
	}
	if story := r.story(host.EventState, host.EventDoor); !slices.Contains(story, "31 ada state chase") || !slices.Contains(story, "120 door gate closed") {
		t.Errorf("%q", story)
	}
	runsAgain(t, recording)
}

// A game made this one from tick 5, on its own terrain and with its own limits. It has a
// mod that is reloaded, every kind of input, and a payload that is not text.
func TestVersion1RecordingOfAGameOpens(t *testing.T) {
	recording := must(replay.Read(must(os.ReadFile("testdata/v1/game.rec"))))
	var echoes []string
	kinds := map[reflect.Type]bool{}
	for frame := range recording.Frames() {
		for _, input := range frame.Inputs {
			kinds[reflect.TypeOf(input)] = true
		}
		for _, event := range frame.Events {
			if event.Kind == host.EventEmit && event.NPC == "echo" {
				echoes = append(echoes, fmt.Sprint(event.Tick, " ", event.Name, " ", event.Data.Text()))
			}
		}
	}
	if want := []string{"10 before caf\xc3", "40 after caf\xc3"}; !slices.Equal(echoes, want) || len(kinds) != 13 {
		t.Errorf("%q, and %d kinds of input", echoes, len(kinds))
	}
	world := must(recording.Rerun(bothRuntimes(t))).World
	defer world.Close()
	if cell := world.Level().Cell(4, 2); cell != (host.Cell{Height: 2, Cost: 2, Solid: true}) || world.Limits().PathNodes != 5 || len(world.Markers()) != 1 {
		t.Errorf("%+v, %+v, %v", cell, world.Limits(), world.Markers())
	}
	runsAgain(t, recording)
}

// runsAgain holds a new run to what the release recorded, as far as any revision must agree:
// each NPC goes through the same states, emits the same, and ends up in about the same place.
func runsAgain(t *testing.T, recording *replay.Recording) {
	rerun := must(recording.Rerun(bothRuntimes(t)))
	defer rerun.World.Close()
	then, now, places := map[string][]string{}, map[string][]string{}, map[string]geom.Vec3{}
	tell := func(story map[string][]string, events []host.Event) {
		for _, e := range events {
			if e.Kind == host.EventState || e.Kind == host.EventEmit {
				story[e.NPC] = append(story[e.NPC], e.State+e.Name)
			}
		}
	}
	for frame := range recording.Frames() {
		tell(then, frame.Events)
		events, _ := rerun.Step(frame) // an input that was refused then is refused now
		tell(now, events)
		for _, pose := range frame.Poses {
			places[pose.Name] = pose.At
		}
	}
	if len(then) == 0 || !reflect.DeepEqual(now, then) {
		t.Errorf("it goes\n%v\nand went\n%v", now, then)
	}
	for body := range rerun.World.Bodies() {
		if body.Position.Distance(places[body.Name]) > 0.75 {
			t.Errorf("%s ends at %v, and ended at %v", body.Name, body.Position, places[body.Name])
		}
	}
	if recording.Info().Revision == host.Revision {
		return
	}
	if _, err := recording.Verify(t.Context(), bothRuntimes(t)); !errors.Is(err, replay.ErrOtherRevision) {
		t.Errorf("verifying gives %v", err)
	}
}

// stored lists what a world holds, in words that every release can give.
func stored(w *host.World) string {
	var out strings.Builder
	fmt.Fprintf(&out, "tick %d at %d a second\n", w.Tick(), w.TickRate())
	for _, door := range w.Doors() {
		fmt.Fprintln(&out, door.ID, door.From, door.To, door.Open, door.Transparent, door.Passable, door.Cover)
	}
	for b := range w.Bodies() {
		fmt.Fprintln(&out, b.ID, b.Name, b.Player, b.Position, b.Facing, b.Radius, b.Airborne, b.Behaviour, b.State, b.Prompt)
		if b.Player {
			continue
		}
		m := must(w.Inspect(b.Name))
		n := m.NPC
		fmt.Fprintln(&out, " body", n.At, n.Facing, *n.SightRange, *n.FOV, *n.EyeHeight, *n.BodyHeight, *n.TurnRate, *n.Avoid, n.Squad, n.Tags, n.Notices, n.Mood)
		fmt.Fprintf(&out, " given %s\n memory %s\n timers %v\n moving %v\n", must(json.Marshal(n.Params)), must(json.Marshal(m.Memory)), m.Timers, m.Moving)
		for _, name := range slices.Sorted(maps.Keys(m.Watches)) {
			fmt.Fprintln(&out, " watch", name, m.Watches[name].Radius, m.Watches[name].Release, m.Watches[name].Outlive)
		}
		for _, other := range m.Perceived {
			fmt.Fprintln(&out, " perceives", other.Name, other.Position, other.Seen)
		}
	}
	return out.String()
}

func format1Save(t *testing.T) (host.Config, []byte) {
	return must(scene.Load("testdata/format1/scene.toml", bothRuntimes(t))).Config(), must(os.ReadFile("testdata/format1/tick90.save"))
}

func TestVersion1SaveHoldsWhatTheReleaseStored(t *testing.T) {
	config, save := format1Save(t)
	for _, format := range []string{"format 1", "saved again"} {
		r := restore(t, config, save)
		if diff := cmp.Diff(string(must(os.ReadFile("testdata/format1/stored.txt"))), stored(r.World)); diff != "" {
			t.Errorf("%s:\n%s", format, diff)
		}
		save = must(r.Save())
	}
}

func TestVersion1WalkersArriveAndTheParkedWake(t *testing.T) {
	config, save := format1Save(t)
	r := restore(t, config, save).until(20 * 30)
	arrivals := map[string]float64{}
	for _, e := range slices.Backward(r.events) {
		if e.Kind == host.EventArrived {
			arrivals[e.NPC] = float64(e.Tick) / 30
		}
	}
	// The release, carrying on from this save, gives these seconds.
	for name, want := range map[string]float64{"lift": 4.03, "ada": 14.83} {
		if math.Abs(arrivals[name]-want) > 0.5 {
			t.Errorf("%s arrives at %v s, want %v", name, arrivals[name], want)
		}
	}
	if hero := r.at("hero"); math.Abs(hero.X-36.5) > 0.1 || r.at("hound").Distance(hero) > 4 {
		t.Errorf("the hero is at %v, and the hound at %v", hero, r.at("hound"))
	}
	if r.count(host.EventSay) < 9 || slices.ContainsFunc(r.Usage(), func(u host.Usage) bool { return u.Resting > 0 }) {
		t.Errorf("not all nine couriers delivered: %q", r.story(host.EventSay, host.EventBlocked))
	}
}

func TestVersion1SaveGainsOnlyWhatIsCertainlyNew(t *testing.T) {
	config, save := format1Save(t)
	config.Doors = append(config.Doors, host.Door{ID: "hatch", From: geom.XZ(1, 7), To: geom.XZ(2, 8)})
	restore(t, config, save).until(91).want([]host.EventKind{host.EventNotice})
	config.NPCs = append(config.NPCs, host.NPC{Name: "smith", Behaviour: "idle", At: geom.XZ(22.5, 3.5)})
	restore(t, config, save).until(91).want([]host.EventKind{host.EventNotice}, "91 notice the scene has gained hatch, smith since the save")
}
