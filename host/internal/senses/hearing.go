package senses

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/prices"
)

// Hear appends the NPCs that a noise reaches, but for its maker.
func (s *Senses) Hear(dst []bodies.Hearer, at geom.Vec3, distance float64, maker abi.EntityID) []bodies.Hearer {
	near, _ := s.bodies.Within(at, distance) // its maker has paid
	spread := false
	for _, slot := range near {
		if b := s.bodies.At(slot); b.Player || b.ID == maker {
			continue
		}
		if !spread {
			s.terrain.SpreadSound(at, distance)
			spread = true
		}
		if travelled, reached := s.terrain.SoundDistance(s.bodies.Agent(slot).Position); reached {
			dst = append(dst, bodies.Hearer{Slot: slot, Travelled: travelled})
		}
	}
	return dst
}

// NoiseWork returns the price of a noise.
func (s *Senses) NoiseWork(at geom.Vec3, distance float64) int {
	hearers, scan := s.bodies.Within(at, distance)
	return s.terrain.SoundWork(distance) + scan + prices.Entity*len(hearers)
}
