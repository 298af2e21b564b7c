package save

import (
	"math"
	"math/bits"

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
	"github.com/npchost/npchost/navcore/crowd"
)

// walk reads or writes fields. Released saves hold the layouts in this file, so none may
// change: a new field goes in a new section.
type walk struct {
	*codec.Codec
	// hashing leaves out what does not change how the world goes on, such as a plugin's name.
	hashing bool
	// column is set by a section that is written one body at a time.
	column column
}

func (s *walk) header(w *World) {
	s.Bytes(&w.Level)
	codec.Uint(s.Codec, &w.Seed, math.MaxUint64)
	codec.Uint(s.Codec, &w.Rate, MaxTickRate)
	s.ticks(&w.Tick)
	codec.Uint(s.Codec, &w.LastID, math.MaxUint32)
	s.Float(&w.WidestPlayer, 0, MaxRadius)
}

func (s *walk) ticks(ticks ...*int) {
	for _, tick := range ticks {
		codec.Uint(s.Codec, tick, clock.MaxTick)
	}
}

func (s *walk) agent(a *crowd.Agent) {
	s.Point(&a.Position, &a.Velocity)
	s.Float(&a.Facing, 0, 360)
	s.Float(&a.Radius, 0, MaxRadius)
	s.Float(&a.Speed, 0, MaxSpeed)
	s.Float(&a.TurnRate, 1, codec.Far)
	s.Float(&a.ArriveRadius, 0, geom.MaxCoordinate)
}

func (s *walk) self(self *minds.Self) {
	s.Point(&self.Home)
	s.Float(&self.HomeFacing, 0, 360)
	codec.Uint(s.Codec, &self.Random, math.MaxUint64)
}

func (s *walk) footprint(area **geom.Rect) {
	if codec.Optional(s.Codec, area) {
		s.Point(&(*area).From, &(*area).To)
	}
}

func (s *walk) debts(standing *minds.Standing) {
	s.Float(&standing.Debt, 0, math.MaxFloat64)
	codec.List(s.Codec, &standing.Accounts, MaxEntities, func(a *minds.Account) {
		s.Text(&a.Sender)
		s.Float(&a.Debt, 0, math.MaxFloat64)
	})
}

func (s *walk) door(d *space.Door) {
	s.Name(&d.ID)
	s.Point(&d.From, &d.To)
	s.Bool(&d.Open, &d.Transparent, &d.Passable)
	s.Float(&d.Cover, 0, codec.Far)
}

func (s *walk) message(m *mail.Message) {
	if !s.hashing {
		s.Text(&m.Plugin)
	}
	codec.Uint(s.Codec, &m.From, math.MaxUint32)
	s.Name(&m.FromName, &m.Name)
	s.Text(&m.To.Name)
	codec.Uint(s.Codec, &m.To.Kind, abi.AddressKindCount-1)
	s.Point(&m.At)
	s.Bool(&m.IsNoise)
	s.Float(&m.Distance, 0, geom.MaxCoordinate)
	s.Value(&m.Data)
}

func (s *walk) searches(all *motion.Searches) {
	for i := range all {
		s.Bytes(&all[i])
	}
}

func (s *walk) orders(o *motion.Orders) {
	m, t := &o.Move, &o.Turn
	codec.Uint(s.Codec, &m.Kind, motion.Glide)
	switch m.Kind {
	case motion.Walk, motion.Follow:
		detourAt := m.Past().DetourAt
		if s.Point(&m.Goal, &detourAt); s.Reading() && detourAt != (geom.Vec3{}) {
			m.Amend().DetourAt = detourAt
		}
		s.Bool(&m.Short)
		codec.Uint(s.Codec, &m.Detours, math.MaxInt32)
		codec.Uint(s.Codec, &m.Target, math.MaxUint32)
		s.ticks(&m.Refresh)
	case motion.Glide:
		s.Point(&m.Goal, new(geom.Vec3)) // a glide goes on from where the body is, and needs no start
		s.ticks(&m.Ticks)
		codec.Uint(s.Codec, &m.Elapsed, m.Ticks)
		s.Bool(&m.Ease)
	}
	codec.Uint(s.Codec, &t.Kind, motion.ByAngle)
	if t.Kind != motion.NoTurn {
		s.Float(&t.Degrees, -codec.Far, codec.Far)
		s.ticks(&t.Ticks)
	}
	s.Bool(&o.Ending.Pending)
	if o.Ending.Pending {
		codec.Uint(s.Codec, &o.Ending.Kind, abi.Blocked)
		codec.Uint(s.Codec, &o.Ending.Reason, abi.ReasonCount-1)
	}
}

func (s *walk) setbacks(m *motion.Move) *motion.Setbacks {
	if s.Reading() {
		return m.Amend()
	}
	return m.Past()
}

// params codes a table field by field, because only each field's size is limited.
func (s *walk) params(given *abi.Value) {
	field := func(name *string, value *abi.Value) {
		s.Name(name)
		s.Value(value)
	}
	count := s.Count(given.Len(), abi.MaxParams)
	if !s.Reading() {
		for name, value := range given.Fields() {
			field(&name, &value)
		}
		return
	}
	fields := map[string]abi.Value{}
	for range count {
		name, value := "", abi.Value{}
		field(&name, &value)
		fields[name] = value
	}
	if count > 0 {
		*given = abi.Table(fields)
	}
}

func (s *walk) script(sc *scripts.Script) {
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
	s.ticks(&sc.Resume)
}

func (s *walk) event(event *abi.Event) {
	codec.Uint(s.Codec, &event.Kind, abi.EventKindCount-1)
	codec.Uint(s.Codec, &event.Reason, abi.ReasonCount-1)
	codec.Uint(s.Codec, &event.Entity.ID, math.MaxUint32)
	s.Name(&event.Name, &event.Entity.Name)
	s.Point(&event.At, &event.Entity.Position)
	s.Float(&event.Entity.Distance, 0, codec.Far)
	s.Bool(&event.Entity.Player, &event.Entity.Seen)
	s.Float(&event.Number, -math.MaxFloat64, math.MaxFloat64)
	s.Value(&event.Data)
}

func (s *walk) percept(p *senses.Percept) {
	codec.Uint(s.Codec, &p.ID, math.MaxUint32)
	codec.Uint(s.Codec, &p.Inside, math.MaxUint32)
	s.Bool(&p.Player, &p.Seen, &p.Touching)
	s.Name(&p.Name)
	s.Point(&p.At)
}

func (s *walk) timer(t *mail.Timer) {
	s.Name(&t.Name)
	s.ticks(&t.Due)
	s.ticks(&t.Period)
	s.Bool(&t.Outlive)
}

func (s *walk) watch(w *senses.Watch) {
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
func (s *walk) printable(text *string) {
	s.Text(text)
	if s.Reading() {
		*text = diag.Printable(*text)
	}
}
