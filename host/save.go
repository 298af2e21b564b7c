package host

import (
	"slices"

	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/save"
)

// Revision numbers the rules of the simulation. It rises when a release changes
// what a world does, as a better path search would. Hashes can be compared only
// within one revision.
const Revision = 1

// Hash returns a short digest of the whole world, plugin memory included. Two
// worlds with the same hash and config go on the same way, unless a plugin runs out
// of its allowance: recent work is saved, but not hashed.
func (w *World) Hash() string {
	used := slices.DeleteFunc(slices.Clone(w.minds.Behaviours()), func(b *minds.Behaviour) bool { return b.NPCs == 0 && b.Faults == 0 })
	state, _ := w.snapshot(used)
	return state.Hash()
}

// Save returns all that [Restore] needs beside the config. It fails only if an
// NPC's memory holds something that cannot be saved, and names its path.
func (w *World) Save() ([]byte, error) {
	if w.closed {
		return nil, errClosed
	}
	state, err := w.snapshot(w.minds.Behaviours())
	if err != nil {
		return nil, err
	}
	return state.Encode(), nil
}

// snapshot gathers each part's state. It shares lists with the world, so it is good until the next change.
func (w *World) snapshot(behaviours []*minds.Behaviour) (state *save.World, unsaved error) {
	state = &save.World{
		Revision: Revision, Level: w.level.digest[:], Seed: w.seed, Rate: w.clock.Rate, Tick: w.clock.Tick,
		LastID: w.bodies.LastID, WidestPlayer: w.senses.WidestPlayer(), Doors: w.space.Doors(),
		Entities: make([]save.Entity, 0, w.bodies.Len()), Outbox: w.mail.Outbox(), PlayerSearches: w.motion.PlayerSearches(),
	}
	for _, b := range behaviours {
		state.Behaviours = append(state.Behaviours, save.Behaviour{
			Name: b.Name, Digest: b.Manifest.Digest, MemoryVersion: max(b.Manifest.MemoryVersion, 0),
			Standing: b.Standing, Searches: w.motion.Searches(b.Name),
		})
	}
	for b := range w.bodies.All() {
		e, err := w.export(b)
		if !b.Player {
			e.Mind.Behaviour = slices.Index(behaviours, w.minds.Of(b.Slot).Behaviour)
			// A parked NPC's failed call may have left anything there, and must not stop a save.
			if unsaved == nil && !e.Mind.Parked {
				unsaved = about("npc", b.Name, err)
			}
		}
		state.Entities = append(state.Entities, e)
	}
	return state, unsaved
}

// export is the reverse of enter. The error names what of its memory is left out.
func (w *World) export(b *bodies.Body) (e save.Entity, unsaved error) {
	e = save.Entity{
		ID: b.ID, Name: b.Name, Traits: b.Traits, Agent: *w.bodies.Agent(b.Slot), Airborne: w.bodies.Airborne(b.Slot),
		Pace: w.motion.Pace(b.Slot), Orders: *w.motion.Orders(b.Slot), Footprint: w.space.Footprint(b.Slot), Script: w.players.Script(b.Slot),
	}
	if e.Gait.HasRoute() {
		e.Route = e.Agent.SaveRoute(nil)
	}
	if b.Player {
		return e, nil
	}
	mind := w.minds.Of(b.Slot)
	e.Senses, e.Box = *w.senses.Of(b.Slot), *w.mail.Box(b.Slot)
	e.Mind = &save.Mind{State: mind.StateName(), Given: mind.Given, Progress: mind.Progress, Self: mind.Self}
	e.Mind.Memory, unsaved = mind.Memory(nil)
	return e, unsaved
}
