// Code generated from abi/internal/description. DO NOT EDIT.

package lua

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// pushEvent pushes a handler's arguments after npc, no more than are wanted, and returns their count.
func pushEvent(m *vm.VM, e *abi.Event, wanted int) int {
	switch e.Kind {
	case abi.Enter:
		if wanted > 0 {
			m.L.Push(textOrNil(e.Name))
		}
		return min(wanted, 1)
	case abi.Exit:
		if wanted > 0 {
			m.L.Push(textOrNil(e.Name))
		}
		return min(wanted, 1)
	case abi.Lost:
		if wanted > 0 {
			m.L.Push(newEntity(m, &e.Entity))
		}
		if wanted > 1 {
			m.L.Push(textOrNil(e.Reason.String()))
		}
		return min(wanted, 2)
	case abi.Seen:
		if wanted > 0 {
			m.L.Push(newEntity(m, &e.Entity))
		}
		return min(wanted, 1)
	case abi.Far:
		if wanted > 0 {
			m.L.Push(newEntity(m, &e.Entity))
		}
		if wanted > 1 {
			m.L.Push(vm.String(e.Name))
		}
		return min(wanted, 2)
	case abi.Near:
		if wanted > 0 {
			m.L.Push(newEntity(m, &e.Entity))
		}
		if wanted > 1 {
			m.L.Push(vm.String(e.Name))
		}
		return min(wanted, 2)
	case abi.Heard:
		if wanted > 0 {
			m.L.Push(newNoise(m, e))
		}
		return min(wanted, 1)
	case abi.Signal:
		if wanted > 0 {
			m.L.Push(vm.String(e.Name))
		}
		if wanted > 1 {
			m.L.Push(fromData(m, e.Data))
		}
		if wanted > 2 {
			m.L.Push(newEntity(m, &e.Entity))
		}
		return min(wanted, 3)
	case abi.Message:
		if wanted > 0 {
			m.L.Push(vm.String(e.Name))
		}
		if wanted > 1 {
			m.L.Push(fromData(m, e.Data))
		}
		if wanted > 2 {
			m.L.Push(newEntity(m, &e.Entity))
		}
		return min(wanted, 3)
	case abi.Arrived:
		if wanted > 0 {
			m.L.Push(textOrNil(e.Reason.String()))
		}
		return min(wanted, 1)
	case abi.Blocked:
		if wanted > 0 {
			m.L.Push(textOrNil(e.Reason.String()))
		}
		return min(wanted, 1)
	case abi.Timer:
		if wanted > 0 {
			m.L.Push(vm.String(e.Name))
		}
		return min(wanted, 1)
	case abi.Tick:
		if wanted > 0 {
			m.L.Push(vm.Number(e.Number))
		}
		return min(wanted, 1)
	case abi.Reloaded:
		if wanted > 0 {
			m.L.Push(newBefore(m, e))
		}
		return min(wanted, 1)
	case abi.Changed:
		if wanted > 0 {
			m.L.Push(vm.String(e.Name))
		}
		if wanted > 1 {
			m.L.Push(fromData(m, e.Data))
		}
		return min(wanted, 2)
	case abi.Acted:
		if wanted > 0 {
			m.L.Push(vm.String(e.Name))
		}
		if wanted > 1 {
			m.L.Push(vm.Bool(e.Reason == abi.ReasonNone))
		}
		return min(wanted, 2)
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
