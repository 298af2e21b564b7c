package scene

import (
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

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
			if l.hasZoneOf(t) && !l.found.isFull() {
				l.readNPC(t)
			}
		}
	}
}

func (s *Scene) hasZoneOf(npc *table) bool {
	return s.places[subject{"zone", diag.Fold(npc.get("zone").id())}] != nil
}

// LintModNPCs returns a warning for each of the mods' NPCs that stays out for lack of its zone, or nil.
// It is no mistake, since the NPC may be meant for another of the game's scenes.
func (s *Scene) LintModNPCs() error {
	var absent problems
	hint := s.describeZones()
	for _, m := range s.loaded.mods {
		for _, t := range m.npcs {
			if zone := t.get("zone"); !s.hasZoneOf(t) {
				absent.add(zone.errorf("this npc stays out, since the scene has no zone %.128q; %s", zone.id(), hint))
			}
		}
	}
	return absent.err()
}

func (s *Scene) describeZones() string {
	const mostShown = 12
	var zones []string
	for place := range s.places {
		if place.kind == "zone" {
			zones = append(zones, place.id)
		}
	}
	if len(zones) == 0 {
		return "it has no zones"
	}
	slices.Sort(zones)
	if len(zones) > mostShown {
		zones = append(zones[:mostShown], "...")
	}
	return "it has " + strings.Join(zones, ", ")
}
