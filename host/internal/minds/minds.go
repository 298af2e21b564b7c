// Package minds calls plugins: it runs each NPC's states, charges for the work, and
// deals with faults and with new code.
package minds

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/markers"
)

// Actors is the NPCs' bodies and senses, as a mind needs them.
type Actors interface {
	// Begin returns what a handler may ask and do, and Work what that has cost so far.
	Begin(slot bodies.Slot, mind *Mind) abi.NPC
	Work() int
	// Obey carries out the commands given since Begin.
	Obey()
	// LeaveState ends the watches that do not outlive a state.
	LeaveState(slot bodies.Slot)
	// StillWatches reports whether the watch that sensed this tick's event is still there.
	StillWatches(slot bodies.Slot, name string) bool
	// TakeEnding returns the arrived or blocked that is due, once.
	TakeEnding(slot bodies.Slot) (event abi.Event, due bool)
	// Settle makes the rest of an NPC follow a change in its mind.
	Settle(slot bodies.Slot, mind *Mind)
}

// Trace is told what happens. A body is nil for what befalls a whole plugin.
type Trace interface {
	Delivered(to *bodies.Body, event *abi.Event)
	Entered(b *bodies.Body, state, cause string)
	Faulted(b *bodies.Body, plugin string, err error)
}

// Self is what an NPC is, under any code.
type Self struct {
	Home       geom.Vec3
	HomeFacing float64
	Random     geom.Rand
}

// Progress is where an NPC is in its behaviour.
type Progress struct {
	Previous string // the state before
	// Entered is false until the state's enter handler has run without a fault.
	Entered bool
	Parked  bool
	Prompt  string
}

// Mind is what only an NPC has.
type Mind struct {
	Behaviour *Behaviour
	Brain
	// State is an index into the manifest's states.
	State int
	Progress
	Self

	// Spent is the work of its last call, and Fault why it is parked. Neither is saved.
	Spent int64
	Fault string
}

// StateName returns the name of the current state.
func (m *Mind) StateName() string { return m.Behaviour.Manifest.States[m.State].Name }

// Handles reports whether the current state has a handler for an event.
func (m *Mind) Handles(kind abi.EventKind) bool {
	return m.Behaviour.Manifest.States[m.State].Handles.Has(kind)
}

// Setup is what [Minds] works with.
type Setup struct {
	// Bodies must still be empty.
	Bodies  *bodies.Table
	Mail    *mail.Mail
	Clock   *clock.Clock
	Markers *markers.Set
	Actors  Actors
	Trace   Trace
	Limits  abi.Limits
	Seed    uint64
}

// Minds is the minds of a world's NPCs, and the plugins that they run.
type Minds struct {
	bodies  *bodies.Table
	mail    *mail.Mail
	clock   *clock.Clock
	markers *markers.Set
	actors  Actors
	trace   Trace
	limits  abi.Limits
	seed    uint64

	minds      bodies.Column[*Mind] // nil for a player
	behaviours []*Behaviour         // by name

	// event is the one being handled, kept here so that it is not allocated for each call.
	event abi.Event
	// payer pays for that event in place of the plugin, if it is not nil.
	payer *Account
}

// New returns the minds of a world with no bodies yet.
func New(setup Setup) *Minds {
	m := &Minds{
		bodies: setup.Bodies, mail: setup.Mail, clock: setup.Clock, markers: setup.Markers,
		actors: setup.Actors, trace: setup.Trace, limits: setup.Limits, seed: setup.Seed,
	}
	m.bodies.Attach(&m.minds)
	return m
}

// Of returns an NPC's mind.
func (m *Minds) Of(slot bodies.Slot) *Mind { return m.minds[slot] }

// Enter gives an NPC a mind, in place of any that it had.
func (m *Minds) Enter(slot bodies.Slot, mind *Mind) {
	m.Leave(slot)
	m.minds[slot] = mind
	mind.Behaviour.NPCs++
}

// Leave frees a body's mind, if it has one.
func (m *Minds) Leave(slot bodies.Slot) {
	if mind := m.minds[slot]; mind != nil {
		mind.Release()
		mind.Behaviour.NPCs--
		m.minds[slot] = nil
	}
}

// NewMind returns a mind that has yet to enter its behaviour's initial state.
func NewMind(b *Behaviour, brain Brain) *Mind {
	return &Mind{Behaviour: b, Brain: brain, State: b.Manifest.StateIndex(b.Manifest.Initial)}
}
