package senses

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// vicinity is a bitmap of the squares that have a player within the usual reach. Most are
// clear, so most NPCs are done after reading one bit. It wraps round at its edges.
type vicinity struct {
	marks []uint64
	// rowShift gives its side, as a power of two.
	rowShift uint
}

func (v *vicinity) bit(square bodies.Square) uint64 {
	last := uint64(1)<<(v.rowShift&63) - 1
	return uint64(square.Z)&last<<(v.rowShift&63) | uint64(square.X)&last
}

func (v *vicinity) build(players []geom.Vec3) {
	const few, reach = 64, bodies.UsualReach + spareMetres
	if v.rowShift = 7; len(players) > few/8 {
		v.rowShift = 8 + uint(min(len(players)/few, 1))
	}
	words := 1 << (2*v.rowShift - 6)
	v.marks = slices.Grow(v.marks[:0], words)[:words]
	clear(v.marks)
	for _, at := range players {
		first, last := bodies.SquareOf(at.X-reach, at.Z-reach), bodies.SquareOf(at.X+reach, at.Z+reach)
		for row := range last.Z - first.Z + 1 {
			for column := range last.X - first.X + 1 {
				bit := v.bit(bodies.Square{X: first.X + column, Z: first.Z + row})
				v.marks[bit/64] |= 1 << (bit % 64)
			}
		}
	}
}

// holds is 1 for a square that may have a player within the usual reach, and otherwise 0.
func (v *vicinity) holds(square bodies.Square) uint64 {
	bit := v.bit(square)
	return v.marks[bit/64] >> (bit % 64) & 1
}
