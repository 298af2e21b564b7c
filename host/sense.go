package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

// percept is another body that an NPC sees, watches or touches. It is a copy, so
// it can outlast the body.
type percept struct {
	id             abi.EntityID
	inside         uint32 // the bits of the watches that hold it
	player         bool
	seen, touching bool
	name           string
	at             geom.Vec3
}

func (p *percept) isKnown() bool { return p.seen || p.inside != 0 }

func (p *percept) entity(from geom.Vec3) abi.Entity {
	return abi.Entity{ID: p.id, Name: p.name, Player: p.player, Seen: p.seen, Position: p.at, Distance: from.Distance(p.at)}
}

// percept returns what an NPC knows now of another body, or nil.
func (e *entity) percept(id abi.EntityID) *percept {
	for i := range e.percepts {
		if p := &e.percepts[i]; p.id == id && p.isKnown() {
			return p
		}
	}
	return nil
}

const (
	// contactRelease is the gap, in metres, at which two bodies stop touching.
	contactRelease = 0.1
	// contactHeight is how far above or below each other they can touch.
	contactHeight = 2
	// slack makes a limit inclusive despite rounding.
	slack = 1e-9
)

// sense turns changes in what NPCs perceive into events, and finds who is due to wake.
func (w *World) sense() {
	w.indexTargets()
	parts := w.runParts(w.senseJob)
	for i := range parts {
		part := &parts[i]
		for j := range part.letters {
			w.post(part.letters[j].slot, w.addLetter(&part.letters[j].event), 0)
		}
		for _, slot := range part.woken {
			w.deliveries = append(w.deliveries, wakeUp(slot))
		}
		w.settle(part.charges, "it watches or notices too many bodies")
	}
}

func (w *World) sensePart(worker, index int) {
	h, part := &w.hands[worker], &w.parts[index]
	part.letters, part.woken, part.charges = part.letters[:0], part.woken[:0], part.charges[:0]
	first, end := w.slotsOf(index)
	w.fetchAlert(first, end, h)
	for slot := first; slot < end; slot++ {
		p := &w.pulses[slot]
		if p.wake <= w.tick {
			part.woken = append(part.woken, int32(slot))
		}
		if p.reach < 0 {
			continue
		}
		h.found = w.targets.players.within(h.found[:0], w.agents[slot].Position, p.reach)
		if p.alert || len(h.found) > 0 && (!p.plain || w.spotsAny(slot, h.found)) ||
			p.seeks && w.targets.mayHaveNPC(w.agents[slot].Position, p.reach, h) {
			agent := &w.agents[slot]
			s := sensing{world: w, npc: w.entities[slot], agent: agent, eye: p.gaze.from(agent), hand: h, part: part}
			s.run()
		}
	}
}

// spotsAny reports whether a plain NPC that perceives nobody may now see or touch
// one of some players. Most do not, and are done without a look at their entity.
func (w *World) spotsAny(slot int, targets []int32) bool {
	agent := &w.agents[slot]
	eye := w.pulses[slot].gaze.from(agent)
	for _, index := range targets {
		other := &w.targets.list[index]
		if touches(agent, other, 0) || w.sight.Look(eye, other.body) == perceptcore.Visible {
			return true
		}
	}
	return false
}

func (g *gaze) from(agent *crowd.Agent) perceptcore.Eye {
	return perceptcore.Eye{At: agent.Position, Height: g.eyeHeight, Facing: agent.Facing, FOV: g.fov, Range: g.sightRange}
}

func (w *World) body(e *entity) perceptcore.Body {
	return perceptcore.Body{At: w.agent(e).Position, Height: e.traits.bodyHeight}
}

// ray looks from an NPC's eye at a body, whatever the range and the cone.
func (w *World) ray(e *entity, body perceptcore.Body) perceptcore.Hit {
	return w.sight.Ray(w.agent(e).Position.Add(geom.Vec3{Y: e.traits.eyeHeight}), body.At.Add(geom.Vec3{Y: body.Height}))
}
