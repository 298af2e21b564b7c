package model

import (
	"errors"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// maxCuttingWork is how many corners may be tested against ears in one file.
const maxCuttingWork = 100_000_000

var errTooIntricate = errors.New("the concave faces up to here are too intricate to cut up; export the model as triangles")

// cutter cuts faces into triangles by clipping ears.
type cutter struct {
	work allowance
	ring []corner
	// dents are the corners that are not convex. Only they can lie in an ear.
	dents []flatPoint
}

type flatPoint struct{ u, v float64 }

type corner struct {
	flatPoint
	before, after int
}

// turn is positive if the three points run anticlockwise.
func turn(a, b, c flatPoint) float64 {
	return float64((b.u-a.u)*(c.v-a.v)) - float64((b.v-a.v)*(c.u-a.u))
}

// cut appends two triangles fewer than the face has corners, facing as it does.
func (c *cutter) cut(triangles []geom.Triangle, face []geom.Vec3) ([]geom.Triangle, error) {
	if len(face) < 3 {
		return triangles, nil
	}
	if len(face) == 3 {
		return append(triangles, geom.Triangle(face)), nil
	}
	c.flatten(face)
	for at, left, tried := 1, len(face), 0; left >= 3; at = c.ring[at].after {
		if !c.work.spend(1 + len(c.dents)) {
			return nil, errTooIntricate
		}
		// A face that crosses itself or has no area may have no ear.
		if tried++; left > 3 && tried <= left && !c.isEar(at) {
			continue
		}
		before, after := c.ring[at].before, c.ring[at].after
		triangles = append(triangles, geom.Triangle{face[before], face[at], face[after]})
		c.ring[before].after = after
		c.ring[after].before = before
		left--
		tried = 0
	}
	return triangles, nil
}

// flatten views the face along the axis nearest to its normal, so that it runs anticlockwise.
func (c *cutter) flatten(face []geom.Vec3) {
	var best float64
	var axis int
	for candidate := range 3 {
		area := 0.0
		for i := 2; i < len(face); i++ {
			area += turn(seenAlong(candidate, face[0]), seenAlong(candidate, face[i-1]), seenAlong(candidate, face[i]))
		}
		if math.Abs(area) > math.Abs(best) {
			best, axis = area, candidate
		}
	}
	c.ring, c.dents = c.ring[:0], c.dents[:0]
	for i, p := range face {
		flat := seenAlong(axis, p)
		if best < 0 {
			flat.u = -flat.u
		}
		c.ring = append(c.ring, corner{flat, (i + len(face) - 1) % len(face), (i + 1) % len(face)})
	}
	for i := range c.ring {
		if before, at, after := c.around(i); turn(before, at, after) <= 0 {
			c.dents = append(c.dents, at)
		}
	}
}

func seenAlong(axis int, p geom.Vec3) flatPoint {
	return [3]flatPoint{{p.Y, p.Z}, {p.Z, p.X}, {p.X, p.Y}}[axis]
}

func (c *cutter) around(i int) (before, at, after flatPoint) {
	return c.ring[c.ring[i].before].flatPoint, c.ring[i].flatPoint, c.ring[c.ring[i].after].flatPoint
}

func (c *cutter) isEar(i int) bool {
	before, at, after := c.around(i)
	// A doubled corner or the tip of a spike goes at no cost in area.
	if before == at || at == after || before == after {
		return true
	}
	if turn(before, at, after) <= 0 {
		return false
	}
	for _, p := range c.dents {
		// A face with a hole comes to the same point twice.
		if turn(after, before, p) >= 0 && turn(before, at, p) >= 0 && turn(at, after, p) >= 0 && p != before && p != at && p != after {
			return false
		}
	}
	return true
}
