package host

import (
	"errors"
	"fmt"
	"slices"
	"sync"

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
	return save.Hash(w.gather(used), w.savedBodies(used, nil))
}

// Save returns all that [Restore] needs beside the config. No plugin can make it fail:
// what a memory holds that cannot be saved is left out, and [World.Unsaved] names it.
func (w *World) Save() ([]byte, error) {
	return w.Snapshot().Encode()
}

// Snapshot is a save that has yet to be put together. It shares nothing with its world.
type Snapshot struct{ encode func() ([]byte, error) }

// Snapshot does the part of [World.Save] that needs the world, which may then step on.
func (w *World) Snapshot() Snapshot {
	if w.closed {
		return Snapshot{func() ([]byte, error) { return nil, errClosed }}
	}
	var unsaved unsavedParts
	draft := save.Take(w.gather(w.minds.Behaviours()), w.savedBodies(w.minds.Behaviours(), &unsaved))
	w.unsaved = unsaved.warning()
	return Snapshot{sync.OnceValues(draft.Encode)}
}

// Encode returns what [World.Save] would have. It may run on any goroutine.
func (s Snapshot) Encode() ([]byte, error) { return s.encode() }

// Unsaved returns a warning that names what the last [World.Save] or [World.Export] left out of NPCs'
// memories, or nil if it left out nothing.
func (w *World) Unsaved() error { return w.unsaved }

// unsavedParts names the first few NPCs that hold what cannot be saved, and counts all.
type unsavedParts struct {
	named []error
	count int
}

func (u *unsavedParts) add(e *save.Entity) {
	const mostNamed = 8
	if u.count++; u.count <= mostNamed {
		u.named = append(u.named, about("npc", e.Name, errors.New(e.Mind.Unsaved)))
	}
}

func (u *unsavedParts) warning() error {
	if more := u.count - len(u.named); more > 0 {
		u.named = append(u.named, fmt.Errorf("%d more NPCs hold what cannot be saved", more))
	}
	return errors.Join(u.named...)
}

// savedBodies gives each batch of bodies in the same memory. Unsaved may be nil.
func (w *World) savedBodies(behaviours []*minds.Behaviour, unsaved *unsavedParts) save.Bodies {
	return save.Bodies{Count: w.bodies.Len(), Batches: func(yield func([]save.Entity) bool) {
		entities, rooms := make([]save.Entity, save.Batch), make([]exportRoom, save.Batch)
		for first := 0; first < w.bodies.Len(); first += save.Batch {
			batch := entities[:min(save.Batch, w.bodies.Len()-first)]
			w.minds.Prefetch(bodies.Slot(first), bodies.Slot(first+len(batch)))
			for i := range batch {
				e, b := &batch[i], w.bodies.At(bodies.Slot(first+i))
				if w.view(b, e, &rooms[i]); b.Player {
					continue
				}
				e.Mind.Behaviour = slices.Index(behaviours, w.minds.Of(b.Slot).Behaviour)
				if unsaved != nil && e.Mind.Unsaved != "" {
					unsaved.add(e)
				}
			}
			if !yield(batch) {
				return
			}
		}
	}}
}

// gather returns each part's state, but for the bodies. It shares lists with the world, so it is good until the next change.
func (w *World) gather(behaviours []*minds.Behaviour) *save.World {
	state := &save.World{
		Revision: Revision, Level: w.level.digest[:], Rules: w.level.rulesDigest(), Game: &w.game,
		Seed: w.seed, Rate: w.clock.Rate, Tick: w.clock.Tick, LastID: w.bodies.LastID, WidestPlayer: w.senses.WidestPlayer(),
		Doors: w.space.Doors(), Outbox: w.mail.Outbox(), Noises: w.mail.Noises(), Markers: w.markers.Edits(), PlayerSearches: w.motion.PlayerSearches(),
		LastAction: w.actions.LastID, Facts: w.facts.Of(facts.World), Claims: w.markers.Claims(),
	}
	for _, b := range behaviours {
		state.Behaviours = append(state.Behaviours, save.Behaviour{
			Origin: originOf(b.Name, b.Manifest), Standing: b.Standing, Searches: w.motion.Searches(b.Name),
		})
	}
	for _, life := range w.shelf.All() {
		state.Sleepers = append(state.Sleepers, *life)
	}
	return state
}

// export is the reverse of enter.
func (w *World) export(b *bodies.Body) (e save.Entity) {
	w.view(b, &e, new(exportRoom))
	if e.Agent.Leap != nil { // a life that is shelved must not go on leaping with the body
		e.Agent.Leap = new(*e.Agent.Leap)
	}
	_ = e.Agent.RestoreManners(nil) // nor may it share those, and this cannot fail
	return e
}

// exportRoom holds the parts of an entity that are not the world's own.
type exportRoom struct {
	mind                   save.Mind
	manners, route, memory []byte
}

// view fills in an entity that is good until the world changes or the room is used again.
func (w *World) view(b *bodies.Body, e *save.Entity, room *exportRoom) {
	*e = save.Entity{} // and field by field, since a literal this large is built aside and copied
	e.ID, e.Name = b.ID, b.Name
	e.Traits = b.Traits
	e.Agent = *w.bodies.Agent(b.Slot)
	e.Orders = *w.motion.Orders(b.Slot)
	e.Pace, e.Airborne, e.Headroom = w.motion.Pace(b.Slot), w.bodies.Airborne(b.Slot), save.HeadroomOf(*w.space.Walker(b.Slot))
	e.Footprint, e.Script, e.Facts = w.space.Footprint(b.Slot), w.players.Script(b.Slot), w.facts.Of(b.Slot)
	room.manners = e.Agent.SaveManners(room.manners[:0])
	e.Manners = room.manners
	if e.Gait.HasRoute() {
		room.route = e.Agent.SaveRoute(room.route[:0])
		e.Route = room.route
	}
	if b.Player {
		return
	}
	mind := w.minds.Of(b.Slot)
	e.Keyring = w.space.Walker(b.Slot).Keyring()
	e.Senses = *w.senses.Of(b.Slot)
	e.Box = *w.mail.Box(b.Slot)
	e.Acting, e.FactWatches = w.actions.Export(b.Slot), w.facts.Watches(b.Slot)
	e.Signals, e.Placing = w.mail.Signals(b.Slot), w.motion.Placing(b.Slot)
	memory, unsaved := mind.Memory(room.memory[:0])
	if len(memory) > cap(room.memory) { // the result itself is not kept, since a native plugin may give its own bytes
		room.memory = make([]byte, 0, 2*len(memory))
	}
	m := &room.mind
	e.Mind, m.State, m.Given, m.Withheld, m.Memory, m.Unsaved = m, mind.StateName(), mind.Given, mind.Withheld(), memory, ""
	m.Progress = mind.Progress
	m.Self = mind.Self
	if unsaved != nil {
		e.Mind.Unsaved = printableLine(unsaved.Error())
	}
}
