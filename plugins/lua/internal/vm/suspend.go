package vm

import (
	"cmp"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A wait copies the interpreter's frames into calls, and makes each frame return. To go on,
// the calls are put back one at a time, innermost first, each when the one before has
// returned. So code needs nothing to be able to wait, and one that never does pays nothing.

// resumed is the sequence that is running.
type resumed struct {
	active, suspended bool
	// waiting holds the calls that are not in the interpreter.
	waiting *Call
	// entering is the call that is being put back, and results what it has waited for.
	entering *Call
	results  []Value

	// These are made when first needed.
	entry *Function
	frame reflect.Value // the interpreter's pointer to its current frame
}

// currentFrame returns the frame of the running function. The interpreter exports the
// fields of a frame but not its type, so that is taken from the result of a method.
func currentFrame[Frame any](m *VM, _ func(*lua.LState) *Frame) *Frame {
	if !m.resumed.frame.IsValid() {
		m.resumed.frame = reflect.ValueOf(m.L).Elem().FieldByName("currentFrame")
	}
	return (*Frame)(m.resumed.frame.UnsafePointer())
}

func opcode(instruction uint32) int { return int(instruction >> 26) }

// Registers returns how many registers are in use while a function waits in an instruction.
func Registers(proto *lua.FunctionProto, pc int) int { return int(proto.Code[pc] >> 18 & 0xff) }

// InSequence reports whether the running code is part of a sequence.
func (m *VM) InSequence() bool { return m.resumed.active }

// Start runs a function as a sequence. It returns the innermost call that waits, or else the first result.
func (m *VM) Start(run *Function, argument Value) (result Value, top *Call) {
	base := m.L.GetTop()
	m.resumed.active, m.resumed.suspended, m.resumed.waiting = true, false, nil
	m.Return(run, argument)
	m.L.Call(1, lua.MultRet)
	return m.goOn(base)
}

// Resume is Start for a sequence whose wait gives the last values on the stack.
func (m *VM) Resume(waiting *Call, results int) (result Value, top *Call) {
	m.resumed.active, m.resumed.suspended, m.resumed.waiting = true, false, waiting
	return m.goOn(m.L.GetTop() - results)
}

func (m *VM) goOn(base int) (result Value, top *Call) {
	l, r := m.L, &m.resumed
	for !r.suspended && r.waiting != nil {
		for i := base + 1; i <= l.GetTop(); i++ {
			r.results = append(r.results, l.Get(i))
		}
		l.SetTop(base)
		call := r.waiting
		r.entering, r.waiting = call, call.Caller
		m.Charge((len(call.Values) + len(r.results)) / 2)
		// "..." is read from where the arguments were passed.
		l.Push(m.entryFunction())
		l.SetTop(base + 1 + int(call.Function.Proto.NumParameters))
		m.Return(call.Values[:call.Varargs]...)
		l.Call(l.GetTop()-base-1, lua.MultRet)
	}
	result, top = l.Get(base+1), r.waiting
	l.SetTop(base)
	r.stop()
	return result, top
}

func (r *resumed) stop() {
	r.active, r.waiting, r.entering = false, nil, nil
	empty(&r.results)
}

// entryFunction returns a function that turns into the call that is being put back.
func (m *VM) entryFunction() *Function {
	if m.resumed.entry == nil {
		const anyResults = 1 // no arguments in B, and 0 in C
		m.resumed.entry = &Function{Proto: &lua.FunctionProto{
			IsVarArg: lua.VarArgIsVarArg, NumUsedRegisters: 2, DbgSourcePositions: []int{0, 0},
			Constants: []Value{&Info{Name: "the sequence", Sites: []Site{{}}}, helper(enter)},
			Code:      []uint32{uint32(lua.OP_LOADK)<<26 | 1, uint32(lua.OP_CALL)<<26 | anyResults},
		}}
	}
	return m.resumed.entry
}

// enter gives its caller's frame another function, and returns into its registers.
func enter(l *lua.LState) int {
	m := of(l)
	r := &m.resumed
	call, frame := r.entering, currentFrame(m, (*lua.LState).RemoveCallerFrame).Parent
	frame.Fn, frame.Pc = call.Function, int(call.PC)+1
	registers := m.Return(call.Values[call.Varargs:]...)
	m.Return(r.results...)
	empty(&r.results)
	if wanted := int(call.Function.Proto.Code[call.PC]>>9&0x1ff) - 1; wanted >= 0 {
		l.SetTop(registers + wanted)
	}
	return l.GetTop()
}

// CheckCanWait ends the run unless the running Go function can suspend its callers.
func (m *VM) CheckCanWait() {
	if !m.resumed.active {
		m.Fail("%s", OutsideRun(m.Running()))
	}
	depth := 0
	if m.resumed.waiting != nil {
		depth = int(m.resumed.waiting.depth)
	}
	for frame := currentFrame(m, (*lua.LState).RemoveCallerFrame).Parent; frame != nil; frame = frame.Parent {
		if under := m.obstacle(frame.Fn, frame.Pc); under != "" {
			m.Abort("%s", CannotWait(m.Running(), under))
		}
		depth++
	}
	if depth > m.config.CallDepth {
		m.failOverflow()
	}
}

// OutsideRun says that a method which waits was called in a handler.
func OutsideRun(method string) string {
	instead := map[string]string{"wait": "npc:set_timer", "walk": "npc:move_to", "perform": "npc:act"}[method]
	return "npc:" + method + " waits, so it works only in a state's run and the functions that it calls; here, use " + cmp.Or(instead, "a handler for the event")
}

// CannotWait says that a method was called under something that cannot be saved.
func CannotWait(method, under string) string {
	return "npc:" + method + " cannot wait under " + under + ", which a save cannot hold; wait before or after it"
}

// AMetamethod is what a wait may be under, for [CannotWait].
const AMetamethod = "a metamethod"

// obstacle names a frame that cannot be put aside, or returns "".
func (m *VM) obstacle(fn *Function, pc int) string {
	switch {
	case fn == m.guard, fn == m.dispatch.RawGetString("__call"): // the first lies inside pcall, and the other only passes values on
		return ""
	case isHelper(fn), fn.Env == &m.methodMark:
		return AMetamethod
	case fn.IsG:
		return cmp.Or(m.names[fn], "a library function")
	case opcode(fn.Proto.Code[pc-1]) == lua.OP_TFORLOOP:
		return "the iterator of a for loop"
	}
	return ""
}

// Suspend puts aside the callers of the running Go function, which must then return nothing.
// CheckCanWait must have passed.
func (m *VM) Suspend() {
	const waitSteps = 20
	m.Charge(waitSteps)
	own := currentFrame(m, (*lua.LState).RemoveCallerFrame)
	var room [8]*Call
	calls, ownBase := room[:0], own.LocalBase
	own.LocalBase = 0 // so that Get reaches every frame's registers
	for frame := own.Parent; frame != nil; frame = frame.Parent {
		if frame.Fn.IsG {
			continue
		}
		proto, varargs := frame.Fn.Proto, 0
		if proto.IsVarArg != 0 {
			varargs = max(frame.NArgs-int(proto.NumParameters), 0)
		}
		values := make([]Value, varargs+Registers(proto, frame.Pc-1))
		m.read(values[:varargs], frame.Base+1+int(proto.NumParameters))
		m.read(values[varargs:], frame.LocalBase)
		calls = append(calls, &Call{Function: frame.Fn, Values: values, PC: int32(frame.Pc - 1), Varargs: int32(varargs)})
	}
	own.LocalBase = ownBase

	top, journal := m.resumed.waiting, &m.Heap.call
	for _, call := range slices.Backward(calls) {
		top = m.Link(call, top)
		journal.stored = appendObjects(journal.stored, call)
	}
	m.resumed.waiting, m.resumed.suspended = top, true
	for frame := own.Parent; frame != nil; frame = frame.Parent {
		if !frame.Fn.IsG {
			frame.Pc = len(frame.Fn.Proto.Code) - 1 // every function ends in a bare return
		}
	}
}

func (m *VM) read(values []Value, first int) {
	for i := range values {
		values[i] = unpinned(m.L.Get(first + i + 1))
	}
}
