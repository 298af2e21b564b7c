package wasm

import (
	"cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// A handle is 0 for nothing, a parameter's index plus 1, or foundMarker plus an
// index in guest.markers.
const foundMarker = abi.MaxParams + 1

func (g *guest) importParam(stack []uint64) {
	var value abi.Value
	if handle := g.choice(stack[0], uint32(len(g.plugin.manifest.Params)), "parameter handle"); handle > 0 {
		value = g.params.At(int(handle - 1))
	}
	stack[0] = g.putData(stack[1:], value)
}

func (g *guest) importFindMarker(stack []uint64) {
	kind := abi.MarkerKind(g.choice(stack[0], abi.MarkerKindCount-1, "marker kind"))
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

func (g *guest) importMarker(stack []uint64) {
	out, marker := g.recordToFill(stack[2], markerRecord), g.markerOf(uint32(stack[0]))
	stack[0] = flag(marker != nil)
	if marker == nil {
		marker = &abi.Marker{}
	}
	var point geom.Vec3
	if count := int64(len(marker.Points)); count > 0 {
		point = marker.Points[(int64(stack[1])%count+count)%count]
	}
	out.putMarker(marker, len(marker.Points), point)
}

func (g *guest) importPostData(stack []uint64) {
	post := cmp.Or(g.markerOf(uint32(stack[0])), &abi.Marker{})
	value := post.Data
	if uint32(stack[1]) != 0 {
		g.charge(int64(len(post.Tags)) * importFuel)
		tags := make([]abi.Value, len(post.Tags))
		for i, tag := range post.Tags {
			tags[i] = abi.String(tag)
		}
		value = abi.List(tags...)
	}
	stack[0] = g.putData(stack[2:], value)
}
