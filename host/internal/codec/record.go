package codec

import (
	"encoding/binary"
	"math"
	"slices"
)

// Neighbouring records share most of their real numbers. So before each eight in a record
// comes a byte, with a bit for each that differs from the one in the same place of the
// record before. Only those are written.
type record struct {
	isOpen bool
	count  uint // of its numbers so far
	// mask is the current byte of bits, and maskAt where a writer has put it.
	mask   byte
	maskAt int
	before [32]uint64
}

// Record starts a record, which lasts until the next.
func (c *Codec) Record() { c.record.isOpen, c.record.count = true, 0 }

func (c *Codec) writeFloats(values ...float64) {
	r, size := &c.record, len(c.data)
	data := c.data[:cap(c.data)]
	if most := 9 * len(values); len(data)-size < most {
		c.data = slices.Grow(c.data, most)
		data = c.data[:cap(c.data)]
	}
	for _, value := range values {
		bits := math.Float64bits(value)
		if !r.isOpen {
			binary.LittleEndian.PutUint64(data[size:], bits)
			size += 8
			continue
		}
		if r.count%8 == 0 {
			r.mask, r.maskAt = 0, size
			size++
		}
		before := &r.before[r.count%uint(len(r.before))]
		differs := min(bits^*before, 1) // with no branch, which would be unpredictable
		binary.LittleEndian.PutUint64(data[size:], bits)
		r.mask |= byte(differs << (r.count % 8))
		data[r.maskAt], *before, size = r.mask, bits, size+8*int(differs)
		r.count++
	}
	c.data = c.data[:size]
}

func (c *Codec) readFloat() float64 {
	r := &c.record
	if !r.isOpen {
		return math.Float64frombits(binary.LittleEndian.Uint64(c.take(8)))
	}
	if r.count%8 == 0 {
		r.mask = c.take(1)[0]
	}
	before := &r.before[r.count%uint(len(r.before))]
	if r.mask>>(r.count%8)&1 != 0 {
		*before = binary.LittleEndian.Uint64(c.take(8))
	}
	r.count++
	return math.Float64frombits(*before)
}
