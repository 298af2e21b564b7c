// Code generated from abi/internal/description. DO NOT EDIT.

package abi

// EventKind says what happened. Its numbers are part of the WASM binding.
type EventKind uint8

// The values of EventKind.
const (
	Enter    EventKind = 0  // Name is the state left, or "" at the start
	Exit     EventKind = 1  // Name is the state to come
	Lost     EventKind = 2  // Entity as it was last seen, and Reason
	Seen     EventKind = 3  // Entity
	Far      EventKind = 4  // Entity as it was last sensed; Name is the watch
	Near     EventKind = 5  // Entity; Name is the watch
	Heard    EventKind = 6  // At and Name of the noise; Number is how far it travelled
	Signal   EventKind = 7  // Name and Data from the game; Entity caused it, if any did
	Message  EventKind = 8  // Name and Data; Entity sent it
	Arrived  EventKind = 9  // Reason is ReasonNearest if the goal itself was blocked
	Blocked  EventKind = 10 // Reason
	Timer    EventKind = 11 // Name
	Tick     EventKind = 12 // Number is the seconds in a tick
	Reloaded EventKind = 13 // Name is the state before, and Number the MemoryVersion before
	Changed  EventKind = 14 // Name is the fact's key, and Data its new value
	Acted    EventKind = 15 // Name; Reason is ReasonNone if it succeeded
)

// EventKindCount is how many there are. A later release may have more.
const EventKindCount = 16

var eventKindNames = [...]string{"enter", "exit", "lost", "seen", "far", "near", "heard", "signal", "message", "arrived", "blocked", "timer", "tick", "reloaded", "changed", "acted"}

// String returns the name as scripts and traces spell it.
func (v EventKind) String() string { return nameOf(eventKindNames[:], v) }

// Reason says why sight was lost, or a move or an action ended. Its numbers are part of the WASM binding.
type Reason uint8

// The values of Reason.
const (
	ReasonNone        Reason = 0
	ReasonRange       Reason = 1  // too far to see
	ReasonAngle       Reason = 2  // outside the cone
	ReasonHidden      Reason = 3  // behind something
	ReasonGone        Reason = 4  // removed from the world
	ReasonUnreachable Reason = 5  // no path leads there
	ReasonStuck       Reason = 6  // the body made no progress
	ReasonNearest     Reason = 7  // stopped at the nearest free place
	ReasonNoReturn    Reason = 8  // no path leads back from there
	ReasonFailed      Reason = 9  // the action did not succeed
	ReasonCancelled   Reason = 10 // the route needed an action of its own
)

// ReasonCount is how many there are. A later release may have more.
const ReasonCount = 11

var reasonNames = [...]string{"", "range", "angle", "hidden", "gone", "unreachable", "stuck", "nearest", "no_return", "failed", "cancelled"}

// String returns the name as scripts and traces spell it.
func (v Reason) String() string { return nameOf(reasonNames[:], v) }

// MarkerKind is a kind of named place. Its numbers are part of the WASM binding.
type MarkerKind uint8

// The values of MarkerKind.
const (
	Path MarkerKind = 0
	Zone MarkerKind = 1
	Post MarkerKind = 2
)

// MarkerKindCount is how many there are. A later release may have more.
const MarkerKindCount = 3

var markerKindNames = [...]string{"path", "zone", "post"}

// String returns the name as scripts and traces spell it.
func (v MarkerKind) String() string { return nameOf(markerKindNames[:], v) }

// AddressKind says how a message finds its readers. Its numbers are part of the WASM binding.
type AddressKind uint8

// The values of AddressKind.
const (
	ToSquad AddressKind = 0 // the squad called Name, or the sender's own if Name is ""
	ToName  AddressKind = 1 // the NPC called Name
	ToTag   AddressKind = 2 // every NPC with the tag Name
)

// AddressKindCount is how many there are. A later release may have more.
const AddressKindCount = 3

var addressKindNames = [...]string{"squad", "name", "tag"}

// String returns the name as scripts and traces spell it.
func (v AddressKind) String() string { return nameOf(addressKindNames[:], v) }

// Order says which of the places that a search finds are best. Its numbers are part of the WASM binding.
type Order uint8

// The values of Order.
const (
	OrderWalk   Order = 0 // the shortest walk
	OrderNear   Order = 1 // the nearest to the centre
	OrderFar    Order = 2 // the furthest from AwayFrom
	OrderRandom Order = 3 // any, by the NPC's own stream
)

// OrderCount is how many there are. A later release may have more.
const OrderCount = 4

var orderNames = [...]string{"walk", "near", "far", "random"}

// String returns the name as scripts and traces spell it.
func (v Order) String() string { return nameOf(orderNames[:], v) }
