package wasm

import (
	"math"
	"slices"
)

// fieldType is the type of a field's values. Its numbers are saved.
type fieldType uint8

const (
	boolField fieldType = iota
	u8Field
	u16Field
	u32Field
	u64Field
	i8Field
	i16Field
	i32Field
	i64Field
	f32Field
	f64Field
	pointField
)

var (
	fieldTypeNames = [...]string{"bool", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64", "point"}
	fieldTypeSizes = [...]int{1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, pointBytes}
)

func fieldTypeNamed(name string) (fieldType, bool) {
	index := slices.Index(fieldTypeNames[:], name)
	return fieldType(max(index, 0)), index >= 0
}

func (t fieldType) size() int { return fieldTypeSizes[t] }

func (t fieldType) isSigned() bool { return t >= i8Field && t <= i64Field }

// These work on the bits of one value, of any type but a point.

func (t fieldType) load(r record) uint64 {
	var bits [8]byte
	copy(bits[:], r[:t.size()])
	return record(bits[:]).u64(0)
}

func (t fieldType) store(r record, bits uint64) {
	for i := range t.size() {
		r[i] = byte(bits >> (8 * i))
	}
}

// number returns a value as a float64, an int64 or a uint64.
func (t fieldType) number(bits uint64) any {
	switch unused := 64 - 8*t.size(); {
	case t == f32Field:
		return float64(math.Float32frombits(uint32(bits)))
	case t == f64Field:
		return math.Float64frombits(bits)
	case t.isSigned():
		return int64(bits<<unused) >> unused
	}
	return bits
}

// convert returns the value of another type that is nearest to one of this type.
func (t fieldType) convert(bits uint64, to fieldType) uint64 {
	if t == to {
		return bits
	}
	var float float64
	var magnitude uint64
	switch n := t.number(bits).(type) {
	case uint64:
		float, magnitude = float64(n), n
	case int64:
		float, magnitude = float64(n), uint64(max(n, -n))
	case float64:
		float, magnitude = n, roundedMagnitude(n)
	}
	switch {
	case to == boolField:
		return flag(float != 0)
	case to == f32Field:
		return uint64(float32Bits(float))
	case to == f64Field && math.IsNaN(float):
		return canonicalNaN
	case to == f64Field:
		return math.Float64bits(float)
	}
	return to.clamped(float < 0, magnitude)
}

func roundedMagnitude(n float64) uint64 {
	switch n = math.Round(math.Abs(n)); {
	case n >= 1<<64:
		return math.MaxUint64
	case n > 0:
		return uint64(n)
	}
	return 0
}

func float32Bits(n float64) uint32 {
	switch {
	case math.IsNaN(n):
		return 0x7fc00000
	case !math.IsInf(n, 0):
		n = min(max(n, -math.MaxFloat32), math.MaxFloat32)
	}
	return math.Float32bits(float32(n))
}

// clamped returns the bits of the nearest whole number that the type holds.
func (t fieldType) clamped(negative bool, magnitude uint64) uint64 {
	all := uint64(math.MaxUint64) >> (64 - 8*t.size())
	switch {
	case t.isSigned() && negative:
		return -min(magnitude, all/2+1) & all
	case t.isSigned():
		return min(magnitude, all/2)
	case negative:
		return 0
	}
	return min(magnitude, all)
}
