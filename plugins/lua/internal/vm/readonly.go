package vm

import "slices"

// Seal makes the table read-only.
func (t *Table) Seal() { t.access = readOnly }

// Shared reports whether the table is, or will be, read-only to handlers.
func (t *Table) Shared() bool { return t.access != writable }

// EverHeld reports whether a memory has held the table at the end of a run.
func (t *Table) EverHeld() bool { return t.held }

// Mirror lets the interpreter read a read-only table's list and names without
// calling out. It costs memory.
func (t *Table) Mirror() {
	for i, item := range t.list {
		t.native.RawSetInt(i+1, item)
	}
	for _, entry := range t.entries {
		if name, ok := entry.Key.(String); ok {
			t.Expose(string(name), entry.Value)
		}
	}
}

// Expose sets a field that only the interpreter's own reads see. It leaves out a
// name so long that reading it must be charged.
func (t *Table) Expose(name string, value Value) {
	if len(name) < bytesPerStep {
		t.native.RawSetString(name, value)
	}
}

// Overwrite changes a string key of a mirrored table, between runs.
func (t *Table) Overwrite(key, value Value) {
	name := key.(String)
	t.Expose(string(name), value)
	switch i, found := t.searchName(name); {
	case found && IsNil(value):
		t.entries = slices.Delete(t.entries, i, i+1)
	case found:
		t.entries[i].Value = value
	case !IsNil(value):
		t.entries = slices.Insert(t.entries, i, Entry{key, value})
	}
}

// Refill makes a catalogued table stand for another of the same shape. It takes
// that one's root, and the values of its entries.
func (t *Table) Refill(root string, values ...Value) {
	t.rare.origin.Root = root
	for i, value := range values {
		t.entries[i].Value = value
	}
}
