package space

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// gridPlanner has a lane for the usual bodies, and one for each wide class that has requests.
type gridPlanner struct {
	terrain *grid
	lanes   []lane // by rising radius
}

type lane struct {
	*navcore.Planner
	radius float64
	cells  *navcore.Grid
}

type savedLane struct {
	Radius   float64
	Requests json.RawMessage
}

func (g *grid) NewPlanner() Planner {
	return &gridPlanner{g, []lane{{navcore.NewPlanner(g.cells), 0, g.cells}}}
}

// laneOn returns the lane for a class's grid, and adds it if need be.
func (p *gridPlanner) laneOn(cells *navcore.Grid, radius float64) *navcore.Planner {
	place := 0
	for ; place < len(p.lanes) && p.lanes[place].radius <= radius; place++ {
		if p.lanes[place].cells == cells {
			return p.lanes[place].Planner
		}
	}
	p.lanes = slices.Insert(p.lanes, place, lane{navcore.NewPlanner(cells), radius, cells})
	return p.lanes[place].Planner
}

func (p *gridPlanner) Request(id uint32, from, to geom.Vec3, w *Walker) {
	own := p.laneOn(w.cells, p.terrain.ClassOf(*w).Radius)
	for _, l := range p.lanes {
		if l.Planner != own {
			l.Cancel(id)
		}
	}
	own.Add(id, navcore.Request{From: from, To: to, Radius: w.Radius})
}

func (p *gridPlanner) Cancel(id uint32) {
	for _, l := range p.lanes {
		l.Cancel(id)
	}
}

func (p *gridPlanner) Len() (requests int) {
	for _, l := range p.lanes {
		requests += l.Len()
	}
	return requests
}

// Run gives each lane that has work an equal share.
func (p *gridPlanner) Run(nodes int, done func(id uint32, path navcore.Path)) (spent int) {
	p.lanes = slices.DeleteFunc(p.lanes, func(l lane) bool { return l.radius > 0 && l.Len() == 0 })
	busy := p.lanes
	if busy[0].Len() == 0 {
		busy = busy[1:]
	}
	for _, l := range busy {
		spent += l.Run(max(nodes/len(busy), 1), done)
	}
	return spent
}

func (p *gridPlanner) Save() ([]byte, error) {
	var lanes []savedLane
	for _, l := range p.lanes {
		if l.Len() > 0 {
			requests, err := l.Save()
			if err != nil {
				return nil, err
			}
			lanes = append(lanes, savedLane{l.radius, requests})
		}
	}
	return json.Marshal(lanes)
}

// Restore must come after the walkers have been admitted.
func (p *gridPlanner) Restore(saved []byte) error {
	var lanes []savedLane
	if err := json.Unmarshal(saved, &lanes); err != nil {
		return fmt.Errorf("this is not a saved planner: %w", err)
	}
	for _, l := range lanes {
		cells := p.terrain.cells
		if place, found := p.terrain.placeOf(l.Radius); found {
			cells = p.terrain.wide[place].cells
		} else if l.Radius != 0 {
			continue // no body is left that asked
		}
		if err := p.laneOn(cells, l.Radius).Restore(l.Requests); err != nil {
			return err
		}
	}
	return nil
}
