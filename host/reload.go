package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/minds"
)

// carry moves a living NPC's memory to other code or parameters.
func (w *World) carry(b *bodies.Body, code *minds.Code, given abi.Value) (minds.Carried, error) {
	memory, unsaved := w.minds.Of(b.Slot).Memory(nil)
	carried, err := w.minds.Carry(code, given, memory)
	if unsaved != nil {
		carried.Losses = append(carried.Losses, "dropped part of its memory: "+unsaved.Error())
	}
	return carried, about("npc", b.Name, err)
}

// adopt puts a carried brain into an NPC whose behaviour has its new code already.
func (w *World) adopt(b *bodies.Body, carried minds.Carried, state string, memoryVersion int) {
	mind, box := w.minds.Of(b.Slot), w.mail.Box(b.Slot)
	manifest := mind.Behaviour.Manifest
	mind.Brain = carried.Brain
	for _, loss := range carried.Losses {
		w.trace.log(b, loss)
	}
	started := mind.Entered || mind.Previous != ""
	mind.State = manifest.StateIndex(state)
	if mind.State < 0 && !carried.Forgot {
		w.trace.log(b, fmt.Sprintf("goes to %q, because the state %q has gone", manifest.Initial, state))
		mind.Previous = state
		w.minds.ChangeState(b.Slot, manifest.StateIndex(manifest.Initial))
		box.Backlog = slices.DeleteFunc(box.Backlog, func(event abi.Event) bool { return event.Kind == abi.Exit })
		w.stop(b.Slot)
	}
	box.Backlog = slices.DeleteFunc(box.Backlog, func(event abi.Event) bool {
		return event.Kind == abi.Exit && manifest.StateIndex(event.Name) < 0
	})
	switch {
	case carried.Forgot:
		w.restart(b)
	case started && (len(box.Backlog) == 0 || box.Backlog[0].Kind != abi.Reloaded):
		box.Backlog = slices.Insert(box.Backlog, 0, abi.Event{Kind: abi.Reloaded, Name: state, Number: float64(memoryVersion)})
	}
	if !w.minds.IsOff(mind.Behaviour) {
		mind.Parked, mind.Fault = false, ""
	}
	w.actors.Settle(b.Slot, mind)
	w.motion.FitFootprint(b.Slot)
}

// restart leaves an NPC as it was when spawned, but for its place.
func (w *World) restart(b *bodies.Body) {
	mind := w.minds.Of(b.Slot)
	manifest := mind.Behaviour.Manifest
	w.motion.Stop(b.Slot)
	w.motion.SetSolid(b.Slot, false)
	w.senses.Forget(b.Slot)
	*w.mail.Box(b.Slot) = mail.Box{}
	mind.State, mind.Entered, mind.Previous = manifest.StateIndex(manifest.Initial), false, ""
	if mind.Prompt != "" {
		mind.Prompt = ""
		w.trace.add(EventPrompt, b)
	}
}

func (s SetLibrary) apply(w *World) error {
	if s.Library == nil {
		return errors.New("the library is nil")
	}
	w.library = s.Library
	return nil
}

func (r Reload) apply(w *World) error {
	if r.Plugin == nil {
		return fmt.Errorf("the reload of %q has no plugin", r.Behaviour)
	}
	code, err := w.minds.Start(r.Plugin)
	if err != nil {
		return err
	}
	if err := w.swap(r, code); err != nil {
		return errors.Join(err, code.Instance.Close())
	}
	return nil
}

// swap gives a behaviour new code, or changes nothing.
func (w *World) swap(r Reload, code *minds.Code) error {
	behaviour := w.minds.Behaviour(r.Behaviour)
	replaced := make(map[string]abi.Value, len(r.Params))
	for name, params := range r.Params {
		replaced[diag.Fold(name)] = params
	}
	var npcs []*bodies.Body
	var brains []minds.Carried
	for b := range w.bodies.All() {
		if b.Player || w.minds.Of(b.Slot).Behaviour != behaviour {
			continue
		}
		given, isReplaced := replaced[diag.Fold(b.Name)]
		if !isReplaced {
			given = w.minds.Of(b.Slot).Given
		} else if _, err := w.minds.Bind(code, given); firstError(checkParams(given), err) != nil {
			return about("npc", b.Name, firstError(checkParams(given), err))
		}
		carried, err := w.carry(b, code, given)
		if err != nil {
			return err
		}
		npcs, brains = append(npcs, b), append(brains, carried)
	}

	w.trace.printed(r.Behaviour, code.Printed)
	w.trace.reloaded(r.Behaviour)
	if behaviour == nil {
		w.minds.Add(r.Behaviour, code)
		return nil
	}
	old := behaviour.Code
	behaviour.Code, behaviour.Standing = code, minds.Standing{}
	for i, b := range npcs {
		w.adopt(b, brains[i], old.Manifest.States[w.minds.Of(b.Slot).State].Name, old.Manifest.MemoryVersion)
	}
	_ = old.Instance.Close() // the swap is done, whatever the old code has to say
	return nil
}

func (u Update) apply(w *World) error {
	n := u.NPC
	b, err := w.bodies.FindNPC(n.Name)
	if err != nil {
		return err
	}
	if err = firstError(n.Validate(), w.space.CheckWalker(n.walker())); err != nil {
		return about("npc", b.Name, err)
	}
	if n.Behaviour == w.minds.Of(b.Slot).Behaviour.Name {
		err = w.changeParams(b, n.Params)
	} else {
		err = w.changeBehaviour(b, n)
	}
	if err != nil {
		return err
	}
	w.bodies.SetTraits(b, n.traits())
	w.bodies.Agent(b.Slot).TurnRate = orDefault(n.TurnRate, defaultTurnRate)
	w.space.SetWalker(b.Slot, n.walker())
	w.senses.Describe(b.Slot, n.gaze(), bodies.FoldAll(n.Notices))
	w.motion.SetAvoids(b.Slot, orDefault(n.Avoid, true))
	w.motion.FitFootprint(b.Slot)
	return nil
}

func (w *World) changeParams(b *bodies.Body, given abi.Value) error {
	mind := w.minds.Of(b.Slot)
	code := mind.Behaviour.Code
	if given.Equal(mind.Given) || given.Len()+mind.Given.Len() == 0 { // a save keeps no empty table
		return nil
	}
	if _, err := w.minds.Bind(code, given); err != nil {
		return about("npc", b.Name, err)
	}
	carried, err := w.carry(b, code, given)
	if err == nil {
		mind.Release()
		w.adopt(b, carried, mind.StateName(), code.Manifest.MemoryVersion)
	}
	return err
}

func (w *World) changeBehaviour(b *bodies.Body, n NPC) error {
	fresh, err := w.newMind(n)
	if err != nil {
		return about("npc", b.Name, err)
	}
	old := w.minds.Of(b.Slot)
	fresh.Self, fresh.Prompt = old.Self, old.Prompt
	w.motion.ChangePlugin(b, n.Behaviour)
	w.minds.Enter(b.Slot, fresh)
	w.restart(b)
	w.actors.Settle(b.Slot, fresh)
	w.minds.ParkIfOff(b.Slot)
	return nil
}
