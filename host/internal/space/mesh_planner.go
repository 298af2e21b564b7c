package space

import (
	"container/list"
	"encoding/json"
	"fmt"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/mesh"
)

// meshPlanner answers requests in turn. A search on a mesh is short, so each is done whole.
type meshPlanner struct {
	terrain *storeys
	finder  mesh.Finder
	queue   list.List
	waiting map[uint32]*list.Element
}

type meshRequest struct {
	ID       uint32
	From, To geom.Vec3
	Class    Walker
}

func (s *storeys) NewPlanner() Planner {
	return &meshPlanner{terrain: s, waiting: map[uint32]*list.Element{}}
}

func (p *meshPlanner) Len() int { return len(p.waiting) }

func (p *meshPlanner) Request(id uint32, from, to geom.Vec3, w *Walker) {
	r := meshRequest{id, from, to, MeshClass(*w)}
	if old := p.waiting[id]; old != nil {
		*old.Value.(*meshRequest) = r
		return
	}
	p.waiting[id] = p.queue.PushBack(new(r))
}

func (p *meshPlanner) Cancel(id uint32) {
	if old := p.waiting[id]; old != nil {
		p.queue.Remove(old)
		delete(p.waiting, id)
	}
}

func (p *meshPlanner) Run(nodes int, done func(id uint32, path navcore.Path)) (spent int) {
	for spent < nodes && p.Len() > 0 {
		r := *p.queue.Front().Value.(*meshRequest)
		p.Cancel(r.ID)
		path := navcore.Path{Status: navcore.Unreachable, Nodes: 1}
		if ground := p.terrain.grounds[r.Class]; ground != nil { // only a damaged save names another
			path = p.terrain.find(&p.finder, ground, navcore.Request{From: r.From, To: r.To})
		}
		spent += path.Nodes
		done(r.ID, path)
	}
	return spent
}

func (p *meshPlanner) Save() ([]byte, error) {
	var requests []*meshRequest
	for e := p.queue.Front(); e != nil; e = e.Next() {
		requests = append(requests, e.Value.(*meshRequest))
	}
	return json.Marshal(requests)
}

func (p *meshPlanner) Restore(saved []byte) error {
	var requests []meshRequest
	if err := json.Unmarshal(saved, &requests); err != nil {
		return fmt.Errorf("this is not a saved planner: %w", err)
	}
	for _, r := range requests {
		p.Request(r.ID, r.From, r.To, &r.Class)
	}
	return nil
}
