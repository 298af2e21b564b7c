package save

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/senses"
	"github.com/npchost/npchost/host/internal/space"
)

// readFormat1 reads the first format, whose fields have no tags.
func readFormat1(body []byte, w *World) error {
	s := walk{Codec: codec.NewReader(body)}
	s.header(w)
	codec.List(s.Codec, &w.Doors, space.MaxDoors, s.door)
	codec.List(s.Codec, &w.Behaviours, MaxEntities, s.format1Behaviour)
	codec.List(s.Codec, &w.Entities, MaxEntities, s.format1Entity)
	codec.List(s.Codec, &w.Outbox, math.MaxInt32, s.message)
	s.searches(&w.PlayerSearches)
	for i := range w.Behaviours {
		s.searches(&w.Behaviours[i].Searches)
	}
	s.Require(len(s.Data()) == 0, "its length")
	return s.Err()
}

func (s *walk) format1Behaviour(b *Behaviour) {
	s.Text(&b.Name)
	s.Text(&b.Digest)
	codec.Uint(s.Codec, &b.MemoryVersion, math.MaxInt)
	s.debts(&b.Standing)
	var faults int // they switched a plugin off for good, and now count for nothing
	codec.Uint(s.Codec, &faults, math.MaxInt32)
}

func (s *walk) format1Entity(e *Entity) {
	codec.Uint(s.Codec, &e.ID, math.MaxUint32)
	s.Name(&e.Name)
	for _, length := range []*float64{&e.Senses.Gaze.Range, &e.Senses.Gaze.EyeHeight, &e.Height} {
		s.Float(length, 0, geom.MaxCoordinate)
	}
	s.Float(&e.Senses.Gaze.FOV, 0, 360)
	s.printable(&e.Squad)
	s.Name(&e.Mood)
	codec.List(s.Codec, &e.Tags, MaxTags, s.printable)
	codec.List(s.Codec, &e.Senses.Notices, MaxTags, s.printable)
	codec.Uint(s.Codec, &e.Gait, motion.Gliding)
	s.Bool(&e.Avoids, &e.Airborne)
	s.agent(&e.Agent)
	if e.Gait.HasRoute() {
		s.Bytes(&e.Route)
	}
	s.orders(&e.Orders)
	if codec.Optional(s.Codec, &e.Script) {
		s.script(e.Script)
	}
	if codec.Optional(s.Codec, &e.Mind) {
		s.format1Mind(e)
	}
}

func (s *walk) format1Mind(e *Entity) {
	m := e.Mind
	e.Senses.Gaze.CloseRange = senses.UsualCloseRange
	codec.Uint(s.Codec, &m.Behaviour, MaxEntities)
	s.params(&m.Given)
	s.Bytes(&m.Memory)
	s.self(&m.Self)
	s.Name(&m.State, &m.Previous)
	var parked bool // it wakes, and tries again what is in its backlog
	s.Bool(&m.Entered, &parked, &e.Solid)
	s.printable(&m.Prompt)
	s.footprint(&e.Footprint)
	codec.List(s.Codec, &e.Backlog, math.MaxInt32, s.event)
	codec.List(s.Codec, &e.Senses.Percepts, MaxEntities, s.percept)
	codec.List(s.Codec, &e.Timers, math.MaxInt32, s.timer)
	codec.List(s.Codec, &e.Senses.Watches, senses.MaxWatches, s.watch)
}
