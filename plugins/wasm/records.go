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

// recordKind describes a record. A guest may know it at any size from the least, which is
// its size in its first release, and only the fields that its size covers are used.
type recordKind struct {
	name        string
	least, size int
}

const (
	pointBytes    = 24
	largestRecord = 1024
)

// at returns the whole of the record at an address, as long as the guest says that it is.
func (k recordKind) at(memory []byte, address uint32) (record, error) {
	r, ok := span(memory, address, 4)
	if ok {
		size := record(r).u32(0)
		if size < uint32(k.least) || size > largestRecord {
			return nil, fmt.Errorf("the %s record gives its size as %d, and it must be from %d to %d", k.name, size, k.least, largestRecord)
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

func (k recordKind) cleared(r record) record {
	clear(r[k.least:])
	return r
}

func (k recordKind) refuseUnknown(r record) error {
	for _, b := range r[min(k.size, len(r)):] {
		if b != 0 {
			return fmt.Errorf("the %s record sets a field past its first %d bytes; the plugin needs a newer host", k.name, k.size)
		}
	}
	return nil
}

func (r record) u32(offset int) uint32        { return binary.LittleEndian.Uint32(r[offset:]) }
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

// dataBytes returns the length of a value in a record, where nil takes no room.
func dataBytes(value abi.Value) int {
	if value.IsNil() {
		return 0
	}
	return value.EncodedSize()
}
