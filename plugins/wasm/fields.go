package wasm

import (
	"encoding/hex"
	"fmt"
	"math"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// field names a part of an NPC's memory, for people to read.
type field struct {
	fieldType
	name   string
	offset int
	count  int // of an array, or single
}

const single = -1

type fieldType struct {
	size int
	read func(record) abi.Value
}

func fieldTypeNamed(name string) (fieldType, bool) {
	t, ok := map[string]fieldType{
		"u8": integerField(1, false), "u16": integerField(2, false), "u32": integerField(4, false), "u64": integerField(8, false),
		"i8": integerField(1, true), "i16": integerField(2, true), "i32": integerField(4, true), "i64": integerField(8, true),
		"bool": {1, func(r record) abi.Value { return abi.Bool(r[0] != 0) }},
		"f32":  {4, func(r record) abi.Value { return readable(float64(math.Float32frombits(r.u32(0)))) }},
		"f64":  {8, func(r record) abi.Value { return readable(r.f64(0)) }},
		"point": {pointBytes, func(r record) abi.Value {
			return abi.Table(map[string]abi.Value{"x": readable(r.f64(0)), "y": readable(r.f64(8)), "z": readable(r.f64(16))})
		}},
	}[name]
	return t, ok
}

func integerField(size int, signed bool) fieldType {
	return fieldType{size, func(r record) abi.Value {
		var high [8]byte // at the top, so that a shift extends the sign
		copy(high[8-size:], r)
		bits, unused := record(high[:]).u64(0), 64-8*size
		if signed {
			return abi.Number(float64(int64(bits) >> unused))
		}
		return abi.Number(float64(bits >> unused))
	}}
}

// readable spells out the numbers that plain data cannot hold.
func readable(n float64) abi.Value {
	if !geom.Finite(n) {
		return abi.String(fmt.Sprint(n))
	}
	return abi.Number(n)
}

func (f *field) bytes() int64 {
	if f.count == single {
		return int64(f.size)
	}
	return int64(f.size) * int64(f.count)
}

func (f *field) value(memory record) abi.Value {
	if f.count == single {
		return f.read(memory[f.offset:])
	}
	items := make([]abi.Value, f.count)
	for i := range items {
		items[i] = f.read(memory[f.offset+i*f.size:])
	}
	return abi.List(items...)
}

// inspect returns an NPC's memory by field, or in hexadecimal if the plugin names none.
func (p *plugin) inspect(memory record) abi.Value {
	values := map[string]abi.Value{}
	for _, f := range p.fields {
		values[f.name] = f.value(memory)
	}
	if len(p.fields) == 0 && len(memory) > 0 {
		values["bytes"] = abi.String(hex.EncodeToString(memory))
	}
	return abi.Table(values)
}
