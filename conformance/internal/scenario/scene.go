package scenario

import (
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// NPCsOf lists the descriptions of NPCs in a world: those that it starts with, and
// those that its cues spawn or update.
func NPCsOf(config host.Config) []host.NPC {
	npcs := slices.Clone(config.NPCs)
	for _, cue := range config.Cues {
		switch input := cue.Input.(type) {
		case host.NPC:
			npcs = append(npcs, input)
		case host.Update:
			npcs = append(npcs, input.NPC)
		}
	}
	return npcs
}

// BehavioursOf returns the names by which a world's NPCs ask for a plugin. If none has
// its very code, those that have a plugin of its name count.
func BehavioursOf(config host.Config, manifest *abi.Manifest) []string {
	var asked, same, namesakes []string
	for _, n := range NPCsOf(config) {
		if config.Library == nil || slices.Contains(asked, n.Behaviour) {
			continue
		}
		asked = append(asked, n.Behaviour)
		plugin, err := config.Library.Plugin(n.Behaviour)
		if err != nil || !strings.EqualFold(plugin.Manifest().Name, manifest.Name) {
			continue
		}
		namesakes = append(namesakes, n.Behaviour)
		if plugin.Manifest().Digest == manifest.Digest {
			same = append(same, n.Behaviour)
		}
	}
	if len(same) > 0 {
		return same
	}
	return namesakes
}

// ScenePrefix starts the name of a scene's scenario.
const ScenePrefix = "scene:"

// FromScene returns a game's own world as a scenario. If no NPC has the plugin, the first
// takes its part, and isGuest is true.
func FromScene(name string, config host.Config, seconds float64, manifest *abi.Manifest) (s Scenario, isGuest bool) {
	const least, afterLastCue, most = 30, 10, 600
	if seconds == 0 {
		seconds = least
		for _, cue := range config.Cues {
			seconds = min(max(seconds, cue.Time+afterLastCue), most)
		}
	}
	behaviours, all := BehavioursOf(config, manifest), NPCsOf(config)
	isGuest = len(behaviours) == 0
	config = mapNPCs(config, func(n host.NPC) host.NPC {
		if slices.Contains(behaviours, n.Behaviour) || isGuest && n.Name == all[0].Name {
			n.Behaviour = Subject
		}
		return n
	})
	config.Performs = nil // there is no game to finish them
	config.Workers = 0    // scenarios already run side by side
	return Scenario{Name: ScenePrefix + name, About: "A scene of the game's, or of the mod's.", Kind: Scene, Seconds: seconds, World: config}, isGuest
}
