package minds

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// IsSuspended reports whether the game has stopped an NPC.
func (s *Self) IsSuspended() bool { return s.SuspendedAt != nil }

// Suspend stops an NPC that is not suspended, and notes where it is.
func (m *Minds) Suspend(slot bodies.Slot, at geom.Vec3) {
	mind := m.minds[slot]
	mind.SuspendedAt, mind.Wait = &at, Wait{}
	m.noteSuspended(slot)
	m.actors.Settle(slot, mind)
}

func (m *Minds) noteSuspended(slot bodies.Slot) {
	m.suspended, m.hasNewSuspended = append(m.suspended, m.bodies.At(slot)), true
}

// Resume lets a suspended NPC go on, and returns where it was suspended.
func (m *Minds) Resume(slot bodies.Slot) geom.Vec3 {
	mind := m.minds[slot]
	at := *mind.SuspendedAt
	mind.SuspendedAt, mind.Resumed = nil, len(m.mail.Box(slot).Backlog) > 0
	m.actors.Settle(slot, mind)
	return at
}

// Suspended returns the NPCs that are. Do not change the list.
func (m *Minds) Suspended() []*bodies.Body {
	m.suspended = slices.DeleteFunc(m.suspended, func(b *bodies.Body) bool { return b.Removed || !m.minds[b.Slot].IsSuspended() })
	if m.hasNewSuspended { // one may be listed twice
		slices.SortFunc(m.suspended, func(a, b *bodies.Body) int { return int(a.Slot - b.Slot) })
		m.suspended, m.hasNewSuspended = slices.Compact(m.suspended), false
	}
	return m.suspended
}
