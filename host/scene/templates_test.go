package scene_test

import (
	"fmt"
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

func wolfMods(sceneText, later string) scene.Options {
	return scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{})}, Mods: []string{"wolves", "winter"}, FS: fstest.MapFS{
		"s.toml":                     {Data: []byte("level.rows = '......'\n" + sceneText)},
		"wolves/behaviours/wolf.lua": {Data: []byte(`return { params = { howl = "", bite = 0 }, states = { a = {} } }`)},
		"wolves/mod.toml": {Data: []byte(`name = "wolves"
			version = "1"
			template = [
			  { id = "wolf", behaviour = "wolf", tags = ["beast"], params = { howl = "ooo", bite = 1 } },
			  { id = "Alpha", template = "wolf", radius = 0.5, params = { bite = 3 } },
			]`)},
		"winter/mod.toml": {Data: []byte("name = 'winter'\nversion = '1'\n" + later)},
	}}
}

func TestAGameSpawnsFromTheTemplatesOfModsAndScenes(t *testing.T) {
	options := wolfMods(`
		template = [{ id = "alpha", template = "alpha", mood = "tame" }]
		npc = [{ name = "placed", template = "wolf", at = [1, 0.5] }]
		cue = [{ time = 0, spawn = "wolf", name = "cued", at = [2, 0.5] }]`,
		`template = [{ id = "wolf", template = "wolf", params = { howl = "brr" } }]`)
	s, err := scene.Load("s.toml", options)
	if err != nil {
		t.Fatal(err)
	}
	world, _ := s.NewWorld()
	defer world.Close()
	recorder, _ := replay.NewRecorder(s, world)
	_, err = recorder.Step(
		host.Spawn{Template: "WOLF", Name: "sent", At: geom.XZ(3, 0.5), Params: abi.Table(map[string]abi.Value{"bite": abi.Number(2)})},
		host.Spawn{Template: "alpha", Name: "boss", At: geom.XZ(4, 0.5)},
		host.Spawn{Template: "wolff", Name: "typo"},
	)
	if err == nil || !strings.HasSuffix(err.Error(), `there is no template "wolff"; did you mean "wolf"?`) {
		t.Error(err)
	}
	for name, want := range map[string]string{
		"placed": `{"bite":1,"howl":"brr"} [beast] 0.35 `, "cued": `{"bite":1,"howl":"brr"} [beast] 0.35 `,
		"sent": `{"bite":2,"howl":"brr"} [beast] 0.35 `, "boss": `{"bite":3,"howl":"ooo"} [beast] 0.5 tame`,
	} {
		mind, err := world.Inspect(name)
		if err != nil || fmt.Sprintf("%v %v %v %v", mind.Params, mind.NPC.Tags, *mind.NPC.Radius, mind.NPC.Mood) != want {
			t.Errorf("%s: %v, %+v", name, err, mind)
		}
	}
	data, _ := recorder.Bytes()
	recording, _ := replay.Read(data)
	if difference, err := recording.Verify(t.Context(), scene.Options{Runtimes: options.Runtimes}); difference != nil || err != nil {
		t.Error(difference, err)
	}
	library, _ := scene.NewLibrary(options)
	if npc, err := library.Template("alpha"); err != nil || npc.Mood != "" || fmt.Sprint(library.Templates()) != "[alpha wolf]" {
		t.Errorf("with no scene: %+v, %v", npc, err)
	}
}

func TestAModsBadTemplateIsRefusedOnItsLine(t *testing.T) {
	for keys, want := range map[string]string{
		"behaviour = '../secret.lua'": "mod.toml:5: behaviour: a mod's template takes a behaviour's name",
		"at = [1, 1]":                 "mod.toml:5: at: a mod's template serves any level",
		"template = 'bear'":           "mod.toml:5: template: neither this mod nor one before it",
		"radios = 1":                  `mod.toml:5: unknown key "radios"`,
		"fov = 400":                   "mod.toml:5: fov",
		"[[template]]\nid = 'A'":      "mod.toml:6: id: the mod has two",
	} {
		if _, err := scene.Load("s.toml", wolfMods("", "[[template]]\nid = 'a'\n"+keys)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
