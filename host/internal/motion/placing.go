package motion

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// This file is for NPCs that the game moves. Between two places the host walks ahead of the real
// body, so progress, arrival and knocks are judged from the places, however many ticks apart.

// Placing is what is known of an NPC that the game has placed.
type Placing struct {
	// At is the last place, and Tick the one that it came before.
	At   geom.Vec3
	Tick int
	// Gap is the ticks since the place before, or 0 if there was none lately.
	Gap   int
	Aloft bool
	// Facing is the one that it wants, unless something but a turn has changed it from LastFacing.
	Facing, LastFacing float64

	// Spot is where it means to stand, and Coasted how far from there its own momentum has left it.
	Spot     geom.Vec3
	Coasted  float64
	Settling Settling
	// StillSince is the tick of the last place that moved it.
	StillSince int

	// Gain is how far it has gone the way that it wished, in the Stalled seconds since its last progress.
	Gain, Stalled float64
	// AwaitsBody means that the host has come to the end of the walk, and the real body has not.
	AwaitsBody bool
}

// Settling is how a placed body comes to rest. Its numbers are saved.
type Settling uint8

// The ways of settling.
const (
	Settled  Settling = iota
	Drifting          // it was stopped, so its spot is wherever it comes to rest
	Homing            // it has arrived, so its spot stays
)

const (
	// carriedFar is how far the game may move an NPC at once, in metres, before its route is planned again.
	carriedFar = 1
	// knockedFar is how many metres from its spot a body that stands has been knocked.
	knockedFar = 0.5
	// arrivalSlack is how many metres short of the end of its walk a body has arrived.
	arrivalSlack = 0.15
	// placeLasts is the seconds after which a game that has not placed a body no longer moves it.
	placeLasts = 2
	// stillSpeed is the metres a second below which a body is at rest.
	stillSpeed = 0.05
)

// Placing returns a copy of what is known of a placed NPC, or nil.
func (m *Motion) Placing(slot bodies.Slot) *Placing {
	if p := m.movers[slot].placing; p != nil {
		return new(*p)
	}
	return nil
}

// RestorePlacing takes back what [Motion.Placing] gave.
func (m *Motion) RestorePlacing(slot bodies.Slot, p *Placing) {
	if p != nil {
		m.movers[slot].placing = new(*p)
		m.setAloft(slot, p.Aloft)
	}
}

func (m *Motion) isRecent(p *Placing) bool {
	return p != nil && m.clock.Tick-p.Tick <= m.clock.Ticks(placeLasts)
}

// isDriven reports whether the game's next place of a body is still to be expected.
func (m *Motion) isDriven(p *Placing) bool {
	const leastTicks, leastSeconds = 4, 0.25
	return p != nil && m.clock.Tick-p.Tick < max(2*p.Gap, leastTicks, m.clock.Ticks(leastSeconds))
}

// RealPlace returns where a body is in the game, which the host may have walked ahead of.
func (m *Motion) RealPlace(slot bodies.Slot) geom.Vec3 {
	if p := m.movers[slot].placing; m.isDriven(p) {
		return p.At
	}
	return m.bodies.Agent(slot).Position
}

// Carry puts an NPC where the game says that it is, and lets it go on from there. A nil facing
// keeps its own. It reports whether the NPC has been knocked away.
func (m *Motion) Carry(slot bodies.Slot, to geom.Vec3, facing *float64, aloft bool) (knocked bool) {
	o, agent := &m.movers[slot], m.bodies.Agent(slot)
	if o.placing == nil {
		o.placing = &Placing{At: agent.Position, Spot: agent.Position, Facing: agent.Facing, LastFacing: agent.Facing}
		o.placing.Tick = -m.clock.Ticks(placeLasts) - 1
	}
	p, now := o.placing, m.clock.InputTick()
	ticks := now - p.Tick
	if !m.isRecent(p) {
		ticks, p.Gap, p.Facing = 0, 0, agent.Facing
	}
	seconds := float64(float64(ticks) * m.clock.Seconds)
	p.Facing = m.wishedFacing(slot, p)
	knocked = m.isKnocked(slot, to, seconds)
	m.judgeWalk(slot, to, seconds)

	if ticks == 0 || p.At.Distance(to) >= float64(stillSpeed*seconds) {
		p.StillSince = now
	}
	if ticks > 0 {
		p.Gap = ticks
	}
	if facing != nil {
		agent.Facing = geom.WrapDegrees(*facing)
	}
	p.At, p.Tick, p.LastFacing = to, now, agent.Facing
	m.setAloft(slot, aloft)
	m.displace(slot, to)
	return knocked
}

func (m *Motion) displace(slot bodies.Slot, to geom.Vec3) {
	agent, o := m.bodies.Agent(slot), &m.movers[slot]
	isFar := agent.Position.Distance(to) > carriedFar && !m.isPlayedTo(slot, to) || agent.Leap == nil && m.space.HasFloorBetween(agent.Position, to)
	if isFar || agent.Leap != nil && m.paces[slot].paused && o.frozen && to != agent.Position {
		m.Relocate(slot, to)
		return
	}
	// The game's ground may reach a little beyond the level's, where no step can start.
	if walker := m.space.Walker(slot); m.paces[slot].Gait.HasRoute() && !m.isAloft(slot) && !m.space.IsOpen(to, walker) {
		to = m.space.NearestFit(to, walker)
	}
	agent.Correct(to)
	m.bodies.NoteSquare(slot)
	m.FitFootprint(slot)
}

// isKnocked tells a knock from what a body's own momentum does, and keeps its spot up to date.
func (m *Motion) isKnocked(slot bodies.Slot, to geom.Vec3, seconds float64) bool {
	o, agent := &m.movers[slot], m.bodies.Agent(slot)
	p, pace := o.placing, float64(1.25*max(agent.Speed, abi.DefaultSpeed))
	if agent.Position != p.At && (p.Settling != Homing || agent.Position != p.Spot) {
		p.Spot, p.Settling = agent.Position, Drifting
	}
	if o.frozen || o.Move.Kind != NoMove || m.paces[slot].Gait == Aside || agent.Leap != nil {
		p.Spot, p.Coasted, p.Settling = to, 0, Drifting
		isOwnWay := seconds > 0 && p.At.Distance(to) <= carriedFar+float64(pace*seconds)
		isOwnWay = isOwnWay || o.Move.Kind == Glide || m.isPlayedTo(slot, to)
		return !m.paces[slot].paused && !isOwnWay && agent.Position.Distance(to) > carriedFar
	}

	moved, away := p.At.Distance(to), p.Spot.Distance(to)
	isCoasting := p.Settling != Settled && seconds > 0 && moved <= float64(pace*seconds)
	switch {
	case isCoasting && p.Settling == Drifting && p.Coasted < pace:
		p.Spot, p.Coasted = to, p.Coasted+moved
	case isCoasting && p.Settling == Homing && away < pace:
		p.Coasted = away
	default:
		p.Coasted = min(p.Coasted, away)
		if away > p.Coasted+knockedFar || m.space.HasFloorBetween(p.Spot, to) {
			p.Spot, p.Coasted, p.Settling = to, 0, Settled
			return true
		}
	}
	if seconds > 0 && (!isCoasting || moved < float64(stillSpeed*seconds) || p.Coasted >= pace) {
		p.Settling = Settled
	}
	return false
}

// judgeWalk ends a walk whose end the real body has passed, or on which the game holds it back.
func (m *Motion) judgeWalk(slot bodies.Slot, to geom.Vec3, seconds float64) {
	o, agent := &m.movers[slot], m.bodies.Agent(slot)
	p := o.placing
	wished, got := agent.Position.Sub(p.At), to.Sub(p.At)
	asked, awaited := agent.Position.Distance(p.At), p.AwaitsBody
	p.AwaitsBody = false
	if o.Move.Kind != Walk || o.frozen || agent.Leap != nil || !m.isRecent(p) {
		p.Gain, p.Stalled = 0, 0
		return
	}
	if asked < bodies.Slack {
		return
	}
	along := (float64(wished.X*got.X) + float64(wished.Z*got.Z)) / asked
	if awaited && along >= asked-arrivalSlack && to.Distance(p.At) <= asked+carriedFar {
		m.arrive(slot)
		p.Coasted = p.Spot.Distance(to)
		return
	}

	// One that is thrown back starts afresh. Among others it is held up more often, and waits longer.
	const thrownBack, crowdPatience = -0.5, 5
	if agent.HasCompany() {
		seconds /= crowdPatience
	}
	p.Gain, p.Stalled = p.Gain+along, p.Stalled+seconds
	if p.Gain >= min(float64(0.1*agent.Speed), 0.1) || p.Gain <= thrownBack {
		p.Gain, p.Stalled = 0, 0
	}
	if p.Stalled >= agent.Patience-bodies.Slack {
		p.Gain, p.Stalled = 0, 0
		m.endMove(slot, abi.Blocked, abi.ReasonStuck)
	}
}

// awaitsBody reports whether a walk that the host has finished must wait for the real body. It
// keeps the velocity that would bring that there.
func (m *Motion) awaitsBody(slot bodies.Slot) bool {
	o, agent := &m.movers[slot], m.bodies.Agent(slot)
	p := o.placing
	if !m.isDriven(p) || p.Gap == 0 || o.Move.Kind != Walk || p.At.Distance(agent.Position) <= arrivalSlack {
		return false
	}
	p.AwaitsBody, agent.Velocity = true, m.catchUp(slot, p)
	return true
}

// keepSpot makes a placed body want to stand just where the host has brought it.
func (m *Motion) keepSpot(slot bodies.Slot) {
	if p := m.movers[slot].placing; p != nil {
		p.Spot, p.Coasted, p.Settling, p.StillSince = m.bodies.Agent(slot).Position, 0, Homing, m.clock.Tick
	}
}
