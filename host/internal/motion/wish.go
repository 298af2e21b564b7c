package motion

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Wish is how a body wants the game to move it, from its [Motion.RealPlace].
type Wish struct {
	Velocity, Goal   geom.Vec3
	Facing, Distance float64
}

const (
	// homingRate is the share of the way to its spot that a body wants to cover in a second.
	homingRate = 4
	// nearEnough is the metres from its spot within which it wants no move.
	nearEnough = 0.02
	// homingFor is the seconds for which it wants to be on its spot while the game does not move it.
	homingFor = 1
)

// Wish returns what a body wants next.
func (m *Motion) Wish(slot bodies.Slot) Wish {
	o, agent, pace := &m.movers[slot], m.bodies.Agent(slot), m.paces[slot]
	p, from := o.placing, m.RealPlace(slot)
	if !m.isDriven(p) {
		p = nil
	}
	wish := Wish{Goal: from, Facing: agent.Facing}
	if o.frozen {
		return wish
	}
	wish.Velocity, wish.Facing = agent.Velocity, m.wishedFacing(slot, p)
	if p != nil {
		wish.Velocity = m.catchUp(slot, p)
	}
	switch {
	case pace.Gait.HasRoute():
		left, end := m.routeLeft(slot)
		wish.Goal, wish.Distance = end, left+from.Distance(agent.Footing())
		if pace.Gait != Aside {
			wish.Goal, wish.Distance = o.Move.Goal, max(wish.Distance-agent.ArriveRadius, 0)
		}
		if pace.walksAloft() {
			wish.Velocity = toward(from, m.nextPoint(slot), agent.Speed)
		}
	case o.Move.Kind == Glide:
		wish.Goal, wish.Distance = o.Move.Goal, o.Move.Goal.Sub(from).Length()
	case o.Move.Kind == Follow:
		wish.Goal, wish.Distance = o.Move.Goal, from.Distance(agent.Position)
	case o.Move.Kind == Walk: // it waits for a path
		wish.Goal, wish.Distance = o.Move.Goal, max(from.Distance(o.Move.Goal)-agent.ArriveRadius, 0)
	case p == nil:
	case agent.Position != p.At:
		wish.Goal, wish.Distance = agent.Footing(), from.Distance(agent.Footing())
	case from.Distance(p.Spot) > nearEnough && m.clock.Tick-p.StillSince < m.clock.Ticks(homingFor):
		wish.Goal, wish.Distance = p.Spot, from.Distance(p.Spot)
		wish.Velocity = toward(from, p.Spot, min(float64(homingRate*wish.Distance), abi.DefaultSpeed))
	}
	return wish
}

// toward returns a level velocity.
func toward(from, to geom.Vec3, speed float64) geom.Vec3 {
	return geom.XZ(to.X-from.X, to.Z-from.Z).Scale(speed / max(from.Distance(to), bodies.Slack))
}

func (m *Motion) nextPoint(slot bodies.Slot) (point geom.Vec3) {
	for point = range m.bodies.Agent(slot).Route() {
		break
	}
	return point
}

// catchUp returns the velocity that takes the real body, in as many ticks, as far as the host has walked ahead.
func (m *Motion) catchUp(slot bodies.Slot, p *Placing) geom.Vec3 {
	agent, ticks := m.bodies.Agent(slot), m.clock.Tick-p.Tick+1
	if ticks < 1 {
		return agent.Velocity
	}
	velocity := agent.Position.Sub(p.At).Scale(float64(m.clock.Rate) / float64(ticks))
	speed, most := velocity.Distance(geom.Vec3{}), max(agent.Speed, abi.DefaultSpeed)
	if speed > most && !m.isAloft(slot) {
		return velocity.Scale(most / speed)
	}
	return velocity
}

// wishedFacing returns the facing that a body is turning to. Its placing may be nil.
func (m *Motion) wishedFacing(slot bodies.Slot, p *Placing) float64 {
	o, agent, gait := &m.movers[slot], m.bodies.Agent(slot), m.paces[slot].Gait
	switch {
	case o.frozen, agent.Leap != nil:
	case o.Move.Look != nil && o.Move.Look.IsPlaced && agent.Position.Distance(o.Move.Look.At) > bodies.Slack:
		return geom.Bearing(o.Move.Look.At.Sub(agent.Position))
	case gait == Walking || gait == Following:
		return agent.Heading()
	case gait == Trailing && agent.Position.Distance(o.Move.Goal) > bodies.Slack:
		return geom.Bearing(o.Move.Goal.Sub(agent.Position))
	case o.Move.Kind == NoMove && o.Turn.Kind == ToFacing:
		return o.Turn.Degrees
	case p != nil && agent.Facing == p.LastFacing:
		return p.Facing
	}
	return agent.Facing
}

// noteTurn keeps the whole of a turn, of which the real body may make only a part on each tick.
func (p *Placing) noteTurn(turn *Turn, before, after float64) {
	switch {
	case turn.Kind == ToFacing:
		p.Facing = turn.Degrees
	case before == p.LastFacing:
		p.Facing = geom.WrapDegrees(p.Facing + geom.TurnBetween(before, after))
	default:
		p.Facing = after
	}
	p.LastFacing = after
}
