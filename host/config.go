package host

import (
	"fmt"
	"maps"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/host/internal/scripts"
)

// Limits on a world.
const (
	MaxEntities = save.MaxEntities
	MaxTickRate = save.MaxTickRate
	MaxWorkers  = 256
)

// Config describes a world at its start. A world does not change it, so one
// Config can start many.
type Config struct {
	Level *Level
	// EarlierLevels lists those that Level has replaced. A save made on one loads as with
	// [RestoreOptions.AnyLevel].
	EarlierLevels []*Level
	Library       Library
	Seed          uint64
	// TickRate is in ticks a second. 0 means 60.
	TickRate int
	// Workers is how many goroutines sense, plan and move. 0 means 1. The result is
	// the same for any number.
	Workers int
	Limits  abi.Limits
	// Mods names what the library was made from, so that loading a save can say what has changed.
	Mods []Mod
	// Facts is a table of the world's facts, or nil. SharedFacts names those that plugins may set, or with "*" all.
	Facts       abi.Value
	SharedFacts []string
	// Performs names the actions that the game plays, and ends with a [Finish].
	Performs []string

	Markers []abi.Marker
	Doors   []Door
	// NPCs get their ids in order, and Players theirs after them.
	NPCs    []NPC
	Players []Player
	Cues    []Cue
}

// Mod is a mod as a save names it.
type Mod struct{ Name, Version string }

// Library finds the plugin behind a behaviour's name. A world asks once for each.
type Library interface {
	Plugin(name string) (abi.Plugin, error)
}

// WaryLibrary is a [Library] that is asked apart for the names which only a save gives,
// since a save may be a stranger's.
type WaryLibrary interface {
	Library
	PluginForSave(name string) (abi.Plugin, error)
}

// Plugins is a fixed [Library].
type Plugins map[string]abi.Plugin

// Plugin returns the plugin with a name.
func (p Plugins) Plugin(name string) (abi.Plugin, error) {
	if plugin := p[name]; plugin != nil {
		return plugin, nil
	}
	return nil, fmt.Errorf("unknown behaviour %q%s", name, diag.DidYouMean(name, slices.Collect(maps.Keys(p))))
}

// NPC describes a non-player character. As an [Input] it spawns one. A nil
// number takes its default.
type NPC struct {
	// Name is unique among NPCs and players, in any letter case.
	Name      string `json:"name"`
	Behaviour string `json:"behaviour"`
	// Params is a table of the behaviour's parameters, or nil.
	Params abi.Value `json:"params,omitzero"`
	At     geom.Vec3 `json:"at"`
	// NoHeight says that At came as [x, z]. On a mesh it is then on the one floor there, and is refused over several.
	NoHeight bool `json:"no_height,omitzero"`
	// Airborne keeps the height of At. Otherwise the NPC stands on the ground there, or
	// the nearest within 3 m. With none, the input is refused.
	Airborne bool    `json:"airborne,omitzero"`
	Facing   float64 `json:"facing,omitzero"`

	SightRange *float64 `json:"sight_range,omitzero"` // 10 m
	FOV        *float64 `json:"fov,omitzero"`         // 60°
	CloseRange *float64 `json:"close_range,omitzero"` // 1.5 m, within which the cone loses nobody; 0 for none
	EyeHeight  *float64 `json:"eye_height,omitzero"`  // 1.5 m
	BodyHeight *float64 `json:"body_height,omitzero"` // 1 m: where others' sight aims
	Radius     *float64 `json:"radius,omitzero"`      // 0.35 m
	Headroom   *float64 `json:"headroom,omitzero"`    // 1.8 m: the height that it needs
	TurnRate   *float64 `json:"turn_rate,omitzero"`   // 360° a second
	// Avoid, which is true by default, makes it step round NPCs and them round it.
	Avoid *bool `json:"avoid,omitzero"`

	// OpensDoors lets it open the doors that have no key, and walk through any that it can open.
	// Nil means what its behaviour declares.
	OpensDoors *bool `json:"opens_doors,omitzero"`
	// Keys lets it open the doors with those keys, in any letter case.
	Keys []string `json:"keys,omitzero"`

	Squad string   `json:"squad,omitzero"`
	Tags  []string `json:"tags,omitzero"`
	// Notices lists the tags of the NPCs that it senses as it does players.
	Notices []string `json:"notices,omitzero"`
	// Mood colours its dialogue.
	Mood string `json:"mood,omitzero"`
	// Facts is a table of the facts that it starts with, or nil.
	Facts abi.Value `json:"facts,omitzero"`
}

// Player describes a body that the game or a script moves. As an [Input] it
// spawns one.
type Player struct {
	Name string    `json:"name"`
	At   geom.Vec3 `json:"at"`
	// Airborne keeps the height of At until it is first moved. Otherwise it stands on the ground.
	Airborne   bool     `json:"airborne,omitzero"`
	Facing     float64  `json:"facing,omitzero"`
	BodyHeight *float64 `json:"body_height,omitzero"` // 1 m
	Radius     *float64 `json:"radius,omitzero"`      // 0.35 m
	Tags       []string `json:"tags,omitzero"`
	// Facts is as for an [NPC].
	Facts abi.Value `json:"facts,omitzero"`
	// Script is what it does by itself, in order, and again from the top if Loop.
	Script []Action `json:"script,omitzero"`
	Loop   bool     `json:"loop,omitzero"`
	// NoHeight is as for an [NPC].
	NoHeight bool `json:"no_height,omitzero"`
}

// Action is one step of a player's script. Set one of Wait, MoveTo, Teleport and
// Interact.
type Action struct {
	Wait   float64    `json:"wait,omitzero"`
	MoveTo *geom.Vec3 `json:"move_to,omitzero"`
	// Speed is that of MoveTo. 0 means [PlayerWalkSpeed].
	Speed    float64    `json:"speed,omitzero"`
	Teleport *geom.Vec3 `json:"teleport,omitzero"`
	Interact bool       `json:"interact,omitzero"`
	// NoHeight is as for an [NPC], of MoveTo or Teleport.
	NoHeight bool `json:"no_height,omitzero"`
}

// A player's usual speeds, in metres a second.
const (
	PlayerWalkSpeed = scripts.WalkSpeed
	PlayerRunSpeed  = 6.5
)

// Door is a door or an obstacle: it blocks the ground under it unless it is open.
// As an [Input] it adds one.
type Door struct {
	// ID is unique among doors, in any letter case.
	ID string `json:"id"`
	// From and To are opposite corners. On a mesh their height chooses the floor.
	From geom.Vec3 `json:"from"`
	To   geom.Vec3 `json:"to"`
	Open bool      `json:"open,omitzero"`
	// Transparent lets sight through, like glass. Passable lets bodies and sound
	// through, like smoke. Cover makes it low, as for a [Cell].
	Transparent bool    `json:"transparent,omitzero"`
	Passable    bool    `json:"passable,omitzero"`
	Cover       float64 `json:"cover,omitzero"`
	// Key is what an NPC needs to open it. With none, any that opens doors may.
	Key string `json:"key,omitzero"`
	// Obstacle means that no NPC opens or closes it.
	Obstacle bool `json:"obstacle,omitzero"`
	// NoHeight is as for an [NPC], of the corners.
	NoHeight bool `json:"no_height,omitzero"`
}

// Cue is an input that the world gives itself at a time, in seconds.
type Cue struct {
	Time  float64
	Input Input
}
