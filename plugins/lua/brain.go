package lua

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua/internal/memory"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// brain is one NPC's share of an instance.
type brain struct {
	instance *instance
	params   *paramSet
	memory   *vm.Memory // nil once released
	// saved is a restored memory, kept until the first call if that call must look up
	// its markers or log what was not found.
	saved *[]byte
}

var _ abi.Undoer = (*brain)(nil)

func (in *instance) NewBrain(params *abi.Params, saved []byte) (abi.Brain, error) {
	if in.closed {
		return nil, errClosed
	}
	if params == nil {
		var err error
		if params, err = in.manifest.Bind(abi.Value{}); err != nil {
			return nil, err
		}
	}
	in.m.Allow(unlimited())
	b := &brain{instance: in, params: in.params.use(in.m, params)}
	b.hold(in.m.NewTable(0), nil)
	if saved == nil {
		return b, nil
	}
	if problem := b.restore(saved); problem != nil {
		b.Release()
		return nil, errors.New(problem.Message)
	}
	return b, nil
}

// hold makes a table the brain's memory.
func (b *brain) hold(root *vm.Table, sequence *vm.Sequence) {
	heap := &b.instance.m.Heap
	if b.memory != nil {
		heap.Remove(b.memory)
	}
	b.memory = heap.Add(root, sequence, &b.params.Params)
}

func (b *brain) restore(saved []byte) *diag.Error {
	in, m := b.instance, b.instance.m
	// The budget follows the bytes and not the limit, which may have been lowered since.
	// No sound memory needs as much; keys that a stranger put out of order do.
	size := int64(len(saved) + 4096)
	m.Allow(vm.Budget{Instructions: 16 * size, Bytes: 128 * size})
	m.Heap.Read(b.memory)
	var restored memory.Restored
	needsMarkers := false
	problem := m.Run(func() {
		restored = memory.Decode(saved, func(wanted *memory.Wanted) vm.Value {
			found, standsIn := b.find(wanted)
			needsMarkers = needsMarkers || standsIn
			return found
		}, in.saveScript())
	})
	if problem != nil {
		return problem
	}
	b.hold(restored.Root, restored.Sequence)
	if restored.Outdated != "" {
		in.outdated[b] = restored.Outdated
	}
	b.saved = nil
	if in.npc != nil {
		for _, note := range restored.Notes {
			in.npc.Log(note)
		}
	} else if needsMarkers || len(restored.Notes) > 0 {
		b.saved = new(slices.Clone(saved[:restored.Kept]))
	}
	return nil
}

func (b *brain) Handle(npc abi.NPC, event *abi.Event) (abi.Result, error) {
	in := b.instance
	result := abi.Result{Budget: int64(in.runtime.limits.Instructions)}
	if in.closed || b.memory == nil {
		return result, errClosed
	}
	in.m.Heap.Begin(b.memory) // first, so that Undo never takes back an earlier call
	if event.State < 0 || event.State >= len(in.states) || event.Kind >= abi.EventKindCount {
		return result, fmt.Errorf("there is no event %d or no state %d", event.Kind, event.State)
	}
	turn := b.turnFor(npc, event)
	if turn.handler == nil && !turn.withSequence {
		return result, nil
	}
	in.npc, in.brain, in.state = npc, b, event.State
	problem := b.call(&turn, &result)
	in.npc, in.brain = nil, nil
	if problem == nil {
		return result, nil
	}
	if problem.File == "" {
		place := in.m.PlaceOf(turn.blamed(in))
		problem.File, problem.Line = cmp.Or(place.File, in.manifest.File), place.Line
	}
	if event.Kind != abi.Enter {
		problem.Traceback = append(problem.Traceback, b.waitingNote(event.State)...)
	}
	result.Next = ""
	return result, problem
}

// turn is what an event is to run.
type turn struct {
	handler *vm.Function // may be nil
	event   *abi.Event   // as the script is to see it
	// withSequence means that it may start or end a sequence, and endsWait that it resumes one.
	withSequence, endsWait bool
}

// blamed returns the function that is at fault where no line is known.
func (t *turn) blamed(in *instance) *vm.Function {
	if t.handler != nil {
		return t.handler
	}
	return in.states[t.event.State].run
}

func (b *brain) call(t *turn, result *abi.Result) *diag.Error {
	in, m := b.instance, b.instance.m
	if b.saved != nil {
		if problem := b.restore(*b.saved); problem != nil {
			return problem
		}
		m.Heap.Begin(b.memory)
	}
	m.Allow(in.callBudget())
	m.Handler = t.blamed(in)
	problem := m.Run(func() {
		m.Charge(overrideSteps * b.params.Overrides())
		if t.withSequence {
			result.Next = b.handleWithSequence(t)
		} else {
			result.Next = in.callHandler(t.handler, t.event)
		}
	})
	result.Spent = m.Spent()
	if problem != nil {
		b.Undo()
		return problem
	}
	if err := m.Heap.Commit(); err != nil {
		return diag.Faultf(diag.FaultMemory, "%v", err)
	}
	return nil
}

func (in *instance) callHandler(handler *vm.Function, event *abi.Event) (next string) {
	l := in.m.L
	l.Push(handler)
	l.Push(in.object.Value())
	l.Call(1+pushEvent(in.m, event, max(vm.Arity(handler)-1, 0)), 1)
	returned := l.Get(-1)
	l.Pop(1)
	return in.nextState(returned, event.Kind.String())
}

func (b *brain) Undo() {
	if b.memory != nil {
		b.instance.m.Heap.Undo(b.memory)
	}
}

func (in *instance) nextState(returned vm.Value, handler string) string {
	name, ok := returned.(vm.String)
	switch {
	case !ok && vm.Truthy(returned):
		in.m.AbortAs(diag.FaultState, "the %s handler returned a %s; return a state's name, or nothing", handler, returned.Type())
	case name != "" && name != abi.Restart && in.manifest.StateIndex(string(name)) < 0:
		in.m.AbortWith(in.unknownState(string(name)))
	}
	return string(name)
}

func (b *brain) Memory(dst []byte) ([]byte, error) {
	switch {
	case b.memory == nil:
		return dst, errClosed
	case b.saved != nil:
		return append(dst, *b.saved...), nil
	}
	return memory.Encode(dst, b.memory.Root(), b.memory.Sequence(), b.instance.cataloguesOf(b), b.instance.saveScript())
}

func (b *brain) Inspect() abi.Value {
	if b.memory == nil {
		return abi.Value{}
	}
	return memory.Inspect(b.instance.m.Heap.Read(b.memory), b.instance.object)
}

func (b *brain) Release() {
	if in := b.instance; b.memory != nil && !in.closed {
		in.m.Heap.Remove(b.memory)
		in.params.drop(b.params)
		delete(in.outdated, b)
	}
	b.memory, b.saved = nil, nil
}
