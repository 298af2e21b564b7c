package space

import (
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/mesh"
)

// meshPlanner answers requests in turn. A search on a mesh is short, so each is done whole.
type meshPlanner struct {
	queue
	terrain *storeys
	finder  mesh.Finder
}

func (s *storeys) NewPlanner() Planner { return &meshPlanner{terrain: s} }

func (p *meshPlanner) Request(id uint32, from, to geom.Vec3, w *Walker) {
	p.add(request{id, from, to, MeshClass(*w)})
}

func (p *meshPlanner) Run(nodes int, done func(id uint32, path navcore.Path)) (spent int) {
	for spent < nodes && p.Len() > 0 {
		r := p.take()
		path := navcore.Path{Status: navcore.Unreachable, Nodes: 1}
		if ground := p.terrain.grounds[r.Class]; ground != nil { // only a damaged save names another
			path = p.terrain.find(&p.finder, ground, navcore.Request{From: r.From, To: r.To})
		}
		spent += path.Nodes
		done(r.ID, path)
	}
	return spent
}
