package scene_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/npchost/npchost/host/scene"
)

const wolfPack = `
zone = [{ id = "den", center = [3, 0.5], radius = 2 }]
npc = [{ name = "pup", template = "wolf", count = 2, zone = "den", fov = 100 }]
player = [{ name = "hero", at = [0.5, 0.5] }]
cue = [{ time = 0, spawn = "wolf", name = "late", at = [2, 0.5] }]
`

func TestATuningChangesOneNPCWhereverItIsDescribed(t *testing.T) {
	s := must(scene.Load("s.toml", wolfMods(wolfPack+`tuning = [
		{ npc = "PUP-2", fov = 20, turn_rate = 5, params = { bite = 7 } },
		{ npc = "pup-2", fov = 30, defaults = ["howl"] },
		{ npc = "late", params = { howl = "yip" } },
	]`, "")))
	world := must(s.NewWorld())
	defer world.Close()
	must(world.Step())
	for name, want := range map[string]string{
		"pup-1": `100 360 {"bite":1,"howl":"ooo"}`, "pup-2": `30 5 {"bite":7,"howl":""}`, "late": `60 360 {"bite":1,"howl":"yip"}`,
	} {
		mind := must(world.Inspect(name))
		if got := fmt.Sprint(*mind.NPC.FOV, *mind.NPC.TurnRate, mind.Params); got != want {
			t.Errorf("%s has %s, want %s", name, got, want)
		}
	}
}

func TestAWrongTuningIsRefusedOnItsLine(t *testing.T) {
	for keys, want := range map[string]string{
		"npc = 'pup-3'":                    `s.toml:8: npc: there is no NPC or player "pup-3"; did you mean`,
		"npc = 'hero'":                     `s.toml:8: npc: "hero" is a player`,
		"fov = 9":                          `s.toml:7: this tuning needs "npc"`,
		"npc = 'late'\nfov = 400":          "s.toml:9: fov",
		"npc = 'late'\nfvo = 4":            `s.toml:9: unknown key "fvo"`,
		"npc = 'late'\nparams.bite = 'no'": "s.toml:9: ",
		"npc = 'late'\ndefaults = ['hwl']": `s.toml:9: defaults: wolf has no parameter "hwl"`,
	} {
		_, err := scene.Load("s.toml", wolfMods(wolfPack+"[[tuning]]\n"+keys, ""))
		wantError(t, err, want)
	}
}

func TestMovingAnNPCsStartNeedsARestart(t *testing.T) {
	load := func(keys string) *scene.Scene {
		return must(scene.Load("s.toml", wolfMods("[[npc]]\nname = 'ada'\n"+keys, "")))
	}
	old := load("at = [1, 0.5]")
	world := must(old.NewWorld())
	defer world.Close()
	for keys, want := range map[string][]string{
		"at = [2, 0.5]": {"where NPCs start"}, "at = [1, 0.5]\nfacing = 9": {"where NPCs start"}, "at = [1, 0.5]\n[[npc]]\nat = [4, 0.5]": nil,
	} {
		if _, got, err := load(keys).Changes(old, world); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: %q, %v", keys, got, err)
		}
	}
}

func TestAnIncludingSceneWinsOverAnIncludedTuning(t *testing.T) {
	onDisk(t, map[string]string{
		"game.toml": `level.rows = "...."
			npc = [
			  { name = "ada", behaviour = "guard", at = [1, 0.5], params = { notice_time = 9 } },
			  { name = "bo", behaviour = "guard", at = [2, 0.5] }, { name = "cy", at = [3, 0.5] },
			]
			tuning = [
			  { npc = "ada", fov = 10, turn_rate = 20, params = { speed = 1, look_time = 1 }, defaults = ["notice_time"] },
			  { npc = "bo", fov = 10, params = { speed = 1, hostile = false } }, { npc = "cy", fov = 10 },
			]`,
		"test.toml": `include = "game.toml"
			npc = [{ name = "ada", fov = 30, params = { speed = 2, notice_time = 3 } }, { name = "bo", behaviour = "idle" }, { name = "cy", count = 0 }]
			tuning = [{ npc = "bo", turn_rate = 5 }]`,
	})
	var got []string
	for _, npc := range must(scene.Load("test.toml", diskOptions())).Config().NPCs {
		got = append(got, fmt.Sprint(*npc.FOV, *npc.TurnRate, npc.Params.Len(), npc.Params.Get("speed").Number(), npc.Params.Get("notice_time").Number()))
	}
	if want := []string{"30 20 3 2 3", "10 5 0 0 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
