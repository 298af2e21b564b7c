package scene_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/host/scene"
)

const guardScene = room + "[[npc]]\nname = \"ada\"\nbehaviour = \"guard\"\nat = [1.5, 1.5]\n"

func manifest(name, depends string) string {
	return "name = \"" + name + "\"\nversion = \"1.0\"\ndepends = [" + depends + "]\n"
}

// wrapper is a guard that does something more on entering patrol.
func wrapper(more string) string {
	return `local base = require("base")
local enter = base.states.patrol.enter
base.states.patrol.enter = function(npc) enter(npc) ` + more + ` end
return base`
}

// firstTick returns the logs and faults of a scene's first tick.
func firstTick(s *scene.Scene) (said []string) {
	world := must(s.NewWorld())
	defer world.Close()
	for _, event := range must(world.Step()) {
		if text := event.Text + event.Message; text != "" {
			said = append(said, text)
		}
	}
	return said
}

func zipOf(files map[string]string, change func(*zip.FileHeader)) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, text := range files {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if change != nil {
			change(header)
		}
		must(must(archive.CreateHeader(header)).Write([]byte(text)))
	}
	archive.Close()
	return out.String()
}

func TestModsOverrideInOrderAndAfterTheirDependencies(t *testing.T) {
	files := map[string]string{
		"s.toml":     guardScene,
		"a/mod.toml": manifest("a", ""), "a/behaviours/guard.lua": wrapper(`print("a")`), "a/words.lua": `return "c"`,
		"b.zip":      zipOf(map[string]string{`b\mod.toml`: manifest("b", ""), `b\behaviors\guard.lua`: wrapper(`print("b")`), "b/behaviors/._guard.lua": "\x00"}, nil),
		"c/mod.toml": manifest("c", `"a"`), "c/behaviours/guard.lua": `local word = require("a.words") ` + wrapper(`print(word)`),
		"loose/guard.lua": wrapper(`print("loose")`),
	}
	for mods, want := range map[string]string{"a b.zip": "a b", "b.zip a": "b a", "c b.zip a": "a c b", "a loose/guard.lua": "a loose"} {
		s := must(scene.Load("s.toml", options(files, strings.Fields(mods)...)))
		if got := strings.Join(firstTick(s), " "); got != want {
			t.Errorf("%s: got %q, want %q", mods, got, want)
		}
		if got := strings.Join(firstTick(must(s.Bundle().Load(options(nil)))), " "); got != want {
			t.Errorf("%s, from its bundle: got %q, want %q", mods, got, want)
		}
	}
	for _, b := range must(scene.NewLibrary(options(files, "a", "b.zip"))).List() {
		if want := (scene.Origin{Name: "guard", Mod: "b", Version: "1.0", File: "b.zip/behaviors/guard.lua", Overrides: []string{"", "a"}}); b.Name == "guard" && !reflect.DeepEqual(b, want) {
			t.Errorf("got %+v", b)
		}
	}
}

func TestFaultNamesTheModThatOverrides(t *testing.T) {
	got := firstTick(must(scene.Load("s.toml", options(map[string]string{
		"s.toml":     guardScene,
		"a/mod.toml": manifest("a", ""), "a/behaviours/guard.lua": wrapper(""),
		"b/mod.toml": manifest("b", ""), "b/behaviours/guard.lua": wrapper(`error("mine")`),
	}, "a", "b"))))
	if len(got) != 1 || !strings.HasPrefix(got[0], "b/behaviours/guard.lua:3: ") {
		t.Errorf("%q", got)
	}
}

func TestBadModsAreRefused(t *testing.T) {
	good := map[string]string{"mod.toml": manifest("z", "")}
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	must(archive.CreateRaw(&zip.FileHeader{Name: "mod.toml", UncompressedSize64: 1 << 40}))
	archive.Close()
	files := map[string]string{
		"a/mod.toml": manifest("a", `"b"`), "b/mod.toml": manifest("b", `"a"`), "again/mod.toml": manifest("z", ""),
		"plural/mod.toml": manifest("p", "") + "dependencies = []", "nameless/mod.toml": "game = 'x'\nversion = '1'",
		"x/mod.toml": manifest("x", `"y"`), "y/mod.toml": manifest("y", `"w"`), "w/mod.toml": manifest("w", `"x"`),
		"typo/mod.toml": "name = \"t\"\nverison = \"1\"", "empty/x": "", "text.zip": "hello", "bomb.zip": bomb.String(),
		"z.zip":      zipOf(good, nil),
		"up.zip":     zipOf(map[string]string{"../mod.toml": ""}, nil),
		"root.zip":   zipOf(map[string]string{"/etc/mod.toml": ""}, nil),
		"link.zip":   zipOf(good, func(h *zip.FileHeader) { h.SetMode(fs.ModeSymlink) }),
		"2/mod.toml": manifest("two", ""), "2/behaviours/x.lua": "", "2/behaviors/X.lua": "",
	}
	for mods, want := range map[string]string{
		"a":           `a/mod.toml:3: a depends on the mod "b", which is not loaded`,
		"a b":         "b/mod.toml:3: a and b depend on each other",
		"z.zip again": `again: the mod "z" is loaded already, from z.zip`,
		"typo":        `typo/mod.toml:2: unknown key "verison"; did you mean "version"?`,
		"plural":      `plural/mod.toml:4: unknown key "dependencies"; did you mean "depends"?`,
		"nameless":    `this mod needs "name"`,
		"x y w":       "w/mod.toml:3: x, y and w depend on each other",
		"empty":       "empty/mod.toml: no such file",
		"missing":     "missing: no such file",
		"text.zip":    "text.zip: a mod is a folder or a zip",
		"bomb.zip":    "bomb.zip: it unpacks to more than the limit",
		"up.zip":      "leads outside",
		"root.zip":    "leads outside",
		"link.zip":    "is a link",
		"2":           "keep one",
	} {
		if _, err := scene.NewLibrary(options(files, strings.Fields(mods)...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", mods, err, want)
		}
	}
	if _, err := scene.NewLibrary(options(files, "a")); strings.Contains(err.Error(), "did you mean") {
		t.Errorf("it suggests that a mod depend on itself: %v", err)
	}
}

func TestModReadsNothingOutsideItself(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil || os.WriteFile(name, []byte(text), 0o644) != nil {
			t.Fatal("cannot write ", name)
		}
	}
	const idle = `return require("npchost.idle")`
	write("secret.lua", idle)
	write("m/mod.toml", manifest("m", ""))
	write("m/lib/own.lua", idle)
	for link, target := range map[string]string{
		"m/relative.lua": "../secret.lua", "m/absolute.lua": filepath.Join(dir, "secret.lua"), "m/up": "..", "m/ring.lua": "ring.lua", "m/inside.lua": "lib/own.lua",
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			testenv.Missing(t, "this test needs symbolic links: %v", err)
		}
	}
	for name, allowed := range map[string]bool{
		"lib.own": true, "inside": true, "relative": false, "absolute": false, "up.secret": false, "ring": false,
		"../secret": false, "../../secret": false, filepath.ToSlash(filepath.Join(dir, "secret")): false,
	} {
		write("m/behaviours/x.lua", `return require("`+name+`")`)
		o := options(nil, filepath.Join(dir, "m"))
		o.FS = nil
		if _, err := must(scene.NewLibrary(o)).Plugin("x"); (err == nil) != allowed {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAModThatIsNotBuiltYetIsNamed(t *testing.T) {
	o := options(map[string]string{"m/mod.toml": "name = 'smith'\nversion = '1'"})
	o.Mods = []string{"m"}
	if _, err := must(scene.NewLibrary(o)).Plugin("smith"); err == nil || !strings.Contains(err.Error(), `the mod "smith" has no file in behaviours/`) {
		t.Errorf("got %v", err)
	}
}
