package abi

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// EventKind says what happened. Its numbers are part of the WASM binding.
type EventKind uint8

// The events. Within a tick an NPC gets Reloaded first, then Lost to Tick in
// this order. Exit and Enter run at once when its state changes.
const (
	Enter    EventKind = iota // Name is the state left, or "" at the start
	Exit                      // Name is the state to come
	Lost                      // Entity as it was last seen, and Reason
	Seen                      // Entity
	Far                       // Entity as it was last sensed; Name is the watch
	Near                      // Entity; Name is the watch
	Heard                     // At and Name of the noise; Number is how far it travelled
	Signal                    // Name and Data from the game; Entity caused it, if any did
	Message                   // Name and Data; Entity sent it
	Arrived                   // Reason is ReasonNearest if the goal itself was blocked
	Blocked                   // Reason
	Timer                     // Name
	Tick                      // Number is the seconds in a tick
	Reloaded                  // Name is the state before, and Number the MemoryVersion before
)

// EventNames returns the name of each [EventKind], in order.
func EventNames() []string { return slices.Clone(eventNames[:]) }

var eventNames = [...]string{
	"enter", "exit", "lost", "seen", "far", "near", "heard",
	"signal", "message", "arrived", "blocked", "timer", "tick", "reloaded",
}

// String returns the name of the event's handler.
func (k EventKind) String() string { return nameOf(eventNames[:], k) }

// ParseEventKind returns the event with a name.
func ParseEventKind(name string) (EventKind, bool) { return parseName[EventKind](eventNames[:], name) }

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

// Reason says why sight was lost or a move ended. Its numbers are part of the
// WASM binding.
type Reason uint8

// The reasons.
const (
	ReasonNone        Reason = iota
	ReasonRange              // too far to see
	ReasonAngle              // outside the cone
	ReasonHidden             // behind something
	ReasonGone               // removed from the world
	ReasonUnreachable        // no path leads there
	ReasonStuck              // the body made no progress
	ReasonNearest            // stopped at the nearest free place
)

var reasonNames = [...]string{"", "range", "angle", "hidden", "gone", "unreachable", "stuck", "nearest"}

// String returns the reason as scripts and traces spell it.
func (r Reason) String() string { return nameOf(reasonNames[:], r) }

// The signals that the host itself sends.
const (
	SignalInteract = "interact" // Entity used the NPC
	SignalContact  = "contact"  // Entity's body began to touch the NPC's
	SignalShoved   = "shoved"   // the game moved the NPC
)

// Event is something that happened to an NPC. Each kind lists the fields it sets.
type Event struct {
	Kind EventKind
	// State is the index in [Manifest.States] of the state that handles the event.
	State  int
	Reason Reason
	Name   string
	Entity Entity
	At     geom.Vec3
	Number float64
	Data   Value
}

// EntityID names a player or an NPC. Ids rise from 1 and are never used again;
// 0 is nobody.
type EntityID uint32

// Entity is what an NPC knows of another body.
type Entity struct {
	ID       EntityID
	Name     string
	Position geom.Vec3
	Distance float64 // on the ground, from the NPC that asks
	Player   bool
	Seen     bool // in sight now, as opposed to only watched or nearby
	// Goal is where another NPC is walking to. Only [NPC.Nearby] sets it.
	Goal    geom.Vec3
	HasGoal bool
}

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
