package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/save"
)

// Revision numbers the rules of the simulation. It rises when a release changes
// what a world does, as a better path search would. Hashes can be compared only
// within one revision.
const Revision = 2

// Hash returns a short digest of the whole world, plugin memory included. Two worlds
// with the same hash and config go on the same way, unless one has lately spent more of
// a plugin's share: that is saved, but not hashed.
func (w *World) Hash() string {
	used := slices.DeleteFunc(slices.Clone(w.minds.Behaviours()), func(b *minds.Behaviour) bool { return b.NPCs == 0 && b.Burst == minds.Burst{} })
	return w.snapshot(used).Hash()
}

// Save returns all that [Restore] needs beside the config. No plugin can make it fail:
// what a memory holds that cannot be saved is left out, and [World.Unsaved] names it.
func (w *World) Save() ([]byte, error) {
	if w.closed {
		return nil, errClosed
	}
	state := w.snapshot(w.minds.Behaviours())
	w.unsaved = unsavedIn(state)
	return state.Encode()
}

// Unsaved returns a warning that names what the last [World.Save] left out of NPCs'
// memories, or nil if it left out nothing.
func (w *World) Unsaved() error { return w.unsaved }

func unsavedIn(state *save.World) error {
	const mostNamed = 8
	var warnings []error
	count := 0
	for i := range state.Entities {
		e := &state.Entities[i]
		if e.Mind == nil || e.Mind.Unsaved == "" {
			continue
		}
		count++
		if count <= mostNamed {
			warnings = append(warnings, about("npc", e.Name, errors.New(e.Mind.Unsaved)))
		}
	}
	if count > mostNamed {
		warnings = append(warnings, fmt.Errorf("%d more NPCs hold what cannot be saved", count-mostNamed))
	}
	return errors.Join(warnings...)
}

// snapshot gathers each part's state. It shares lists with the world, so it is good until the next change.
func (w *World) snapshot(behaviours []*minds.Behaviour) *save.World {
	state := &save.World{
		Revision: Revision, Level: w.level.digest[:], Rules: w.level.rulesDigest(), Game: &w.game,
		Seed: w.seed, Rate: w.clock.Rate, Tick: w.clock.Tick, LastID: w.bodies.LastID, WidestPlayer: w.senses.WidestPlayer(),
		Doors: w.space.Doors(), Outbox: w.mail.Outbox(), Noises: w.mail.Noises(), PlayerSearches: w.motion.PlayerSearches(),
		LastAction: w.actions.LastID, Facts: w.facts.Of(facts.World), Claims: w.markers.Claims(),
		Entities: make([]save.Entity, 0, w.bodies.Len()),
	}
	for _, b := range behaviours {
		state.Behaviours = append(state.Behaviours, save.Behaviour{
			Origin: originOf(b.Name, b.Manifest), Standing: b.Standing, Searches: w.motion.Searches(b.Name),
		})
	}
	for b := range w.bodies.All() {
		e := w.export(b)
		if !b.Player {
			e.Mind.Behaviour = slices.Index(behaviours, w.minds.Of(b.Slot).Behaviour)
		}
		state.Entities = append(state.Entities, e)
	}
	for _, life := range w.shelf.All() {
		state.Sleepers = append(state.Sleepers, *life)
	}
	return state
}

// export is the reverse of enter.
func (w *World) export(b *bodies.Body) save.Entity {
	e := save.Entity{
		ID: b.ID, Name: b.Name, Traits: b.Traits, Agent: *w.bodies.Agent(b.Slot), Airborne: w.bodies.Airborne(b.Slot), Headroom: save.HeadroomOf(*w.space.Walker(b.Slot)),
		Pace: w.motion.Pace(b.Slot), Orders: *w.motion.Orders(b.Slot), Footprint: w.space.Footprint(b.Slot), Script: w.players.Script(b.Slot),
	}
	e.Facts = w.facts.Of(b.Slot)
	if e.Agent.Leap != nil { // a life that is shelved must not go on leaping with the body
		e.Agent.Leap = new(*e.Agent.Leap)
	}
	e.Manners = e.Agent.SaveManners(nil)
	_ = e.Agent.RestoreManners(nil) // nor may it share those, and this cannot fail
	if e.Gait.HasRoute() {
		e.Route = e.Agent.SaveRoute(nil)
	}
	if b.Player {
		return e
	}
	mind := w.minds.Of(b.Slot)
	e.Keyring = w.space.Walker(b.Slot).Keyring()
	e.Senses, e.Box = *w.senses.Of(b.Slot), *w.mail.Box(b.Slot)
	e.Acting, e.FactWatches = w.actions.Export(b.Slot), w.facts.Watches(b.Slot)
	e.Signals, e.Placing = w.mail.Signals(b.Slot), w.motion.Placing(b.Slot)
	memory, unsaved := mind.Memory(nil)
	e.Mind = &save.Mind{State: mind.StateName(), Given: mind.Given, Withheld: mind.Withheld, Memory: memory, Progress: mind.Progress, Self: mind.Self}
	if unsaved != nil {
		e.Mind.Unsaved = printableLine(unsaved.Error())
	}
	return e
}
