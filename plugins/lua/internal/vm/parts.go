package vm

import (
	lua "github.com/yuin/gopher-lua"
)

// These take apart, and put together again, what only a sequence can save.

// IsMade reports whether a handler made a function.
func (m *VM) IsMade(fn *Function) bool {
	return (fn.Env == &m.Heap.scale.freshEnv || fn.Env == &m.Heap.scale.keptEnv) && TagOf(fn) == nil
}

// NewClosure returns a function whose upvalues are all nil.
func (m *VM) NewClosure(proto *lua.FunctionProto) *Function {
	fn := &Function{Proto: proto, Upvalues: make([]*lua.Upvalue, proto.NumUpvalues)}
	for i := range fn.Upvalues {
		fn.Upvalues[i] = detached(lua.LNil)
	}
	m.admit(fn)
	return fn
}

// NewCell returns a cell that holds nil. A frozen one is read-only, as if it were made at load.
func (m *VM) NewCell(frozen bool) Value {
	m.Allocate(cellBytes)
	if frozen {
		return &cell{value: lua.LNil, access: madeAtLoad}
	}
	return &cell{value: lua.LNil}
}

// FillCell sets a cell that no memory holds yet.
func FillCell(box, value Value) { box.(*cell).value = value }

// OpenCell returns what a cell holds, if the value is one.
func OpenCell(v Value) (held Value, frozen, isCell bool) {
	if box, ok := v.(*cell); ok {
		return box.value, box.access != writable, true
	}
	return nil, false, false
}
