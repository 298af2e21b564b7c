package wasm

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// brain is one NPC's memory.
type brain struct {
	instance *instance
	params   *paramRecord // nil once released
	memory   record
	// leftovers is what other versions of the plugin remembered and this one has no place for, as it is saved.
	leftovers []byte
}

func (b *brain) Handle(npc abi.NPC, event *abi.Event) (abi.Result, error) {
	in := b.instance
	in.undoable = nil
	in.budget.begin(npc.Time(), in.brains)
	recovery, err := in.recover()
	if err != nil {
		return in.budget.settle(0, recovery), err
	}
	g := in.guest
	if err := g.deliver(b, event); err != nil {
		return in.budget.settle(0, recovery), in.errorf("the data of the event %s: %v", event.Kind, err)
	}
	g.npc, g.params, g.markers = npc, b.params.params, g.markers[:0]
	g.allow(in.budget.allowed())
	err = g.call(g.handle, handleExport)
	work, upkeep := g.work.spent, g.upkeep.spent+recovery
	if g.ranOut() || err != nil && g.memory.refused {
		work, upkeep = in.budget.runAway(work + upkeep)
	}
	result := in.budget.settle(work, upkeep)
	g.npc, g.params, g.memory.refused = nil, nil, false
	if err != nil {
		in.trapped = true
		return result, in.plugin.during(event, err)
	}
	if result.Next, err = in.plugin.stateNumbered(uint32(g.stack[0])); err != nil {
		return result, in.plugin.during(event, err)
	}
	copy(in.spare, g.frame.memory.in(g.memory.bytes))
	b.memory, in.spare, in.undoable = in.spare, b.memory, b
	return result, nil
}

// during adds the state and the event to a fault, since a function's name may tell neither.
func (p *plugin) during(event *abi.Event, err error) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok && event.State >= 0 && event.State < len(p.manifest.States) {
		fault.Message += fmt.Sprintf(" (event %s, state %q)", event.Kind, p.manifest.States[event.State].Name)
	}
	return err
}

// Undo implements [abi.Undoer].
func (b *brain) Undo() {
	if in := b.instance; in.undoable == b {
		b.memory, in.spare, in.undoable = in.spare, b.memory, nil
	}
}

// stateNumbered returns the name of the state that a handler's answer means, or "" to stay.
func (p *plugin) stateNumbered(number uint32) (string, error) {
	switch states := p.manifest.States; {
	case number == 0:
		return "", nil
	case int32(number) == -1:
		return abi.Restart, nil
	case uint64(number) > uint64(len(states)):
		message := fmt.Sprintf("unknown state: it returned %d, and the plugin has %d states", int32(number), len(states))
		return "", &diag.Error{File: p.manifest.File, Function: handleExport, Message: message, Kind: diag.FaultState}
	default:
		return states[number-1].Name, nil
	}
}

// deliver copies an event, and its NPC's parameters and memory, into the guest.
func (g *guest) deliver(b *brain, event *abi.Event) error {
	memory := g.memory.bytes
	if !event.Data.IsNil() {
		if event.Data.EncodedSize() > abi.MaxDataBytes {
			return errors.New("it is too large")
		}
		event.Data.Append(g.frame.data.in(memory)[:0])
	}
	eventRecord.cleared(g.frame.event.in(memory)).putEvent(event)
	entityRecord.cleared(g.frame.entity.in(memory)).putEntity(&event.Entity)
	copy(g.frame.params.in(memory), b.params.record)
	copy(g.frame.memory.in(memory), b.memory)
	return nil
}

func (b *brain) Memory(dst []byte) ([]byte, error) {
	dst = version{b.instance.plugin.layout, b.memory}.append(append(dst, memoryTag...))
	return append(dst, b.leftovers...), nil
}

func (b *brain) Inspect() abi.Value { return b.instance.plugin.inspect(b.memory) }

func (b *brain) Release() {
	if b.params == nil {
		return
	}
	in := b.instance
	b.params.users--
	if b.params.users == 0 {
		delete(in.paramRecords, b.params.params)
	}
	b.params = nil
	in.brains--
	in.leftoverBytes -= len(b.leftovers)
}
