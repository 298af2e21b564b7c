package navcore

import "slices"

// Each search takes a link as one more move. A cell at which a link ends is a jump point, and
// is left in every direction, as the root is. In a list of turns, a link stands between its
// two cells as the complement of its index.

// jumpOverLinks notes where the links from a jump point land.
func (s *search) jumpOverLinks(j *jumpStart) {
	g := s.grid
	for _, index := range g.links.leaving[j.at] {
		if c := &g.links.all[index]; g.isUsable(c) {
			s.noteLinkEnd(c.end, j.cost+c.units)
			s.queueJumpEnds(^index)
		}
		s.work += node / 4
	}
}

// noteLinksOnDiagonals notes the links' cells that jumps in some directions pass over.
func (s *search) noteLinksOnDiagonals(j *jumpStart, moves uint8) {
	g := s.grid
	for d := firstDiagonal; d < len(g.offsets); d++ {
		for at, cost := j.at, j.cost; moves>>d&1 != 0 && g.canMove(at, d); s.work++ {
			at, cost = at+g.offsets[d], cost+diagonalUnits
			if g.links.ends.has(at) {
				s.noteLinkEnd(at, cost)
			}
		}
	}
}

func (s *search) noteLinkEnd(at int32, cost int64) {
	s.jumps.ends = append(s.jumps.ends, jumpEnd{cost: cost, at: at, slot: s.grid.slot(at), octile: int32(s.destination.octile(s.grid.place(at)))})
}

// stepOverLinks offers a label to the far end of each of a cell's links: forward to where
// they land, or backward to where they start.
func (s *search) stepOverLinks(at int32, forward bool) {
	g, label := s.grid, s.steps.labels[at]&^flagMask
	for _, index := range g.links.at(at, forward) {
		c := &g.links.all[index]
		next, offer := c.beyond(at), label-c.units<<flagBits
		s.work += node / 4
		if !g.isUsable(c) || offer <= s.steps.labels[next] {
			continue
		}
		s.work += node
		if cost := s.reach(next, 0, offer); s.method == flooding {
			s.queue.Push(next, cost&^(leastUnits-1))
		} else {
			column, row := g.place(next)
			s.enqueue(next, cost+s.estimate(next, column, row))
		}
	}
}

func (k *linkTable) at(cell int32, leaving bool) []int32 {
	if leaving {
		return k.leaving[cell]
	}
	return k.arriving[cell]
}

func (c *crossing) beyond(cell int32) int32 { return c.start + c.end - cell }

// linkTaken returns a link that accounts for the cost of a cell. Labels have no room to name it.
func (s *search) linkTaken(at int32, work *effort) (index int32, found bool) {
	g := s.grid
	if !g.links.endsAt(at) {
		return 0, false
	}
	for _, index := range g.links.at(at, s.method == flooding) {
		*work += node / 4
		if c := &g.links.all[index]; g.isUsable(c) && s.steps.cost(c.beyond(at)) == s.steps.cost(at)-c.units {
			return index, true
		}
	}
	return 0, false
}

// addLeaps adds the path up to the end of its last link. It returns the request for the walk
// that is left, that walk's turns, what the search counted for the links, and the cost so far.
func (f *Finder) addLeaps(req *resolvedRequest) (walk resolvedRequest, turns []int32, counted int64, units float64) {
	g := f.grid
	walk, turns = *req, f.turns
	for g.links != nil {
		i := slices.IndexFunc(turns, func(turn int32) bool { return turn < 0 })
		if i < 0 {
			break
		}
		c := &g.links.all[^turns[i]]
		walk.goal = c.start
		walk.to, _ = g.nearestFit(c.From, req.clearance, &walk.work)
		units += f.addWalk(&walk, turns[:i], 0) + g.unitsOf(c)
		walk.start = c.end
		walk.from, _ = g.nearestFit(c.To, req.clearance, &walk.work)
		f.leaps = append(f.leaps, Leap{Point: len(f.points), Link: &c.Link})
		f.points = append(f.points, walk.from)
		turns, counted = turns[i+1:], counted+c.units
	}
	walk.goal, walk.to = req.goal, req.to
	return walk, turns, counted, units
}
