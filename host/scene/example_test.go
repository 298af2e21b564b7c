package scene_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

// A game looks through its folder of mods, as for a menu.
func ExampleFind() {
	files := fstest.MapFS{
		"mods/forge/mod.toml":             {Data: []byte("name = 'forge'\nversion = '2'")},
		"mods/forge/behaviours/smith.lua": {Data: []byte("return { states = { work = {} } }")},
		"mods/wolf.lua":                   {Data: []byte("return { states = { prowl = {} } }")},
	}
	// With no FS it looks on the disk.
	options := scene.Options{FS: files, Runtimes: []abi.Runtime{lua.New(lua.Options{})}, PluginsAlone: true}
	for found := range scene.Find("mods", scene.ModKind|scene.PluginKind, options) {
		names, library, err := found.Behaviours()
		if err != nil {
			log.Print(err)
			continue
		}
		for _, name := range names {
			plugin, err := library.Plugin(name)
			if err != nil {
				log.Print(err)
				continue
			}
			fmt.Println(found.Path, library.Mods(), name, "starts in", plugin.Manifest().Initial)
		}
	}
	// Output:
	// mods/forge/mod.toml [{forge 2}] smith starts in work
	// mods/wolf.lua [] mods/wolf.lua starts in prowl
}
