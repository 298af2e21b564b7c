package navcore

import (
	"math"
	"slices"
)

// Jump point search, for uniform ground. Of all equally short paths it follows
// those that take their diagonal moves first, and so queues only the cells where
// a straight run passes the end of a wall. Those cells and the walls are bits in
// blockState.stops, which depend on a cell's neighbours alone and are cheap to mend
// when a door moves.

// scanOrder returns a cell's index in each of the stops, which are laid out so
// that a jump always runs toward higher bits.
func (t *terrain) scanOrder(column, row int32) [4]int32 {
	byRow := (row+1)*t.stride + column + 1
	byColumn := (column+1)*int32(t.layout.Rows+2) + row + 1
	return [4]int32{byRow, byColumn, t.size - 1 - byRow, t.size - 1 - byColumn}
}

// markStops ends jumps at a closed cell, at a link, and at one with an open side that was
// closed one cell before.
func (g *Grid) markStops(at int32, open uint8, order [4]int32) {
	always := g.closed.has(at) || g.links.endsAt(at)
	for d, i := range order {
		right := open >> ((d + 1) & 3) &^ (open >> (firstDiagonal + (d+1)&3))
		left := open >> ((d + 3) & 3) &^ (open >> (firstDiagonal + (d+2)&3))
		g.stops[d].set(i, always || (left|right)&1 != 0)
	}
}

// rankCorners ranks the open cells at which a jump ends.
func (g *Grid) rankCorners() ranking {
	corners := newBitset(g.size)
	for row := range g.layout.Rows {
		for column := range g.layout.Columns {
			at := g.index(column, row)
			if g.moves[at] == 0 || g.moves[at] == allMoves {
				continue
			}
			for d, i := range g.scanOrder(int32(column), int32(row)) {
				if g.stops[d].has(i) && g.canMove(at, d^2) {
					corners.set(at, true)
				}
			}
		}
	}
	return newRanking(corners)
}

// slot returns a cell's index in the tables that jumps read. Jump points are few
// and far apart, so they come first and together, where they stay in the cache.
func (t *terrain) slot(at int32) int32 { return t.corners.rank(at) }

// jumpMemory is what a jump point search knows.
type jumpMemory struct {
	points      []jumpPoint // by slot
	epoch       uint32      // marks below this are from earlier searches
	directTurns []int32     // where the last direct run began and turned
	wentDirect  bool        // it reached the target
	ends        []jumpEnd
	prefetched  int32 // keeps reads that only warm the cache from being left out
	targetScan  [4]int32
	targetCosts []int32 // to the landmarks
}

type jumpPoint struct {
	cost   int64
	parent int32  // a cell, or the complement of a link's index
	mark   uint32 // the epoch and flags
}

func (s *search) startJumping() {
	g, m := s.grid, &s.jumps
	if m.points == nil || m.epoch > math.MaxUint32-2<<flagBits {
		m.points, m.epoch = zeroed(m.points, int(g.size)), 0
	}
	m.epoch += 1 << flagBits
	m.wentDirect = false
	m.points[g.slot(s.root)] = jumpPoint{mark: m.epoch}
	m.targetCosts = g.landmarks.of(g.slot(s.target))
	m.targetScan = g.scanOrder(s.destination.column, s.destination.row)
}

// jumpStart is a cell that jumps start from, on the way from the parent.
type jumpStart struct {
	at          int32
	column, row int32
	cost        int64
}

func (s *search) jumpFrom(at int32) {
	g := s.grid
	r := &s.jumps.points[g.slot(at)]
	if r.mark&expanded != 0 {
		s.work += node / 4
		return
	}
	r.mark |= expanded
	j := jumpStart{at: at, cost: r.cost}
	j.column, j.row = g.place(at)
	s.work += node
	total := r.cost + s.destination.octile(j.column, j.row)
	unbeatable := total == s.queue.Floor() || at == s.root && (g.links == nil || total == g.leastCost(at, s.target))
	if unbeatable && s.runDirect(at, j.column, j.row) {
		s.best, s.jumps.wentDirect = total, true
		s.queue.Reset(total)
		return
	}
	moves := g.moves[at]
	if g.links.endsAt(at) {
		s.jumpOverLinks(&j)
	} else if at != s.root {
		d := r.mark & 3
		// A side needs trying only if the cell before could not cut across to it.
		uncut := ^g.moves[at-g.offsets[d]] >> firstDiagonal
		right, left := uncut>>d&1, uncut>>((d+3)&3)&1
		moves &= 1<<d | right<<((d+1)&3) | right<<(firstDiagonal+d) | left*(1|1<<firstDiagonal)<<((d+3)&3)
	}
	order := g.scanOrder(j.column, j.row)
	for d := range firstDiagonal {
		if moves>>d&1 != 0 {
			s.noteJumpEnd(&j, d, order[d], g.stops[d].gap(order[d]))
		}
		if moves>>(firstDiagonal+d)&1 != 0 {
			s.jumpDiagonally(j, d, &order)
		}
	}
	if g.links != nil {
		s.noteLinksOnDiagonals(&j, moves)
	}
	s.queueJumpEnds(at)
}

// runDirect tries to reach the target by moves that all lead toward it. From a cell
// whose key assumes no detour, such a path cannot be beaten.
func (s *search) runDirect(at, column, row int32) bool {
	g, m := s.grid, &s.jumps
	dx, dz := s.destination.column-column, s.destination.row-row
	diagonals := min(abs(dx), abs(dz))
	straights := max(abs(dx), abs(dz)) - diagonals
	diagonal := direction(dx, dz)
	straight := direction(dx-diagonals*stepX[diagonal], dz-diagonals*stepZ[diagonal])
	m.directTurns = m.directTurns[:0]
	for last := -1; at != s.target; s.work++ {
		d := diagonal
		switch {
		case diagonals > 0 && g.canMove(at, diagonal):
			diagonals--
		case straights > 0 && g.canMove(at, straight):
			d, straights = straight, straights-1
		default:
			return false
		}
		if d != last {
			m.directTurns, last = append(m.directTurns, at), d
		}
		at += g.offsets[d]
	}
	return true
}

// jumpDiagonally walks between direction a and the next, and jumps in both from
// each cell on the way.
func (s *search) jumpDiagonally(j jumpStart, a int, order *[4]int32) {
	g := s.grid
	a &= 3
	b, d := (a+1)&3, firstDiagonal+a
	moves, stopsA, stopsB := g.moves, g.stops[a], g.stops[b]
	origin, shifted := g.scanOrder(0, 0), g.scanOrder(stepX[d], stepZ[d])
	scanA, strideA, offsetA, targetA := order[a], shifted[a]-origin[a], g.offsets[a], s.jumps.targetScan[a]
	scanB, strideB, offsetB, targetB := order[b], shifted[b]-origin[b], g.offsets[b], s.jumps.targetScan[b]
	start, at, steps, scanned := j, j.at, int32(0), int32(0)
	for moves[at]>>d&1 != 0 {
		at, scanA, scanB, steps = at+offsetA+offsetB, scanA+strideA, scanB+strideB, steps+1
		gapA, gapB := stopsA.gap(scanA), stopsB.gap(scanB)
		scanned += gapA + gapB
		if moves[at+gapA*offsetA]|moves[at+gapB*offsetB] == 0 &&
			uint32(targetA-scanA) > uint32(gapA) && uint32(targetB-scanB) > uint32(gapB) {
			continue
		}
		j.at, j.cost = at, start.cost+int64(steps)*diagonalUnits
		j.column, j.row = start.column+steps*stepX[d], start.row+steps*stepZ[d]
		s.noteJumpEnd(&j, a, scanA, gapA)
		s.noteJumpEnd(&j, b, scanB, gapB)
	}
	s.work += effort(steps)*node/4 + effort(scanned/64)
}

// noteJumpEnd notes the cell where a straight jump of gap cells ends, or the target if
// it is on the way. A jump that ends in a wall leads nowhere.
func (s *search) noteJumpEnd(j *jumpStart, d int, scan, gap int32) {
	g := s.grid
	d &= 3
	if toTarget := s.jumps.targetScan[d] - scan; uint32(toTarget) <= uint32(gap) {
		gap = toTarget
	}
	at := j.at + gap*g.offsets[d]
	if g.moves[at] == 0 {
		return
	}
	m, slot := &s.jumps, g.slot(at)
	// Reading these now lets the waits for memory overlap.
	m.prefetched += m.points[slot].parent
	if l := &g.landmarks; l.count > 0 {
		m.prefetched += l.costs[slot*l.count]
	}
	m.ends = append(m.ends, jumpEnd{
		cost: j.cost + int64(gap)*straightUnits, at: at, slot: slot, direction: uint32(d),
		octile: int32(s.destination.octile(j.column+gap*stepX[d], j.row+gap*stepZ[d])),
	})
}

// jumpEnd is the end of a jump, before it is queued.
type jumpEnd struct {
	cost             int64
	at, slot, octile int32
	direction        uint32
}

func (s *search) queueJumpEnds(parent int32) {
	m := &s.jumps
	for i := range m.ends {
		l := &m.ends[i]
		s.work += node / 4
		p := &m.points[l.slot]
		if p.mark >= m.epoch && l.cost >= p.cost {
			continue
		}
		s.work += node
		*p = jumpPoint{l.cost, parent, m.epoch | l.direction}
		if l.at == s.target {
			s.best = l.cost
		}
		s.queue.Push(l.at, l.cost+max(s.grid.links.bound(int64(l.octile), 0), s.grid.landmarks.bound(l.slot, m.targetCosts)))
	}
	m.ends = m.ends[:0]
}

func (s *search) traceJumps(cells []int32, work *effort) []int32 {
	g, at := s.grid, s.target
	if s.jumps.wentDirect {
		for _, at = range slices.Backward(s.jumps.directTurns) {
			cells = append(cells, at)
		}
	}
	for column, row := g.place(at); at != s.root; {
		parent := s.jumps.points[g.slot(at)].parent
		if parent < 0 {
			at = g.links.all[^parent].start
			column, row = g.place(at)
			cells = append(cells, parent, at)
			continue
		}
		fromColumn, fromRow := g.place(parent)
		dx, dz := column-fromColumn, row-fromRow
		// The way from the parent is diagonal at first, and then straight.
		if bend := parent + min(abs(dx), abs(dz))*g.offsets[direction(dx, dz)]; bend != parent && bend != at {
			cells = append(cells, bend)
		}
		cells = append(cells, parent)
		at, column, row = parent, fromColumn, fromRow
		*work += node / 2
	}
	return cells
}
