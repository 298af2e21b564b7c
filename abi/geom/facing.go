package geom

import "math"

// Bearing returns the facing, from 0 up to 360, that looks along d on the
// ground. Axes and diagonals are exact, and the zero vector gives 0.
func Bearing(d Vec3) float64 {
	if d.X == 0 && d.Z == 0 {
		return 0
	}
	// Tables take the place of branches, which would be unpredictable.
	sides := [2]float64{math.Abs(d.X), math.Abs(d.Z)}
	steep := index(!(sides[1] <= sides[0]))
	degrees := mirrors[steep].of(octantDegrees(sides[steep^1] / sides[steep]))
	degrees = mirrors[2*index(d.X < 0)].of(degrees)
	degrees = mirrors[3*index(d.Z < 0)].of(degrees)
	if degrees == 360 {
		return 0
	}
	return degrees
}

func index(is bool) uint {
	if is {
		return 1
	}
	return 0
}

// mirror leaves an angle as it is, or takes it from another.
type mirror struct{ from, sign float64 }

func (m *mirror) of(degrees float64) float64 { return m.from + float64(m.sign*degrees) }

var (
	mirrors    = [...]mirror{{0, 1}, {90, -1}, {180, -1}, {360, -1}}
	sixteenths = [...]struct{ degrees, tangent float64 }{{0, 0}, {22.5, math.Sqrt2 - 1}, {45, 1}}
)

// octantDegrees returns the angle whose tangent is t, for t from 0 to 1.
func octantDegrees(t float64) float64 {
	// Measuring from the nearest multiple of 22.5° keeps the series short.
	nearest := &sixteenths[index(t > 0.199)+index(t > 0.668)]
	base := nearest.degrees
	t = (t - nearest.tangent) / (1 + float64(t*nearest.tangent))
	// Summed in pairs, the terms wait less for each other than in horner. Every follower comes here on every tick.
	pair := func(a, b, x float64) float64 { return a + float64(b*x) }
	x := float64(t * t)
	x2 := float64(x * x)
	x4 := float64(x2 * x2)
	low, high := pair(pair(-1./3, 1./5, x), pair(-1./7, 1./9, x), x2), pair(pair(-1./11, 1./13, x), pair(-1./15, 1./17, x), x2)
	series := pair(1, pair(low, pair(high, pair(-1./19, 1./21, x), x4), x4), x)
	return base + float64(float64(t*series)*(180/math.Pi))
}

// Direction returns the unit vector of a facing. Multiples of 90 are exact.
func Direction(facing float64) Vec3 {
	facing = WrapDegrees(facing)
	quarter := math.Round(facing / 90)
	r := float64((facing - float64(quarter*90)) * (math.Pi / 180))
	r2 := float64(r * r)
	sin := float64(r * horner(r2, 1, -1/f3, 1/f5, -1/f7, 1/f9, -1/f11, 1/f13, -1/f15, 1/f17))
	cos := horner(r2, 1, -1/f2, 1/f4, -1/f6, 1/f8, -1/f10, 1/f12, -1/f14, 1/f16)
	switch quarter {
	case 1:
		return XZ(0-sin, cos)
	case 2:
		return XZ(0-cos, 0-sin)
	case 3:
		return XZ(sin, 0-cos)
	}
	return XZ(cos, sin)
}

// WrapDegrees returns the same facing, from 0 up to 360.
func WrapDegrees(degrees float64) float64 {
	if degrees > 0 && degrees < 360 {
		return degrees
	}
	if degrees <= -360 || degrees >= 360 {
		degrees = math.Mod(degrees, 360)
	}
	if degrees < 0 {
		degrees += 360
	}
	if degrees == 0 || degrees == 360 {
		return 0
	}
	return degrees
}

// TurnBetween returns the shortest turn from one facing to another: above -180
// and at most 180, positive toward rising angles.
func TurnBetween(from, to float64) float64 {
	turn := WrapDegrees(to) - WrapDegrees(from)
	switch {
	case turn > 180:
		return turn - 360
	case turn <= -180:
		return turn + 360
	}
	return turn
}
