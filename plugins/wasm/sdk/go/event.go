package npc

import "unsafe"

const (
	maxDataBytes = 16 << 10
	maxNameBytes = 128
	maxEntities  = 64
)

// Name returns the name of the timer, watch, noise, signal, message, fact, action or other state.
// Like the event itself and its data, it is overwritten by the next call.
func (e *Event) Name() string { return unsafe.String(&e.name[0], e.nameLength) }

// Data returns the payload of a signal or a message, or the value of a fact.
func (e *Event) Data() Value { return Value{unsafe.String(&plugin.data[0], e.dataLength)} }

// EntityID names a player or an NPC.
type EntityID uint32

// Nobody is the id of no entity.
const Nobody EntityID = 0

// Name returns the entity's name.
func (e *Entity) Name() string { return string(e.name[:e.nameLength]) }

// Name returns the NPC's name.
func (b Body) Name() string { return string(b.name[:b.nameLength]) }

// ID returns the marker's id as the level spells it.
func (m Marker) ID() string { return string(m.id[:m.idLength]) }
