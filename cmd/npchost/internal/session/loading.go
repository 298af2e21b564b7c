package session

import (
	"github.com/npchost/npchost/abi/cachedir"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// BakeOptions keep baked levels in a folder, or with "" nowhere.
func BakeOptions(cacheDir string) (options host.BakeOptions) {
	const maxCacheBytes = 512 << 20
	if cacheDir != "" {
		options.Cache = cachedir.Cache{Dir: cacheDir, Ending: ".npcmesh", MaxBytes: maxCacheBytes}
	}
	return options
}

// WithOwnMod returns the options' mods after the one that a scene lies in, if it does.
func WithOwnMod(sceneFile string, options scene.Options) []string {
	for found := range scene.Find(sceneFile, scene.SceneKind, options) {
		if found.Kind == scene.SceneKind {
			return found.Mods
		}
	}
	return options.Mods
}
