package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/motion"
)

// actors joins the minds to the other parts, so that neither need know the other.
type actors struct {
	parts
	call    call
	changes changes
}

func (a *actors) Begin(slot bodies.Slot, mind *minds.Mind, event *abi.Event) abi.NPC {
	a.changes.noteMind(slot)
	a.call.begin(slot, mind, event)
	return &a.call
}

func (a *actors) End() (work, surcharge int) { return a.call.end(), a.call.surcharge }

func (a *actors) Obey() { a.call.obey() }

func (a *actors) LeaveState(slot bodies.Slot) {
	a.senses.LeaveState(slot)
	a.facts.LeaveState(slot)
	a.actions.Cancel(slot)
	a.mail.Box(slot).DropActed()
}

func (a *actors) News(slot bodies.Slot, ofShared bool) (string, bool) {
	return a.facts.News(slot, ofShared)
}

func (a *actors) TakeNews(slot bodies.Slot, key string) abi.Event { return a.facts.TakeNews(slot, key) }

func (a *actors) HasActed(slot bodies.Slot) bool { return a.actions.HasReport(slot) }

func (a *actors) TakeActed(slot bodies.Slot) (abi.Event, float64) { return a.actions.TakeReport(slot) }

func (a *actors) StillWatches(slot bodies.Slot, name string) bool {
	return a.senses.StillWatches(slot, name, a.clock.Tick)
}

func (a *actors) Sees(slot bodies.Slot, other abi.EntityID) bool {
	known := a.senses.Known(slot, other)
	return known != nil && known.Seen
}

func (a *actors) Ending(slot bodies.Slot) (abi.EventKind, bool) {
	ending := &a.motion.Orders(slot).Ending
	return ending.Kind, ending.Pending
}

func (a *actors) TakeEnding(slot bodies.Slot) (abi.Event, float64) {
	ending := a.motion.TakeEnding(slot)
	return abi.Event{Kind: ending.Kind, Reason: ending.Reason}, ending.Carry
}

func (a *actors) WillReport(slot bodies.Slot, events abi.EventSet) bool {
	if events.Has(abi.Acted) && a.actions.WillReport(slot) {
		return true
	}
	orders := a.motion.Orders(slot)
	if orders.Move.Kind == motion.Follow && events.Has(abi.Lost) && a.Sees(slot, orders.Move.Target) {
		return true
	}
	return orders.Move.Kind != motion.NoMove && events.Has(abi.Arrived) || orders.Ending.Pending && events.Has(orders.Ending.Kind)
}

func (a *actors) Settle(slot bodies.Slot, mind *minds.Mind) {
	a.changes.noteMind(slot)
	isStopped := mind.IsResting() || mind.IsSuspended()
	a.motion.Freeze(slot, isStopped)
	a.motion.Pause(slot, mind.Wait.Moving > 0 || mind.IsSuspended())
	a.senses.Suspend(slot, isStopped || mind.Wait.Sensing > 0 || a.isCatchingUp(slot, mind))
	switch {
	case mind.IsSuspended():
		a.mail.Close(slot, clock.Never)
	case mind.IsResting():
		a.mail.Close(slot, mind.Rest.Until)
	case mind.IsWaiting():
		a.mail.Unschedule(slot)
	default:
		a.mail.Schedule(slot, !mind.Entered || mind.Rest.Doubt != minds.Settled || a.motion.Orders(slot).Ending.Pending || mind.Handles(abi.Tick) ||
			a.facts.HasNews(slot) || a.actions.HasReport(slot))
	}
}

// isCatchingUp reports whether an NPC has events left over from an earlier tick. It
// handles them with the senses that it had then, or they would not fit. One that only
// waits with other news keeps sensing, so that a flood does not blind it.
func (a *actors) isCatchingUp(slot bodies.Slot, mind *minds.Mind) bool {
	if !mind.Entered && mind.Previous != "" && len(a.senses.Of(slot).Percepts) > 0 {
		return true
	}
	backlog := a.mail.Box(slot).Backlog
	for i := range backlog {
		if minds.IsSensed(&backlog[i]) || backlog[i].Kind != abi.Reloaded && !mind.IsWaiting() && !mind.Resumed {
			return true
		}
	}
	return false
}
