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
	// Begin returns what a handler may ask and do, and End what that has cost. End follows a fault too.
	Begin(slot bodies.Slot, mind *Mind, event *abi.Event) abi.NPC
	// The surcharge counts only toward the plugin's share.
	End() (work, surcharge int)
	// Obey carries out the commands given since Begin.
	Obey()
	// LeaveState ends the action, and the watches that do not outlive a state.
	LeaveState(slot bodies.Slot)
	// StillWatches reports whether the watch that sensed this tick's event is still there.
	StillWatches(slot bodies.Slot, name string) bool
	// Sees reports whether an NPC has someone in sight.
	Sees(slot bodies.Slot, other abi.EntityID) bool
	// Ending reports whether an arrived or a blocked is due, which TakeEnding returns once.
	Ending(slot bodies.Slot) (kind abi.EventKind, due bool)
	TakeEnding(slot bodies.Slot) (ending abi.Event, carry float64)
	// News returns a watched fact that has changed, among the shared ones or among the rest.
	// TakeNews returns its changed, once.
	News(slot bodies.Slot, ofShared bool) (key string, found bool)
	TakeNews(slot bodies.Slot, key string) abi.Event
	// HasActed and TakeActed are the same for an acted.
	HasActed(slot bodies.Slot) bool
	TakeActed(slot bodies.Slot) (acted abi.Event, carry float64)
	// WillReport reports whether a move or an action is under way that leads to one of some events.
	WillReport(slot bodies.Slot, events abi.EventSet) bool
	// Settle makes the rest of an NPC follow a change in its mind.
	Settle(slot bodies.Slot, mind *Mind)
}

// Trace is told what happens.
type Trace interface {
	Delivered(to *bodies.Body, event *abi.Event)
	// Dropped is for an event that an NPC will never handle.
	Dropped(by *bodies.Body, event *abi.Event, reason string)
	Entered(b *bodies.Body, state, cause string)
	// Faulted gives the seconds of the rest that follows. The body is nil for a whole plugin.
	Faulted(b *bodies.Body, plugin string, err error, rest float64)
	// Rested is for an NPC that joins a plugin in its rest.
	Rested(b *bodies.Body, plugin string, rest float64)
	Woke(b *bodies.Body)
}

// Self is what an NPC is, under any code.
type Self struct {
	Home       geom.Vec3
	HomeFacing float64
	Random     geom.Rand
	// SuspendedAt is where the game stopped it, or nil while it runs.
	SuspendedAt *geom.Vec3
}

// Progress is where an NPC is in its behaviour.
type Progress struct {
	Previous string // the state before
	// Entered is false until the state's enter handler has run without a fault.
	Entered bool
	// RanUnentered means that a handler has run after the first enter was dropped.
	RanUnentered bool
	// Resumed means that its backlog has waited through a suspension, so its senses need not wait for that.
	Resumed bool
	Prompt  string
	// Unaltered is a table of what the game had described, for each part of the body that the
	// plugin has changed. It is nil if there is none.
	Unaltered *abi.Value
	Rest      Rest
	Wait      Wait
}

// HasStarted reports whether an NPC may have something in its memory.
func (p *Progress) HasStarted() bool { return p.Entered || p.Previous != "" || p.RanUnentered }

// Mind is what only an NPC has.
type Mind struct {
	Behaviour *Behaviour
	Brain
	// State is an index into the manifest's states.
	State int
	Progress
	Self

	// Spent is the work of its last call, and fault why it rests. Neither is saved.
	Spent int64
	fault *string
	// MarkersAsked has the [markers.Bit] of each marker that its memory may hold. It only saves work.
	MarkersAsked uint64
	// served is the last tick on which it had its turn from the queue.
	served int
}

// Fault returns why it rests, or some other words if that is not known.
func (m *Mind) Fault(otherwise string) string {
	if m.fault == nil {
		return otherwise
	}
	return *m.fault
}

// StateName returns the name of the current state.
func (m *Mind) StateName() string { return m.Behaviour.Manifest.States[m.State].Name }

// Handles reports whether the current state has a handler for an event.
func (m *Mind) Handles(kind abi.EventKind) bool {
	state := &m.Behaviour.Manifest.States[m.State]
	return state.Handles.Has(kind) && (!state.Awaits.Has(kind) || m.awaits(kind))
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
	// OnBehaviour, if not nil, is told when Decide turns to the NPCs of another behaviour.
	OnBehaviour func(name string)
	deciding    *Behaviour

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
	// suspended may list an NPC that no longer is.
	suspended       []*bodies.Body
	hasNewSuspended bool

	// The event that is being handled, and the end of a move, lie here so that they are not allocated.
	event, ending abi.Event
	// payer pays for the event in place of the plugin, if it is not nil.
	payer *Account
	// parting means that the NPC is about to go, so that nothing can be put off.
	parting bool
	fetched int // keeps the reads of Prefetch from being optimised away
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
	m.mail.Enter(slot, mind.Behaviour.Name, mind.Behaviour.Manifest.Latest)
	mind.Behaviour.NPCs++
	if mind.IsWaiting() {
		m.enqueue(slot, mind)
	}
	if mind.IsSuspended() {
		m.noteSuspended(slot)
	}
}

// Leave frees a body's mind, if it has one.
func (m *Minds) Leave(slot bodies.Slot) {
	if mind := m.minds[slot]; mind != nil {
		mind.Release()
		mind.Behaviour.NPCs--
		m.minds[slot] = nil
		m.mail.Unschedule(slot)
	}
}

// NewMind returns a mind that has yet to enter its behaviour's initial state.
func NewMind(b *Behaviour, brain Brain) *Mind {
	return &Mind{Behaviour: b, Brain: brain, State: b.Manifest.StateIndex(b.Manifest.Initial)}
}

// Prefetch reads a little of what some minds point to, to bring it into the cache. In a loop
// this tight the misses overlap, where saving each in turn would meet them one by one.
func (m *Minds) Prefetch(first, end bodies.Slot) {
	minds, sum := m.minds[first:end], 0
	for _, mind := range minds {
		if mind != nil {
			sum += mind.Behaviour.NPCs + mind.Given.Len() + mind.State + len(mind.Prompt) + mind.Wait.Since + mind.served
		}
	}
	for _, mind := range minds {
		if mind == nil {
			continue
		}
		for name, value := range mind.Given.Fields() {
			if text := value.Text(); name != "" && text != "" {
				sum += int(name[0] + text[0])
			}
		}
	}
	m.fetched = sum
}
