package memory

import (
	"encoding/binary"
	"hash/fnv"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// The roots that have a catalogue. A marker's root is its kind, a colon and its id.
const (
	ScriptRoot = "script"
	NPCRoot    = "npc"
	ParamsRoot = "params"
)

var catalogued = [...]string{ScriptRoot, NPCRoot, ParamsRoot}

// Catalogue lists the constants that can be reached from some read-only tables.
type Catalogue struct {
	m       *vm.VM
	root    string
	entries []*entry // nearest first
	byValue map[vm.Value]*entry
	byPath  map[address]*entry
	clashes map[address]uint64 // for each path that was taken, where its latest clash went

	// These are made when a memory first needs them.
	hasher         *hasher
	byName, byTail map[address][]*entry
	byContents     map[address][]*entry
	census         Census
	latest         *arrivals // the latest answer of since
}

// address keeps the hashes of functions apart from those of tables.
type address struct {
	hash       uint64
	isFunction bool
}

// entry is one constant, and the first way that was found to it.
type entry struct {
	of     *Catalogue
	value  vm.Value
	order  int
	parent *entry // nil for a variable
	step   string // the key or the variable
	listed bool   // the step is only a place in a list
	path   uint64

	name, tail, contents uint64
	twin                 int
	bytes                int // of a copy; unless weighed is set, at least that
	weighed              bool
}

// NewCatalogue lists the constants under some tables.
func NewCatalogue(m *vm.VM, root string, starts ...*vm.Table) *Catalogue {
	c := &Catalogue{
		m: m, root: root,
		byValue: map[vm.Value]*entry{}, byPath: map[address]*entry{}, clashes: map[address]uint64{},
	}
	for i, start := range starts {
		c.reach(entry{value: start.Value()}, uint64(i))
	}
	for i := 0; i < len(c.entries); i++ {
		if fn, ok := c.entries[i].value.(*vm.Function); ok {
			c.reachFromFunction(fn)
		} else {
			c.reachFromTable(c.entries[i])
		}
	}
	return c
}

// Tables returns the tables among the constants, nearest first.
func (c *Catalogue) Tables() (tables []*vm.Table) {
	for _, e := range c.entries {
		if t := vm.AsTable(e.value); t != nil {
			tables = append(tables, t)
		}
	}
	return tables
}

func isFunction(v vm.Value) bool {
	_, ok := v.(*vm.Function)
	return ok
}

func (c *Catalogue) isNew(v vm.Value) bool {
	return (vm.IsTable(v) || isFunction(v)) && c.byValue[v] == nil
}

func (c *Catalogue) reach(way entry, parentPath uint64) {
	if !c.isNew(way.value) {
		return
	}
	e := new(way)
	at := c.free(e.at(pathOf(parentPath, e.step)))
	e.of, e.order, e.path = c, len(c.entries), at.hash
	c.entries = append(c.entries, e)
	c.byValue[e.value], c.byPath[at] = e, e
}

func (e *entry) at(hash uint64) address { return address{hash, isFunction(e.value)} }

// pathOf must never change, since saves hold its results.
func pathOf(parent uint64, step string) uint64 {
	hash := fnv.New64a()
	hash.Write(binary.LittleEndian.AppendUint64(nil, parent))
	hash.Write([]byte(step))
	return hash.Sum64()
}

// free tells apart constants with the same path, such as two locals of one name.
func (c *Catalogue) free(wanted address) address {
	if c.byPath[wanted] == nil {
		return wanted
	}
	at := address{max(wanted.hash, c.clashes[wanted]), wanted.isFunction}
	for c.byPath[at] != nil {
		at.hash++
	}
	c.clashes[wanted] = at.hash
	return at
}

func (c *Catalogue) reachFromFunction(fn *vm.Function) {
	for name, value := range vm.Captured(fn) {
		if c.isNew(value) {
			c.reach(entry{value: value, step: vm.InfoOf(fn).Module + ":" + name}, 0)
		}
	}
}

func (c *Catalogue) reachFromTable(parent *entry) {
	t := vm.AsTable(parent.value)
	reach := func(v vm.Value, step string, listed bool) {
		c.reach(entry{value: v, parent: parent, step: step, listed: listed}, parent.path)
	}
	for i, item := range t.List() {
		if c.isNew(item) {
			reach(item, vm.FormatNumber(float64(i+1)), true)
		}
	}
	for _, field := range t.Entries() {
		if c.isNew(field.Value) {
			reach(field.Value, vm.KeyText(field.Key), false)
		}
	}
	for _, field := range t.ObjectEntries() {
		reach(field.Key, "(key)", true)
		reach(field.Value, "(value)", true)
	}
	if t.Meta() != nil {
		reach(t.Meta().Value(), "(metatable)", false)
	}
}

// inList reports whether the way to the constant passes through a list.
func (e *entry) inList() bool {
	for ; e != nil; e = e.parent {
		if e.listed {
			return true
		}
	}
	return false
}

// copyBytes returns about what a copy would count as in a memory, or any figure above
// most if it is more.
func (e *entry) copyBytes(most int) int {
	switch {
	case e.of.root == NPCRoot: // it never goes
		return most + 1
	case e.weighed || e.bytes > most:
		return e.bytes
	}
	e.bytes = 0
	queue, seen := []vm.Value{e.value}, map[vm.Value]bool{e.value: true}
	add := func(v vm.Value) {
		text, _ := v.(vm.String)
		e.bytes += len(text)
		if e.of.byValue[v] != nil && !seen[v] {
			seen[v] = true
			queue = append(queue, v)
		}
	}
	for i := 0; i < len(queue); i++ {
		e.bytes += vm.TableBytes
		t := vm.AsTable(queue[i])
		if t == nil {
			continue
		}
		if t.Meta() != nil {
			add(t.Meta().Value())
		}
		for key, value := range t.All() {
			e.bytes += vm.EntryBytes
			add(key)
			add(value)
			if e.bytes > most {
				return e.bytes
			}
		}
	}
	e.weighed = true
	return e.bytes
}
