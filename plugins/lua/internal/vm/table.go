package vm

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
)

// Table is a Lua table. Its layout, order and cost depend on what it holds and
// not on how it came to hold it, so a restored copy behaves as the original.
type Table struct {
	// native is what the interpreter sees, and must come first. It is empty unless
	// Mirror fills it, so reads fall through to the dispatch metatable.
	native  lua.LTable
	list    []Value // the keys from 1 up to the first nil
	entries []Entry // other numbers, strings and booleans, sorted
	meta    *Table
	rare    *rare
	mark    uint32 // not 0 once an NPC's memory holds the table
	span    int32  // the length, where a constructor left holes
	dropped int32  // entries cut from the front and not yet freed
	access  access
}

// Entry is a key and its value.
type Entry struct{ Key, Value Value }

type access uint8

const (
	writable access = iota
	madeAtLoad
	readOnly
	unpacked // read-only, and standing for a packed value
)

// rare holds what few tables need.
type rare struct {
	objects []Entry // keys that are tables or functions, oldest first
	index   map[Value]int
	dead    int         // removed keys that still have their place
	noted   bool        // the journal has a copy of objects
	packed  Value       // what an unpacked table stands for
	marker  *abi.Marker // what a long path is
	tag     any
	hooks   Hooks
}

// Hooks give a table that Go made the behaviour of an object.
type Hooks struct {
	// Missing answers a read of a key that the table lacks.
	Missing func(key Value) Value
	// Assign takes over writes to a read-only table.
	Assign func(key, value Value)
}

const (
	scanLimit    = 8  // up to here a scan beats a binary search
	keySteps     = 2  // the charge for adding or removing an entry
	movesPerStep = 32 // entries shifted for the price of an instruction
)

// NewTable returns an empty table with room for some fields.
func (m *VM) NewTable(fields int) *Table {
	m.Allocate(TableBytes)
	var t *Table
	switch { // Options and points take one allocation.
	case fields == 0:
		t = &Table{}
	case fields <= 2:
		both := &struct {
			Table
			room [2]Entry
		}{}
		t, both.entries = &both.Table, both.room[:0]
	case fields <= 3:
		both := &struct {
			Table
			room [3]Entry
		}{}
		t, both.entries = &both.Table, both.room[:0]
	default:
		t = &Table{entries: make([]Entry, 0, fields)}
	}
	t.native.Metatable = m.dispatch
	if m.loading {
		t.access = madeAtLoad
	}
	return t
}

// Record returns a table with a value for each key. The keys must be strings, in
// order. It leaves out nil values.
func (m *VM) Record(keys []Value, values ...Value) *Table {
	t := m.NewTable(len(keys))
	m.Allocate(len(keys) * EntryBytes)
	for i, value := range values {
		if !IsNil(value) {
			t.entries = append(t.entries, Entry{keys[i], value})
		}
	}
	return t
}

// Value returns the table as a Lua value.
func (t *Table) Value() Value {
	if t.access == unpacked {
		return t.rare.packed
	}
	return &t.native
}

// AsTable returns the table that a value is, or nil. To tell whether two tables are
// the same, compare their values: a packed one is unpacked anew each time.
func AsTable(v Value) *Table {
	if isPacked(v) {
		return unpack(v)
	}
	return plainTable(v)
}

// plainTable is AsTable, but nil for a packed value.
func plainTable(v Value) *Table {
	native, _ := v.(*lua.LTable)
	// Every table that a script can reach is the first field of a Table.
	return (*Table)(unsafe.Pointer(native))
}

// IsTable reports whether a value is a table.
func IsTable(v Value) bool { return plainTable(v) != nil || isPacked(v) }

func isObject(v Value) bool {
	switch v.(type) {
	case *lua.LTable, *Function, *cell, packedMarker, packedPoint:
		return true
	}
	return false
}

// IsNil reports whether a value is nil.
func IsNil(v Value) bool {
	_, ok := v.(*lua.LNilType)
	return ok
}

// Truthy reports whether a value is neither nil nor false.
func Truthy(v Value) bool {
	if b, ok := v.(Bool); ok {
		return bool(b)
	}
	return !IsNil(v)
}

// Meta returns the metatable, or nil.
func (t *Table) Meta() *Table { return t.meta }

// Seal makes the table read-only.
func (t *Table) Seal() { t.access = readOnly }

// Shared reports whether the table is, or will be, read-only to handlers.
func (t *Table) Shared() bool { return t.access != writable }

// Mirror lets the interpreter read a read-only table's list and names without
// calling out. It costs memory.
func (t *Table) Mirror() {
	for i, item := range t.list {
		t.native.RawSetInt(i+1, item)
	}
	for _, entry := range t.entries {
		if name, ok := entry.Key.(String); ok {
			t.expose(string(name), entry.Value)
		}
	}
}

// expose sets a field that only the interpreter's own reads see. It leaves out a
// name so long that reading it must be charged.
func (t *Table) expose(name string, value Value) {
	if len(name) < bytesPerStep {
		t.native.RawSetString(name, value)
	}
}

// SetHooks sets the table's hooks.
func (t *Table) SetHooks(hooks Hooks) { t.extras().hooks = hooks }

func (t *Table) extras() *rare {
	if t.rare == nil {
		t.rare = &rare{}
	}
	return t.rare
}

// Len returns what the # operator gives.
func (t *Table) Len() int { return max(len(t.list), int(t.span)) }

// List returns the values from 1 up to the first nil. Do not change it.
func (t *Table) List() []Value { return t.list }

// Entries returns the other keys that are numbers, strings or booleans, in order.
func (t *Table) Entries() []Entry { return t.entries }

// ObjectEntries returns the keys that are tables or functions, oldest first. A key that
// was removed may still be there, with a nil value.
func (t *Table) ObjectEntries() []Entry {
	if t.rare == nil {
		return nil
	}
	return t.rare.objects
}

// All yields each key and value, in the order that pairs gives. It is not charged for.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for i, item := range t.list {
			if !yield(Box(float64(i+1)), item) {
				return
			}
		}
		for _, entries := range [...][]Entry{t.entries, t.ObjectEntries()} {
			for _, entry := range entries {
				if !IsNil(entry.Value) && !yield(entry.Key, entry.Value) {
					return
				}
			}
		}
	}
}

// IsRecord reports whether a table is writable, and has nothing but its entries.
func (t *Table) IsRecord() bool {
	return t.Len() == 0 && t.meta == nil && t.rare == nil && t.access == writable
}

// HasObjectKeys reports whether a key is a table or a function.
func (t *Table) HasObjectKeys() bool { return t.rare != nil && len(t.rare.objects) > t.rare.dead }

// Field returns the value of a string key.
func (t *Table) Field(name string) Value {
	if i, found := t.findName(String(name)); found {
		return t.entries[i].Value
	}
	return lua.LNil
}

// At returns the value of a whole-number key.
func (t *Table) At(i int) Value {
	if i >= 1 && i <= len(t.list) {
		return t.list[i-1]
	}
	return t.Get(Number(i))
}

// Get returns a key's value, without metamethods.
func (t *Table) Get(key Value) Value {
	switch k := key.(type) {
	case String:
		return t.Field(string(k))
	case Number:
		if i := t.listIndex(k); i >= 0 && i < len(t.list) {
			return t.list[i]
		}
	case Bool:
	default:
		if t.rare != nil {
			if i, found := t.rare.index[key]; found {
				return t.rare.objects[i].Value
			}
		}
		return lua.LNil
	}
	if i, found := t.search(key); found {
		return t.entries[i].Value
	}
	return lua.LNil
}

// listIndex returns the place of a key in the list or just after it, or -1.
func (t *Table) listIndex(key Number) int {
	if key >= 1 && key <= Number(len(t.list)+1) && Number(int(key)) == key {
		return int(key) - 1
	}
	return -1
}

// findName returns the place of a string key. On a miss in a short table the place means nothing.
func (t *Table) findName(name String) (int, bool) {
	if len(t.entries) > scanLimit {
		return t.searchName(name)
	}
	for i := range t.entries {
		if key, ok := t.entries[i].Key.(String); ok && key == name {
			return i, true
		}
	}
	return 0, false
}

// searchName is search for a string key.
func (t *Table) searchName(name String) (int, bool) {
	return slices.BinarySearchFunc(t.entries, name, func(e Entry, name String) int {
		if key, ok := e.Key.(String); ok {
			return strings.Compare(string(key), string(name))
		}
		return rank(e.Key) - stringRank
	})
}

func (t *Table) search(key Value) (int, bool) {
	return slices.BinarySearchFunc(t.entries, key, func(e Entry, key Value) int { return compareKeys(e.Key, key) })
}

func sortedKeys[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }
