package host_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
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

func runsAgain(t *testing.T, recording *replay.Recording) {
	if d, err := recording.Verify(t.Context(), bothRuntimes(t)); d != nil || err != nil && !errors.Is(err, replay.ErrOtherRevision) {
		t.Errorf("%v, %v", d, err)
	}
	if d, err := recording.Compare(t.Context(), bothRuntimes(t)); d != nil || err != nil {
		t.Errorf("%v, %v", d, err)
	}
}
