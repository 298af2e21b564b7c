package reach

import "slices"

// tryUnlikelyNames tries the rest of a large vocabulary, once in each state.
func (s *search) tryUnlikelyNames() {
	if len(s.listener.words) <= s.listener.namesTried {
		return
	}
	s.listener.namesTried = mostNames
	clear(s.listener.studied)
	met := map[int]bool{}
	for _, n := range s.nodes {
		if n.mind != nil && !met[n.mind.state] {
			met[n.mind.state], s.pending = true, append(s.pending, n)
		}
	}
	s.spread(mostBeforeWalks)
}

// recheck seeks names and data anew with other memories. A plugin that works through a table,
// as of a quest's stages, waits for another word at each step, and yet runs the same code.
func (s *search) recheck() {
	const mostFirst, mostRechecks = 10, 30
	var queue []*node
	met := map[mark]bool{}
	for _, n := range s.nodes {
		if n.mind == nil || len(n.mind.memory) == 0 || !n.steps[len(n.steps)-1].isMail() {
			continue
		}
		if key := mark(0).withText(string(n.mind.memory)).with(uint64(n.mind.state)); !met[key] && len(queue) < mostFirst {
			met[key], queue = true, append(queue, n)
		}
	}
	for i := 0; i < mostRechecks && len(queue) > 0 && !s.rehearsal.isSpent(); i++ {
		n, known := queue[0], len(s.nodes)
		for _, m := range s.listener.newMovesFor(n.mind) {
			s.madeUp = append(s.madeUp, m)
			s.try(n, []step{m.on(n.focus)}, true)
		}
		further := slices.DeleteFunc(slices.Clone(s.nodes[known:]), func(next *node) bool {
			return next.mind == nil || slices.Equal(next.mind.memory, n.mind.memory)
		})
		queue = append(further, queue[1:]...)
	}
}

// age keeps the world at several times, for a plugin that reads the clock, as a shop that shuts at night does.
func (s *search) age() {
	if !s.readsClock || len(s.nodes) == 0 || !s.mayGoOn(mostBeforeWalks) {
		return
	}
	var steps []step
	for _, seconds := range []int{50, 50, 70, 100, 130, 160, 190, 220, 160, 160, 110, 400} {
		steps = append(steps, step{move: pause, ticks: seconds * rate})
	}
	s.try(s.nodes[0], steps, true)
}
