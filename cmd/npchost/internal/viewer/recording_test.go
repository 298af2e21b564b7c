package viewer

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
)

// verify checks a file as `npchost replay` does.
func verify(t *testing.T, file []byte, hash string) {
	t.Helper()
	recording, err := replay.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	if difference, err := recording.Verify(t.Context(), loading()); difference != nil || err != nil || recording.Info().Hash != hash {
		t.Errorf("difference %v, error %v, hash %s for %s", difference, err, recording.Info().Hash, hash)
	}
}

func TestARecordingIsSavedAndOpenedWithItsReloads(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	hashes := playAbout(c, 200)
	transitions := c.inspect().Transitions
	c.seek(33) // the whole history is saved, wherever the playhead is
	file := c.record()
	verify(t, file, hashes[200])

	other := show(t, "level.rows = '.'", "", Options{})
	ask[fields](other, "open", fields{"name": "a.rec", "recording": file})
	for _, tick := range []int{0, 190, 71, 151, 1} {
		if frame := other.seek(tick); frame.End != 200 || other.hash() != hashes[tick] {
			t.Errorf("tick %d of %d differs", tick, frame.End)
		}
	}
	if other.step(199); other.hash() != hashes[200] || !slices.Equal(other.inspect().Transitions, transitions) {
		t.Errorf("played through, it has the transitions %v for %v", other.inspect().Transitions, transitions)
	}
}

func TestAnEditAppliesToARecordingOfTheServedSceneOnly(t *testing.T) {
	c, other := show(t, yard, plainGuard, Options{}), show(t, strings.Replace(yard, "##", "#.", 1), plainGuard, Options{})
	c.step(60)
	file := c.record()
	for viewer, want := range map[*client]int{c: 1, other: 0} {
		ask[fields](viewer, "open", fields{"name": "a.rec", "recording": file})
		viewer.edit("ada.lua", "return {") // so that the next edit changes the status
		viewer.edit("ada.lua", stillGuard)
		if got := viewer.step(30).Branches; got != want {
			t.Errorf("%d branches, want %d", got, want)
		}
	}
}

func TestAModIsTriedOnARecording(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	c.step(60, walk(-1, 0))
	recording, err := replay.Read(c.record())
	if err != nil {
		t.Fatal(err)
	}
	c.write("ada.lua", stillGuard)
	options := Options{Recording: recording, Loading: loading()}
	options.Loading.Mods = []string{filepath.Join(c.dir, "ada.lua")}
	v, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	defer v.Close()
	for range 60 {
		if err := v.run.advance(nil); err != nil {
			t.Fatal(err)
		}
	}
	modded := &client{viewer: v}
	if modded.place("hero") != c.place("hero") || modded.place("ada") != "0.500, 0.500" || len(v.run.ghost) != 10 {
		t.Errorf("hero at %s, ada at %s, %d places of ghosts", modded.place("hero"), modded.place("ada"), len(v.run.ghost))
	}
	var saved struct{ Recording []byte }
	if err := json.Unmarshal(v.server.Answer(t.Context(), nil, []byte(`{"type":"record"}`)), &saved); err != nil {
		t.Fatal(err)
	}
	verify(t, saved.Recording, v.run.world.Hash())
}

func TestARecordingIsNeverMadeFromFilesThatAreNotRunning(t *testing.T) {
	c := show(t, yard, plainGuard, Options{HistoryBytes: 400 << 10})
	c.step(10)
	c.edit("yard.toml", "seed = 9\n"+yard+"[[post]]\nid = 'p'\nat = [1, 1]\n[[cue]]\ntime = 59\nclose = 'gate'")
	c.step(10)
	verify(t, c.record(), c.hash())
	if c.step(3600).Start < 20 {
		t.Fatal("the history still starts before the edit")
	}
	c.refuses("record", fields{}, "start again before saving")
}

// withHeader changes a number in a recording's header.
func withHeader(t *testing.T, file []byte, key string, from, to int) []byte {
	const prefix = len("NPCHRECD") + 4
	unzip, err := gzip.NewReader(bytes.NewReader(file[prefix:]))
	if err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(unzip)
	out := bytes.NewBuffer(slices.Clone(file[:prefix]))
	zip := gzip.NewWriter(out)
	_, _ = zip.Write(bytes.Replace(text, fmt.Appendf(nil, "%q:%d", key, from), fmt.Appendf(nil, "%q:%d", key, to), 1))
	zip.Close()
	return out.Bytes()
}

func TestARecordingOfAnotherRevisionPlaysBack(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	c.step(100, fields{"set_door": fields{"id": "gate", "open": false}})
	c.step(200)
	other := show(t, "level.rows = '.'", "", Options{})
	ask[fields](other, "open", fields{"name": "a.rec", "recording": withHeader(t, c.record(), "revision", host.Revision, 999)})
	if level := ask[levelReply](other, "level", fields{}); !level.PlaybackOnly || level.Columns != 12 {
		t.Fatalf("level %+v", level)
	}
	states := map[string]bool{}
	for tick := 1; tick < 295; tick += 7 {
		c.seek(tick)
		other.seek(tick)
		bodies, doors := other.viewer.run.picture()
		for got := range bodies {
			want, _ := c.viewer.run.world.Body(got.Name)
			states[got.State] = true
			if got.Position.Distance(want.Position) > 0.2 || math.Abs(math.Remainder(got.Facing-want.Facing, 360)) > 15 ||
				got.State != want.State || got.Player != want.Player || got.FOV != want.FOV || got.SightRange != want.SightRange || doors[0].Open {
				t.Fatalf("tick %d: got %+v, want %+v; doors %v", tick, got, want, doors)
			}
		}
	}
	if !states["chase"] || other.step(500).Tick != 300 || other.inspect().Mind != nil {
		t.Errorf("it showed the states %v, or went past its end", states)
	}
	other.refuses("step", fields{"inputs": []fields{walk(1, 0)}}, "only be played back")
	other.refuses("tune", fields{"name": "ada"}, "only be played back")
}

// recordGame records a world as a game that embeds the host would, and returns its last hash too.
func recordGame(t *testing.T, c *client, change func(*host.Config), inputs map[int][]host.Input) (file []byte, hash string) {
	t.Helper()
	config := c.viewer.latest.Config()
	change(&config)
	world, err := host.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer world.Close()
	recorder, err := replay.NewRecorder(c.viewer.latest, world)
	for tick := 1; tick <= 90 && err == nil; tick++ {
		_, err = recorder.Step(inputs[tick]...)
	}
	if err == nil {
		file, err = recorder.Bytes()
	}
	if err != nil {
		t.Fatal(err)
	}
	return file, world.Hash()
}

func TestARecordingStartsAsItsGameDid(t *testing.T) {
	const twoTimers = `return { params = { path = "" }, states = { a = {
  enter = function(npc) npc:set_timer(9, { name = "a" }) npc:set_timer(9, { name = "b" }) end } } }`
	for name, change := range map[string]func(*host.Config){
		"a save at tick 0": func(config *host.Config) { config.Players = append(config.Players, host.Player{Name: "guest"}) },
		"other limits":     func(config *host.Config) { config.Limits.Timers = 1 },
	} {
		c := show(t, yard, twoTimers, Options{})
		file, hash := recordGame(t, c, change, nil)
		if c.step(90); c.hash() == hash {
			t.Fatalf("%s makes no difference", name)
		}
		ask[fields](c, "open", fields{"name": "a.rec", "recording": file})
		if c.seek(90); c.hash() != hash {
			t.Errorf("with %s it shows another run", name)
		}
		verify(t, c.record(), hash)
		c.refuses("open", fields{"name": "a.rec", "recording": withHeader(t, file, "start", 0, 5)}, "damaged")
	}
}

func TestARecordingsUpdatesOutlastABranchUnlessTuned(t *testing.T) {
	for _, test := range []struct {
		tuning fields
		want   string
	}{{nil, "fov = 10\n"}, {fields{"senses": fields{"fov": 20}}, "fov = 20\n"}} {
		c := show(t, yard, plainGuard, Options{})
		ada := c.viewer.latest.Config().NPCs[0]
		ada.FOV = new(10.0)
		file, _ := recordGame(t, c, func(*host.Config) {}, map[int][]host.Input{50: {host.Update{NPC: ada}}})
		if ask[fields](c, "open", fields{"name": "a.rec", "recording": file}); test.tuning != nil {
			c.tune(test.tuning)
		}
		if frame := c.step(90, fields{"noise": fields{"at": []int{1, 1}, "range": 1}}); frame.Branches != 1 || !strings.Contains(c.values(), test.want) {
			t.Errorf("after %d branches it has\n%swant %s", frame.Branches, c.values(), test.want)
		}
	}
}
