package actions

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Outcome is how an action has ended. Its numbers are saved.
type Outcome uint8

// The outcomes.
const (
	NoOutcome Outcome = iota
	Done
	Failed
	Cancelled
)

// String returns the outcome as traces spell it.
func (o Outcome) String() string { return [...]string{"", "done", "failed", "cancelled"}[o] }

// Job is what the host itself has to do for an action. Its numbers are saved.
type Job uint8

// The jobs.
const (
	NoJob Job = iota
	// Link ends when the body lands, and not by the clock.
	Link
	// Door opens or closes the door that its data names.
	Door
	// Refusal is an action that was not allowed. It fails when it is due, whatever the game performs.
	Refusal
	JobCount
)

// Order is an action that has been asked for.
type Order struct {
	Name    string
	Job     Job
	Seconds float64
	// Target is the name of whom it is aimed at, if anyone.
	Target string
	Data   abi.Value
}

// Action is an order that is under way.
type Action struct {
	Order
	// ID is 0 for no action.
	ID         uint64
	IsForRoute bool
	// Began and Due are ticks, and Carry is what rounding has taken from Due.
	Began, Due int
	Carry      float64
	// Verdict is what the game has said of it, which takes effect in the NPC's next turn.
	Verdict Outcome
}

// SecondsLeft returns how much of an action's own time is left after a tick.
func (a *Action) SecondsLeft(tick int) float64 {
	return a.Seconds * (float64(min(max(a.Due-tick, 0), a.Due-a.Began)) / float64(a.Due-a.Began))
}

// Report is the end of a script's action, which the script has yet to be told of.
type Report struct {
	Name    string
	Outcome Outcome
	Carry   float64
}

// State is all that this part knows of one NPC.
type State struct {
	Now Action
	// Next is the script's action that starts when there is no other.
	Next   *Order
	Report Report

	// ended is what the stage is shown of an action that has ended, so that nothing is allocated.
	ended Action
}

func (s *State) isEmpty() bool {
	return s == nil || s.Now.ID == 0 && s.Next == nil && s.Report.Outcome == NoOutcome
}

// Paused returns a state for an NPC whose time stops after a tick. What is left of its script's
// action will start as a new one, since the game has been told that the old has ended.
func (s *State) Paused(tick int) *State {
	if s.isEmpty() {
		return nil
	}
	paused, now := &State{Next: s.Next, Report: s.Report}, s.Now
	switch {
	case now.ID == 0 || now.IsForRoute:
	case now.Verdict != NoOutcome:
		paused.Report = Report{Name: now.Name, Outcome: now.Verdict}
	default:
		now.Seconds = now.SecondsLeft(tick)
		paused.Next = &now.Order
	}
	if paused.isEmpty() {
		return nil
	}
	return paused
}

// Export returns a copy of an NPC's state, or nil if it has nothing to keep.
func (a *Actions) Export(slot bodies.Slot) *State {
	s := a.states.At(slot)
	if s.isEmpty() {
		return nil
	}
	return &State{Now: s.Now, Next: s.Next, Report: s.Report}
}

// Enter gives a body that is new to the world a copy of a state, which may be nil.
func (a *Actions) Enter(slot bodies.Slot, state *State) {
	if state != nil {
		a.states.Set(slot, new(*state))
		a.nextDue = 0
	}
}

// TakeUp cancels a script's action, and gives it those of a state that [State.Paused] has returned.
func (a *Actions) TakeUp(slot bodies.Slot, paused *State) {
	a.Cancel(slot)
	if paused != nil {
		s := a.stateOf(slot)
		s.Next, s.Report, a.nextDue = paused.Next, paused.Report, 0
	}
}
