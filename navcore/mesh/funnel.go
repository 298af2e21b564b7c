package mesh

// bend is a corner of a taut path: an end of one of the corridor's gates.
type bend struct {
	Point
	gate   int
	onLeft bool
}

// funnel pulls a path through a corridor taut.
type funnel struct {
	bends []bend
	// The corridor is rewritten from one of these into the other.
	corridors [2][]passed
	around    []passed
	work      int
}

// mostPulls bounds how often a corridor is moved. A few are enough but on huge open ground.
const mostPulls = 64

// tighten fills the bends of the shortest path that passes each wall on the same side as
// a corridor does, and returns that path's own corridor.
func (f *funnel) tighten(g *Ground, from place, corridor []passed, to Point) []passed {
	for pull := 0; ; pull++ {
		f.pull(from.Point, corridor, to)
		if pull == mostPulls {
			return corridor
		}
		moved, changed := f.cutCorners(g, f.corridors[pull%2][:0], from.cell, corridor)
		if f.corridors[pull%2] = moved; !changed {
			return corridor
		}
		corridor = moved
	}
}

func (f *funnel) pull(apex Point, corridor []passed, to Point) {
	f.bends, f.work = f.bends[:0], f.work+len(corridor)
	var left, right Point // from the apex
	leftGate, rightGate := -1, -1
	for i := 0; i <= len(corridor); i++ {
		nextLeft, nextRight := to.minus(apex), to.minus(apex)
		if i < len(corridor) {
			nextLeft, nextRight = corridor[i].left.minus(apex), corridor[i].right.minus(apex)
		}
		var turn bend
		switch {
		case leftGate < 0:
			// A gate that the apex lies on leaves every direction free.
			if nextRight.cross(nextLeft) > 1e-9 || nextRight.dot(nextLeft) > 1e-9 {
				left, right, leftGate, rightGate = nextLeft, nextRight, i, i
			}
			continue
		case left.cross(nextRight) > 0 && right.cross(nextRight) >= 0:
			turn = bend{corridor[leftGate].left, leftGate, true}
		case right.cross(nextLeft) < 0 && left.cross(nextLeft) <= 0:
			turn = bend{corridor[rightGate].right, rightGate, false}
		default:
			if right.cross(nextRight) >= 0 {
				right, rightGate = nextRight, i
			}
			if left.cross(nextLeft) <= 0 {
				left, leftGate = nextLeft, i
			}
			continue
		}
		f.bends = append(f.bends, turn)
		apex, i, leftGate = turn.Point, turn.gate, -1
	}
}

func (g *gate) end(left bool) Point {
	if left {
		return g.left
	}
	return g.right
}

// cutCorners writes a corridor that passes on the other side of each bend that no wall
// touches. Such bends are where polygons meet in the open.
func (f *funnel) cutCorners(g *Ground, dst []passed, start int32, corridor []passed) (_ []passed, changed bool) {
	copied := 0
	for _, b := range f.bends {
		first, last := b.gate, b.gate
		for first > 0 && corridor[first-1].end(b.onLeft).meets(b.Point) {
			first--
		}
		for last+1 < len(corridor) && corridor[last+1].end(b.onLeft).meets(b.Point) {
			last++
		}
		from := start
		if first > 0 {
			from = corridor[first-1].cell
		}
		if first >= copied && f.goAround(g, b, from, corridor[last].cell) {
			dst = extend(extend(dst, start, corridor[copied:first]), start, f.around)
			copied, changed = last+1, true
		}
	}
	if changed {
		dst = extend(dst, start, corridor[copied:])
	}
	return dst, changed
}

// goAround reports whether a bend can be passed on its other side, and keeps those gates.
func (f *funnel) goAround(g *Ground, b bend, from, to int32) bool {
	const mostCells = 64
	f.around = f.around[:0]
	for from != to {
		gates, before := g.cells[from].gates, len(f.around)
		for i := range gates {
			if through := &gates[i]; through.end(!b.onLeft).meets(b.Point) && through.link == nil {
				f.around, from = append(f.around, passed{through, through.to}), through.to
				break
			}
		}
		if len(f.around) == before || before == mostCells {
			return false
		}
	}
	return true
}

// extend adds gates to a corridor, and takes out each step that the next one undoes.
func extend(corridor []passed, start int32, more []passed) []passed {
	for _, next := range more {
		if n := len(corridor); n == 1 && next.cell == start || n > 1 && next.cell == corridor[n-2].cell {
			corridor = corridor[:n-1]
		} else {
			corridor = append(corridor, next)
		}
	}
	return corridor
}
