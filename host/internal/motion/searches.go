package motion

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

// RestorePlayerSearches takes back what [Motion.PlayerSearches] gave.
func (m *Motion) RestorePlayerSearches(saved Searches) error { return m.restore(&m.players, saved) }

// RestoreSearches takes back what [Motion.Searches] gave.
func (m *Motion) RestoreSearches(plugin string, saved Searches) error {
	return m.restore(m.team(plugin), saved)
}

func (m *Motion) restore(t *team, saved Searches) error {
	for index, encoded := range saved {
		if len(encoded) > 0 {
			if err := m.planner(t, index).Restore(encoded); err != nil {
				return err
			}
		}
	}
	return nil
}
