package lua

import (
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// The roots of shared tables. A marker's is its kind, a colon and its id.
const (
	scriptRoot = "script"
	paramsRoot = "params"
)

// Mirrors make reads faster and cost about a kilobyte each.
const (
	mirroredTables = 256 // of the script's, nearest to its root first
	mirroredSize   = 128
)

// catalogue lists a read-only table and then the tables inside it.
type catalogue []*vm.Table

func newCatalogue(root string, t *vm.Table) catalogue {
	tables := vm.Catalogue(root, t)
	for _, t := range tables {
		t.Seal()
	}
	return tables
}

func (c catalogue) find(path uint64) *vm.Table {
	if i := slices.IndexFunc(c, func(t *vm.Table) bool { return t.Origin().Path == path }); i >= 0 {
		return c[i]
	}
	return nil
}

// catalogueScript names the tables that loading made.
func (in *instance) catalogueScript() {
	in.scriptTables = map[uint64]*vm.Table{}
	for i, t := range vm.Catalogue(scriptRoot, in.script, in.m.Globals, in.m.StringMeta) {
		in.scriptTables[t.Origin().Path] = t
		if i < mirroredTables && len(t.List())+len(t.Entries()) <= mirroredSize {
			t.Mirror()
		}
	}
}

// findShared returns the table that a saved memory refers to. Markers can be
// found only during a call, so outside one it reports that it needs a call.
func (b *brain) findShared(origin vm.Origin) (t *vm.Table, needsCall bool) {
	in := b.instance
	switch origin.Root {
	case scriptRoot:
		return in.scriptTables[origin.Path], false
	case paramsRoot:
		if origin == in.params.table.Origin() {
			return in.params.table, false
		}
		in.m.Charge(len(b.params.inner) / 8)
		return b.params.inner.find(origin.Path), false
	}
	kindName, id, _ := strings.Cut(origin.Root, ":")
	for kind := abi.Path; kind <= abi.Post; kind++ {
		if kind.String() != kindName || abi.CheckName(id) != nil {
			continue
		}
		if in.npc == nil {
			return nil, true
		}
		if marker := in.npc.Marker(kind, id); marker != nil {
			whole := vm.AsTable(in.m.Marker(marker))
			tables := catalogue{whole}
			for _, point := range whole.List() {
				tables = append(tables, vm.AsTable(point))
			}
			return tables.find(origin.Path), false
		}
	}
	return nil, false
}
