package navcore

import (
	"errors"
	"fmt"
)

// maxNodes bounds every count of nodes, so that sums fit any int.
const maxNodes = 1 << 29

// PlannerState is all that a [Planner] needs to carry on exactly, as plain data.
// It holds no search, only how far one had come.
type PlannerState struct {
	Pending []Pending // oldest first
	Active  Progress
}

// Pending is a request that waits in a planner.
type Pending struct {
	ID       uint32
	Request  Request
	Tried    bool // it has had its short try
	Shared   bool // it waits for the shared search
	Alone    bool // it has left a shared search, and joins no other
	Restarts int  // how often its search was interrupted
	Lost     int  // the nodes of those searches
}

// Progress is how far the search that is carried over has come. It is zero when
// there is none.
type Progress struct {
	Nodes  int
	Blocks uint64 // a hash of the cells that were blocked during the search
	// Shared means that it spreads from the cell at Column and Row. Otherwise it is
	// the oldest request's own.
	Shared      bool
	Column, Row int
}

// State returns a copy of the planner's state.
func (p *Planner) State() PlannerState {
	s := PlannerState{Active: p.active}
	for _, e := range p.queue.entries {
		if e.goal != removed {
			s.Pending = append(s.Pending, e.Pending)
		}
	}
	return s
}

// Restore replaces the planner's state, or returns an error and changes nothing.
// On a grid with the same terrain and blocks it then gives the same paths on the
// same runs as the planner that was saved. Restore the blocks first, and the next
// run will not have to repeat the search that was carried over.
func (p *Planner) Restore(s PlannerState) error {
	g := p.finder.grid
	var q queue
	for _, pending := range s.Pending {
		switch {
		case q.find(pending.ID) != nil:
			return fmt.Errorf("path request %d is queued twice", pending.ID)
		case uint(pending.Restarts) > maxNodes || uint(pending.Lost) > maxNodes:
			return fmt.Errorf("path request %d has a count that is out of range", pending.ID)
		case pending.Shared && (pending.Alone || !s.Active.Shared):
			return fmt.Errorf("path request %d waits for a shared search that it cannot have", pending.ID)
		}
		q.push(entry{pending, g.locate(pending.Request.To).cell})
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

func (a Progress) validate(g *Grid, pending int) error {
	switch {
	case a == Progress{}:
		return nil
	case a.Nodes < 1 || a.Nodes > maxNodes:
		return fmt.Errorf("a path search of %d nodes is out of range", a.Nodes)
	case pending == 0:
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
	if t := g.prepare(p.queue.oldest().Request); t.status != Unreachable {
		p.search = g.searchFor(&t)
		p.search.run(p.active.Nodes)
	}
}
