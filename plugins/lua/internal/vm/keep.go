package vm

import lua "github.com/yuin/gopher-lua"

// keeper follows how NPCs' memories grow. Stores into a marked table are added
// up as they happen, so most calls end with no walk at all.
type keeper struct {
	grown   int
	freed   int     // what the latest store took off grown, before it was made
	loose   bool    // something that may have been the last link to a table is gone
	pending []Value // stored, and not yet counted
	emptied []*rare // tables that lost their last object key in this run
	stamp   uint32
	// A function has no room for a mark, so its Env serves: one that a handler made
	// points at the first of these, and at the second once a memory holds it.
	freshEnv, keptEnv lua.LTable
}

// admit charges for a new function.
func (m *VM) admit(fn *Function) {
	if m.Allocate(bytesOf(fn)); !m.loading {
		fn.Env = &m.freshEnv
	}
}

func bytesOf(fn *Function) int {
	if fn.IsG {
		return iteratorBytes + upvalueBytes*len(fn.Upvalues)
	}
	return functionBytes + upvalueBytes*len(fn.Upvalues)
}

// account notes a store that is about to be made into a table that a memory holds.
func (m *VM) account(key, old, value Value) Value {
	before := m.grown
	switch was, is := !IsNil(old), !IsNil(value); {
	case rank(key) == objectRank:
		m.grown += 2 * entryBytes
		m.loose = true
		m.replace(lua.LNil, key)
	case is && !was:
		m.grown += entryBytes + textBytes(key)
	case was && !is:
		m.grown -= entryBytes + textBytes(key)
	}
	m.replace(old, value)
	m.freed = max(before-m.grown, 0)
	return unpinned(value)
}

// doubtLastStore keeps the count from falling below the truth when a run is cut
// short, which may be between a store's account and the store.
func (m *VM) doubtLastStore() { m.grown, m.freed, m.loose = m.grown+m.freed, 0, true }

func (m *VM) replace(old, value Value) {
	m.grown += textBytes(value) - textBytes(old)
	m.loose = m.loose || isObject(old)
	if isObject(value) {
		m.pending = append(m.pending, value)
	}
}

// unpinned copies a number out of the block that the interpreter made it in,
// which it would otherwise keep alive.
func unpinned(v Value) Value {
	if n, ok := v.(Number); ok && n != 0 {
		return Box(float64(n))
	}
	return v
}

// detached returns an upvalue that, unlike the interpreter's own, does not keep
// the interpreter's registers alive.
func detached(v Value) *lua.Upvalue {
	upvalue := &lua.Upvalue{}
	upvalue.SetValue(unpinned(v))
	return upvalue
}

func isObject(v Value) bool {
	switch v.(type) {
	case *lua.LTable, *Function, *cell:
		return true
	}
	return false
}

func textBytes(v Value) int {
	text, _ := v.(String)
	return len(text)
}

// Growth returns how much the memory that the last run wrote to has grown. If
// loose is true the figure may be too high, and Measure gives the truth.
func (m *VM) Growth() (bytes int, loose bool) {
	m.forgetRemovedKeys()
	bytes, loose = m.grown, m.loose
	if len(m.pending) > 0 {
		bytes += m.weigh(false)
		loose = true // it may have been stored and removed again
	}
	m.grown, m.freed, m.loose = 0, 0, false
	return bytes, loose
}

// forgetRemovedKeys drops what a save would leave out, which would otherwise go
// on taking bytes and steps in an unbroken run only.
func (m *VM) forgetRemovedKeys() {
	for _, r := range m.emptied {
		if r.dead == len(r.objects) {
			r.objects, r.index, r.dead = nil, nil, 0
		}
	}
	m.emptied = nil
}

// Adopt notes that a table has taken the place of a whole memory.
func (m *VM) Adopt(memory *Table) { m.replace(memory.Value(), memory.Value()) }

// Measure returns the bytes that a memory holds, and follows it from now on.
func (m *VM) Measure(memory *Table) int {
	m.pending = append(m.pending, memory.Value())
	return m.weigh(true)
}

// weigh empties pending. Unless all is set it skips what is marked already.
func (m *VM) weigh(all bool) (bytes int) {
	m.stamp = max(m.stamp+1, 1)
	visit := func(mark *uint32, a access) bool {
		if a != writable || *mark == m.stamp || !all && *mark != 0 {
			return false
		}
		*mark = m.stamp
		return true
	}
	add := func(v Value) {
		if bytes += textBytes(v); isObject(v) {
			m.pending = append(m.pending, v)
		}
	}
	functions := map[*Function]bool{}
	for len(m.pending) > 0 {
		last := len(m.pending) - 1
		next := m.pending[last]
		m.pending[last], m.pending = nil, m.pending[:last]
		switch v := next.(type) {
		case *cell:
			if visit(&v.mark, v.access) {
				bytes, v.value = bytes+cellBytes, unpinned(v.value)
				add(v.value)
			}
		case *Function:
			if m.visitFunction(v, all, functions) {
				bytes += bytesOf(v)
				for _, upvalue := range v.Upvalues {
					add(upvalue.Value())
				}
			}
		default:
			t := AsTable(v)
			t.held = true
			if fresh := t.mark == 0; visit(&t.mark, t.access) {
				own := t.weigh(fresh, add) // add changes bytes too
				bytes += own
			}
		}
	}
	return bytes
}

// visitFunction marks a function, and reports whether this walk must count it.
func (m *VM) visitFunction(fn *Function, all bool, seen map[*Function]bool) bool {
	switch {
	case fn.Env == &m.freshEnv:
		fn.Env = &m.keptEnv
		for i, upvalue := range fn.Upvalues {
			fn.Upvalues[i] = detached(upvalue.Value())
		}
	case fn.Env != &m.keptEnv || !all || seen[fn]:
		return false
	}
	seen[fn] = true
	return true
}

// weigh returns the table's own bytes and passes on all that it holds.
func (t *Table) weigh(unpin bool, add func(Value)) int {
	for i, item := range t.list {
		if add(item); unpin {
			t.list[i] = unpinned(item)
		}
	}
	for i, entry := range t.entries {
		add(entry.Key)
		if add(entry.Value); unpin {
			t.entries[i].Value = unpinned(entry.Value)
		}
	}
	if t.meta != nil {
		add(t.meta.Value())
	}
	count := len(t.list) + len(t.entries)
	if t.rare != nil {
		count += 2 * len(t.rare.objects)
		for _, entry := range t.rare.objects {
			add(entry.Key)
			add(entry.Value)
		}
	}
	return tableBytes + entryBytes*count
}
