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

// Package math is repeatable under WebAssembly, so use it for the rest. These are the
// host's own functions, so that facings agree with the host's to the bit.

// Bearing returns the facing, in degrees, that looks along a direction.
func Bearing(direction Vec3) float64 { return hostMath(mathFunctionBearing, direction.X, direction.Z) }

// Direction returns the unit vector of a facing.
func Direction(facing float64) Vec3 {
	return Vec3{X: hostMath(mathFunctionDirectionX, facing, 0), Z: hostMath(mathFunctionDirectionZ, facing, 0)}
}

// WrapDegrees returns the same facing, from 0 up to 360.
func WrapDegrees(degrees float64) float64 { return hostMath(mathFunctionWrapDegrees, degrees, 0) }

// TurnBetween returns the shortest turn from one facing to another.
func TurnBetween(from, to float64) float64 { return hostMath(mathFunctionTurnBetween, from, to) }
