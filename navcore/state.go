package navcore

import (
	"encoding/json"
	"errors"
	"fmt"
)

// maxNodes bounds every count of nodes, so that sums fit any int.
const maxNodes = 1 << 29

// plannerState is all that a [Planner] needs to carry on exactly, as plain data.
// It holds no search, only how far one had come.
type plannerState struct {
	Pending []pending // oldest first
	Active  progress
}

// pending is a request that waits in a planner.
type pending struct {
	ID       uint32
	Request  Request
	Tried    bool // it has had its short try
	Shared   bool // it waits for the shared search
	Alone    bool // it has left a shared search, and joins no other
	Restarts int  // how often its search was interrupted
	Lost     int  // the nodes of those searches
}

// progress is how far the search that is carried over has come. It is zero when
// there is none.
type progress struct {
	Nodes  int
	Blocks uint64 // a hash of the cells that were blocked during the search
	// Shared means that it spreads from the cell at Column and Row. Otherwise it is
	// the oldest request's own.
	Shared      bool
	Column, Row int
}

// Save returns all that [Planner.Restore] needs. It fails only if a request has a
// number that is NaN or infinite. The form belongs to this release's search, so a
// game that loads older saves should ask for those paths again.
func (p *Planner) Save() ([]byte, error) {
	s := plannerState{Active: p.active}
	for _, e := range p.queue.entries {
		if e.goal != removed {
			s.Pending = append(s.Pending, e.pending)
		}
	}
	return json.Marshal(s)
}

// Restore replaces the planner's state, or returns an error and changes nothing.
// On a grid with the same terrain and blocks it then gives the same paths on the
// same runs as the planner that was saved. Restore the blocks first, and the next
// run will not have to repeat the search that was carried over.
func (p *Planner) Restore(saved []byte) error {
	var s plannerState
	if err := json.Unmarshal(saved, &s); err != nil {
		return fmt.Errorf("this is not a saved planner: %w", err)
	}
	g := p.finder.grid
	var q queue
	for _, waiting := range s.Pending {
		switch {
		case q.find(waiting.ID) != nil:
			return fmt.Errorf("path request %d is queued twice", waiting.ID)
		case uint(waiting.Restarts) > maxNodes || uint(waiting.Lost) > maxNodes:
			return fmt.Errorf("path request %d has a count that is out of range", waiting.ID)
		case waiting.Shared && (waiting.Alone || !s.Active.Shared):
			return fmt.Errorf("path request %d waits for a shared search that it cannot have", waiting.ID)
		}
		q.push(entry{waiting, g.locate(waiting.Request.To).cell})
	}
	if err := s.Active.validate(g, len(s.Pending)); err != nil {
		return err
	}
	p.stop()
	p.queue, p.active = q, s.Active
	if p.active.Nodes > 0 && p.active.Blocks == g.fingerprint {
		p.resume()
	}
	return nil
}

func (a progress) validate(g *Grid, requests int) error {
	switch {
	case a == progress{}:
		return nil
	case a.Nodes < 1 || a.Nodes > maxNodes:
		return fmt.Errorf("a path search of %d nodes is out of range", a.Nodes)
	case requests == 0:
		return errors.New("a path search has no request")
	case uint(a.Column) >= uint(g.layout.Columns) || uint(a.Row) >= uint(g.layout.Rows):
		return fmt.Errorf("a path search starts off the grid, at column %d of row %d", a.Column, a.Row)
	}
	return nil
}

// resume repeats the active search as far as it had come.
func (p *Planner) resume() {
	if p.active.Shared {
		p.resumeFlood()
		return
	}
	g := p.finder.grid
	if req := g.resolve(p.queue.oldest().Request); req.status != Unreachable {
		p.search = g.searchFor(&req)
		p.search.run(p.active.Nodes)
	}
}
