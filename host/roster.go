package host

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

// roster lists who is in the world.
type roster struct {
	entities []*entity // by id; an entity's slot is its index
	lastID   abi.EntityID
	byID     map[abi.EntityID]*entity
	byName   map[string]*entity
	// groups lists the NPCs of each squad and tag, by id.
	groups       map[abi.Address][]*entity
	widestPlayer float64
	hasRemoved   bool
}

func newRoster() roster {
	return roster{byID: map[abi.EntityID]*entity{}, byName: map[string]*entity{}, groups: map[abi.Address][]*entity{}}
}

const (
	defaultSightRange = 10
	defaultRadius     = 0.35
	defaultTurnRate   = 360
	defaultBodyHeight = 1
)

func orDefault[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

func foldAll(ids []string) []string {
	var folded []string
	for _, id := range ids {
		folded = append(folded, diag.Fold(id))
	}
	slices.Sort(folded)
	return slices.Compact(folded)
}

func (w *World) reserve(count int) {
	count = min(count, MaxEntities)
	w.entities, w.agents, w.pulses = slices.Grow(w.entities, count), slices.Grow(w.agents, count), slices.Grow(w.pulses, count)
}

func (w *World) find(name string) (*entity, error) {
	if e := w.byName[diag.Fold(name)]; e != nil {
		return e, nil
	}
	// A game may send the same wrong name on every tick, so the search is bounded.
	var names []string
	for _, e := range w.entities[:min(len(w.entities), 256)] {
		if !e.removed {
			names = append(names, e.name)
		}
	}
	return nil, fmt.Errorf("nobody is called %.128q%s", name, diag.DidYouMean(name, names))
}

func (w *World) findNPC(name string) (*entity, error) {
	e, err := w.find(name)
	if err == nil && e.isPlayer() {
		return nil, fmt.Errorf("%q is a player, not an NPC", name)
	}
	return e, err
}

func (w *World) findPlayer(name string) (*entity, error) {
	e, err := w.find(name)
	if err == nil && !e.isPlayer() {
		return nil, fmt.Errorf("%q is an NPC, not a player", name)
	}
	return e, err
}

func (w *World) checkRoomFor(name string) error {
	if w.byName[diag.Fold(name)] != nil {
		return &FieldError{"name", "it is taken"}
	}
	if len(w.entities) >= MaxEntities || w.lastID == math.MaxUint32 {
		return fmt.Errorf("the world is full: the limit is %d NPCs and players", MaxEntities)
	}
	return nil
}

func (n NPC) apply(w *World) error {
	if err := firstError(n.Validate(), w.checkRoomFor(n.Name)); err != nil {
		return about("npc", n.Name, err)
	}
	m, err := w.newMind(n)
	if err != nil {
		return about("npc", n.Name, err)
	}
	m.home, m.homeFacing, m.random = n.At, geom.WrapDegrees(n.Facing), geom.NewRand(w.seed, diag.Fold(n.Name))
	if !n.Airborne {
		m.home = w.onGround(n.At)
	}
	e := w.spawn((&entity{name: n.Name}).house(m), m.home, n.Facing)
	w.pulses[e.slot].airborne = n.Airborne
	w.describe(e, n)
	w.parkIfOff(e)
	return nil
}

// describe gives an NPC the senses, size and groups of a description.
func (w *World) describe(e *entity, n NPC) {
	squad, tags := diag.Fold(n.Squad), foldAll(n.Tags)
	// Leaving and joining shift a whole group, so they are only for a change.
	regroups := squad != e.traits.squad || !slices.Equal(tags, e.traits.tags)
	if regroups {
		w.leaveGroups(e)
	}
	e.traits = traits{
		gaze:       gaze{orDefault(n.SightRange, defaultSightRange), orDefault(n.FOV, 60), orDefault(n.EyeHeight, 1.5)},
		bodyHeight: orDefault(n.BodyHeight, defaultBodyHeight),
		squad:      squad,
		mood:       n.Mood,
		tags:       tags,
		notices:    foldAll(n.Notices),
	}
	agent := w.agent(e)
	agent.Radius, agent.TurnRate = orDefault(n.Radius, defaultRadius), orDefault(n.TurnRate, defaultTurnRate)
	w.pulses[e.slot].avoids = orDefault(n.Avoid, true)
	if regroups {
		w.joinGroups(e)
	}
	w.refreshPulse(e)
	w.targets.stale, w.neighbours.stale = true, true
}

func (p Player) apply(w *World) error {
	if err := firstError(p.Validate(), w.checkRoomFor(p.Name)); err != nil {
		return about("player", p.Name, err)
	}
	e := &entity{name: p.Name, traits: traits{bodyHeight: orDefault(p.BodyHeight, defaultBodyHeight), tags: foldAll(p.Tags)}}
	if len(p.Script) > 0 {
		e.script = newScript(p.Script, p.Loop)
	}
	agent := w.agent(w.spawn(e, w.onGround(p.At), p.Facing))
	agent.Radius, agent.TurnRate = orDefault(p.Radius, defaultRadius), 2*defaultTurnRate
	w.allowForPlayer(agent.Radius)
	return nil
}

// allowForPlayer makes every NPC sense far enough to feel a body of this radius.
func (w *World) allowForPlayer(radius float64) {
	if radius > w.widestPlayer {
		w.widestPlayer = radius
		for _, e := range w.entities {
			w.refreshPulse(e)
		}
	}
}

func (w *World) spawn(e *entity, at geom.Vec3, facing float64) *entity {
	w.lastID++
	e.id = w.lastID
	w.enrol(e, crowd.Agent{Position: at, Facing: geom.WrapDegrees(facing)}, pulse{reach: -1, wake: never})
	w.record(EventSpawn, e).At = at
	return e
}

// enrol adds an entity whose id is above all others.
func (w *World) enrol(e *entity, agent crowd.Agent, p pulse) {
	// Two bodies that block each other give up at different times, so one gets through.
	agent.Patience = 1.5 + float64(0.125*float64(e.id%4))
	e.slot = int32(len(w.entities))
	w.entities, w.agents, w.pulses = append(w.entities, e), append(w.agents, agent), append(w.pulses, p)
	w.byID[e.id], w.byName[diag.Fold(e.name)] = e, e
	if e.script != nil {
		w.scripted = append(w.scripted, e)
	}
	if !e.isPlayer() {
		e.behaviour.count++
	}
	w.targets.stale, w.neighbours.stale = true, true
}

func (e *entity) addresses() []abi.Address {
	var addresses []abi.Address
	if e.isPlayer() {
		return nil
	}
	if e.traits.squad != "" {
		addresses = append(addresses, abi.Address{Kind: abi.ToSquad, Name: e.traits.squad})
	}
	for _, tag := range e.traits.tags {
		addresses = append(addresses, abi.Address{Kind: abi.ToTag, Name: tag})
	}
	return addresses
}

func placeAmong(group []*entity, e *entity) int {
	place, _ := slices.BinarySearchFunc(group, e, func(a, b *entity) int { return cmp.Compare(a.id, b.id) })
	return place
}

func (w *World) joinGroups(e *entity) {
	for _, address := range e.addresses() {
		group := w.groups[address]
		w.groups[address] = slices.Insert(group, placeAmong(group, e), e)
	}
}

func (w *World) leaveGroups(e *entity) {
	for _, address := range e.addresses() {
		group := w.groups[address]
		place := placeAmong(group, e)
		if w.groups[address] = slices.Delete(group, place, place+1); len(group) == 1 {
			delete(w.groups, address)
		}
	}
}

func (r Remove) apply(w *World) error {
	e, err := w.find(r.Name)
	if err != nil {
		return err
	}
	w.stop(e)
	w.leaveGroups(e)
	if !e.isPlayer() {
		w.releaseFootprint(e)
		e.brain.Release()
		e.behaviour.count--
	}
	delete(w.byID, e.id)
	delete(w.byName, diag.Fold(e.name))
	e.script, e.removed, w.hasRemoved = nil, true, true
	w.record(EventRemove, e)
	return nil
}

// dropRemoved closes the gaps that this tick's removals left, all in one pass.
func (w *World) dropRemoved() {
	if !w.hasRemoved {
		return
	}
	kept := 0
	for slot, e := range w.entities {
		if !e.removed {
			e.slot = int32(kept)
			w.entities[kept], w.agents[kept], w.pulses[kept] = e, w.agents[slot], w.pulses[slot]
			kept++
		}
	}
	clear(w.entities[kept:])
	clear(w.agents[kept:])
	w.entities, w.agents, w.pulses = w.entities[:kept], w.agents[:kept], w.pulses[:kept]
	w.hasRemoved, w.targets.stale, w.neighbours.stale = false, true, true
}
