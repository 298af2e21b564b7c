package lua

import (
	"maps"

	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// methodSteps is the charge for a call to the host.
const methodSteps = 5

// method is a command or a query. Its arguments start at 2, and a nil result is none.
type method func(in *instance, m *vm.VM) vm.Value

func methods() map[string]method {
	all := queries()
	maps.Copy(all, commands())
	return all
}

func objectFields() []string {
	return []string{"id", "name", "home", "home_facing", "radius", "state", "params", "memory"}
}

// newObject returns the npc. One object stands for whichever NPC is running.
func (in *instance) newObject() *vm.Table {
	object := in.m.NewTable(0)
	for name, run := range methods() { // a table sorts its keys, so this order is not seen
		in.m.SetField(object, name, in.m.Method(name, func(m *vm.VM) int {
			if vm.AsTable(m.Arg(1)) != in.object {
				m.Fail("call it with a colon: npc:%s(...), not npc.%s(...)", name, name)
			}
			m.Charge(methodSteps)
			result := run(in, m)
			if in.check(); result == nil {
				return 0
			}
			return m.Return(result)
		}))
	}
	object.SetHooks(vm.Hooks{Missing: in.readField, Assign: in.assignField})
	object.Seal()
	object.Mirror()
	object.Expose("params", in.params.table.Value())
	return object
}

// expose makes the object stand for an NPC. The interpreter reads its two busiest
// fields directly.
func (in *instance) expose(b *brain) {
	if in.exposed != b {
		in.exposed = b
		in.object.Expose("memory", b.memory.Value())
	}
	in.params.show(b.params)
}

func (in *instance) readField(key vm.Value) vm.Value {
	name, _ := key.(vm.String)
	switch name {
	case "memory":
		return in.brain.memory.Value()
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
	hint := in.m.DidYouMean(string(name), append(fieldNames(in.object), objectFields()...))
	switch {
	case name == keyX || name == keyY || name == keyZ:
		hint = "; npc:position() gives where it stands"
	case name == "wait" || name == "sleep":
		hint = "; call npc:set_timer, and carry on in the timer handler"
	case hint == "":
		hint = "; your own values are in npc.memory"
	}
	in.m.Fail("there is no npc%s%s", vm.KeyText(key), hint)
	return nil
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
		in.m.Adopt(t)
		in.brain.memory, in.exposed = t, nil
		in.expose(in.brain)
	}
}

func queries() map[string]method {
	return map[string]method{
		"position":  func(in *instance, m *vm.VM) vm.Value { return newPoint(m, in.npc.Self().Position).Value() },
		"facing":    func(in *instance, _ *vm.VM) vm.Value { return vm.Box(in.npc.Self().Facing) },
		"time":      func(in *instance, _ *vm.VM) vm.Value { return vm.Box(in.npc.Time()) },
		"random":    func(in *instance, _ *vm.VM) vm.Value { return vm.Number(in.npc.Random()) },
		"perceived": func(in *instance, m *vm.VM) vm.Value { return newEntities(m, in.npc.Perceived()) },
		"target":    (*instance).target, "nearby": (*instance).nearby,
		"random_point": (*instance).randomPoint, "path_length": (*instance).pathLength,
		"path": markerQuery(abi.Path), "zone": markerQuery(abi.Zone), "post": markerQuery(abi.Post),
		"has_tag": func(in *instance, m *vm.VM) vm.Value {
			return vm.Bool(in.npc.HasTag(asEntityID(m, m.Arg(2)), asText(m, "the tag", m.Arg(3))))
		},
		"line_of_sight": func(in *instance, m *vm.VM) vm.Value {
			return vm.Bool(in.npc.LineOfSight(in.point("the point", m.Arg(2))))
		},
	}
}

func (in *instance) target(m *vm.VM) vm.Value {
	perceived := in.npc.Perceived()
	for i := range perceived {
		if perceived[i].Seen {
			return newEntity(m, &perceived[i])
		}
	}
	return glua.LNil
}

func (in *instance) nearby(m *vm.VM) vm.Value {
	radius, center := asNumber(m, "the radius", m.Arg(2)), in.npc.Self().Position
	if !vm.IsNil(m.Arg(3)) {
		center = in.point("the center", m.Arg(3))
	}
	return newEntities(m, in.npc.Nearby(center, radius))
}

func (in *instance) randomPoint(m *vm.VM) vm.Value {
	if point, ok := in.npc.RandomPoint(in.point("the center", m.Arg(2)), asNumber(m, "the radius", m.Arg(3))); ok {
		return newPoint(m, point).Value()
	}
	return glua.LNil
}

func (in *instance) pathLength(m *vm.VM) vm.Value {
	if length, ok := in.npc.PathLength(in.point("the point", m.Arg(2))); ok {
		return vm.Box(length)
	}
	return glua.LNil
}

func markerQuery(kind abi.MarkerKind) method {
	return func(in *instance, m *vm.VM) vm.Value {
		id := optional(asText, m, "the id", m.Arg(2))
		if id == "" {
			return glua.LNil
		}
		marker := in.npc.Marker(kind, id)
		if marker == nil {
			return glua.LNil
		}
		return in.markers.tables(m, marker)[0].Value()
	}
}
