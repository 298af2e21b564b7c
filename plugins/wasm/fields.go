package wasm

import (
	"fmt"
	"iter"
	"math"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

const (
	maxFields     = 1024
	maxDimensions = 8
)

// field names a part of an NPC's memory: one value, or one in each item of some arrays.
type field struct {
	fieldType
	name   string
	offset int
	arrays []array // the outermost first
	// isText shows the innermost array as UTF-8 up to a zero. It is not saved.
	isText bool
}

type array struct{ count, stride int }

// items returns how many values the field has, or more than any record holds.
func (f *field) items() int64 {
	items := int64(1)
	for _, a := range f.arrays {
		items = min(items*int64(a.count), largestCount+1)
	}
	return items
}

// end returns the offset after the field's last value.
func (f *field) end() int64 {
	if f.items() == 0 {
		return int64(f.offset)
	}
	end := int64(f.offset + f.size())
	for _, a := range f.arrays {
		end = min(end+int64(a.count-1)*int64(a.stride), math.MaxInt32)
	}
	return end
}

// offsetOf returns where a value lies, counting through the innermost array first.
func (f *field) offsetOf(item int) int {
	offset := f.offset
	for i := len(f.arrays) - 1; i >= 0; i-- {
		offset += item % f.arrays[i].count * f.arrays[i].stride
		item /= f.arrays[i].count
	}
	return offset
}

// pairs yields the offsets of each value that two versions of a field both have. Values
// pair by their indices, or in order if the versions lie in different numbers of arrays.
func pairs(from, to *field) iter.Seq2[int, int] {
	a, b := *from, *to
	if len(a.arrays) == len(b.arrays) {
		a.arrays, b.arrays = nil, nil
		for i := range from.arrays {
			count := min(from.arrays[i].count, to.arrays[i].count)
			a.arrays, b.arrays = append(a.arrays, array{count, from.arrays[i].stride}), append(b.arrays, array{count, to.arrays[i].stride})
		}
	}
	return func(yield func(int, int) bool) {
		for item := range int(min(a.items(), b.items())) {
			if !yield(a.offsetOf(item), b.offsetOf(item)) {
				return
			}
		}
	}
}

// show spells out the numbers that plain data cannot hold.
func (t fieldType) show(r record) abi.Value {
	switch t {
	case boolField:
		return abi.Bool(r[0] != 0)
	case pointField:
		return abi.Table(map[string]abi.Value{"x": f64Field.show(r), "y": f64Field.show(r[8:]), "z": f64Field.show(r[16:])})
	}
	n := t.number(t.load(r))
	value, err := abi.ValueOf(n)
	if err != nil || !geom.Finite(value.Number()) {
		return abi.String(fmt.Sprint(n))
	}
	return value
}
