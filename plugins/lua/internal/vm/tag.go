package vm

import lua "github.com/yuin/gopher-lua"

// A tag is Go's note on a value in a memory, which no script sees.
type functionTag struct {
	opaque
	tag any
}

// SetTag tags a table that no memory holds yet. Changing the table, or making it
// the memory itself, removes the tag.
func (t *Table) SetTag(tag any) { t.extras().tag = tag }

// StandIn returns a tagged function that only raises an error.
func (m *VM) StandIn(tag any, message string) *Function {
	fn := m.Func("", func(m *VM) int {
		m.Fail("%s", message)
		return 0
	})
	fn.Upvalues = []*lua.Upvalue{detached(&functionTag{tag: tag})}
	m.admit(fn)
	return fn
}

// TagOf returns the tag of a table or a function, or nil.
func TagOf(v Value) any {
	if fn, ok := v.(*Function); ok && len(fn.Upvalues) == 1 {
		if tagged, ok := fn.Upvalues[0].Value().(*functionTag); ok {
			return tagged.tag
		}
	}
	if t := plainTable(v); t != nil && t.rare != nil {
		return t.rare.tag
	}
	return nil
}
