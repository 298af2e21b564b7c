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
