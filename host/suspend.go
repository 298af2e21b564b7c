package host

import (
	"slices"

	"github.com/npchost/npchost/abi"
)

// Suspend stops an NPC, as for a ragdoll or a cutscene, until a [Resume]. It senses nothing, wishes
// no move and runs no handler. Its timers stand still, and signals and messages wait for it.
// Others still perceive it, and a [Place] still moves it.
type Suspend struct {
	Name string `json:"name"`
}

// Resume lets a suspended NPC go on. If it has been moved meanwhile, it gets the signal "shoved".
type Resume struct {
	Name string `json:"name"`
}

func (s Suspend) apply(w *World) error {
	b, err := w.bodies.FindNPC(s.Name)
	if err == nil && !w.minds.Of(b.Slot).IsSuspended() {
		w.minds.Suspend(b.Slot, w.motion.RealPlace(b.Slot))
		w.trace.add(EventSuspend, b)
	}
	return err
}

// resumedElsewhere is how many metres from where it was suspended an NPC has been moved.
const resumedElsewhere = 0.1

func (r Resume) apply(w *World) error {
	b, err := w.bodies.FindNPC(r.Name)
	if err != nil || !w.minds.Of(b.Slot).IsSuspended() {
		return err
	}
	was := w.minds.Resume(b.Slot)
	w.trace.add(EventResume, b)
	isShove := func(event abi.Event) bool { return event.Kind == abi.Signal && event.Name == abi.SignalShoved }
	if w.motion.RealPlace(b.Slot).Sub(was).Length() > resumedElsewhere && !slices.ContainsFunc(w.mail.Box(b.Slot).Backlog, isShove) {
		w.mail.Signal(b, abi.SignalShoved, nil, abi.Value{})
	}
	return nil
}

// holdTime puts off by a tick all that the suspended NPCs wait for.
func holdTime(w *World) {
	for _, b := range w.minds.Suspended() {
		w.mail.Box(b.Slot).Delay(1)
		w.actions.Delay(b.Slot)
	}
}
