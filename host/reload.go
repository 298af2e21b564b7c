package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/markers"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/save"
)

func (s SetLibrary) apply(w *World) error {
	if s.Library == nil {
		return errors.New("the library is nil")
	}
	w.library = s.Library
	if s.Mods != nil {
		w.game.Mods = savedMods(s.Mods)
	}
	w.mayWakeAbsent = true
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
	behaviour := w.minds.Behaviour(r.Behaviour)
	npcs, inheritances, err := r.prepare(w, behaviour, code)
	if err != nil {
		return errors.Join(err, code.Instance.Close())
	}

	w.trace.printed(r.Behaviour, code.Printed)
	w.trace.reloaded(r.Behaviour)
	if behaviour == nil {
		w.minds.Add(r.Behaviour, code)
	} else {
		old := behaviour.Instance
		behaviour.Replace(code)
		for i, b := range npcs {
			w.adopt(b, inheritances[i])
		}
		_ = old.Close() // the swap is done, whatever the old code has to say
	}
	w.mayWakeAbsent = true
	return nil
}

// prepare works out what each of a behaviour's NPCs will have under new code.
func (r Reload) prepare(w *World, behaviour *minds.Behaviour, code *minds.Code) (npcs []*bodies.Body, all []inheritance, err error) {
	replaced := make(map[string]abi.Value, len(r.Params))
	for _, name := range slices.Sorted(maps.Keys(r.Params)) { // two may differ only in case
		replaced[diag.Fold(name)] = r.Params[name]
	}
	for b := range w.bodies.All() {
		mind := w.minds.Of(b.Slot)
		if b.Player || mind.Behaviour != behaviour {
			continue
		}
		h := heir{b.Name, r.Behaviour, code, mind.Given, mind.Withheld(), w.lifeOf(b), nil}
		if given, isReplaced := replaced[diag.Fold(b.Name)]; isReplaced {
			h.given, h.withheld = given, abi.Value{}
			err = w.checkParamsFit(code, given)
		}
		var in inheritance
		if err == nil {
			in, err = w.inherit(h)
		}
		if err != nil {
			return nil, nil, about("npc", b.Name, err)
		}
		npcs, all = append(npcs, b), append(all, in)
	}
	return npcs, all, nil
}

// checkParamsFit refuses parameters that the game gives now and the code does not take.
func (w *World) checkParamsFit(code *minds.Code, given abi.Value) error {
	if err := checkParams(given); err != nil {
		return err
	}
	_, err := w.minds.Bind(code, given)
	return err
}

// fitParams also puts the points that have no height on their floors.
func (w *World) fitParams(code *minds.Code, given abi.Value) (abi.Value, error) {
	if err := w.checkParamsFit(code, given); err != nil || w.level.meshes == nil {
		return given, err
	}
	return markers.WithHeights(code.Manifest, given, w.level.OnOnlyFloor)
}

func (u Update) apply(w *World) error {
	n := u.NPC
	b, err := w.bodies.FindNPC(n.Name)
	if err != nil {
		return err
	}
	if n.Behaviour == "" {
		return about("npc", b.Name, errors.New(`an update needs the whole description, and this one has no "behaviour"; what it leaves out would return to its default`))
	}
	n = w.withDefaults(n)
	altering, given := alterations{&w.parts}, facts.SetOf(n.Facts)
	before := altering.alterableOf(b.Slot)
	err = firstError(n.Validate(), w.space.CheckWalker(n.walker()), checkRoomForFacts(w.facts, b.Slot, given...))
	switch {
	case err != nil:
	case n.Behaviour == w.minds.Of(b.Slot).Behaviour.Name:
		err = w.changeParams(b, n.Params)
	default:
		err = w.changeBehaviour(b, n, u.Keep)
	}
	if err != nil {
		return about("npc", b.Name, err)
	}
	w.facts.PutAll(b.Slot, given)
	w.bodies.Agent(b.Slot).TurnRate = orDefault(n.TurnRate, defaultTurnRate)
	if w.space.SetWalker(b.Slot, n.walker()) {
		w.motion.Resume(b.Slot)
	}
	altering.redescribe(b, w.minds.Of(b.Slot), n, before)
	w.motion.SetAvoids(b.Slot, orDefault(n.Avoid, true))
	w.motion.FitFootprint(b.Slot)
	return nil
}

// sameParams allows for a save keeping no empty table.
func sameParams(a, b abi.Value) bool { return a.Equal(b) || a.Len()+b.Len() == 0 }

func (w *World) changeParams(b *bodies.Body, given abi.Value) error {
	mind := w.minds.Of(b.Slot)
	behaviour := mind.Behaviour
	if sameParams(given, mind.Given) {
		return nil
	}
	given, err := w.fitParams(behaviour.Code, given)
	if err != nil || sameParams(given, mind.Given) {
		return err
	}
	return w.rebind(b, given)
}

// rebind gives an NPC those of some parameters that fit, and tells it that it has been reloaded.
func (w *World) rebind(b *bodies.Body, given abi.Value) error {
	mind := w.minds.Of(b.Slot)
	behaviour := mind.Behaviour
	in, err := w.inherit(heir{b.Name, behaviour.Name, behaviour.Code, given, mind.Withheld(), w.lifeOf(b), nil})
	if err == nil {
		mind.Release()
		w.adopt(b, in)
	}
	return err
}

func (w *World) changeBehaviour(b *bodies.Body, n NPC, keep bool) error {
	behaviour, in, err := w.cast(n, nil)
	if err != nil {
		return err
	}
	w.minds.Part(b.Slot)
	if keep && w.minds.Of(b.Slot).HasStarted() {
		w.shelve(*w.lifeOf(b), save.Shelved)
	} else {
		w.minds.Abandon(b.Slot)
	}
	old, fresh := w.minds.Of(b.Slot), minds.NewMind(behaviour, in.brain)
	fresh.Self, fresh.Prompt, fresh.Unaltered = old.Self, old.Prompt, old.Unaltered
	w.release(b)
	w.motion.ChangePlugin(b, n.Behaviour)
	w.minds.Enter(b.Slot, fresh)
	w.adopt(b, in)
	return nil
}
