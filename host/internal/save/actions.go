package save

import (
	"math"

	"github.com/npchost/npchost/host/internal/actions"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/internal/motion"
)

func (s *walk) lastAction(w *World) {
	const mostInJSON = 1 << 53
	if s.Reading() || w.LastAction != 0 {
		codec.Uint(s.Codec, &w.LastAction, mostInJSON)
	}
}

func (s *walk) acting(e *Entity) {
	if !codec.Optional(s.Codec, &e.Acting) {
		return
	}
	now, report := &e.Acting.Now, &e.Acting.Report
	codec.Uint(s.Codec, &now.ID, math.MaxUint64)
	if now.ID != 0 {
		s.order(&now.Order)
		s.Bool(&now.IsForRoute)
		s.ticks(&now.Began, &now.Due)
		s.Float(&now.Carry, -1, 1)
		codec.Uint(s.Codec, &now.Verdict, actions.Failed)
		s.Require(now.Due > now.Began, "an action's time")
	}
	if codec.Optional(s.Codec, &e.Acting.Next) {
		s.order(e.Acting.Next)
	}
	s.Name(&report.Name)
	codec.Uint(s.Codec, &report.Outcome, actions.Cancelled)
	s.Float(&report.Carry, -1, 1)
}

func (s *walk) order(o *actions.Order) {
	s.Name(&o.Name, &o.Target)
	codec.Uint(s.Codec, &o.Job, actions.JobCount-1)
	s.Float(&o.Seconds, 0, motion.MaxSeconds)
	s.Value(&o.Data)
}
