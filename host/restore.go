package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/save"
)

// ErrOtherLevel is why [Restore] refuses a save that [RestoreOptions.AnyLevel] would accept.
var ErrOtherLevel = errors.New("the save was made on another level")

// RestoreOptions holds the options of [Restore].
type RestoreOptions struct {
	// AnyLevel accepts a save that was made on other terrain, as after a game's
	// patch. Bodies are pushed clear of walls, and routes are planned again.
	AnyLevel bool
}

// Restore makes a world from a save. The config gives the level, markers, cues, limits
// and behaviours. NPCs, players, doors, the seed and the tick rate come from the save,
// and the config adds only those that it has gained since.
//
// The new world goes on exactly as the saved one would have. NPCs whose plugin has
// changed are carried over as by a [Reload], and those whose plugin is absent sleep
// until it is back. The first Step has an [EventNotice] for each such change.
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
	r := restoration{world: w, state: state, config: config, missing: map[string]error{}, regrouped: map[string]bool{}}
	r.otherLevel = !w.level.made(state)
	r.replan = r.otherLevel || state.Revision != Revision
	if r.otherLevel && !options.AnyLevel && !slices.ContainsFunc(config.EarlierLevels, func(l *Level) bool { return l != nil && l.made(state) }) {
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
	world  *World
	state  *save.World
	config Config
	// replan means that routes and searches belong to another revision or level.
	replan, otherLevel bool
	// missing holds, for each behaviour that did not start, why not.
	missing map[string]error
	// regrouped holds the behaviours that have lost an NPC, and so cannot take up their searches.
	regrouped map[string]bool
	// described finds the config's NPCs by folded name, trusted holds their behaviours, and
	// roles those that they had before. Each is made when first needed.
	described map[string]*NPC
	roles     map[string]string
	trusted   map[string]bool
	// arrivals is everyone who is to enter the world.
	arrivals []arrival
}

type arrival struct {
	entity *save.Entity
	// The rest is for an NPC.
	behaviour *minds.Behaviour
	inheritance
	slept bool
	body  *bodies.Body
}

func (r *restoration) run() error {
	w := r.world
	r.reportMods()
	w.bodies.LastID, w.actions.LastID = r.state.LastID, r.state.LastAction
	w.facts.PutAll(facts.World, r.state.Facts)
	w.senses.AllowForPlayer(r.state.WidestPlayer)
	for _, door := range r.state.Doors {
		if doorOf(door).Validate() != nil || w.space.HasDoor(door.ID) || w.space.AddDoor(r.withLock(door)) != nil {
			return save.Damaged(fmt.Errorf("the door %q is out of range", door.ID))
		}
	}
	for _, message := range r.state.Outbox {
		w.mail.Send(message)
	}
	if err := r.restoreMarkers(); err != nil {
		return save.Damaged(err)
	}
	for _, noise := range r.state.Noises {
		w.mail.Noise(noise.Name, noise.At, noise.Distance)
	}
	r.startBehaviours()
	r.gather()
	if err := r.enterAll(); err != nil {
		return save.Damaged(err)
	}
	r.restoreClaims()
	w.space.TakeClosures(nil) // bodies made way before the save
	if err := r.takeUpRoutes(); err != nil {
		return save.Damaged(err)
	}
	for i := range r.arrivals {
		switch a := &r.arrivals[i]; {
		case a.slept:
			w.awaken(a.body, a.inheritance)
		case a.behaviour == nil:
		case a.isUnchanged():
			w.trace.logs(a.body, a.notes)
		default:
			w.adopt(a.body, a.inheritance)
		}
	}
	r.addWhatIsNew()
	r.addNewFacts()
	r.carryRoles()
	w.game.Pack()
	w.makeWay()
	w.space.PrepareViews()
	return nil
}

func (r *restoration) startBehaviours() {
	w := r.world
	for _, saved := range r.state.Behaviours {
		code, err := w.start(saved.Name, r.finder(saved.Name))
		if err != nil {
			r.missing[saved.Name] = err
			continue
		}
		behaviour := w.minds.Add(saved.Name, code)
		if code.Manifest.Digest == saved.Digest {
			behaviour.Standing = saved.Standing
		} else {
			w.trace.printed(saved.Name, code.Printed)
			w.trace.reloaded(saved.Name)
		}
	}
}

// gather works out who enters the world and who sleeps.
func (r *restoration) gather() {
	w := r.world
	for _, life := range r.state.Sleepers {
		w.shelve(life, life.Sleep)
	}
	sleepers := w.shelf.All()
	var stay []sleeper
	taken := map[string]bool{}
	for i := range r.state.Entities {
		e := &r.state.Entities[i]
		if len(sleepers) > 0 {
			taken[diag.Fold(e.Name)] = true
		}
		if e.Mind == nil {
			r.arrivals = append(r.arrivals, arrival{entity: e})
			continue
		}
		life := &save.Life{Entity: *e, Origin: r.state.Behaviours[e.Mind.Behaviour].Origin, Since: r.state.Tick}
		a, err := r.arrive(life)
		if err != nil || a.behaviour.Name != life.Origin.Name {
			r.regrouped[life.Origin.Name] = true
		}
		if err != nil {
			w.shelve(*life, save.Absent)
			stay = append(stay, sleeper{life, err})
			continue
		}
		r.arrivals = append(r.arrivals, a)
	}
	for _, life := range sleepers {
		if life.Sleep != save.Absent || taken[diag.Fold(life.Name)] {
			continue
		}
		a, err := r.arrive(life)
		if err != nil {
			stay = append(stay, sleeper{life, err})
			continue
		}
		w.shelf.Take(life, r.state.Tick)
		a.slept, taken[diag.Fold(life.Name)] = true, true
		r.arrivals = append(r.arrivals, a)
	}
	slices.SortStableFunc(r.arrivals, func(a, b arrival) int { return cmp.Compare(a.entity.ID, b.entity.ID) })
	r.reportSleepers(stay)
}

// arrive finds the code for a life. That is its own behaviour, unless the config has changed
// to give the NPC another, and its own is absent or it has lived under that one before.
func (r *restoration) arrive(life *save.Life) (arrival, error) {
	h := heir{name: life.Name, behaviour: life.Origin.Name, given: life.Mind.Given, withheld: life.Mind.Withheld, current: life}
	behaviour, err := r.behaviour(h.behaviour)
	if others := r.world.shelf.Of(life.Name); err != nil || len(others) > 0 {
		n := r.description(life.Name)
		isRecast := n != nil && n.Behaviour != h.behaviour && n.Behaviour != r.savedRole(life.Name)
		if isRecast && (err != nil || slices.ContainsFunc(others, func(l *save.Life) bool { return l.Origin.Name == n.Behaviour })) {
			if other, otherErr := r.behaviour(n.Behaviour); otherErr == nil {
				behaviour, err = other, nil
				h.behaviour, h.given, h.withheld = n.Behaviour, n.Params, abi.Value{}
			}
		}
	}
	if err != nil {
		return arrival{}, err
	}
	h.code = behaviour.Code
	in, err := r.world.inherit(h)
	return arrival{entity: &life.Entity, behaviour: behaviour, inheritance: in}, err
}

func (r *restoration) behaviour(name string) (*minds.Behaviour, error) {
	if err := r.missing[name]; err != nil {
		return nil, err
	}
	behaviour, err := r.world.behaviour(name, r.finder(name))
	if err != nil {
		r.missing[name] = err
	}
	return behaviour, err
}

// finder trusts a behaviour's name only if the config has it too.
func (r *restoration) finder(behaviour string) finder {
	if r.trusted == nil {
		r.trusted = map[string]bool{}
		for i := range r.config.NPCs {
			r.trusted[r.config.NPCs[i].Behaviour] = true
		}
	}
	if r.trusted[behaviour] {
		return Library.Plugin
	}
	return pluginForSave
}

func (r *restoration) description(name string) *NPC {
	if r.described == nil {
		r.described = map[string]*NPC{}
		for i := range r.config.NPCs {
			r.described[diag.Fold(r.config.NPCs[i].Name)] = &r.config.NPCs[i]
		}
	}
	return r.described[diag.Fold(name)]
}

func (r *restoration) enterAll() error {
	w := r.world
	w.bodies.Reserve(len(r.arrivals))
	for i := range r.arrivals {
		a := &r.arrivals[i]
		e := a.entity
		if i > 0 && e.ID == r.arrivals[i-1].entity.ID {
			return fmt.Errorf("%q has another's id", e.Name)
		}
		if r.plansAgain(a) {
			e.Move.Planner = 0
		}
		err := w.space.CheckWalker(e.Walker())
		if r.replan && e.Gait == motion.Aside {
			e.Gait = motion.Turning
		}
		if err == nil && !r.replan {
			err = e.Agent.RestoreManners(e.Manners)
		}
		if err == nil && e.Gait.HasRoute() && !r.replan {
			err = e.Agent.RestoreRoute(e.Route)
		}
		switch {
		case err != nil:
			return err
		case a.behaviour == nil:
			a.body = w.enter(e, nil)
		default:
			a.body = w.enterLife(a.behaviour, a.inheritance)
		}
	}
	return nil
}

// isUnchanged reports whether an NPC can go on as if it had never been saved.
func (a *arrival) isUnchanged() bool {
	life, manifest := a.current, a.behaviour.Manifest
	leavesForNowhere := slices.ContainsFunc(life.Backlog, func(event abi.Event) bool {
		return event.Kind == abi.Exit && manifest.StateIndex(event.Name) < 0
	})
	return a.taken == life && life.Origin.Name == a.behaviour.Name && life.Origin.Digest == manifest.Digest &&
		life.Origin.MemoryVersion == max(manifest.MemoryVersion, 0) && sameParams(a.brain.Given, life.Mind.Given) &&
		manifest.StateIndex(life.Mind.State) >= 0 && !leavesForNowhere && !a.hasLostItsSequence()
}

// hasLostItsSequence is for one that could not be saved, or that another release saved in another form.
func (a *arrival) hasLostItsSequence() bool {
	brain, ok := a.brain.Brain.(abi.Sequencer)
	return ok && brain.Sequence(a.behaviour.Manifest.StateIndex(a.current.Mind.State)).Outdated
}

func (r *restoration) plansAgain(a *arrival) bool {
	return r.replan || a.current != nil && r.regrouped[a.current.Origin.Name]
}

// takeUpRoutes restores the saved searches, or asks for paths again.
func (r *restoration) takeUpRoutes() error {
	w := r.world
	if !r.replan {
		err := w.motion.RestorePlayerSearches(r.state.PlayerSearches)
		for _, saved := range r.state.Behaviours {
			if !r.regrouped[saved.Name] {
				err = firstError(err, w.motion.RestoreSearches(saved.Name, saved.Searches))
			}
		}
		if err != nil {
			return err
		}
	}
	for i := range r.arrivals {
		switch a, slot := &r.arrivals[i], r.arrivals[i].body.Slot; {
		case r.otherLevel && !w.bodies.Airborne(slot):
			w.space.Vacate(slot)
			w.motion.Relocate(slot, w.space.Standing(slot))
		case r.plansAgain(a):
			w.motion.Resume(slot)
		}
	}
	return nil
}
