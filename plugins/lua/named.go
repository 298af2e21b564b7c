package lua

import (
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// namedKeys returns the keys that hold handlers by name, in a state or at the top.
func namedKeys() []string { return []string{"signals", "messages", "timers", "watches"} }

// namedKinds returns the events whose handlers lie under one of namedKeys. A bare function is for all but far.
func namedKinds(key string) []abi.EventKind {
	return [][]abi.EventKind{{abi.Signal}, {abi.Message}, {abi.Timer}, {abi.Near, abi.Far, abi.Changed}}[slices.Index(namedKeys(), key)]
}

type namedEvent struct {
	kind abi.EventKind
	name string
}

// namedHandlers is nil for a table that has none.
type namedHandlers map[namedEvent]*vm.Function

func readNamed(t *vm.Table) (found namedHandlers) {
	for _, key := range namedKeys() {
		if t == nil || !vm.IsTable(t.Field(key)) {
			continue
		}
		byName := vm.AsTable(t.Field(key))
		for _, name := range fieldNames(byName) {
			for _, kind := range namedKinds(key) {
				value := byName.Field(name)
				if byKind := vm.AsTable(value); byKind != nil {
					value = byKind.Field(kind.String())
				} else if kind == abi.Far {
					continue
				}
				if handler, ok := value.(*vm.Function); ok {
					if found == nil {
						found = namedHandlers{}
					}
					found[namedEvent{kind, name}] = handler
				}
			}
		}
	}
	return found
}

func (in *instance) namedHandler(s *state, kind abi.EventKind, name string) *vm.Function {
	if handler := s.named[namedEvent{kind, name}]; handler != nil {
		return handler
	}
	return in.named[namedEvent{kind, name}]
}

// handlerFor returns the handler that takes an event, or nil, and the event as that handler is to see it.
func (in *instance) handlerFor(npc abi.NPC, event *abi.Event) (*vm.Function, *abi.Event) {
	if label, name := ownerOf(event); label != "" {
		return in.ownersHandler(npc, event, label, name)
	}
	s := &in.states[event.State]
	if s.named != nil || in.named != nil {
		if handler := in.namedHandler(s, event.Kind, event.Name); handler != nil {
			return handler, event
		}
	}
	return s.handlers[event.Kind], event
}

// namedEvents checks a table's handlers by name, and returns the events that they are for.
func (d *describer) namedEvents(t *vm.Table) (set abi.EventSet) {
	for _, key := range namedKeys() {
		byName := d.table(t, key)
		d.refuseMetatable(byName, key)
		for _, name := range d.names(byName, key) {
			if err := abi.CheckName(name); err != nil && name != "" {
				d.report(byName, name, "%s: %v", key, err)
			}
			d.checkNamed(byName, key, name)
			if key == "signals" || key == "messages" {
				d.warnOfLeftOutName(byName.Field(name))
			}
			if label, _ := abi.SplitOwned(name + ":"); label == "" {
				d.handledNames = append(d.handledNames, name)
			}
		}
	}
	for event := range readNamed(t) {
		set |= abi.Events(event.kind)
	}
	if set.Has(abi.Changed) && !slices.Contains(d.survey().code.Tested, vm.Value(vm.String("watch_fact"))) {
		set &^= abi.Events(abi.Changed) // or conform would list it as a handler that never ran
	}
	return set
}

func (d *describer) checkNamed(byName *vm.Table, key, name string) {
	byKind := vm.AsTable(byName.Field(name))
	if key != "watches" || byKind == nil {
		d.handler(byName, name)
		return
	}
	d.onlyKeys(byKind, fmt.Sprintf("the watch %.60q", name), "near", "far", "changed")
	for _, kind := range namedKinds(key) {
		d.handler(byKind, kind.String())
	}
}
