package vm

import "slices"

// view is what a script sees of the NPC at hand. One npc object and one table of
// parameters serve every NPC, because a table that the interpreter reads directly
// takes a kilobyte.
type view struct {
	object, table  *Table
	keys, defaults []Value
	root           *Table  // the memory that object shows
	params         *Params // the values that table shows
}

// Params is how some NPCs' parameters differ from the defaults.
type Params struct{ overrides []override }

type override struct {
	index int
	value Value
}

// Overrides returns how many parameters differ.
func (p *Params) Overrides() int { return len(p.overrides) }

// Present makes an object's fields memory and params follow the memory in use, and
// returns the table of parameters. Its keys are strings, in order.
func (h *Heap) Present(object *Table, keys, defaults []Value) *Table {
	table := h.m.Record(keys, defaults...)
	table.Seal()
	table.Mirror()
	object.expose("params", table.Value())
	h.view = view{object: object, table: table, keys: keys, defaults: defaults, params: &Params{}}
	return table
}

// NewParams takes a value for each key that Present was given.
func (h *Heap) NewParams(values []Value) Params {
	var params Params
	for i, value := range values {
		if value != h.view.defaults[i] {
			params.overrides = append(params.overrides, override{i, value})
		}
	}
	return params
}

func (v *view) show(memory *Memory) {
	if v.root != memory.root {
		v.root = memory.root
		v.object.expose("memory", v.root.Value())
	}
	if v.params == memory.params {
		return
	}
	byIndex := func(o override, index int) int { return o.index - index }
	for _, old := range v.params.overrides {
		if _, again := slices.BinarySearchFunc(memory.params.overrides, old.index, byIndex); !again {
			v.set(old.index, v.defaults[old.index])
		}
	}
	for _, o := range memory.params.overrides {
		v.set(o.index, o.value)
	}
	v.params = memory.params
}

func (v *view) set(index int, value Value) {
	t, name := v.table, v.keys[index].(String)
	t.expose(string(name), value)
	switch i, found := t.searchName(name); {
	case found && IsNil(value):
		t.entries = slices.Delete(t.entries, i, i+1)
	case found:
		t.entries[i].Value = value
	case !IsNil(value):
		t.entries = slices.Insert(t.entries, i, Entry{v.keys[index], value})
	}
}
