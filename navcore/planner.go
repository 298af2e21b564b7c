package navcore

import "math/bits"

const (
	// quickNodes is how far a request is searched out of turn.
	quickNodes = 400
	// restartsBeforeOverrun is how often a search may be lost before it may pass the budget.
	restartsBeforeOverrun = 4
)

// Planner serves a queue of requests within a budget of nodes.
//
// Half the budget goes to the oldest request, whose search is carried over from
// one [Planner.Run] to the next. The other half gives each newer request one short
// try, so that easy ones need not wait. Many requests with one goal share a single
// search.
//
// A planner is for one goroutine. Several may run at once on one grid.
type Planner struct {
	finder Finder
	queue  queue
	active progress
	search *search // active's memory, which can always be made again
}

// NewPlanner returns an empty planner that follows the changes to g.
func NewPlanner(g *Grid) *Planner { return &Planner{finder: Finder{grid: g}} }

// Len returns the number of requests that are waiting.
func (p *Planner) Len() int { return len(p.queue.places) }

// Add queues a request. If id has one waiting, the new one takes its place in the
// queue.
func (p *Planner) Add(id uint32, r Request) {
	r.MaxNodes = 0
	next := entry{pending{ID: id, Request: r}, p.finder.grid.locate(r.To).cell}
	old := p.queue.find(id)
	if old == nil {
		p.queue.push(next)
		return
	}
	if old.Request == r {
		return
	}
	if p.searchesAlone(id) {
		p.interrupt()
	}
	next.Restarts, next.Lost = old.Restarts, old.Lost
	if old.goal == next.goal {
		next.Shared, next.Alone = old.Shared, old.Alone
	}
	p.queue.replace(next)
}

// Cancel drops id's request, if it has one.
func (p *Planner) Cancel(id uint32) {
	if p.queue.find(id) == nil {
		return
	}
	searching := p.searchesAlone(id)
	p.queue.remove(id)
	if searching || p.active.Shared && p.queue.sharing == 0 {
		p.stop()
	}
}

// Run works for about the given number of nodes, calls done for each request that
// it answers, and returns the nodes spent. A path's points are good until done
// returns. done may call Add and Cancel.
//
// Run passes its budget by the last step that it began, such as smoothing a path,
// and now and then to finish a search that changes keep interrupting.
func (p *Planner) Run(nodes int, done func(id uint32, path Path)) (spent int) {
	nodes = min(nodes, maxNodes)
	for spent < nodes-nodes/2 && p.Len() > 0 {
		spent += p.serve(nodes-nodes/2-spent, done)
	}
	// A long step above must not take the short tries' share.
	for limit := max(nodes, spent+nodes/4); spent < limit; {
		e := p.queue.nextUntried()
		if e == nil {
			break
		}
		spent += p.tryQuickly(e, done)
	}
	for spent < nodes && p.Len() > 0 {
		spent += p.serve(nodes-spent, done)
	}
	return spent
}

func (p *Planner) searchesAlone(id uint32) bool {
	return p.active.Nodes > 0 && !p.active.Shared && p.queue.oldest().ID == id
}

func (p *Planner) stop() {
	if p.search != nil {
		p.search.release()
	}
	p.search, p.active = nil, progress{}
}

// interrupt gives up the active search. Requests that shared it go on alone,
// since a smaller search is likelier to end before the next change.
func (p *Planner) interrupt() {
	if p.active.Shared {
		p.queue.emptyFlood()
	} else {
		e := p.queue.oldest()
		e.Restarts, e.Lost = min(e.Restarts+1, maxNodes), min(e.Lost+p.active.Nodes, maxNodes)
	}
	p.stop()
}

func (p *Planner) deliver(id uint32, path Path, done func(uint32, Path)) {
	p.Cancel(id)
	done(id, path)
}

// tryQuickly answers a request if that takes little work.
func (p *Planner) tryQuickly(e *entry, done func(uint32, Path)) (spent int) {
	e.Tried = true
	req := p.finder.grid.resolve(e.Request)
	path, ok := p.finder.answerAtOnce(&req)
	if !ok && !e.Shared {
		s := p.finder.grid.searchFor(&req)
		ok = s.run(quickNodes)
		if req.work += s.work; ok {
			path = p.finder.finish(&req, s)
		}
		s.release()
	}
	if ok {
		p.deliver(e.ID, path, done)
	}
	return req.work.nodes()
}

// serve spends about the given nodes on the request whose turn it is.
func (p *Planner) serve(nodes int, done func(uint32, Path)) (spent int) {
	g := p.finder.grid
	if p.active.Nodes > 0 && p.active.Blocks != g.fingerprint || p.active.Shared && p.queue.sharing == 0 {
		p.interrupt()
	}
	if p.active.Shared {
		return p.serveShared(nodes, done)
	}
	e := p.queue.oldest()
	req := g.resolve(e.Request)
	if p.active.Nodes == 0 || req.status == Unreachable {
		e.Tried = true
		if path, ok := p.finder.answerAtOnce(&req); ok {
			p.deliver(e.ID, path, done)
			return path.Nodes
		}
	}
	if p.active.Nodes == 0 {
		if p.worthSharing(e, &req) {
			return p.startSharing(e, &req)
		}
		// Waiting twice as long each time keeps such long steps rare.
		if e.Restarts >= restartsBeforeOverrun && bits.OnesCount(uint(e.Restarts)) == 1 {
			nodes = min(nodes+e.Lost, maxNodes)
		}
	}
	if p.search == nil {
		p.search = g.searchFor(&req)
	}
	searched, ok := p.advance(nodes)
	if !ok {
		return searched + req.work.nodes()
	}
	path := p.finder.finish(&req, p.search)
	path.Nodes += p.active.Nodes
	p.deliver(e.ID, path, done)
	return searched + req.work.nodes()
}

// advance carries the active search on.
func (p *Planner) advance(nodes int) (spent int, done bool) {
	before := p.active.Nodes
	done = p.search.run(before + nodes)
	p.active.Nodes, p.active.Blocks = p.search.work.nodes(), p.finder.grid.fingerprint
	return max(p.active.Nodes-before, 0), done
}
