package abi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/npchost/npchost/abi/geom"
)

// ValueOf converts nil, booleans, numbers, strings, [geom.Vec3], [Value], and
// slices and string-keyed maps of those.
func ValueOf(x any) (Value, error) { return valueOf(x, 0) }

func valueOf(x any, depth int) (Value, error) {
	switch x := x.(type) {
	case nil:
		return Value{}, nil
	case Value:
		return x, nil
	case geom.Vec3:
		return Point(x), nil
	}
	if depth > 2*MaxDataDepth { // room to wrap payloads, and an end to cycles
		return Value{}, errTooDeep
	}
	switch r := reflect.ValueOf(x); {
	case r.Kind() == reflect.Bool:
		return Bool(r.Bool()), nil
	case r.Kind() == reflect.String:
		return String(r.String()), nil
	case r.CanFloat():
		return Number(r.Float()), nil
	case r.CanInt():
		return Number(float64(r.Int())), nil
	case r.CanUint():
		return Number(float64(r.Uint())), nil
	case r.Kind() == reflect.Slice || r.Kind() == reflect.Array:
		return listOf(r, depth)
	case r.Kind() == reflect.Map && r.Type().Key().Kind() == reflect.String:
		return tableOf(r, depth)
	}
	return Value{}, fmt.Errorf("a %T is not a boolean, number, string, list or table", x)
}

func listOf(r reflect.Value, depth int) (_ Value, err error) {
	items := make([]Value, r.Len())
	for i := range items {
		if items[i], err = valueOf(r.Index(i).Interface(), depth+1); err != nil {
			return Value{}, err
		}
	}
	return composite(ListKind, nil, items), nil
}

func tableOf(r reflect.Value, depth int) (_ Value, err error) {
	fields := make(map[string]Value, r.Len())
	for key, item := range r.Seq2() {
		if fields[key.String()], err = valueOf(item.Interface(), depth+1); err != nil {
			return Value{}, err
		}
	}
	return Table(fields), nil
}

// Any returns the value as nil, bool, float64, string, []any or map[string]any.
func (v Value) Any() any {
	switch v.kind {
	case BoolKind:
		return v.Bool()
	case NumberKind:
		return v.number
	case StringKind:
		return v.text
	case ListKind:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = v.Index(i).Any()
		}
		return items
	case TableKind:
		fields := make(map[string]any, v.Len())
		for key, item := range v.Fields() {
			fields[key] = item.Any()
		}
		return fields
	}
	return nil
}

// MarshalJSON writes the value with its keys sorted.
func (v Value) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v.Any())
	return bytes.TrimSpace(out.Bytes()), err
}

// UnmarshalJSON reads any JSON value.
func (v *Value) UnmarshalJSON(data []byte) error {
	var x any
	err := json.Unmarshal(data, &x)
	if err == nil {
		*v, err = ValueOf(x)
	}
	return err
}

// String returns the value as JSON, for people to read.
func (v Value) String() string {
	text, err := v.MarshalJSON()
	if err != nil {
		return fmt.Sprint(v.Any())
	}
	return string(text)
}
