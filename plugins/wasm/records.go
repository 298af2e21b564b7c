package wasm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// record is a little-endian record in a guest's memory. Its first u32 is its size
// as the guest knows it. docs/wasm.md gives each layout.
type record []byte

// recordKind is a record's name and its size in version 1.
type recordKind struct {
	name string
	size uint32
}

var (
	frameRecord  = recordKind{"frame", 32}
	eventRecord  = recordKind{"event", 192}
	entityRecord = recordKind{"entity", 208}
	selfRecord   = recordKind{"self", 224}
	markerRecord = recordKind{"marker", 192}
	moveRecord   = recordKind{"move", 32}
	watchRecord  = recordKind{"watch", 56}
)

const pointBytes = 24

func (k recordKind) tooSmall(size uint32) error {
	return fmt.Errorf("the %s record gives its size as %d, and it must be at least %d", k.name, size, k.size)
}

func (r record) u32(offset int) uint32        { return binary.LittleEndian.Uint32(r[offset:]) }
func (r record) f64(offset int) float64       { return math.Float64frombits(r.u64(offset)) }
func (r record) u64(offset int) uint64        { return binary.LittleEndian.Uint64(r[offset:]) }
func (r record) putU32(offset int, n uint32)  { binary.LittleEndian.PutUint32(r[offset:], n) }
func (r record) putU64(offset int, n uint64)  { binary.LittleEndian.PutUint64(r[offset:], n) }
func (r record) putF64(offset int, n float64) { r.putU64(offset, math.Float64bits(n)) }

func (r record) putPoint(offset int, p geom.Vec3) {
	r = r[offset : offset+pointBytes]
	r.putF64(0, p.X)
	r.putF64(8, p.Y)
	r.putF64(16, p.Z)
}

// putName ends the name with a zero byte, so that C can use it as it is.
func (r record) putName(lengthOffset, offset int, name string) {
	length := copy(r[offset:offset+abi.MaxNameBytes], name)
	r[offset+length] = 0
	r.putU32(lengthOffset, uint32(length))
}

func (r record) putEvent(e *abi.Event, dataBytes int) {
	r.putU32(4, uint32(e.Kind))
	r.putU32(8, uint32(e.State))
	r.putU32(12, uint32(e.Reason))
	r.putPoint(16, e.At)
	r.putF64(40, e.Number)
	r.putU32(48, uint32(dataBytes))
	r.putName(52, 56, e.Name)
}

func (r record) putEntity(e *abi.Entity) {
	r.putU32(4, uint32(e.ID))
	r.putU32(8, uint32(flag(e.Player)|flag(e.Seen)<<8|flag(e.HasGoal)<<16))
	r.putPoint(16, e.Position)
	r.putF64(40, e.Distance)
	r.putPoint(48, e.Goal)
	r.putName(12, 72, e.Name)
}

func (r record) putSelf(s abi.Self) {
	r.putU32(4, uint32(s.ID))
	r.putPoint(8, s.Position)
	r.putF64(32, s.Facing)
	r.putPoint(40, s.Home)
	r.putF64(64, s.HomeFacing)
	r.putF64(72, s.Radius)
	r.putName(80, 88, s.Name)
}

func (r record) putMarker(m *abi.Marker, index uint64) {
	var point geom.Vec3
	if len(m.Points) > 0 {
		point = m.Points[index%uint64(len(m.Points))]
	}
	r.putU32(4, uint32(m.Kind))
	r.putU32(8, uint32(len(m.Points)))
	r.putPoint(16, point)
	r.putF64(40, m.Radius)
	r.putF64(48, m.Facing)
	r.putName(12, 56, m.ID)
}

func (g *guest) readMove(address uint64) abi.Move {
	r := g.record(address, moveRecord)
	return abi.Move{
		Glide: r[4] != 0, Ease: r[5] != 0,
		Speed: g.numberIn(r, 8), ArriveRadius: g.numberIn(r, 16), Seconds: g.numberIn(r, 24),
	}
}

func (g *guest) readWatch(address uint64) abi.Watch {
	r := g.record(address, watchRecord)
	return abi.Watch{
		Fixed: r[4] != 0, NeedsSight: r[5] != 0, NeedsLine: r[6] != 0, Outlive: r[7] != 0,
		Radius: g.numberIn(r, 8), Release: g.numberIn(r, 16),
		At:  g.point([]uint64{r.u64(24), r.u64(32), r.u64(40)}),
		Tag: g.name([]uint64{uint64(r.u32(48)), uint64(r.u32(52))}),
	}
}

// frame says where in its memory a guest takes what each call needs.
type frame struct{ event, entity, data, memory, params region }

// region is a checked part of a guest's memory. It stays good, since memory never shrinks.
type region struct{ start, end int }

func (r region) in(memory []byte) record { return memory[r.start:r.end:r.end] }

func (r region) size() int { return r.end - r.start }

func readFrame(memory []byte, address uint32, limits Limits) (frame, error) {
	var problems []error
	place := func(what string, address, size uint32) region {
		if _, ok := span(memory, address, uint64(size)); !ok {
			problems = append(problems, fmt.Errorf("bad pointer: the %s at address %d is outside the plugin's memory", what, address))
			return region{}
		}
		return region{int(address), int(address) + int(size)}
	}
	sized := func(kind recordKind, address uint32) region {
		at := place(kind.name+" record", address, kind.size)
		if r := at.in(memory); len(r) > 0 && r.u32(0) < kind.size {
			problems = append(problems, kind.tooSmall(r.u32(0)))
		}
		return at
	}
	limited := func(what string, address, size uint32) region {
		if int64(size) > int64(limits.RecordBytes) {
			problems = append(problems, fmt.Errorf("the %s of %d bytes is larger than the limit of %d", what, size, limits.RecordBytes))
			return region{}
		}
		return place(what, address, size)
	}
	r := sized(frameRecord, address).in(memory)
	if problems != nil {
		return frame{}, problems[0]
	}
	f := frame{
		event:  sized(eventRecord, r.u32(4)),
		entity: sized(entityRecord, r.u32(8)),
		data:   place("data buffer", r.u32(12), abi.MaxDataBytes),
		memory: limited("NPC memory", r.u32(16), r.u32(20)),
		params: limited("parameter record", r.u32(24), r.u32(28)),
	}
	return f, errors.Join(problems...)
}
