package npc

import (
	"iter"
	"math"
	"unsafe"
)

// Kind is the type of a [Value].
type Kind byte

// The kinds of value.
const (
	NilKind Kind = iota
	BoolKind
	NumberKind
	StringKind
	ListKind
	TableKind
)

// Value is plain data. The zero Value is nil, and reading a value as another kind
// gives that kind's zero.
type Value struct{ encoded string }

// Field is one entry of a table.
type Field struct {
	Key   string
	Value Value
}

func finish(encoded []byte) Value { return Value{unsafe.String(&encoded[0], len(encoded))} }

func appendCount(dst []byte, n int) []byte {
	return append(dst, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
}

func appendText(dst []byte, text string) []byte { return append(appendCount(dst, len(text)), text...) }

func appendNumber(dst []byte, n float64) []byte {
	bits := math.Float64bits(n)
	return appendCount(appendCount(append(dst, byte(NumberKind)), int(bits)), int(bits>>32))
}

func (v Value) appendTo(dst []byte) []byte {
	if v.encoded == "" {
		return append(dst, byte(NilKind))
	}
	return append(dst, v.encoded...)
}

func begin(kind Kind, count int) []byte {
	return appendCount(append(make([]byte, 0, 48), byte(kind)), count)
}

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{"\x01\x01"}
	}
	return Value{"\x01\x00"}
}

// Number returns a number.
func Number(n float64) Value { return finish(appendNumber(make([]byte, 0, 9), n)) }

// String returns a string.
func String(text string) Value { return finish(append(begin(StringKind, len(text)), text...)) }

// List returns a list.
func List(items ...Value) Value {
	encoded := begin(ListKind, len(items))
	for _, item := range items {
		encoded = item.appendTo(encoded)
	}
	return finish(encoded)
}

// Table returns a table. A key may come only once.
func Table(fields ...Field) Value {
	encoded := begin(TableKind, len(fields))
	for _, field := range fields {
		encoded = field.Value.appendTo(appendText(encoded, field.Key))
	}
	return finish(encoded)
}

// Point returns the table of x, y and z.
func Point(p Vec3) Value {
	encoded := appendNumber(appendText(begin(TableKind, 3), "x"), p.X)
	encoded = appendNumber(appendText(encoded, "y"), p.Y)
	return finish(appendNumber(appendText(encoded, "z"), p.Z))
}

func countAt(s string) int { return int(s[0]) | int(s[1])<<8 | int(s[2])<<16 | int(s[3])<<24 }

func cutText(s string) (text, rest string) { return s[4 : 4+countAt(s)], s[4+countAt(s):] }

// cutEntry takes a list's item or a table's pair from the front of s.
func cutEntry(container Kind, s string) (key string, value Value, rest string) {
	if container == TableKind {
		key, s = cutText(s)
	}
	switch kind := Kind(s[0]); kind {
	case NilKind:
		rest = s[1:]
	case BoolKind:
		rest = s[2:]
	case NumberKind:
		rest = s[9:]
	case StringKind:
		_, rest = cutText(s[1:])
	default:
		rest = s[5:]
		for range countAt(s[1:]) {
			_, _, rest = cutEntry(kind, rest)
		}
	}
	return key, Value{s[:len(s)-len(rest)]}, rest
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.encoded == "" {
		return NilKind
	}
	return Kind(v.encoded[0])
}

// Bool returns a boolean's value.
func (v Value) Bool() bool { return v == Bool(true) }

// Number returns a number's value.
func (v Value) Number() float64 {
	if v.Kind() != NumberKind {
		return 0
	}
	return math.Float64frombits(uint64(uint32(countAt(v.encoded[1:]))) | uint64(countAt(v.encoded[5:]))<<32)
}

// Text returns a string's value.
func (v Value) Text() string {
	if v.Kind() != StringKind {
		return ""
	}
	return v.encoded[5:]
}

// Len returns how many items a list has, or fields a table.
func (v Value) Len() int {
	if v.Kind() < ListKind {
		return 0
	}
	return countAt(v.encoded[1:])
}

// All yields a table's keys and values, or a list's items with empty keys.
func (v Value) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		rest := v.encoded[min(5, len(v.encoded)):]
		for range v.Len() {
			key, item, after := cutEntry(v.Kind(), rest)
			if rest = after; !yield(key, item) {
				return
			}
		}
	}
}

// Index returns a list's item, counting from 0.
func (v Value) Index(index int) Value {
	for _, item := range v.All() {
		if index--; index == -1 {
			return item
		}
	}
	return Value{}
}

// Get returns a table's value for a key.
func (v Value) Get(key string) Value {
	for name, item := range v.All() {
		if name == key && v.Kind() == TableKind {
			return item
		}
	}
	return Value{}
}

// Point reads [x, z], [x, y, z] or a table of x, z and perhaps y.
func (v Value) Point() (Vec3, bool) {
	x, y, z := v.Get("x"), v.Get("y"), v.Get("z")
	if n := v.Len(); v.Kind() == ListKind && (n == 2 || n == 3) {
		x, z = v.Index(0), v.Index(n-1)
		if n == 3 {
			y = v.Index(1)
		}
	}
	ok := x.Kind() == NumberKind && z.Kind() == NumberKind && (y.Kind() == NumberKind || y.Kind() == NilKind)
	if !ok {
		return Vec3{}, false
	}
	return Vec3{x.Number(), y.Number(), z.Number()}, true
}
