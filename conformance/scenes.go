package conformance

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/host"
)

// Scene is a world of the game's own, or of a mod's. Every check runs in it too, and
// its cues show what the game really sends.
type Scene struct {
	// Name is its file, as messages show it. Its scenario is "scene:" and that name.
	Name string
	// Config has its own library. If no NPC has the plugin, the first one is given it.
	Config host.Config
	// Seconds is how long it runs. 0 means until 10 s after its last cue, and at least 30 s.
	Seconds float64
}

// Uses reports whether one of the scene's NPCs has a plugin, or another version of it.
func (s Scene) Uses(plugin abi.Plugin) bool {
	return len(scenario.BehavioursOf(s.Config, plugin.Manifest())) > 0
}
