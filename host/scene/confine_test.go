package scene_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

func TestAModsScenesReadOnlyTheModsThatAreLoaded(t *testing.T) {
	const tiles = `<map orientation="orthogonal" width="3" height="3" tilewidth="8" tileheight="8"><tileset firstgid="1" source="../private.tsx"/></map>`
	dir := onDisk(t, map[string]string{
		"private.lua": says("private"), "private.map": openMap, "private.tsx": `<tileset tilewidth="8" tileheight="8"/>`, "private.toml": room,
		"loose.lua": says("loose"), "m/mod.toml": manifest("m", ""), "m/own.lua": says("own"), "m/own.map": openMap, "m/town.tmx": tiles,
		"m/link.map": "-> ../private.map", "m/up": "-> ..", "m/inside.map": "-> own.map", "m/tests/link.toml": "-> ../../private.toml",
		"other/mod.toml": manifest("other", ""), "other/shared.map": openMap, "unloaded/mod.toml": manifest("unloaded", ""), "unloaded/a.map": openMap,
	})
	const outside = "leads outside"
	for text, want := range map[string]string{
		room + npcs("../own.lua"):                      "",
		"level.file = '../inside.map'":                 "",
		"level.file = '../../other/shared.map'":        "",
		room + npcs("../../private.lua"):               outside,
		room + npcs("../up/private.lua"):               outside,
		room + npcs(filepath.Join(dir, "private.lua")): outside,
		room + npcs("../../privte.lua"):                outside,
		"level.file = '../../private.map'":             outside,
		"level.file = '../link.map'":                   outside,
		"level.file = '../town.tmx'":                   outside,
		"level.file = '../../unloaded/a.map'":          outside,
		room + "height_map = '../../private.png'":      outside,
	} {
		write(t, "m/tests/s.toml", text)
		_, err := scene.Load("m/tests/s.toml", diskOptions("other", "loose.lua"))
		wantError(t, err, want)
		if err != nil && strings.Contains(err.Error(), "did you mean") {
			t.Errorf("the message tells what lies outside: %v", err)
		}
	}
	_, err := scene.Load("m/tests/link.toml", diskOptions())
	wantError(t, err, outside)
}

func TestInputsAndSavesNameOnlyWhatTheSceneOffers(t *testing.T) {
	dir := onDisk(t, map[string]string{
		"game/s.toml": room + "[[template]]\nid = 't'\nbehaviour = '../later.lua'\n" + npcs("../shared.lua"),
		"shared.lua":  says("shared"), "later.lua": says("later"), "private.lua": says("private"),
		"game/npcs/near.lua": says("near"), "game/.git/hook.lua": says("private"), "game/up": "-> ..", "game/link.lua": "-> ../private.lua",
	})
	s := must(scene.Load("game/s.toml", diskOptions()))
	for name, want := range map[string]string{
		"../shared.lua": "", `..\later.lua`: "", "npcs/near.lua": "", "guard": "",
		"../private.lua": "outside the scene's folder", "npcs/../../private.lua": "outside the scene's folder", "../private": "outside the scene's folder",
		filepath.Join(dir, "private.lua"): "outside the scene's folder", `D:\private.lua`: "outside the scene's folder",
		".git/hook.lua": "hidden", "up/private.lua": "symbolic link", "link.lua": "symbolic link", "up/private": "unknown behaviour",
	} {
		for _, library := range []host.Library{s.Library, s.Config().Library} {
			_, err := library.Plugin(name)
			wantError(t, err, want)
			if err != nil && strings.Contains(err.Error(), "did you mean") {
				t.Errorf("the message tells what lies outside: %v", err)
			}
		}
	}
	for name, data := range s.Bundle().Files {
		if strings.Contains(string(data), "private") {
			t.Errorf("%s is packed", name)
		}
	}
}

func TestAStrangersSaveReadsNothingOutsideTheScene(t *testing.T) {
	onDisk(t, map[string]string{"game/s.toml": room, "game/theirs.toml": room + npcs("../private.lua"), "private.lua": says("private")})
	theirs := must(must(scene.Load("game/theirs.toml", diskOptions())).NewWorld())
	defer theirs.Close()
	s := must(scene.Load("game/s.toml", diskOptions()))
	world := must(host.Restore(s.Config(), must(theirs.Save()), host.RestoreOptions{}))
	defer world.Close()
	events := must(world.Step())
	if len(events) != 1 || !strings.Contains(events[0].Text, "outside the scene's folder") || len(s.Bundle().Files) != 1 {
		t.Errorf("got %+v, and %d files are packed", events, len(s.Bundle().Files))
	}
}

func TestAStrangersSaveReadsNothingOutsideAGameWithNoScene(t *testing.T) {
	onDisk(t, map[string]string{"game/s.toml": room, "game/own.lua": says("own"), "game/.keys/hidden.lua": says("private"), "private.lua": says("private")})
	t.Chdir("game")
	config := must(scene.Load("s.toml", diskOptions())).Config()
	config.Library = must(scene.NewLibrary(diskOptions()))
	theirs := must(host.New(config))
	defer theirs.Close()
	for _, file := range []string{"own.lua", ".keys/hidden.lua", "../private.lua"} {
		must(theirs.Step(host.NPC{Name: file, Behaviour: file, At: geom.XZ(2, 2)}))
	}
	for asksFirst, want := range map[bool][]string{false: {"own.lua"}, true: {"own.lua", "../private.lua"}} {
		if config.Library = must(scene.NewLibrary(diskOptions())); asksFirst {
			must(config.Library.Plugin("../private.lua"))
		}
		world := must(host.Restore(config, must(theirs.Save()), host.RestoreOptions{}))
		must(world.Step(host.SetLibrary{Library: config.Library}))
		var awake []string
		for body := range world.Bodies() {
			awake = append(awake, body.Name)
		}
		if world.Close(); !slices.Equal(awake, want) {
			t.Errorf("%q are awake, want %q", awake, want)
		}
	}
}

func TestASaveMeansTheSameOnceTheGameHasMoved(t *testing.T) {
	dir := onDisk(t, map[string]string{
		"here/game/s.toml": room + npcs(`npcs\a.lua`, "../b.lua", "modded"), "here/game/npcs/a.lua": says("a"), "here/b.lua": says("b"),
		"here/game/late.lua": says("late"), "here/m/mod.toml": manifest("m", ""), "here/m/behaviours/modded.lua": says("modded"),
	})
	world := must(must(scene.Load(filepath.Join(dir, "here/game/s.toml"), diskOptions(filepath.Join(dir, "here/m")))).NewWorld())
	defer world.Close()
	must(world.Step(host.NPC{Name: "late", Behaviour: "late.lua", At: geom.XZ(2, 2)}))
	save := must(world.Save())
	if err := os.Rename("here", "there"); err != nil || strings.Contains(string(save), "here/") {
		t.Fatalf("%v, %q", err, save)
	}
	t.Chdir("there/game")
	restored := must(host.Restore(must(scene.Load("s.toml", diskOptions("../m"))).Config(), save, host.RestoreOptions{}))
	defer restored.Close()
	if restored.Hash() != world.Hash() {
		t.Error("it is another world")
	}
}

func TestALooseModReadsOnlyWhatIsInPlainView(t *testing.T) {
	dir := onDisk(t, map[string]string{
		"home/lib/word.lua": "return 1", "home/.secret/word.lua": says("private"), "home/docs": "-> .secret", "home/.secret/a.map": openMap,
		"home/open.map": openMap, "home/alias.lua": "-> lib/word.lua", "home/loose.lua": "", "elsewhere/a.map": openMap, "home/out": "-> ../elsewhere",
	})
	for module, want := range map[string]string{"lib.word": "", "docs.word": "symbolic link", "alias": "symbolic link"} {
		write(t, "home/loose.lua", `require("`+module+`") `+says("loose"))
		_, err := must(scene.NewLibrary(diskOptions("home/loose.lua"))).Plugin("loose")
		wantError(t, err, want)
	}
	// A scene that is not on the disk may name a mod's files by their full paths.
	for file, want := range map[string]string{
		"home/open.map": "", "home/.secret/a.map": "hidden", "home/docs/a.map": "symbolic link", "home/out/a.map": "symbolic link",
		"elsewhere/a.map": "there is no file",
	} {
		o := options(map[string]string{"s.toml": "level.file = '" + filepath.Join(dir, file) + "'"}, "home/loose.lua")
		o.ModsOnDisk = true
		_, err := scene.Load("s.toml", o)
		wantError(t, err, want)
	}
}

func TestNoLinkLeadsOutOfAModInAGamesOwnFS(t *testing.T) {
	dir := onDisk(t, map[string]string{
		"private.lua": says("private"), "m/mod.toml": manifest("m", ""), "m/up": "-> ..", "m/behaviours/x.lua": `return require("up.private")`,
	})
	o := options(nil, "m")
	o.FS = os.DirFS(dir)
	_, err := must(scene.NewLibrary(o)).Plugin("x")
	wantError(t, err, "symbolic link")
}
