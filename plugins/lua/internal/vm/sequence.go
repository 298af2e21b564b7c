package vm

import (
	"fmt"
	"iter"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// Sequence is how far a state's run has come. It never changes, so to undo a call is
// to take the earlier one back.
type Sequence struct {
	State string
	Wait  Wait
	// Top is the innermost call that waits, or nil once the sequence has ended.
	Top *Call
}

// Wait says what ends a sequence's wait.
type Wait struct {
	// Name is the event's name if Named is set, and otherwise what the name begins with.
	Name  string
	Named bool
	Verb  Verb
	Event abi.EventKind
	// Timed means that the sequence's own timer is running.
	Timed bool
}

// Verb is the method in which a sequence waits. Its numbers are saved.
type Verb uint8

// The verbs.
const (
	Pause Verb = iota
	Walk
	Perform
	Listen
	VerbCount
)

// Call is a call of a Lua function that has been put aside. No upvalue is ever open, so
// its registers are all that it has.
type Call struct {
	Function *Function
	Caller   *Call
	// Values holds the arguments that "..." stands for, and then the registers in use.
	Values []Value
	// PC is the instruction that it waits in.
	PC, Varargs int32
	// These take in its callers.
	depth, bytes int32
}

// What a sequence counts as, in bytes.
const (
	sequenceBytes = 64
	callBytes     = 64
	slotBytes     = 16
)

// Link puts a call on top of its caller, which may be nil, and charges for it.
func (m *VM) Link(call, caller *Call) *Call {
	bytes := callBytes + slotBytes*len(call.Values)
	m.Allocate(bytes)
	for _, value := range call.Values {
		bytes += textBytes(value)
	}
	const mostBytes = 1 << 30 // one long string may be in many registers
	call.Caller, call.depth, call.bytes = caller, 1, int32(min(bytes, mostBytes))
	if caller != nil {
		call.depth, call.bytes = caller.depth+1, int32(min(int64(call.bytes)+int64(caller.bytes), mostBytes))
	}
	return call
}

// Outward yields a call, which may be nil, and then each of its callers.
func (c *Call) Outward() iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		for call := c; call != nil; call = call.Caller {
			if !yield(call) {
				return
			}
		}
	}
}

// Place returns the line on which the call waits.
func (c *Call) Place() Place {
	info := InfoOf(c.Function)
	return Place{info.File, info.Sites[c.Function.Proto.DbgSourcePositions[c.PC]].Line}
}

// Traceback returns a line for a call, which may be nil, and for its callers.
func (c *Call) Traceback() (lines []string) {
	for call := range c.Outward() {
		switch place := call.Place(); {
		case len(lines) < mostTracebackLines || call.Caller == nil:
			lines = append(lines, diag.Printable(fmt.Sprintf("%s:%d: in %s", place.File, place.Line, InfoOf(call.Function).Name)))
		case len(lines) == mostTracebackLines:
			lines = append(lines, "...")
		}
	}
	return lines
}

func (s *Sequence) bytes() int {
	switch {
	case s == nil:
		return 0
	case s.Top == nil:
		return sequenceBytes
	}
	return sequenceBytes + len(s.Wait.Name) + int(s.Top.bytes)
}

// Sequence returns the memory's sequence, or nil.
func (memory *Memory) Sequence() *Sequence { return memory.sequence }

// SetSequence gives the running call's memory another sequence, or none.
func (h *Heap) SetSequence(sequence *Sequence) {
	old := h.call.memory.sequence
	h.call.grown += sequence.bytes() - old.bytes()
	h.call.loose = h.call.loose || old != nil && old.Top != nil
	h.call.memory.sequence = sequence
}

func (s *scale) sequence(sequence *Sequence) (bytes int) {
	if sequence == nil {
		return 0
	}
	for call := range sequence.Top.Outward() {
		s.queue = appendObjects(s.queue, call)
	}
	return sequence.bytes()
}

func appendObjects(objects []Value, call *Call) []Value {
	objects = append(objects, call.Function)
	for _, value := range call.Values {
		if isObject(value) {
			objects = append(objects, value)
		}
	}
	return objects
}

// mendLoops goes before a table forgets where its removed object keys were. A loop over
// pairs that waits at such a key is moved back to the key before it. It returns the calls
// that it has looked at.
func (m *VM) mendLoops() (calls int) {
	memory := m.Heap.call.memory
	switch {
	case m.resumed.active:
		m.resumed.waiting, calls = m.mended(m.resumed.waiting)
	case memory != nil && memory.sequence != nil:
		var top *Call
		if top, calls = m.mended(memory.sequence.Top); top != memory.sequence.Top {
			memory.sequence = &Sequence{State: memory.sequence.State, Wait: memory.sequence.Wait, Top: top}
		}
	}
	return calls
}

func (m *VM) mended(call *Call) (_ *Call, calls int) {
	if call == nil {
		return nil, 0
	}
	mended := *call
	mended.Caller, calls = m.mended(call.Caller)
	changed := mended.Caller != call.Caller
	for i := int(call.Varargs) + 2; i < len(call.Values); i++ {
		if t := plainTable(call.Values[i-1]); t != nil && t.rare != nil && call.Values[i-2] == m.NextKey {
			if key, wasRemoved := t.rare.keyBefore(call.Values[i]); wasRemoved {
				mended.Values = append([]Value(nil), mended.Values...)
				mended.Values[i], changed, m.Heap.call.loose = key, true, true
			}
		}
	}
	if !changed {
		return call, calls + 1
	}
	return new(mended), calls + 1
}

// keyBefore returns the key that goes before a removed one. True is the last of those that are no objects.
func (r *rare) keyBefore(key Value) (before Value, wasRemoved bool) {
	i, found := r.index[key]
	if !found || !IsNil(r.objects[i].Value) {
		return nil, false
	}
	for ; i >= 0; i-- {
		if !IsNil(r.objects[i].Value) {
			return r.objects[i].Key, true
		}
	}
	return lua.LTrue, true
}
