package motion

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// This file is for walkers that the game has placed in the air. Each takes its step on the ground
// beneath it, so that its route goes on as the game moves it, and is then put back.

type lifted struct {
	slot bodies.Slot
	at   geom.Vec3
}

func (m *Motion) setAloft(slot bodies.Slot, aloft bool) {
	pace := &m.paces[slot]
	if aloft && !pace.aloft {
		m.aloft = append(m.aloft, m.bodies.At(slot))
	}
	pace.aloft, m.movers[slot].placing.Aloft = aloft, aloft
}

// walksAloft reports whether a step would take a body out of the air.
func (p Pace) walksAloft() bool {
	return p.aloft && !p.paused && !p.leaping && (p.Gait.HasRoute() || p.Gait == Trailing)
}

// lowerAloft comes before a step. Those whom the game no longer places come down for good.
func (m *Motion) lowerAloft() {
	m.aloft = slices.DeleteFunc(m.aloft, func(b *bodies.Body) bool { return b.Removed || !m.paces[b.Slot].aloft })
	slices.SortFunc(m.aloft, func(a, b *bodies.Body) int { return cmp.Compare(a.ID, b.ID) })
	m.aloft = slices.Compact(m.aloft)
	for _, b := range m.aloft {
		o, agent := &m.movers[b.Slot], m.bodies.Agent(b.Slot)
		switch {
		case o.frozen:
		case !m.isRecent(o.placing):
			m.setAloft(b.Slot, false)
			if o.Move.Kind == Walk || o.Move.Kind == Follow {
				m.bodies.SetAirborne(b.Slot, false)
				m.Relocate(b.Slot, m.beneath(b.Slot))
			}
		case m.paces[b.Slot].walksAloft():
			m.lifted = append(m.lifted, lifted{b.Slot, agent.Position})
			agent.Correct(m.beneath(b.Slot))
			m.bodies.NoteSquare(b.Slot)
		}
	}
}

func (m *Motion) beneath(slot bodies.Slot) geom.Vec3 {
	return m.space.NearestFit(m.space.OnGround(m.bodies.Agent(slot).Footing()), m.space.Walker(slot))
}

// liftAloft follows the step.
func (m *Motion) liftAloft() {
	for _, l := range m.lifted {
		if agent := m.bodies.Agent(l.slot); agent.Leap == nil {
			agent.Correct(l.at)
			m.bodies.NoteSquare(l.slot)
			agent.Velocity = geom.Vec3{}
		}
	}
	m.lifted = m.lifted[:0]
}
