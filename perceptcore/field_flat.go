package perceptcore

import (
	"math"
	"math/bits"
)

const sqrt5 = 2.23606797749979

// directions are the steps between corners, in order of angle.
var directions = [16]struct{ x, z int }{
	{1, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 1}, {-1, 2}, {-1, 1}, {-2, 1},
	{-1, 0}, {-2, -1}, {-1, -1}, {-1, -2}, {0, -1}, {1, -2}, {1, -1}, {2, -1},
}

const anyHeading = uint8(len(directions))

// stepLengths repeats for each quarter of the directions.
var stepLengths = [4]float64{1, sqrt5, math.Sqrt2, sqrt5}

// onward holds the directions worth taking, by the heading and by which of a corner's four cells
// are closed. Those are bits in order of angle.
var onward = func() (table [anyHeading + 1][16]uint16) {
	const throughOneCell, nextToStraight, upToARightAngle = 0b11111, 0b111, 0b1_1111_1111
	for closed := range 16 {
		var open uint16
		for cell := range 4 {
			if closed>>cell&1 == 0 {
				open |= bits.RotateLeft16(throughOneCell, 4*cell)
			}
		}
		table[anyHeading][closed] = open
		// A shortest way turns sharply only round a wall.
		for heading := range int(anyHeading) {
			table[heading][closed] = open & bits.RotateLeft16(upToARightAngle, heading-4)
			if closed == 0 {
				table[heading][closed] = bits.RotateLeft16(nextToStraight, heading-1)
			}
		}
	}
	return table
}()

// expand steps on from a corner on the flat.
func (f *field) expand(v visit) {
	corner, stride := int(v.corner), f.stride
	bit := func(cell int) uint16 {
		if f.closed[cell] {
			return 1
		}
		return 0
	}
	below, above := corner, corner-stride
	steps := onward[v.heading][bit(below)|bit(below-1)<<1|bit(above-1)<<2|bit(above)<<3]
	// A knight's move crosses a second cell.
	steps &^= bit(below+1)<<1 | bit(below+stride)<<3 | bit(below-1+stride)<<5 | bit(below-2)<<7 |
		bit(above-2)<<9 | bit(above-1-stride)<<11 | bit(above-stride)<<13 | bit(above+1)<<15
	for ; steps != 0; steps &= steps - 1 {
		heading := bits.TrailingZeros16(steps) & 15
		to, way := corner+f.strides[heading], v.way+stepLengths[heading&3]
		if way < f.ways[to] {
			f.ways[to] = way
			bucket := &f.queue[int64(way)&3]
			*bucket = append(*bucket, visit{int32(to), uint8(heading), way})
		}
	}
}
