package minds

import (
	"fmt"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
)

// IsOff reports whether a plugin's faults have switched it off.
func (m *Minds) IsOff(b *Behaviour) bool { return b.Faults >= m.limits.Faults }

// fail reports a fault and parks the NPC.
func (m *Minds) fail(slot bodies.Slot, err error) {
	mind := m.minds[slot]
	b := mind.Behaviour
	err = diag.In(b.Manifest.File, 0, err)
	m.trace.Faulted(m.bodies.At(slot), b.Name, err)
	m.park(slot, diag.Printable(err.Error()))
	b.Usage.Faults++
	b.Faults++
	if !m.IsOff(b) {
		return
	}
	m.trace.Faulted(nil, b.Name, diag.Errorf(b.Manifest.File, 0, "switched off after %d faults, which parks all %d of its NPCs", b.Faults, b.NPCs))
	for slot, other := range m.minds {
		if other != nil && other.Behaviour == b {
			m.ParkIfOff(bodies.Slot(slot))
		}
	}
}

// ParkIfOff parks an NPC whose plugin is switched off.
func (m *Minds) ParkIfOff(slot bodies.Slot) {
	if mind := m.minds[slot]; m.IsOff(mind.Behaviour) && !mind.Parked {
		m.park(slot, fmt.Sprintf("its plugin was switched off after %d faults", mind.Behaviour.Faults))
	}
}

// park freezes an NPC as it is, so that a mended plugin can carry on from there.
func (m *Minds) park(slot bodies.Slot, why string) {
	m.minds[slot].Parked, m.minds[slot].Fault = true, why
	m.actors.Settle(slot, m.minds[slot])
}
