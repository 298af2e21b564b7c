package host_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/navcore"
)

var writeFixtures = flag.Bool("write-fixtures", false, "write the stored files anew, which is only for formats that no release has")

const format2 = "testdata/format2/"

func format2File(name string) []byte { return must(os.ReadFile(format2 + name)) }

// format2Inputs is what the game did, by the tick before. It has each input that format 1 lacks.
func format2Inputs(w *host.World) []host.Input {
	switch w.Tick() {
	case 5:
		return []host.Input{host.Signal{Name: "note", Data: abi.String("ink")}, host.SetFact{Key: "hour", Value: abi.Number(8)}}
	case 10:
		return []host.Input{
			host.Spawn{Template: "clerk", Name: "hired", At: geom.XZ(20, 10)},
			host.Import{NPC: must(w.Export("stamper")), Name: "twin", At: geom.XZ(18, 12)},
			host.Path{ID: "round", Points: []geom.Vec3{geom.XZ(16, 2), geom.XZ(21, 2)}},
			host.Zone{ID: "yard", Center: geom.XZ(18, 7)},
			host.Post{ID: "stool", At: geom.XZ(20, 4), Tags: []string{"seat"}, Capacity: 3, Data: abi.String("oak")},
		}
	case 20:
		return []host.Input{host.Suspend{Name: "dozer"}, host.Suspend{Name: "twin"}, host.Remove{Name: "absent", Keep: true}, host.RemoveMarker{ID: "yard"}}
	case 30:
		return []host.Input{host.Resume{Name: "twin"}, host.Finish{Name: "twin"}, host.Remove{Name: "hired"}}
	case 80:
		return []host.Input{host.Signal{Name: "slip", To: "stamper"}}
	case 85:
		return []host.Input{host.Signal{Name: "note", To: "dozer", Data: abi.String("late")}}
	}
	return nil
}

// storedInFormat2 adds to [stored] what format 1 cannot hold.
func storedInFormat2(w *host.World) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%sfacts %s\nactions %s\n", stored(w), must(json.Marshal(w.Facts(""))), must(json.Marshal(w.Acts())))
	for _, door := range w.Doors() {
		fmt.Fprintf(&out, "%s has the key %q\n", door.ID, door.Key)
	}
	for _, m := range w.Markers() {
		fmt.Fprintln(&out, m.Kind, m.ID, m.Points, m.Tags, m.Capacity, m.Data)
	}
	for b := range w.Bodies() {
		fmt.Fprintf(&out, "%s: facts %s, crossing %q, suspended %v, resting %v\n", b.Name, must(json.Marshal(w.Facts(b.Name))), b.Crossing, b.Suspended, b.Parked)
		if m, err := w.Inspect(b.Name); err == nil {
			fmt.Fprintf(&out, " claim %q, keys %q, watches the hour %v, waits at %q\n", m.Claim, m.NPC.Keys, m.FactWatches["hour"].Outlive, m.Sequence)
		}
	}
	return out.String()
}

func listEvents(events []host.Event) (lines string) {
	for _, event := range events {
		lines += string(must(json.Marshal(event))) + "\n"
	}
	return lines
}

// The lists come from the worlds that wrote the files, so they owe nothing to the readers.
func TestWriteFormat2Fixtures(t *testing.T) {
	if !*writeFixtures {
		t.Skip("it needs -write-fixtures")
	}
	write := func(name string, data []byte) { must(0, os.WriteFile(format2+name, data, 0o644)) }
	tower := must(level.Load(level.Files{FS: os.DirFS("../examples/tower")}, "tower.obj", level.Options{}))
	write("tower.baked", must(must(tower.Build(host.BakeOptions{})).Baked(host.BodySize{}, wideBody)))

	s := must(scene.Load(format2+"scene.toml", bothRuntimes(t)))
	world, trace := start(t, s.Config()).World, ""
	recorder := must(replay.NewRecorder(s, world))
	for range 90 {
		trace += listEvents(must(recorder.Step(format2Inputs(world)...)))
	}
	write("game.rec", must(recorder.Bytes()))
	write("game.jsonl", []byte(trace))
	write("tick90.save", must(world.Save()))
	write("stored.txt", []byte(storedInFormat2(world)))

	config, old := format1Save(t)
	write("grid.save", must(restore(t, config, old).Save()))
}

func format2Save(t *testing.T) *run {
	return restore(t, must(scene.Load(format2+"scene.toml", bothRuntimes(t))).Config(), format2File("tick90.save"))
}

func TestFormat2SavesHoldWhatWasStored(t *testing.T) {
	if diff := cmp.Diff(string(format2File("stored.txt")), storedInFormat2(format2Save(t).World)); diff != "" {
		t.Errorf("on the mesh:\n%s", diff)
	}
	config, _ := format1Save(t)
	if diff := cmp.Diff(string(must(os.ReadFile("testdata/format1/stored.txt"))), stored(restore(t, config, format2File("grid.save")).World)); diff != "" {
		t.Errorf("on the grid:\n%s", diff)
	}
}

func TestFormat2ClerksFinishTheirSequences(t *testing.T) {
	r := format2Save(t)
	r.step(host.Resume{Name: "dozer"}, host.NPC{Name: "absent", Behaviour: "clerk.lua", At: geom.Vec3{X: 2, Y: 3, Z: 5}})
	r.until(400)
	for _, act := range r.Acts() {
		r.step(host.Finish{Name: act.NPC, ID: act.ID})
	}
	said := map[string]string{}
	for _, e := range r.until(420).events {
		if e.Kind == host.EventSay || e.Kind == host.EventFault {
			said[e.NPC] += e.Text + e.Message
		}
	}
	const usual = "birth tax ink 8"
	if diff := cmp.Diff(map[string]string{"ada": usual, "climber": usual, "stamper": usual, "absent": usual, "dozer": "birth tax late 8"}, said); diff != "" {
		t.Error(diff)
	}
	if ada, climber := r.at("ada"), r.at("climber"); ada.Distance(geom.XZ(10, 7)) > 0.1 || math.Abs(climber.Y-3) > 0.1 || r.Doors()[0].Open {
		t.Errorf("ada is at %v, the climber at %v, and the doors are %+v", ada, climber, r.Doors())
	}
}

func TestFormat2RecordingHoldsWhatWasStored(t *testing.T) {
	recording := must(replay.Read(format2File("game.rec")))
	var trace string
	var kinds []string
	for frame := range recording.Frames() {
		trace += listEvents(frame.Events)
		for _, input := range frame.Inputs {
			kinds = append(kinds, reflect.TypeOf(input).Name())
		}
	}
	if diff := cmp.Diff(string(format2File("game.jsonl")), trace); diff != "" {
		t.Error(diff)
	}
	want := strings.Fields("Signal SetFact Spawn Import Path Zone Post Suspend Suspend Remove RemoveMarker Resume Finish Remove Signal Signal")
	if info := recording.Info(); !slices.Equal(kinds, want) || info.End != 90 || info.Unfinished {
		t.Errorf("%+v has the inputs %q", info, kinds)
	}
	runsAgain(t, recording)
}

var wideBody = host.BodySize{Radius: 0.6}

func TestAStoredBakeOpensWithoutBaking(t *testing.T) {
	var baked atomic.Bool
	tower := must(host.ReadBakedLevel(format2File("tower.baked"), host.BakeOptions{Progress: func(int, int) { baked.Store(true) }}))
	if must(tower.Mesh(wideBody)); baked.Load() {
		t.Error("it bakes a size that the file holds")
	}
	if must(tower.Mesh(host.BodySize{Radius: 1})); !baked.Load() {
		t.Error("it does not bake a new size from the file's triangles")
	}
	if floors := tower.Floors(geom.XZ(4, 9)); len(floors) != 2 || math.Abs(floors[0]) > 0.1 || math.Abs(floors[1]-3) > 0.1 {
		t.Errorf("the hall has floors at %v", floors)
	}
	r := start(t, host.Config{Level: tower})
	below, above := geom.Vec3{X: 4, Y: 1, Z: 9}, geom.Vec3{X: 4, Y: 4, Z: 9}
	if hit := must(r.LineOfSight(below, above)); !hit.Blocked {
		t.Error("the ceiling does not stop sight")
	}
	if path := must(r.FindPath(host.PathQuery{From: &below, To: above})); path.Status != navcore.Found {
		t.Errorf("the way upstairs is %+v", path)
	}
}
