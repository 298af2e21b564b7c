package lua

import (
	"github.com/npchost/npchost/plugins/lua/internal/memory"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Mirrors make reads faster and cost about a kilobyte each.
const (
	mirroredTables = 256 // of the script's, nearest to its root first
	mirroredSize   = 128
)

// catalogueScript lists what loading made, and mirrors the tables that are read most.
func (in *instance) catalogueScript() {
	in.constants = memory.NewCatalogue(in.m, memory.ScriptRoot, in.script, in.m.Globals, in.m.StringMeta)
	tables := in.constants.Tables()
	for _, t := range tables[:min(len(tables), mirroredTables)] {
		if len(t.List())+len(t.Entries()) <= mirroredSize {
			t.Mirror()
		}
	}
}

// catalogue returns the constants under a root, or nil. The brain's memory must be the
// one in use, since its parameters are among them.
// cataloguesOf serves until the next call. It shows a brain's parameters only if its memory holds a constant.
func (in *instance) cataloguesOf(b *brain) memory.Catalogues {
	if in.savedBrain = b; in.catalogues == nil {
		in.catalogues = func(root string) *memory.Catalogue {
			in.m.Heap.Read(in.savedBrain.memory)
			return in.savedBrain.catalogue(root)
		}
	}
	return in.catalogues
}

func (b *brain) catalogue(root string) *memory.Catalogue {
	in := b.instance
	switch root {
	case memory.ScriptRoot:
		return in.constants
	case memory.NPCRoot:
		if in.methods == nil {
			in.methods = memory.NewCatalogue(in.m, root, in.object)
		}
		return in.methods
	case memory.ParamsRoot:
		if b.params.constants == nil {
			b.params.constants = memory.NewCatalogue(in.m, root, in.params.table)
		}
		return b.params.constants
	}
	return nil
}

// find returns the constant that a saved memory refers to, or nil. Markers can be
// found only during a call, so outside one it returns a read-only stand-in.
func (b *brain) find(wanted *memory.Wanted) (found vm.Value, standsIn bool) {
	in := b.instance
	if catalogue := b.catalogue(wanted.Root); catalogue != nil {
		return catalogue.Find(wanted), false
	}
	kind, id, isMarker := wanted.Marker()
	switch {
	case !isMarker:
		return nil, false
	case in.npc != nil:
		return memory.FindInMarker(in.m, in.npc.Marker(kind, id), wanted), false
	}
	standIn := wanted.Copy
	if standIn == nil {
		standIn = in.m.NewTable(0)
	}
	standIn.Seal()
	return standIn.Value(), true
}
