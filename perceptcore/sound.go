package perceptcore

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// EarHeight is how far above the ground sound travels, in metres, so that a bank does not stop it.
const EarHeight = 1.5

// Sound works out where one noise is heard. The zero value is ready, and using it
// again for the next noise reuses its memory.
type Sound struct {
	m        *Map
	source   geom.Vec3
	distance float64
	outlets  []outlet
	// level is the height at which it sets out. Only ground above that is in its way.
	level float64
	// muffled says that something in range is in its way, so that field is in use.
	muffled bool
	field   field
}

// Spread makes a noise that carries a distance, and returns its work in cells.
// Time and memory grow with the part of the map that is in range. A noise or an ear
// under the ground is on it. A noise inside a wall or a blocker comes out of its open sides.
func (s *Sound) Spread(m *Map, from geom.Vec3, distance float64) (work int) {
	s.m, s.source, s.distance, s.muffled = m, from, distance, false
	if !usable(from) || !(distance >= 0) {
		s.m = nil
		return 0
	}
	source, reach := m.inCells(from), (distance+slack)/m.layout.CellSize
	s.outlets = m.appendOutlets(s.outlets[:0], source)
	ground := m.ground.at(0)
	for i, o := range s.outlets {
		if height := m.groundAt(o.at); i == 0 || height < ground {
			ground = height
		}
	}
	s.source.Y, s.level = max(from.Y, ground), max(from.Y, ground+EarHeight)
	work, s.muffled = s.field.survey(m, source, reach, s.level)
	if !s.muffled {
		return work
	}
	for _, o := range s.outlets {
		s.eachCornerNear(o.at, func(corner int, at geom.Vec3) {
			climb := s.field.height(corner)
			inView, cells := s.carriesAt(climb, o.at, at)
			if work += cells; inView {
				s.field.offer(corner, o.way+hypot(o.at.Distance(at), climb))
			}
		})
	}
	return work + s.field.flood(reach)
}

// Reaches reports whether the last noise is heard at a point, and how far it
// travelled: straight if nothing is in the way, and otherwise round or over. The limit is
// inclusive. Many goroutines may ask at once, until the map changes.
func (s *Sound) Reaches(p geom.Vec3) (travelled float64, ok bool) {
	if s.m == nil || !usable(p) || !(s.source.DistanceSquared(p) <= squaredLimit(s.distance)) {
		return 0, false
	}
	ear := s.m.inCells(p)
	ground := s.m.groundAt(ear)
	ear.Y, p.Y = max(p.Y, ground+EarHeight), max(p.Y, ground)
	travelled = p.Sub(s.source).Length()
	if s.muffled {
		travelled = max(travelled, s.wayTo(ear, p.Y-s.source.Y))
	}
	if travelled > s.distance+slack || math.IsInf(travelled, 1) {
		return 0, false
	}
	return travelled, true
}

// wayTo returns the shortest way in metres to an ear, whose feet are some height above the
// source. It may be less than the straight distance.
func (s *Sound) wayTo(ear geom.Vec3, rise float64) float64 {
	source, size := s.m.inCells(s.source), s.m.layout.CellSize
	if direct, _ := s.carries(raised(source, s.level), ear); direct {
		return 0
	}
	best := math.Inf(1)
	for _, o := range s.outlets {
		if o.way == 0 {
			continue
		}
		if direct, _ := s.carries(raised(o.at, s.level), ear); direct {
			best = min(best, hypot(float64((o.way+o.at.Distance(ear))*size), rise))
		}
	}
	return min(best, float64(s.wayRound(ear)*size))
}

// wayRound returns the shortest way, in cells, through a corner that the ear has in view.
func (s *Sound) wayRound(ear geom.Vec3) float64 {
	best, edge := math.Inf(1), s.m.ontoMap(ear)
	earHeight := float64((ear.Y - s.level) * s.m.cellsPerMetre)
	s.eachCornerNear(edge, func(corner int, at geom.Vec3) {
		// It comes down off high ground at once. The rest of the height is spread over the whole way.
		height := s.field.height(corner)
		descent := max(height-max(earHeight, 0), 0)
		way := hypot(s.field.ways[corner]+hypot(at.Distance(edge), descent)+edge.Distance(ear), earHeight-height+descent)
		if way >= best {
			return
		}
		if inView, _ := s.carriesAt(max(height, earHeight), at, edge); inView && !math.IsInf(s.m.groundAt(edge), -1) {
			best = way
		}
	})
	return best
}

// hypot has the same bits on every processor, and gives a itself where b is 0.
func hypot(a, b float64) float64 {
	if b == 0 {
		return a
	}
	return math.Sqrt(float64(a*a) + float64(b*b))
}

// eachCornerNear visits the corners within two cells, by which sound may pass between a
// point and the field.
func (s *Sound) eachCornerNear(p geom.Vec3, visit func(corner int, at geom.Vec3)) {
	const near = 2 + touching
	f := &s.field
	span := overlap(f.corners, cornersWithin(s.m, p.X-near, p.Z-near, p.X+near, p.Z+near))
	for row := span.MinRow; row < span.MaxRow; row++ {
		for column := span.MinColumn; column < span.MaxColumn; column++ {
			if corner := f.index(column, row); !f.pinched(corner) {
				visit(corner, geom.XZ(float64(column), float64(row)))
			}
		}
	}
}

func (m *Map) inCells(p geom.Vec3) geom.Vec3 { return geom.XZ(m.local(p.X, p.Z)) }

// carriesAt is carries on a level line, some cells above the noise's own.
func (s *Sound) carriesAt(height float64, from, to geom.Vec3) (direct bool, cells int) {
	from.Y = s.level + float64(height*s.m.layout.CellSize)
	to.Y = from.Y
	return s.carries(from, to)
}

// carries reports whether sound goes straight between two points whose x and z are in cells.
func (s *Sound) carries(from, to geom.Vec3) (direct bool, cells int) {
	r := ray{m: s.m, from: from, to: to, low: s.level, solid: stopsSound}
	if s.field.isHilly {
		r.solid |= usualGround | otherGround
	}
	r.from.X, r.to.X = offEdge(from.X, to.X, s.m.layout.Columns)
	r.from.Z, r.to.Z = offEdge(from.Z, to.Z, s.m.layout.Rows)
	blocked := r.cast()
	return !blocked, r.cells
}

// offEdge moves a line along the map's edge just inside it, or it would slip past a wall there.
func offEdge(from, to float64, cells int) (float64, float64) {
	const inside = 4 * touching
	if max(math.Abs(from), math.Abs(to)) <= touching {
		return inside, inside
	}
	if far := float64(cells); max(math.Abs(from-far), math.Abs(to-far)) <= touching {
		return far - inside, far - inside
	}
	return from, to
}
