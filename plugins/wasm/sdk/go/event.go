package npc

import "unsafe"

const (
	maxDataBytes = 16 << 10
	maxEntities  = 64
)

// The structs here are the host's records, so their layouts are fixed.

type nameBuffer [136]byte

// EventKind says what happened.
type EventKind uint32

// The events.
const (
	Enter EventKind = iota
	Exit
	Lost
	Seen
	Far
	Near
	Heard
	Signal
	Message
	Arrived
	Blocked
	Timer
	Tick
	Reloaded
	eventKinds
)

// Reason says why sight was lost or a move ended.
type Reason uint32

// The reasons.
const (
	ReasonNone Reason = iota
	ReasonRange
	ReasonAngle
	ReasonHidden
	ReasonGone
	ReasonUnreachable
	ReasonStuck
	ReasonNearest
)

// Event is something that happened to an NPC. It, its name and its data are
// overwritten by the next call.
type Event struct {
	size       uint32
	Kind       EventKind
	state      uint32
	Reason     Reason
	At         Vec3
	Number     float64
	dataLength uint32
	nameLength uint32
	name       nameBuffer
	Entity     Entity
}

// Name returns the name of the timer, watch, noise, signal, message or other state.
func (e *Event) Name() string { return unsafe.String(&e.name[0], e.nameLength) }

// Data returns the payload of a signal or a message.
func (e *Event) Data() Value { return Value{unsafe.String(&plugin.data[0], e.dataLength)} }

// EntityID names a player or an NPC.
type EntityID uint32

// Nobody is the id of no entity.
const Nobody EntityID = 0

// Entity is what an NPC knows of another body.
type Entity struct {
	size       uint32
	ID         EntityID
	Player     bool
	Seen       bool // in sight now, as opposed to only watched or nearby
	HasGoal    bool
	nameLength uint32
	Position   Vec3
	Distance   float64
	Goal       Vec3 // where another NPC is walking to; only Nearby sets it
	name       nameBuffer
}

// Name returns the entity's name.
func (e *Entity) Name() string { return string(e.name[:e.nameLength]) }

// Body describes the NPC's own body.
type Body struct {
	size       uint32
	ID         EntityID
	Position   Vec3
	Facing     float64
	Home       Vec3
	HomeFacing float64
	Radius     float64
	nameLength uint32
	_          uint32
	name       nameBuffer
}

// Name returns the NPC's name.
func (b Body) Name() string { return string(b.name[:b.nameLength]) }

// Marker is a named place, and one of its points.
type Marker struct {
	size     uint32
	_        uint32
	Count    uint32 // its points, or 0 if there is no such marker
	idLength uint32
	Point    Vec3    // the point asked for, a zone's centre or a post's place
	Radius   float64 // of a zone
	Facing   float64 // of a post
	id       nameBuffer
}

// ID returns the marker's id as the level spells it.
func (m Marker) ID() string { return string(m.id[:m.idLength]) }
