package model

import "github.com/npchost/npchost/abi/geom"

// affine is a transform: where it takes the three axes, and the origin.
type affine struct{ x, y, z, origin geom.Vec3 }

var identity = affine{x: geom.Vec3{X: 1}, y: geom.Vec3{Y: 1}, z: geom.Vec3{Z: 1}}

func vectorOf(v []float64) geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }

// fromMatrix takes 16 numbers, column by column.
func fromMatrix(m []float64) affine {
	return affine{vectorOf(m), vectorOf(m[4:]), vectorOf(m[8:]), vectorOf(m[12:])}
}

// pose scales, then rotates by a quaternion, and then translates.
type pose struct {
	translation, scale [3]float64
	rotation           [4]float64
}

var restPose = pose{scale: [3]float64{1, 1, 1}, rotation: [4]float64{3: 1}}

func (p *pose) affine() affine {
	x, y, z, w := p.rotation[0], p.rotation[1], p.rotation[2], p.rotation[3]
	// Files round their quaternions, and dividing by the length keeps that from scaling the mesh.
	squared := float64(x*x) + float64(y*y) + float64(z*z) + float64(w*w)
	if squared == 0 {
		squared = 1
	}
	twice := func(a, b, c, d float64) float64 { return 2 * (float64(a*b) + float64(c*d)) / squared }
	return affine{
		x:      geom.Vec3{X: 1 - twice(y, y, z, z), Y: twice(x, y, z, w), Z: twice(x, z, -y, w)}.Scale(p.scale[0]),
		y:      geom.Vec3{X: twice(x, y, -z, w), Y: 1 - twice(x, x, z, z), Z: twice(y, z, x, w)}.Scale(p.scale[1]),
		z:      geom.Vec3{X: twice(x, z, y, w), Y: twice(y, z, -x, w), Z: 1 - twice(x, x, y, y)}.Scale(p.scale[2]),
		origin: vectorOf(p.translation[:]),
	}
}

func (a *affine) direction(v geom.Vec3) geom.Vec3 {
	return a.x.Scale(v.X).Add(a.y.Scale(v.Y)).Add(a.z.Scale(v.Z))
}

func (a *affine) point(p geom.Vec3) geom.Vec3 { return a.direction(p).Add(a.origin) }

// after returns the transform that applies inner and then a.
func (a *affine) after(inner affine) affine {
	return affine{a.direction(inner.x), a.direction(inner.y), a.direction(inner.z), a.point(inner.origin)}
}

// mirrors reports whether the determinant is negative.
func (a *affine) mirrors() bool {
	minor := func(axis int) float64 { return turn(flatPoint{}, seenAlong(axis, a.y), seenAlong(axis, a.z)) }
	return float64(a.x.X*minor(0))+float64(a.x.Y*minor(1))+float64(a.x.Z*minor(2)) < 0
}
