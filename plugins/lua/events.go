package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// pushEvent pushes a handler's arguments after npc, and returns their count.
func pushEvent(m *vm.VM, e *abi.Event) int {
	switch e.Kind {
	case abi.Enter, abi.Exit:
		return m.Return(textOrNil(e.Name))
	case abi.Seen:
		return m.Return(newEntity(m, &e.Entity))
	case abi.Lost:
		return m.Return(newEntity(m, &e.Entity), textOrNil(e.Reason.String()))
	case abi.Near, abi.Far:
		return m.Return(newEntity(m, &e.Entity), vm.String(e.Name))
	case abi.Heard:
		return m.Return(m.Record([]vm.Value{vm.String("distance"), vm.String("name"), keyX, keyY, keyZ},
			vm.Box(e.Number), vm.String(e.Name), vm.Box(e.At.X), vm.Box(e.At.Y), vm.Box(e.At.Z)).Value())
	case abi.Signal, abi.Message:
		return m.Return(vm.String(e.Name), fromData(m, e.Data), newEntity(m, &e.Entity))
	case abi.Arrived, abi.Blocked:
		return m.Return(textOrNil(e.Reason.String()))
	case abi.Timer:
		return m.Return(vm.String(e.Name))
	case abi.Tick:
		return m.Return(vm.Number(e.Number))
	case abi.Reloaded:
		return m.Return(m.Record([]vm.Value{vm.String("memory_version"), vm.String("state")},
			vm.Box(e.Number), textOrNil(e.Name)).Value())
	}
	return m.Return(glua.LNil)
}
