package host

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/minds"
)

// actors joins the minds to the other parts, so that neither need know the other.
type actors struct {
	parts
	call call
}

func (a *actors) Begin(slot bodies.Slot, mind *minds.Mind) abi.NPC {
	a.call.begin(slot, mind)
	return &a.call
}

func (a *actors) Work() int { return a.call.work }

func (a *actors) Obey() { a.call.obey() }

func (a *actors) LeaveState(slot bodies.Slot) { a.senses.LeaveState(slot) }

func (a *actors) StillWatches(slot bodies.Slot, name string) bool {
	return a.senses.StillWatches(slot, name, a.clock.Tick)
}

func (a *actors) TakeEnding(slot bodies.Slot) (abi.Event, bool) {
	ending := a.motion.TakeEnding(slot)
	return abi.Event{Kind: ending.Kind, Reason: ending.Reason}, ending.Pending
}

func (a *actors) Settle(slot bodies.Slot, mind *minds.Mind) {
	a.motion.Freeze(slot, mind.Parked)
	a.senses.Suspend(slot, mind.Parked || a.isCatchingUp(slot, mind))
	a.mail.Schedule(slot, !mind.Entered || a.motion.Orders(slot).Ending.Pending || mind.Handles(abi.Tick), mind.Parked)
}

// isCatchingUp reports whether an NPC has events left over from an earlier tick. It
// handles them with the senses that it had then, or they would not fit.
func (a *actors) isCatchingUp(slot bodies.Slot, mind *minds.Mind) bool {
	return !mind.Entered && mind.Previous != "" && len(a.senses.Of(slot).Percepts) > 0 ||
		slices.ContainsFunc(a.mail.Box(slot).Backlog, func(event abi.Event) bool { return event.Kind != abi.Reloaded })
}

// stop ends an NPC's move, and forgets how any earlier one ended.
func (p *parts) stop(slot bodies.Slot) {
	p.motion.Stop(slot)
	p.mail.Box(slot).DropEndings()
}
