package perceptcore

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// Sound works out where one noise is heard. The zero value is ready, and using it
// again for the next noise reuses its memory.
type Sound struct {
	m        *Map
	source   geom.Vec3
	distance float64
	// muffled says that something in range stops sound, so that field is in use.
	muffled bool
	field   field
}

// Spread makes a noise that carries a distance, and returns its work in cells.
// Time and memory grow with the part of the map that is in range. Heights play no
// part, and a noise made inside something that stops sound does not get out.
func (s *Sound) Spread(m *Map, from geom.Vec3, distance float64) (work int) {
	s.m, s.source, s.distance, s.muffled = m, geom.XZ(from.X, from.Z), distance, false
	if !usable(s.source) || !(distance >= 0) {
		s.m = nil
		return 0
	}
	source, reach := m.inCells(from), (distance+slack)/m.layout.CellSize
	work, s.muffled = s.field.survey(m, source, reach)
	if !s.muffled {
		return work
	}
	s.eachCornerNear(source, func(corner int, at geom.Vec3, inView bool) {
		if !inView {
			var cells int
			inView, cells = m.carries(source, at)
			work += cells
		}
		if inView {
			s.field.seed(corner, source.Distance(at))
		}
	})
	return work + s.field.flood(reach)
}

// Reaches reports whether the last noise is heard at a point, and how far it
// travelled: straight if nothing is in the way, and otherwise round. The limit is
// inclusive. Many goroutines may ask at once, until the map changes.
func (s *Sound) Reaches(p geom.Vec3) (travelled float64, ok bool) {
	squared := s.source.DistanceSquared(p)
	if s.m == nil || !(squared <= squaredLimit(s.distance)) || !usable(geom.XZ(p.X, p.Z)) {
		return 0, false
	}
	if !s.muffled {
		return math.Sqrt(squared), true
	}
	ear := s.m.inCells(p)
	if direct, _ := s.m.carries(s.m.inCells(s.source), ear); direct {
		return math.Sqrt(squared), true
	}
	travelled = float64(s.wayRound(ear) * s.m.layout.CellSize)
	if travelled > s.distance+slack || math.IsInf(travelled, 1) {
		return 0, false
	}
	return travelled, true
}

// wayRound returns the shortest way, in cells, through a corner that the ear has in view.
func (s *Sound) wayRound(ear geom.Vec3) float64 {
	best := math.Inf(1)
	s.eachCornerNear(ear, func(corner int, at geom.Vec3, inView bool) {
		way := s.field.ways[corner] + at.Distance(ear)
		if way >= best {
			return
		}
		if !inView {
			inView, _ = s.m.carries(at, ear)
		}
		if inView {
			best = way
		}
	})
	return best
}

// eachCornerNear visits the corners by which sound may pass between a point and
// the field: those within two cells, and the sides of the map that face a point
// outside it. Only the second kind is known to be in view.
func (s *Sound) eachCornerNear(p geom.Vec3, visit func(corner int, at geom.Vec3, inView bool)) {
	const near = 2 + touching
	within := func(left, top, right, bottom float64, inView bool) {
		f := &s.field
		span := overlap(f.corners, cornersWithin(s.m, left, top, right, bottom))
		for row := span.MinRow; row < span.MaxRow; row++ {
			for column := span.MinColumn; column < span.MaxColumn; column++ {
				if corner := f.index(column, row); !f.pinched(corner) {
					visit(corner, geom.XZ(float64(column), float64(row)), inView)
				}
			}
		}
	}
	within(p.X-near, p.Z-near, p.X+near, p.Z+near, false)
	width, depth := float64(s.m.layout.Columns), float64(s.m.layout.Rows)
	if side := min(max(p.X, 0), width); math.Abs(side-p.X) > touching {
		within(side, 0, side, depth, true)
	}
	if side := min(max(p.Z, 0), depth); math.Abs(side-p.Z) > touching {
		within(0, side, width, side, true)
	}
}

func (m *Map) inCells(p geom.Vec3) geom.Vec3 { return geom.XZ(m.local(p.X, p.Z)) }

// carries reports whether sound goes straight between two points given in cells.
func (m *Map) carries(from, to geom.Vec3) (direct bool, cells int) {
	r := ray{m: m, from: from, to: to, solid: stopsSound}
	blocked := r.cast()
	return !blocked, r.cells
}
