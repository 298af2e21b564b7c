package lua

import (
	"fmt"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func objectFields() []string {
	return []string{"id", "name", "home", "home_facing", "radius", "state", "params", "memory"}
}

// newObject returns the npc. One object stands for whichever NPC is running.
func (in *instance) newObject() *vm.Table {
	object := in.m.NewTable(0)
	for name, run := range methods() { // a table sorts its keys, so this order is not seen
		replaces := replacedBy(name)
		in.m.SetField(object, name, in.m.Method(name, func(m *vm.VM) int {
			m.Charge(methodSteps)
			var result vm.Value
			if vm.AsTable(m.Arg(1)) == in.object {
				result = run(in, m)
			} else {
				result = in.callAsOwner(name, run)
			}
			in.replaced |= replaces
			if in.check(); result == nil {
				return 0
			}
			return m.Return(result)
		}))
	}
	object.SetHooks(vm.Hooks{Missing: in.readField, Assign: in.assignField})
	object.Seal()
	object.Mirror()
	return object
}

func (in *instance) readField(key vm.Value) vm.Value {
	name, _ := key.(vm.String)
	switch name {
	case "memory":
		return in.m.Heap.Read(in.brain.memory).Value()
	case "params":
		return in.params.table.Value()
	case "state":
		return in.states[in.state].name
	case "id":
		return vm.Box(float64(in.npc.Self().ID))
	case "name":
		return vm.String(in.npc.Self().Name)
	case "home":
		return newPoint(in.m, in.npc.Self().Home).Value()
	case "home_facing":
		return vm.Box(in.npc.Self().HomeFacing)
	case "radius":
		return vm.Box(in.npc.Self().Radius)
	}
	in.m.Fail("%s", in.noSuchField(key))
	return nil
}

func needsColon(method string) string {
	return fmt.Sprintf("call it with a colon: npc:%s(...), not npc.%[1]s(...)", method)
}

func (in *instance) noSuchField(key vm.Value) string {
	name, _ := key.(vm.String)
	hint := in.m.DidYouMean(string(name), append(fieldNames(in.object), objectFields()...))
	switch {
	case name == keyX || name == keyY || name == keyZ:
		hint = "; npc:position() gives where it stands"
	case name == "sleep":
		hint = "; call npc:wait in a state's run"
	case hint == "":
		hint = "; your own values are in npc.memory"
	}
	return fmt.Sprintf("there is no npc%s%s", vm.KeyText(key), hint)
}

func (in *instance) assignField(key, value vm.Value) {
	switch t := vm.AsTable(value); {
	case key == vm.String("state"):
		in.m.Fail("cannot assign npc.state; a handler changes state by returning its name, and keeps values in npc.memory")
	case key != vm.String("memory"):
		in.m.Fail("cannot assign npc%s; keep your own values in npc.memory%[1]s", vm.KeyText(key))
	case t == nil || t.Shared():
		in.m.Fail("npc.memory must be a table that a handler made")
	default:
		in.m.Heap.Replace(t)
	}
}
