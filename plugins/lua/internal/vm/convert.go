package vm

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// numberSteps is the charge for turning a number into text.
const numberSteps = 8

// smallNumbers is never written after it is made. It spares an allocation.
var smallNumbers = func() (numbers [256]Value) {
	for i := range numbers {
		numbers[i] = Number(i)
	}
	return numbers
}()

// Box returns a number as a value, with no allocation for a small whole one.
func Box(n float64) Value {
	if n > 0 && n < float64(len(smallNumbers)) && n == float64(int(n)) {
		return smallNumbers[int(n)]
	}
	return Number(n)
}

// FormatNumber writes a number as Lua 5.1 does. NaN has no sign, since
// processors disagree about it.
func FormatNumber(n float64) string { return string(appendNumber(make([]byte, 0, 24), n)) }

func appendNumber(dst []byte, n float64) []byte {
	switch {
	case n != 0 && math.Abs(n) < 1e14 && n == math.Trunc(n):
		return strconv.AppendInt(dst, int64(n), 10)
	case math.IsNaN(n):
		return append(dst, "nan"...)
	case math.IsInf(n, 1):
		return append(dst, "inf"...)
	case math.IsInf(n, -1):
		return append(dst, "-inf"...)
	}
	return strconv.AppendFloat(dst, n, 'g', 14, 64)
}

// Spaces holds the characters that C counts as white space.
const Spaces = " \t\n\v\f\r"

// ParseNumber reads a decimal or hexadecimal number, with spaces round it.
func ParseNumber(text string) (float64, bool) {
	text = strings.Trim(text, Spaces)
	digits := strings.TrimLeft(text, "+-")
	if digits == "" || digits[0] > '9' || strings.Contains(digits, "_") {
		return 0, false
	}
	if len(digits) > 2 && digits[1]|0x20 == 'x' && !strings.ContainsAny(digits, "pP") {
		text += "p0"
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

// ToNumber returns a number, or the number that a string spells.
func (m *VM) ToNumber(v Value) (float64, bool) {
	switch v := v.(type) {
	case Number:
		return float64(v), true
	case String:
		m.Charge(numberSteps + len(v))
		n, ok := ParseNumber(string(v))
		if ok && (len(v) > 18 || math.Abs(n) < 1e-300 && n != 0) {
			m.Charge(1000) // such a number may need arithmetic on hundreds of digits
		}
		return n, ok
	}
	return 0, false
}

func isText(v Value) bool { return v.Type() == lua.LTString || v.Type() == lua.LTNumber }

// Text returns a string, or a number as text.
func Text(v Value) (string, bool) {
	switch v := v.(type) {
	case String:
		return string(v), true
	case Number:
		return FormatNumber(float64(v)), true
	}
	return "", false
}

// ToText is Text with a charge.
func (m *VM) ToText(v Value) (string, bool) {
	if _, ok := v.(Number); ok {
		m.Charge(numberSteps)
	}
	return Text(v)
}

// ToString is Lua's tostring. Tables and functions are numbered in the order
// that this run shows them.
func (m *VM) ToString(v Value) Value {
	if handler := m.Metamethod(v, "__tostring"); !IsNil(handler) {
		return m.Call(handler, v)
	}
	if text, ok := m.ToText(v); ok {
		return String(text)
	}
	if !isObject(v) {
		return String(v.String())
	}
	m.Allocate(numberSteps * bytesPerStep)
	if m.labels == nil {
		m.labels = map[Value]int{}
	}
	if m.labels[v] == 0 {
		m.labels[v] = len(m.labels) + 1
	}
	return String(fmt.Sprintf("%s: 0x%08x", v.Type(), m.labels[v]))
}

// KeyText writes a key as it would follow a table's name: .name or [2].
func KeyText(key Value) string {
	name, ok := key.(String)
	if !ok {
		if text, ok := Text(key); ok {
			return "[" + text + "]"
		}
		if isObject(key) {
			return "[a " + key.Type().String() + "]"
		}
		return "[" + key.String() + "]"
	}
	const longest = 60
	odd := func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') }
	if name == "" || len(name) > longest || name[0] <= '9' || strings.ContainsFunc(string(name), odd) {
		return fmt.Sprintf("[%.*q]", longest, string(name))
	}
	return "." + string(name)
}
