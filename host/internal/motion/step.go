package motion

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/space"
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
	tookOff
	landed
	obstructed
	askedAside
	cameBack
	keptAway
	throngLapsed
	routed
	atDoor
)

// run collects what a step found among one run of slots.
type run struct {
	needs   []need
	charges []bodies.Charge
	lists   []bodies.Slot // see neighbours
	links   []linkUse
	strayed bool
	_       [64]byte // keeps workers off each other's cache lines
}

func (r *run) ask(slot bodies.Slot, c cause) { r.needs = append(r.needs, need{slot, c}) }

// scratch is one worker's own.
type scratch struct {
	found, near []bodies.Slot
	neighbours  []crowd.Neighbour
	quarries    []quarry
	approaches  []approach
	// floor is that of the last walker.
	walker *space.Walker
	floor  crowd.Ground
	_      [64]byte
}

// Step moves every body by one tick, and returns the charges for those in a crush.
func (m *Motion) Step() []bodies.Charge {
	m.runs = bodies.PerRun(m.bodies, m.runs)
	m.charges, m.searchedRound, m.landings = m.charges[:0], 0, m.landings[:0]
	m.lowerAloft()
	m.prepareNeighbours()
	if m.neighbours.any && len(m.newcomers) > 0 {
		m.spread()
	}
	for _, b := range m.newcomers {
		if !b.Removed {
			m.paces[b.Slot].IsNewcomer = false
		}
	}
	m.newcomers = m.newcomers[:0]
	m.pool.Run(len(m.runs), m.stepJob)
	for i := range m.runs {
		m.attend(m.runs[i].needs)
		m.charges = append(m.charges, m.runs[i].charges...)
	}
	m.liftAloft()
	m.tendDoors()
	return m.charges
}

func (m *Motion) stepRun(worker, index int) {
	own, r := &m.scratch[worker], &m.runs[index]
	r.needs, r.charges = r.needs[:0], r.charges[:0]
	first, end := m.bodies.Run(index)
	quarries := m.locateQuarries(first, end, own)
	for slot := first; slot < end; slot++ {
		pace := m.paces[slot]
		if pace.paused || pace.Gait == Resting && !pace.leaping && !pace.looks {
			continue
		}
		agent := m.bodies.Agent(slot)
		facing := agent.Facing
		switch {
		case pace.leaping:
			if m.cross(slot) {
				r.ask(slot, landed)
			}
		case pace.Gait == Walking:
			if status := m.walk(slot, agent, own, r); status != crowd.Walking {
				r.ask(slot, causeOf(status))
			}
		case pace.Gait == Following || pace.Gait == Trailing:
			m.stepFollower(&quarries[0], own, r)
			quarries = quarries[1:]
		case pace.Gait == Aside:
			m.stepAside(slot, own, r)
		case pace.Gait == Gliding:
			m.stepGlide(slot, r)
		case pace.Gait == Turning:
			m.stepTurn(slot)
		}
		m.bodies.NoteSquare(slot)
		if pace.looks && !pace.leaping {
			m.turnToLook(slot, facing)
		}
	}
}

func (m *Motion) walk(slot bodies.Slot, agent *crowd.Agent, own *scratch, r *run) crowd.Status {
	walker := m.space.Walker(slot)
	if own.walker != walker {
		own.walker, own.floor = walker, m.space.Floor(walker)
	}
	floor := own.floor
	var near []crowd.Neighbour
	if m.paces[slot].Avoids {
		near = m.neighboursOf(slot, own, r)
		if from, to, found := agent.NextLink(); found && m.waitsForLink(slot, from, to) {
			agent.Wait(floor, m.clock.Seconds, near)
			return crowd.Walking
		}
	}
	if walker.OpensDoors() && m.doorAhead(slot, 0) != nil {
		agent.Wait(floor, m.clock.Seconds, near)
		r.ask(slot, atDoor)
		return crowd.Walking
	}
	status := agent.Step(floor, m.clock.Seconds, near)
	if agent.Leap != nil {
		m.paces[slot].leaping = true
		r.ask(slot, tookOff)
	}
	if len(near) > 0 && status == crowd.Walking {
		if agent.IsObstructed() {
			r.ask(slot, obstructed)
		}
		m.passOnInsistence(agent, own, r)
	}
	return status
}

// passOnInsistence wakes those who stand by an agent that has just asked for room.
func (m *Motion) passOnInsistence(agent *crowd.Agent, own *scratch, r *run) {
	for i := 0; agent.Insists() && i < len(own.neighbours); i++ {
		if own.neighbours[i].Stands() {
			r.ask(own.near[i], askedAside)
		}
	}
}

func (m *Motion) stepAside(slot bodies.Slot, own *scratch, r *run) {
	agent, near := m.bodies.Agent(slot), m.neighboursOf(slot, own, r)
	switch status := agent.StepAside(m.space.Floor(m.space.Walker(slot)), m.clock.Seconds, near); {
	case status == crowd.Arrived:
		r.ask(slot, cameBack)
	case status != crowd.Walking:
		r.ask(slot, keptAway)
	case len(near) > 0:
		m.passOnInsistence(agent, own, r)
	}
	m.turn(slot)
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
		case crowdedOut:
			m.stopShort(n.slot)
		case obstructed:
			m.clearWay(n.slot)
		case askedAside:
			m.askAside(n.slot)
		case keptAway:
			m.noteDisplaced(m.bodies.At(n.slot))
			fallthrough
		case cameBack:
			m.stayPut(n.slot)
			m.keepSpot(n.slot)
			m.FitFootprint(n.slot)
			m.Arrive(m.bodies.At(n.slot))
		case throngLapsed:
			move.Thronged, move.Refresh = m.neighbours.any && m.goalIsTaken(n.slot), m.clock.Tick+m.clock.Ticks(refreshSeconds)
		case arrived:
			if !m.awaitsBody(n.slot) {
				m.arrive(n.slot)
			}
		case unreachable:
			m.endMove(n.slot, abi.Blocked, abi.ReasonUnreachable)
		case stuck:
			m.endMove(n.slot, abi.Blocked, abi.ReasonStuck)
		case offRoute:
			m.detour(n.slot)
		case replan:
			m.Resume(n.slot)
		case routed:
			m.keepReturn(n.slot)
		case refresh:
			m.refreshFollow(n.slot)
		case atDoor:
			m.reachDoor(n.slot)
		case tookOff:
			m.takeOff(n.slot)
		case landed:
			m.land(n.slot)
		case lostTrail:
			move.Kind, move.Target, move.Thronged = Walk, 0, false
			m.fileGoal(n.slot)
			m.Resume(n.slot)
		}
	}
}

func (m *Motion) arrive(slot bodies.Slot) {
	reason := abi.ReasonNone
	if m.movers[slot].Move.Short {
		reason = abi.ReasonNearest
	}
	m.endMove(slot, abi.Arrived, reason)
	m.keepSpot(slot)
}

// stopShort ends a walk beside those who have its goal. A follower waits there.
func (m *Motion) stopShort(slot bodies.Slot) {
	move := &m.movers[slot].Move
	if move.Kind != Follow {
		m.endMove(slot, abi.Arrived, abi.ReasonNearest)
		return
	}
	m.cancelPath(slot)
	move.Thronged, move.Amend().ThrongAt, move.Refresh = true, move.Goal, m.clock.Tick+m.clock.Ticks(refreshSeconds)
	m.setGait(slot, Trailing)
}

// land ends a leap, on ground that may have closed meanwhile.
func (m *Motion) land(slot bodies.Slot) {
	m.endLeap(slot, true)
	m.pushClear(slot, false)
	m.Arrive(m.bodies.At(slot))
	m.setGait(slot, m.paces[slot].Gait) // which brings one with no route to rest
}

// detour plans again for a body that was pushed off its route, unless that keeps
// happening in one place.
func (m *Motion) detour(slot bodies.Slot) {
	const mostDetours, samePlace = 4, 2.0
	move, at := &m.movers[slot].Move, m.bodies.Agent(slot).Position
	if m.bodies.Agent(slot).HasCompany() { // it must go on giving way while it waits
		m.requestPath(slot)
		return
	}
	if move.Detours == 0 || at.Distance(move.Past().DetourAt) > samePlace {
		move.Detours, move.Amend().DetourAt = 0, at
	}
	move.Detours++
	if move.Detours > mostDetours {
		m.endMove(slot, abi.Blocked, abi.ReasonStuck)
	} else {
		m.Resume(slot)
	}
}

func (m *Motion) stepTurn(slot bodies.Slot) {
	m.bodies.Agent(slot).Velocity = geom.Vec3{}
	if m.turn(slot) {
		m.paces[slot].Gait = Resting
	}
}

func (m *Motion) turn(slot bodies.Slot) (done bool) {
	turn, agent := &m.movers[slot].Turn, m.bodies.Agent(slot)
	done = true
	before := agent.Facing
	switch turn.Kind {
	case ToFacing:
		done = agent.TurnToward(turn.Degrees, m.clock.Seconds)
	case ByAngle:
		step := turn.Degrees / float64(turn.Ticks)
		agent.Facing = geom.WrapDegrees(agent.Facing + step)
		turn.Degrees, turn.Ticks = turn.Degrees-step, turn.Ticks-1
		done = turn.Ticks == 0
	}
	if p := m.movers[slot].placing; p != nil {
		p.noteTurn(turn, before, agent.Facing)
	}
	if done {
		*turn = Turn{}
	}
	return done
}
