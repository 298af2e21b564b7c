package scene

import (
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// keys finds the keys that open nothing, and those that no route will use.
func (l *linter) keys() {
	var locks []string
	for _, door := range l.config.Doors {
		if key := diag.Fold(door.Key); key != "" {
			locks = append(locks, key)
		}
	}
	slices.Sort(locks)
	locks = slices.Compact(locks)

	npcs := slices.Clip(l.config.NPCs)
	for _, cue := range l.config.Cues {
		if npc, spawns := cue.Input.(host.NPC); spawns {
			npcs = append(npcs, npc)
		}
	}
	checked := map[*table]bool{nil: true}
	for i := range npcs {
		if t := l.places[subject{bodyKind, diag.Fold(npcs[i].Name)}]; len(npcs[i].Keys) > 0 && !checked[t] && !l.found.isFull() {
			checked[t] = true // once for a whole group
			l.keysOf(t, &npcs[i], locks)
		}
	}
}

func (l *linter) keysOf(t *table, npc *host.NPC, locks []string) {
	for _, key := range npc.Keys {
		if _, fits := slices.BinarySearch(locks, diag.Fold(key)); !fits {
			l.warn(t.get("keys"), "npc %q has the key %q, which no door has%s", npc.Name, key, diag.DidYouMean(key, locks))
		}
	}
	if npc.OpensDoors == nil {
		l.warn(t.get("keys"), "npc %q has keys, but walks through no shut door; add opens_doors = true, or false if that is meant", npc.Name)
	}
}
