package reach

import (
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// rehearsal calls handlers outside any world. What it shows is only a hint: it finds no
// trouble, and covers no code.
type rehearsal struct {
	search   *search
	instance abi.Instance
	effort   trial.Effort
	// limit is the effort at which it stops for now.
	limit trial.Effort

	npc   standIn
	brain abi.Brain // has the memory of npc, or is nil
}

// outcome is how a rehearsed event went.
type outcome struct {
	way     mark
	work    int64
	faulted bool
}

// with lends the rehearsal a mind for some events, and returns what they ran.
func (r *rehearsal) with(m *mind, rehearse func()) *spy.Coverage {
	spied := r.search.spy
	played, rehearsed := spied.Coverage, spy.NewCoverage(r.search.manifest, len(spied.Coverage.Blocks))
	spied.Coverage, r.npc = rehearsed, standIn{mind: m}
	rehearse()
	r.forget()
	spied.Coverage = played
	return rehearsed
}

func (r *rehearsal) isSpent() bool {
	return r.effort >= r.limit || !r.search.mayGoOn(mostEffort)
}

// ration does some work with only a part of the effort that is left, so that the states which are found later get theirs.
func (r *rehearsal) ration(work func()) {
	const parts = 3
	whole := r.limit
	r.limit = r.effort + (whole-r.effort)/parts
	work()
	r.limit = whole
}

func (r *rehearsal) spend(effort trial.Effort) {
	r.effort += effort
	r.search.effort += effort
}

func (r *rehearsal) forget() {
	if r.brain != nil {
		r.brain.Release()
		r.brain = nil
	}
}

// recall reports whether there is a brain to call.
func (r *rehearsal) recall() bool {
	if r.brain == nil && !r.isSpent() {
		r.spend(3 + trial.Effort(len(r.npc.memory))/50)
		brain, err := r.instance.NewBrain(r.npc.params, r.npc.memory)
		if err == nil {
			r.brain = brain
		}
	}
	return r.brain != nil && !r.isSpent()
}

// call adds one event to an outcome. It returns nil if the state does not handle it.
func (r *rehearsal) call(o *outcome, event abi.Event) (call *spy.Call) {
	if !r.search.manifest.States[event.State].Handles.Has(event.Kind) {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil { // of native code, which a world would catch too
			call = &spy.Call{Err: fmt.Errorf("%v", cause)}
		}
		r.spend(r.search.effortOf(call))
		o.way, o.faulted = o.way.withWay(call), o.faulted || call.Err != nil
		o.work += call.Result.Spent - call.Result.Upkeep
	}()
	return r.search.spy.Handle(r.brain, &r.npc, &event)
}

// play rehearses an event and what soon follows from it, since data is often put away and
// used then. If shape is not nil, it is given that of the memory afterwards.
func (r *rehearsal) play(event abi.Event, shape *mark) (o outcome) {
	if !r.recall() {
		return o
	}
	event.State = r.npc.state
	calls := 0
	for due := []abi.Event{event}; len(due) > 0 && calls < 4 && !o.faulted; {
		call := r.call(&o, due[0])
		due = due[1:]
		if call != nil {
			calls++
			due = r.sequels(call, due)
		}
	}
	if shape != nil {
		*shape = mark(0).withShape(r.brain.Inspect(), shapeDepth)
	}
	if undoer, canUndo := r.brain.(abi.Undoer); canUndo && calls == 1 {
		undoer.Undo()
	} else if calls > 0 {
		r.forget()
	}
	return o
}

// sequels returns the events that are due after a call.
func (r *rehearsal) sequels(call *spy.Call, due []abi.Event) []abi.Event {
	if call.Err != nil {
		return nil
	}
	manifest, state := r.search.manifest, call.Event.State
	if call.Result.Next == abi.Restart && call.Event.Kind != abi.Exit {
		return []abi.Event{{Kind: abi.Enter, State: state, Name: manifest.States[state].Name}}
	}
	if next := manifest.StateIndex(call.Result.Next); next >= 0 && next != state {
		return []abi.Event{{Kind: abi.Enter, State: next, Name: manifest.States[state].Name}}
	}
	for _, act := range call.Acts {
		switch act.Verb {
		case spy.SetTimer:
			due = append(due, abi.Event{Kind: abi.Timer, State: state, Name: act.Name})
		case spy.StartAction:
			due = append(due, abi.Event{Kind: abi.Acted, State: state, Name: act.Name})
		case spy.Move:
			due = append(due, abi.Event{Kind: abi.Arrived, State: state})
		}
	}
	return due
}

// sweeping is how a sweep went, and the blocks that it ran.
type sweeping struct {
	outcome
	ran []bool
	// addressees holds the names that it sent messages to.
	addressees []string
}

// sweep starts an NPC and calls each of its handlers once, with an entity of some name.
func (r *rehearsal) sweep(m *mind, entity string) (s sweeping) {
	call := func(event abi.Event) {
		if !r.recall() {
			return
		}
		if call := r.call(&s.outcome, event); call != nil {
			for _, act := range call.Acts {
				if act.Verb == spy.Send && act.To.Kind == abi.ToName {
					s.addressees = append(s.addressees, act.To.Name)
				}
			}
		}
	}
	s.ran = r.with(m, func() {
		manifest := r.search.manifest
		event := abi.Event{Kind: abi.Enter, State: manifest.StateIndex(manifest.Initial), Entity: m.player, At: m.self.Position}
		event.Entity.Name = entity
		call(event)
		for event.State = range manifest.States {
			for event.Kind = range abi.EventKind(abi.EventKindCount) {
				event.Name = ""
				if event.Kind == abi.Signal {
					event.Name = abi.SignalInteract
				}
				call(event)
			}
		}
	}).Blocks
	return s
}
