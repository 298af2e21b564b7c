package host

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/host/internal/space"
)

// ErrOtherLevel is why [Restore] refuses a save that [RestoreOptions.AnyLevel] would accept.
var ErrOtherLevel = errors.New("the save was made on another level")

// RestoreOptions holds the options of [Restore].
type RestoreOptions struct {
	// AnyLevel accepts a save that was made on other terrain, as after a game's
	// patch. Bodies are pushed clear of walls, and routes are planned again.
	AnyLevel bool
}

// Restore makes a world from a save. The config gives the level, markers, cues,
// limits and behaviours. NPCs, players, doors, the seed and the tick rate come from
// the save, and the config's are not used.
//
// The new world goes on exactly as the saved one would have. NPCs whose plugin has
// changed since are carried over as by a [Reload].
func Restore(config Config, saved []byte, options RestoreOptions) (*World, error) {
	state, err := save.Decode(saved)
	if err != nil {
		return nil, err
	}
	config.Seed, config.TickRate = state.Seed, state.Rate
	w, err := newEmpty(config, state.Tick)
	if err != nil {
		return nil, err
	}
	r := restoration{World: w, state: state, otherLevel: !bytes.Equal(state.Level, w.level.digest[:])}
	r.replan = r.otherLevel || state.Revision != Revision
	if r.otherLevel && !options.AnyLevel {
		err = ErrOtherLevel
	} else {
		err = r.run()
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// restoration fills an empty world from a save.
type restoration struct {
	*World
	state *save.World
	// replan means that routes and searches belong to another revision or level.
	replan, otherLevel bool
	// missing holds, for each saved behaviour that did not start, why not.
	missing map[string]error
	// changed lists the NPCs to adopt their brains once the world is whole.
	changed []changedNPC
}

type changedNPC struct {
	body    *bodies.Body
	saved   *save.Mind
	carried minds.Carried
}

func (r *restoration) run() error {
	r.bodies.LastID = r.state.LastID
	r.senses.AllowForPlayer(r.state.WidestPlayer)
	for _, door := range r.state.Doors {
		if Door(door).Validate() != nil || r.space.HasDoor(door.ID) || r.space.AddDoor(door) != nil {
			return save.Damaged(fmt.Errorf("the door %q is out of range", door.ID))
		}
	}
	r.startBehaviours()
	r.bodies.Reserve(len(r.state.Entities))
	for i := range r.state.Entities {
		if err := r.entity(&r.state.Entities[i]); err != nil {
			return err
		}
	}
	for _, message := range r.state.Outbox {
		r.mail.Send(message)
	}
	r.space.TakeClosures(nil) // bodies made way before the save
	if err := r.routes(); err != nil {
		return save.Damaged(err)
	}
	for _, c := range r.changed {
		r.adopt(c.body, c.carried, c.saved.State, r.state.Behaviours[c.saved.Behaviour].MemoryVersion)
	}
	r.makeWay()
	return nil
}

func (r *restoration) startBehaviours() {
	r.missing = map[string]error{}
	for _, saved := range r.state.Behaviours {
		code, err := r.start(saved.Name)
		if err != nil {
			// Its last NPC may have gone before the save, and its file since.
			r.missing[saved.Name] = fmt.Errorf("the save needs the behaviour %.128q: %w", saved.Name, err)
			continue
		}
		behaviour := r.minds.Add(saved.Name, code)
		if code.Manifest.Digest == saved.Digest {
			behaviour.Standing = saved.Standing
		} else {
			r.trace.printed(saved.Name, code.Printed)
			r.trace.reloaded(saved.Name)
		}
	}
}

func (r *restoration) entity(e *save.Entity) error {
	if err := r.space.CheckWalker(space.NewWalker(e.Agent.Radius)); err != nil {
		return err
	}
	if e.Gait.HasRoute() && !r.replan {
		if err := e.Agent.RestoreRoute(e.Route); err != nil {
			return save.Damaged(err)
		}
	}
	if e.Mind == nil {
		r.enter(e, nil)
		return nil
	}
	saved := &r.state.Behaviours[e.Mind.Behaviour]
	if err := r.missing[saved.Name]; err != nil {
		return err
	}
	behaviour := r.minds.Behaviour(saved.Name)
	carried, err := r.minds.Carry(behaviour.Code, e.Mind.Given, slices.Clone(e.Mind.Memory))
	if err != nil {
		return about("npc", e.Name, err)
	}
	manifest := behaviour.Manifest
	state := manifest.StateIndex(e.Mind.State)
	b := r.enter(e, &minds.Mind{Behaviour: behaviour, Brain: carried.Brain, State: max(state, 0), Progress: e.Mind.Progress, Self: e.Mind.Self})
	leavesForNowhere := slices.ContainsFunc(e.Backlog, func(event abi.Event) bool {
		return event.Kind == abi.Exit && manifest.StateIndex(event.Name) < 0
	})
	if manifest.Digest != saved.Digest || state < 0 || leavesForNowhere || len(carried.Losses) > 0 {
		r.changed = append(r.changed, changedNPC{b, e.Mind, carried})
	}
	return nil
}

// routes takes up the saved searches, or asks for every path again.
func (r *restoration) routes() error {
	if !r.replan {
		err := r.motion.RestorePlayerSearches(r.state.PlayerSearches)
		for _, saved := range r.state.Behaviours {
			err = firstError(err, r.motion.RestoreSearches(saved.Name, saved.Searches))
		}
		return err
	}
	for b := range r.bodies.All() {
		if r.otherLevel && !r.bodies.Airborne(b.Slot) {
			r.space.Vacate(b.Slot)
			r.motion.Relocate(b.Slot, r.space.Standing(b.Slot))
		} else {
			r.motion.Resume(b.Slot)
		}
	}
	return nil
}
