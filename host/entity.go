package host

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

// entity is an NPC or a player, less its agent and pulse. A tick with many chasers is
// bound by cache misses on it, so what they read comes first, and close together.
type entity struct {
	id    abi.EntityID
	slot  int32
	*mind // nil for a player
	move  move
	room  room
	turn  turn
	// outcome is the arrived or blocked that waits for the next tick.
	outcome outcome
	removed bool
	name    string
	traits  traits
	*script // nil but for a player that has steps left
}

// room holds an NPC's mind, and the percept, watch and timer that a chase needs.
type room struct {
	percepts [1]percept
	watches  [1]watch
	mind     mind
	timers   [1]timer
}

// house makes an entity an NPC, with a copy of a mind that has no lists yet.
func (e *entity) house(m *mind) *entity {
	e.room.mind, e.mind = *m, &e.room.mind
	e.percepts, e.watches, e.timers = e.room.percepts[:0], e.room.watches[:0], e.room.timers[:0]
	return e
}

// traits are the parts of a description that outlast the spawn.
type traits struct {
	gaze
	bodyHeight    float64
	squad, mood   string
	tags, notices []string // folded
}

type gaze struct{ sightRange, fov, eyeHeight float64 }

// mind is what only an NPC has.
type mind struct {
	percepts []percept // by id
	watches  []watch

	behaviour  *behaviour
	brain      abi.Brain
	given      abi.Value // the parameters as the game gave them
	params     *abi.Params
	home       geom.Vec3
	homeFacing float64
	random     geom.Rand

	state    int
	previous string // the state before
	// entered is false until the state's enter handler has run without a fault.
	entered bool
	parked  bool
	// backlog holds reloaded, and the events that a parked NPC has yet to handle.
	backlog []abi.Event

	timers []timer // in the order set

	prompt string
	solid  bool
	// footprint is the area that it blocks, while it is solid and stands still.
	footprint *geom.Rect

	// These are not saved.
	inbox     inbox
	goalLink  goalLink
	orders    int // counts replaced moves, for catchUp
	lastSpent int64
	fault     string
	// lastBlocked is why its last move failed, if it did.
	lastBlocked abi.Reason
}

// pulse is the little that each phase reads to learn that an entity needs nothing.
type pulse struct {
	// reach is how far away a target may matter, or below 0 if none can.
	reach float64
	gaze  gaze
	// wake is the next tick on which it has something to handle.
	wake   int
	motion motion
	// alert means that it must sense even with no target in reach.
	alert bool
	// plain means that it has no watches, and seeks that it looks for NPCs by a tag.
	plain, seeks bool
	// avoids is its own wish. It is airborne from a glide until its next walk.
	avoids, airborne bool
}

const never = math.MaxInt

type timer struct {
	name    string
	due     int
	period  int // in ticks; 0 fires once
	outlive bool
}

const maxWatches = 32

type watch struct {
	abi.Watch
	name string
	bit  uint32 // its mark in a percept
	// since is the tick on which it started. It matters only on that tick.
	since int
}

func (e *entity) isPlayer() bool { return e.mind == nil }

func (e *entity) stateName() string { return e.behaviour.manifest.States[e.state].Name }

func (e *entity) hasTag(folded string) bool { return slices.Contains(e.traits.tags, folded) }

func (w *World) agent(e *entity) *crowd.Agent { return &w.agents[e.slot] }

func (w *World) onGround(p geom.Vec3) geom.Vec3 {
	p.Y = w.grid.Ground(p)
	return p
}

// refreshPulse works out an NPC's pulse after a change to its mind.
func (w *World) refreshPulse(e *entity) {
	p := &w.pulses[e.slot]
	p.reach, p.wake, p.alert = -1, never, false
	if e.isPlayer() || e.parked || e.removed {
		return
	}
	if !e.entered || len(e.backlog) > 0 || e.outcome.pending || e.behaviour.handles(e.state, abi.Tick) {
		p.wake = w.tick
	}
	for i := range e.timers {
		p.wake = min(p.wake, e.timers[i].due)
	}
	if e.isCatchingUp() {
		return
	}
	p.reach = max(e.traits.sightRange, w.agent(e).Radius+w.widestPlayer+contactRelease)
	p.alert, p.plain, p.gaze = len(e.percepts) > 0, len(e.watches) == 0, e.traits.gaze
	p.seeks = len(e.traits.notices) > 0
	for i := range e.watches {
		if watch := &e.watches[i]; watch.Fixed {
			p.alert = true
		} else {
			p.reach, p.seeks = max(p.reach, watch.Release), p.seeks || watch.Tag != ""
		}
	}
}

// isCatchingUp reports whether a woken NPC has yet to retry what it failed at. It
// does that with the senses that it had then, or the event would not fit them.
func (e *entity) isCatchingUp() bool {
	return !e.entered && e.previous != "" && len(e.percepts) > 0 ||
		slices.ContainsFunc(e.backlog, func(event abi.Event) bool { return event.Kind != abi.Reloaded })
}
