package scene_test

import (
	"fmt"
	"testing"

	"github.com/npchost/npchost/host/scene"
)

const includedTown = `seed = 4
tick_rate = 20
facts = { hour = 7, rain = true }
level = { file = "maps/open.map" }
zone = [{ id = "square", center = [1.5, 1.5], radius = 1 }]
template = [{ id = "crier", behaviour = "crier.lua", fov = 90 }]
npc = [
  { name = "ada", template = "crier", at = [0.5, 0.5] },
  { name = "bo", behaviour = "guard", at = [1.5, 0.5], params = { speed = 1, look_time = 5 } },
  { name = "cy", at = [2.5, 0.5] },
]
player = [{ name = "hero", at = [2.5, 2.5] }]
expect = [{ say = "never said" }]
`

func townWith(more map[string]string, mods ...string) scene.Options {
	more["game/town.toml"], more["game/maps/open.map"], more["game/crier.lua"] = includedTown, openMap, says("Oyez")
	return options(more, mods...)
}

func TestAnIncludedSceneIsChangedKeyByKey(t *testing.T) {
	o := townWith(map[string]string{
		"game/night.toml": "include = 'town.toml'\nfacts = { hour = 23 }\nnpc = [{ name = 'cy', count = 0 }]",
		"game/tests/t.toml": `include = "../night.toml"
seed = 5
npc = [{ name = "dee", at = [0.5, 2.5] }, { name = "bo", params = { speed = 2 } }]
player = [{ name = "hero", script = [{ wait = 1 }] }]
expect = [{ npc = "ada", say = "Oyez" }]`,
	})
	s := must(scene.Load("game/tests/t.toml", o))
	for _, s := range []*scene.Scene{s, must(s.Bundle().Load(options(nil)))} {
		c := s.Config()
		got := fmt.Sprintln(c.Seed, c.TickRate, c.Facts, len(c.NPCs), *c.NPCs[0].FOV, c.NPCs[1].Params, c.NPCs[2].Name, c.Players[0].At.X, len(c.Players[0].Script))
		if want := "5 20 {\"hour\":23,\"rain\":true} 3 90 {\"look_time\":5,\"speed\":2} dee 2.5 1\n"; got != want {
			t.Errorf("got  %swant %s", got, want)
		}
		wantError(t, s.Test(t.Context()), "")
	}
}

func TestMistakesRoundAnIncludeNameTheirOwnFile(t *testing.T) {
	for text, want := range map[string]string{
		"include = 'game/towm.toml'": `s.toml:1: include: there is no file game/towm.toml; did you mean "town.toml"?`,
		"include = 's.toml'":         "s.toml:1: include: s.toml would include itself",
		"include = 'ring.toml'":      "ring.toml:1: include: s.toml would include itself",
		"include = 3":                "s.toml:1: include: expected text",
		"include = 'odd.toml'":       `odd.toml:2: unknown key "sede"`,
		"include = 'game/town.toml'\n[[npc]]\nname = 'bo'\nfvo = 1":                           `s.toml:4: unknown key "fvo"`,
		"include = 'game/town.toml'\n[[npc]]\nname = 'bo'\n[[npc]]\nname = 'bo'\nat = [1, 1]": `s.toml:5: name "bo" is taken`,
		"include = 'game/town.toml'\n" + room:                                                 "",
	} {
		_, err := scene.Load("s.toml", townWith(map[string]string{"s.toml": text, "ring.toml": "include = 's.toml'", "odd.toml": "include = 'game/town.toml'\nsede = 1"}))
		wantError(t, err, want)
	}
}

func TestASceneInAModIncludesNothingOutsideIt(t *testing.T) {
	_, err := scene.Load("m/s.toml", townWith(map[string]string{"m/mod.toml": "name = 'm'\nversion = '1'", "m/s.toml": "include = '../game/town.toml'"}))
	wantError(t, err, "m/s.toml:1: include: ../game/town.toml: ")
}

func TestAModsNPCJoinsEachSceneThatHasItsZone(t *testing.T) {
	withKeys := func(keys string) (*scene.Scene, error) {
		return scene.Load("game/town.toml", townWith(map[string]string{
			"cat/mod.toml":           "name = 'cat'\nversion = '1'\n[[npc]]\nbehaviour = 'cat'\n" + keys,
			"cat/behaviours/cat.lua": says("Mew"),
		}, "cat"))
	}
	s := must(withKeys("zone = 'Square'\ncount = 2"))
	wantLines(t, firstTick(s), "Oyez", "Mew", "Mew")
	wantLines(t, firstTick(must(s.Bundle().Load(options(nil)))), "Oyez", "Mew", "Mew")
	wantLines(t, firstTick(must(withKeys("zone = 'barn'"))), "Oyez")
	for keys, want := range map[string]string{
		"":                           `cat/mod.toml:3: a mod's npc needs a "zone"`,
		"zone = 'barn'\nat = [1, 1]": "cat/mod.toml:6: at: a mod's npc serves any level",
		"zone = 'barn'\nfvo = 1":     `cat/mod.toml:6: unknown key "fvo"`,
	} {
		_, err := withKeys(keys)
		wantError(t, err, want)
	}
}

func TestAModInsideItsGameBringsTheGame(t *testing.T) {
	for dir, want := range map[string]string{"game/mods/hat": "", "game/extras/hat": `hat depends on the mod "game", which is not loaded`} {
		files := map[string]string{
			"game/mod.toml":   "name = 'game'\nversion = '1'",
			dir + "/mod.toml": "name = 'hat'\nversion = '1'\ndepends = ['game']",
			dir + "/s.toml":   "include = '../../town.toml'",
		}
		_, err := scene.Load(dir+"/s.toml", townWith(files))
		wantError(t, err, want)
		_, err = scene.Load("game/town.toml", townWith(files, dir))
		wantError(t, err, "")
	}
}

func TestAModInARecordingOfFormat1MayHaveItsOwnKeyNPC(t *testing.T) {
	old := scene.Bundle{Scene: "s.toml", Mods: []string{"m"}, Files: map[string][]byte{
		"s.toml":               []byte(room + npcs("cat")),
		"m/mod.toml":           []byte("name = 'm'\nversion = '1'\nnpc = 'Tibbles'\ntemplate = 3"),
		"m/behaviours/cat.lua": []byte(says("Mew")),
	}}
	wantLines(t, firstTick(must(old.Load(options(nil)))), "Mew")
}
