// Package save is a world's state as plain data, and the files that hold it. It touches no world.
package save

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/scripts"
	"github.com/npchost/npchost/host/internal/senses"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore/crowd"
)

// The ranges that a world keeps to, and so a save must.
const (
	MaxEntities = 1_000_000
	MaxTickRate = 1000
	MaxSpeed    = 1e4
	MaxRadius   = 50
	MaxTags     = 64
)

// World is all that a save holds.
type World struct {
	// Revision is that of the simulation which made it.
	Revision uint32
	// Level is the fingerprint of the terrain.
	Level        []byte
	Seed         uint64
	Rate, Tick   int
	LastID       abi.EntityID
	WidestPlayer float64

	Doors          []space.Door
	Behaviours     []Behaviour // by name
	Entities       []Entity    // by id
	Outbox         []mail.Message
	PlayerSearches motion.Searches
}

// Behaviour is a plugin that the world has started.
type Behaviour struct {
	Name, Digest  string
	MemoryVersion int
	minds.Standing
	Searches motion.Searches
}

// Entity is one NPC or player.
type Entity struct {
	ID   abi.EntityID
	Name string
	bodies.Traits
	// Agent has no route. Route holds that, in a form that belongs to one revision.
	Agent    crowd.Agent
	Route    []byte
	Airborne bool
	motion.Pace
	motion.Orders
	Footprint *geom.Rect
	Script    *scripts.Script

	// The rest is for an NPC. A player has no Mind.
	Mind   *Mind
	Senses senses.State
	mail.Box
}

// Mind is an NPC's mind, less the code.
type Mind struct {
	// Behaviour is an index into the world's behaviours.
	Behaviour int
	State     string
	Given     abi.Value
	Memory    []byte
	minds.Progress
	minds.Self
}
