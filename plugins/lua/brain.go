package lua

import (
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
	memory   *vm.Table // nil once released
	// saved is a restored memory that refers to markers, kept until the first call
	// can look them up. Until then memory holds stand-ins for them.
	saved []byte
	bytes int // what memory holds; if loose is set, at least that
	loose int // 1 + its place in the ledger's list, or 0
}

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
	in.m.Begin(unlimited())
	b := &brain{instance: in, params: in.params.use(in.m, params), memory: in.m.NewTable(0)}
	in.brains++
	var problem *diag.Error
	if saved != nil {
		problem = b.restore(saved)
	}
	if in.measure(b); problem == nil && b.bytes > in.runtime.limits.MemoryBytes {
		problem = diag.Errorf("", 0, "the saved memory is larger than the limit of %d bytes", in.runtime.limits.MemoryBytes)
	}
	if problem != nil {
		b.Release()
		return nil, errors.New(problem.Message)
	}
	return b, nil
}

func (b *brain) restore(saved []byte) *diag.Error {
	b.saved = nil
	restored, problem := b.decode(saved, func() *vm.Table {
		if b.saved == nil {
			b.saved = slices.Clone(saved)
		}
		return b.instance.script // any shared table counts the same as the marker will
	})
	if problem == nil {
		b.memory = restored
	}
	return problem
}

// decode reads a saved memory. Outside a call, standIn gives each marker's table.
func (b *brain) decode(saved []byte, standIn func() *vm.Table) (t *vm.Table, problem *diag.Error) {
	const slack = 16 // copies of shared tables, and keys that a stranger put out of order
	m, limit := b.instance.m, int64(b.instance.runtime.limits.MemoryBytes)
	m.Begin(vm.Budget{Instructions: slack * limit, Bytes: slack * limit})
	problem = m.Run(func() {
		t = memory.Decode(m, saved, func(origin vm.Origin) *vm.Table {
			found, needsCall := b.findShared(origin)
			if needsCall {
				return standIn()
			}
			return found
		})
	})
	return t, problem
}

func (b *brain) Handle(npc abi.NPC, event *abi.Event) (abi.Result, error) {
	in := b.instance
	result := abi.Result{Budget: int64(in.runtime.limits.Instructions)}
	switch {
	case in.closed || b.memory == nil:
		return result, errClosed
	case event.State < 0 || event.State >= len(in.states) || event.Kind > abi.Reloaded:
		return result, fmt.Errorf("there is no event %d or no state %d", event.Kind, event.State)
	}
	handler := in.states[event.State].handlers[event.Kind]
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
		problem.File = in.manifest.File
		if info := vm.InfoOf(handler); info != nil {
			problem.File, problem.Line = info.File, info.Line
		}
	}
	result.Next = ""
	return result, problem
}

func (b *brain) call(handler *vm.Function, event *abi.Event, result *abi.Result) *diag.Error {
	in, m := b.instance, b.instance.m
	in.markers.calls++
	if b.saved != nil {
		if problem := b.restore(b.saved); problem != nil {
			return problem
		}
		in.exposed = nil
		in.measure(b)
	}
	in.expose(b)
	m.Begin(in.callBudget())
	problem := m.Run(func() {
		m.Charge(overrideSteps * len(b.params.overrides))
		l := m.L
		l.Push(handler)
		l.Push(in.object.Value())
		l.Call(1+pushEvent(m, event), 1)
		next := l.Get(-1)
		l.Pop(1)
		result.Next = in.nextState(next, event.Kind)
	})
	result.Spent = m.Spent()
	if tooLarge := in.settle(b); problem == nil {
		return tooLarge
	}
	return problem
}

func (in *instance) nextState(returned vm.Value, kind abi.EventKind) string {
	name, ok := returned.(vm.String)
	switch {
	case !ok && vm.Truthy(returned):
		in.m.Abort("the %s handler returned a %s; return a state's name, or nothing", kind, returned.Type())
	case name != "" && in.manifest.StateIndex(string(name)) < 0:
		in.m.Abort("%v", in.manifest.UnknownState(string(name)))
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
	b.instance.params.show(b.params)
	return memory.Encode(dst, b.memory)
}

func (b *brain) Inspect() abi.Value {
	if b.memory == nil {
		return abi.Value{}
	}
	if b.instance.params.show(b.params); b.saved == nil {
		return memory.Inspect(b.memory)
	}
	withCopies, problem := b.decode(b.saved, func() *vm.Table { return nil })
	if problem != nil {
		return abi.String(problem.Message)
	}
	return memory.Inspect(withCopies)
}

func (b *brain) Release() {
	if in := b.instance; b.memory != nil && !in.closed {
		in.record(b, 0)
		in.params.drop(b.params)
		in.brains--
	}
	b.memory, b.saved = nil, nil
}
