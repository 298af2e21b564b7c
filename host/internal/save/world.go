// Package save is a world's state as plain data, and the files that hold it. It touches no world.
package save

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/actions"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/markers"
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
	MinHeadroom = 0.1
	MaxHeadroom = 100
	MaxTags     = 64
)

// World is all that a save holds.
type World struct {
	// Revision is that of the simulation which made it.
	Revision uint32
	// Level is the fingerprint of the terrain, and Rules that of where it can be walked,
	// which format 1 lacks.
	Level, Rules []byte
	Seed         uint64
	Rate, Tick   int
	LastID       abi.EntityID
	LastAction   uint64
	WidestPlayer float64

	Facts          facts.Set
	Doors          []space.Door
	Behaviours     []Behaviour     // by name
	Entities       []Entity        // by id
	Sleepers       []Life          // by name, and then oldest first
	Claims         []markers.Claim // by holder
	Outbox         []mail.Message
	PlayerSearches motion.Searches
	Markers        markers.Edits
	// Noises holds those that the game has made since the last tick.
	Noises []mail.Noise
	// Game is nil in format 1.
	Game *Game
}

// Game is what a world was made from.
type Game struct {
	Mods []Mod
	// Bodies and Doors hold the folded names of all that its configs have ever had, sorted.
	// One that is here and not in the world was removed.
	Bodies, Doors []string
	// Roles holds the behaviour that a config last gave each of its NPCs, which the game may
	// have changed since.
	Roles []Role
	// Facts holds all that its configs have ever had.
	Facts []FactName

	// packed, if not nil, stands for Bodies, Doors and Roles.
	packed []byte
}

// Pack leaves a game fit only to be written, which is then quicker, and smaller meanwhile.
func (g *Game) Pack() {
	s := walk{Codec: codec.NewWriter(nil)}
	s.gameNames(g)
	g.Bodies, g.Doors, g.Roles, g.packed = nil, nil, nil, slices.Clone(s.Data())
}

// FactName is a key, and the folded name of whose fact it is, or "" for the world's.
type FactName struct{ Of, Key string }

// Role is an NPC's folded name and a behaviour.
type Role struct{ NPC, Behaviour string }

// Mod has the fields of host.Mod.
type Mod struct{ Name, Version string }

// Origin is the code that wrote a memory.
type Origin struct {
	// Name is the behaviour's.
	Name, Digest  string
	Lineage       []string
	MemoryVersion int
}

// Equal reports whether two origins are the same code under the same name.
func (o Origin) Equal(other Origin) bool {
	return o.Name == other.Name && o.Digest == other.Digest && o.MemoryVersion == other.MemoryVersion && slices.Equal(o.Lineage, other.Lineage)
}

// Behaviour is a plugin that the world has started.
type Behaviour struct {
	Origin
	minds.Standing
	Searches motion.Searches
}

// Life is an NPC as some code left it.
type Life struct {
	Entity
	Origin Origin
	// Since is the tick on which its time stopped.
	Since int
	Sleep Sleep
}

// Sleep is why a [Life] is not in the world. Its numbers are saved.
type Sleep uint8

// The reasons.
const (
	// Shelved is a memory that the code of the NPC with its name cannot own.
	Shelved Sleep = iota
	// Absent is an NPC whose behaviour is not to be had.
	Absent
	// Kept is an NPC that the game has removed and may spawn again.
	Kept
)

// Entity is one NPC or player.
type Entity struct {
	ID   abi.EntityID
	Name string
	bodies.Traits
	// Agent has no route. Route holds that, and Manners its standing in a crowd, in forms that
	// belong to one revision.
	Agent          crowd.Agent
	Route, Manners []byte
	Airborne       bool
	// Headroom is 0 for the usual one.
	Headroom float64
	motion.Pace
	motion.Orders
	Footprint *geom.Rect
	Script    *scripts.Script
	Facts     facts.Set

	// The rest is for an NPC. A player has no Mind.
	Mind    *Mind
	Senses  senses.State
	Keyring space.Keyring
	mail.Box
	Acting      *actions.State
	FactWatches []facts.Watch
	// Signals holds those that the game has sent since the last tick.
	Signals []abi.Event
	Placing *motion.Placing
}

// Mind is an NPC's mind, less the code.
type Mind struct {
	// Behaviour is an index into the world's behaviours. A [Life] has its own Origin.
	Behaviour int
	State     string
	// Given holds its parameters, and Withheld those that its code does not take.
	Given, Withheld abi.Value
	Memory          []byte
	// Unsaved says what Memory leaves out.
	Unsaved string
	minds.Progress
	minds.Self
}

// Walker returns how an entity walks.
func (e *Entity) Walker() space.Walker {
	return space.NewWalker(e.Agent.Radius, cmp.Or(e.Headroom, space.UsualHeadroom)).With(e.Keyring)
}

// HeadroomOf returns a walker's as an [Entity] holds it.
func HeadroomOf(w space.Walker) float64 {
	if w.Headroom == space.UsualHeadroom {
		return 0
	}
	return w.Headroom
}
