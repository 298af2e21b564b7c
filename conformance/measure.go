package conformance

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/guard"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// measure reads a recording of the encounter, whose first body is its one NPC.
func measure(r *trial.Recording, sc *scenario.Scenario, manifest *abi.Manifest) *Measures {
	m := &Measures{Events: r.Usage.Calls, Budget: r.Usage.Budget}
	if m.Events > 0 {
		m.Cost = float64(r.Usage.Spent) / float64(m.Events)
	}
	track, at := &r.Tracks[0], sc.World.NPCs[0].At
	for _, pose := range track.Poses {
		m.Distance, at = m.Distance+pose.At.Sub(at).Length(), pose.At
	}
	seconds := func(ticks int) *float64 { return new(float64(ticks) / float64(sc.Rate())) }
	leaves, chases := scenario.EncounterEnds*sc.Rate(), manifest.StateIndex(guard.Chase) >= 0
	for _, stay := range stays(track) {
		reacts := stay.state != manifest.Initial && (!chases || stay.state == guard.Chase)
		switch {
		case m.Reaction == nil && reacts && stay.first < leaves:
			m.Reaction = seconds(stay.first - track.First)
		case m.Reaction != nil && m.GiveUp == nil && stay.first >= leaves:
			m.GiveUp = seconds(stay.first - leaves)
		}
	}
	return m
}
