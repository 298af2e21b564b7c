package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// journal is what one call has done to the tables and cells that its memory held
// before it began. Whatever the call made itself is out of reach once those are
// put back, so it needs no record. Each note comes before its change, which a spent
// budget may then prevent.
type journal struct {
	memory *Memory // nil when there is nothing to undo
	before Memory

	fields   []fieldChange
	metas    []metaChange
	cells    []cellChange
	keyLists []keyListChange
	tags     []tagChange

	// Stores are added up as they happen, so most calls end with no walk at all.
	grown  int
	loose  bool    // what may have been the last link to a table is gone
	stored []Value // objects that are not yet counted
}

type fieldChange struct {
	of       *Table
	key, old Value
	span     int32
}

type metaChange struct{ of, old *Table }

type cellChange struct {
	of  *cell
	old Value
}

// keyListChange holds all of a table's object keys, whose order must come back too.
type keyListChange struct {
	of  *rare
	old []Entry
}

type tagChange struct {
	of  *rare
	old any
}

func (j *journal) untag(t *Table) {
	if t.rare != nil && t.rare.tag != nil {
		j.tags = append(j.tags, tagChange{t.rare, t.rare.tag})
		t.rare.tag = nil
	}
}

// noteField returns the value to store.
func (j *journal) noteField(t *Table, key, old, value Value) Value {
	j.untag(t)
	j.fields = append(j.fields, fieldChange{t, key, old, t.span})
	switch was, is := !IsNil(old), !IsNil(value); {
	case is && !was:
		j.grown += EntryBytes + textBytes(key)
	case was && !is:
		j.grown -= EntryBytes + textBytes(key)
	}
	j.swap(old, value)
	return unpinned(value)
}

// noteObjectKey is noteField for a key that is a table or a function.
func (j *journal) noteObjectKey(t *Table, key, value Value) Value {
	j.untag(t)
	if r := t.extras(); !r.noted {
		r.noted = true
		j.keyLists = append(j.keyLists, keyListChange{r, slices.Clone(r.objects)})
	}
	j.grown += 2 * EntryBytes
	j.swap(key, key)
	j.swap(t.Get(key), value)
	return unpinned(value)
}

func (j *journal) noteMeta(t, meta *Table) {
	j.untag(t)
	j.metas = append(j.metas, metaChange{t, t.meta})
	j.loose = j.loose || t.meta != nil
	if meta != nil {
		j.swap(lua.LNil, meta.Value())
	}
}

func (j *journal) noteCell(box *cell, value Value) Value {
	j.cells = append(j.cells, cellChange{box, box.value})
	j.swap(box.value, value)
	return unpinned(value)
}

// swap counts one value in the place of another.
func (j *journal) swap(old, value Value) {
	j.grown += textBytes(value) - textBytes(old)
	j.loose = j.loose || isObject(old)
	if isObject(value) {
		j.stored = append(j.stored, value)
	}
}

// rewind puts back what the call changed. A table's layout follows from its
// contents, so the old values are enough.
func (j *journal) rewind(m *VM) {
	for _, change := range slices.Backward(j.fields) {
		change.of.span = 0
		m.put(change.of, change.key, change.old)
		change.of.span = change.span
	}
	for _, change := range slices.Backward(j.metas) {
		change.of.meta = change.old
	}
	for _, change := range slices.Backward(j.cells) {
		change.of.value = change.old
	}
	for _, change := range j.keyLists {
		change.of.setKeys(change.old)
	}
	for _, change := range j.tags {
		change.of.tag = change.old
	}
}

func (j *journal) reset() {
	for _, change := range j.keyLists {
		change.of.noted = false
	}
	j.memory, j.before, j.grown, j.loose = nil, Memory{}, 0, false
	empty(&j.fields)
	empty(&j.metas)
	empty(&j.cells)
	empty(&j.keyLists)
	empty(&j.tags)
	empty(&j.stored)
}

// empty readies a list for reuse, unless one heavy call has made it huge.
func empty[T any](list *[]T) {
	const mostKept = 4096
	switch {
	case cap(*list) > mostKept:
		*list = nil
	case len(*list) > 0:
		clear(*list)
		*list = (*list)[:0]
	}
}
