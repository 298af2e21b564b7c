// Package wasmtest builds WebAssembly modules from bytes, so that tests need only Go.
package wasmtest

import (
	"encoding/binary"
	"math"
	"strings"
)

// Header begins every module.
const Header = "\x00asm\x01\x00\x00\x00"

// Value types, and instructions that take no operand or always the same one.
const (
	I32 = "\x7f"

	Unreachable = "\x00"
	Nop         = "\x01"
	Else        = "\x05"
	End         = "\x0b"
	Return      = "\x0f"
	Drop        = "\x1a"
	Block       = "\x02\x40"
	Loop        = "\x03\x40"
	If          = "\x04\x40"
	Load        = "\x28\x02\x00"
	Store       = "\x36\x02\x00"
	Add         = "\x6a"
	Grow        = "\x40\x00"
	Fill        = "\xfc\x0b\x00"
	Copy        = "\xfc\x0a\x00\x00"
)

// U encodes an unsigned integer.
func U(n int) string { return string(binary.AppendUvarint(nil, uint64(n))) }

// Const is i32.const.
func Const(n int) string {
	out := []byte{0x41}
	for ; n < -64 || n > 63; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return string(append(out, byte(n)&0x7f))
}

// Float is f64.const.
func Float(n float64) string {
	return string(binary.LittleEndian.AppendUint64([]byte{0x44}, math.Float64bits(n)))
}

// Call is call.
func Call(function int) string { return "\x10" + U(function) }

// Br is br.
func Br(label int) string { return "\x0c" + U(label) }

// BrIf is br_if.
func BrIf(label int) string { return "\x0d" + U(label) }

// Get is local.get.
func Get(local int) string { return "\x20" + U(local) }

// Set is local.set.
func Set(local int) string { return "\x21" + U(local) }

// Forever repeats code in an endless loop.
func Forever(code string) string { return Loop + code + Br(0) + End }

// Words encodes little-endian u32s.
func Words(words ...int) string {
	var out []byte
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, uint32(word))
	}
	return string(out)
}

// Sized puts content's length before it.
func Sized(content string) string { return U(len(content)) + content }

// Vector puts the number of items before them.
func Vector(items ...string) string { return U(len(items)) + strings.Join(items, "") }

// Section encodes a section.
func Section(id byte, content string) string { return string([]byte{id}) + Sized(content) }

// Func is a function, defined or imported.
type Func struct {
	Import          string // "module.name", for an imported one; those come first
	Export, Name    string
	Params, Results string
	Locals          int // of type i32
	Code            string
}

// Module is a module's parts. Tables, memories, globals and segments are encoded.
type Module struct {
	Funcs                               []Func
	Imports, Exports                    []string // beyond the functions
	Tables, Memories, Globals, Elements []string
	Start                               string
	Data                                []string
}

// DataAt encodes an active data segment.
func DataAt(address int, content string) string {
	return "\x00" + Const(address) + End + Sized(content)
}

// Bytes encodes the module.
func (m Module) Bytes() []byte {
	var types, functions, bodies, names []string
	imports, exports, typeOf := m.Imports, m.Exports, map[string]string{}
	for i, f := range m.Funcs {
		signature := "\x60" + Sized(f.Params) + Sized(f.Results)
		if typeOf[signature] == "" {
			typeOf[signature] = U(len(types))
			types = append(types, signature)
		}
		if module, name, imported := strings.Cut(f.Import, "."); imported {
			imports = append(imports, Sized(module)+Sized(name)+"\x00"+typeOf[signature])
			continue
		}
		functions = append(functions, typeOf[signature])
		bodies = append(bodies, Sized(Vector(U(f.Locals)+I32)+f.Code+End))
		if f.Export != "" {
			exports = append(exports, Sized(f.Export)+"\x00"+U(i))
		}
		if f.Name != "" {
			names = append(names, U(i)+Sized(f.Name))
		}
	}
	out := Header
	for i, items := range [][]string{types, imports, functions, m.Tables, m.Memories, m.Globals, exports, nil, m.Elements, bodies, m.Data} {
		if id := byte(i + 1); id == 8 && m.Start != "" {
			out += Section(id, m.Start)
		} else if len(items) > 0 {
			out += Section(id, Vector(items...))
		}
	}
	return []byte(out + Section(0, Sized("name")+Section(1, Vector(names...))))
}
