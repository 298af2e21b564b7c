package replay_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/navcore"
)

// ownLevel loads a patrolling guard on ground and markers that the game made.
func ownLevel() *scene.Scene {
	o := options(map[string]string{"s.toml": "[[npc]]\nbehaviour = 'guard'\nat = [11, 1]\nparams.path = 'beat'\n"})
	o.Level = &level.Map{
		Terrain: host.Terrain{
			Layout: geom.Layout{Columns: 9, Rows: 5, CellSize: 0.75, Origin: geom.XZ(10, 0)},
			Rules:  navcore.Rules{WaterLevel: -3, MaxStep: 0.9},
			Cell: func(column, row int) host.Cell {
				return host.Cell{Height: float64(column) * 0.7, Cost: float64(row), Solid: column == 4 && row < 3, Cover: float64(column % 2)}
			},
		},
		Objects: []level.Object{{Kind: "path", Keys: map[string]any{"id": "beat", "points": []geom.Vec3{geom.XZ(16, 1), geom.XZ(11, 1)}}}},
	}
	return must(scene.Load("s.toml", o))
}

func recordWith(t *testing.T, s *scene.Scene, config host.Config, inputs ...host.Input) *replay.Recording {
	world := must(host.New(config))
	defer world.Close()
	recorder := must(replay.NewRecorder(s, world))
	for tick := range 200 {
		if _, err := recorder.Step(inputs[:len(inputs)*max(1-tick, 0)]...); err != nil {
			t.Fatal(err)
		}
	}
	return must(replay.Read(must(recorder.Bytes())))
}

func TestARecordingHoldsWhatTheGameChanged(t *testing.T) {
	s := ownLevel()
	for name, change := range map[string]func(*host.Config){
		"only the level": func(*host.Config) {},
		"limits":         func(c *host.Config) { c.Limits.PathNodes = 1 },
		"the tick rate":  func(c *host.Config) { c.TickRate = 20 },
		"NPCs": func(c *host.Config) {
			c.NPCs = append(c.NPCs, host.NPC{Name: "bo", Behaviour: "wander", At: geom.XZ(15, 3)})
		},
	} {
		config := s.Config()
		change(&config)
		recording := recordWith(t, s, config)
		if d, err := recording.Verify(t.Context(), options(nil)); d != nil || err != nil {
			t.Errorf("%s: verify gives %v, %v", name, d, err)
		}
		if d, err := recording.Compare(t.Context(), options(nil)); d != nil || err != nil {
			t.Errorf("%s: compare gives %v, %v", name, d, err)
		}
		if again := must(recording.Scenes()[0].Load(options(nil))).Config(); !again.Level.Equal(config.Level) {
			t.Errorf("%s: the level has changed", name)
		}
	}
}

func TestAWorldThatCouldNotBeMadeAgainIsNotRecorded(t *testing.T) {
	s := ownLevel()
	for want, change := range map[string]func(*host.Config){
		"level is not the scene's": func(c *host.Config) { c.Level = must(host.NewLevel(host.Terrain{Layout: c.Level.Layout()})) },
		"cues are not the scene's": func(c *host.Config) { c.Cues = append(c.Cues, host.Cue{Time: 1, Input: host.Signal{Name: "go"}}) },
		`code for "guard" is not`:  func(c *host.Config) { c.Library = host.Plugins{"guard": conformance.Reference()} },
		"markers are not the scene's": func(c *host.Config) {
			c.Markers = append(c.Markers, abi.Marker{Kind: abi.Post, ID: "gate", Points: []geom.Vec3{{}}})
		},
	} {
		config := s.Config()
		change(&config)
		world := must(host.New(config))
		if _, err := replay.NewRecorder(s, world); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		world.Close()
	}
}

func TestARecordingCannotLiftItsOwnSandbox(t *testing.T) {
	s := ownLevel()
	config := s.Config()
	config.Limits.StateChanges = 161
	recording := recordWith(t, s, config)
	if d, err := recording.Trusted().Verify(t.Context(), options(nil)); d != nil || err != nil {
		t.Errorf("trusted: %v, %v", d, err)
	}
	if _, err := recording.Verify(t.Context(), options(nil)); err == nil || !strings.Contains(err.Error(), "StateChanges is over 160") {
		t.Errorf("got %v", err)
	}
	config.Limits = abi.Limits{TickCalls: 80} // the most that the first release ran again
	if d, err := recordWith(t, s, config).Verify(t.Context(), options(nil)); d != nil || err != nil {
		t.Errorf("with a raised share: %v, %v", d, err)
	}
}

func TestNativeBehavioursAreGivenAgain(t *testing.T) {
	o := options(map[string]string{"s.toml": "level.rows = '....'", "turret.lua": "return { states = { modded = {} } }"})
	o.Native = host.Plugins{"Turret": conformance.Reference()}
	s := must(scene.Load("s.toml", o))
	recording := recordWith(t, s, s.Config(), host.NPC{Name: "t", Behaviour: "turret", At: geom.XZ(1, 0.5)})
	if d, err := recording.Verify(t.Context(), options(nil)); err != nil || d == nil || !strings.Contains(d.String(), `refused it: npc "t": unknown behaviour "turret"`) {
		t.Errorf("without it: %v, %v", d, err)
	}
	o.Mods = []string{"turret.lua"}
	if d, err := recording.Verify(t.Context(), o); d != nil || err != nil {
		t.Errorf("with it, and a mod that verifying ignores: %v, %v", d, err)
	}
	if d, err := recording.Compare(t.Context(), o); err != nil || d == nil || !strings.Contains(d.Now, "modded") {
		t.Errorf("with a mod over it: %v, %v", d, err)
	}
}

func TestARecorderSaysAtOnceWhatItCannotHold(t *testing.T) {
	s := ownLevel()
	world := must(s.NewWorld())
	defer world.Close()
	recorder := must(replay.NewRecorder(s, world))
	_, err := recorder.Step(host.Signal{Name: "a"}, host.Reload{Behaviour: "guard", Plugin: conformance.Reference()})
	if wrong, ok := errors.AsType[*host.InputError](err); !ok || wrong.Index != 1 || !strings.Contains(err.Error(), "use Recorder.Reload") {
		t.Errorf("a reload gives %v", err)
	}
	if d, err := must(replay.Read(must(recorder.Bytes()))).Verify(t.Context(), options(nil)); d != nil || err != nil {
		t.Errorf("after it: %v, %v", d, err)
	}
	must(world.Step())
	for _, err := range []error{errOf(recorder.Bytes()), errOf(recorder.Step())} {
		if err == nil || !strings.Contains(err.Error(), "stepped without its recorder") {
			t.Errorf("a stray step gives %v", err)
		}
	}
}

func TestPayloadsKeepEveryByte(t *testing.T) {
	s := ownLevel()
	data := must(abi.ValueOf(map[string]any{"\xff": []string{"caf\xc3", "\uFFFD41", "é\x00\xed\xa0\x80"}, "\xfe": ""}))
	signal := host.Signal{Name: "odd", Data: data}
	for frame := range recordWith(t, s, s.Config(), signal, &signal).Frames() {
		if last := frame.Events[len(frame.Events)-1]; !reflect.DeepEqual(frame.Inputs, []host.Input{signal, signal}) || !last.Data.Equal(data) {
			t.Errorf("the inputs are %q, and the event has %q", frame.Inputs, last.Data.Any())
		}
		break
	}
}

func errOf[T any](_ T, err error) error { return err }

func TestARecordingHoldsTheGamesObjectsAsTheyWereLoaded(t *testing.T) {
	type keys = map[string]any
	for name, object := range map[string]level.Object{
		"the game's own properties": {Kind: "post", Keys: keys{"id": "a", "respawn": math.Inf(1), "weight": math.NaN(), "on_use": func() {}}},
		"a long list":               {Kind: "post", Keys: keys{"id": "a", "loot": make([]bool, abi.MaxDataBytes)}},
		"bytes that are not text":   {Kind: "npc", Keys: keys{"behaviour": "a.lua", "params": keys{"s": "a\xff"}}},
		"a nil list":                {Kind: "npc", Keys: keys{"behaviour": "a.lua", "params": keys{"l": []any(nil)}}},
		"other kinds of number":     {Kind: "npc", Keys: keys{"behaviour": "a.lua", "params": keys{"l": []float32{0.1}}, "facing": int64(90)}},
	} {
		o := options(map[string]string{"s.toml": "", "a.lua": `return { params = { s = "x", l = { 1 } },
			states = { a = { enter = function(npc) print(npc.params.s, npc.params.l[1]) end } } }`})
		object.Keys["at"] = geom.XZ(1, 2)
		o.Level = &level.Map{Terrain: host.Terrain{Layout: geom.Layout{Columns: 9, Rows: 5}}, Objects: []level.Object{object}}
		s := must(scene.Load("s.toml", o))
		verify := func(when string) {
			if d, err := recordWith(t, s, s.Config()).Verify(t.Context(), options(nil)); d != nil || err != nil {
				t.Errorf("%s, %s: verify gives %v, %v", name, when, d, err)
			}
		}
		verify("as loaded")
		object.Keys["at"] = geom.XZ(3, 3)
		verify("changed since")
	}
}

// JSON leaves out a field that is zero, whatever its sign.
func TestMinusZeroVerifies(t *testing.T) {
	s, at, zero := ownLevel(), geom.XZ(15, 3), math.Copysign(0, -1)
	for _, input := range []host.Input{
		host.NPC{Name: "bo", Behaviour: "wander", At: at, Facing: zero},
		host.Player{Name: "hero", At: at, Facing: zero, Script: []host.Action{{Wait: zero}, {MoveTo: &at, Speed: zero}}, Loop: true},
		host.Door{ID: "gate", From: at, To: at, Cover: zero},
	} {
		if d, err := recordWith(t, s, s.Config(), input).Verify(t.Context(), options(nil)); d != nil || err != nil {
			t.Errorf("%T: verify gives %v, %v", input, d, err)
		}
	}
}
