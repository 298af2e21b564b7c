package scene

import (
	"cmp"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// claimSpawn runs before any cue is read, so that a cue may name an NPC that a later table spawns.
func (l *loader) claimSpawn(cue *table) {
	if name := cue.child("name"); cue.child("spawn").present() && l.places[subject{bodyKind, diag.Fold(name.id())}] == nil {
		l.claim(bodyKind, name.id(), cue, name)
	}
}

func (l *loader) spawnCue(cue *table, n node) host.Input {
	t := &table{node: cue.node, values: map[string]any{}, base: l.places[subject{"template", diag.Fold(l.refer("template", n))}]}
	for _, key := range []string{"name", "at", "facing", "params", "facts"} {
		if given := cue.get(key); given.present() && (key != "facts" || givesFactsToSpawn(cue)) {
			t.values[key] = given.value
		}
	}
	if t.base == nil {
		return nil // the scene will not load
	}
	npc, zone := l.describeNPC(t)
	if !cue.get("name").present() {
		npc.Name = l.nextName(cmp.Or(t.get("name").id(), n.id()))
	}
	key := diag.Fold(npc.Name)
	if holder := l.places[subject{bodyKind, key}]; holder == nil || holder.place != cue.place && !l.removed[key] {
		l.claim(bodyKind, npc.Name, cue, cue.get("name"))
	}
	delete(l.removed, key)
	if !t.get("at").present() {
		l.scatter(t, &npc, zone)
	}
	l.tune(t, &npc)
	l.spawned = append(l.spawned, npc)
	return npc
}
