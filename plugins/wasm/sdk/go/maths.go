package npc

import "math"

// Vec3 is a point or a direction. The ground is X and Z, and Y is up.
type Vec3 struct{ X, Y, Z float64 }

// Add returns v+w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v-w.
func (v Vec3) Sub(w Vec3) Vec3 { return v.Add(w.Scale(-1)) }

// Scale returns v times k.
func (v Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)}
}

// Distance returns the distance on the ground.
func (v Vec3) Distance(w Vec3) float64 {
	d := w.Sub(v)
	return math.Sqrt(float64(d.X*d.X) + float64(d.Z*d.Z))
}

// Package math is repeatable too under WebAssembly. These are the host's own
// functions, which also agree to the bit with every other language.

// Sin returns the sine of an angle in radians.
func Sin(x float64) float64 { return hostMath(0, x, 0) }

// Cos returns the cosine of an angle in radians.
func Cos(x float64) float64 { return hostMath(1, x, 0) }

// Tan returns the tangent of an angle in radians.
func Tan(x float64) float64 { return hostMath(2, x, 0) }

// Asin returns the arcsine in radians.
func Asin(x float64) float64 { return hostMath(3, x, 0) }

// Acos returns the arccosine in radians.
func Acos(x float64) float64 { return hostMath(4, x, 0) }

// Atan2 returns the arctangent of y/x in radians.
func Atan2(y, x float64) float64 { return hostMath(5, y, x) }

// Exp returns e to the power of x.
func Exp(x float64) float64 { return hostMath(6, x, 0) }

// Ln returns the natural logarithm.
func Ln(x float64) float64 { return hostMath(7, x, 0) }

// Log10 returns the decimal logarithm.
func Log10(x float64) float64 { return hostMath(8, x, 0) }

// Pow returns x to the power of y.
func Pow(x, y float64) float64 { return hostMath(9, x, y) }

// Mod returns the remainder of x/y, with the sign of x.
func Mod(x, y float64) float64 { return hostMath(10, x, y) }

// Bearing returns the facing, in degrees, that looks along a direction.
func Bearing(direction Vec3) float64 { return hostMath(11, direction.X, direction.Z) }

// Direction returns the unit vector of a facing.
func Direction(facing float64) Vec3 {
	return Vec3{X: hostMath(12, facing, 0), Z: hostMath(13, facing, 0)}
}

// WrapDegrees returns the same facing, from 0 up to 360.
func WrapDegrees(degrees float64) float64 { return hostMath(14, degrees, 0) }

// TurnBetween returns the shortest turn from one facing to another.
func TurnBetween(from, to float64) float64 { return hostMath(15, from, to) }
