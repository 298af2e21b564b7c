package scene

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// LoadAgain reads the scene's files anew, and compiles what it uses. It touches no
// world, so it can run on another goroutine while the old scene plays.
func (s *Scene) LoadAgain() (*Scene, error) {
	again := s.loaded.request
	again.earlierLevel = s.built
	next, err := again.load(newCache())
	if err != nil {
		return nil, err
	}
	// The game may have spawned behaviours that the scene does not name.
	for _, name := range slices.Concat(s.loaded.asked(), s.Library.latest.Load().asked()) {
		_, _ = next.loaded.Plugin(name) // Changes reports it, if an NPC has it
	}
	return next, nil
}

// Changes returns the inputs that bring a running world from an older load of the
// scene to this one: first a [host.SetLibrary], then new code, and changed, added and
// removed NPCs and facts. Of an NPC it changes only the keys that the scene has changed, and one that it
// removes is kept in case it comes back, while one that the game has removed stays away. It also names the changes that only a new world can show.
func (s *Scene) Changes(old *Scene, world *host.World) (inputs []host.Input, needRestart []string, err error) {
	before := map[string]host.NPC{}
	for _, npc := range old.config.NPCs {
		before[diag.Fold(npc.Name)] = npc
	}
	reloads, err := s.reloads(world)
	if err != nil {
		return nil, nil, err
	}
	inputs = []host.Input{host.SetLibrary{Library: s.loaded, Mods: s.loaded.modList()}}
	if !slices.Equal(old.config.SharedFacts, s.config.SharedFacts) || !slices.Equal(old.config.Performs, s.config.Performs) {
		inputs = append(inputs, host.SetRules{SharedFacts: s.config.SharedFacts, Performs: s.config.Performs})
	}
	var updates []host.Input
	removed := sync.OnceValue(func() map[string]bool { return removedFrom(world) })
	for _, npc := range s.config.NPCs {
		was, known := before[diag.Fold(npc.Name)]
		delete(before, diag.Fold(npc.Name))
		body, living := world.Body(npc.Name)
		switch {
		case !known && !living:
			if !removed()[diag.Fold(npc.Name)] {
				updates = append(updates, npc)
			}
		case living && !body.Player && !sameNPC(was, npc):
			if known {
				if npc, err = s.editedIn(world, was, npc); err != nil {
					return nil, nil, err
				}
			}
			updates = append(updates, host.Update{NPC: npc, Keep: true})
			if reload, ok := reloads[body.Behaviour]; ok && body.Behaviour == npc.Behaviour {
				reload.Params[npc.Name] = npc.Params
			}
		}
	}
	for _, npc := range old.config.NPCs {
		if _, living := world.Body(npc.Name); living && before[diag.Fold(npc.Name)].Name != "" {
			inputs = append(inputs, host.Remove{Name: npc.Name, Keep: true})
		}
	}
	for _, usage := range world.Usage() {
		if reload, ok := reloads[usage.Behaviour]; ok {
			inputs = append(inputs, reload)
			delete(reloads, usage.Behaviour)
		}
	}
	for _, npc := range s.config.NPCs {
		if reload, ok := reloads[npc.Behaviour]; ok {
			inputs = append(inputs, reload)
			delete(reloads, npc.Behaviour)
		}
	}
	return slices.Concat(inputs, updates, s.factChanges(old, world)), s.fixedChanges(old), nil
}

func (s *Scene) editedIn(world *host.World, was, is host.NPC) (host.NPC, error) {
	running, err := world.Inspect(is.Name)
	if err != nil {
		return host.NPC{}, err
	}
	plugin, err := s.loaded.Plugin(is.Behaviour)
	if err != nil {
		return host.NPC{}, err
	}
	return edited(running.NPC, was, is, plugin.Manifest()), nil
}

// reloads returns a reload for each behaviour whose code the world does not have.
func (s *Scene) reloads(world *host.World) (map[string]host.Reload, error) {
	needed := map[string]bool{} // by an NPC
	for _, usage := range world.Usage() {
		needed[usage.Behaviour] = usage.NPCs > 0
	}
	for _, npc := range s.config.NPCs {
		needed[npc.Behaviour] = true
	}
	reloads := map[string]host.Reload{}
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		plugin, err := s.loaded.pluginForUser(name)
		if err != nil {
			if _, unfound := s.loaded.find(s.loaded.canonical(name)); unfound == nil && needed[name] {
				return nil, err
			}
			continue // its file has gone, or nobody has it, so it keeps the old code
		}
		if running := world.Manifest(name); running == nil || running.Digest != plugin.Manifest().Digest {
			reloads[name] = host.Reload{Behaviour: name, Plugin: plugin, Params: map[string]abi.Value{}}
		}
	}
	return reloads, nil
}

func (s *Scene) fixedChanges(old *Scene) (changed []string) {
	a, b := old.config, s.config
	for _, part := range []struct {
		name string
		same bool
	}{
		{"the level", a.Level.Equal(b.Level)},
		{"the seed", a.Seed == b.Seed},
		{"the tick rate", a.TickRate == b.TickRate},
		{"markers", reflect.DeepEqual(a.Markers, b.Markers)},
		{"doors", reflect.DeepEqual(a.Doors, b.Doors)},
		{"where NPCs start", sameStarts(a.NPCs, b.NPCs)},
		{"players", slices.EqualFunc(a.Players, b.Players, samePlayer)},
		{"cues", reflect.DeepEqual(a.Cues, b.Cues)},
		{"dialogue", reflect.DeepEqual(old.Dialogue, s.Dialogue)},
	} {
		if !part.same {
			changed = append(changed, part.name)
		}
	}
	return changed
}
