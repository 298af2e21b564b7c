package navcore

// Requests with one goal share a flood from it, which spreads only as far as the
// request being served needs. They are served one after another, ahead of the
// rest of the queue. Later requests do not join them, so the rest is not starved.

// minSharers is the fewest requests that share a flood.
const minSharers = 4

// worthSharing compares rough costs: a flood grows with the square of the
// distance, and a search in proportion to it.
func (p *Planner) worthSharing(e *entry, req *resolvedRequest) bool {
	g := p.finder.grid
	sharers := int64(p.queue.goals[e.goal])
	if e.Alone || e.Restarts > 0 || e.goal == offGrid || sharers < minSharers {
		return false
	}
	cells := g.leastCost(req.start, req.goal)/straightUnits + 1
	nodesPerCell := int64(10)
	if g.uniform() {
		nodesPerCell = 2
	}
	return sharers*cells*nodesPerCell >= min(3*cells*cells, int64(g.walkable))
}

func (p *Planner) startSharing(e *entry, req *resolvedRequest) (spent int) {
	g := p.finder.grid
	p.queue.shareFlood(e.goal)
	p.search = g.startSearch(flooding, req.goal, offGrid)
	column, row := g.place(req.goal)
	p.active = progress{
		Nodes: p.search.work.nodes(), Blocks: g.fingerprint,
		Shared: true, Column: int(column), Row: int(row),
	}
	return req.work.nodes() + p.active.Nodes + p.Len()/8
}

// resumeFlood makes the flood's memory again after a restore.
func (p *Planner) resumeFlood() {
	g := p.finder.grid
	p.search = g.startSearch(flooding, g.index(p.active.Column, p.active.Row), offGrid)
	p.search.run(p.active.Nodes)
}

func (p *Planner) serveShared(nodes int, done func(uint32, Path)) (spent int) {
	if p.search == nil {
		p.resumeFlood()
	}
	e := p.queue.nextSharing()
	req := p.finder.grid.resolve(e.Request)
	path, ok := p.finder.answerAtOnce(&req)
	switch {
	case ok:
	case req.goal != p.search.root:
		// The goal is closed, and from this start another cell stands in for it.
		p.queue.leaveFlood(e)
		return req.work.nodes()
	default:
		p.search.seek(req.start)
		if spent, ok = p.advance(nodes); !ok {
			return spent + req.work.nodes()
		}
		path = p.finder.finish(&req, p.search)
	}
	p.deliver(e.ID, path, done)
	return spent + req.work.nodes()
}
