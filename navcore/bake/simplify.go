package bake

// How far a simplified wall may be from the cells' own, in tenths of a cell. Anything above
// one cell makes a slanting wall straight.
const (
	towardWall = 13
	towardOpen = 11
)

// side is a stretch of a loop from one kept turn to the next.
type side struct {
	loop     loop
	from, to int // to may be past the loop's end
}

func (s side) at(i int) *turn { return &s.loop[i%len(s.loop)] }

// furthest returns the turn of the side that is worst served by a straight line, or -1 if
// it has none, and whether that is too far off.
func (s side) furthest() (worst int, tooFar bool) {
	a, b := s.at(s.from).spot, s.at(s.to).spot
	line := b.minus(a)
	length := max(int64(line.dot(line)), 1)
	var most int64
	worst = -1
	for i := s.from + 1; i < s.to; i++ {
		p := s.at(i).spot
		fromA, fromB := p.minus(a), p.minus(b)
		// The square of the distance, times that of the line's length.
		off := int64(line.cross(fromA))
		squared := off * off
		if fromA.dot(line) <= 0 {
			squared = int64(fromA.dot(fromA)) * length
		} else if fromB.dot(line) >= 0 {
			squared = int64(fromB.dot(fromB)) * length
		}
		allowed := int64(towardOpen)
		if off > 0 {
			allowed = towardWall
		}
		if share := squared * 100 * 1024 / (allowed * allowed); share > most || worst < 0 {
			worst, most = i, share
		}
	}
	return worst, most > length*1024
}

// refine keeps turns until the side's lines are near enough, and at least one if it must.
func (s side) refine(must bool) (changed bool) {
	worst, tooFar := s.furthest()
	if worst < 0 || !tooFar && !must {
		return false
	}
	s.at(worst).kept = true
	side{s.loop, s.from, worst}.refine(false)
	side{s.loop, worst, s.to}.refine(false)
	return true
}

// sides appends the loop's.
func (l loop) sides(dst []side) []side {
	first, last := -1, -1
	for i := range l {
		if !l[i].kept {
			continue
		}
		if first < 0 {
			first = i
		} else {
			dst = append(dst, side{l, last, i})
		}
		last = i
	}
	return append(dst, side{l, last, first + len(l)})
}

// isFixed reports whether a turn ends an open side, which the ground beyond must meet exactly.
func (l loop) isFixed(i int) bool { return l[i].isOpen || l[(i+len(l)-1)%len(l)].isOpen }

// simplify marks the turns to keep, so that walls are straight and no two sides cross.
func simplify(loops []loop) {
	var sides []side
	for _, l := range loops {
		lowest, anyFixed := 0, false
		for i := range l {
			l[i].kept = l.isFixed(i)
			anyFixed = anyFixed || l[i].kept
			if l[i].x+l[i].z < l[lowest].x+l[lowest].z {
				lowest = i
			}
		}
		l[lowest].kept = l[lowest].kept || !anyFixed
		for _, s := range l.sides(sides[:0]) {
			s.refine(false)
		}
		sides = l.sides(sides[:0])
		prune(sides)
	}
	for changed := true; changed; {
		sides, changed = sides[:0], false
		for _, l := range loops {
			first := len(sides)
			sides = l.sides(sides)
			if isInsideOut(l, sides[first:]) {
				for _, s := range sides[first:] {
					changed = s.refine(true) || changed
				}
			}
		}
		changed = changed || untangle(sides)
	}
}

// prune drops the turns that later choices have made needless.
func prune(sides []side) {
	left, current := len(sides), sides[0]
	for _, next := range sides[1:] {
		joined := side{current.loop, current.from, next.to}
		if _, tooFar := joined.furthest(); tooFar || left <= 3 || next.loop.isFixed(next.from) {
			current = next
			continue
		}
		next.at(next.from).kept = false
		current, left = joined, left-1
	}
}

// isInsideOut reports whether the kept turns enclose nothing, or run the other way round.
func isInsideOut(l loop, sides []side) bool {
	var whole, simple int64
	for i := range l {
		whole += int64(l[i].cross(l[(i+1)%len(l)].spot))
	}
	for _, s := range sides {
		simple += int64(s.at(s.from).cross(s.at(s.to).spot))
	}
	return whole*simple <= 0
}

// untangle refines the sides that cross or touch another.
func untangle(sides []side) (changed bool) {
	lines := make([]line, len(sides))
	for i, s := range sides {
		lines[i] = line{s.at(s.from).spot, s.at(s.to).spot}
	}
	for i := range lines {
		for j := range i {
			if lines[i].clashes(lines[j]) {
				changed = sides[i].refine(true) || changed
				changed = sides[j].refine(true) || changed
			}
		}
	}
	return changed
}

type line struct{ a, b spot }

// clashes reports whether two lines have more in common than an end of each.
func (l line) clashes(m line) bool {
	if max(l.a.x, l.b.x) < min(m.a.x, m.b.x) || max(m.a.x, m.b.x) < min(l.a.x, l.b.x) ||
		max(l.a.z, l.b.z) < min(m.a.z, m.b.z) || max(m.a.z, m.b.z) < min(l.a.z, l.b.z) {
		return false
	}
	return l.separates(m) && m.separates(l) || l == m || l == line{m.b, m.a} ||
		l.passes(m.a) || l.passes(m.b) || m.passes(l.a) || m.passes(l.b)
}

func (l line) separates(m line) bool {
	along := l.b.minus(l.a)
	return int64(along.cross(m.a.minus(l.a)))*int64(along.cross(m.b.minus(l.a))) < 0
}

// passes reports whether a spot lies on the line, between its ends.
func (l line) passes(p spot) bool {
	toA, toB := l.a.minus(p), l.b.minus(p)
	return toA.cross(toB) == 0 && toA.dot(toB) < 0
}
