package host

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/host/internal/senses"
	"github.com/npchost/npchost/host/internal/shelf"
)

// inheritance is what an NPC will have under some code. Working it out changes nothing,
// so a reload can still be refused.
type inheritance struct {
	brain minds.Brain
	// current is the life that the NPC has now, and taken the one that it goes on with.
	// Either may be nil.
	current, taken *save.Life
	// notes says what did not carry over.
	notes []string
}

// heir is an NPC that is to have some code and parameters.
type heir struct {
	name, behaviour string
	code            *minds.Code
	given, withheld abi.Value
	// current is the life that it has now. One that is being spawned has none, but may have a sleeper.
	current, sleeper *save.Life
}

func originOf(behaviour string, manifest *abi.Manifest) save.Origin {
	return save.Origin{Name: behaviour, Digest: manifest.Digest, Lineage: manifest.Lineage, MemoryVersion: max(manifest.MemoryVersion, 0)}
}

// inherit finds the best memory that the code can own and read, or else gives it a fresh one.
func (w *World) inherit(h heir) (inheritance, error) {
	brain, refusals, err := w.minds.BindWhatFits(h.code, h.given, h.withheld)
	if err != nil {
		return inheritance{}, err
	}
	in := inheritance{brain: brain, current: h.current}
	for _, refusal := range refusals {
		if !h.given.Get(refusal.Name).IsNil() {
			in.notes = append(in.notes, "sets aside "+refusal.Error())
		}
	}
	origin, why := originOf(h.behaviour, h.code.Manifest), ""
	latest := cmp.Or(h.current, h.sleeper)
	if latest != nil {
		why = shelf.Refusal(latest, origin)
	}
	for _, life := range w.shelf.Candidates(h.name, h.current, origin) {
		in.brain.Brain, err = h.code.Instance.NewBrain(brain.Params, slices.Clone(life.Mind.Memory))
		if err == nil {
			in.taken = life
			break
		}
		if life == latest {
			why = "its memory cannot be read: " + err.Error()
		}
	}
	if in.taken == nil {
		if in.brain.Brain, err = h.code.Instance.NewBrain(brain.Params, nil); err != nil {
			return inheritance{}, err
		}
	}
	switch {
	case in.taken == nil && latest != nil && latest.Mind.HasStarted():
		in.notes = append(in.notes, "starts afresh, because "+why+"; that memory is kept for when its code is back")
	case in.taken != nil && in.taken != h.current:
		in.notes = append(in.notes, "takes up the memory that was kept for this code")
	}
	if in.taken != nil && in.taken.Mind.Unsaved != "" {
		in.notes = append(in.notes, "lacks a part of its memory: "+in.taken.Mind.Unsaved)
	}
	return in, nil
}

// adopt gives an inheritance to an NPC whose behaviour has its new code already.
func (w *World) adopt(b *bodies.Body, in inheritance) {
	mind := w.minds.Of(b.Slot)
	mind.Brain = in.brain
	mind.Rouse()
	w.trace.logs(b, in.notes)
	if in.taken == nil || in.taken != in.current {
		if in.taken != nil {
			w.shelf.Take(in.taken, w.clock.Tick)
		}
		if in.current != nil && in.current.Mind.HasStarted() {
			left := *in.current
			left.Backlog = slices.DeleteFunc(slices.Clone(left.Backlog), minds.IsSignal)
			w.shelve(left, save.Shelved)
		} else if in.current != nil {
			w.minds.Abandon(b.Slot)
		}
		w.changeLife(b, in.taken)
	}
	if in.taken != nil {
		w.carryOn(b, in.taken)
	}
	w.minds.Join(b.Slot)
	w.motion.FitFootprint(b.Slot)
}

func (w *World) shelve(life save.Life, why save.Sleep) {
	if lost := w.shelf.Put(life, why); lost != nil {
		w.trace.notice("%s has %d memories set aside, so the oldest, of %.128q, is forgotten", lost.Name, shelf.MaxLives, lost.Origin.Name)
	}
}

// changeLife gives an NPC the progress of another life, or with nil leaves it as it was
// when spawned. Its body and its signals stay.
func (w *World) changeLife(b *bodies.Body, life *save.Life) {
	mind, agent, box := w.minds.Of(b.Slot), w.bodies.Agent(b.Slot), w.mail.Box(b.Slot)
	manifest := mind.Behaviour.Manifest
	if life == nil {
		life = &save.Life{Entity: save.Entity{Mind: &save.Mind{}, Agent: *agent}}
	}
	if life.Mind.Prompt != mind.Prompt {
		w.trace.add(EventPrompt, b).Text = life.Mind.Prompt
	}
	unaltered := unalteredOf(&mind.Progress)
	mind.State, mind.Progress = manifest.StateIndex(manifest.Initial), life.Mind.Progress
	alterations{&w.parts}.takeUp(b.Slot, mind, unaltered, life)
	signals := slices.DeleteFunc(slices.Clone(box.Backlog), func(e abi.Event) bool { return !minds.IsSignal(e) })
	*box = mail.Box{Timers: life.Timers, Backlog: append(life.Backlog, signals...)}
	now := w.senses.Of(b.Slot)
	w.senses.Set(b.Slot, senses.State{Gaze: now.Gaze, Notices: now.Notices, Percepts: life.Senses.Percepts, Watches: life.Senses.Watches})
	w.facts.SetWatches(b.Slot, life.FactWatches)
	w.actions.TakeUp(b.Slot, life.Acting)
	w.motion.TakeUp(b.Slot, life.Orders, life.Agent.Speed, life.Agent.ArriveRadius)
}

// carryOn finds an NPC's state in its new code, and tells it that it has been reloaded.
func (w *World) carryOn(b *bodies.Body, life *save.Life) {
	mind, box, state := w.minds.Of(b.Slot), w.mail.Box(b.Slot), life.Mind.State
	manifest, started, version := mind.Behaviour.Manifest, mind.HasStarted(), shelf.MemoryVersion(life)
	mind.State = manifest.StateIndex(state)
	stateIsGone := mind.State < 0
	box.Backlog = slices.DeleteFunc(box.Backlog, func(event abi.Event) bool {
		return event.Kind == abi.Exit && (stateIsGone || manifest.StateIndex(event.Name) < 0)
	})
	if stateIsGone {
		w.trace.log(b, fmt.Sprintf("goes to %q, because the state %q has gone", manifest.Initial, state))
		w.startAgain(b, state, manifest.Initial)
	} else if why := whySequenceCannotGoOn(mind, version); why != "" {
		w.trace.log(b, fmt.Sprintf("starts the state %q again, because %s", state, why))
		w.startAgain(b, state, state)
	}
	if started && (len(box.Backlog) == 0 || box.Backlog[0].Kind != abi.Reloaded) {
		box.Backlog = slices.Insert(box.Backlog, 0, abi.Event{Kind: abi.Reloaded, Name: state, Number: float64(version)})
	}
}

// startAgain ends what an NPC was doing in one state, and has it enter another or the same.
func (w *World) startAgain(b *bodies.Body, from, to string) {
	mind := w.minds.Of(b.Slot)
	mind.Previous = from
	w.minds.ChangeState(b.Slot, mind.Behaviour.Manifest.StateIndex(to))
	w.motion.Stop(b.Slot)
	w.mail.Box(b.Slot).DropEndings()
}

// whySequenceCannotGoOn returns "" unless new code must start the NPC's state again.
func whySequenceCannotGoOn(mind *minds.Mind, memoryVersion int) string {
	switch sequence := mind.Sequence(); {
	case !mind.Entered:
	case sequence.Outdated:
		return "the code that its sequence waits in has changed"
	case sequence.Unstarted:
		return "it has a sequence that has not run"
	case sequence.Awaits != 0 && memoryVersion != max(mind.Behaviour.Manifest.MemoryVersion, 0):
		return "its sequence may hold memory of the old shape"
	}
	return ""
}

// lifeOf returns a living NPC as it is now. It shares lists with the world.
func (w *World) lifeOf(b *bodies.Body) *save.Life {
	behaviour := w.minds.Of(b.Slot).Behaviour
	life := &save.Life{Entity: w.export(b), Origin: originOf(behaviour.Name, behaviour.Manifest), Since: w.clock.Tick}
	life.Signals = nil // they are the body's, whichever life it has
	return life
}

// enterLife puts a saved or sleeping NPC into the world. Unless its code and parameters
// are the same, it must then adopt the inheritance.
func (w *World) enterLife(behaviour *minds.Behaviour, in inheritance) *bodies.Body {
	saved := in.current.Mind
	state := max(behaviour.Manifest.StateIndex(saved.State), 0)
	return w.enter(&in.current.Entity, &minds.Mind{Behaviour: behaviour, Brain: in.brain, State: state, Progress: saved.Progress, Self: saved.Self})
}

// wakeAbsent brings back the sleepers whose behaviours can be had again. It follows the
// inputs, one of which may spawn a sleeper itself.
func (w *World) wakeAbsent() {
	if !w.mayWakeAbsent {
		return
	}
	w.mayWakeAbsent = false
	failed := map[string]bool{}
	for _, life := range w.shelf.All() {
		name := life.Origin.Name
		if life.Sleep != save.Absent || failed[name] || w.checkRoomFor(life.Name, life.Walker()) != nil {
			continue
		}
		behaviour, err := w.behaviour(name, pluginForSave)
		if err != nil {
			failed[name] = true
			continue
		}
		in, err := w.inherit(heir{life.Name, name, behaviour.Code, life.Mind.Given, life.Mind.Withheld, life, nil})
		if err == nil {
			w.shelf.Take(life, w.clock.Tick)
			life.ID = 0 // the table takes only rising ids
			b := w.enterLife(behaviour, in)
			life.ID = b.ID // it may go back on the shelf
			w.awaken(b, in)
		}
	}
}

// awaken announces a sleeper that has entered the world, and sets it going.
func (w *World) awaken(b *bodies.Body, in inheritance) {
	if w.bodies.Airborne(b.Slot) {
		w.motion.Resume(b.Slot)
	} else {
		w.motion.Relocate(b.Slot, w.space.Standing(b.Slot))
	}
	w.trace.add(EventSpawn, b).At = w.bodies.Agent(b.Slot).Position
	w.adopt(b, in)
}
