package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func tableFunctions() functions {
	return functions{
		"concat": concat, "insert": insert, "remove": remove, "sort": sort, "maxn": maxKey,
		"getn": func(m *vm.VM) int { return m.Return(vm.Number(m.TableArg(1).Len())) },
	}
}

func concat(m *vm.VM) int {
	t, separator := m.TableArg(1), ""
	if !vm.IsNil(m.Arg(2)) {
		separator = m.StringArg(2)
	}
	out := builder{m: m}
	for i, last := m.OptionalInt(3, 1), m.OptionalInt(4, t.Len()); i <= last; i++ {
		text, ok := m.ToText(t.At(i))
		if !ok {
			m.Fail("invalid value (%s) at index %d in table for 'concat'", t.At(i).Type(), i)
		}
		if out.add(text); i < last {
			out.add(separator)
		}
	}
	return m.Return(out.finish())
}

func insert(m *vm.VM) int {
	t := m.TableArg(1)
	end := t.Len() + 1
	position := end
	if m.Args() == 3 {
		position = m.IntArg(2)
	} else if m.Args() != 2 {
		m.Fail("wrong number of arguments to 'insert'")
	}
	m.Charge(max(end-position, 0))
	for i := end; i > position; i-- {
		m.SetAt(t, i, t.At(i-1))
	}
	m.SetAt(t, position, m.Arg(m.Args()))
	return 0
}

func remove(m *vm.VM) int {
	t := m.TableArg(1)
	last := t.Len()
	position := m.OptionalInt(2, last)
	if position < 1 || position > last {
		return 0
	}
	m.Charge(last - position)
	removed := t.At(position)
	for i := position; i < last; i++ {
		m.SetAt(t, i, t.At(i+1))
	}
	m.SetAt(t, last, lua.LNil)
	return m.Return(removed)
}

func maxKey(m *vm.VM) int {
	t := m.TableArg(1)
	m.Charge(len(t.Entries()))
	largest := vm.Number(len(t.List()))
	for _, entry := range t.Entries() {
		if key, ok := entry.Key.(vm.Number); ok && key > largest {
			largest = key
		}
	}
	return m.Return(largest)
}

func sort(m *vm.VM) int {
	const itemBytes = 32
	t, less := m.TableArg(1), m.Less
	if order, ok := m.Arg(2).(*vm.Function); ok {
		less = func(a, b vm.Value) bool { return vm.Truthy(m.Call(order, a, b)) }
	} else if !vm.IsNil(m.Arg(2)) {
		m.FailArgType(2, "function")
	}
	m.CheckWritable(t)
	m.Allocate(int(min(int64(t.Len())*itemBytes, 1<<30)))
	items := make([]vm.Value, t.Len())
	for i := range items {
		items[i] = t.At(i + 1)
	}
	mergeSort(items, make([]vm.Value, len(items)/2), func(a, b vm.Value) bool {
		m.Charge(2)
		return less(a, b)
	})
	for i, item := range items {
		m.SetAt(t, i+1, item)
	}
	return 0
}

// mergeSort is stable, and ends whatever less answers. A script sees the order of
// the comparisons, so it must not change with Go's own library.
func mergeSort(items, spare []vm.Value, less func(a, b vm.Value) bool) {
	if len(items) < 2 {
		return
	}
	middle := len(items) / 2
	mergeSort(items[:middle], spare, less)
	mergeSort(items[middle:], spare, less)
	left, right := spare[:copy(spare, items[:middle])], items[middle:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && less(right[0], left[0]) {
			items[i], right = right[0], right[1:]
		} else {
			items[i], left = left[0], left[1:]
		}
	}
}
