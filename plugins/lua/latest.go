package lua

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// markLatest is npchost.latest. The mark is on the function, so a mod's handler that wraps
// or replaces it gets every event.
func (in *instance) markLatest(m *vm.VM) int {
	handler, ok := m.Arg(1).(*vm.Function)
	switch {
	case !ok:
		expected(m, "the handler", "a function", m.Arg(1))
	case !m.Loading():
		m.Fail("npchost.latest works only while the plugin loads; put it round a heard or message handler")
	case in.latest == nil:
		in.latest = map[*vm.Function]bool{}
	}
	m.Allocate(vm.EntryBytes)
	in.latest[handler] = true
	return m.Return(handler)
}

// latestEvents returns the events for which all of a behaviour's handlers are marked.
func (in *instance) latestEvents() (set abi.EventSet) {
	states := vm.AsTable(in.script.Field("states"))
	if in.latest == nil || states == nil {
		return 0
	}
	tables := []*vm.Table{in.script, vm.AsTable(in.script.Field("on"))}
	for _, state := range states.All() {
		tables = append(tables, vm.AsTable(state))
	}
	for _, kind := range []abi.EventKind{abi.Heard, abi.Message} {
		isMarked := true
		for _, t := range tables {
			isMarked = isMarked && (t == nil || in.takesOnlyLatest(t, kind))
		}
		if isMarked {
			set |= abi.Events(kind)
		}
	}
	return set
}

func (in *instance) takesOnlyLatest(handlers *vm.Table, kind abi.EventKind) bool {
	for event, handler := range readNamed(handlers) {
		if event.kind == kind && !in.latest[handler] {
			return false
		}
	}
	general, _ := handlers.Field(kind.String()).(*vm.Function)
	// A sequence may wait for any event.
	return (general == nil || in.latest[general]) && vm.IsNil(handlers.Field("run"))
}
