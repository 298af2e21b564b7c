package reach

import "slices"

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
	for i := 0; i < mostRechecks && len(queue) > 0 && !s.rehearsal.isSpent() && !s.isCovered(); i++ {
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

// isCovered reports whether all of the author's script has run.
func (s *search) isCovered() bool {
	for i, block := range s.Survey.Blocks {
		if !block.Library && !s.spy.Coverage.Blocks[i] {
			return false
		}
	}
	return s.isScript()
}
