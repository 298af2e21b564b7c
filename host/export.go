package host

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/markers"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/host/internal/shelf"
)

// Export returns one NPC with all that it knows, for an [Import] into any world. It changes
// nothing, so send a [Remove] to take the NPC out. [World.Unsaved] names what it leaves out.
func (w *World) Export(name string) ([]byte, error) {
	if w.closed {
		return nil, errClosed
	}
	b, err := w.bodies.FindNPC(name)
	if err != nil {
		return nil, err
	}
	state := &save.World{
		Revision: Revision, Level: w.level.digest[:], Rules: w.level.rulesDigest(), Rate: w.clock.Rate, Tick: w.clock.Tick, LastID: w.bodies.LastID,
	}
	for _, life := range w.shelf.Of(name) {
		if life.Sleep == save.Shelved && w.shelf.Sleeper(name) == nil { // else they may be the sleeper's
			state.Sleepers = append(state.Sleepers, *life)
		}
	}
	life := w.lifeOf(b)
	life.Backlog = slices.Concat(life.Backlog, w.mail.Signals(b.Slot))
	state.Sleepers = append(state.Sleepers, shelf.AtRest(*life, save.Kept))
	if post := w.markers.Held(b.ID); post != nil {
		state.Claims = []markers.Claim{{Holder: b.ID, Post: post.ID}}
	}
	var unsaved unsavedParts
	if life.Mind.Unsaved != "" {
		unsaved.add(&life.Entity)
	}
	w.unsaved = unsaved.warning()
	return state.EncodeExport()
}

// Import adds an NPC that [World.Export] gave, with its behaviour, parameters, state, memory,
// timers and facts. It gets the event reloaded, and then loses all whom it perceived. On another
// level a walk that it had under way ends as blocked.
type Import struct {
	NPC []byte `json:"npc"`
	// At is where it stands, and its new home.
	At geom.Vec3 `json:"at"`
	// Name and Facing may be left out to keep its own.
	Name   string   `json:"name,omitzero"`
	Facing *float64 `json:"facing,omitzero"`
	// Airborne and NoHeight are as for an [NPC].
	Airborne bool `json:"airborne,omitzero"`
	NoHeight bool `json:"no_height,omitzero"`
}

func (i Import) apply(w *World) error {
	state, err := save.DecodeExport(slices.Clone(i.NPC)) // what it returns shares the bytes
	if err != nil {
		return err
	}
	last := len(state.Sleepers) - 1
	life := &state.Sleepers[last]
	i.Name = cmp.Or(i.Name, life.Name)
	to, err := i.destination(w, state, life)
	if err != nil {
		return about("npc", i.Name, err)
	}
	shelf.Transplant(life, to)
	behaviour, in, err := w.withCode(life.Origin.Name, pluginForSave, func(code *minds.Code) (inheritance, error) {
		return w.inherit(heir{i.Name, life.Origin.Name, code, life.Mind.Given, life.Mind.Withheld, life, nil})
	})
	if err != nil {
		return about("npc", i.Name, err)
	}

	b := w.enterLife(behaviour, in)
	life.ID = b.ID // it may go on the shelf
	for _, other := range state.Sleepers[:last] {
		shelf.Transplant(&other, to)
		other.ID = b.ID
		w.shelve(other, save.Shelved)
	}
	w.motion.Relocate(b.Slot, to.At)
	w.trace.add(EventSpawn, b).At = to.At
	if life.Mind.Prompt != "" {
		w.trace.add(EventPrompt, b).Text = life.Mind.Prompt
	}
	w.adopt(b, in)
	if len(state.Claims) > 0 && to.IsSameLevel && in.taken == life {
		w.claim(b, state.Claims[0].Post)
	}
	return nil
}

// destination checks that a world has room for a life.
func (i Import) destination(w *World, from *save.World, life *save.Life) (to shelf.Destination, err error) {
	err = firstError(checkName("name", i.Name), checkPoint("at", i.At), checkAngle("facing", orDefault(i.Facing, 0)))
	if err == nil {
		err = firstError(w.checkRoomFor(i.Name, life.Walker()), w.level.withHeight("at", &i.At, i.NoHeight))
	}
	if err == nil {
		i.At, err = w.startOf(i.At, i.Airborne, life.Walker(), anInput)
	}
	to = shelf.Destination{
		Name: i.Name, At: i.At, Facing: i.Facing, Airborne: i.Airborne, IsSameLevel: w.level.made(from),
		Tick: w.clock.InputTick() - 1, Rate: w.clock.Rate, FormerRate: from.Rate, Random: geom.NewRand(w.seed, diag.Fold(i.Name)),
	}
	return to, err
}
