package space

import (
	"encoding/json"
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// doorPlanner gives each request to the ground that its walker's routes are planned on.
type doorPlanner struct {
	space *Space
	plain Planner
	// unlocked serves those who open doors and have no keys. It is nil until one asks.
	unlocked Planner
	// keyed holds the requests of those with keys. Each is searched whole, since its view may be
	// turned to other keys before the next tick.
	keyed queue
}

// savedPlanners is how a doorPlanner is saved if anyone who opens doors waits.
type savedPlanners struct {
	Plain, Unlocked, Keyed json.RawMessage `json:",omitempty"`
}

// keyedNodes is what turning a view to a walker's keys counts as, whether or not it had to.
const keyedNodes = 100

// NewPlanner returns a planner that minds walkers' keys. A request's id is that of its body.
func (s *Space) NewPlanner() Planner { return &doorPlanner{space: s, plain: s.Terrain.NewPlanner()} }

func (p *doorPlanner) forUnlocked() Planner {
	if p.unlocked == nil {
		p.space.needViews()
		p.unlocked = p.space.unlocked.NewPlanner()
	}
	return p.unlocked
}

func (p *doorPlanner) Request(id uint32, from, to geom.Vec3, w *Walker) {
	isKeyed := w.OpensDoors() && len(w.holder.Keys) > 0
	// Its keyring may have changed since it last asked.
	if w.OpensDoors() {
		p.plain.Cancel(id)
	}
	if p.unlocked != nil && (isKeyed || !w.OpensDoors()) {
		p.unlocked.Cancel(id)
	}
	if !isKeyed {
		p.keyed.Cancel(id)
	}
	switch {
	case isKeyed:
		p.keyed.add(request{ID: id, From: from, To: to})
	case w.OpensDoors():
		p.forUnlocked().Request(id, from, w.holder.clearOfDoors(to), &w.holder.unlocked)
	default:
		p.plain.Request(id, from, to, w)
	}
}

func (p *doorPlanner) Cancel(id uint32) {
	p.plain.Cancel(id)
	p.keyed.Cancel(id)
	if p.unlocked != nil {
		p.unlocked.Cancel(id)
	}
}

func (p *doorPlanner) unlockedLen() int {
	if p.unlocked == nil {
		return 0
	}
	return p.unlocked.Len()
}

func (p *doorPlanner) Len() int { return p.plain.Len() + p.unlockedLen() + p.keyed.Len() }

// Run gives each kind of request that waits an equal share.
func (p *doorPlanner) Run(nodes int, done func(id uint32, path navcore.Path)) (spent int) {
	if p.unlockedLen()+p.keyed.Len() == 0 {
		return p.plain.Run(nodes, done)
	}
	share := max(nodes/(min(p.plain.Len(), 1)+min(p.unlockedLen(), 1)+min(p.keyed.Len(), 1)), 1)
	if p.plain.Len() > 0 {
		spent += p.plain.Run(share, done)
	}
	if p.unlockedLen() > 0 {
		spent += p.unlocked.Run(share, func(id uint32, path navcore.Path) {
			if w := p.walkerOf(id); w != nil && w.OpensDoors() {
				w.holder.stopBeforeDoor(&path)
			}
			done(id, path)
		})
	}
	return spent + p.runKeyed(share, done)
}

func (p *doorPlanner) walkerOf(id uint32) *Walker {
	if b := p.space.bodies.ByID(abi.EntityID(id)); b != nil {
		return p.space.Walker(b.Slot)
	}
	return nil
}

func (p *doorPlanner) runKeyed(nodes int, done func(id uint32, path navcore.Path)) (spent int) {
	p.space.keyedTurn.Lock()
	defer p.space.keyedTurn.Unlock()
	for spent < nodes && p.keyed.Len() > 0 {
		r := p.keyed.take()
		// Only a damaged save names one with no keys.
		if w := p.walkerOf(r.ID); w != nil && w.OpensDoors() && len(w.holder.Keys) > 0 {
			path := p.space.FindPath(r.From, r.To, w, 0)
			spent += keyedNodes + path.Nodes
			done(r.ID, path)
		}
	}
	return spent
}

func (p *doorPlanner) Save() (_ []byte, err error) {
	var all savedPlanners
	if all.Plain, err = p.plain.Save(); err != nil || p.Len() == p.plain.Len() {
		return all.Plain, err
	}
	if p.unlockedLen() > 0 {
		if all.Unlocked, err = p.unlocked.Save(); err != nil {
			return nil, err
		}
	}
	if all.Keyed, err = p.keyed.Save(); err != nil {
		return nil, err
	}
	return json.Marshal(all)
}

func (p *doorPlanner) Restore(saved []byte) error {
	if len(saved) == 0 || saved[0] != '{' {
		return p.plain.Restore(saved)
	}
	var all savedPlanners
	if err := json.Unmarshal(saved, &all); err != nil {
		return fmt.Errorf("this is not a saved planner: %w", err)
	}
	if len(all.Unlocked) > 0 {
		if err := p.forUnlocked().Restore(all.Unlocked); err != nil {
			return err
		}
	}
	if err := p.keyed.Restore(all.Keyed); err != nil {
		return err
	}
	return p.plain.Restore(all.Plain)
}
