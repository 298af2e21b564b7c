package scenario

import (
	"maps"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// Facts holds a table of facts for each part in a world. A plugin may count on those that its
// game's scenes start with, so the suite's own worlds have them too.
type Facts struct{ World, Own, Players, Others abi.Value }

// Learn adds the facts that a scene's scenario starts its world and bodies with.
func (f *Facts) Learn(world host.Config) {
	f.World = joined(f.World, world.Facts)
	for _, n := range NPCsOf(world) {
		if n.Behaviour == Subject {
			f.Own = joined(f.Own, n.Facts)
		}
		f.Others = joined(f.Others, n.Facts)
	}
	for _, player := range world.Players {
		f.Players = joined(f.Players, player.Facts)
	}
}

// joined returns a table with those keys of another that it lacks, as many as any body may have.
func joined(table, more abi.Value) abi.Value {
	const most = 4096
	var fields map[string]abi.Value
	for key, value := range more.Fields() {
		if !table.Get(key).IsNil() || max(table.Len(), len(fields)) == most {
			continue
		}
		if fields == nil {
			fields = maps.Collect(table.Fields())
		}
		fields[key] = value
	}
	if fields == nil {
		return table
	}
	return abi.Table(fields)
}

// giveTo returns a copy of a world with the facts.
func (f *Facts) giveTo(config host.Config) host.Config {
	own := joined(f.Own, f.Others) // they perceive and send to each other
	config = mapNPCs(config, func(n host.NPC) host.NPC {
		n.Facts = f.Others
		if n.Behaviour == Subject {
			n.Facts = own
		}
		return n
	})
	players := config.Players
	config.Facts, config.Players = f.World, nil
	for _, player := range players {
		player.Facts = f.Players
		config.Players = append(config.Players, player)
	}
	for i, cue := range config.Cues {
		if player, isPlayer := cue.Input.(host.Player); isPlayer {
			player.Facts = f.Players
			config.Cues[i].Input = player
		}
	}
	return config
}
