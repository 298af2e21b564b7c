package scene_test

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"strings"
	"testing"

	"github.com/npchost/npchost/host/scene"
)

const expectA = "[[expect]]\nstate = 'a'\n"

func modWith(files map[string]string) map[string]string {
	mod := map[string]string{"mod.toml": manifest("m", ""), "behaviours/a.lua": says("a")}
	maps.Copy(mod, files)
	return mod
}

// tryUpload loads an upload's behaviours, and tests its scenes.
func tryUpload(t *testing.T, name string, o scene.Options) error {
	found, err := scene.FindUpload(name, o)
	if err != nil {
		return err
	}
	names, library, err := found.Behaviours()
	problems := []error{err}
	for _, name := range names {
		_, err := library.Plugin(name)
		problems = append(problems, err)
	}
	for own := range found.OwnScenes() {
		s, err := own.Scene()
		if err == nil {
			err = s.Test(t.Context())
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func TestAnUploadGetsOneVerdictHoweverItIsPacked(t *testing.T) {
	const busy = `return { states = { a = { tick = function() for i = 1, 50000 do end end } } }`
	const throng = `return { states = { a = { enter = function(npc) npc:move_to({ x = 6, z = 3 }) end } } }`
	test := func(text string) map[string]string { return map[string]string{"tests/t.toml": room + text} }
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"sound":          {test(npcs("a") + expectA), ""},
		"a failing test": {test(npcs("a") + "[[expect]]\nsay = 'b'"), "expected some NPC to say"},
		"endless ticks":  {test(npcs("a") + expectA + "by = 1000000"), "60000000 ticks would take"},
		"endless NPCs":   {test(npcs("a") + "count = 1000000"), "not between 0 and 10000"},
		"many groups":    {test(strings.Repeat("[[npc]]\nat = [1.5, 1.5]\ncount = 5000\n", 2) + npcs("a")), "limit of 10000 NPCs"},
		"cues for all":   {test(npcs("a") + "count = 1000\n" + numbered(501, "[[cue]]\ntime = 0\nsignal = 's#'\n")), "limit of 500000"},
		"a busy script":  {map[string]string{"behaviours/a.lua": busy, "tests/t.toml": room + npcs("a") + expectA + "by = 36000"}, "more work than the limit"},
		"a throng":       {map[string]string{"behaviours/a.lua": throng, "tests/t.toml": room + npcs("a") + "count = 600\n" + expectA + "by = 495"}, "more work than the limit"},
		"a file outside": {test(npcs("../../other.lua")), "leads outside"},
		"much TOML":      {map[string]string{"items.toml": strings.Repeat("\n", 8<<20)}, "TOML files hold more"},
		"a deep file":    {map[string]string{strings.Repeat("a/", 70) + "x": ""}, "deeper than the limit"},
	} {
		mod := modWith(c.files)
		files := map[string]string{"other.lua": says("other"), "flat.zip": zipOf(mod, nil), "wrapped.zip": zipOf(under("m", mod), nil)}
		maps.Copy(files, under("flat", mod))
		maps.Copy(files, under("wrapped/m", mod))
		for _, upload := range []string{"flat", "flat.zip", "wrapped", "wrapped.zip"} {
			t.Run(name+"/"+upload, func(t *testing.T) { wantError(t, tryUpload(t, upload, options(files)), c.want) })
		}
	}
}

func TestAnUploadReadsNothingBesideIt(t *testing.T) {
	files := map[string]string{
		"secret.lua": says("secret"), "secret/mod.toml": manifest("s", ""), "secret/behaviours/s.lua": says("s"),
		"up/behaviours/needy.lua": `return require("friend")`, "up/behaviours/friend.lua": says("friend"), "up/mod.toml": manifest("up", ""),
		"up/link.lua": "-> ../secret.lua", "up/linked": "-> ../secret", "up/wrapper/m": "-> ../../secret",
		"up/monk.lua.txt": says("monk"), "up/notes": "", "up/bare/a.lua": says("a"),
		"up/clash.zip": zipOf(modWith(map[string]string{"x.zip": "", "x.zip/t.toml": room}), nil),
	}
	maps.Copy(files, under("up/holder", modWith(map[string]string{"behaviours/s.lua": "-> ../../../secret.lua"})))
	wants := map[string]string{
		"behaviours/needy.lua": "there is no file friend.lua", "behaviours/friend.lua": "", "mod.toml": "does not end in .lua or .zip",
		"link.lua": "is a link", "linked": "is a link", "wrapper": "is a link", "holder": "is a link",
		"monk.lua.txt": `rename it to "monk.lua"`, "notes": "does not end in", "bare": "no mod.toml", "gone.lua": "no such file",
		"clash.zip": "as a file and as a folder",
	}
	if runtime.GOOS != "windows" {
		files[`up/..\secret.lua`], wants[`..\secret.lua`] = "", "backslash"
		maps.Copy(files, under("up/slanted", modWith(map[string]string{`tests/..\..\..\s.toml`: ""})))
		wants["slanted"] = "backslash"
	}
	onDisk(t, files)
	for upload, want := range wants {
		t.Run(upload, func(t *testing.T) { wantError(t, tryUpload(t, "up/"+upload, diskOptions()), want) })
	}
}

func TestAModsScenesShareOneAllowance(t *testing.T) {
	mod := modWith(nil)
	for i := range 10 {
		mod[fmt.Sprintf("tests/%d.toml", i)] = room + npcs("a") + "count = 101\n" + numbered(100, "[[expect]]\nnpc = 'gone#'\nsay = 'a'\n")
	}
	mod["tests/z.toml"] = room + npcs("missing")
	err := tryUpload(t, "m", options(under("m", mod)))
	if wantError(t, err, "the rest were not tried"); strings.Contains(fmt.Sprint(err), "z.toml") {
		t.Error("it went on to the last scene")
	}
}

func TestAnUploadedFileStaysAloneInTheGamesScene(t *testing.T) {
	o := options(map[string]string{
		"game/s.toml": room + npcs("smith", "own.lua"), "game/own.lua": `return require("part")`, "game/part.lua": says("own"),
		"up/smith.lua": `local found = pcall(require, "other") ` + strings.Replace(says("x"), `"x"`, "tostring(found)", 1), "up/other.lua": "return {}",
	})
	wantLines(t, firstTick(must(must(scene.FindUpload("up/smith.lua", o)).LoadInto("game/s.toml"))), "false", "own")
}

func TestABehavioursFileBringsTheScenesThatCountForIt(t *testing.T) {
	o := options(under("m", modWith(map[string]string{
		"behaviours/b.lua": says("b"), "tests/a.toml": room + npcs("../behaviours/a.lua"), "tests/b.toml": room + npcs("b"),
		"tests/neither.toml": room, "tests/torn.toml": "[",
	})))
	wantLines(t, survey("m/behaviours/a.lua", o), "m/behaviours/a.lua: a", "m/tests/a.toml: a", "m/tests/neither.toml: ", "m/tests/torn.toml: fails")
	wantLines(t, survey("m/mod.toml", o), survey("m", o)...)
}

// Allocations stand in for time.
func TestAModsBehavioursAreListedOnceForAllItsTests(t *testing.T) {
	work := func(count int) float64 {
		mod := modWith(nil)
		for i := range count {
			name := fmt.Sprint("b", i)
			mod["behaviours/"+name+".lua"], mod["tests/"+name+".toml"] = says(name), room+npcs(name)
		}
		o := options(map[string]string{"m.zip": zipOf(mod, nil)})
		return testing.AllocsPerRun(1, func() {
			for found := range scene.Find("m.zip", scene.SceneKind, o) {
				must(found.Scene())
			}
		})
	}
	if small, large := work(50), work(300); large > 7*small {
		t.Errorf("six times the mod takes %.1f times the work", large/small)
	}
}
