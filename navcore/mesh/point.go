package mesh

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// Point is a place or a direction as seen from above.
type Point struct{ X, Z float64 }

func pointOf(v geom.Vec3) Point { return Point{v.X, v.Z} }

func (p Point) at(y float64) geom.Vec3 { return geom.Vec3{X: p.X, Y: y, Z: p.Z} }

func (p Point) plus(q Point) Point { return Point{p.X + q.X, p.Z + q.Z} }

func (p Point) minus(q Point) Point { return Point{p.X - q.X, p.Z - q.Z} }

func (p Point) times(k float64) Point { return Point{float64(p.X * k), float64(p.Z * k)} }

func (p Point) dot(q Point) float64 { return float64(p.X*q.X) + float64(p.Z*q.Z) }

// cross is above 0 if q points to the left of p, where +z is to the left of +x.
func (p Point) cross(q Point) float64 { return float64(p.X*q.Z) - float64(p.Z*q.X) }

func (p Point) length() float64 { return math.Sqrt(p.dot(p)) }

func (p Point) distance(q Point) float64 { return q.minus(p).length() }

// unit returns the direction of p, or nothing if it has none.
func (p Point) unit() Point {
	if length := p.length(); length > 0 {
		return p.times(1 / length)
	}
	return Point{}
}

// meets allows for the rounding of a corner that was worked out twice.
func (p Point) meets(q Point) bool { return math.Abs(p.X-q.X)+math.Abs(p.Z-q.Z) < 1e-7 }

// clamp is quicker than min and max, which must mind NaN and the sign of zero.
func clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

// extent is a rectangle along the axes.
type extent struct{ low, high Point }

func extentOf(points ...Point) extent {
	e := extent{points[0], points[0]}
	for _, p := range points[1:] {
		e = extent{Point{min(e.low.X, p.X), min(e.low.Z, p.Z)}, Point{max(e.high.X, p.X), max(e.high.Z, p.Z)}}
	}
	return e
}

func (e extent) grown(by float64) extent {
	return extent{e.low.minus(Point{by, by}), e.high.plus(Point{by, by})}
}

func (e *extent) overlaps(o *extent) bool {
	return e.low.X <= o.high.X && o.low.X <= e.high.X && e.low.Z <= o.high.Z && o.low.Z <= e.high.Z
}

func (e *extent) spans(p Point) bool {
	return e.low.X <= p.X && p.X <= e.high.X && e.low.Z <= p.Z && p.Z <= e.high.Z
}

// outline is a convex polygon, whose inside is to the left of each side.
type outline []Point

func (o outline) holds(p Point) bool {
	a := o[len(o)-1]
	for _, b := range o {
		if b.minus(a).cross(p.minus(a)) < -1e-9 {
			return false
		}
		a = b
	}
	return true
}

// nearest returns the point of the outline's border that is nearest to p.
func (o outline) nearest(p Point) (best Point) {
	least, a := math.Inf(1), o[len(o)-1]
	for _, b := range o {
		side := b.minus(a)
		q := a.plus(side.times(clamp(p.minus(a).dot(side)/side.dot(side), 0, 1)))
		if off := q.minus(p); off.dot(off) < least {
			best, least = q, off.dot(off)
		}
		a = b
	}
	return best
}

func (o outline) middle() (sum Point) {
	for _, p := range o {
		sum = sum.plus(p)
	}
	return sum.times(1 / float64(len(o)))
}

// inward moves a point of the outline toward its middle.
func (o outline) inward(p Point, by float64) Point {
	toward := o.middle().minus(p)
	return p.plus(toward.times(by / max(toward.length(), by)))
}

func (o outline) area() (sum float64) {
	for i := 2; i < len(o); i++ {
		sum += o[i-1].minus(o[0]).cross(o[i].minus(o[0]))
	}
	return float64(sum / 2)
}
