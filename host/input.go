package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// Input is something that the game does to a world. Nothing else changes one, so
// a world's inputs are enough to repeat it. The inputs are the types below, and
// [NPC], [Player] and [Door], which add one of their kind.
type Input interface {
	// apply changes the world, or leaves it alone and says why not.
	apply(w *World) error
}

// Place says where a body really is. A game sends one each tick for a player that
// it moves, which ends that player's script. A game with its own physics sends
// them for NPCs too, which carry on from there.
type Place struct {
	Name   string    `json:"name"`
	At     geom.Vec3 `json:"at"`
	Facing *float64  `json:"facing,omitzero"`
	// Airborne keeps the height of At. Otherwise the body stands on the ground, unless it
	// glides: a glide goes on from At, and ends when it would have.
	Airborne bool `json:"airborne,omitzero"`
	// NoHeight says that At came as [x, z]. On a mesh it is then on the floor nearest to the body's present height.
	NoHeight bool `json:"no_height,omitzero"`
}

// Walk moves a player for one tick at a velocity, sliding along walls. It ends
// the player's script.
type Walk struct {
	Name     string    `json:"name"`
	Velocity geom.Vec3 `json:"velocity"`
}

// Shove pushes a body as far as walls allow. An NPC gets the signal "shoved". One that
// glides is moved by the whole of By, and glides on from there.
type Shove struct {
	Name string    `json:"name"`
	By   geom.Vec3 `json:"by"`
}

// Remove takes an NPC or a player out of the world. An NPC first handles the signals
// that it has been sent.
type Remove struct {
	Name string `json:"name"`
	// Keep sets an NPC aside whole, in saves too. A later [NPC] with its name and behaviour
	// takes up its state, memory and signals.
	Keep bool `json:"keep,omitzero"`
}

// SetDoor opens or closes a door. Closing pushes bodies clear.
type SetDoor struct {
	ID   string `json:"id"`
	Open bool   `json:"open"`
}

// RemoveDoor takes a door or an obstacle out of the world.
type RemoveDoor struct {
	ID string `json:"id"`
}

// Noise is a sound that travels round walls for Range metres. It is made on the ground if At
// is under that, or has a height of 0.
type Noise struct {
	Name  string    `json:"name,omitzero"`
	At    geom.Vec3 `json:"at"`
	Range float64   `json:"range"`
	// NoHeight is as for an [NPC].
	NoHeight bool `json:"no_height,omitzero"`
}

// Signal tells NPCs of something in the game, such as "hit". It goes to the NPC
// called To, or those with Tag, or those in Squad, or with none of these to all.
type Signal struct {
	Name  string    `json:"name"`
	To    string    `json:"to,omitzero"`
	Tag   string    `json:"tag,omitzero"`
	Squad string    `json:"squad,omitzero"`
	From  string    `json:"from,omitzero"` // who caused it, if anyone
	Data  abi.Value `json:"data,omitzero"`
}

// Interact has a player use the nearest NPC in reach, which gets the signal
// "interact". One that offers a prompt comes first. With none in reach nothing happens.
// A player who has the fact "keys", or whose world has, works doors in the same way.
type Interact struct {
	Player string `json:"player"`
}

// Update gives a living NPC the parameters, senses, size, squad and tags of a
// description, and sends it the event reloaded. Its place, state and memory stay,
// unless the behaviour is another, in which case it starts that one afresh. What the
// description leaves out takes its default, so start from [Mind.NPC]. Facts are the
// exception: it sets those that it gives, and leaves the rest.
type Update struct {
	NPC NPC `json:"npc"`
	// Keep sets its state and memory aside if the behaviour is another, for when it has this one again.
	Keep bool `json:"keep,omitzero"`
}

// Reload swaps a behaviour's code. State, memory, timers and moves carry on, and
// resting NPCs wake. Compile the plugin beforehand, off the tick.
type Reload struct {
	Behaviour string     `json:"behaviour"`
	Plugin    abi.Plugin `json:"-"`
	// Params replaces the parameters of the NPCs that it names, in the same step.
	Params map[string]abi.Value `json:"params,omitzero"`
}

// SetLibrary says where the world finds the behaviours that it has yet to start. Those
// that it has started keep their code until a [Reload].
type SetLibrary struct {
	Library Library
	// Mods replaces [Config.Mods], unless it is nil.
	Mods []Mod
}

// InputError is an input that a world refused. It changed nothing.
type InputError struct {
	// Index is the input's place in the call to Step, or -1 for a cue.
	Index int
	Err   error
}

func (e *InputError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *InputError) Unwrap() error { return e.Err }
