package scene_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/host/scene"
)

const allKinds = scene.SceneKind | scene.ModKind | scene.PluginKind

// survey loads all that a path stands for, and gives a line for each.
func survey(name string, o scene.Options) (lines []string) {
	for found := range scene.Find(name, allKinds, o) {
		var outcome []string
		if found.Kind == scene.SceneKind {
			s, err := found.Scene()
			if err == nil {
				outcome = firstTick(s)
			} else {
				outcome = []string{"fails"}
			}
		} else if names, library, err := found.Behaviours(); err != nil {
			outcome = []string{"fails"}
		} else {
			for _, name := range names {
				if _, err := library.Plugin(name); err != nil {
					name = "fails"
				}
				outcome = append(outcome, filepath.Base(name))
			}
		}
		lines = append(lines, found.Path+": "+strings.Join(outcome, " "))
	}
	return lines
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf(" got %q\nwant %q", got, want)
	}
}

func under(dir string, files map[string]string) map[string]string {
	moved := map[string]string{}
	for name, text := range files {
		moved[dir+"/"+name] = text
	}
	return moved
}

func TestAModIsTheSameInAFolderAndInAZip(t *testing.T) {
	mod := map[string]string{
		"mod.toml":             manifest("smith", "") + "author = 'A'\ngame = 'B'\nextends = 1\n[links]\nhome = 'C'",
		"Behaviours/smith.lua": `local word = require("lib.word") return { states = { a = { enter = function(npc) npc:say(word) end } } }`,
		"lib/word.lua":         `return "clang"`,
		"items.toml":           "level = 3\n[[npc]]\nname = 'smith'\nsells = ['axe']",
		"Cargo.toml":           "[package]\nname = 'smith'",
		"maps/deep/a.toml":     room + npcs("smith"),
		"scenes/b.toml":        room + npcs("smith"),
		"tests/broken.toml":    "level = 3",
		"tests/.hidden.toml":   "?",
		"torn.toml":            "[level",
	}
	files := under("smith", mod)
	files["flat.zip"], files["nested.zip"] = zipOf(mod, nil), zipOf(under("smith", mod), nil)
	onDisk(t, files)
	for name, paths := range map[string][2]string{
		"smith": {"smith/mod.toml", "smith"}, "flat.zip": {"flat.zip", "flat.zip"}, "nested.zip": {"nested.zip", "nested.zip/smith"},
	} {
		in := paths[1]
		wantLines(t, survey(name, diskOptions()),
			paths[0]+": smith", in+"/maps/deep/a.toml: clang", in+"/scenes/b.toml: clang", in+"/tests/broken.toml: fails", in+"/torn.toml: fails")
		for _, file := range []string{"/maps/deep/a.toml", "/scenes/b.toml"} {
			wantLines(t, firstTick(must(scene.Load(in+file, diskOptions()))), "clang")
			wantLines(t, firstTick(must(scene.Load(in+file, diskOptions(name)))), "clang")
		}
		wantLines(t, survey(name+"/Behaviours/smith.lua", diskOptions()), name+"/Behaviours/smith.lua: smith",
			name+"/maps/deep/a.toml: clang", name+"/scenes/b.toml: clang", name+"/tests/broken.toml: fails", name+"/torn.toml: fails")
		_, err := scene.Load(name, diskOptions())
		wantError(t, err, "this is a mod, not a scene")
	}
}

func TestAStrayModFileFarAboveASceneIsNotItsMod(t *testing.T) {
	onDisk(t, map[string]string{"mod.toml": "[mod]\nid = 'other'", "game/s.toml": "level.file = '../open.map'", "open.map": openMap})
	_, err := scene.Load("game/s.toml", diskOptions())
	wantError(t, err, "")
}

func TestAModIsCheckedEvenWhereAnotherOverridesIt(t *testing.T) {
	o := options(map[string]string{
		"a/mod.toml": manifest("a", ""), "a/behaviours/x.lua": "broken",
		"b/mod.toml": manifest("b", `"a"`), "b/behaviours/x.lua": says("b"),
	}, "b")
	wantLines(t, survey("a", o), "a/mod.toml: fails")
}

func TestLoosePluginsTogetherAndAlone(t *testing.T) {
	o := options(map[string]string{
		"up/alice.lua": `return require("bob")`, "up/bob.lua": says("bob"),
		"up/carol.lua": "return { speed = 3 }", "up/dave.lua": `require("carol") ` + says("dave"),
		"up/own.lua": `return require("npchost.idle")`, "up/npchost.d.lua": "?", "up/node_modules/x.lua": "?", "up/torn.zip": "?",
	})
	wantLines(t, survey("up", o), "up/alice.lua: alice.lua", "up/bob.lua: bob.lua", "up/dave.lua: dave.lua", "up/own.lua: own.lua", "up/torn.zip: fails")
	o.PluginsAlone = true
	wantLines(t, survey("up", o),
		"up/alice.lua: fails", "up/bob.lua: bob.lua", "up/carol.lua: fails", "up/dave.lua: fails", "up/own.lua: own.lua", "up/torn.zip: fails")
}

func TestZipsMadeByWindows(t *testing.T) {
	oem := func(h *zip.FileHeader) { h.NonUTF8 = true }
	o := options(map[string]string{
		"s.toml": room + npcs("wächter", "späher"),
		"oem.zip": zipOf(map[string]string{
			"W\x84chter/mod.toml": manifest("w", ""), "W\x84chter/behaviours/w\x84chter.lua": says("437"), "W\x84chter/f\x81r.txt": "",
		}, oem),
		"unflagged.zip": zipOf(map[string]string{"Mod.toml": manifest("u", ""), "behaviours/späher.lua": says("UTF-8")}, oem),
	}, "oem.zip", "unflagged.zip")
	wantLines(t, firstTick(must(scene.Load("s.toml", o))), "437", "UTF-8")
}

type countingFS struct {
	fstest.MapFS
	opens *int
}

func (c countingFS) Open(name string) (fs.File, error) {
	*c.opens++
	return c.MapFS.Open(name)
}

func TestASceneTooDeepInAZipIsReported(t *testing.T) {
	deepest := strings.Repeat("a/", 64)
	o := options(map[string]string{"m.zip": zipOf(map[string]string{
		"mod.toml": manifest("m", ""), deepest + "s.toml": room, strings.Repeat("a/", 30_000) + "s.toml": room,
	}, nil)})
	wantLines(t, survey("m.zip", o), "m.zip: ", "m.zip/"+deepest+"a: fails", "m.zip/"+deepest+"s.toml: ")
}

func TestAZipIsReadOnceForAllItsTests(t *testing.T) {
	opensFor := func(tests int) int {
		mod := map[string]string{"mod.toml": manifest("m", ""), strings.Repeat("a/", 30_000) + "x.txt": ""}
		for i := range tests {
			mod[fmt.Sprintf("tests/%d.toml", i)] = room
		}
		o := options(map[string]string{"m.zip": zipOf(mod, nil), "other.zip": zipOf(map[string]string{"mod.toml": manifest("o", "")}, nil)}, "other.zip")
		counting := countingFS{o.FS.(fstest.MapFS), new(0)}
		o.FS = counting
		if lines := survey("m.zip", o); len(lines) != 1+tests || strings.Contains(strings.Join(lines, ""), "fails") {
			t.Errorf("got %q", lines)
		}
		return *counting.opens
	}
	if few, many := opensFor(1), opensFor(30); few != many || few == 0 {
		t.Errorf("the zips are read %d times for one test, and %d times for thirty", few, many)
	}
}
