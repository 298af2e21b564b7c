package lua

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// npchost.extend is builtin/lib/extend.lua. This file gives each extension timers and watches of its
// own: its handlers get another npc, which puts the extension's label before their names.

// layer is one call of npchost.extend.
type layer struct {
	label         string
	base, changes *vm.Table
}

// ownable returns the events of timers and watches.
func ownable() abi.EventSet { return abi.Events(abi.Timer, abi.Near, abi.Far, abi.Changed) }

// ownerOf splits the name of a timer's or a watch's event. The label is "" for any other.
func ownerOf(event *abi.Event) (label, name string) {
	if !ownable().Has(event.Kind) {
		return "", event.Name
	}
	return abi.SplitOwned(event.Name)
}

// ownersHandler is handlerFor for an extension's timer or watch, which no general handler gets.
// The library lists the extension's own general handlers under its bare label.
func (in *instance) ownersHandler(npc abi.NPC, event *abi.Event, label, name string) (*vm.Function, *abi.Event) {
	if !in.hasExtension(label) { // its mod has gone
		if event.Kind == abi.Timer {
			npc.CancelTimer(event.Name)
		} else {
			npc.Unwatch(event.Name)
		}
		return nil, event
	}
	s := &in.states[event.State]
	handler := in.namedHandler(s, event.Kind, event.Name)
	if handler == nil {
		handler = in.namedHandler(s, event.Kind, label)
	}
	in.ownedEvent = *event
	in.ownedEvent.Name = name
	return handler, &in.ownedEvent
}

func (in *instance) hasExtension(label string) bool {
	return slices.ContainsFunc(in.extensions, func(e layer) bool { return e.label == label })
}

// newLabel names an extension by its mod and file, which other mods that come and go do not change.
func (in *instance) newLabel(from *module) string {
	const longest = 48
	name := diag.Printable(from.identity)
	name = strings.ToValidUTF8(name[:min(len(name), longest)], "")
	label := abi.OwnerLabel(name)
	for n := 2; in.hasExtension(label); n++ {
		label = abi.OwnerLabel(fmt.Sprint(name, "#", n))
	}
	return label
}

func identityOf(at location) string {
	return diag.Fold(path.Join(at.source.Owner, nameOf(abi.Source{File: at.file})))
}

// extend is npchost.extend. It loads the library when a script first needs it.
func (in *instance) extend(modules *loader) int {
	const mostExtensions = 256
	m := in.m
	if !m.Loading() {
		m.Fail("npchost.extend works only while the plugin loads; call it at the top of the file")
	}
	base, changes := vm.AsTable(m.Arg(1)), vm.AsTable(m.Arg(2))
	switch {
	case base == nil || !vm.IsTable(base.Field("states")):
		m.Fail(`npchost.extend takes a behaviour first, as in npchost.extend(require("base"), { ... })`)
	case changes == nil:
		expected(m, "the extension", "a table", m.Arg(2))
	case len(in.extensions) == mostExtensions:
		m.Fail("the plugin has more than the limit of %d extensions", mostExtensions)
	}
	from := modules.running[len(modules.running)-1]
	e := layer{label: in.newLabel(from), base: base, changes: changes}
	in.extensions = append(in.extensions, e)
	owner := m.Record([]vm.Value{vm.String("label"), vm.String("npc"), vm.String("replacing_npc"), vm.String("words")},
		vm.String(e.label), in.newOwner(e.label, nil), in.newOwner(e.label, changes), wordsIn(m, e).Value())
	return m.Return(m.Call(modules.requireNamed(from, "npchost.extend"), base.Value(), changes.Value(), owner.Value()))
}

// wordsIn returns, as a set, the strings in an extension's handlers and in all that they use but the base.
func wordsIn(m *vm.VM, e layer) *vm.Table {
	words := m.NewTable(0)
	seen := map[vm.Value]bool{e.base.Value(): true, e.changes.Field("replace"): true}
	pending := []vm.Value{e.changes.Value()}
	for ; len(pending) > 0; pending = pending[1:] {
		value := pending[0]
		m.Charge(1)
		if seen[value] {
			continue
		}
		seen[value] = true
		switch value := value.(type) {
		case vm.String:
			m.Set(words, value, glua.LTrue)
			pending = append(pending, m.Globals.Get(value))
		case *vm.Function:
			pending = slices.AppendSeq(pending, vm.Constants(value))
			for _, captured := range vm.Captured(value) {
				pending = append(pending, captured)
			}
		}
		if t := vm.AsTable(value); t != nil && t != m.Globals {
			for _, item := range t.All() {
				pending = append(pending, item)
			}
			if t.Meta() != nil {
				pending = append(pending, t.Meta().Value())
			}
		}
	}
	return words
}

// owner is the NPC as an extension commands it.
type owner struct {
	abi.NPC
	prefix string
	// only is nil if every name is the extension's own, and otherwise holds those that are.
	only map[namedEvent]bool
}

// newOwner returns an npc for an extension's handlers. With a table of handlers, it owns only the names in that.
func (in *instance) newOwner(label string, only *vm.Table) vm.Value {
	o := &owner{prefix: label + ":"}
	if only != nil {
		o.only = handledByName(only)
	}
	object := in.m.NewTable(0)
	object.SetHooks(vm.Hooks{Assign: in.assignField, Missing: func(key vm.Value) vm.Value {
		if method := in.object.Get(key); !vm.IsNil(method) {
			return method
		}
		return in.readField(key)
	}})
	object.Seal()
	if in.owners == nil {
		in.owners = map[vm.Value]*owner{}
	}
	in.owners[object.Value()] = o
	return object.Value()
}

func handledByName(behaviour *vm.Table) map[namedEvent]bool {
	names, tables := map[namedEvent]bool{}, []*vm.Table{behaviour}
	if states := vm.AsTable(behaviour.Field("states")); states != nil {
		for _, state := range states.All() {
			tables = append(tables, vm.AsTable(state))
		}
	}
	for _, t := range tables {
		for event := range readNamed(t) {
			if event.kind == abi.Far || event.kind == abi.Changed {
				event.kind = abi.Near
			}
			names[event] = true
		}
	}
	return names
}

// callAsOwner runs a method whose first argument is not the plain npc.
func (in *instance) callAsOwner(name string, run method) vm.Value {
	o := in.owners[in.m.Arg(1)]
	if o == nil {
		in.m.Fail("%s", needsColon(name))
	}
	plain := in.npc
	o.NPC, in.npc = plain, o
	defer func() { o.NPC, in.npc = nil, plain }()
	return run(in, in.m)
}

func (o *owner) owned(kind abi.EventKind, name string) string {
	if o.only != nil && !o.only[namedEvent{kind, name}] {
		return name
	}
	return o.prefix + name
}

func (o *owner) SetTimer(name string, seconds float64, timer abi.TimerOptions) {
	o.NPC.SetTimer(o.owned(abi.Timer, name), seconds, timer)
}

func (o *owner) CancelTimer(name string)            { o.NPC.CancelTimer(o.owned(abi.Timer, name)) }
func (o *owner) Watch(name string, watch abi.Watch) { o.NPC.Watch(o.owned(abi.Near, name), watch) }
func (o *owner) Unwatch(name string)                { o.NPC.Unwatch(o.owned(abi.Near, name)) }

func (o *owner) WatchFact(key string, options abi.FactWatch) {
	o.NPC.WatchFact(o.owned(abi.Near, key), options)
}

// checkExtensions reports mistakes where they were written, before the library's copies repeat them.
func (d *describer) checkExtensions() {
	for _, e := range d.extensions {
		d.onlyKeys(e.changes, "the extension", append(behaviourKeys(), "replace")...)
		d.checkHandlers(e.base)
		d.checkHandlers(e.changes)
		known := fieldNames(vm.AsTable(e.base.Field("states")))
		d.warnOfMisspeltStates(d.table(e.changes, "states"), known)
		replace := d.table(e.changes, "replace")
		if replace == nil {
			continue
		}
		d.onlyKeys(replace, "replace", append(namedKeys(), "states", "on")...)
		d.checkHandlers(replace)
		states := d.table(replace, "states")
		for _, name := range d.names(states, "states") {
			if !slices.Contains(known, name) {
				d.report(states, name, "replace: the base has no state %.60q%s", name, diag.DidYouMean(name, known))
			}
		}
	}
}

// warnOfMisspeltStates is for an extension's states, where any name would add one.
func (d *describer) warnOfMisspeltStates(states *vm.Table, known []string) {
	for _, name := range d.names(states, "states") {
		d.m.Charge(10 * len(known))
		isMeant := func(other string) bool { return len(name) <= abi.MaxNameBytes && diag.IsSlip(name, other) }
		if i := slices.IndexFunc(known, isMeant); i >= 0 && !slices.Contains(known, name) && !d.isReturned(name) {
			d.warn(d.m.Places[vm.Field{Table: states, Name: name}], "this adds a state %.60q; did you mean the base's %.60q?", name, known[i])
		}
	}
}

func (d *describer) isReturned(state string) bool {
	return slices.ContainsFunc(d.handlers, func(handler *vm.Function) bool {
		info := vm.InfoOf(handler)
		d.m.Charge(1)
		return info != nil && slices.ContainsFunc(info.Returns, func(name vm.Literal) bool { return name.Text == state })
	})
}

func (d *describer) checkHandlers(behaviour *vm.Table) {
	d.table(behaviour, "params")
	d.readStates(behaviour)
}

// unknownState is the fault for a handler's answer. After a chain of handlers it looks for the one that has the name written out.
func (in *instance) unknownState(name string) *diag.Error {
	fault := diag.Faultf(diag.FaultState, "%v", in.manifest.UnknownState(name))
	if running := vm.InfoOf(in.m.Handler); running == nil || running.Module != vm.PassesOn {
		return fault
	}
	for info := range in.handlers {
		for i := 0; info != nil && i < len(info.Returns); i++ {
			line := info.Returns[i].Line
			isFirst := fault.File == "" || cmp.Or(cmp.Compare(info.File, fault.File), cmp.Compare(line, fault.Line)) < 0
			if info.Returns[i].Text == name && isFirst {
				fault.File, fault.Line = info.File, line
			}
		}
	}
	return fault
}
