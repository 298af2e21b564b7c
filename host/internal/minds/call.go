package minds

import (
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Usage is what a behaviour's calls have cost, as host.Usage describes it.
type Usage struct {
	Calls, Spent, Peak, Budget, QueryWork, Waits int64
	PeakQueryWork, Faults                        int
}

func (u *Usage) add(result abi.Result, queryWork int) {
	u.Calls++
	u.Spent, u.Peak, u.Budget = u.Spent+result.Spent, max(u.Peak, ownWork(result)), result.Budget
	u.QueryWork, u.PeakQueryWork = u.QueryWork+int64(queryWork), max(u.PeakQueryWork, queryWork)
}

func ownWork(result abi.Result) int64 { return max(result.Spent-result.Upkeep, 0) }

// stay is the answer of a call that changes no state.
const stay = -1

// call runs an NPC's handler for m.event, and returns the state that it asks for. A call
// that fails leaves nothing behind but its log and its cost.
func (m *Minds) call(slot bodies.Slot, mind *Mind, changes int) (next int, err error) {
	b, kind, random := mind.Behaviour, m.event.Kind, mind.Random
	m.event.State = mind.State
	if from := &m.event.Entity; from.ID != 0 && (kind == abi.Signal || kind == abi.Message) {
		from.Seen = m.actors.Sees(slot, from.ID)
	}
	npc := m.actors.Begin(slot, mind, &m.event)
	result, err := invoke(mind.Brain.Brain, npc, &m.event)
	if err == nil {
		err = npc.Err()
	}
	next = stay
	if err == nil && result.Next != "" && kind != abi.Exit {
		next, err = m.nextState(mind, kind, result.Next, changes)
	}

	work, surcharge := m.actors.End()
	cost := min(float64(work)/float64(m.limits.QueryWork), 1)
	if result.Budget > 0 {
		cost += float64(ownWork(result)) / float64(result.Budget)
	}
	if err != nil {
		cost += faultCost
	} else {
		cost += float64(surcharge) / float64(m.limits.QueryWork)
	}
	if m.payer != nil {
		m.payer.Debt += cost
	} else {
		b.Debt += cost
	}
	b.Usage.add(result, work)
	mind.Spent = ownWork(result)

	if err != nil {
		mind.Random = random
		if brain, canUndo := mind.Brain.Brain.(abi.Undoer); canUndo {
			brain.Undo()
		}
		return stay, err
	}
	m.actors.Obey()
	return next, nil
}

// faultCost is what a fault costs beside its call, in budgets. It bounds the faults of a tick.
const faultCost = 1

func (m *Minds) nextState(mind *Mind, kind abi.EventKind, name string, changes int) (int, error) {
	manifest := mind.Behaviour.Manifest
	switch next := manifest.StateIndex(name); {
	case name == abi.Restart && changes >= m.limits.StateChanges:
		return 0, diag.Faultf(diag.FaultState, "the state changed %d times for one event; the %s handler of %q restarts it each time", changes, kind, mind.StateName())
	case name == abi.Restart:
		return mind.State, nil
	case next == mind.State:
		return stay, nil
	case next < 0:
		return 0, diag.Faultf(diag.FaultState, "the %s handler of %q returned an %v", kind, mind.StateName(), manifest.UnknownState(name))
	case changes >= m.limits.StateChanges:
		return 0, diag.Faultf(diag.FaultState, "the state changed %d times for one event; %q and %q may be sending it to each other", changes, mind.StateName(), name)
	default:
		return next, nil
	}
}

func invoke(brain abi.Brain, npc abi.NPC, event *abi.Event) (result abi.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the plugin panicked: %v", cause)
		}
	}()
	return brain.Handle(npc, event)
}
