package meter

import (
	"encoding/binary"
	"math"
)

// Literals is what a module has written out in its code and its data.
type Literals struct {
	// Functions holds each function's constants in order, by its index.
	Functions [][]Literal
	// Memory is the start of its memory, as its active data segments fill it.
	Memory []byte
}

// Literal is the operand of a const instruction.
type Literal struct {
	Integer int64
	Float   float64
	IsFloat bool
	// Matched means that the next instruction tests it for equality, as the parts of a
	// short string are when a compiler spells out a comparison.
	Matched bool
}

// ReadLiterals reads a module that [Rewrite] has accepted.
func ReadLiterals(binary []byte) *Literals {
	m := newModule(math.MaxInt64)
	m.literals = &Literals{}
	m.parse(binary)
	return m.literals
}

// note looks at the instruction with which some code starts.
func (l *Literals) note(function int, code []byte) {
	const i32Eq, i32Ne, i64Eq, i64Ne, i32Xor, i64Xor = 0x46, 0x47, 0x51, 0x52, 0x73, 0x85
	r := reader{code}
	var literal Literal
	switch r.byte() {
	case opI32Const:
		literal.Integer = int64(uint32(r.signed(32)))
	case opI64Const:
		literal.Integer = r.signed(64)
	case opF32Const:
		literal = Literal{Float: float64(math.Float32frombits(binary.LittleEndian.Uint32(r.take(4)))), IsFloat: true}
	case opF64Const:
		literal = Literal{Float: math.Float64frombits(binary.LittleEndian.Uint64(r.take(8))), IsFloat: true}
	default:
		return
	}
	switch r.peek() {
	case i32Eq, i32Ne, i64Eq, i64Ne, i32Xor, i64Xor:
		literal.Matched = true
	}
	l.Functions[function] = append(l.Functions[function], literal)
}

// place copies a segment to where its offset says, if that is a number and the segment fits.
func (l *Literals) place(offset, content []byte, memoryBytes int64) {
	r := reader{offset}
	if len(offset) == 0 || r.byte() != opI32Const {
		return
	}
	start := int64(uint32(r.signed(32)))
	end := start + int64(len(content))
	if end > memoryBytes {
		return
	}
	l.Memory = append(l.Memory, make([]byte, max(int(end)-len(l.Memory), 0))...)
	copy(l.Memory[start:], content)
}
