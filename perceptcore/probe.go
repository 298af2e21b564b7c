package perceptcore

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// triple is a point whose axes can be chosen by number.
type triple [3]float64

func tripleOf(v geom.Vec3) triple { return triple{v.X, v.Y, v.Z} }

// probe is a ray on its way through a scenery. Places on it go from 0 to 1.
type probe struct {
	from, to triple
	inverse  triple // of to minus from
	// near and far say which numbers of a bounds the ray meets first and last on each axis.
	near, far [3]uint8
	// The ray runs most nearly along the axis w. Shearing u and v makes it run exactly so.
	u, v, w        uint8
	shearU, shearV float64
	// margin is how far both ends must be from a surface for the ray to cross it.
	margin float64
	anyHit bool

	work    int
	blocked bool
	reach   float64 // 1, or the place of the nearest hit so far
	face    *face
	box     *solid // the nearest hit, if it is set
}

func (p *probe) aim(from, to geom.Vec3, margin float64) {
	p.from, p.to, p.margin, p.reach = tripleOf(from), tripleOf(to), margin, 1
	step := tripleOf(to.Sub(from))
	for axis := range uint8(3) {
		// The tiny term keeps the inverse finite, so that no product is NaN.
		p.inverse[axis] = 1 / (step[axis] + math.Copysign(1e-200, step[axis]))
		backwards := uint8(math.Float64bits(step[axis]) >> 63)
		p.near[axis], p.far[axis] = axis+3*backwards, axis+3-3*backwards
	}
	p.u, p.v, p.w = 1, 2, 0
	if math.Abs(step[2]) > math.Abs(step[0]) {
		p.u, p.v, p.w = 0, 1, 2
	}
	if math.Abs(step[1]) > math.Abs(step[p.w]) {
		p.u, p.v, p.w = 2, 0, 1
	}
	p.shearU, p.shearV = step[p.u]*p.inverse[p.w], step[p.v]*p.inverse[p.w]
}

func (p *probe) done() bool { return p.anyHit && p.blocked }

// stopAt notes a hit, and reports whether it is the nearest so far.
func (p *probe) stopAt(t float64) bool {
	if p.blocked && t >= p.reach {
		return false
	}
	p.blocked, p.reach = true, t
	return true
}

// straddles reports whether the ends are on both sides of a plane, given their signed distances.
func straddles(from, to, margin float64) bool {
	return from > margin && to < -margin || from < -margin && to > margin
}

// placeOf returns where the ray meets a plane across an axis, as the bits of a number.
// Those compare as the numbers do unless both are negative, and without a branch.
func placeOf(plane float32, from, inverse float64) int64 {
	return int64(math.Float64bits((float64(plane) - from) * inverse))
}

// meets reports whether the ray passes through some bounds before its nearest hit so far.
func (p *probe) meets(b *bounds) bool {
	enter, leave := int64(0), int64(math.Float64bits(p.reach))
	for axis := range 3 {
		enter = max(enter, placeOf(b[p.near[axis]], p.from[axis], p.inverse[axis]))
		leave = min(leave, placeOf(b[p.far[axis]], p.from[axis], p.inverse[axis]))
	}
	return enter <= leave
}
