package lua

import (
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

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
	mirroredUsers  = 8 // NPCs that share one set of parameters
)

// shared holds the read-only tables that NPCs have in common.
type shared struct {
	scriptTables map[uint64]*vm.Table
	paramSets    map[*abi.Params]*paramSet
	markers      map[*abi.Marker]catalogue
	paramKeys    []vm.Value
	paramHooks   vm.Hooks
}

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

type paramSet struct {
	params *abi.Params
	tables catalogue
	users  int
}

func (in *instance) catalogueScript() {
	in.shared = shared{
		scriptTables: map[uint64]*vm.Table{}, paramSets: map[*abi.Params]*paramSet{}, markers: map[*abi.Marker]catalogue{},
	}
	for i, t := range vm.Catalogue(scriptRoot, in.script, in.m.Globals, in.m.StringMeta) {
		in.scriptTables[t.Origin().Path] = t
		if i < mirroredTables && len(t.List())+len(t.Entries()) <= mirroredSize {
			t.Mirror()
		}
	}
	for _, param := range in.manifest.Params {
		in.paramKeys = append(in.paramKeys, vm.String(param.Name))
	}
	in.paramHooks = vm.Hooks{Missing: in.missingParam}
}

// useParams returns the table for some parameters. Call dropParams afterwards.
func (in *instance) useParams(params *abi.Params) *paramSet {
	set := in.paramSets[params]
	if set == nil {
		values := make([]vm.Value, len(in.paramKeys))
		for i := range values {
			values[i] = fromData(in.m, params.At(i))
		}
		t := in.m.Record(in.paramKeys, values...)
		t.SetHooks(in.paramHooks)
		set = &paramSet{params: params, tables: newCatalogue(paramsRoot, t)}
		in.paramSets[params] = set
	}
	if set.users++; set.users == mirroredUsers {
		set.tables[0].Mirror()
	}
	return set
}

func (in *instance) dropParams(set *paramSet) {
	if set.users--; set.users == 0 {
		delete(in.paramSets, set.params)
	}
}

func (in *instance) missingParam(key vm.Value) vm.Value {
	name, _ := key.(vm.String)
	_, declared := slices.BinarySearchFunc(in.manifest.Params, string(name), func(p abi.Param, name string) int {
		return strings.Compare(p.Name, name)
	})
	if !declared {
		var known []string
		for _, param := range in.manifest.Params {
			known = append(known, param.Name)
		}
		in.m.Fail("npc.params%s is not declared in params%s", vm.KeyText(key), in.m.DidYouMean(string(name), known))
	}
	return glua.LNil
}

// marker returns the tables of a marker, or nil. Making them is free, or a call
// would cost more just after a restore than in an unbroken run.
func (in *instance) marker(marker *abi.Marker) catalogue {
	if marker == nil {
		return nil
	}
	tables := in.markers[marker]
	if tables == nil {
		in.m.Uncharged(func() { tables = newCatalogue(marker.Kind.String()+":"+marker.ID, newMarker(in.m, marker)) })
		in.markers[marker] = tables
	}
	return tables
}

func newMarker(m *vm.VM, marker *abi.Marker) *vm.Table {
	if marker.Kind == abi.Path || len(marker.Points) == 0 {
		path := m.NewTable(0)
		for _, point := range marker.Points {
			m.Append(path, newPoint(m, point).Value())
		}
		return path
	}
	place := newPoint(m, marker.Points[0])
	if marker.Kind == abi.Zone {
		m.SetField(place, "radius", vm.Number(marker.Radius))
	} else {
		m.SetField(place, "facing", vm.Number(marker.Facing))
	}
	return place
}

// findShared returns the table that a saved memory refers to. Markers can be
// found only during a call, so outside one it reports that it needs a call.
func (b *brain) findShared(origin vm.Origin) (t *vm.Table, needsCall bool) {
	in := b.instance
	switch origin.Root {
	case scriptRoot:
		return in.scriptTables[origin.Path], false
	case paramsRoot:
		in.m.Charge(len(b.params.tables) / 8)
		return b.params.tables.find(origin.Path), false
	}
	kindName, id, _ := strings.Cut(origin.Root, ":")
	for kind := abi.Path; kind <= abi.Post; kind++ {
		if kind.String() != kindName || abi.CheckName(id) != nil {
			continue
		}
		if in.npc == nil {
			return nil, true
		}
		return in.marker(in.npc.Marker(kind, id)).find(origin.Path), false
	}
	return nil, false
}
