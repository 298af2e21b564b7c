package wasm

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// These write an import's result where the guest asks for it.

func (g *guest) putPoint(address uint64, point geom.Vec3) {
	record(g.bytesAt(uint32(address), pointBytes)).putPoint(0, point)
}

// putData fills a buffer if the value fits, and returns the value's length either way.
func (g *guest) putData(stack []uint64, value abi.Value) uint64 {
	size := value.EncodedSize()
	if out := g.bytes(stack); size <= len(out) {
		g.charge(int64(size) * fuelPerByte)
		value.Append(out[:0])
	}
	return uint64(size)
}

// array returns room for as many of some items as fit the array that an address and a
// capacity on the stack name.
func (g *guest) array(stack []uint64, items, stride int) (out record, count int) {
	count = int(min(uint64(items), uint64(uint32(stack[1]))))
	g.charge(int64(count) * importFuel)
	return g.bytesAt(uint32(stack[0]), uint64(count*stride)), count
}

// putRecords fills an array, in which the size of the first record is the distance between records.
func putRecords[T any](g *guest, stack []uint64, kind recordKind, items []T, put func(record, *T)) uint64 {
	stride := len(g.record(stack[0], kind))
	out, count := g.array(stack, len(items), stride)
	for i := range count {
		item := out[i*stride : (i+1)*stride]
		item.putU32(0, uint32(stride))
		put(kind.cleared(item), &items[i])
	}
	return uint64(count)
}
