package perceptcore

// halo is a bitmap of the places that may be within a radius of some point. With
// few points most of it is clear, and a query there ends after reading one bit.
// Like the index's grid it wraps round.
type halo struct {
	radius   float64
	perMetre float64
	marks    []uint64 // empty when there are too many points for it to help
}

const (
	haloSide      = 256 // cells, each half a radius wide
	haloMaxPoints = 512
)

func (h *halo) build(entries []entry, radius float64) {
	h.radius, h.perMetre, h.marks = radius, 2/radius, h.marks[:0]
	if len(entries) > haloMaxPoints {
		return
	}
	h.marks = resized(h.marks, haloSide*haloSide/64)
	clear(h.marks)
	reach := padded(radius)
	for _, e := range entries {
		left, right := h.cell(e.x-reach), h.cell(e.x+reach)
		for row, bottom := h.cell(e.z-reach), h.cell(e.z+reach); row <= bottom; row++ {
			for column := left; column <= right; column++ {
				bit := haloBit(column, row)
				h.marks[bit/64] |= 1 << (bit % 64)
			}
		}
	}
}

// cell differs between processors for a v that is NaN or huge. No point is near
// such a place, so either value of its bit leads to the same empty answer.
func (h *halo) cell(v float64) int64 { return int64(v * h.perMetre) }

func haloBit(column, row int64) uint { return uint(row)%haloSide*haloSide + uint(column)%haloSide }

// misses reports whether it is certain that no point is within the radius of a place.
func (h *halo) misses(x, z float64) bool {
	bit := haloBit(h.cell(x), h.cell(z))
	return bit/64 < uint(len(h.marks)) && h.marks[bit/64]&(1<<(bit%64)) == 0
}
