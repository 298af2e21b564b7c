// Code generated from abi/internal/description. DO NOT EDIT.

package wasm

import (
	"math"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

var (
	frameRecord      = recordKind{name: "frame", least: 32, size: 32}
	entityRecord     = recordKind{name: "entity", least: 208, size: 224}
	eventRecord      = recordKind{name: "event", least: 192, size: 192}
	selfRecord       = recordKind{name: "self", least: 224, size: 224}
	markerRecord     = recordKind{name: "marker", least: 192, size: 200}
	moveRecord       = recordKind{name: "move", least: 32, size: 72}
	watchRecord      = recordKind{name: "watch", least: 56, size: 56}
	actOptionsRecord = recordKind{name: "act options", least: 24, size: 24}
	searchRecord     = recordKind{name: "search", least: 168, size: 168}
	placeRecord      = recordKind{name: "place", least: 176, size: 176}
)

// The offsets in the frame record.
const (
	frameEventAt      = 4
	frameEntityAt     = 8
	frameDataAt       = 12
	frameMemoryAt     = 16
	frameMemorySizeAt = 20
	frameParamsAt     = 24
	frameParamsSizeAt = 28
)

func (r record) putEntity(v *abi.Entity) {
	r.putU32(4, uint32(v.ID))
	r.putName(12, 72, v.Name)
	r.putPoint(16, v.Position)
	r.putF64(40, v.Distance)
	r[8] = byte(flag(v.Player))
	r[9] = byte(flag(v.Seen))
	r.putPoint(48, v.Goal)
	r[10] = byte(flag(v.HasGoal))
	if len(r) >= 216 {
		r.putF64(208, v.Facing)
	}
	if len(r) >= 224 {
		r.putF64(216, v.Radius)
	}
}

func (r record) putEvent(v *abi.Event) {
	r.putU32(4, uint32(v.Kind))
	r.putU32(8, uint32(v.State))
	r.putU32(12, uint32(v.Reason))
	r.putName(52, 56, v.Name)
	r.putPoint(16, v.At)
	r.putF64(40, v.Number)
	r.putU32(48, uint32(dataBytes(v.Data)))
}

func (r record) putSelf(v *abi.Self) {
	r.putU32(4, uint32(v.ID))
	r.putName(80, 88, v.Name)
	r.putPoint(8, v.Position)
	r.putF64(32, v.Facing)
	r.putPoint(40, v.Home)
	r.putF64(64, v.HomeFacing)
	r.putF64(72, v.Radius)
}

func (r record) putMarker(v *abi.Marker, count int, point geom.Vec3) {
	r.putU32(4, uint32(v.Kind))
	r.putName(12, 56, v.ID)
	r.putU32(8, uint32(count))
	r.putPoint(16, point)
	r.putF64(40, v.Radius)
	r.putF64(48, v.Facing)
	if len(r) >= 196 {
		r.putU32(192, uint32(v.Capacity))
	}
	if len(r) >= 200 {
		r.putU32(196, uint32(v.Free))
	}
}

func (g *guest) readMove(address uint64) (v abi.Move) {
	r := g.recordToRead(address, moveRecord)
	v.Speed = g.number(r.u64(8))
	v.ArriveRadius = g.number(r.u64(16))
	v.Glide = r[4] != 0
	v.Seconds = g.number(r.u64(24))
	v.Ease = r[5] != 0
	if len(r) >= 33 {
		v.Timed = r[32] != 0
	}
	if len(r) >= 34 {
		v.Returnable = r[33] != 0
	}
	if len(r) >= 72 {
		v.Face = g.point([]uint64{r.u64(48), r.u64(48 + 8), r.u64(48 + 16)})
	}
	if len(r) >= 45 {
		v.Faces = r[44] != 0
	}
	if len(r) >= 44 {
		v.FaceEntity = abi.EntityID(r.u32(40))
	}
	return v
}

func (g *guest) readWatch(address uint64) (v abi.Watch) {
	r := g.recordToRead(address, watchRecord)
	v.Radius = g.number(r.u64(8))
	v.Release = g.number(r.u64(16))
	v.Fixed = r[4] != 0
	v.At = g.point([]uint64{r.u64(24), r.u64(24 + 8), r.u64(24 + 16)})
	v.Tag = g.name([]uint64{uint64(r.u32(48)), uint64(r.u32(52))})
	v.NeedsSight = r[5] != 0
	v.NeedsLine = r[6] != 0
	v.Outlive = r[7] != 0
	return v
}

func (g *guest) readActOptions(address uint64) (v abi.ActOptions) {
	r := g.recordToRead(address, actOptionsRecord)
	v.Seconds = g.number(r.u64(8))
	v.Target = abi.EntityID(r.u32(4))
	v.Timed = r[16] != 0
	return v
}

func (g *guest) readFactOptions(slot uint64) (v abi.FactOptions) {
	bits := g.choice(slot, 1, "fact options")
	v.World = bits&1 != 0
	return v
}

func (g *guest) readFactWatch(slot uint64) (v abi.FactWatch) {
	bits := g.choice(slot, 3, "fact watch")
	v.Own = bits&1 != 0
	v.Outlive = bits&2 != 0
	return v
}

func (g *guest) readSearch(address uint64) (v abi.Search) {
	r := g.recordToRead(address, searchRecord)
	v.Radius = g.number(r.u64(8))
	v.Center = g.point([]uint64{r.u64(16), r.u64(16 + 8), r.u64(16 + 16)})
	v.HasCenter = r[4] != 0
	v.HiddenFrom = g.point([]uint64{r.u64(40), r.u64(40 + 8), r.u64(40 + 16)})
	v.HasHiddenFrom = r[5] != 0
	v.VisibleFrom = g.point([]uint64{r.u64(64), r.u64(64 + 8), r.u64(64 + 16)})
	v.HasVisibleFrom = r[6] != 0
	v.Height = g.number(r.u64(112))
	v.AwayFrom = g.point([]uint64{r.u64(88), r.u64(88 + 8), r.u64(88 + 16)})
	v.HasAwayFrom = r[7] != 0
	v.MinDistance = g.number(r.u64(120))
	v.MaxDistance = g.number(r.u64(128))
	v.MaxWalk = g.number(r.u64(136))
	v.Tag = g.name([]uint64{uint64(r.u32(152)), uint64(r.u32(156))})
	v.Order = abi.Order(g.choice(uint64(r.u32(160)), abi.OrderCount-1, "order"))
	v.Count = int(min(r.u32(164), math.MaxInt32))
	v.Spacing = g.number(r.u64(144))
	return v
}

func (r record) putPlace(v *abi.Place) {
	r.putPoint(8, v.Position)
	r.putF64(32, v.Distance)
	r.putName(4, 40, v.Post)
}

func (g *guest) readTimerOptions(slot uint64) (v abi.TimerOptions) {
	bits := g.choice(slot, 3, "timer options")
	v.Repeat = bits&1 != 0
	v.Outlive = bits&2 != 0
	return v
}
