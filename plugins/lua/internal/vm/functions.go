package vm

import (
	"encoding/binary"
	"iter"
	"strconv"

	lua "github.com/yuin/gopher-lua"
)

// Captured yields the name and the value of each variable that a Lua function uses
// from outside it.
func Captured(fn *Function) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := 0; !fn.IsG && i < len(fn.Upvalues); i++ {
			value := fn.Upvalues[i].Value()
			if box, ok := value.(*cell); ok {
				value = box.value
			}
			if !yield(fn.Proto.DbgUpvalues[i], value) {
				return
			}
		}
	}
}

// Constants yields the constants in a Lua function's code, and in the functions inside it.
func Constants(fn *Function) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if fn.IsG {
			return
		}
		for pending := []*lua.FunctionProto{fn.Proto}; len(pending) > 0; pending = pending[1:] {
			for _, constant := range pending[0].Constants {
				if !yield(constant) {
					return
				}
			}
			pending = append(pending, pending[0].FunctionPrototypes...)
		}
	}
}

// Arity returns how many arguments a function can read.
func Arity(fn *Function) int {
	if fn.IsG || fn.Proto.IsVarArg != 0 {
		return MaxValues
	}
	return int(fn.Proto.NumParameters)
}

// Code describes what a function does. Lines and the names of locals are no part of it.
func (m *VM) Code(fn *Function) []byte {
	if fn.IsG {
		return []byte(m.names[fn])
	}
	return appendCode(nil, fn.Proto)
}

func appendCode(dst []byte, proto *lua.FunctionProto) []byte {
	for _, instruction := range proto.Code {
		dst = binary.LittleEndian.AppendUint32(dst, instruction)
	}
	for _, constant := range proto.Constants {
		text, _ := Text(constant)
		dst = strconv.AppendQuote(dst, text)
		if shape, ok := constant.(*Shape); ok {
			for _, field := range shape.Fields {
				dst = strconv.AppendQuote(dst, field.Key.String())
			}
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		dst = appendCode(dst, inner)
	}
	return dst
}
