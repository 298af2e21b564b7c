package perceptcore

import "math/bits"

// halo knows which of a few points may be within a radius of a place. For each narrow strip
// of ground, along x and along z, it has a bit for each point that is in reach of the strip.
// Like the index's grid it wraps round.
type halo struct {
	// radius is negative when there are too many points for it to help.
	radius, perMetre float64
	words            int // for each strip
	columns, rows    []uint64
}

const (
	haloStrips    = 512 // each a quarter of a radius wide
	haloMaxPoints = 512
)

func (h *halo) build(entries []entry, radius float64) {
	if len(entries) > haloMaxPoints {
		h.radius, h.words = -1, 0
		return
	}
	h.radius, h.perMetre, h.words = radius, 4/radius, (len(entries)+63)/64
	h.columns, h.rows = resized(h.columns, haloStrips*h.words), resized(h.rows, haloStrips*h.words)
	clear(h.columns)
	clear(h.rows)
	reach := padded(radius)
	mark := func(strips []uint64, point int, at float64) {
		for strip, last := int64(float64(at-reach)*h.perMetre), int64(float64(at+reach)*h.perMetre); strip <= last; strip++ {
			strips[int(uint(strip)%haloStrips)*h.words+point/64] |= 1 << (point % 64)
		}
	}
	for i, e := range entries {
		mark(h.columns, i, e.x)
		mark(h.rows, i, e.z)
	}
}

// first returns where a strip's words begin. It differs between processors for a v that is NaN or
// huge. No point is near such a place, so any strip leads to the same empty answer.
func (h *halo) first(v float64) int { return int(uint(int64(v*h.perMetre))%haloStrips) * h.words }

// appendNear is [appendNear] for a limit within the halo's radius.
func (h *halo) appendNear(dst []int32, entries []entry, cx, cz, limit float64) []int32 {
	column, row := h.first(cx), h.first(cz)
	for word := range h.words {
		for near := h.columns[column+word] & h.rows[row+word]; near != 0; near &= near - 1 {
			e := &entries[64*word+bits.TrailingZeros64(near)]
			if dx, dz := e.x-cx, e.z-cz; float64(dx*dx)+float64(dz*dz) <= limit {
				dst = append(dst, e.index)
			}
		}
	}
	return dst
}
