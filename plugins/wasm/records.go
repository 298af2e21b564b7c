package wasm

import (
	"encoding/binary"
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

const (
	pointBytes    = 24
	largestRecord = 1024
)

// at returns the whole of the record at an address, as long as the guest says that it is.
func (k recordKind) at(memory []byte, address uint32) (record, error) {
	r, ok := span(memory, address, 4)
	if ok {
		size := record(r).u32(0)
		if size < k.size || size > largestRecord {
			return nil, fmt.Errorf("the %s record gives its size as %d, and it must be from %d to %d", k.name, size, k.size, largestRecord)
		}
		r, ok = span(memory, address, uint64(size))
	}
	if !ok {
		return nil, fmt.Errorf("bad pointer: the %s record at address %d is outside the plugin's memory", k.name, address)
	}
	return r, nil
}

// The bytes past the fields of this version belong to later ones. These two keep
// them zero, so that no module can come to depend on using them for itself.

func (k recordKind) zeroUnknown(r record) record {
	if len(r) > int(k.size) {
		clear(r[k.size:])
	}
	return r
}

func (k recordKind) refuseUnknown(r record) error {
	for _, b := range r[k.size:] {
		if b != 0 {
			return fmt.Errorf("the %s record sets a field past its first %d bytes; the plugin needs a newer host", k.name, k.size)
		}
	}
	return nil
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

func (r record) putMarker(m *abi.Marker, index int64) {
	var point geom.Vec3
	if count := int64(len(m.Points)); count > 0 {
		point = m.Points[(index%count+count)%count]
	}
	r.putU32(4, uint32(m.Kind))
	r.putU32(8, uint32(len(m.Points)))
	r.putPoint(16, point)
	r.putF64(40, m.Radius)
	r.putF64(48, m.Facing)
	r.putName(12, 56, m.ID)
}

func (g *guest) readMove(address uint64) abi.Move {
	r := g.recordToRead(address, moveRecord)
	return abi.Move{
		Glide: r[4] != 0, Ease: r[5] != 0,
		Speed: g.numberIn(r, 8), ArriveRadius: g.numberIn(r, 16), Seconds: g.numberIn(r, 24),
	}
}

func (g *guest) readWatch(address uint64) abi.Watch {
	r := g.recordToRead(address, watchRecord)
	return abi.Watch{
		Fixed: r[4] != 0, NeedsSight: r[5] != 0, NeedsLine: r[6] != 0, Outlive: r[7] != 0,
		Radius: g.numberIn(r, 8), Release: g.numberIn(r, 16),
		At:  g.point([]uint64{r.u64(24), r.u64(32), r.u64(40)}),
		Tag: g.name([]uint64{uint64(r.u32(48)), uint64(r.u32(52))}),
	}
}
