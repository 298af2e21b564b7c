package vm

import lua "github.com/yuin/gopher-lua"

// What things count as, in bytes.
const (
	TableBytes    = 176
	EntryBytes    = 48
	stringBytes   = 16
	cellBytes     = 40
	functionBytes = 64
	upvalueBytes  = 64  // with a number in it
	iteratorBytes = 768 // a pattern's matcher
)

// scale weighs what a memory holds, and marks it, so that later stores into it go
// through the journal.
type scale struct {
	stamp uint32 // the mark of this walk
	all   bool   // this walk counts what earlier ones have marked
	queue []Value
	bytes int
	// A function has no room for a mark, so its Env serves: one that a handler made
	// points at the first of these, and at the second once a memory holds it.
	freshEnv, keptEnv lua.LTable
	functions         map[*Function]bool // those that this walk has counted
}

// weighAll returns the bytes of a whole memory.
func (s *scale) weighAll(memory *Memory) int {
	s.queue = append(s.queue, memory.root.Value())
	bytes := s.sequence(memory.sequence)
	return bytes + s.walk(true)
}

// weighNew returns the bytes that some objects add to a memory.
func (s *scale) weighNew(objects []Value) int {
	s.queue = append(s.queue, objects...)
	return s.walk(false)
}

func (s *scale) walk(all bool) int {
	s.stamp, s.all, s.bytes = max(s.stamp+1, 1), all, 0
	for len(s.queue) > 0 {
		last := len(s.queue) - 1
		next := s.queue[last]
		s.queue[last], s.queue = nil, s.queue[:last]
		switch v := next.(type) {
		case *cell:
			s.cell(v)
		case *Function:
			s.function(v)
		case *lua.LTable:
			s.table(plainTable(v))
		}
	}
	clear(s.functions)
	return s.bytes
}

// visit marks a table or a cell, and reports whether this walk must count it.
func (s *scale) visit(mark *uint32, a access) bool {
	if a != writable || *mark == s.stamp || !s.all && *mark != 0 {
		return false
	}
	*mark = s.stamp
	return true
}

// add counts a value where it lies.
func (s *scale) add(v *Value, fresh bool) {
	s.bytes += textBytes(*v)
	if isObject(*v) {
		s.queue = append(s.queue, *v)
	} else if fresh {
		*v = unpinned(*v)
	}
}

func (s *scale) cell(box *cell) {
	fresh := box.mark == 0
	if s.visit(&box.mark, box.access) {
		s.bytes += cellBytes
		s.add(&box.value, fresh)
	}
}

func (s *scale) function(fn *Function) {
	switch {
	case fn.Env == &s.freshEnv:
		fn.Env = &s.keptEnv
		for i, upvalue := range fn.Upvalues {
			fn.Upvalues[i] = detached(upvalue.Value())
		}
	case fn.Env != &s.keptEnv || !s.all || s.functions[fn]:
		return
	}
	s.functions[fn] = true
	s.bytes += bytesOf(fn)
	for _, upvalue := range fn.Upvalues {
		s.add(new(upvalue.Value()), false)
	}
}

func (s *scale) table(t *Table) {
	fresh := t.mark == 0
	if !s.visit(&t.mark, t.access) {
		return
	}
	s.bytes += TableBytes + EntryBytes*(len(t.list)+len(t.entries))
	for i := range t.list {
		s.add(&t.list[i], fresh)
	}
	s.entries(t.entries, fresh)
	if t.meta != nil {
		s.queue = append(s.queue, t.meta.Value())
	}
	if t.rare != nil {
		t.rare.dropRemovedKeys()
		s.bytes += 2 * EntryBytes * len(t.rare.objects)
		s.entries(t.rare.objects, fresh)
	}
}

func (s *scale) entries(entries []Entry, fresh bool) {
	for i := range entries {
		s.add(&entries[i].Key, false)
		s.add(&entries[i].Value, fresh)
	}
}

// admit charges for a new function.
func (m *VM) admit(fn *Function) {
	m.Allocate(bytesOf(fn))
	if !m.loading {
		fn.Env = &m.Heap.scale.freshEnv
	}
}

func bytesOf(fn *Function) int {
	if fn.IsG && TagOf(fn) == nil {
		return iteratorBytes + upvalueBytes*len(fn.Upvalues)
	}
	return functionBytes + upvalueBytes*len(fn.Upvalues)
}

func textBytes(v Value) int {
	text, _ := v.(String)
	return len(text)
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
