package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/actions"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Finish ends an action, as a game must for those in [Config.Performs]. An action that has
// already ended is left alone, so a late answer never ends the next one.
type Finish struct {
	// Name is the NPC's.
	Name string `json:"name"`
	// ID is that of the [EventAction]. 0 means whichever action is under way.
	ID     uint64 `json:"id"`
	Failed bool   `json:"failed,omitzero"`
}

func (f Finish) apply(w *World) error {
	b, err := w.bodies.FindNPC(f.Name)
	if err != nil {
		if f.isForOneWhoHasGone(w) {
			return nil
		}
		return err
	}
	outcome := actions.Done
	if f.Failed {
		outcome = actions.Failed
	}
	if now := w.actions.Current(b.Slot); now != nil && (f.ID == now.ID || f.ID == 0) {
		w.actions.Finish(b.Slot, outcome)
	}
	return nil
}

// isForOneWhoHasGone tells a late answer from a wrong name.
func (f Finish) isForOneWhoHasGone(w *World) bool {
	for b := range w.bodies.All() {
		if now := w.actions.Current(b.Slot); now != nil && now.ID == f.ID {
			return false
		}
	}
	return f.ID != 0 && f.ID <= w.actions.LastID && w.bodies.ByName(f.Name) == nil
}

// Act is an action that is under way. The fields that an [EventAction] has mean the same there.
type Act struct {
	NPC     string    `json:"npc"`
	ID      uint64    `json:"id"`
	Name    string    `json:"name"`
	Target  string    `json:"target,omitzero"`
	Data    abi.Value `json:"data,omitzero"`
	Seconds float64   `json:"seconds"`
	// Elapsed is the seconds since it began.
	Elapsed float64 `json:"elapsed"`
	// Performed means that it waits for a [Finish].
	Performed bool `json:"performed,omitzero"`
}

// Acts returns the actions that are under way, in the order of their NPCs' ids.
func (w *World) Acts() []Act {
	var acts []Act
	for b := range w.bodies.All() {
		if act := w.actors.actOf(b); act != nil {
			acts = append(acts, *act)
		}
	}
	return acts
}

func (a *actors) actOf(b *bodies.Body) *Act {
	now := a.actions.Current(b.Slot)
	if now == nil {
		return nil
	}
	return &Act{
		NPC: b.Name, ID: now.ID, Name: now.Name, Target: now.Target, Data: now.Data, Seconds: now.Seconds,
		Elapsed: float64(a.clock.Tick-now.Began) / float64(a.clock.Rate), Performed: now.Job != actions.Refusal && a.actions.IsPerformed(now.Name),
	}
}

const defaultActionSeconds = 1

func (c *call) Act(name string, options abi.ActOptions, data abi.Value) {
	if options.Seconds == 0 && !options.Timed {
		options.Seconds = defaultActionSeconds
	}
	order := c.add(act, "act", data.EncodedSize(),
		firstError(checkName("name", name), checkRange("seconds", options.Seconds, 0, maxSeconds), inField("data", data.Check())))
	order.name, order.seconds, order.target, order.data = name, options.Seconds, options.Target, data
}

func (c *call) startAction(order *command) {
	action := actions.Order{Name: order.name, Seconds: plainZero(order.seconds), Data: order.data}
	if target := c.bodies.ByID(order.target); target != nil {
		action.Target = target.Name
	}
	c.mail.Box(c.slot).DropActed()
	c.actions.Start(c.slot, action)
}

// actionStage joins the actions to the trace, and to the routes that run them.
type actionStage struct {
	*parts
	changes *changes
}

func (s actionStage) Began(slot bodies.Slot, action *actions.Action) {
	s.changes.noteMind(slot)
	event := s.trace.add(EventAction, s.bodies.At(slot))
	event.ID, event.Name, event.Target = action.ID, action.Name, action.Target
	event.Seconds, event.Data = action.Seconds, action.Data
}

func (s actionStage) Ended(slot bodies.Slot, action *actions.Action, outcome actions.Outcome) actions.Outcome {
	switch {
	case action.Job == actions.Link && outcome == actions.Done:
		s.motion.FinishCrossing(slot)
	case action.Job == actions.Link && outcome == actions.Failed:
		s.motion.FailCrossing(slot)
	case action.Job == actions.Door:
		outcome = s.endDoorAction(slot, action, outcome)
	case action.Job == actions.Refusal && outcome == actions.Done:
		outcome = actions.Failed
	}
	s.changes.noteMind(slot)
	event := s.trace.add(EventActionEnd, s.bodies.At(slot))
	event.ID, event.Name, event.Target, event.Outcome = action.ID, action.Name, action.Target, outcome.String()
	return outcome
}

func (s actionStage) TookOff(slot bodies.Slot) {
	if s.bodies.At(slot).Player {
		return
	}
	leap := s.bodies.Agent(slot).Leap
	ends := abi.Table(map[string]abi.Value{"from": abi.Point(leap.From), "to": abi.Point(leap.To)})
	s.actions.StartForRoute(slot, actions.Order{Name: leap.Kind, Job: actions.Link, Seconds: leap.Seconds, Data: ends})
}

func (s actionStage) Left(slot bodies.Slot, landed bool) {
	outcome := actions.Cancelled
	if landed {
		outcome = actions.Done
	}
	s.actions.EndForRoute(slot, outcome)
}

func (s actionStage) Awaits(slot bodies.Slot) bool {
	now := s.actions.ForRoute(slot)
	return now != nil && s.actions.IsPerformed(now.Name)
}
