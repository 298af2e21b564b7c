package lua

import (
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/compile"
	"github.com/npchost/npchost/plugins/lua/internal/memory"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// This file starts, resumes and ends a state's run. waits.go has the methods that suspend it.

var _ abi.Sequencer = (*brain)(nil)

// awaitable returns the events that a sequence can wait for.
func awaitable() abi.EventSet {
	return (1<<abi.EventKindCount - 1) &^ abi.Events(abi.Enter, abi.Exit, abi.Tick, abi.Reloaded)
}

// sequenceOf returns the NPC's sequence if it is that of a state.
func (b *brain) sequenceOf(state int) *vm.Sequence {
	if b.memory == nil {
		return nil
	}
	if s := b.memory.Sequence(); s != nil && s.State == b.instance.manifest.States[state].Name {
		return s
	}
	return nil
}

// waitOf returns what a state's sequence waits for, or nil.
func (b *brain) waitOf(state int) *vm.Wait {
	if s := b.sequenceOf(state); s != nil && s.Top != nil {
		return &s.Wait
	}
	return nil
}

func (b *brain) Sequence(state int) abi.Sequence {
	if wait := b.waitOf(state); wait != nil {
		return abi.Sequence{Awaits: awaitedBy(wait), Name: wait.Name}
	}
	if b.instance.outdated[b] == b.instance.manifest.States[state].Name {
		return abi.Sequence{Outdated: true}
	}
	return abi.Sequence{Unstarted: b.instance.states[state].run != nil && b.sequenceOf(state) == nil}
}

func awaitedBy(wait *vm.Wait) abi.EventSet {
	switch {
	case wait.Verb == vm.Walk:
		return abi.Events(abi.Arrived, abi.Blocked)
	case wait.Timed:
		return abi.Events(wait.Event, abi.Timer)
	}
	return abi.Events(wait.Event)
}

func isSequenceTimer(event *abi.Event) bool {
	return event.Kind == abi.Timer && event.Name == abi.SequenceTimer
}

func (b *brain) EndsWait(event *abi.Event) bool {
	switch wait := b.waitOf(event.State); {
	case wait == nil:
		return false
	case isSequenceTimer(event):
		return wait.Timed
	case wait.Verb == vm.Walk:
		return awaitedBy(wait).Has(event.Kind)
	case wait.Verb == vm.Pause || event.Kind != wait.Event:
		return false
	case wait.Named:
		return event.Name == wait.Name
	default:
		label, _ := ownerOf(event)
		return (label != "") == (wait.Name != "") && strings.HasPrefix(event.Name, wait.Name)
	}
}

func (b *brain) WaitingAt(state int) []string {
	if s := b.sequenceOf(state); s != nil {
		return s.Top.Traceback()
	}
	return nil
}

// turnFor gives an event to the sequence if that waits for it, and otherwise to its handler.
func (b *brain) turnFor(npc abi.NPC, event *abi.Event) (t turn) {
	in := b.instance
	t.handler, t.event = in.handlerFor(npc, event)
	hasRun := in.states[event.State].run != nil
	if !hasRun && b.memory.Sequence() == nil {
		return t
	}
	if t.endsWait = b.EndsWait(event); t.endsWait || isSequenceTimer(event) {
		t.handler = nil
	}
	t.withSequence = t.endsWait || t.handler != nil || hasRun && (event.Kind == abi.Enter || event.Kind == abi.Exit)
	return t
}

func (b *brain) handleWithSequence(t *turn) (next string) {
	in, m, event := b.instance, b.instance.m, t.event
	if t.endsWait {
		return b.resume(in.pushOutcome(b.waitOf(event.State), event))
	}
	if b.memory.Sequence() != nil && b.leavesSequence(event) {
		m.Heap.SetSequence(nil)
	}
	in.replaced = 0
	if t.handler != nil {
		next = in.callHandler(t.handler, event)
	}
	s := &in.states[event.State]
	switch wait := b.waitOf(event.State); {
	case next != "" && vm.String(next) != s.name:
		return next
	case event.Kind == abi.Enter && s.run != nil:
		return b.keep(m.Start(s.run, in.object.Value()))
	case wait != nil && in.replaced&(1<<wait.Verb) != 0:
		return b.resume(m.Return(glua.LFalse, vm.String("replaced")))
	}
	return ""
}

// leavesSequence reports whether an event shows that the NPC's sequence is over. After a change
// of the memory's version the host starts the state again.
func (b *brain) leavesSequence(event *abi.Event) bool {
	isConverting := event.Kind == abi.Reloaded && int(event.Number) != b.instance.manifest.MemoryVersion
	return event.Kind == abi.Enter || event.Kind == abi.Exit || b.sequenceOf(event.State) == nil || isConverting && b.waitOf(event.State) != nil
}

// replacedBy returns the waits whose move or action a method ends with no event, with a bit for each verb.
func replacedBy(method string) uint8 {
	switch method {
	case "move_to", "follow", "stop":
		return 1 << vm.Walk
	case "act", "set_door":
		return 1 << vm.Perform
	}
	return 0
}

func (b *brain) resume(results int) (next string) {
	return b.keep(b.instance.m.Resume(b.memory.Sequence().Top, results))
}

// keep puts a sequence that has stopped in the memory.
func (b *brain) keep(returned vm.Value, top *vm.Call) (next string) {
	in := b.instance
	sequence := &vm.Sequence{State: in.manifest.States[in.state].Name, Top: top}
	if top != nil {
		sequence.Wait = in.wait
	}
	in.m.Heap.SetSequence(sequence)
	return in.nextState(returned, "run")
}

// waitingNote follows the traceback of a call that has been undone.
func (b *brain) waitingNote(state int) []string {
	lines := b.WaitingAt(state)
	if len(lines) == 0 {
		return nil
	}
	return []string{strings.Replace(lines[0], ": in ", ": the sequence waits here, in ", 1)}
}

func (p *plugin) readRoutines() *memory.Routines {
	chunks := make([]*compile.Chunk, len(p.modules))
	for i, mod := range p.modules {
		chunks[i] = mod.chunk
	}
	return memory.NewRoutines(chunks)
}

// saveScript returns what a saved sequence refers to. Saves hold the names that it gives.
func (in *instance) saveScript() *memory.Script {
	if in.saving != nil {
		return in.saving
	}
	known := map[string]vm.Value{"npc": in.object.Value(), "next": in.m.NextKey, "ipairs": in.m.NextItem}
	for object, o := range in.owners {
		if o.only == nil {
			known[o.prefix] = object
		} else {
			known[o.prefix+"replace"] = object
		}
	}
	in.saving = &memory.Script{VM: in.m, Routines: in.routines, Known: known, Run: func(state string) *vm.Function {
		if i := in.manifest.StateIndex(state); i >= 0 {
			return in.states[i].run
		}
		return nil
	}}
	return in.saving
}
