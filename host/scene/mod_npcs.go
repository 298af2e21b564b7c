package scene

import "github.com/npchost/npchost/abi/diag"

// checkModNPCs reads the mods' [[npc]] tables as far as it can with no scene.
func (c *catalogue) checkModNPCs() {
	for _, m := range c.mods {
		for _, t := range m.npcs {
			c.readModTemplate(t)
			if zone := t.get("zone"); zone.present() {
				zone.checkedID()
			} else if len(t.unknown()) == 0 {
				t.fail(`a mod's npc needs a "zone", and joins each scene that has one with that id`)
			}
		}
	}
}

// readModNPCs adds those of the mods' NPCs whose zones the scene has.
func (l *loader) readModNPCs() {
	for _, m := range l.loaded.mods {
		for _, t := range m.npcs {
			if l.places[subject{"zone", diag.Fold(t.get("zone").id())}] != nil && !l.found.isFull() {
				l.readNPC(t)
			}
		}
	}
}
