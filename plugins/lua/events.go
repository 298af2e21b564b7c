package lua

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// These make the tables that pushEvent gives to handlers.

func newNoise(m *vm.VM, e *abi.Event) vm.Value {
	return m.Record([]vm.Value{vm.String("distance"), vm.String("name"), keyX, keyY, keyZ},
		vm.Box(e.Number), vm.String(e.Name), vm.Box(e.At.X), vm.Box(e.At.Y), vm.Box(e.At.Z)).Value()
}

func newBefore(m *vm.VM, e *abi.Event) vm.Value {
	return m.Record([]vm.Value{vm.String("memory_version"), vm.String("state")}, vm.Box(e.Number), textOrNil(e.Name)).Value()
}
