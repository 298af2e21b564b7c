package minds

import (
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Usage is what a behaviour's calls have cost, as host.Usage describes it.
type Usage struct {
	Calls, Spent, Peak, Budget, QueryWork int64
	PeakQueryWork, Faults                 int
}

func (u *Usage) add(result abi.Result, queryWork int) {
	u.Calls++
	u.Spent, u.Peak, u.Budget = u.Spent+result.Spent, max(u.Peak, result.Spent), result.Budget
	u.QueryWork, u.PeakQueryWork = u.QueryWork+int64(queryWork), max(u.PeakQueryWork, queryWork)
}

// call runs an NPC's handler for m.event, and returns the state that it asks for.
func (m *Minds) call(slot bodies.Slot, mind *Mind) (next int) {
	b, kind := mind.Behaviour, m.event.Kind
	m.event.State = mind.State
	npc := m.actors.Begin(slot, mind)
	result, err := invoke(mind.Brain.Brain, npc, &m.event)
	if err == nil {
		err = npc.Err()
	}

	work := m.actors.Work()
	share := min(float64(work)/float64(m.limits.QueryWork), 1)
	if result.Budget > 0 {
		share += float64(result.Spent) / float64(result.Budget)
	}
	b.Usage.add(result, work)
	mind.Spent = result.Spent
	next = mind.State
	if err == nil && result.Next != "" && kind != abi.Exit {
		if next = b.Manifest.StateIndex(result.Next); next < 0 {
			err = fmt.Errorf("the %s handler of %q returned an %w", kind, mind.StateName(), b.Manifest.UnknownState(result.Next))
		}
	}
	if m.payer != nil {
		m.payer.Debt += share
	} else if overspent := m.spend(b, share); err == nil {
		err = overspent
	}
	if err != nil {
		m.fail(slot, err)
		return mind.State
	}
	m.actors.Obey()
	return next
}

func invoke(brain abi.Brain, npc abi.NPC, event *abi.Event) (result abi.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the plugin panicked: %v", cause)
		}
	}()
	return brain.Handle(npc, event)
}
