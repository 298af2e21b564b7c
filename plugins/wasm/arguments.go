package wasm

import (
	"math"
	"unicode/utf8"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// These methods check what a guest passes to an import. The upper half of an
// i32's slot on the stack is undefined.

// maxTexts bounds the strings that a guest's cache holds.
const maxTexts = 512

func span(memory []byte, address uint32, length uint64) ([]byte, bool) {
	end := uint64(address) + length
	if end > uint64(len(memory)) {
		return nil, false
	}
	return memory[address:end:end], true
}

func (g *guest) bytesAt(address uint32, length uint64) []byte {
	bytes, ok := span(g.memory.bytes, address, length)
	if !ok {
		g.fail("bad pointer: %d bytes at address %d are outside the plugin's memory", length, address)
	}
	return bytes
}

// bytes returns the memory that an address and a length on the stack name.
func (g *guest) bytes(stack []uint64) []byte {
	return g.bytesAt(uint32(stack[0]), uint64(uint32(stack[1])))
}

func (g *guest) record(address uint64, kind recordKind) record {
	r, err := kind.at(g.memory.bytes, uint32(address))
	if err != nil {
		g.fail("%v", err)
	}
	g.charge(int64(len(r)-kind.least) * fuelPerByte)
	return r
}

func (g *guest) recordToFill(address uint64, kind recordKind) record {
	return kind.cleared(g.record(address, kind))
}

func (g *guest) recordToRead(address uint64, kind recordKind) record {
	r := g.record(address, kind)
	if err := kind.refuseUnknown(r); err != nil {
		g.fail("%v", err)
	}
	return r
}

func (g *guest) text(stack []uint64, limit int) string {
	bytes := g.bytes(stack)
	if len(bytes) == 0 {
		return ""
	}
	if len(bytes) > limit {
		g.fail("a string of %d bytes is longer than the limit of %d", len(bytes), limit)
	}
	g.charge(int64(len(bytes)) * fuelPerByte)
	if text, known := g.texts[string(bytes)]; known {
		return text
	}
	if !utf8.Valid(bytes) {
		g.fail("the string %.60q is not UTF-8", bytes)
	}
	if len(g.texts) == maxTexts {
		clear(g.texts)
	}
	text := string(bytes)
	g.texts[text] = text
	return text
}

func (g *guest) name(stack []uint64) string { return g.text(stack, abi.MaxNameBytes) }

func (g *guest) number(bits uint64) float64 {
	n := math.Float64frombits(bits)
	if !geom.Finite(n) {
		g.fail("a number given to the host is %v", n)
	}
	return n
}

func (g *guest) point(stack []uint64) geom.Vec3 {
	return geom.Vec3{X: g.number(stack[0]), Y: g.number(stack[1]), Z: g.number(stack[2])}
}

func (g *guest) data(stack []uint64) abi.Value {
	bytes := g.bytes(stack)
	value, err := abi.DecodeValue(bytes)
	if err != nil {
		g.fail("%v", err)
	}
	g.charge(int64(len(bytes)) * fuelPerDataByte)
	return value
}

// choice returns an i32 that must be at most last.
func (g *guest) choice(slot uint64, last uint32, what string) uint32 {
	if uint32(slot) > last {
		g.fail("unknown %s %d", what, uint32(slot))
	}
	return uint32(slot)
}

func flag(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
