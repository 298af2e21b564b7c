package motion

import (
	"errors"

	"github.com/npchost/npchost/abi"
)

// Searches is the path requests of one plugin, or of the players, as each planner saves
// them. The bytes belong to one revision of the simulation.
type Searches [PlannerCount][]byte

// PlayerSearches returns the players' path requests.
func (m *Motion) PlayerSearches() Searches { return m.players.searches() }

// Searches returns the path requests of a plugin's NPCs.
func (m *Motion) Searches(plugin string) Searches { return m.team(plugin).searches() }

func (t *team) searches() (saved Searches) {
	for i, p := range t.planners {
		if p != nil && p.Len() > 0 {
			saved[i], _ = p.Save() // a world's numbers are finite
		}
	}
	return saved
}

// RestorePlayerSearches takes back what [Motion.PlayerSearches] gave, once all bodies have entered.
func (m *Motion) RestorePlayerSearches(saved Searches) error { return m.restore(&m.players, saved) }

// RestoreSearches takes back what [Motion.Searches] gave, once all bodies have entered.
func (m *Motion) RestoreSearches(plugin string, saved Searches) error {
	return m.restore(m.team(plugin), saved)
}

func (m *Motion) restore(t *team, saved Searches) error {
	for index, encoded := range saved {
		if len(encoded) == 0 {
			continue
		}
		p := m.planner(t, index)
		if err := p.Restore(encoded); err != nil {
			return err
		}
		for id := range p.Waiting() {
			b := m.bodies.ByID(abi.EntityID(id))
			if b == nil {
				return errStrayRequest
			}
			o := &m.movers[b.Slot]
			if o.team != t || o.Move.Planner != 0 || o.Move.Kind != Walk && o.Move.Kind != Follow {
				return errStrayRequest
			}
			o.Move.Planner = uint8(index + 1)
		}
	}
	return nil
}

var errStrayRequest = errors.New("a path request belongs to no move")
