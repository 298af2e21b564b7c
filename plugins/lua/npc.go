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
		return m.Marker(marker)
	}
}
