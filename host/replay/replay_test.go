package replay_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func options(files map[string]string, mods ...string) scene.Options {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return scene.Options{FS: tree, Mods: mods, Runtimes: []abi.Runtime{lua.New(lua.Options{})}}
}

func guardWith(change string) string {
	return `local g = require("npchost.guard") ` + change + ` return g`
}

// record plays 150 ticks after a warm-up. The hero appears on its tick 20, a new kind
// of NPC is spawned on tick 30, and the guard's file changes on tick 100.
func record(warmUp int) []byte {
	o := options(map[string]string{
		"game/s.toml":     "level.file = '../open.map'\n[[npc]]\nname = 'ada'\nbehaviour = 'sentry.lua'\nat = [1.5, 0.5]\n",
		"open.map":        "type octile\nheight 1\nwidth 12\nmap\n............\n",
		"game/sentry.lua": guardWith(""), "game/late.lua": `return require("npchost.wander")`,
	})
	s := must(scene.Load("game/s.toml", o))
	world := must(s.NewWorld())
	defer world.Close()
	for range warmUp {
		must(world.Step())
	}
	recorder := must(replay.NewRecorder(s, world))
	for tick := 1; tick <= 150; tick++ {
		if tick == 100 {
			o.FS.(fstest.MapFS)["game/sentry.lua"].Data = []byte(guardWith(`g.on = { reloaded = function(npc) npc:say("new") end }`))
			must(recorder.Reload(must(s.LoadAgain())))
			must(recorder.Bytes()) // taking a copy does not disturb the recording
		}
		_, _ = recorder.Step(map[int][]host.Input{
			20: {host.Player{Name: "hero", At: geom.XZ(10.1, 0.5)}, host.Place{Name: "hero", At: geom.XZ(math.NaN(), 0)}},
			30: {host.NPC{Name: "bo", Behaviour: "late.lua", At: geom.XZ(11.5, 0.5), Params: must(abi.ValueOf(map[string]any{"radius": 0.4}))}},
		}[tick]...)
	}
	return must(recorder.Bytes())
}

func TestRecordingVerifiesWithNoFilesAtHand(t *testing.T) {
	for _, warmUp := range []int{0, 7} {
		recording := must(replay.Read(record(warmUp)))
		if d, err := recording.Verify(t.Context(), options(nil)); d != nil || err != nil {
			t.Errorf("after %d ticks: %v, %v", warmUp, d, err)
		}
		var said []int
		for frame := range recording.Frames() {
			if slices.ContainsFunc(frame.Events, func(e host.Event) bool { return e.Text == "new" }) {
				said = append(said, frame.Tick)
			}
		}
		if info := recording.Info(); info.End != warmUp+150 || !slices.Equal(said, []int{warmUp + 100}) {
			t.Errorf("%+v, and the new code spoke on %v", info, said)
		}
	}
}

func TestCompareFindsTheFirstTickThatDiffers(t *testing.T) {
	recording := must(replay.Read(record(0)))
	for change, want := range map[string]string{
		`g.params.notice_time.default = 0.25`: `tick 35: the recording has nothing, and this run has {"tick":35,"npc":"ada","event":"state","state":"chase"}`,
		`g.params.chase_speed.default = 3`:    "tick 50: the recording has ada at (1.6, 0.5) facing 0, and this run has ada at (1.55, 0.5) facing 0",
		`print("only loading")`:               `tick 100: the recording has {"tick":100,"npc":"ada","event":"say","text":"new"}, and this run has nothing`,
	} {
		d, err := recording.Compare(t.Context(), options(map[string]string{"sentry.lua": guardWith(change)}, "sentry.lua"))
		if err != nil || d == nil || d.String() != want {
			t.Errorf(" got %v, %v\nwant %s", d, err, want)
		}
	}
	if d, err := recording.Compare(t.Context(), options(map[string]string{"other.lua": guardWith("")}, "other.lua")); d != nil || err != nil {
		t.Errorf("an unused mod: %v, %v", d, err)
	}
}

const prefix = 12

func unpack(data []byte) string {
	return string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(data[prefix:]))))))
}

func pack(text string) []byte {
	out := bytes.NewBufferString("NPCHRECD\x02\x00\x00\x00")
	zip := gzip.NewWriter(out)
	must(io.WriteString(zip, text))
	zip.Close()
	return out.Bytes()
}

func TestVerifyCatchesAChangedInput(t *testing.T) {
	recording := must(replay.Read(pack(strings.Replace(unpack(record(0)), `"radius":0.4`, `"radius":0.3`, 1))))
	if d, err := recording.Verify(t.Context(), options(nil)); err != nil || d == nil || d.Tick < 30 || d.Tick > 60 {
		t.Errorf("%v, %v", d, err)
	}
}

func TestAnotherRevisionPlaysBackButDoesNotVerify(t *testing.T) {
	recording := must(replay.Read(pack(strings.Replace(unpack(record(0)), `{"revision":`, `{"revision":9`, 1))))
	if _, err := recording.Verify(t.Context(), options(nil)); !errors.Is(err, replay.ErrOtherRevision) || len(slices.Collect(recording.Frames())) != 150 {
		t.Errorf("got %v", err)
	}
}

func TestACutRecordingOpensUpToItsLastWholeSecond(t *testing.T) {
	data, ends := record(0), []int{}
	for size := 1; size < len(data); size++ {
		recording, err := replay.Read(data[:size])
		if err != nil {
			if len(ends) > 0 || !strings.Contains(err.Error(), "cut short") {
				t.Fatalf("%d of %d bytes: %v", size, len(data), err)
			}
			continue
		}
		info := recording.Info()
		if !info.Unfinished {
			t.Fatalf("%d of %d bytes pass for the whole", size, len(data))
		}
		if slices.Contains(ends, info.End) {
			size += 10
			continue
		}
		ends = append(ends, info.End)
		if d, err := recording.Verify(t.Context(), options(nil)); d != nil || err != nil {
			t.Errorf("up to tick %d: %v, %v", info.End, d, err)
		}
	}
	if !slices.Equal(ends, []int{0, 60, 120}) || must(replay.Read(data)).Info().Unfinished {
		t.Errorf("the cuts end on %v", ends)
	}
}

func TestBadRecordingsAreRefusedByCause(t *testing.T) {
	data := record(0)
	newer, damaged := slices.Clone(data), slices.Clone(data)
	newer[8]++
	damaged[len(data)-6]++
	for want, bad := range map[string][]byte{"is empty": nil, "not an npchost recording": []byte("NPCHSAVE and so on"), "from a newer": newer, "damaged": damaged} {
		if _, err := replay.Read(bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(unpack(record(0)))
	f.Add(unpack(record(3)))
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := replay.Read([]byte("NPCHRECD\x02\x00\x00\x00" + text)); err == nil {
			return
		}
		recording, err := replay.Read(pack(text))
		if err != nil {
			return
		}
		if info, frames := recording.Info(), len(slices.Collect(recording.Frames())); frames != info.End-info.Start {
			t.Fatalf("%d frames in %+v", frames, info)
		}
		_, _ = recording.Verify(t.Context(), options(nil))
	})
}

func TestOddRecordingsVerify(t *testing.T) {
	const (
		scene1 = "level.rows = '.....'\n[[npc]]\nbehaviour = 'a.lua'\nat = [1.5, 0.5]\n"
		quiet  = `return { states = { a = {} } }`
	)
	for name, c := range map[string]struct {
		files map[string]string
		mods  []string
		// saved, if not nil, is the files of a run that was saved after some ticks.
		saved map[string]string
		ticks int
	}{
		"bytes that are not text": {files: map[string]string{
			"s.toml": scene1, "a.lua": `return { states = { a = { enter = function(npc) npc:emit("x", { ["\255"] = "\200" }) end } } }`,
		}},
		"a plugin file as a mod that nobody uses": {files: map[string]string{"s.toml": scene1, "a.lua": quiet, "b.lua": quiet}, mods: []string{"b.lua"}},
		"a save from before the first tick": {
			files: map[string]string{"s.toml": scene1, "a.lua": quiet}, saved: map[string]string{"s.toml": "seed = 7\n" + scene1, "a.lua": quiet},
		},
		"a save whose state has gone": {
			files: map[string]string{"s.toml": scene1, "a.lua": quiet}, saved: map[string]string{"s.toml": scene1, "a.lua": `return { states = { b = {} } }`}, ticks: 3,
		},
	} {
		s := must(scene.Load("s.toml", options(c.files, c.mods...)))
		world := must(s.NewWorld())
		if c.saved != nil {
			earlier := must(must(scene.Load("s.toml", options(c.saved))).NewWorld())
			for range c.ticks {
				must(earlier.Step())
			}
			world = must(host.Restore(s.Config(), must(earlier.Save()), host.RestoreOptions{}))
		}
		recorder := must(replay.NewRecorder(s, world))
		must(recorder.Step())
		if d, err := must(replay.Read(must(recorder.Bytes()))).Verify(t.Context(), options(nil)); d != nil || err != nil {
			t.Errorf("%s: %v, %v", name, d, err)
		}
	}
}
