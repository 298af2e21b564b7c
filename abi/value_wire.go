package abi

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// An encoded value is its Kind as one byte, and then: nothing for nil; one byte
// for a boolean; a float64 for a number; a count and the bytes for a string; a
// count and the values for a list; a count and the pairs for a table, each key
// as a count and the bytes. Counts are uint32, and everything is little-endian.
const (
	tagBytes   = 1
	countBytes = 4
)

// EncodedSize returns the length of what [Value.Append] appends.
func (v Value) EncodedSize() int {
	if v.parts == nil {
		return tagBytes
	}
	return v.parts.size + len(v.text)
}

// Append appends the value in the encoding of the WASM binding and of saves.
func (v Value) Append(dst []byte) []byte {
	dst = append(dst, byte(v.Kind()))
	switch v.Kind() {
	case NilKind:
		return dst
	case BoolKind:
		return append(dst, byte(v.number))
	case NumberKind:
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(v.number))
	case StringKind:
		return appendText(dst, v.text)
	}
	dst = binary.LittleEndian.AppendUint32(dst, uint32(v.Len()))
	for i, item := range v.parts.items {
		if v.Kind() == TableKind {
			dst = appendText(dst, v.parts.keys[i])
		}
		dst = item.Append(dst)
	}
	return dst
}

func appendText(dst []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(text))), text...)
}

// DecodeValue reads exactly one encoded value that passes [Value.Check]. A
// table's keys may come in any order, and no bytes at all mean nil.
func DecodeValue(data []byte) (Value, error) {
	if len(data) == 0 {
		return Value{}, nil
	}
	if len(data) > MaxDataBytes {
		return Value{}, errTooLarge
	}
	d := valueDecoder{rest: data}
	v := d.value(0)
	switch {
	case d.err != nil:
		return Value{}, d.err
	case len(d.rest) > 0:
		return Value{}, fmt.Errorf("the data has %d bytes left over", len(d.rest))
	}
	return v, v.Check()
}

type valueDecoder struct {
	rest []byte
	err  error
}

var errCutShort = errors.New("the data is cut short")

func (d *valueDecoder) fail(err error) {
	if d.err == nil {
		d.err, d.rest = err, nil
	}
}

// take returns the next n bytes, or n zeros after a failure. n is small or checked.
func (d *valueDecoder) take(n int) []byte {
	if n > len(d.rest) {
		d.fail(errCutShort)
		return make([]byte, n)
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *valueDecoder) count() int {
	n := binary.LittleEndian.Uint32(d.take(countBytes))
	if uint64(n) > uint64(len(d.rest)) {
		d.fail(errCutShort)
		return 0
	}
	return int(n)
}

func (d *valueDecoder) value(depth int) Value {
	if depth > MaxDataDepth {
		d.fail(errTooDeep)
	}
	switch kind := Kind(d.take(tagBytes)[0]); kind {
	case NilKind:
	case BoolKind:
		return Bool(d.take(1)[0] != 0)
	case NumberKind:
		return Number(math.Float64frombits(binary.LittleEndian.Uint64(d.take(8))))
	case StringKind:
		return String(string(d.take(d.count())))
	case ListKind:
		var items []Value
		for n := d.count(); n > 0 && d.err == nil; n-- {
			items = append(items, d.value(depth+1))
		}
		return composite(ListKind, nil, items)
	case TableKind:
		return d.table(depth)
	default:
		d.fail(fmt.Errorf("the data has the unknown type tag %d", uint8(kind)))
	}
	return Value{}
}

func (d *valueDecoder) table(depth int) Value {
	fields := map[string]Value{}
	for n := d.count(); n > 0 && d.err == nil; n-- {
		key := string(d.take(d.count()))
		if _, repeated := fields[key]; repeated {
			d.fail(fmt.Errorf("the data has the key %.60q twice", key))
		}
		fields[key] = d.value(depth + 1)
	}
	return Table(fields)
}
