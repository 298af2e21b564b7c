package scene_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

func TestALibraryGivesTheCodeThatIsInTheFilesNow(t *testing.T) {
	const speaker = `local word = require("word") return { states = { a = { reloaded = function(npc) npc:say(word) end } } }`
	zipped := func(word string) string {
		return zipOf(map[string]string{"mod.toml": manifest("z", ""), "behaviours/zipped.lua": speaker, "word.lua": "return '" + word + "'"}, nil)
	}
	for _, c := range []struct{ behaviour, file, text string }{
		{"a.lua", "a.lua", strings.Replace(speaker, "(word)", `("new")`, 1)},
		{"a.lua", "word.lua", "return 'new'"},
		{"modded", "m/word.lua", "return 'new'"},
		{"modded", "m/behaviours/word.lua", "return 'new'"},
		{"zipped", "z.zip", zipped("new")},
		{"idle", "m/behaviours/idle.lua", says("new")},
	} {
		t.Run(c.file, func(t *testing.T) {
			onDisk(t, map[string]string{
				"s.toml": room + npcs(c.behaviour), "a.lua": speaker, "word.lua": "return 'old'", "z.zip": zipped("old"),
				"m/mod.toml": manifest("m", ""), "m/behaviours/modded.lua": speaker, "m/word.lua": "return 'old'",
			})
			s := must(scene.Load("s.toml", diskOptions("m", "z.zip")))
			libraries := []*scene.Library{s.Library, must(scene.NewLibrary(diskOptions("m", "z.zip")))}
			for _, library := range libraries {
				if first := must(library.Plugin(c.behaviour)); first != must(library.Plugin(c.behaviour)) {
					t.Error("unchanged files were compiled twice")
				}
			}
			old, packed := must(s.Library.Plugin(c.behaviour)), len(s.Bundle().Files)
			write(t, c.file, c.text)
			for _, library := range libraries {
				world := must(s.NewWorld())
				defer world.Close()
				must(world.Step())
				wantLines(t, spoken(must(world.Step(host.Reload{Behaviour: c.behaviour, Plugin: must(library.Plugin(c.behaviour))}))), "new")
			}
			if must(s.Config().Library.Plugin(c.behaviour)) != old || len(s.Bundle().Files) != packed {
				t.Error("the scene itself has changed")
			}
		})
	}
}

func TestALibraryFollowsAFileThatBreaksAndIsMended(t *testing.T) {
	onDisk(t, map[string]string{"a.lua": says("a"), "m/mod.toml": manifest("m", "")})
	library := must(scene.NewLibrary(diskOptions("m")))
	for _, step := range [][3]string{
		{"a.lua", says("a"), ""}, {"a.lua", `return require("b")`, "there is no file b.lua"}, {"b.lua", says("b"), ""},
		{"m/mod.toml", "name =", "m/mod.toml:1"}, {"m/mod.toml", manifest("m", ""), ""},
	} {
		write(t, step[0], step[1])
		_, err := library.Plugin("a.lua")
		wantError(t, err, step[2])
	}
	if err := os.Remove("a.lua"); err != nil {
		t.Fatal(err)
	}
	_, err := library.Plugin("a.lua")
	wantError(t, err, "there is no file a.lua")
}

// sourceSpy keeps what it is asked to compile.
type sourceSpy struct {
	abi.Runtime
	last *abi.Source
}

func (s sourceSpy) Compile(source abi.Source) (abi.Plugin, error) {
	*s.last = source
	return s.Runtime.Compile(source)
}

func TestEverySourceNamesItsOwner(t *testing.T) {
	o := options(map[string]string{
		"guard.lua": says("game"), "loose/guard.lua": says("loose"),
		"a/mod.toml": manifest("Wächter", ""), "a/behaviours/guard.lua": says("a"),
		"b/mod.toml": manifest("B", `"Wächter"`), "b/behaviours/guard.lua": says("b"), "false/mod.toml": manifest("NPCHost", ""),
		"twin/mod.toml": manifest("b", ""),
	}, "a", "b", "loose/guard.lua")
	spy := sourceSpy{o.Runtimes[0], &abi.Source{}}
	o.Runtimes[0] = spy
	must(must(scene.NewLibrary(o)).Plugin("guard.lua"))
	var owners []string
	for source := spy.last; source != nil; source = source.Base {
		owners = append(owners, source.Owner)
	}
	wantLines(t, owners, "", "", "b", "wächter", "npchost")
	if owner := spy.last.Base.Base.Depends["Wächter"].Owner; owner != "wächter" {
		t.Errorf("a dependency's owner is %q", owner)
	}
	for mod, want := range map[string]string{"false": "not npchost or base", "twin": "is loaded already"} {
		o.Mods = []string{"a", "b", mod}
		_, err := scene.NewLibrary(o)
		wantError(t, err, want)
	}
}

func TestTheModsAreListedForSaves(t *testing.T) {
	o := options(map[string]string{
		"s.toml": room, "x/a/mod.toml": manifest("First", ""), "x/b.zip": zipOf(map[string]string{"mod.toml": manifest("second", `"First"`)}, nil),
		"x/wolf.lua": says("wolf"),
	}, "x/b.zip", "x/wolf.lua", "x/a")
	want := []host.Mod{{Name: "First", Version: "1.0"}, {Name: "second", Version: "1.0"}, {Name: "wolf.lua"}}
	s := must(scene.Load("s.toml", o))
	for _, got := range [][]host.Mod{s.Config().Mods, must(scene.NewLibrary(o)).Mods(), throughJSON(s, options(nil)).Config().Mods} {
		if !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	}
}

func TestMessagesForTheUserNameFilesAsTyped(t *testing.T) {
	dir := onDisk(t, map[string]string{
		"game/s.toml": room + npcs("smith"), "game/broken.toml": room + npcs("broken.lua"), "game/broken.lua": "return {",
		"mods/v2/mod.toml": manifest("forge", ""), "mods/v2/behaviours/smith.lua": `return { states = { a = { enter = function() error("oops") end } } }`,
	})
	_, err := scene.Load("game/broken.toml", diskOptions())
	wantError(t, err, "game/broken.lua:1: ")
	s := must(scene.Load("game/s.toml", diskOptions(filepath.Join(dir, "mods/v2"))))
	world := must(s.NewWorld())
	defer world.Close()
	events := must(world.Step())
	fault := events[slices.IndexFunc(events, func(e host.Event) bool { return e.Kind == host.EventFault })]
	located := s.Locate(fault)
	for text, want := range map[string]string{
		fault.Message: "forge/behaviours/smith.lua:1: ", fault.Traceback[0]: "forge/behaviours/smith.lua:1: ",
		located.Message: "mods/v2/behaviours/smith.lua:1: ", located.Traceback[0]: "mods/v2/behaviours/smith.lua:1: ",
	} {
		if !strings.HasPrefix(text, want) {
			t.Errorf("got %q, want %q", text, want)
		}
	}
}

func TestAModsBehavioursAreRequiredHoweverItSpellsTheirFolder(t *testing.T) {
	for _, folder := range []string{"behaviours", "behaviors", "Behaviours", "BEHAVIORS"} {
		_, err := must(scene.NewLibrary(options(map[string]string{
			"us/mod.toml": manifest("us", ""), "us/" + folder + "/scout.lua": says("scout"),
			"m/mod.toml": manifest("m", `"us"`), "m/behaviours/x.lua": `require("lib.a") return require("us.scout")`,
			"m/behaviours/lib/a.lua": `return require("lib.b")`, "m/behaviours/lib/b.lua": "return {}",
		}, "m", "us"))).Plugin("x")
		wantError(t, err, "")
	}
}

func TestALibraryIsSharedWhileItsFilesChange(t *testing.T) {
	onDisk(t, map[string]string{"s.toml": room + npcs("a.lua"), "a.lua": says("0")})
	s := must(scene.Load("s.toml", diskOptions()))
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			for range 20 {
				_, _ = s.Library.Plugin("a.lua") // it may be half written
				wantLines(t, firstTick(s), "0")
				s.Bundle()
			}
		})
	}
	for i := range 20 {
		write(t, "a.lua", says(fmt.Sprint(i)))
	}
	readers.Wait()
	if now, want := must(s.Library.Plugin("a.lua")), must(must(s.LoadAgain()).Library.Plugin("a.lua")); now.Manifest().Digest != want.Manifest().Digest {
		t.Error("the library has missed the last edit")
	}
}
