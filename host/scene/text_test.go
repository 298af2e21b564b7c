package scene_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

func TestBackslashesFollowTheRulesOfTOML(t *testing.T) {
	const backslash = "s.toml:2: "
	files := map[string]string{"levels/new.map": openMap, "levels/wächter.map": openMap}
	for written, isPath := range map[string]bool{
		`'levels\new.map'`: true, `"levels\\new.map"`: true, `"levels/w\u00e4chter.map"`: true,
		`"levels\new.map"`: false, `"levels\map.map"`: false, `"C:\Users\a.map"`: false, `"\new.map"`: false, `"levels\xmas.map"`: false,
	} {
		files["s.toml"] = "[level]\nfile = " + written
		_, err := scene.Load("s.toml", options(files))
		if isPath {
			wantError(t, err, "")
		} else {
			wantError(t, err, backslash)
			wantError(t, err, "in double quotes a backslash starts an escape")
		}
	}
	s := must(load(room + "[[cue]]\ntime = 0\nsignal = 'open'\n" + `data = { file = "saves\\slot1.json" }`))
	if got := s.Config().Cues[0].Input.(host.Signal).Data.Get("file").Text(); got != `saves\slot1.json` {
		t.Errorf("the data is %q", got)
	}
}

func TestWholeNumbersThatWouldBeRoundedAreRefused(t *testing.T) {
	const cue, npc = "[[cue]]\ntime = 0\nsignal = 'x'\n", "[[npc]]\nat = [2, 2]\nbehaviour = 'a.lua'\n" // lines 9 to 11
	for text, want := range map[string]string{
		cue + "data = { id = 9007199254740992, far = 1e300, name = '76561198000000001' }": "",
		cue + "data = 9007199254740993":                        "s.toml:12: data: 9007199254740993 is past 2^53, where a number is rounded; send it as a string, in quotes",
		cue + "data.ids = [\n1,\n{ id = -76561198000000001 }]": "s.toml:14: id: -76561198000000001 is past 2^53",
		npc + "params.owner = 76561198000000001":               "s.toml:12: owner: 76561198000000001 is past 2^53",
		cue + "data = 18446744073709551615":                    "send it as a string",
	} {
		_, err := scene.Load("s.toml", options(map[string]string{"s.toml": room + text, "a.lua": "return { params = { owner = 0 }, states = { a = {} } }"}))
		wantError(t, err, want)
	}
}

func TestAnotherEditorsFileIsNamedForWhatItIs(t *testing.T) {
	const ldtk = `{ "jsonVersion": "1.5.3", "levels": [] }`
	files := map[string]string{
		"w.ldtk": ldtk, "w.json": ldtk, "l.ldtkl": `{ "layerInstances": [] }`, "s.toml": "level.file = 'w.ldtk'",
		"t.tsx": `<tileset tilewidth="8" tileheight="8"/>`, "m.tscn": "[gd_scene format=3]",
	}
	for name, want := range map[string]string{
		"w.ldtk": "w.ldtk: this is LDtk's own format; turn on its Tiled export", "w.json": "LDtk", "l.ldtkl": "LDtk", "s.toml": "LDtk",
		"t.tsx": "this is a Tiled tileset, not a map", "m.tscn": "this is read as a scene, which is TOML",
	} {
		_, err := scene.Load(name, options(files))
		wantError(t, err, want)
	}
}

func tiledWith(class, property string) *scene.Scene {
	return must(scene.Load("m.tmx", options(map[string]string{"m.tmx": `<map orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8">
<objectgroup name="collision"><object id="1" x="0" y="0" width="8" height="8"/></objectgroup>
<objectgroup name="things"><object id="2" name="a" type="` + class + `" x="16" y="0" width="8" height="8">
<properties><property name="` + property + `" type="bool" value="true"/></properties></object></objectgroup></map>`})))
}

func TestOnlyANearMissOfAPropertyGetsAHint(t *testing.T) {
	for _, class := range []string{"door", "post", "zone", "player"} {
		for _, own := range []string{"sound", "color", "lever", "hover", "form", "game", "opened", "locked", "loot", "type", "script_id", "pacing", "top"} {
			wantError(t, errors.Join(tiledWith(class, own).Warnings...), "")
		}
	}
	for slip, want := range map[string]string{"opne": "open", "Open": "open", "soild": "solid", "opaqe": "opaque"} {
		wantError(t, errors.Join(tiledWith("door", slip).Warnings...), `did you mean "`+want+`"?`)
	}
}

func TestASaveFromWhenCollidableMadeNoWallStillOpens(t *testing.T) {
	world := must(tiledWith("crate", "collectable").NewWorld())
	defer world.Close()
	must(host.Restore(tiledWith("crate", "collidable").Config(), must(world.Save()), host.RestoreOptions{})).Close()
	if _, err := host.Restore(tiledWith("crate", "collides").Config(), must(world.Save()), host.RestoreOptions{}); !errors.Is(err, host.ErrOtherLevel) {
		t.Errorf("with a new wall: %v", err)
	}
}

func TestCollidableMakesAWall(t *testing.T) {
	for property, want := range map[string]bool{"collidable": true, "Collidable": true, "collectable": false} {
		if got := tiledWith("crate", property).Config().Level.Cell(2, 0).Solid; got != want {
			t.Errorf("%s: solid is %v", property, got)
		}
	}
}

func TestCloseRangeIsTheNPCsUnlessAMapMeantAParameter(t *testing.T) {
	object := func(behaviour string) string {
		return `<object type="npc" x="4" y="4"><properties><property name="behaviour" value="` + behaviour + `"/>
<property name="close_range" type="float" value="4"/></properties></object>`
	}
	npcs := must(scene.Load("s.toml", options(map[string]string{
		"own.lua": "return { params = { close_range = 2 }, states = { idle = {} } }",
		"m.tmx":   `<map orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8"><objectgroup name="collision"><object x="24" y="0" width="8" height="8"/></objectgroup><objectgroup name="things">` + object("idle") + object("own.lua") + `</objectgroup></map>`,
		"s.toml":  "level.file = 'm.tmx'\ntemplate = [{ id = 'dull', close_range = 0 }]\nnpc = [{ name = 'dull', template = 'dull', at = [1, 0.5] }]",
	}))).Config().NPCs
	got := map[string]string{}
	for _, npc := range npcs {
		if got[npc.Name] = fmt.Sprint("parameter ", npc.Params.Get("close_range").Number()); npc.CloseRange != nil {
			got[npc.Name] = fmt.Sprint(*npc.CloseRange)
		}
	}
	if fmt.Sprint(got) != "map[dull:0 npc-1:4 npc-2:parameter 4]" {
		t.Error(got)
	}
}

func TestAPlayerWithAHeightHovers(t *testing.T) {
	const level = "level = { rows = '.v', legend = { v = { height = -0.5 } } }\n"
	for at, want := range map[string]bool{"[0.5, 8, 0.5]": true, "[0.5, 0.5]": false, "[1.5, 0, 0.5]": false} {
		if got := must(load(level + "player = [{ at = " + at + " }]")).Config().Players[0].Airborne; got != want {
			t.Errorf("at %s: %v", at, got)
		}
	}
}
