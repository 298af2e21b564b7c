package motion

import (
	"math/bits"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore/crowd"
)

// quarry is where a follower perceives its target.
type quarry struct {
	follower  bodies.Slot
	perceived bool
	at        geom.Vec3
}

// locateQuarries asks for all of a run's followers at once. In a loop this tight the
// cache misses overlap, where the steps would meet them one by one.
func (m *Motion) locateQuarries(first, end bodies.Slot, own *scratch) []quarry {
	// Writing each and counting only the followers needs no branch, which would be unpredictable.
	var followers [bodies.RunLength + 1]bodies.Slot
	count := 0
	for i, pace := range m.paces[first:end] {
		followers[count] = first + bodies.Slot(i)
		count += (1<<Following | 1<<Trailing) >> (pace.Gait & 31) & 1
	}
	own.quarries = own.quarries[:0]
	for _, slot := range followers[:count] {
		if pace := m.paces[slot]; !pace.paused && !pace.leaping {
			at, perceived := m.tracker.Locate(slot, m.movers[slot].Move.Target)
			own.quarries = append(own.quarries, quarry{follower: slot, at: at, perceived: perceived})
		}
	}
	return own.quarries
}

// approach is where a walker can stand by a target on a tick. All who follow it ask the same.
type approach struct {
	tick            int
	walker          *space.Walker
	at, ground, fit geom.Vec3
	isOpen          bool
}

func (m *Motion) approachTo(target abi.EntityID, at geom.Vec3, walker *space.Walker, own *scratch) *approach {
	if wanted := 1 << bits.Len(uint(m.bodies.Len()/256)); len(own.approaches) < wanted {
		own.approaches = make([]approach, wanted)
	}
	a := &own.approaches[int(target)&(len(own.approaches)-1)]
	if a.tick != m.clock.Tick || a.walker != walker || a.at != at {
		a.tick, a.walker, a.at = m.clock.Tick, walker, at
		a.ground = m.space.OnGround(at.Add(geom.Vec3{})) // the sum makes 0 of -0, which the test above cannot tell apart
		if a.isOpen = m.space.IsOpen(a.ground, walker); a.isOpen {
			a.fit = m.space.NearestFit(a.ground, walker)
		}
	}
	return a
}

// directGrains is [Motion.directReach] in the level's grain.
const directGrains = 32

// stepFollower keeps up with a target. It never arrives or gives up while it
// perceives it: with no way nearer, it waits and faces it.
func (m *Motion) stepFollower(q *quarry, own *scratch, r *run) {
	slot := q.follower
	if !q.perceived {
		r.ask(slot, lostTrail)
		return
	}
	move, agent, pace, walker := &m.movers[slot].Move, m.bodies.Agent(slot), &m.paces[slot], m.space.Walker(slot)
	way := m.approachTo(move.Target, q.at, walker, own)
	move.Goal = way.ground
	const stirs = 0.25 // metres that a target must move to set a throng going
	move.Thronged = move.Thronged && move.Goal.Distance(move.Past().ThrongAt) < stirs
	switch {
	case move.Thronged:
		if m.clock.Tick >= move.Refresh {
			r.ask(slot, throngLapsed)
		}
	case way.isOpen && m.headStraight(slot, way.fit, walker):
	case m.clock.Tick >= move.Refresh:
		r.ask(slot, refresh)
	}

	if pace.Gait == Following {
		switch m.walk(slot, agent, own, r) {
		case crowd.Walking:
		case crowd.Crowded:
			r.ask(slot, crowdedOut)
		default:
			pace.Gait = Trailing
		}
		return
	}
	if near := m.neighboursOf(slot, own, r); len(near) == 0 {
		agent.Halt()
	} else if agent.MakeRoom(m.space.Floor(walker), m.clock.Seconds, near) {
		m.passOnInsistence(agent, own, r)
	}
	if agent.Position.Distance(q.at) > bodies.Slack {
		agent.TurnToward(geom.Bearing(q.at.Sub(agent.Position)), m.clock.Seconds)
	}
}

// headStraight gives a follower the straight line to its target, if that is free.
func (m *Motion) headStraight(slot bodies.Slot, fit geom.Vec3, walker *space.Walker) bool {
	move, agent, pace := &m.movers[slot].Move, m.bodies.Agent(slot), &m.paces[slot]
	distance := agent.Position.Distance(fit)
	switch {
	case distance > m.directReach || !m.space.CanWalkStraight(agent.Position, fit, walker):
		return false
	case move.Returnable && m.space.HasDrops() && !m.space.CanWalkStraight(fit, agent.Position, walker):
		return false
	case pace.Gait == Following:
		agent.Retarget(fit)
	case distance > agent.ArriveRadius+bodies.Slack:
		agent.SetRoute(fit)
		pace.Gait = Following
	}
	return true
}
