package abi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi/geom"
)

// ValueOf converts nil, booleans, numbers, strings, [geom.Vec3], [Value], and
// slices and string-keyed maps of those. It refuses an integer past 2^53, such as a
// Steam id, which a number cannot hold exactly.
func ValueOf(x any) (Value, error) { return valueOf(x, 0) }

func valueOf(x any, depth int) (Value, error) {
	switch x := x.(type) {
	case nil:
		return Value{}, nil
	case Value:
		return x, nil
	case geom.Vec3:
		return Point(x), nil
	case json.Number:
		return parseNumber(x)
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
	case r.CanInt() && r.Int() >= -maxWhole && r.Int() <= maxWhole:
		return Number(float64(r.Int())), nil
	case r.CanUint() && r.Uint() <= maxWhole:
		return Number(float64(r.Uint())), nil
	case r.CanInt():
		return Value{}, tooWhole(strconv.FormatInt(r.Int(), 10))
	case r.CanUint():
		return Value{}, tooWhole(strconv.FormatUint(r.Uint(), 10))
	case r.Kind() == reflect.Slice || r.Kind() == reflect.Array:
		return listOf(r, depth)
	case r.Kind() == reflect.Map && r.Type().Key().Kind() == reflect.String:
		return tableOf(r, depth)
	}
	return Value{}, fmt.Errorf("a %T is not a boolean, number, string, list or table", x)
}

// maxWhole is where a float64 begins to skip whole numbers.
const maxWhole = 1 << 53

func tooWhole(digits string) error {
	return fmt.Errorf("the whole number %.40s is past 2^53, where numbers are rounded; send it as a string", digits)
}

// parseNumber takes a number with a point or an exponent as a float, which its writer expects to be rounded.
func parseNumber(text json.Number) (Value, error) {
	if !strings.ContainsAny(string(text), ".eE") {
		if n, err := text.Int64(); err != nil || n < -maxWhole || n > maxWhole {
			return Value{}, tooWhole(string(text))
		}
	}
	n, err := text.Float64()
	if err != nil {
		return Value{}, fmt.Errorf("the number %.40s is too large", text)
	}
	return Number(n), nil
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
	var firstWrong string // so that the error does not depend on the map's order
	for key, item := range r.Seq2() {
		name := key.String()
		value, problem := valueOf(item.Interface(), depth+1)
		if errors.Is(problem, errTooDeep) {
			return Value{}, problem
		}
		if problem != nil && (err == nil || name < firstWrong) {
			err, firstWrong = problem, name
		}
		fields[name] = value
	}
	if err != nil {
		return Value{}, err
	}
	return Table(fields), nil
}

// Any returns the value as nil, bool, float64, string, []any or map[string]any.
func (v Value) Any() any { return v.plain(func(n float64) any { return n }) }

func (v Value) plain(number func(float64) any) any {
	switch v.Kind() {
	case BoolKind:
		return v.Bool()
	case NumberKind:
		return number(v.number)
	case StringKind:
		return v.text
	case ListKind:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = v.Index(i).plain(number)
		}
		return items
	case TableKind:
		fields := make(map[string]any, v.Len())
		for key, item := range v.Fields() {
			fields[key] = item.plain(number)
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
	err := encoder.Encode(v.plain(jsonNumber))
	return bytes.TrimSpace(out.Bytes()), err
}

// jsonNumber gives a number past 2^53 an exponent, so that it is read again as the float that it is.
func jsonNumber(n float64) any {
	if math.Abs(n) > maxWhole && geom.Finite(n) {
		return json.Number(strconv.FormatFloat(n, 'e', -1, 64))
	}
	return n
}

// UnmarshalJSON reads any JSON value, but refuses a whole number past 2^53 that is written
// with no point or exponent.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	// Most facts are numbers, and a decoder costs far more than one.
	if json.Valid(data) && strings.ContainsRune("-0123456789", rune(data[0])) {
		*v, err = parseNumber(json.Number(bytes.TrimSpace(data)))
		return err
	}
	var x any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&x); err != nil {
		return err
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return errors.New("the data goes on after its value")
	}
	value, err := ValueOf(x)
	*v = value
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
