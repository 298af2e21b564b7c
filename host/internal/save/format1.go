package save

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/scripts"
	"github.com/npchost/npchost/host/internal/senses"
	"github.com/npchost/npchost/host/internal/space"
)

// format1 walks a world in the order of the first save format, which has no tags.
type format1 struct {
	*codec.Codec
	// hashing leaves out what does not change how the world goes on.
	hashing bool
}

func (s *format1) world(w *World) {
	s.Bytes(&w.Level)
	codec.Uint(s.Codec, &w.Seed, math.MaxUint64)
	codec.Uint(s.Codec, &w.Rate, MaxTickRate)
	codec.Uint(s.Codec, &w.Tick, clock.MaxTick)
	codec.Uint(s.Codec, &w.LastID, math.MaxUint32)
	s.Float(&w.WidestPlayer, 0, MaxRadius)
	codec.List(s.Codec, &w.Doors, space.MaxDoors, s.door)
	codec.List(s.Codec, &w.Behaviours, MaxEntities, s.behaviour)
	codec.List(s.Codec, &w.Entities, MaxEntities, s.entity)
	codec.List(s.Codec, &w.Outbox, math.MaxInt32, s.message)
	s.searches(&w.PlayerSearches)
	for i := range w.Behaviours {
		s.searches(&w.Behaviours[i].Searches)
	}
}

func (s *format1) door(d *space.Door) {
	s.Name(&d.ID)
	s.Point(&d.From, &d.To)
	s.Bool(&d.Open, &d.Transparent, &d.Passable)
	s.Float(&d.Cover, 0, codec.Far)
}

func (s *format1) behaviour(b *Behaviour) {
	if !s.hashing {
		s.Text(&b.Name)
		s.Text(&b.Digest)
		codec.Uint(s.Codec, &b.MemoryVersion, math.MaxInt)
		s.Float(&b.Debt, 0, math.MaxFloat64)
		codec.List(s.Codec, &b.Accounts, MaxEntities, func(a *minds.Account) {
			s.Text(&a.Sender)
			s.Float(&a.Debt, 0, math.MaxFloat64)
		})
	}
	codec.Uint(s.Codec, &b.Faults, math.MaxInt32)
}

func (s *format1) message(m *mail.Message) {
	if !s.hashing {
		s.Text(&m.Plugin)
	}
	codec.Uint(s.Codec, &m.From, math.MaxUint32)
	s.Name(&m.FromName, &m.Name)
	s.Text(&m.To.Name)
	codec.Uint(s.Codec, &m.To.Kind, abi.ToTag)
	s.Point(&m.At)
	s.Bool(&m.IsNoise)
	s.Float(&m.Distance, 0, geom.MaxCoordinate)
	s.Value(&m.Data)
}

func (s *format1) searches(all *motion.Searches) {
	for i := range all {
		s.Bytes(&all[i])
	}
}

func (s *format1) entity(e *Entity) {
	codec.Uint(s.Codec, &e.ID, math.MaxUint32)
	s.Name(&e.Name)
	for _, length := range []*float64{&e.Senses.Gaze.Range, &e.Senses.Gaze.EyeHeight, &e.Height} {
		s.Float(length, 0, geom.MaxCoordinate)
	}
	s.Float(&e.Senses.Gaze.FOV, 0, 360)
	s.printable(&e.Squad)
	s.Name(&e.Mood)
	for _, tags := range []*[]string{&e.Tags, &e.Senses.Notices} {
		codec.List(s.Codec, tags, MaxTags, s.printable)
	}
	codec.Uint(s.Codec, &e.Gait, motion.Gliding)
	s.Bool(&e.Avoids, &e.Airborne)
	a := &e.Agent
	s.Point(&a.Position, &a.Velocity)
	s.Float(&a.Facing, 0, 360)
	s.Float(&a.Radius, 0, MaxRadius)
	s.Float(&a.Speed, 0, MaxSpeed)
	s.Float(&a.TurnRate, 1, codec.Far)
	s.Float(&a.ArriveRadius, 0, geom.MaxCoordinate)
	if e.Gait.HasRoute() {
		s.Bytes(&e.Route)
	}
	s.orders(&e.Orders)
	if codec.Optional(s.Codec, &e.Script) {
		s.script(e.Script)
	}
	if codec.Optional(s.Codec, &e.Mind) {
		s.mind(e)
	}
}

func (s *format1) orders(o *motion.Orders) {
	m, t := &o.Move, &o.Turn
	codec.Uint(s.Codec, &m.Kind, motion.Glide)
	switch m.Kind {
	case motion.Walk, motion.Follow:
		s.Point(&m.Goal, &m.DetourAt)
		s.Bool(&m.Short)
		codec.Uint(s.Codec, &m.Detours, math.MaxInt32)
		codec.Uint(s.Codec, &m.Target, math.MaxUint32)
		codec.Uint(s.Codec, &m.Refresh, clock.MaxTick)
	case motion.Glide:
		s.Point(&m.Goal, &m.From)
		codec.Uint(s.Codec, &m.Ticks, clock.MaxTick)
		codec.Uint(s.Codec, &m.Elapsed, m.Ticks)
		s.Bool(&m.Ease)
	}
	codec.Uint(s.Codec, &t.Kind, motion.ByAngle)
	if t.Kind != motion.NoTurn {
		s.Float(&t.Degrees, -codec.Far, codec.Far)
		codec.Uint(s.Codec, &t.Ticks, clock.MaxTick)
	}
	s.Bool(&o.Ending.Pending)
	if o.Ending.Pending {
		codec.Uint(s.Codec, &o.Ending.Kind, abi.Blocked)
		codec.Uint(s.Codec, &o.Ending.Reason, abi.ReasonNearest)
	}
}

func (s *format1) mind(e *Entity) {
	m := e.Mind
	codec.Uint(s.Codec, &m.Behaviour, MaxEntities)
	s.params(&m.Given)
	s.Bytes(&m.Memory)
	s.Point(&m.Home)
	s.Float(&m.HomeFacing, 0, 360)
	codec.Uint(s.Codec, &m.Random, math.MaxUint64)
	s.Name(&m.State, &m.Previous)
	s.Bool(&m.Entered, &m.Parked, &e.Solid)
	s.printable(&m.Prompt)
	if codec.Optional(s.Codec, &e.Footprint) {
		s.Point(&e.Footprint.From, &e.Footprint.To)
	}
	codec.List(s.Codec, &e.Backlog, math.MaxInt32, s.event)
	codec.List(s.Codec, &e.Senses.Percepts, MaxEntities, s.percept)
	codec.List(s.Codec, &e.Timers, math.MaxInt32, s.timer)
	codec.List(s.Codec, &e.Senses.Watches, senses.MaxWatches, s.watch)
}

// params codes a table field by field, because only each field's size is limited.
func (s *format1) params(given *abi.Value) {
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

func (s *format1) script(sc *scripts.Script) {
	codec.List(s.Codec, &sc.Actions, scripts.MaxActions, func(a *scripts.Action) {
		s.Float(&a.Wait, 0, motion.MaxSeconds)
		s.Float(&a.Speed, 0, MaxSpeed)
		s.Bool(&a.Interact)
		for _, point := range []**geom.Vec3{&a.MoveTo, &a.Teleport} {
			if codec.Optional(s.Codec, point) {
				s.Point(*point)
			}
		}
	})
	s.Bool(&sc.Loop)
	codec.Uint(s.Codec, &sc.Next, len(sc.Actions))
	codec.Uint(s.Codec, &sc.Resume, clock.MaxTick)
}

func (s *format1) event(event *abi.Event) {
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

func (s *format1) percept(p *senses.Percept) {
	codec.Uint(s.Codec, &p.ID, math.MaxUint32)
	codec.Uint(s.Codec, &p.Inside, math.MaxUint32)
	s.Bool(&p.Player, &p.Seen, &p.Touching)
	s.Name(&p.Name)
	s.Point(&p.At)
}

func (s *format1) timer(t *mail.Timer) {
	s.Name(&t.Name)
	codec.Uint(s.Codec, &t.Due, clock.MaxTick)
	codec.Uint(s.Codec, &t.Period, clock.MaxTick)
	s.Bool(&t.Outlive)
}

func (s *format1) watch(w *senses.Watch) {
	s.Name(&w.Name)
	s.printable(&w.Tag)
	codec.Uint(s.Codec, &w.Bit, math.MaxUint32)
	s.Require(bits.OnesCount32(w.Bit) == 1, "a watch")
	s.Float(&w.Radius, 0, geom.MaxCoordinate)
	s.Float(&w.Release, w.Radius, geom.MaxCoordinate)
	s.Point(&w.At)
	s.Bool(&w.Fixed, &w.NeedsSight, &w.NeedsLine, &w.Outlive)
}

// printable codes text that reaches a terminal.
func (s *format1) printable(text *string) {
	s.Text(text)
	if s.Reading() {
		*text = diag.Printable(*text)
	}
}
