package perceptcore

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// face is a triangle with no front or back.
type face [3]triple

// faceOf sorts the corners, so that a doubled triangle gives an equal face.
func faceOf(t *geom.Triangle) face {
	f := face{tripleOf(t[0]), tripleOf(t[1]), tripleOf(t[2])}
	for _, i := range [...]int{0, 1, 0} {
		if slices.Compare(f[i][:], f[i+1][:]) > 0 {
			f[i], f[i+1] = f[i+1], f[i]
		}
	}
	return f
}

func (f *face) compare(other *face) int {
	return slices.CompareFunc(f[:], other[:], func(a, b triple) int { return slices.Compare(a[:], b[:]) })
}

func (f *face) extent() (low, high triple) {
	for axis := range 3 {
		low[axis], high[axis] = min(f[0][axis], f[1][axis], f[2][axis]), max(f[0][axis], f[1][axis], f[2][axis])
	}
	return low, high
}

func cross(au, av, bu, bv float64) float64 { return float64(au*bv) - float64(av*bu) }

// offset returns the way from the first corner to a point.
func (f *face) offset(p *triple) geom.Vec3 {
	return geom.Vec3{X: p[0] - f[0][0], Y: p[1] - f[0][1], Z: p[2] - f[0][2]}
}

// normal is as long as twice the area.
func (f *face) normal() geom.Vec3 {
	a, b := f.offset(&f[1]), f.offset(&f[2])
	return geom.Vec3{X: cross(a.Y, a.Z, b.Y, b.Z), Y: cross(a.Z, a.X, b.Z, b.X), Z: cross(a.X, a.Y, b.X, b.Y)}
}

// hasArea is false for a face so thin that the slack of its neighbours covers it.
func (f *face) hasArea() bool {
	return f.normal().Length() > slack/100*(f.offset(&f[1]).Length()+f.offset(&f[2]).Length())
}

// side returns the distance of a point from the plane, in lengths of the normal.
func (f *face) side(normal geom.Vec3, p *triple) float64 {
	d := f.offset(p)
	return float64(normal.X*d.X) + float64(normal.Y*d.Y) + float64(normal.Z*d.Z)
}

// cast looks at the face along the ray, as Woop, Benthin and Wald do. Faces that share
// an edge then agree on which side of it the ray is. The slack also closes the seam
// where a corner lies on another face's edge.
func (f *face) cast(p *probe) {
	u, v, w := p.u, p.v, p.w
	fromU, fromV, fromW := p.from[u], p.from[v], p.from[w]
	aw, bw, cw := f[0][w]-fromW, f[1][w]-fromW, f[2][w]-fromW
	av, bv, cv := f[0][v]-fromV-float64(p.shearV*aw), f[1][v]-fromV-float64(p.shearV*bw), f[2][v]-fromV-float64(p.shearV*cw)
	au, bu, cu := f[0][u]-fromU-float64(p.shearU*aw), f[1][u]-fromU-float64(p.shearU*bw), f[2][u]-fromU-float64(p.shearU*cw)
	sides := sideOf(cross(au, av, bu, bv), bu-au, bv-av) | sideOf(cross(bu, bv, cu, cv), cu-bu, cv-bv) | sideOf(cross(cu, cv, au, av), au-cu, av-cv)
	if sides == bothSides {
		return
	}
	// Slack at the edges reaches far beyond a sharp corner.
	if min(au, bu, cu) > slack || max(au, bu, cu) < -slack || min(av, bv, cv) > slack || max(av, bv, cv) < -slack {
		return
	}
	normal := f.normal()
	from, to := f.side(normal, &p.from), f.side(normal, &p.to)
	if straddles(from, to, p.margin*normal.Length()) && p.stopAt(from/(from-to)) {
		p.face = f
	}
}

const bothSides = 0b11

// sideOf returns a bit for the side of an edge on which the ray is, or 0 if it is on the edge.
func sideOf(turn, edgeU, edgeV float64) uint64 {
	room := float64(slack * (math.Abs(edgeU) + math.Abs(edgeV)))
	return math.Float64bits(room-turn)>>63<<1 | math.Float64bits(room+turn)>>63
}

// meeting returns the place at which a ray crosses the plane, and what the face is to that ray.
func (f *face) meeting(from, to triple) (t float64, by Obstacle) {
	n := f.normal()
	start, end := f.side(n, &from), f.side(n, &to)
	// A ramp of 45° is ground however its corners were rounded.
	const leastFlat = math.Sqrt2/2 - 1e-4
	switch {
	case math.Abs(n.Y) < leastFlat*n.Length():
		by = ByWall
	case start > 0 == (n.Y > 0):
		by = ByGround
	default:
		by = ByCeiling
	}
	return start / (start - end), by
}

// heightAt is for a face that is not upright.
func (f *face) heightAt(x, z float64) float64 {
	n := f.normal()
	low, high := f.extent()
	return min(max(f[0][1]-f.side(n, &triple{x, f[0][1], z})/n.Y, low[1]), high[1])
}
