package abi

import "slices"

// EventNames returns the name of each [EventKind], in order.
func EventNames() []string { return slices.Clone(eventKindNames[:]) }

// ParseEventKind returns the event with a name.
func ParseEventKind(name string) (EventKind, bool) {
	return parseName[EventKind](eventKindNames[:], name)
}

// EventSet is a set of events, with bit k for kind k.
type EventSet uint32

// Events returns the set of the given kinds.
func Events(kinds ...EventKind) EventSet {
	var set EventSet
	for _, kind := range kinds {
		set |= 1 << kind
	}
	return set
}

// Has reports whether kind is in the set.
func (s EventSet) Has(kind EventKind) bool { return s&(1<<kind) != 0 }

// The signals that the host itself sends.
const (
	SignalInteract = "interact" // Entity used the NPC
	SignalContact  = "contact"  // Entity's body began to touch the NPC's
	SignalShoved   = "shoved"   // the game moved the NPC
)

// EntityID names a player or an NPC. Ids rise from 1 and are never used again;
// 0 is nobody.
type EntityID uint32

func nameOf[T ~uint8](names []string, value T) string {
	if int(value) < len(names) {
		return names[value]
	}
	return "unknown"
}

func parseName[T ~uint8](names []string, name string) (T, bool) {
	index := slices.Index(names, name)
	return T(max(index, 0)), index >= 0
}
