package save

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/actions"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/markers"
	"github.com/npchost/npchost/host/internal/motion"
)

// This file codes what a game that owns its bodies and levels has done to them.

func (s *walk) suspension(e *Entity) {
	s.Bool(&e.Mind.Resumed)
	if codec.Optional(s.Codec, &e.Mind.SuspendedAt) {
		s.Point(e.Mind.SuspendedAt)
	}
}

func (s *walk) placing(e *Entity) {
	if !codec.Optional(s.Codec, &e.Placing) {
		return
	}
	p := e.Placing
	s.Point(&p.At, &p.Spot)
	s.ticks(&p.Tick, &p.Gap, &p.StillSince)
	s.Bool(&p.Aloft, &p.AwaitsBody)
	s.Float(&p.Facing, 0, 360)
	s.Float(&p.LastFacing, 0, 360)
	s.Float(&p.Coasted, 0, codec.Far)
	s.Float(&p.Gain, -codec.Far, codec.Far)
	s.Float(&p.Stalled, 0, codec.Far)
	codec.Uint(s.Codec, &p.Settling, motion.Homing)
}

func (s *walk) noise(n *mail.Noise) {
	s.Name(&n.Name)
	s.Point(&n.At)
	s.Float(&n.Distance, 0, geom.MaxCoordinate)
}

func (s *walk) verdict(e *Entity) {
	if s.Require(e.Acting != nil, "a place in a list"); s.Err() == nil {
		codec.Uint(s.Codec, &e.Acting.Now.Verdict, actions.Failed)
	}
}

func (s *walk) markerName(name *markers.Name) {
	codec.Uint(s.Codec, &name.Kind, abi.Post)
	s.Name(&name.ID)
}

// marker leaves out Free, which follows from the claims.
func (s *walk) marker(m *abi.Marker) {
	codec.Uint(s.Codec, &m.Kind, abi.Post)
	s.Name(&m.ID)
	codec.List(s.Codec, &m.Points, abi.MaxPathPoints, func(p *geom.Vec3) { s.Point(p) })
	s.Float(&m.Radius, 0, geom.MaxCoordinate)
	s.Float(&m.Facing, -codec.Far, codec.Far)
	codec.List(s.Codec, &m.Tags, MaxTags, s.printable)
	s.Value(&m.Data)
	codec.Uint(s.Codec, &m.Capacity, MaxEntities)
}

func (s *walk) signal(event *abi.Event) {
	s.event(event)
	s.facingAndRadius(&event.Entity.Facing, &event.Entity.Radius)
}
