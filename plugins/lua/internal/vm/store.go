package vm

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Field names one field of a table. The name "" stands for the table itself.
type Field struct {
	Table *Table
	Name  string
}

// maxNotes bounds the stores that [VM.Places] learns of, which are not charged
// for. A manifest needs far fewer.
const maxNotes = 50_000

func (m *VM) notePlace(t *Table, name string, line int) {
	if m.notes++; m.notes <= maxNotes {
		place := m.Where()
		if line > 0 {
			place.Line = line
		}
		if m.libraries[place.File] {
			if at, found := m.authorsLine(); found {
				place = at.Place
			}
		}
		m.Places[Field{t, name}] = place
	}
}

func (m *VM) frozen(a access) bool { return a >= readOnly || a == madeAtLoad && !m.loading }

// CheckWritable refuses a change to a table that all NPCs share.
func (m *VM) CheckWritable(t *Table) {
	if !m.frozen(t.access) {
		return
	}
	name := "this table"
	if frame, ok := m.caller(); ok && frame.site.Changed != "" {
		name = frame.site.Changed
	}
	if t.access >= readOnly {
		m.Fail("cannot change %s: it is read-only; keep a copy in npc.memory", name)
	}
	m.refuseShared(name)
}

func (m *VM) refuseShared(name string) {
	m.Fail("cannot change %s in a handler: all NPCs would share it and a save would lose it; keep it in npc.memory, "+
		"or in a local of the handler", name)
}

// SetMeta sets or removes a metatable.
func (m *VM) SetMeta(t, meta *Table) {
	m.CheckWritable(t)
	if t.mark != 0 {
		m.Heap.call.noteMeta(t, meta)
	}
	t.meta = meta
}

// SetField is Set for a string key.
func (m *VM) SetField(t *Table, name string, value Value) { m.Set(t, String(name), value) }

// Append is Set for the key after the list's last.
func (m *VM) Append(t *Table, value Value) { m.SetAt(t, len(t.list)+1, value) }

// SetAt is Set for a whole-number key.
func (m *VM) SetAt(t *Table, i int, value Value) {
	if i < 1 || i > len(t.list)+1 || t.mark != 0 || t.span != 0 {
		m.Set(t, Box(float64(i)), value)
		return
	}
	m.CheckWritable(t)
	m.setItem(t, i-1, value)
}

// Set stores a value, without metamethods.
func (m *VM) Set(t *Table, key, value Value) {
	m.CheckWritable(t)
	switch k := key.(type) {
	case String:
		m.setName(t, k, key, value)
		return
	case Number:
		if math.IsNaN(float64(k)) {
			m.Fail("table index is NaN")
		}
	case Bool:
	case *lua.LNilType:
		m.Fail("table index is nil")
	default:
		if t.mark != 0 {
			value = m.Heap.call.noteObjectKey(t, key, value)
		}
		m.setObject(t.extras(), key, value)
		return
	}
	if t.mark != 0 {
		value = m.Heap.call.noteField(t, key, t.Get(key), value)
	}
	m.put(t, key, value)
}

// put stores under a number, a string or a boolean, with no check and no note.
func (m *VM) put(t *Table, key, value Value) {
	if n, ok := key.(Number); ok {
		m.setNumber(t, n, value)
	} else {
		m.setEntry(t, key, value)
	}
}

// setName takes the key in both forms, since boxing it again would allocate.
func (m *VM) setName(t *Table, name String, key, value Value) {
	m.ChargeBytes(len(name))
	if m.Places != nil {
		m.notePlace(t, string(name), 0)
	}
	old := lua.LNil
	i, found := t.findName(name)
	if found {
		old = t.entries[i].Value
	} else if len(t.entries) <= scanLimit {
		i, _ = t.searchName(name)
	}
	if t.mark != 0 {
		value = m.Heap.call.noteField(t, key, old, value)
	}
	m.setEntryAt(t, i, found, key, value)
}

func (m *VM) chargeKey(key Value) {
	if name, ok := key.(String); ok && len(name) >= bytesPerStep {
		m.ChargeBytes(len(name))
	}
}

func (m *VM) setNumber(t *Table, key Number, value Value) {
	if i := t.listIndex(key); i >= 0 {
		m.setItem(t, i, value)
	} else {
		m.setEntry(t, key+0, value) // adding 0 turns -0 into 0
	}
	if t.span != 0 {
		m.SetLen(t, int(t.span))
	}
}

// SetLen makes a table with holes as long as its constructor was, as Lua does,
// if that is still a length that Lua allows: an item with a nil after it.
func (m *VM) SetLen(t *Table, n int) {
	t.span = 0
	if n <= len(t.list) || n > math.MaxInt32/2 || IsNil(t.At(n)) {
		return
	}
	for !IsNil(t.At(n + 1)) {
		m.Charge(1)
		n++
	}
	t.span = int32(n)
}

func (m *VM) setItem(t *Table, i int, value Value) {
	switch {
	case IsNil(value):
		if i < len(t.list) {
			m.cutList(t, i)
		}
	case i < len(t.list):
		t.list[i] = value
	default:
		m.Allocate(EntryBytes)
		t.list = append(t.list, value)
		joined := 0
		for ; joined < len(t.entries) && t.entries[joined].Key == Number(len(t.list)+1); joined++ {
			t.list = append(t.list, t.entries[joined].Value)
		}
		if joined > 0 {
			t.dropFront(joined)
			m.Charge(joined) // last, since a table must be whole to be put back
		}
	}
}

// cutList removes an item. Those after it become entries.
func (m *VM) cutList(t *Table, i int) {
	if tail := t.list[i+1:]; len(tail) > 0 {
		m.Charge(2*len(tail) + len(t.entries)/4)
		entries := make([]Entry, len(tail), len(tail)+len(t.entries))
		for j, value := range tail {
			entries[j] = Entry{Number(i + j + 2), value}
		}
		entries = append(entries, t.entries...)
		clear(t.entries)
		t.entries, t.dropped = entries, 0
	}
	clear(t.list[i:])
	if t.list = t.list[:i]; cap(t.list) > 3*i+4 {
		t.list = append([]Value(nil), t.list...)
	}
}

func (m *VM) setEntry(t *Table, key, value Value) {
	i, found := t.search(key)
	m.setEntryAt(t, i, found, key, value)
}

// setEntryAt stores a key at the place where it is, or belongs.
func (m *VM) setEntryAt(t *Table, i int, found bool, key, value Value) {
	switch {
	case found && !IsNil(value):
		t.entries[i].Value = value
	case found && i == 0 && len(t.entries) > scanLimit:
		m.Charge(keySteps)
		t.dropFront(1)
	case found:
		m.Charge(keySteps + (len(t.entries)-i)/movesPerStep)
		t.entries = slices.Delete(t.entries, i, i+1)
		t.shrink()
	case !IsNil(value):
		m.Allocate(EntryBytes)
		m.Charge(keySteps + (len(t.entries)-i)/movesPerStep)
		if cap(t.entries) == 0 { // few tables stop at one
			t.entries, t.dropped = make([]Entry, 0, 2), 0
		}
		old := t.entries
		if t.entries = slices.Insert(old, i, Entry{key, value}); cap(old) == len(old) {
			clear(old) // it may be part of the table's own allocation
			t.dropped = 0
		}
	}
}

// dropFront removes the first entries without moving the rest, as a queue needs.
func (t *Table) dropFront(n int) {
	clear(t.entries[:n])
	t.entries = t.entries[n:]
	t.dropped += int32(n)
	t.shrink()
}

func (t *Table) shrink() {
	if cap(t.entries)+int(t.dropped) > 3*len(t.entries)+4 {
		t.entries, t.dropped = append([]Entry(nil), t.entries...), 0
	}
}

// setObject keeps a removed key in its place until a new key comes or the call ends,
// so that a traversal can go on from it.
func (m *VM) setObject(r *rare, key, value Value) {
	if i, found := r.index[key]; found {
		if IsNil(r.objects[i].Value) {
			r.dead--
		}
		r.objects[i].Value = value
		if IsNil(value) {
			r.dead++
			m.removedKey = true
		}
		return
	}
	if IsNil(value) {
		return
	}
	m.Allocate(2 * EntryBytes)
	if r.dead > 0 && 2*r.dead >= len(r.objects) {
		m.Charge(8 * m.mendLoops())
		r.dropRemovedKeys()
	}
	if r.index == nil {
		r.index = map[Value]int{}
	}
	r.index[key] = len(r.objects)
	r.objects = append(r.objects, Entry{key, value})
}

// dropRemovedKeys drops what a save would leave out, which would otherwise go on
// taking bytes and steps in an unbroken run only.
func (r *rare) dropRemovedKeys() {
	if r.dead > 0 {
		r.setKeys(r.objects)
	}
}

func (r *rare) setKeys(entries []Entry) {
	r.objects, r.index, r.dead = nil, map[Value]int{}, 0
	for _, entry := range entries {
		if !IsNil(entry.Value) {
			r.index[entry.Key] = len(r.objects)
			r.objects = append(r.objects, entry)
		}
	}
}
