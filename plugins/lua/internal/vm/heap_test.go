package vm

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

var roomy = HeapLimits{One: 1 << 30, Shared: 1 << 30}

// newTestVM has the parameters a, which is 1 by default, and b, which is nil.
func newTestVM(limits HeapLimits) *VM {
	m := New(Config{CallDepth: 10, Heap: limits})
	m.Freeze()
	m.Heap.Present(m.NewTable(0), []Value{String("a"), String("b")}, []Value{Number(1), lua.LNil})
	return m
}

func addMemory(m *VM) *Memory { return m.Heap.Add(m.NewTable(0), nil, &Params{}) }

// survey describes all that a script could tell about a memory, and lists its tables.
func survey(root *Table) (text string, tables []*Table) {
	var out strings.Builder
	numbers := map[*Table]int{root: 0}
	tables = []*Table{root}
	show := func(v Value) any {
		t := plainTable(v)
		if t == nil {
			return v
		}
		if _, known := numbers[t]; !known {
			numbers[t] = len(tables)
			tables = append(tables, t)
		}
		return fmt.Sprint("table", numbers[t])
	}
	for i := 0; i < len(tables); i++ {
		t := tables[i]
		fmt.Fprint(&out, "\n#", t.Len())
		for _, item := range t.list {
			fmt.Fprint(&out, " ", show(item))
		}
		for _, entries := range [][]Entry{t.entries, t.extras().objects} {
			for _, entry := range entries {
				fmt.Fprint(&out, " ", show(entry.Key), "=", show(entry.Value))
			}
		}
		if t.meta != nil {
			fmt.Fprint(&out, " meta ", show(t.meta.Value()))
		}
	}
	return out.String(), tables
}

func changeAtRandom(m *VM, random *rand.Rand, tables []*Table) {
	for range random.IntN(12) {
		pick := func() *Table { return tables[random.IntN(len(tables))] }
		keys := []Value{Number(random.IntN(6)), Number(random.IntN(6)), Number(2.5), String("k"), lua.LTrue, pick().Value()}
		values := []Value{lua.LNil, lua.LNil, Number(random.IntN(999)), String("text"), pick().Value()}
		switch random.IntN(20) {
		case 0:
			m.SetMeta(pick(), pick())
		case 1:
			m.SetMeta(pick(), nil)
		case 2:
			m.Heap.Replace(pick())
		case 3, 4, 5:
			holes := m.NewTable(0)
			m.SetAt(holes, 3, lua.LTrue)
			m.SetLen(holes, 3)
			tables = append(tables, holes)
		default:
			m.Set(pick(), keys[random.IntN(len(keys))], values[random.IntN(len(values))])
		}
	}
}

func TestUndoPutsAllBackAndFiguresNeverRunLow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		m := newTestVM(roomy)
		heap, memory := &m.Heap, addMemory(m)
		for range 100 {
			before, tables := survey(memory.root)
			heap.Begin(memory)
			m.Allow(Budget{Instructions: random.Int64N(60), Bytes: 1 << 20})
			failed := m.Run(func() { changeAtRandom(m, random, tables) }) != nil
			if !failed && heap.Commit() != nil {
				t.Fatal("a limit was reached")
			}
			if random.IntN(9) == 0 && !failed {
				heap.Bytes()
			}
			if failed || random.IntN(3) == 0 {
				heap.Undo(memory)
				heap.Undo(memory)
				if after, _ := survey(memory.root); after != before {
					t.Fatalf("before:%s\nafter:%s", before, after)
				}
			}
			truth := heap.scale.weighAll(memory)
			if memory.bytes < truth || memory.unsure == 0 && memory.bytes != truth || heap.bytes != memory.bytes {
				t.Fatalf("counted %d bytes, %d in all, and there are %d", memory.bytes, heap.bytes, truth)
			}
		}
	}
}

func TestUndoTakesOnlyTheLatestCall(t *testing.T) {
	m := newTestVM(roomy)
	first, second := addMemory(m), addMemory(m)
	for _, memory := range []*Memory{first, second} {
		m.Heap.Begin(memory)
		m.SetField(memory.root, "n", Number(1))
		if err := m.Heap.Commit(); err != nil {
			t.Fatal(err)
		}
	}
	m.Heap.Undo(first)
	if IsNil(first.root.Field("n")) || IsNil(second.root.Field("n")) {
		t.Error("a call was undone")
	}
}

// keep makes a call that stores a new table with a string of some length.
func keep(m *VM, memory *Memory, length int) error {
	m.Heap.Begin(memory)
	m.SetField(memory.root, "", m.Record([]Value{String("")}, String(strings.Repeat("x", length))).Value())
	return m.Heap.Commit()
}

func TestPastALimitOnlyGrowthFails(t *testing.T) {
	const overhead = 2 * (TableBytes + EntryBytes)
	for _, lowered := range []HeapLimits{{One: 1000, Shared: 1 << 30}, {One: 1 << 30, Shared: 400, Each: 600}} {
		m := newTestVM(roomy)
		memory := addMemory(m)
		for range 3 { // the figure runs high
			if err := keep(m, memory, 5000); err != nil {
				t.Fatal(err)
			}
		}
		m.Heap.limits = lowered
		for _, step := range []struct{ length, kept int }{
			{5001, 5000}, {5000, 5000}, {3000, 3000}, {3001, 3000}, {0, 0}, {1000 - overhead, 1000 - overhead}, {1001 - overhead, 1000 - overhead},
		} {
			err := keep(m, memory, step.length)
			if (err == nil) != (step.length == step.kept) || m.Heap.Bytes() != overhead+step.kept {
				t.Errorf("%+v, %+v: the error is %v, with %d bytes", lowered, step, err, m.Heap.Bytes())
			}
		}
		m.Heap.Remove(memory)
		if m.Heap.Bytes() != 0 {
			t.Errorf("%d bytes are left over", m.Heap.Bytes())
		}
	}
}

func TestParametersFollowTheMemoryInUse(t *testing.T) {
	m := newTestVM(roomy)
	for _, values := range [][]Value{{Number(2), Number(3)}, {Number(1), lua.LNil}, {lua.LNil, lua.LTrue}, {Number(1), Number(3)}} {
		m.Heap.Read(m.Heap.Add(m.NewTable(0), nil, new(m.Heap.NewParams(values))))
		for i, name := range []string{"a", "b"} {
			if shown := m.Heap.view.table; shown.Field(name) != values[i] || shown.native.RawGetString(name) != values[i] {
				t.Errorf("%v: %s is %v", values, name, shown.Field(name))
			}
		}
	}
}
