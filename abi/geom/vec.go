// Package geom holds vectors, maths and random numbers that give the same bits
// on every processor.
//
// Go may fuse a*b+c into one instruction with another rounding, and parts of
// package math differ between processors. Code that feeds a simulation
// therefore wraps each product in float64(...) and calls this package instead.
//
// The ground is x and z, and y is up. Lengths are metres. A facing is in
// degrees: 0 looks along +x and 90 along +z.
package geom

import "math"

// Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float64 }

// XZ returns the point at height zero.
func XZ(x, z float64) Vec3 { return Vec3{X: x, Z: z} }

// Add returns v+w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v-w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k.
func (v Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)}
}

// Lerp returns the point that lies the fraction t of the way from v to w.
func (v Vec3) Lerp(w Vec3, t float64) Vec3 { return v.Add(w.Sub(v).Scale(t)) }

// Length returns the length in three dimensions.
func (v Vec3) Length() float64 {
	return math.Sqrt(float64(v.X*v.X) + float64(v.Y*v.Y) + float64(v.Z*v.Z))
}

// DistanceSquared returns the square of [Vec3.Distance].
func (v Vec3) DistanceSquared(w Vec3) float64 {
	dx, dz := w.X-v.X, w.Z-v.Z
	return float64(dx*dx) + float64(dz*dz)
}

// Distance returns the distance on the ground, ignoring height.
func (v Vec3) Distance(w Vec3) float64 { return math.Sqrt(v.DistanceSquared(w)) }

// Finite reports whether no coordinate is NaN or infinite.
func (v Vec3) Finite() bool { return Finite(v.X) && Finite(v.Y) && Finite(v.Z) }

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Rect is a rectangle on the ground, given by two opposite corners in any order.
type Rect struct{ From, To Vec3 }
