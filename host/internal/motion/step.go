package motion

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/navcore/crowd"
)

// need is something that a worker found and may not do itself, because it changes
// more than one body.
type need struct {
	slot  bodies.Slot
	cause cause
}

type cause uint8

const (
	arrived cause = iota
	crowdedOut
	unreachable
	stuck
	offRoute
	replan
	refresh
	lostTrail
	landed
)

// run collects what a step found among one run of slots.
type run struct {
	needs   []need
	charges []bodies.Charge
	lists   []bodies.Slot // see neighbours
	strayed bool
	_       [64]byte // keeps workers off each other's cache lines
}

func (r *run) ask(slot bodies.Slot, c cause) { r.needs = append(r.needs, need{slot, c}) }

// scratch is one worker's own.
type scratch struct {
	found, near []bodies.Slot
	neighbours  []crowd.Neighbour
	quarries    []quarry
	_           [64]byte
}

// quarry is where a follower perceives its target.
type quarry struct {
	follower  bodies.Slot
	perceived bool
	at        geom.Vec3
}

// Step moves every body by one tick, and returns the charges for those in a crush.
func (m *Motion) Step() []bodies.Charge {
	m.runs = bodies.PerRun(m.bodies, m.runs)
	m.prepareNeighbours()
	m.pool.Run(len(m.runs), m.stepJob)
	m.charges = m.charges[:0]
	for i := range m.runs {
		m.attend(m.runs[i].needs)
		m.charges = append(m.charges, m.runs[i].charges...)
	}
	return m.charges
}

func (m *Motion) stepRun(worker, index int) {
	own, r := &m.scratch[worker], &m.runs[index]
	r.needs, r.charges = r.needs[:0], r.charges[:0]
	first, end := m.bodies.Run(index)
	quarries := m.locateQuarries(first, end, own)
	for slot := first; slot < end; slot++ {
		if m.paces[slot].paused {
			continue
		}
		if m.paces[slot].leaping {
			if m.bodies.Agent(slot).Cross(m.clock.Seconds) {
				r.ask(slot, landed)
			}
			continue
		}
		switch m.paces[slot].Gait {
		case Walking:
			if status := m.walk(slot, own, r); status != crowd.Walking {
				r.ask(slot, causeOf(status))
			}
		case Following, Trailing:
			m.stepFollower(&quarries[0], own, r)
			quarries = quarries[1:]
		case Gliding:
			m.stepGlide(slot, r)
		case Turning:
			m.stepTurn(slot)
		}
	}
}

func (m *Motion) walk(slot bodies.Slot, own *scratch, r *run) crowd.Status {
	var near []crowd.Neighbour
	if m.paces[slot].Avoids && m.neighbours.spans[slot].count != 0 {
		near = m.neighboursOf(slot, own, r)
	}
	agent := m.bodies.Agent(slot)
	status := m.space.Step(agent, m.space.Walker(slot), m.clock.Seconds, near)
	m.paces[slot].leaping = agent.Leap != nil
	return status
}

// locateQuarries asks for all of a run's followers at once. In a loop this tight the
// cache misses overlap, where the steps would meet them one by one.
func (m *Motion) locateQuarries(first, end bodies.Slot, own *scratch) []quarry {
	own.quarries = own.quarries[:0]
	for slot := first; slot < end; slot++ {
		if pace := m.paces[slot]; (pace.Gait == Following || pace.Gait == Trailing) && !pace.paused && !pace.leaping {
			own.quarries = append(own.quarries, quarry{follower: slot})
		}
	}
	for i := range own.quarries {
		q := &own.quarries[i]
		q.at, q.perceived = m.tracker.Locate(q.follower, m.movers[q.follower].Move.Target)
	}
	return own.quarries
}

func causeOf(status crowd.Status) cause {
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

func (m *Motion) attend(needs []need) {
	for _, n := range needs {
		move := &m.movers[n.slot].Move
		switch n.cause {
		case arrived, crowdedOut:
			reason := abi.ReasonNone
			if move.Short || n.cause == crowdedOut {
				reason = abi.ReasonNearest
			}
			m.endMove(n.slot, abi.Arrived, reason)
		case unreachable:
			m.endMove(n.slot, abi.Blocked, abi.ReasonUnreachable)
		case stuck:
			m.endMove(n.slot, abi.Blocked, abi.ReasonStuck)
		case offRoute:
			m.detour(n.slot)
		case replan:
			m.Resume(n.slot)
		case refresh:
			m.requestPath(n.slot)
		case landed:
			m.land(n.slot)
		case lostTrail:
			move.Kind, move.Target = Walk, 0
			m.fileGoal(n.slot)
			m.Resume(n.slot)
		}
	}
}

// land ends a leap, on ground that may have closed meanwhile.
func (m *Motion) land(slot bodies.Slot) {
	m.endLeap(slot)
	m.pushClear(slot, false)
	m.setGait(slot, m.paces[slot].Gait) // which brings one with no route to rest
}

// detour plans again for a body that was pushed off its route, unless that keeps
// happening in one place.
func (m *Motion) detour(slot bodies.Slot) {
	const mostDetours, samePlace = 4, 2.0
	move, at := &m.movers[slot].Move, m.bodies.Agent(slot).Position
	if move.Detours == 0 || at.Distance(move.DetourAt) > samePlace {
		move.Detours, move.DetourAt = 0, at
	}
	move.Detours++
	if move.Detours > mostDetours {
		m.endMove(slot, abi.Blocked, abi.ReasonStuck)
	} else {
		m.Resume(slot)
	}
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
	move.Goal = m.space.OnGround(q.at)
	fit := m.space.NearestFit(move.Goal, walker)
	near := agent.Position.Distance(fit) <= m.directReach
	switch {
	case near && m.space.IsOpen(move.Goal, walker) && m.space.CanWalkStraight(agent.Position, fit, walker):
		agent.SetRoute(fit)
		pace.Gait = Following
	case m.clock.Tick >= move.Refresh:
		r.ask(slot, refresh)
	}

	if pace.Gait == Following {
		if m.walk(slot, own, r) != crowd.Walking {
			pace.Gait = Trailing
		}
		return
	}
	agent.Velocity = geom.Vec3{}
	if agent.Position.Distance(q.at) > bodies.Slack {
		agent.TurnToward(geom.Bearing(q.at.Sub(agent.Position)), m.clock.Seconds)
	}
}

func (m *Motion) stepGlide(slot bodies.Slot, r *run) {
	move, agent := &m.movers[slot].Move, m.bodies.Agent(slot)
	move.Elapsed++
	to := move.Goal
	switch t := float64(move.Elapsed) / float64(move.Ticks); {
	case t >= 1:
		r.ask(slot, arrived)
	case move.Ease:
		to = move.From.Lerp(move.Goal, float64(float64(t*t)*(3-float64(2*t))))
	default:
		to = move.From.Lerp(move.Goal, t)
	}
	agent.Position, agent.Velocity = to, to.Sub(agent.Position).Scale(float64(m.clock.Rate))
}

func (m *Motion) stepTurn(slot bodies.Slot) {
	turn, agent := &m.movers[slot].Turn, m.bodies.Agent(slot)
	agent.Velocity = geom.Vec3{}
	done := true
	switch turn.Kind {
	case ToFacing:
		done = agent.TurnToward(turn.Degrees, m.clock.Seconds)
	case ByAngle:
		step := turn.Degrees / float64(turn.Ticks)
		agent.Facing = geom.WrapDegrees(agent.Facing + step)
		turn.Degrees, turn.Ticks = turn.Degrees-step, turn.Ticks-1
		done = turn.Ticks == 0
	}
	if done {
		*turn, m.paces[slot].Gait = Turn{}, Resting
	}
}
