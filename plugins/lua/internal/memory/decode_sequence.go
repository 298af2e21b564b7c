package memory

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/compile"
	"github.com/npchost/npchost/plugins/lua/internal/stdlib"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// mostCalls guards Go's own stack. The limit on a script's calls is far lower.
const mostCalls = 1 << 17

// sequence reads what follows the censuses. It sets outdated if that does not fit the code.
func (d *decoder) sequence() *vm.Sequence {
	d.inSequence = true
	s := &vm.Sequence{State: d.text()}
	switch form := d.take(1)[0]; form {
	case sequenceEnded:
		return s
	case sequenceLost:
		d.outdated = true
		return s
	default:
		d.require(form == sequenceWaits)
	}
	head := d.take(3)
	s.Wait = vm.Wait{Verb: vm.Verb(head[0]), Event: abi.EventKind(head[1]), Named: head[2]&waitIsNamed != 0, Timed: head[2]&waitIsTimed != 0, Name: d.text()}
	d.require(s.Wait.Verb < vm.VerbCount && s.Wait.Event < abi.EventKindCount && head[2] <= waitIsNamed|waitIsTimed)
	if hash := d.word(); hash == 0 || hash != d.script.runHash(d.script.Run(s.State)) {
		d.outdated = true
	}
	calls := d.count()
	d.require(calls > 0 && calls <= mostCalls)
	for range calls {
		if call := d.call(); call != nil {
			s.Top = d.m.Link(call, s.Top)
		}
	}
	return s
}

func (d *decoder) call() *vm.Call {
	fn := d.value()
	routine, hash, number, varargs := d.script.routineOf(fn), d.word(), d.count(), d.count()
	values := d.slots()
	d.require(varargs <= len(values))
	if routine == nil || d.script.callHash(fn.(*vm.Function)) != hash || number >= len(routine.Calls) {
		d.outdated = true
		return nil
	}
	d.require(varargs == 0 || routine.Proto.IsVarArg != 0)
	layout := routine.Calls[number]
	values = d.fit(values, append(make([]compile.Slot, varargs), layout.Slots...))
	return &vm.Call{Function: fn.(*vm.Function), Values: values, PC: int32(layout.PC), Varargs: int32(varargs)}
}

// fit puts the constants back among some values, and checks that each is what its slot takes for granted.
func (d *decoder) fit(saved []vm.Value, slots []compile.Slot) []vm.Value {
	values := make([]vm.Value, len(slots))
	for i, slot := range slots {
		switch {
		case slot.Kind == compile.ConstantSlot:
			values[i] = slot.Constant
		case len(saved) == 0 || !fits(saved[0], slot.Kind):
			values[i], d.outdated = lua.LNil, true
		default:
			values[i], saved = saved[0], saved[1:]
		}
	}
	d.outdated = d.outdated || len(saved) > 0
	return values
}

func fits(v vm.Value, kind compile.SlotKind) bool {
	if kind == compile.TableSlot {
		return vm.IsTable(v) && !vm.AsTable(v).Shared()
	}
	_, _, isCell := vm.OpenCell(v)
	return isCell == (kind == compile.CellSlot)
}

func (d *decoder) slots() (values []vm.Value) {
	for range d.count() {
		values = append(values, d.slot())
	}
	return values
}

func (d *decoder) slot() vm.Value {
	d.require(len(d.rest) > 0)
	switch d.rest[0] {
	case tagCell:
		return d.cell(d.take(2)[1] != 0)
	case tagCellAgain:
		d.take(1)
		number := d.count()
		d.require(number >= 1 && number <= len(d.cells))
		return d.cells[number-1]
	}
	return d.value()
}

func (d *decoder) cell(frozen bool) vm.Value {
	box := d.m.NewCell(frozen)
	d.cells = append(d.cells, box)
	held := d.value()
	vm.FillCell(box, held)
	// No memory counts what a frozen cell holds, so that must be a constant.
	fn, isFunction := held.(*vm.Function)
	if frozen && (isFunction && d.m.IsMade(fn) || vm.IsTable(held) && !vm.AsTable(held).Shared()) {
		d.outdated = true
	}
	return box
}

func (d *decoder) sequencesOwn(tag byte) vm.Value {
	d.require(d.inSequence)
	if tag == tagClosure {
		return d.closure()
	}
	var value vm.Value
	if tag == tagMatches {
		iterator := stdlib.Matches(d.m, d.text(), d.text())
		vm.FillCell(iterator.Upvalues[2].Value(), vm.Box(float64(d.count())))
		value = iterator
	} else if value = d.script.Known[d.text()]; value == nil {
		value = d.placeholder()
	}
	d.objects = append(d.objects, value)
	return value
}

// placeholder lets the rest of an outdated sequence be read.
func (d *decoder) placeholder() vm.Value {
	d.outdated = true
	return d.m.NewTable(0).Value()
}

func (d *decoder) closure() vm.Value {
	twins, twin := d.script.Routines().byHash[d.word()], d.count()
	d.require(len(d.path) < MaxDepth)
	d.path.push(lua.LNil)
	defer d.path.pop()
	if len(twins) == 0 {
		gone := d.placeholder()
		d.objects = append(d.objects, gone)
		d.slots()
		return gone
	}
	routine := twins[min(twin, len(twins)-1)]
	fn := d.m.NewClosure(routine.Proto)
	d.objects = append(d.objects, fn)
	for i, value := range d.fit(d.slots(), routine.Upvalues) {
		fn.Upvalues[i].SetValue(value)
	}
	return fn
}
