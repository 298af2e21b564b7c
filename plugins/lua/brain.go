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
	saved []byte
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
	b.hold(in.m.NewTable(0))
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
func (b *brain) hold(root *vm.Table) {
	heap := &b.instance.m.Heap
	if b.memory != nil {
		heap.Remove(b.memory)
	}
	b.memory = heap.Add(root, &b.params.Params)
}

func (b *brain) restore(saved []byte) *diag.Error {
	in, m := b.instance, b.instance.m
	// The budget follows the bytes and not the limit, which may have been lowered since.
	// No sound memory needs as much; keys that a stranger put out of order do.
	size := int64(len(saved) + 1024)
	m.Allow(vm.Budget{Instructions: 16 * size, Bytes: 128 * size})
	m.Heap.Read(b.memory)
	var root *vm.Table
	var notes []string
	needsMarkers := false
	problem := m.Run(func() {
		root, notes = memory.Decode(m, saved, func(wanted *memory.Wanted) vm.Value {
			found, standsIn := b.find(wanted)
			needsMarkers = needsMarkers || standsIn
			return found
		})
	})
	if problem != nil {
		return problem
	}
	b.hold(root)
	b.saved = nil
	if in.npc != nil {
		for _, note := range notes {
			in.npc.Log(note)
		}
	} else if needsMarkers || len(notes) > 0 {
		b.saved = slices.Clone(saved)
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
	handler, event := in.handlerFor(npc, event)
	if handler == nil {
		return result, nil
	}
	in.npc, in.brain, in.state = npc, b, event.State
	problem := b.call(handler, event, &result)
	in.npc, in.brain = nil, nil
	if problem == nil {
		return result, nil
	}
	if problem.File == "" {
		place := in.m.PlaceOf(handler)
		problem.File, problem.Line = cmp.Or(place.File, in.manifest.File), place.Line
	}
	result.Next = ""
	return result, problem
}

func (b *brain) call(handler *vm.Function, event *abi.Event, result *abi.Result) *diag.Error {
	in, m := b.instance, b.instance.m
	if b.saved != nil {
		if problem := b.restore(b.saved); problem != nil {
			return problem
		}
		m.Heap.Begin(b.memory)
	}
	m.Allow(in.callBudget())
	m.Handler = handler
	problem := m.Run(func() {
		m.Charge(overrideSteps * b.params.Overrides())
		l := m.L
		l.Push(handler)
		l.Push(in.object.Value())
		l.Call(1+pushEvent(m, event), 1)
		next := l.Get(-1)
		l.Pop(1)
		result.Next = in.nextState(next, event.Kind)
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

func (b *brain) Undo() {
	if b.memory != nil {
		b.instance.m.Heap.Undo(b.memory)
	}
}

func (in *instance) nextState(returned vm.Value, kind abi.EventKind) string {
	name, ok := returned.(vm.String)
	switch {
	case !ok && vm.Truthy(returned):
		in.m.AbortAs(diag.FaultState, "the %s handler returned a %s; return a state's name, or nothing", kind, returned.Type())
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
		return append(dst, b.saved...), nil
	}
	return memory.Encode(dst, b.instance.m.Heap.Read(b.memory), b.catalogue)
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
	}
	b.memory, b.saved = nil, nil
}
