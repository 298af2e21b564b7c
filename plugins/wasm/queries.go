package wasm

import (
	"math"

	"github.com/npchost/npchost/abi"
)

func queries() map[string]hostFunction {
	return map[string]hostFunction{
		"self":          {"i:", (*guest).self, true},
		"time":          {":F", (*guest).time, true},
		"param":         {"iii:i", (*guest).param, true},
		"find_marker":   {"iii:i", (*guest).findMarker, true},
		"marker":        {"iIi:i", (*guest).marker, true},
		"perceived":     {"ii:i", (*guest).perceived, true},
		"nearby":        {"FFFFii:i", (*guest).nearby, true},
		"has_tag":       {"iii:i", (*guest).hasTag, true},
		"random":        {":F", (*guest).randomNumber, true},
		"random_point":  {"FFFFi:i", (*guest).randomPoint, true},
		"line_of_sight": {"FFF:i", (*guest).lineOfSight, true},
		"path_length":   {"FFF:F", (*guest).pathLength, true},
	}
}

func (g *guest) self(stack []uint64) { g.recordToFill(stack[0], selfRecord).putSelf(g.npc.Self()) }

func (g *guest) time(stack []uint64) { stack[0] = math.Float64bits(g.npc.Time()) }

// A handle is 0 for nothing, a parameter's index plus 1, or foundMarker plus an
// index in guest.markers.
const foundMarker = abi.MaxParams + 1

func (g *guest) param(stack []uint64) {
	var value abi.Value
	if handle := g.choice(stack[0], uint32(len(g.plugin.manifest.Params)), "parameter handle"); handle > 0 {
		value = g.params.At(int(handle - 1))
	}
	size := value.EncodedSize()
	if out := g.bytes(stack[1:]); size <= len(out) {
		g.charge(int64(size) * fuelPerByte)
		value.Append(out[:0])
	}
	stack[0] = uint64(size)
}

func (g *guest) findMarker(stack []uint64) {
	kind := abi.MarkerKind(g.choice(stack[0], uint32(abi.Post), "kind of marker"))
	stack[0] = 0
	if marker := g.npc.Marker(kind, g.name(stack[1:])); marker != nil {
		stack[0] = uint64(foundMarker + len(g.markers))
		g.markers = append(g.markers, marker)
	}
}

func (g *guest) markerOf(handle uint32) *abi.Marker {
	if found := handle - foundMarker; uint64(found) < uint64(len(g.markers)) {
		return g.markers[found]
	}
	if handle == 0 {
		return nil
	}
	declared := g.plugin.manifest.Params
	index := int(g.choice(uint64(handle), uint32(len(declared)), "marker handle") - 1)
	kind, ok := declared[index].Type.Marker()
	if !ok {
		g.fail("the parameter %q is not a path, zone or post", declared[index].Name)
	}
	if id := g.params.At(index).Text(); id != "" {
		return g.npc.Marker(kind, id)
	}
	return nil
}

func (g *guest) marker(stack []uint64) {
	out, marker := g.recordToFill(stack[2], markerRecord), g.markerOf(uint32(stack[0]))
	stack[0] = flag(marker != nil)
	if marker == nil {
		marker = &abi.Marker{}
	}
	out.putMarker(marker, int64(stack[1]))
}

// putEntities fills the array that an address and a capacity on the stack name.
// The size in its first record is the distance between records.
func (g *guest) putEntities(stack []uint64, entities []abi.Entity) uint64 {
	count := min(uint64(len(entities)), uint64(uint32(stack[1])))
	stride := g.record(stack[0], entityRecord).u32(0)
	out := record(g.bytesAt(uint32(stack[0]), count*uint64(stride)))
	g.charge(int64(count) * importFuel)
	for i := range count {
		out.putU32(0, stride)
		entityRecord.zeroUnknown(out[:stride]).putEntity(&entities[i])
		out = out[stride:]
	}
	return count
}

func (g *guest) perceived(stack []uint64) { stack[0] = g.putEntities(stack, g.npc.Perceived()) }

func (g *guest) nearby(stack []uint64) {
	stack[0] = g.putEntities(stack[4:], g.npc.Nearby(g.point(stack), g.number(stack[3])))
}

func (g *guest) hasTag(stack []uint64) {
	stack[0] = flag(g.npc.HasTag(abi.EntityID(stack[0]), g.name(stack[1:])))
}

func (g *guest) randomNumber(stack []uint64) { stack[0] = math.Float64bits(g.npc.Random()) }

func (g *guest) randomPoint(stack []uint64) {
	point, found := g.npc.RandomPoint(g.point(stack), g.number(stack[3]))
	record(g.bytesAt(uint32(stack[4]), pointBytes)).putPoint(0, point)
	stack[0] = flag(found)
}

func (g *guest) lineOfSight(stack []uint64) { stack[0] = flag(g.npc.LineOfSight(g.point(stack))) }

func (g *guest) pathLength(stack []uint64) {
	length, reachable := g.npc.PathLength(g.point(stack))
	if !reachable {
		length = -1
	}
	stack[0] = math.Float64bits(length)
}
