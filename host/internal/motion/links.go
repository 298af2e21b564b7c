package motion

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Links is told who crosses a link, since the game may play that itself.
type Links interface {
	TookOff(slot bodies.Slot)
	// Left follows every crossing, whether the body has landed or been taken off the link.
	Left(slot bodies.Slot, landed bool)
	// Awaits reports whether a body may land only when the game says so. Workers may ask at once.
	Awaits(slot bodies.Slot) bool
}

func (m *Motion) takeOff(slot bodies.Slot) {
	m.chooseLanding(slot)
	if m.links != nil && m.paces[slot].leaping {
		m.links.TookOff(slot)
	}
}

func (m *Motion) awaitsGame(slot bodies.Slot) bool { return m.links != nil && m.links.Awaits(slot) }

// cross goes on over a link, and reports whether the body has landed. One that awaits the game
// stays at the far end.
func (m *Motion) cross(slot bodies.Slot) (landed bool) {
	agent := m.bodies.Agent(slot)
	leap := agent.Leap
	if leap.Elapsed+m.clock.Seconds < leap.Seconds-bodies.Slack || !m.awaitsGame(slot) {
		return agent.Cross(m.clock.Seconds)
	}
	agent.Velocity = leap.To.Sub(agent.Position).Scale(float64(m.clock.Rate))
	agent.Position, leap.Elapsed = leap.To, leap.Seconds
	return false
}

// endLeap takes a body off any link that it is on.
func (m *Motion) endLeap(slot bodies.Slot, landed bool) {
	wasLeaping := m.paces[slot].leaping
	m.bodies.Agent(slot).Leap, m.paces[slot].leaping = nil, false
	if wasLeaping && m.links != nil {
		m.links.Left(slot, landed)
	}
}

// isPlayedTo reports whether a place is on the way over a link that the game plays, at its own pace.
func (m *Motion) isPlayedTo(slot bodies.Slot, place geom.Vec3) bool {
	leap := m.bodies.Agent(slot).Leap
	if leap == nil || !m.awaitsGame(slot) {
		return false
	}
	return max(place.Distance(leap.From), place.Distance(leap.To)) <= leap.From.Distance(leap.To)+carriedFar
}

// FinishCrossing puts a body that is on a link at its far end, where it lands on the next step.
func (m *Motion) FinishCrossing(slot bodies.Slot) {
	if agent := m.bodies.Agent(slot); agent.Leap != nil {
		agent.Position, agent.Leap.Elapsed = agent.Leap.To, agent.Leap.Seconds
		m.bodies.NoteSquare(slot)
		m.alight(slot)
	}
}

// alight forgets that the game has placed a body in the air on its way over a link.
func (m *Motion) alight(slot bodies.Slot) {
	m.bodies.SetAirborne(slot, false)
	if p := m.movers[slot].placing; p != nil {
		p.At = m.bodies.Agent(slot).Position
		m.setAloft(slot, false)
	}
}

// FailCrossing puts a body that is on a link back at its start. A walk ends there, and a follower tries again.
func (m *Motion) FailCrossing(slot bodies.Slot) {
	leap := m.bodies.Agent(slot).Leap
	if leap == nil {
		return
	}
	m.bodies.Agent(slot).Leap, m.paces[slot].leaping = nil, false
	if m.movers[slot].Move.Kind == Walk {
		m.endMove(slot, abi.Blocked, abi.ReasonStuck)
	}
	m.Relocate(slot, leap.From)
	m.alight(slot)
	m.pushClear(slot, false)
}
