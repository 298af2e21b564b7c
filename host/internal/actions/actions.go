// Package actions keeps each NPC's one action: what it is, when it ends and who is told.
//
// A script's action belongs to the script's state. A route's belongs to a move, and the script
// hears nothing of it. A route never waits for a script, so its action cancels the script's,
// while one that the script asks for meanwhile starts when the route's has ended.
package actions

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
)

// Stage is the world in which actions happen. It is called on one goroutine, and may not
// start or end an action of the same NPC.
type Stage interface {
	Began(slot bodies.Slot, action *Action)
	// Ended does what an action was for, and returns its outcome, which may be worse than the one given.
	Ended(slot bodies.Slot, action *Action, outcome Outcome) Outcome
}

// Actions is the actions of a world's NPCs.
type Actions struct {
	// LastID is the highest id that an action has had.
	LastID uint64

	bodies    *bodies.Table
	clock     *clock.Clock
	stage     Stage
	performed map[string]bool
	states    bodies.Sparse[State] // nil for one that has never acted

	// nextDue is a tick before which no action needs a look. It only saves work.
	nextDue int
	due     []bodies.Slot
}

// New returns the actions for a table that is still empty.
func New(table *bodies.Table, time *clock.Clock, stage Stage) *Actions {
	a := &Actions{bodies: table, clock: time, stage: stage, nextDue: clock.Never}
	table.Attach(&a.states)
	return a
}

// SetPerformed names the actions that the game ends itself.
func (a *Actions) SetPerformed(names []string) {
	a.performed, a.nextDue = map[string]bool{}, 0
	for _, name := range names {
		a.performed[name] = true
	}
}

// IsPerformed reports whether the game ends the actions with a name.
func (a *Actions) IsPerformed(name string) bool { return a.performed[name] }

// Current returns the action that a body has under way, or nil. Do not change it.
func (a *Actions) Current(slot bodies.Slot) *Action {
	if s := a.states.At(slot); s != nil && s.Now.ID != 0 {
		return &s.Now
	}
	return nil
}

// ForRoute is [Actions.Current] for an action that belongs to the body's route.
func (a *Actions) ForRoute(slot bodies.Slot) *Action {
	if now := a.Current(slot); now != nil && now.IsForRoute {
		return now
	}
	return nil
}

func (a *Actions) forScript(slot bodies.Slot) *Action {
	if now := a.Current(slot); now != nil && !now.IsForRoute {
		return now
	}
	return nil
}

func (a *Actions) stateOf(slot bodies.Slot) *State {
	if a.states.At(slot) == nil {
		a.states.Set(slot, &State{})
	}
	return a.states.At(slot)
}

// Start starts a script's action, in place of its last.
func (a *Actions) Start(slot bodies.Slot, order Order) {
	a.Cancel(slot)
	if a.Current(slot) == nil {
		a.begin(slot, order, false)
	} else {
		a.states.At(slot).Next = new(order)
	}
}

// Cancel ends a script's action, with no event.
func (a *Actions) Cancel(slot bodies.Slot) {
	if s := a.states.At(slot); s != nil {
		s.Next = nil
		if a.forScript(slot) != nil {
			a.end(slot, Cancelled)
		}
		s.Report = Report{}
	}
}

// StartForRoute starts an action for a body's route. A script whose action this cancels is told
// so, for which [Actions.Due] will list it.
func (a *Actions) StartForRoute(slot bodies.Slot, order Order) {
	if a.Current(slot) != nil {
		a.end(slot, Cancelled)
	}
	a.begin(slot, order, true)
}

// EndForRoute ends the action of a body's route, if it has one.
func (a *Actions) EndForRoute(slot bodies.Slot, outcome Outcome) {
	if a.ForRoute(slot) != nil {
		a.end(slot, outcome)
		a.beginNext(slot)
	}
}

// Finish is the game's word that the current action has ended. A script's ends in its turn.
func (a *Actions) Finish(slot bodies.Slot, outcome Outcome) {
	if now := a.forScript(slot); now == nil {
		a.EndForRoute(slot, outcome)
	} else if now.Verdict == NoOutcome {
		now.Verdict, now.Carry, a.nextDue = outcome, 0, 0
	}
}

// Delay holds a body's action still for a tick.
func (a *Actions) Delay(slot bodies.Slot) {
	if now := a.Current(slot); now != nil {
		now.Began++
		now.Due++
	}
}

// Leave ends the actions of a body that is being removed.
func (a *Actions) Leave(slot bodies.Slot) {
	a.Cancel(slot)
	a.EndForRoute(slot, Cancelled)
	a.states.Set(slot, nil)
}

func (a *Actions) begin(slot bodies.Slot, order Order, isForRoute bool) {
	now := &a.stateOf(slot).Now
	ticks, carry := a.clock.Span(order.Seconds)
	a.LastID++
	*now = Action{Order: order, ID: a.LastID, IsForRoute: isForRoute, Began: a.clock.Tick, Due: a.clock.Tick + ticks, Carry: carry}
	a.nextDue = min(a.nextDue, a.dueOn(now))
	a.stage.Began(slot, now)
}

func (a *Actions) beginNext(slot bodies.Slot) {
	if s := a.states.At(slot); s.Next != nil && s.Now.ID == 0 {
		order := *s.Next
		s.Next = nil
		a.begin(slot, order, false)
	}
}

// end ends the current action. The game's verdict stands, even if a script has since lost interest.
func (a *Actions) end(slot bodies.Slot, outcome Outcome) {
	s := a.states.At(slot)
	if s.Now.Verdict != NoOutcome {
		outcome = s.Now.Verdict
	}
	s.ended, s.Now = s.Now, Action{}
	outcome = a.stage.Ended(slot, &s.ended, outcome)
	if !s.ended.IsForRoute {
		s.Report, a.nextDue = Report{Name: s.ended.Name, Outcome: outcome, Carry: s.ended.Carry}, 0
	}
}

// dueOn returns the tick on which an action ends with no more word from anyone.
func (a *Actions) dueOn(action *Action) int {
	switch {
	case action.Verdict != NoOutcome:
		return 0
	case action.Job == Link || action.Job != Refusal && a.performed[action.Name]:
		return clock.Never
	}
	return action.Due
}

func (a *Actions) isDue(action *Action) bool { return action != nil && a.dueOn(action) <= a.clock.Tick }

// Due ends the routes' actions whose time is up, and returns the NPCs that are to be told of
// their own. Call [Actions.EndDue] once they have had their turns.
func (a *Actions) Due() []bodies.Slot {
	a.due = a.due[:0]
	if a.nextDue > a.clock.Tick {
		return nil
	}
	a.nextDue = clock.Never
	for i, s := range a.states.Cells() {
		if s == nil {
			continue
		}
		slot := bodies.Slot(i)
		if a.isDue(a.ForRoute(slot)) {
			a.end(slot, Done)
		}
		a.beginNext(slot)
		if a.HasReport(slot) {
			a.due = append(a.due, slot)
		}
		if now := a.Current(slot); now != nil {
			a.nextDue = min(a.nextDue, a.dueOn(now))
		}
	}
	return a.due
}

// EndDue ends on time the actions of those who could not take their turns. They are told later.
func (a *Actions) EndDue() {
	for _, slot := range a.due {
		a.endIfDue(slot)
	}
}

func (a *Actions) endIfDue(slot bodies.Slot) {
	if a.isDue(a.forScript(slot)) {
		a.end(slot, Done)
	}
}

// HasReport reports whether an acted is due, which [Actions.TakeReport] returns once.
func (a *Actions) HasReport(slot bodies.Slot) bool {
	s := a.states.At(slot)
	return s != nil && (s.Report.Outcome != NoOutcome || a.isDue(a.forScript(slot)))
}

// TakeReport returns the acted that is due, and what rounding has left over of its action's time.
func (a *Actions) TakeReport(slot bodies.Slot) (acted abi.Event, carry float64) {
	a.endIfDue(slot)
	report := a.states.At(slot).Report
	a.states.At(slot).Report = Report{}
	reasons := [...]abi.Reason{Failed: abi.ReasonFailed, Cancelled: abi.ReasonCancelled}
	return abi.Event{Kind: abi.Acted, Name: report.Name, Reason: reasons[report.Outcome]}, report.Carry
}

// WillReport reports whether an acted is still to come.
func (a *Actions) WillReport(slot bodies.Slot) bool {
	s := a.states.At(slot)
	return s != nil && (s.Next != nil || s.Report.Outcome != NoOutcome || a.forScript(slot) != nil)
}
