package abi

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// Kind is the type of a [Value].
type Kind uint8

// The kinds of value.
const (
	NilKind Kind = iota
	BoolKind
	NumberKind
	StringKind
	ListKind
	TableKind
)

var kindNames = [...]string{"nil", "boolean", "number", "string", "list", "table"}

// String returns the kind's name.
func (k Kind) String() string { return nameOf(kindNames[:], k) }

// Value is plain data: the form of parameters and payloads in every binding. It
// never changes. The zero Value is nil, and reading a value as another kind
// gives that kind's zero.
type Value struct {
	// In four words the compiler keeps a value in registers, so the kind is with the parts.
	number float64
	text   string
	parts  *parts
}

// parts holds a list's items, or a table's values in the order of its sorted keys.
type parts struct {
	keys  []string
	items []Value
	// These make Check cheap however often a part is repeated. The size leaves out a string's text.
	size, depth int
	notFinite   bool
	kind        Kind
}

// All values of a plain kind have the same parts.
var (
	boolParts   = parts{kind: BoolKind, size: tagBytes + 1}
	numberParts = parts{kind: NumberKind, size: tagBytes + 8}
	stringParts = parts{kind: StringKind, size: tagBytes + countBytes}
)

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{parts: &boolParts, number: 1}
	}
	return Value{parts: &boolParts}
}

// Number returns a number.
func Number(n float64) Value { return Value{parts: &numberParts, number: n} }

// String returns a string.
func String(s string) Value { return Value{parts: &stringParts, text: s} }

// List returns a list.
func List(items ...Value) Value { return composite(ListKind, nil, slices.Clone(items)) }

// Table returns a table. Nil values are left out.
func Table(fields map[string]Value) Value {
	keys := make([]string, 0, len(fields))
	for key, value := range fields {
		if !value.IsNil() {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	items := make([]Value, len(keys))
	for i, key := range keys {
		items[i] = fields[key]
	}
	return composite(TableKind, keys, items)
}

// Point returns the table of x, y and z.
func Point(p geom.Vec3) Value {
	return composite(TableKind, []string{"x", "y", "z"}, []Value{Number(p.X), Number(p.Y), Number(p.Z)})
}

func composite(kind Kind, keys []string, items []Value) Value {
	const saturated = 1 << 30
	p := &parts{keys: keys, items: items, size: tagBytes + countBytes, depth: 1, kind: kind}
	for _, key := range keys {
		p.size += countBytes + len(key)
	}
	for _, item := range items {
		p.size = min(p.size+item.EncodedSize(), saturated)
		p.notFinite = p.notFinite || item.notFinite()
		if item.parts != nil {
			p.depth = max(p.depth, item.parts.depth+1)
		}
	}
	return Value{parts: p}
}

func (v Value) notFinite() bool { return !geom.Finite(v.number) || v.parts != nil && v.parts.notFinite }

// Check refuses a value that is too large or deep, or holds NaN or an infinity.
func (v Value) Check() error {
	switch {
	case v.notFinite():
		return errNotFinite
	case v.EncodedSize() > MaxDataBytes:
		return errTooLarge
	case v.parts != nil && v.parts.depth > MaxDataDepth:
		return errTooDeep
	}
	return nil
}

var (
	errNotFinite = errors.New("a number is NaN or infinite")
	errTooLarge  = fmt.Errorf("the data is larger than the limit of %d bytes", MaxDataBytes)
	errTooDeep   = fmt.Errorf("the data is nested deeper than the limit of %d", MaxDataDepth)
)

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.parts == nil {
		return NilKind
	}
	return v.parts.kind
}

// IsNil reports whether there is no value.
func (v Value) IsNil() bool { return v.parts == nil }

// Bool returns a boolean's value.
func (v Value) Bool() bool { return v.parts == &boolParts && v.number != 0 }

// Number returns a number's value.
func (v Value) Number() float64 {
	if v.parts != &numberParts {
		return 0
	}
	return v.number
}

// Text returns a string's value.
func (v Value) Text() string { return v.text }

// Len returns how many items a list has, or fields a table.
func (v Value) Len() int {
	if v.parts == nil {
		return 0
	}
	return len(v.parts.items)
}

// Index returns a list's item, or a table's value in key order, counting from 0.
func (v Value) Index(i int) Value {
	if i < 0 || i >= v.Len() {
		return Value{}
	}
	return v.parts.items[i]
}

// Get returns a table's value for a key.
func (v Value) Get(key string) Value {
	if v.Kind() == TableKind {
		if i, found := slices.BinarySearch(v.parts.keys, key); found {
			return v.parts.items[i]
		}
	}
	return Value{}
}

// Fields yields a table's keys and values in key order.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != TableKind {
			return
		}
		for i, key := range v.parts.keys {
			if !yield(key, v.parts.items[i]) {
				return
			}
		}
	}
}

// Point reads [x, z], [x, y, z] or a table of x, z and perhaps y.
func (v Value) Point() (geom.Vec3, bool) {
	x, y, z := v.Get("x"), v.Get("y"), v.Get("z")
	switch {
	case v.Kind() == ListKind && v.Len() == 2:
		x, z = v.Index(0), v.Index(1)
	case v.Kind() == ListKind && v.Len() == 3:
		x, y, z = v.Index(0), v.Index(1), v.Index(2)
	}
	if x.Kind() != NumberKind || z.Kind() != NumberKind || y.Kind() != NumberKind && !y.IsNil() {
		return geom.Vec3{}, false
	}
	return geom.Vec3{X: x.number, Y: y.number, Z: z.number}, true
}

// Equal reports whether two values hold the same data.
func (v Value) Equal(w Value) bool {
	if v.Kind() != w.Kind() || v.number != w.number || v.text != w.text {
		return false
	}
	return v.parts == w.parts ||
		slices.Equal(v.parts.keys, w.parts.keys) && slices.EqualFunc(v.parts.items, w.parts.items, Value.Equal)
}

// identical is a quick test for the very same value. Unlike Equal, it tells 0 from -0.
func (v Value) identical(w Value) bool {
	return v == w && math.Signbit(v.number) == math.Signbit(w.number)
}
