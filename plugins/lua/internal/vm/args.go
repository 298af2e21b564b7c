package vm

import (
	"cmp"
	"fmt"
	"math"
)

// Args returns how many arguments the running Go function got.
func (m *VM) Args() int { return m.L.GetTop() }

// Arg returns an argument, counted from 1, or nil.
func (m *VM) Arg(n int) Value { return m.L.Get(n) }

// Running returns the name of the running Go function.
func (m *VM) Running() string {
	f, _ := m.frame(0)
	return cmp.Or(m.names[f.fn], "?")
}

// FailArg raises an error about an argument.
func (m *VM) FailArg(n int, problem string) {
	m.Fail("bad argument #%d to '%s' (%s)", n, m.Running(), problem)
}

// FailArgType raises the error for an argument of the wrong type.
func (m *VM) FailArgType(n int, want string) {
	got := "no value"
	if n <= m.Args() {
		got = m.Arg(n).Type().String()
	}
	m.FailArg(n, fmt.Sprintf("%s expected, got %s", want, got))
}

// AnyArg returns an argument that must be there, though it may be nil.
func (m *VM) AnyArg(n int) Value {
	if n > m.Args() {
		m.FailArg(n, "value expected")
	}
	return m.Arg(n)
}

// TableArg returns an argument that must be a table.
func (m *VM) TableArg(n int) *Table {
	t := AsTable(m.Arg(n))
	if t == nil {
		m.FailArgType(n, "table")
	}
	return t
}

// ItemOfArg is TableArg(n).At(i), with no need to unpack a path.
func (m *VM) ItemOfArg(n, i int) Value {
	if isPacked(m.Arg(n)) {
		return m.packedItem(m.Arg(n), i)
	}
	return m.TableArg(n).At(i)
}

// NumberArg returns an argument that must be, or spell, a number.
func (m *VM) NumberArg(n int) float64 {
	number, ok := m.ToNumber(m.Arg(n))
	if !ok {
		m.FailArgType(n, "number")
	}
	return number
}

// IntArg is NumberArg cut to a whole number, and clamped so that sums of two
// stay in range on every processor.
func (m *VM) IntArg(n int) int {
	const bound = 1<<30 - 1
	number := m.NumberArg(n)
	if math.IsNaN(number) {
		return 0
	}
	return int(max(-bound, min(number, bound)))
}

// OptionalInt is IntArg with a value for nil.
func (m *VM) OptionalInt(n, otherwise int) int {
	if IsNil(m.Arg(n)) {
		return otherwise
	}
	return m.IntArg(n)
}

// StringArg returns an argument that must be a string or a number.
func (m *VM) StringArg(n int) string {
	text, ok := m.ToText(m.Arg(n))
	if !ok {
		m.FailArgType(n, "string")
	}
	return text
}
