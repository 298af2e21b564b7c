package vm

import lua "github.com/yuin/gopher-lua"

// Helper is a function that compiled code calls in place of an instruction.
type Helper uint8

// The helpers, with their arguments.
const (
	Store      Helper = iota // object, key, value
	Length                   // value
	Concat                   // values
	Modulo                   // a, b
	Power                    // a, b
	Equal                    // a, b
	Less                     // a, b
	LessEqual                // a, b
	NewRecord                // shape, a value for each key
	NewOptions               // shape, a value for each key, the function that is about to get it
	NewList                  // items
	Extend                   // table, first index, items
	NewCell                  // value
	GetCell                  // cell
	SetCell                  // cell, value
	Closure                  // a function that has just been made
	Spread                   // values, which it charges for and returns
	LoopBound                // a number of a numeric for
)

// Function returns the helper as a constant that any VM can call.
func (h Helper) Function() Value {
	return helper([...]lua.LGFunction{
		Store: store, Length: length, Concat: concat, Modulo: arithmetic("__mod", modulo), Power: power,
		Equal: equal, Less: less, LessEqual: lessEqual, NewRecord: newRecord, NewList: newList, Extend: extend,
		NewOptions: newOptions, NewCell: newCell, GetCell: getCell, SetCell: setCell, Closure: closure, Spread: spread, LoopBound: loopBound,
	}[h])
}

// Shape describes a table constructor whose keys are all different names.
type Shape struct {
	opaque
	Fields []ShapeField // sorted by key
}

// ShapeField is a key, which argument holds its value, and its line.
type ShapeField struct {
	Key            Value
	Argument, Line int
}

func newRecord(l *lua.LState) int {
	m, fields := of(l), l.Get(1).(*Shape).Fields
	t := m.NewTable(len(fields))
	m.fillRecord(t, fields)
	if m.Places != nil {
		m.notePlace(t, "", 0)
		for _, field := range fields {
			m.notePlace(t, field.Key.String(), field.Line)
		}
	}
	return result(l, t.Value())
}

func (m *VM) fillRecord(t *Table, fields []ShapeField) {
	m.Allocate(len(fields) * EntryBytes)
	for _, field := range fields {
		if value := m.L.Get(field.Argument); !IsNil(value) {
			t.entries = append(t.entries, Entry{field.Key, value})
		}
	}
}

// newOptions makes the table in a call such as npc:move_to(goal, { speed = 3 }).
// A method lets no argument out, so one table can serve every such call.
func newOptions(l *lua.LState) int {
	m := of(l)
	if fn, ok := l.Get(-1).(*Function); !ok || fn.Env != &m.methodMark || m.inMethod {
		return newRecord(l)
	}
	m.options.entries = m.options.entries[:0]
	m.fillRecord(m.options, l.Get(1).(*Shape).Fields)
	return result(l, m.options.Value())
}

// Method is Func for a function that neither keeps an argument nor hands one to
// the script. Only a metamethod of another argument can run inside it.
func (m *VM) Method(name string, fn func(*VM) int) *Function {
	method := m.Func(name, nil)
	method.Env = &m.methodMark
	method.GFunction = func(*lua.LState) int {
		outer := m.inMethod
		m.inMethod = true
		results := fn(m)
		m.inMethod = outer
		return results
	}
	return method
}

func newList(l *lua.LState) int {
	m := of(l)
	t := m.NewTable(0)
	if m.Places != nil {
		m.notePlace(t, "", 0)
	}
	m.fill(t, 1, 1)
	return result(l, t.Value())
}

func extend(l *lua.LState) int {
	of(l).fill(AsTable(l.Get(1)), int(l.Get(2).(Number)), 3)
	return 0
}

// fill stores the arguments from one on under the keys from index on.
func (m *VM) fill(t *Table, index, argument int) {
	t.span = 0
	for top := m.L.GetTop(); argument <= top; argument++ {
		m.SetAt(t, index, m.L.Get(argument))
		index++
	}
	m.SetLen(t, index-1)
}

// cell holds a local that is both captured and assigned. Closures copy every
// other local, so the interpreter never has an open upvalue to lose in an error.
type cell struct {
	opaque
	value  Value
	mark   uint32
	access access
}

func newCell(l *lua.LState) int {
	m, box := of(l), &cell{value: l.Get(1)}
	m.Allocate(cellBytes)
	if m.loading {
		box.access = madeAtLoad
	}
	return result(l, box)
}

func getCell(l *lua.LState) int { return result(l, l.Get(1).(*cell).value) }

func setCell(l *lua.LState) int {
	m, box, value := of(l), l.Get(1).(*cell), l.Get(2)
	if m.frozen(box.access) {
		f, _ := m.caller()
		m.refuseShared(f.site.Changed)
	}
	m.assign(box, value)
	return 0
}

func (m *VM) assign(box *cell, value Value) {
	if box.mark != 0 {
		value = m.Heap.call.noteCell(box, value)
	}
	box.value = value
}

func closure(l *lua.LState) int {
	m, fn := of(l), l.Get(1).(*Function)
	m.admit(fn)
	if m.loading {
		m.noteBirth(fn)
	}
	return 0
}

func spread(l *lua.LState) int {
	of(l).Charge(l.GetTop() / 2)
	return l.GetTop()
}

func loopBound(l *lua.LState) int {
	if _, ok := l.Get(1).(Number); ok {
		return 1
	}
	n, ok := of(l).ToNumber(l.Get(1))
	if !ok {
		of(l).failType("count a 'for' loop with", 0, l.Get(1))
	}
	return result(l, Number(n))
}

// Iterator returns a Go function that holds some texts and a position in them. Each step
// pushes its results, and returns their count and the next position. Its upvalues are
// the texts, and then a cell with the position.
func (m *VM) Iterator(step func(from int) (results, next int), texts ...string) *Function {
	loaded, position := m.loading, &cell{value: Number(0)}
	if loaded {
		position.access = madeAtLoad
	}
	iterator := m.Func("", func(m *VM) int {
		if loaded && !m.loading {
			m.refuseShared("an iterator made at load")
		}
		results, next := step(int(position.value.(Number)))
		m.assign(position, Box(float64(next)))
		return results
	})
	for _, text := range texts {
		iterator.Upvalues = append(iterator.Upvalues, detached(String(text)))
	}
	m.admit(iterator)
	iterator.Upvalues = append(iterator.Upvalues, detached(position))
	return iterator
}
