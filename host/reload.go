package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// graft is an NPC's memory and parameters, carried over to other code.
type graft struct {
	brain  abi.Brain
	given  abi.Value
	params *abi.Params
	// forgot means that the code could not read the memory, and has a fresh one.
	forgot bool
	// losses says what did not carry over.
	losses []string
}

// newGraft leaves out the parameters that the code no longer takes, so that a
// save or a spawned NPC survives a newer plugin.
func (w *World) newGraft(c *code, given abi.Value, memory []byte) (g graft, err error) {
	g.given = given
	if g.params, err = w.bind(c, given); err != nil {
		kept := maps.Collect(given.Fields())
		for _, problem := range diag.Split(err) {
			if wrong, ok := errors.AsType[*abi.ParamError](problem); ok {
				delete(kept, wrong.Name)
				g.losses = append(g.losses, "dropped "+wrong.Error())
			}
		}
		g.given = abi.Table(kept)
		if g.params, err = w.bind(c, g.given); err != nil {
			return g, err
		}
	}
	if g.brain, err = c.instance.NewBrain(g.params, memory); err != nil {
		g.forgot, g.losses = true, append(g.losses, "starts afresh, because its memory cannot be read: "+err.Error())
		g.brain, err = c.instance.NewBrain(g.params, nil)
	}
	return g, err
}

// regraft moves a living NPC's memory to other code or parameters.
func (w *World) regraft(e *entity, c *code, given abi.Value) (graft, error) {
	memory, unsaved := e.brain.Memory(nil)
	g, err := w.newGraft(c, given, memory)
	if unsaved != nil {
		g.losses = append(g.losses, "dropped part of its memory: "+unsaved.Error())
	}
	return g, about("npc", e.name, err)
}

// adopt puts a graft into an NPC whose behaviour has its new code already.
func (w *World) adopt(e *entity, g graft, state string, memoryVersion int) {
	manifest := e.behaviour.manifest
	e.brain, e.given, e.params = g.brain, g.given, g.params
	for _, loss := range g.losses {
		w.record(EventLog, e).Text = logText(loss)
	}
	started := e.entered || e.previous != ""
	if e.state = manifest.StateIndex(state); e.state < 0 && !g.forgot {
		w.record(EventLog, e).Text = fmt.Sprintf("goes to %q, because the state %q has gone", manifest.Initial, state)
		e.state, e.entered, e.previous = manifest.StateIndex(manifest.Initial), false, state
		w.dropStateScoped(e)
		e.backlog = slices.DeleteFunc(e.backlog, func(event abi.Event) bool { return event.Kind == abi.Exit })
		w.stop(e)
	}
	e.backlog = slices.DeleteFunc(e.backlog, func(event abi.Event) bool {
		return event.Kind == abi.Exit && manifest.StateIndex(event.Name) < 0
	})
	switch {
	case g.forgot:
		w.restart(e)
	case started && (len(e.backlog) == 0 || e.backlog[0].Kind != abi.Reloaded):
		e.backlog = slices.Insert(e.backlog, 0, abi.Event{Kind: abi.Reloaded, Name: state, Number: float64(memoryVersion)})
	}
	if !w.isOff(e.behaviour) {
		w.unpark(e)
	}
	w.fitFootprint(e)
	w.refreshPulse(e)
}

// restart leaves an NPC as it was when spawned, but for its place.
func (w *World) restart(e *entity) {
	manifest := e.behaviour.manifest
	w.stop(e)
	e.state, e.entered, e.previous = manifest.StateIndex(manifest.Initial), false, ""
	for len(e.watches) > 0 {
		w.dropWatch(e, 0)
	}
	e.backlog, e.percepts, e.timers, e.solid = nil, nil, nil, false
	if e.prompt != "" {
		e.prompt = ""
		w.record(EventPrompt, e)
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
	before := len(w.events)
	c, err := w.start(r.Behaviour, r.Plugin)
	if err == nil {
		if err = w.swap(r, c); err != nil {
			err = errors.Join(err, c.instance.Close())
		}
	}
	if err != nil {
		w.events = w.events[:before]
	}
	return err
}

// swap gives a behaviour new code, or changes nothing.
func (w *World) swap(r Reload, c code) error {
	place, running := w.placeOfBehaviour(r.Behaviour)
	if !running {
		w.behaviours = slices.Insert(w.behaviours, place, &behaviour{name: r.Behaviour, code: c})
		w.recordReload(r.Behaviour)
		return nil
	}
	b := w.behaviours[place]
	replaced := make(map[string]abi.Value, len(r.Params))
	for name, params := range r.Params {
		replaced[diag.Fold(name)] = params
	}
	var npcs []*entity
	var grafts []graft
	for _, e := range w.entities {
		if e.isPlayer() || e.removed || e.behaviour != b {
			continue
		}
		given, isReplaced := replaced[diag.Fold(e.name)]
		if !isReplaced {
			given = e.given
		} else if _, err := w.bind(&c, given); err != nil {
			return about("npc", e.name, err)
		}
		g, err := w.regraft(e, &c, given)
		if err != nil {
			return err
		}
		npcs, grafts = append(npcs, e), append(grafts, g)
	}

	old := b.code
	b.code, b.faults, b.debt, b.postage = c, 0, 0, nil
	w.recordReload(b.name)
	for i, e := range npcs {
		w.adopt(e, grafts[i], old.manifest.States[e.state].Name, old.manifest.MemoryVersion)
	}
	_ = old.instance.Close() // the swap is done, whatever the old code has to say
	return nil
}

func (w *World) recordReload(behaviour string) {
	w.record(EventReload, nil).Plugin = diag.Printable(behaviour)
}

func (u Update) apply(w *World) error {
	e, err := w.findNPC(u.NPC.Name)
	if err != nil {
		return err
	}
	if err = u.NPC.Validate(); err != nil {
		return about("npc", e.name, err)
	}
	if u.NPC.Behaviour == e.behaviour.name {
		err = w.changeParams(e, u.NPC.Params)
	} else {
		err = w.changeBehaviour(e, u.NPC)
	}
	if err == nil {
		w.describe(e, u.NPC)
		w.fitFootprint(e)
	}
	return err
}

func (w *World) changeParams(e *entity, given abi.Value) error {
	b := e.behaviour
	if given.Equal(e.given) || given.Len()+e.given.Len() == 0 { // a save keeps no empty table
		return nil
	}
	if _, err := w.bind(&b.code, given); err != nil {
		return about("npc", e.name, err)
	}
	g, err := w.regraft(e, &b.code, given)
	if err == nil {
		e.brain.Release()
		w.adopt(e, g, e.stateName(), b.manifest.MemoryVersion)
	}
	return err
}

func (w *World) changeBehaviour(e *entity, n NPC) error {
	fresh, err := w.newMind(n)
	if err != nil {
		return about("npc", e.name, err)
	}
	w.stop(e)
	e.brain.Release()
	e.behaviour.count--
	e.behaviour, e.brain, e.given, e.params = fresh.behaviour, fresh.brain, fresh.given, fresh.params
	e.behaviour.count++
	w.restart(e)
	w.unpark(e)
	w.parkIfOff(e)
	return nil
}
