package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

// attention is something that a worker found and may not do itself, because it
// changes more than one body.
type attention struct {
	slot int32
	need need
}

type need uint8

const (
	arrived need = iota
	crowdedOut
	unreachable
	stuck
	offRoute
	replan
	refresh
	lostTrail
)

// move steps every body.
func (w *World) move() {
	w.prepareNeighbours()
	parts := w.runParts(w.moveJob)
	for i := range parts {
		w.attend(parts[i].attended)
	}
	for i := range parts {
		w.settle(parts[i].charges, "too many bodies are piled on one spot")
	}
	w.makeWay()
}

func (w *World) movePart(worker, index int) {
	h, part := &w.hands[worker], &w.parts[index]
	part.attended, part.charges = part.attended[:0], part.charges[:0]
	first, end := w.slotsOf(index)
	w.fetchAlert(first, end, h)
	for slot := first; slot < end; slot++ {
		switch w.pulses[slot].motion {
		case walking:
			if status := w.agents[slot].Step(w.grid, w.seconds, w.neighboursOf(slot, h, part)); status != crowd.Walking {
				part.ask(slot, needFor(status))
			}
		case following, trailing:
			w.stepFollower(w.entities[slot], h, part)
		case gliding:
			w.stepGlide(w.entities[slot], part)
		case turning:
			w.stepTurn(w.entities[slot])
		}
	}
}

func (p *part) ask(slot int, n need) { p.attended = append(p.attended, attention{int32(slot), n}) }

func needFor(status crowd.Status) need {
	switch status {
	case crowd.Crowded:
		return crowdedOut
	case crowd.OffRoute:
		return offRoute
	case crowd.Stuck:
		return stuck
	}
	return arrived
}

func (w *World) attend(list []attention) {
	for _, item := range list {
		e := w.entities[item.slot]
		switch item.need {
		case arrived, crowdedOut:
			reason := abi.ReasonNone
			if e.move.short || item.need == crowdedOut {
				reason = abi.ReasonNearest
			}
			w.endMove(e, abi.Arrived, reason)
		case unreachable:
			w.endMove(e, abi.Blocked, abi.ReasonUnreachable)
		case stuck:
			w.endMove(e, abi.Blocked, abi.ReasonStuck)
		case offRoute:
			w.detour(e)
		case replan:
			w.resume(e)
		case refresh:
			w.requestPath(e)
		case lostTrail:
			e.move.kind, e.move.target = walkMove, 0
			w.goals.update(e)
			w.resume(e)
		}
	}
}

// detour plans again for a body that was pushed off its route, unless that keeps
// happening in one place.
func (w *World) detour(e *entity) {
	const mostDetours, samePlace = 4, 2.0
	m, at := &e.move, w.agent(e).Position
	if m.detours == 0 || at.Distance(m.detourAt) > samePlace {
		m.detours, m.detourAt = 0, at
	}
	if m.detours++; m.detours > mostDetours {
		w.endMove(e, abi.Blocked, abi.ReasonStuck)
	} else {
		w.resume(e)
	}
}

// directCells is how near a target must be, in cells, for a follower to try the
// straight line on every tick.
const directCells = 32

// stepFollower keeps up with a target. It never arrives or gives up while it
// perceives it: with no way nearer, it waits and faces it.
func (w *World) stepFollower(e *entity, h *hand, part *part) {
	m, agent, p := &e.move, w.agent(e), &w.pulses[e.slot]
	known := e.percept(m.target)
	if known == nil {
		part.ask(int(e.slot), lostTrail)
		return
	}
	m.goal = w.onGround(known.at)
	aim, _ := w.grid.NearestFit(m.goal, agent.Radius)
	near := agent.Position.Distance(aim) <= float64(directCells*w.level.layout.CellSize)
	switch {
	case near && w.grid.IsOpen(m.goal) && w.grid.CanWalkStraight(agent.Position, aim, agent.Radius):
		agent.SetRoute(aim)
		p.motion = following
	case w.tick >= m.refresh:
		part.ask(int(e.slot), refresh)
	}

	if p.motion == following {
		if agent.Step(w.grid, w.seconds, w.neighboursOf(int(e.slot), h, part)) != crowd.Walking {
			p.motion = trailing
		}
		return
	}
	agent.Velocity = geom.Vec3{}
	if agent.Position.Distance(known.at) > slack {
		agent.TurnToward(geom.Bearing(known.at.Sub(agent.Position)), w.seconds)
	}
}

func (w *World) stepGlide(e *entity, part *part) {
	m, agent := &e.move, w.agent(e)
	m.elapsed++
	to := m.goal
	if t := float64(m.elapsed) / float64(m.ticks); t >= 1 {
		part.ask(int(e.slot), arrived)
	} else if m.ease {
		to = m.from.Lerp(m.goal, float64(float64(t*t)*(3-float64(2*t))))
	} else {
		to = m.from.Lerp(m.goal, t)
	}
	agent.Position, agent.Velocity = to, to.Sub(agent.Position).Scale(float64(w.rate))
}

func (w *World) stepTurn(e *entity) {
	t, agent := &e.turn, w.agent(e)
	agent.Velocity = geom.Vec3{}
	done := true
	switch t.kind {
	case toFacing:
		done = agent.TurnToward(t.degrees, w.seconds)
	case byAngle:
		step := t.degrees / float64(t.ticks)
		agent.Facing = geom.WrapDegrees(agent.Facing + step)
		t.degrees, t.ticks = t.degrees-step, t.ticks-1
		done = t.ticks == 0
	}
	if done {
		*t, w.pulses[e.slot].motion = turn{}, resting
	}
}
