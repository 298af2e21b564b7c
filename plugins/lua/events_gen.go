// Code generated from abi/internal/description. DO NOT EDIT.

package lua

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// pushEvent pushes a handler's arguments after npc, and returns their count.
func pushEvent(m *vm.VM, e *abi.Event) int {
	switch e.Kind {
	case abi.Enter:
		return m.Return(textOrNil(e.Name))
	case abi.Exit:
		return m.Return(textOrNil(e.Name))
	case abi.Lost:
		return m.Return(newEntity(m, &e.Entity), textOrNil(e.Reason.String()))
	case abi.Seen:
		return m.Return(newEntity(m, &e.Entity))
	case abi.Far:
		return m.Return(newEntity(m, &e.Entity), vm.String(e.Name))
	case abi.Near:
		return m.Return(newEntity(m, &e.Entity), vm.String(e.Name))
	case abi.Heard:
		return m.Return(newNoise(m, e))
	case abi.Signal:
		return m.Return(vm.String(e.Name), fromData(m, e.Data), newEntity(m, &e.Entity))
	case abi.Message:
		return m.Return(vm.String(e.Name), fromData(m, e.Data), newEntity(m, &e.Entity))
	case abi.Arrived:
		return m.Return(textOrNil(e.Reason.String()))
	case abi.Blocked:
		return m.Return(textOrNil(e.Reason.String()))
	case abi.Timer:
		return m.Return(vm.String(e.Name))
	case abi.Tick:
		return m.Return(vm.Number(e.Number))
	case abi.Reloaded:
		return m.Return(newBefore(m, e))
	case abi.Changed:
		return m.Return(vm.String(e.Name), fromData(m, e.Data))
	case abi.Acted:
		return m.Return(vm.String(e.Name), vm.Bool(e.Reason == abi.ReasonNone))
	}
	return 0
}

// argumentNames returns the names of what pushEvent pushes.
func argumentNames(kind abi.EventKind) []string {
	switch kind {
	case abi.Enter:
		return []string{"previous"}
	case abi.Exit:
		return []string{"next"}
	case abi.Lost:
		return []string{"target", "reason"}
	case abi.Seen:
		return []string{"target"}
	case abi.Far:
		return []string{"entity", "watch"}
	case abi.Near:
		return []string{"entity", "watch"}
	case abi.Heard:
		return []string{"noise"}
	case abi.Signal:
		return []string{"name", "data", "from"}
	case abi.Message:
		return []string{"name", "data", "from"}
	case abi.Arrived:
		return []string{"reason"}
	case abi.Blocked:
		return []string{"reason"}
	case abi.Timer:
		return []string{"name"}
	case abi.Tick:
		return []string{"dt"}
	case abi.Reloaded:
		return []string{"before"}
	case abi.Changed:
		return []string{"key", "value"}
	case abi.Acted:
		return []string{"name", "succeeded"}
	}
	return nil
}
