package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// methodSteps is the charge for a call to the host.
const methodSteps = 5

// method is a command or a query. Its arguments start at 2, and a nil result is none.
type method func(in *instance, m *vm.VM) vm.Value

// The queries here, and the commands in commands.go, have a form of their own in Lua.

func (in *instance) callPosition(m *vm.VM) vm.Value {
	return newPoint(m, in.npc.Self().Position).Value()
}

func (in *instance) callFacing(*vm.VM) vm.Value { return vm.Box(in.npc.Self().Facing) }

func (in *instance) callTarget(m *vm.VM) vm.Value {
	return in.nearestInSight(m, func(abi.EntityID) bool { return true })
}

func (in *instance) callInSight(m *vm.VM) vm.Value {
	if !vm.Truthy(m.Arg(2)) {
		return glua.LNil
	}
	wanted := asEntityID(m, m.Arg(2))
	return in.nearestInSight(m, func(id abi.EntityID) bool { return id == wanted })
}

func (in *instance) nearestInSight(m *vm.VM, isWanted func(abi.EntityID) bool) vm.Value {
	perceived := in.npc.Perceived()
	for i := range perceived {
		if perceived[i].Seen && isWanted(perceived[i].ID) {
			return newEntity(m, &perceived[i])
		}
	}
	return glua.LNil
}

func (in *instance) circle(m *vm.VM) (center geom.Vec3, radius float64) {
	radius = asNumber(m, "the radius", m.Arg(2))
	if vm.IsNil(m.Arg(3)) {
		return in.npc.Self().Position, radius
	}
	return in.point("the center", m.Arg(3)), radius
}

func (in *instance) callNearby(m *vm.VM) vm.Value { return newEntities(m, in.npc.Nearby(in.circle(m))) }

// counter is a host that can count what Nearby gives for less than that costs.
type counter interface {
	CountNearby(center geom.Vec3, radius float64, most int) int
}

func (in *instance) callCountNearby(m *vm.VM) vm.Value {
	center, radius := in.circle(m)
	most := abi.MaxResults
	if !vm.IsNil(m.Arg(4)) {
		most = min(most, asCount(m, "the most", m.Arg(4)))
	}
	if host, canCount := in.npc.(counter); canCount {
		return vm.Box(float64(host.CountNearby(center, radius, most)))
	}
	return vm.Box(float64(min(len(in.npc.Nearby(center, radius)), most)))
}

func (in *instance) callPath(m *vm.VM) vm.Value { return in.findMarker(m, abi.Path) }
func (in *instance) callZone(m *vm.VM) vm.Value { return in.findMarker(m, abi.Zone) }
func (in *instance) callPost(m *vm.VM) vm.Value { return in.findMarker(m, abi.Post) }

func (in *instance) findMarker(m *vm.VM, kind abi.MarkerKind) vm.Value {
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
