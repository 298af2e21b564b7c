package scene_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/plugins/wasm"
)

func spoken(events []host.Event) (words []string) {
	for _, event := range events {
		if event.Kind == host.EventSay || event.Kind == host.EventEmit {
			words = append(words, event.Text+event.Name)
		}
	}
	return words
}

// throughJSON returns a scene as it comes out of a recording.
func throughJSON(s *scene.Scene, o scene.Options) *scene.Scene {
	var bundle scene.Bundle
	if err := json.Unmarshal(must(json.Marshal(s.Bundle())), &bundle); err != nil {
		panic(err)
	}
	return must(bundle.Load(o))
}

// The first release made these. They have paths with ../ and full paths, a zip, loose files,
// UTF-16 with no mark, backslashes in double quotes, and things that a scene may no longer have.
func TestRecordingsOfFormat1RunAgain(t *testing.T) {
	modules := wasm.New(wasm.Options{})
	defer modules.Close()
	o := options(nil)
	o.Runtimes = append(o.Runtimes, modules)
	for file, want := range map[string][]string{
		"paths.rec": {"from above", "by its full path"}, "mods.rec": {"first", "zipped", "loose"}, "own-mod.rec": {"own", "from above"},
		"text.rec": {"Grüße"}, "text-from-a-save.rec": nil, "embedded.rec": {"modded"},
	} {
		t.Run(file, func(t *testing.T) {
			recording := must(replay.Read(must(os.ReadFile(filepath.Join("testdata", "v1", file)))))
			run := must(recording.Rerun(o))
			defer run.World.Close()
			var recorded, again []string
			for frame := range recording.Frames() {
				recorded, again = append(recorded, spoken(frame.Events)...), append(again, spoken(must(run.Step(frame)))...)
			}
			if !slices.Equal(recorded, want) || !slices.Equal(again, want) || run.World.Tick() != recording.Info().End {
				t.Errorf("recorded %q, and now %q up to tick %d", recorded, again, run.World.Tick())
			}
			repacked := throughJSON(run.Scene, o)
			if hashOf(t, repacked) != hashOf(t, run.Scene) || repacked.Bundle().Form != 2 {
				t.Error("packed again, it is another scene")
			}
		})
	}
}

func TestABundleHoldsNoFolderOfTheUsersAndOnlyWhatWasRead(t *testing.T) {
	const faulty = `return { states = { a = { enter = function(npc) error("oops") end } } }`
	dir := onDisk(t, map[string]string{
		"alice/game/s.toml":            "level.file = '../open.map'\n" + npcs("a.lua", "../b.lua", "zipped", "plain", "loose"),
		"alice/open.map":               openMap,
		"alice/game/a.lua":             faulty,
		"alice/b.lua":                  faulty,
		"alice/loose.lua":              faulty,
		"alice/m/mod.toml":             manifest("plain-mod", ""),
		"alice/m/behaviours/plain.lua": faulty,
		"alice/z.zip": zipOf(map[string]string{
			"alice/mod.toml": manifest("zip-mod", ""), "alice/behaviours/zipped.lua": faulty, "alice/diary.txt": "private",
		}, nil),
	})
	for _, from := range []string{dir, "."} {
		in := func(name string) string { return filepath.Join(from, "alice", name) }
		s := must(scene.Load(in("game/s.toml"), diskOptions(in("z.zip"), in("m"), in("loose.lua"))))
		bundle := s.Bundle()
		want := []string{
			"mod 1:behaviours/zipped.lua", "mod 1:mod.toml", "mod 2:behaviours/plain.lua", "mod 2:mod.toml", "mod 3:loose.lua",
			"scene:../b.lua", "scene:../open.map", "scene:a.lua", "scene:s.toml",
		}
		if got := slices.Sorted(maps.Keys(bundle.Files)); !slices.Equal(got, want) || strings.Contains(string(must(json.Marshal(bundle))), "alice") {
			t.Errorf("it holds %q, and the mods %q", got, bundle.Mods)
		}
		faults := firstTick(s)
		for i, file := range []string{"a.lua", "../b.lua", "zip-mod/behaviours/zipped.lua", "plain-mod/behaviours/plain.lua", "loose.lua"} {
			if !strings.HasPrefix(faults[i], file+":1: ") {
				t.Errorf("want a fault in %s, got %q", file, faults[i])
			}
		}
		if again := firstTick(throughJSON(s, options(nil))); !slices.Equal(again, faults) {
			t.Errorf("from the bundle the faults are %q", again)
		}
	}
}

func TestABundleHoldsTheModsThatWereTriedOnIt(t *testing.T) {
	s := must(scene.Load("s.toml", options(map[string]string{"s.toml": room + npcs("a.lua"), "a.lua": says("recorded")})))
	tried := must(s.Bundle().Load(options(map[string]string{"new/a.lua": says("tried")}, "new/a.lua")))
	if got := firstTick(throughJSON(tried, options(nil))); !slices.Equal(got, []string{"tried"}) {
		t.Errorf("got %q", got)
	}
}

func bundleWithLevel() scene.Bundle {
	o := options(map[string]string{"s.toml": ""})
	o.Level = &level.Map{
		Terrain: host.Terrain{
			Layout: geom.Layout{Columns: 3, Rows: 2}, Rules: navcore.Rules{MaxStep: 0.9},
			Cell: func(column, _ int) host.Cell { return host.Cell{Height: float64(column)} },
		},
		Objects: []level.Object{{Kind: "post", File: "/home/alice/town.dat", Keys: map[string]any{"id": "gate", "at": geom.XZ(1, 1)}}},
	}
	return must(scene.Load("s.toml", o)).Bundle()
}

func TestAPackedLevelCanGrow(t *testing.T) {
	bundle := bundleWithLevel()
	c := must(bundle.Load(options(nil))).Config()
	if c.Level.Rules().MaxStep != 0.9 || c.Level.Cell(2, 1).Height != 2 || c.Markers[0].Kind != abi.Post || strings.Contains(string(bundle.Files["level:objects"]), "alice") {
		t.Errorf("%+v, %v, %q", c.Level.Rules(), c.Markers, bundle.Files["level:objects"])
	}
	delete(bundle.Files, "level:rules")
	if step := must(bundle.Load(options(nil))).Config().Level.Rules().MaxStep; step == 0.9 {
		t.Error("an absent part does not take its defaults")
	}
	bundle.Files["level:weather"] = []byte{1}
	_, err := bundle.Load(options(nil))
	wantError(t, err, `the part "weather", from a newer npchost`)
	bundle.Form++
	_, err = bundle.Load(options(nil))
	wantError(t, err, "form 3, from a newer npchost")
}

func TestADamagedLevelInABundleIsAnError(t *testing.T) {
	first := must(replay.Read(must(os.ReadFile("../testdata/v1/game.rec")))).Scenes()[0]
	for _, bundle := range []scene.Bundle{bundleWithLevel(), first} {
		parts := 0
		for name, whole := range maps.Clone(bundle.Files) {
			if !strings.Contains(name, "level") {
				continue
			}
			parts++
			for i := 0; i < len(whole); i += 1 + i/100 {
				bundle.Files[name] = whole[:i]
				if _, err := bundle.Load(options(nil)); err == nil {
					t.Fatalf("%d of the %d bytes of %s load", i, len(whole), name)
				}
				for _, b := range []byte{0, 0x7f, 0xff} { // some of these are another good level, and none may panic
					bundle.Files[name] = slices.Concat(whole[:i], []byte{b}, whole[i+1:])
					_, _ = bundle.Load(scene.Options{})
				}
			}
			bundle.Files[name] = whole
		}
		if parts == 0 {
			t.Error("the bundle has no level")
		}
	}
}

func FuzzBundle(f *testing.F) {
	f.Add(must(json.Marshal(bundleWithLevel())))
	for _, file := range []string{"mods.rec", "paths.rec", "text.rec"} {
		first := must(replay.Read(must(os.ReadFile(filepath.Join("testdata", "v1", file))))).Scenes()[0]
		f.Add(must(json.Marshal(first)))
		f.Add(must(json.Marshal(must(first.Load(options(nil))).Bundle())))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var bundle scene.Bundle
		if json.Unmarshal(data, &bundle) != nil {
			return
		}
		if s, err := bundle.Load(options(nil)); err == nil && len(s.Paths()) > 0 {
			t.Errorf("a bundle read %q from the disk", s.Paths())
		}
	})
}
