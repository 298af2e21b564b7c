package host

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/navcore/crowd"
)

func (s *snapshot) entity(e *entity, behaviours []*behaviour) {
	w := s.world
	var agent crowd.Agent
	var p pulse
	if !s.Reading() {
		agent, p = w.agents[e.slot], w.pulses[e.slot]
	}
	codec.Uint(s.Codec, &e.id, w.lastID)
	s.Name(&e.name)
	s.traits(&e.traits)
	codec.Uint(s.Codec, &p.motion, gliding)
	s.Bool(&p.avoids, &p.airborne)
	s.agent(&agent, p.motion.hasRoute())
	s.move(e, p.motion, agent.Speed)
	if codec.Optional(s.Codec, &e.script) {
		s.script(e.script)
	}
	if codec.Optional(s.Codec, &e.mind) {
		if s.Reading() {
			e.house(e.mind)
		}
		s.mind(e, behaviours)
	}
	if !s.ok() {
		return
	}
	s.Require(e.id > 0 && (len(w.entities) == 0 || e.id > w.entities[len(w.entities)-1].id), "an id")
	s.Require(e.name != "" && w.byName[diag.Fold(e.name)] == nil, "a name")
	s.Require(e.isPlayer() && e.move.kind != followMove && !p.avoids || !e.isPlayer() && e.script == nil, "a player")
	if s.ok() {
		w.enrol(e, agent, p)
		w.joinGroups(e)
		if !e.isPlayer() && e.footprint != nil {
			w.block(*e.footprint, false)
		}
	}
}

func (s *snapshot) traits(t *traits) {
	for _, length := range []*float64{&t.sightRange, &t.eyeHeight, &t.bodyHeight} {
		s.Float(length, 0, geom.MaxCoordinate)
	}
	s.Float(&t.fov, 0, 360)
	s.printable(&t.squad)
	s.Name(&t.mood)
	for _, tags := range []*[]string{&t.tags, &t.notices} {
		if codec.List(s.Codec, tags, maxTags, s.printable); s.Reading() {
			*tags = foldAll(*tags)
		}
	}
}

func (s *snapshot) agent(a *crowd.Agent, hasRoute bool) {
	s.Point(&a.Position, &a.Velocity)
	s.Float(&a.Facing, 0, 360)
	s.Float(&a.Radius, 0, maxRadius)
	s.Float(&a.Speed, 0, maxSpeed)
	s.Float(&a.TurnRate, 1, codec.Far)
	s.Float(&a.ArriveRadius, 0, geom.MaxCoordinate)
	if !hasRoute {
		return
	}
	// A route belongs to one revision's way of walking. Another plans it again.
	route := a.SaveRoute(s.memory[:0])
	if s.Bytes(&route); s.ok() && !s.replan {
		s.Check(a.RestoreRoute(route))
	}
}

func (s *snapshot) move(e *entity, now motion, speed float64) {
	m, t := &e.move, &e.turn
	codec.Uint(s.Codec, &m.kind, glideMove)
	switch m.kind {
	case noMove:
		s.Require(now == resting || now == turning, "a motion")
	case walkMove, followMove:
		s.Point(&m.goal, &m.detourAt)
		s.Bool(&m.short)
		codec.Uint(s.Codec, &m.detours, math.MaxInt32)
		codec.Uint(s.Codec, &m.target, math.MaxUint32)
		codec.Uint(s.Codec, &m.refresh, maxTick)
		fits := now == walking && m.kind == walkMove || (now == following || now == trailing) && m.kind == followMove
		s.Require(speed > 0 && (now == resting || fits), "a motion")
	case glideMove:
		s.Point(&m.goal, &m.from)
		codec.Uint(s.Codec, &m.ticks, maxTick)
		codec.Uint(s.Codec, &m.elapsed, m.ticks)
		s.Bool(&m.ease)
		s.Require(m.ticks > 0 && (now == resting || now == gliding), "a glide")
	}

	if codec.Uint(s.Codec, &t.kind, byAngle); t.kind != noTurn {
		s.Float(&t.degrees, -codec.Far, codec.Far)
		codec.Uint(s.Codec, &t.ticks, maxTick)
		s.Require(t.kind == toFacing || t.ticks > 0, "a turn")
	}
	if s.Bool(&e.outcome.pending); e.outcome.pending {
		codec.Uint(s.Codec, &e.outcome.kind, abi.Blocked)
		codec.Uint(s.Codec, &e.outcome.reason, abi.ReasonNearest)
		s.Require(e.outcome.kind >= abi.Arrived, "an arrival")
	}
}

func (s *snapshot) script(sc *script) {
	codec.List(s.Codec, &sc.actions, maxActions, func(a *Action) {
		s.Float(&a.Wait, 0, maxSeconds)
		s.Float(&a.Speed, 0, maxSpeed)
		s.Bool(&a.Interact)
		for _, point := range []**geom.Vec3{&a.MoveTo, &a.Teleport} {
			if codec.Optional(s.Codec, point) {
				s.Point(*point)
			}
		}
	})
	s.Bool(&sc.loop)
	codec.Uint(s.Codec, &sc.next, len(sc.actions))
	codec.Uint(s.Codec, &sc.resume, maxTick)
}

func (s *snapshot) mind(e *entity, behaviours []*behaviour) {
	var state string
	var behaviourIndex int
	memory := s.memory[:0]
	if !s.Reading() {
		var err error
		state, behaviourIndex = e.stateName(), slices.Index(behaviours, e.behaviour)
		// A parked NPC's failed call may have left anything there, and must not stop a save.
		if memory, err = e.brain.Memory(memory); !e.parked {
			s.refuse(about("npc", e.name, err))
		}
		s.memory = memory
	}
	codec.Uint(s.Codec, &behaviourIndex, len(behaviours))
	s.params(&e.given)
	s.Bytes(&memory)
	s.Point(&e.home)
	s.Float(&e.homeFacing, 0, 360)
	codec.Uint(s.Codec, &e.random, math.MaxUint64)
	s.Name(&state, &e.previous)
	s.Bool(&e.entered, &e.parked, &e.solid)
	s.printable(&e.prompt)
	if codec.Optional(s.Codec, &e.footprint) {
		s.Point(&e.footprint.From, &e.footprint.To)
	}
	codec.List(s.Codec, &e.backlog, math.MaxInt32, s.event)
	codec.List(s.Codec, &e.percepts, MaxEntities, s.percept)
	codec.List(s.Codec, &e.timers, math.MaxInt32, s.timer)
	codec.List(s.Codec, &e.watches, maxWatches, s.watch)
	if s.Require(behaviourIndex < len(behaviours), "a behaviour"); s.ok() {
		e.behaviour = behaviours[behaviourIndex]
		s.revive(e, state, memory)
	}
}

// revive gives a restored NPC its brain.
func (s *snapshot) revive(e *entity, state string, memory []byte) {
	b := e.behaviour
	if err := s.missing[b]; err != nil {
		s.refuse(err)
		return
	}
	g, err := s.world.newGraft(&b.code, e.given, slices.Clone(memory))
	if err != nil {
		s.refuse(about("npc", e.name, err))
		return
	}
	e.brain, e.params, e.state = g.brain, g.params, b.manifest.StateIndex(state)
	_, changed := s.changed[b]
	leavesForNowhere := slices.ContainsFunc(e.backlog, func(event abi.Event) bool {
		return event.Kind == abi.Exit && b.manifest.StateIndex(event.Name) < 0
	})
	if changed || e.state < 0 || leavesForNowhere || len(g.losses) > 0 {
		e.state = max(e.state, 0)
		s.grafts = append(s.grafts, pendingGraft{e, g, state})
	}
}

// params codes a table field by field, because only each field's size is limited.
func (s *snapshot) params(given *abi.Value) {
	fields := maps.Collect(given.Fields())
	names := slices.Sorted(maps.Keys(fields))
	codec.List(s.Codec, &names, abi.MaxParams, func(name *string) {
		s.Name(name)
		value := fields[*name]
		s.Value(&value)
		fields[*name] = value
	})
	if s.Reading() && len(fields) > 0 {
		*given = abi.Table(fields)
	}
}

func (s *snapshot) event(event *abi.Event) {
	codec.Uint(s.Codec, &event.Kind, abi.Reloaded)
	codec.Uint(s.Codec, &event.Reason, abi.ReasonNearest)
	codec.Uint(s.Codec, &event.Entity.ID, math.MaxUint32)
	s.Name(&event.Name, &event.Entity.Name)
	s.Point(&event.At, &event.Entity.Position)
	s.Float(&event.Entity.Distance, 0, codec.Far)
	s.Bool(&event.Entity.Player, &event.Entity.Seen)
	s.Float(&event.Number, -math.MaxFloat64, math.MaxFloat64)
	s.Value(&event.Data)
}

func (s *snapshot) percept(p *percept) {
	codec.Uint(s.Codec, &p.id, math.MaxUint32)
	codec.Uint(s.Codec, &p.inside, math.MaxUint32)
	s.Bool(&p.player, &p.seen, &p.touching)
	s.Name(&p.name)
	s.Point(&p.at)
}

func (s *snapshot) timer(t *timer) {
	s.Name(&t.name)
	codec.Uint(s.Codec, &t.due, maxTick)
	codec.Uint(s.Codec, &t.period, maxTick)
	s.Bool(&t.outlive)
}

func (s *snapshot) watch(w *watch) {
	s.Name(&w.name)
	s.printable(&w.Tag)
	codec.Uint(s.Codec, &w.bit, math.MaxUint32)
	s.Require(bits.OnesCount32(w.bit) == 1, "a watch")
	s.Float(&w.Radius, 0, geom.MaxCoordinate)
	s.Float(&w.Release, w.Radius, geom.MaxCoordinate)
	s.Point(&w.At)
	s.Bool(&w.Fixed, &w.NeedsSight, &w.NeedsLine, &w.Outlive)
}
