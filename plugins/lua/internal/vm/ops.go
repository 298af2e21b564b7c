package vm

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi/geom"
)

// maxChain is how many tables one read or write may pass through.
const maxChain = 100

// newDispatch returns the metatable through which the interpreter hands over
// whatever it cannot do itself.
func newDispatch() *lua.LTable {
	dispatch := &lua.LTable{Metatable: lua.LNil}
	for event, fn := range map[string]lua.LGFunction{
		"__index": index, "__call": call, "__unm": negate, "__eq": equal, "__lt": less, "__le": lessEqual,
		"__add": arithmetic("__add", func(a, b float64) float64 { return a + b }),
		"__sub": arithmetic("__sub", func(a, b float64) float64 { return a - b }),
		"__mul": arithmetic("__mul", func(a, b float64) float64 { return a * b }),
		"__div": arithmetic("__div", func(a, b float64) float64 { return a / b }),
	} {
		dispatch.RawSetString(event, helper(fn))
	}
	return dispatch
}

func helper(fn lua.LGFunction) Value { return &Function{IsG: true, GFunction: fn} }

// isHelper tells a helper from a library function, to which Func gives an Env.
func isHelper(fn *Function) bool { return fn.IsG && fn.Env == nil }

func result(l *lua.LState, v Value) int {
	l.Push(v)
	return 1
}

// Metamethod returns a value's handler for an event, or nil.
func (m *VM) Metamethod(v Value, event string) Value {
	if t := plainTable(v); t != nil && t.meta != nil {
		return t.meta.Field(event)
	}
	if _, ok := v.(String); ok {
		return m.StringMeta.Field(event)
	}
	return lua.LNil
}

// index answers a read that no mirror could, which takes as long as a call does.
func index(l *lua.LState) int {
	const detourSteps = 3
	m := of(l)
	m.Charge(detourSteps)
	return result(l, m.Index(l.Get(1), l.Get(2)))
}

// Index reads object[key], with metamethods.
func (m *VM) Index(object, key Value) Value {
	for range maxChain {
		m.chargeKey(key)
		t := plainTable(object)
		if t == nil && isPacked(object) {
			return m.packedGet(object, key)
		}
		if t != nil {
			if value := t.Get(key); !IsNil(value) {
				return value
			}
			if t.rare != nil && t.rare.hooks.Missing != nil && t.meta == nil {
				return t.rare.hooks.Missing(key)
			}
		}
		switch handler := m.Metamethod(object, "__index").(type) {
		case *lua.LNilType:
			if t == nil {
				m.failType("index", 0, object)
			}
			return handler
		case *Function:
			return m.Call(handler, object, key)
		default:
			m.Charge(2)
			object = handler
		}
	}
	m.Fail("loop in gettable")
	return nil
}

func store(l *lua.LState) int {
	m, object, key, value := of(l), l.Get(1), l.Get(2), l.Get(3)
	for range maxChain {
		t := AsTable(object)
		switch {
		case t == nil:
			m.failType("index", 0, object)
		case t.rare != nil && t.rare.hooks.Assign != nil:
			t.rare.hooks.Assign(key, value)
			return 0
		case t.meta == nil || IsNil(t.meta.Field("__newindex")) || !IsNil(t.Get(key)):
			m.Set(t, key, value)
			return 0
		}
		m.Charge(2)
		m.chargeKey(key)
		handler := t.meta.Field("__newindex")
		if _, ok := handler.(*Function); ok {
			m.Call(handler, object, key, value)
			return 0
		}
		object = handler
	}
	m.Fail("loop in settable")
	return 0
}

func call(l *lua.LState) int {
	m := of(l)
	handler, ok := m.Metamethod(l.Get(1), "__call").(*Function)
	if !ok {
		m.failType("call", 0, l.Get(1))
	}
	m.Charge(l.GetTop() / 4)
	l.Insert(handler, 1)
	l.Call(l.GetTop()-1, lua.MultRet)
	return l.GetTop()
}

func length(l *lua.LState) int {
	v := l.Get(1)
	if t := plainTable(v); t != nil {
		return result(l, Box(float64(t.Len())))
	}
	if isPacked(v) {
		return result(l, Box(float64(packedLength(v))))
	}
	text, ok := v.(String)
	if !ok {
		of(l).failType("get length of", 0, v)
	}
	return result(l, Box(float64(len(text))))
}

// binary calls the metamethod of either operand, if there is one.
func (m *VM) binary(event string, a, b Value) (Value, bool) {
	handler := m.Metamethod(a, event)
	if IsNil(handler) {
		if handler = m.Metamethod(b, event); IsNil(handler) {
			return nil, false
		}
	}
	value := m.Call(handler, a, b)
	// Compiled code compares the results of arithmetic without a charge.
	m.Charge(textBytes(value) / 8)
	return value, true
}

func (m *VM) arithmetic(event string, a, b Value, op func(a, b float64) float64) Value {
	x, leftOK := m.ToNumber(a)
	y, rightOK := m.ToNumber(b)
	if leftOK && rightOK {
		return Box(op(x, y))
	}
	value, ok := m.binary(event, a, b)
	switch {
	case !ok && leftOK:
		m.failType("perform arithmetic on", 1, b)
	case !ok:
		m.failType("perform arithmetic on", 0, a)
	}
	return value
}

func arithmetic(event string, op func(a, b float64) float64) lua.LGFunction {
	return func(l *lua.LState) int { return result(l, of(l).arithmetic(event, l.Get(1), l.Get(2), op)) }
}

func negate(l *lua.LState) int {
	return result(l, of(l).arithmetic("__unm", l.Get(1), l.Get(1), func(a, _ float64) float64 { return -a }))
}

func modulo(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) }

// PowerSteps is the charge for a power, a logarithm or the like.
const PowerSteps = 10

func power(l *lua.LState) int {
	of(l).Charge(PowerSteps)
	return result(l, of(l).arithmetic("__pow", l.Get(1), l.Get(2), geom.Pow))
}

// concat joins from the right, each run of strings and numbers in one go.
func concat(l *lua.LState) int {
	m, last := of(l), l.GetTop()
	for last > 1 {
		first := last
		for isText(l.Get(first)) && first > 1 && isText(l.Get(first-1)) {
			first--
		}
		if first < last {
			l.Replace(first, m.join(first, last))
			last = first
			continue
		}
		value, ok := m.binary("__concat", l.Get(last-1), l.Get(last))
		if !ok {
			m.failConcat(last)
		}
		last--
		l.Replace(last, value)
	}
	return result(l, l.Get(1))
}

func (m *VM) failConcat(last int) {
	if !isText(m.L.Get(last - 1)) {
		last--
	}
	f, _ := m.caller()
	names, kind := strings.Split(f.site.Operands[0], "\n"), m.L.Get(last).Type()
	if names[last-1] == "" {
		m.Fail("attempt to concatenate a %s value", kind)
	}
	m.Fail("attempt to concatenate %s (a %s value)", names[last-1], kind)
}

func (m *VM) join(first, last int) Value {
	var room [64]byte
	joined := room[:0]
	for i := first; i <= last; i++ {
		if n, ok := m.L.Get(i).(Number); ok {
			m.Charge(numberSteps)
			joined = appendNumber(joined, float64(n))
			continue
		}
		text := m.L.Get(i).(String)
		m.CheckString(len(joined) + len(text))
		joined = append(joined, text...)
	}
	m.AllocateString(len(joined))
	return String(joined)
}

// RawEqual compares two values without metamethods.
func (m *VM) RawEqual(a, b Value) bool {
	m.chargeKey(a)
	return a == b
}

func equal(l *lua.LState) int {
	m, a, b := of(l), l.Get(1), l.Get(2)
	same := m.RawEqual(a, b)
	if !same && IsTable(a) {
		same, _ = m.compareBy("__eq", a, b)
	}
	return result(l, Bool(same))
}

// compareBy calls a metamethod that both values have in common.
func (m *VM) compareBy(event string, a, b Value) (answer, ok bool) {
	handler := m.Metamethod(a, event)
	if a.Type() != b.Type() || IsNil(handler) || !m.RawEqual(handler, m.Metamethod(b, event)) {
		return false, false
	}
	return Truthy(m.Call(handler, a, b)), true
}

// Less reports whether a < b.
func (m *VM) Less(a, b Value) bool {
	switch x := a.(type) {
	case Number:
		if y, ok := b.(Number); ok {
			return x < y
		}
	case String:
		if y, ok := b.(String); ok {
			m.ChargeBytes(min(len(x), len(y)))
			return x < y
		}
	}
	answer, ok := m.compareBy("__lt", a, b)
	if !ok {
		m.failCompare(a.Type().String(), b.Type().String())
	}
	return answer
}

func less(l *lua.LState) int { return result(l, Bool(of(l).Less(l.Get(1), l.Get(2)))) }

func lessEqual(l *lua.LState) int {
	m, a, b := of(l), l.Get(1), l.Get(2)
	if a.Type() != b.Type() {
		m.failCompare(a.Type().String(), b.Type().String())
	}
	if x, ok := a.(Number); ok {
		return result(l, Bool(x <= b.(Number)))
	}
	if answer, ok := m.compareBy("__le", a, b); ok {
		return result(l, Bool(answer))
	}
	return result(l, Bool(!m.Less(b, a)))
}
