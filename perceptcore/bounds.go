package perceptcore

import "math"

// bounds is the lowest x, y and z of something, and then the highest.
type bounds [6]float32

var noBounds = bounds{math.MaxFloat32, math.MaxFloat32, math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32}

// boundsOf leaves room for slack, and for the rounding to 32 bits.
func boundsOf(low, high triple) (b bounds) {
	room := func(x float64) float64 { return 10*slack + float64(math.Abs(x)*0x1p-23) }
	for axis := range 3 {
		b[axis] = float32(low[axis] - room(low[axis]))
		b[axis+3] = float32(high[axis] + room(high[axis]))
	}
	return b
}

func (b *bounds) include(other *bounds) {
	b[0], b[1], b[2] = min(b[0], other[0]), min(b[1], other[1]), min(b[2], other[2])
	b[3], b[4], b[5] = max(b[3], other[3]), max(b[4], other[4]), max(b[5], other[5])
}

// middle returns twice the centre on an axis.
func (b *bounds) middle(axis int) float32 { return b[axis] + b[axis+3] }

// area returns half of the surface, to which the chance of meeting a ray is proportional.
func (b *bounds) area() float64 {
	x, y, z := float64(b[3]-b[0]), float64(b[4]-b[1]), float64(b[5]-b[2])
	return float64(x*y) + float64((x+y)*z)
}
