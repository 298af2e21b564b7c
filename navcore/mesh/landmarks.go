package mesh

import "slices"

// landmarkCount is how many each island has.
const landmarkCount = 8

// potentials holds a gate's distance to each landmark, and then minus its distance from
// each. No way from one gate to another is shorter than the fall in any of these.
type potentials [2 * landmarkCount]float32

// far stands for the distance where there is no way.
const far = 1e7

// passage is a gate together with the one that leads back through it.
type passage struct {
	start, end Point
	cost       float64
	from, to   int32 // polygons
	isOneWay   bool
}

// survey measures distances between the middles of passages.
type survey struct {
	passages []passage
	// leaving and entering list each polygon's passages.
	leaving, entering [][]int32
	distances         []float64
	done              []bool
	open              heap
}

func (m *Mesh) newSurvey() *survey {
	s := &survey{leaving: make([][]int32, m.Len()), entering: make([][]int32, m.Len())}
	for i := range m.links {
		l := &m.links[i]
		s.passages = append(s.passages, passage{pointOf(l.From), pointOf(l.To), l.cost, l.start, l.end, true})
	}
	for from := range int32(m.Len()) {
		for i := range m.bare.cells[from].gates {
			out := &m.bare.cells[from].gates[i]
			if out.row == noRow {
				out.row = int32(len(s.passages))
				s.passages = append(s.passages, passage{start: out.middle, end: out.middle, from: from, to: out.to})
				others := m.bare.cells[out.to].gates
				if back := slices.IndexFunc(others, func(g gate) bool { return g.to == from && g.row == noRow }); back >= 0 {
					others[back].row = out.row
				}
			}
			s.leaving[from], s.entering[out.to] = append(s.leaving[from], out.row), append(s.entering[out.to], out.row)
		}
	}
	s.distances, s.done = make([]float64, len(s.passages)), make([]bool, len(s.passages))
	return s
}

// measure finds each passage's distance from the nearest source, or to it.
func (s *survey) measure(sources []int32, backwards bool) {
	for i := range s.distances {
		s.distances[i], s.done[i] = far, false
	}
	for _, source := range sources {
		s.offer(source, 0)
	}
	for len(s.open) > 0 {
		row := s.open.pop()
		if s.done[row] {
			continue
		}
		s.done[row] = true
		p, distance := &s.passages[row], s.distances[row]
		sides := [2]int32{p.from, p.to}
		for side, polygon := range sides {
			switch {
			case backwards && (side == 0 || !p.isOneWay):
				for _, other := range s.entering[polygon] {
					s.offer(other, distance+p.cost+s.passages[other].end.distance(p.start))
				}
			case !backwards && (side == 1 || !p.isOneWay):
				for _, other := range s.leaving[polygon] {
					s.offer(other, distance+s.passages[other].cost+s.passages[other].start.distance(p.end))
				}
			}
		}
	}
}

func (s *survey) offer(row int32, distance float64) {
	if distance < s.distances[row] {
		s.distances[row] = distance
		s.open.push(queue(row, distance))
	}
}

// placeLandmarks spreads landmarks over the largest region of each island, each as far as
// can be from those before it. No way joins two islands, so one search serves them all.
func (m *Mesh) placeLandmarks() {
	s, regionOf := m.newSurvey(), m.bare.regions.of
	sizes, largest := make([]int, len(m.bare.regions.lastExit)), make([]int32, m.Len())
	for _, region := range regionOf {
		sizes[region]++
	}
	for i := len(regionOf) - 1; i >= 0; i-- {
		largest[m.islands[i]] = regionOf[i]
	}
	for i, region := range regionOf {
		if sizes[region] > sizes[largest[m.islands[i]]] {
			largest[m.islands[i]] = region
		}
	}
	remoteness := make([]float64, len(s.passages))
	remotest := func() (sources []int32) {
		numbers := make([]int, m.Len()) // in sources, from 1, by island
		for row := range s.passages {
			polygon := s.passages[row].to
			switch number := &numbers[m.islands[polygon]]; {
			case regionOf[polygon] != largest[m.islands[polygon]] || s.passages[row].isOneWay:
			case *number == 0:
				sources = append(sources, int32(row))
				*number = len(sources)
			case remoteness[row] > remoteness[sources[*number-1]]:
				sources[*number-1] = int32(row)
			}
		}
		return sources
	}
	s.measure(remotest(), false)
	copy(remoteness, s.distances)

	m.landmarks = make([]potentials, len(s.passages))
	for k := range landmarkCount {
		sources := remotest()
		s.measure(sources, false)
		for row, distance := range s.distances {
			m.landmarks[row][landmarkCount+k] = float32(-distance)
			if k == 0 || distance < remoteness[row] {
				remoteness[row] = distance
			}
		}
		if len(m.links) > 0 {
			s.measure(sources, true)
		}
		for row, distance := range s.distances {
			m.landmarks[row][k] = float32(distance)
		}
	}
}

// guide estimates the distance to one goal, by the potentials that fall most on the way.
type guide struct {
	chosen [4]uint8
	atGoal [4]float32
}

// potentialsAt returns the least that each potential may be at a place.
func (m *Mesh) potentialsAt(polygon int32, at Point) (least potentials, known bool) {
	gates := m.bare.cells[polygon].gates
	for i := range gates {
		if gates[i].link != nil {
			break
		}
		row, distance := &m.landmarks[gates[i].row], float32(gates[i].middle.distance(at))
		for k, value := range row {
			if value += distance; value < least[k] || !known {
				least[k] = value
			}
		}
		known = true
	}
	return least, known
}

func (g *Ground) guideFor(from, to place) (gd guide) {
	gd.atGoal = [4]float32{4 * far, 4 * far, 4 * far, 4 * far}
	atGoal, known := g.mesh.potentialsAt(g.cells[to.cell].polygon, to.Point)
	gates := g.mesh.bare.cells[g.cells[from.cell].polygon].gates
	if !known || len(gates) == 0 {
		return gd
	}
	atStart := &g.mesh.landmarks[gates[0].row]
	// The best two of those that measure to a landmark, and of those that measure from one.
	for kind := range 2 {
		best, second := float32(-4*far), float32(-4*far)
		chosen := gd.chosen[2*kind : 2*kind+2]
		for k := kind * landmarkCount; k < (kind+1)*landmarkCount; k++ {
			if fall := atStart[k] - atGoal[k]; fall > best {
				best, second, chosen[0], chosen[1] = fall, best, uint8(k), chosen[0]
			} else if fall > second {
				second, chosen[1] = fall, uint8(k)
			}
		}
	}
	for i, k := range gd.chosen {
		gd.atGoal[i] = atGoal[k]
	}
	return gd
}

func (gd *guide) estimate(row *potentials) float64 {
	const mask = 2*landmarkCount - 1
	return float64(max(row[gd.chosen[0]&mask]-gd.atGoal[0], row[gd.chosen[1]&mask]-gd.atGoal[1],
		row[gd.chosen[2]&mask]-gd.atGoal[2], row[gd.chosen[3]&mask]-gd.atGoal[3]))
}
