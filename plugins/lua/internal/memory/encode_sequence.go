package memory

import (
	"slices"

	"github.com/npchost/npchost/plugins/lua/internal/compile"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func (e *encoder) sequence(s *vm.Sequence) {
	e.text(s.State)
	if s.Top == nil {
		e.out = append(e.out, sequenceEnded)
		return
	}
	start, leftOut := len(e.out), e.leftOut
	e.inSequence, e.cells = true, map[vm.Value]int{}
	e.out = append(e.out, sequenceWaits, byte(s.Wait.Verb), byte(s.Wait.Event), flagIf(s.Wait.Named, waitIsNamed)|flagIf(s.Wait.Timed, waitIsTimed))
	e.text(s.Wait.Name)
	e.word(e.script.runHash(e.script.Run(s.State)))
	calls := slices.Collect(s.Top.Outward())
	e.count(len(calls))
	for _, call := range slices.Backward(calls) {
		e.call(call)
	}
	if e.leftOut > leftOut { // to go on with a part missing would be worse than to start again
		e.out = append(e.out[:start], sequenceLost)
	}
}

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}

func (e *encoder) call(call *vm.Call) {
	routine := e.script.routineOf(call.Function)
	number, _ := slices.BinarySearchFunc(routine.Calls, int(call.PC), func(l compile.Layout, pc int) int { return l.PC - pc })
	values := slices.Clone(call.Values[:call.Varargs])
	for i, slot := range routine.Calls[number].Slots {
		if slot.Kind != compile.ConstantSlot {
			values = append(values, call.Values[int(call.Varargs)+i])
		}
	}
	e.slot(call.Function)
	e.word(e.script.callHash(call.Function))
	e.count(number)
	e.count(int(call.Varargs))
	e.slots(values)
}

func (e *encoder) slots(values []vm.Value) {
	e.count(len(values))
	for _, value := range values {
		e.slot(value)
	}
}

// slot writes a value that may also be nil or a cell.
func (e *encoder) slot(v vm.Value) {
	switch held, frozen, isCell := vm.OpenCell(v); {
	case isCell && e.cells[v] > 0:
		e.out = append(e.out, tagCellAgain)
		e.count(e.cells[v])
	case isCell:
		e.cells[v] = len(e.cells) + 1
		e.out = append(e.out, tagCell, flagIf(frozen, 1))
		e.slot(held)
	case vm.IsNil(v) || !e.savable(v):
		e.out = append(e.out, tagNil)
	default:
		e.value(v)
	}
}

// isSequencesOwn reports whether a value has a form that only a sequence may use.
func (e *encoder) isSequencesOwn(v vm.Value) bool {
	if !e.inSequence {
		return false
	}
	if fn, ok := v.(*vm.Function); ok {
		return e.script.VM.IsMade(fn) || fn.IsG && e.script.nameOf(v) != ""
	}
	return vm.AsTable(v).Shared() && e.script.nameOf(v) != ""
}

func (e *encoder) sequencesOwn(v vm.Value) {
	fn, _ := v.(*vm.Function)
	if fn == nil || !e.script.VM.IsMade(fn) {
		e.out = append(e.out, tagKnown)
		e.text(e.script.nameOf(v))
		return
	}
	if fn.IsG {
		position, _, _ := vm.OpenCell(fn.Upvalues[2].Value())
		e.out = append(e.out, tagMatches)
		e.text(fn.Upvalues[0].Value().String())
		e.text(fn.Upvalues[1].Value().String())
		e.count(int(position.(vm.Number)))
		return
	}
	routine := e.script.routineOf(fn)
	e.out = append(e.out, tagClosure)
	e.word(routine.Hash)
	e.count(slices.Index(e.script.Routines().byHash[routine.Hash], routine))
	upvalues := make([]vm.Value, len(fn.Upvalues))
	for i, upvalue := range fn.Upvalues {
		upvalues[i] = upvalue.Value()
	}
	e.path.push(v)
	e.slots(upvalues)
	e.path.pop()
}
