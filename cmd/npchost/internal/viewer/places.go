package viewer

import (
	"fmt"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// places is what the inspector shows of an NPC's claim, keys and last search.
type places struct {
	// Notes holds pairs of a statement and its detail.
	Notes [][2]string `json:"notes,omitzero"`
	Claim []float64   `json:"claim,omitzero"`
	Found []float64   `json:"found,omitzero"`
}

func (r *run) placesOf(inside *host.Mind) (p places) {
	for _, m := range r.world.Markers() {
		if m.Kind == abi.Post && m.ID == inside.Claim {
			p.Claim = flatten(m.Points[0])
			p.Notes = append(p.Notes, [2]string{"has a place at " + m.ID, fmt.Sprintf("%d of %d taken", m.Capacity-m.Free, m.Capacity)})
		}
	}
	for _, place := range inside.Found {
		p.Found = append(p.Found, flatten(place.Position)...)
	}
	switch found := inside.Found; {
	case len(found) > 0:
		p.Notes = append(p.Notes, [2]string{fmt.Sprintf("last search found %d", len(found)), fmt.Sprintf("the best %.1f m to walk", found[0].Distance)})
	case found != nil:
		p.Notes = append(p.Notes, [2]string{"last search found nothing", ""})
	}
	keys := "with no keys"
	if len(inside.NPC.Keys) > 0 {
		keys = "with the keys " + strings.Join(inside.NPC.Keys, ", ")
	}
	if *inside.NPC.OpensDoors {
		p.Notes = append(p.Notes, [2]string{"opens doors", keys})
	} else if len(inside.NPC.Keys) > 0 {
		p.Notes = append(p.Notes, [2]string{"walks through no shut door", "even " + keys})
	}
	return p
}

// claims returns, for each post that somebody has claimed, the places taken and those that it has.
func (r *run) claims() map[string][2]int {
	claims := map[string][2]int{}
	if r.world == nil {
		return claims
	}
	for _, m := range r.world.Markers() {
		if m.Free < m.Capacity {
			claims[m.ID] = [2]int{m.Capacity - m.Free, m.Capacity}
		}
	}
	return claims
}
