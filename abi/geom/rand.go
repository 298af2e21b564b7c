package geom

import "math/bits"

// Rand is a stream of random numbers (SplitMix64). Its value is its whole
// state, so copying or saving it is enough to repeat it.
type Rand uint64

// NewRand returns the stream that a seed gives to a name. Streams of different
// names are independent, so one more NPC does not change what the others draw.
func NewRand(seed uint64, name string) Rand {
	r := Rand(seed)
	for i := range len(name) {
		r = Rand(r.Uint64() ^ uint64(name[i]))
	}
	return Rand(r.Uint64())
}

// Uint64 returns the next 64 random bits.
func (r *Rand) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Float64 returns a number from 0 up to but not including 1.
func (r *Rand) Float64() float64 { return float64(float64(r.Uint64()>>11) * 0x1p-53) }

// Between returns a number from low up to high.
func (r *Rand) Between(low, high float64) float64 { return low + float64(r.Float64()*(high-low)) }

// IntN returns a whole number from 0 to n-1. n must be positive.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// InCircle returns an evenly spread point on the ground within radius of center.
func (r *Rand) InCircle(center Vec3, radius float64) Vec3 {
	for {
		p := XZ(r.Between(-1, 1), r.Between(-1, 1))
		if p.DistanceSquared(Vec3{}) <= 1 {
			return center.Add(p.Scale(radius))
		}
	}
}
