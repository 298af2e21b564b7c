package host

import (
	"math"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/prices"
)

// This file works out the fact "light" of a body that has none, from the world's and from the bodies that glow.

const lightFact, glowFact = "light", "glow"

// maxGlow is the furthest that a body's light reaches, in metres.
const maxGlow = 16

// lightOn gives nil in a world that has no light of its own, and the price of the answer.
func (p *parts) lightOn(slot bodies.Slot) (_ abi.Value, work int) {
	ambient := p.facts.Of(facts.World).Find(lightFact).Value
	if ambient.Kind() != abi.NumberKind || ambient.Number() >= 1 {
		return ambient, 0
	}
	light, lit := ambient.Number(), p.middleOf(slot)
	near, work := p.bodies.Within(lit, maxGlow)
	work += prices.Sift(len(near))
	for _, other := range near {
		reach := p.glowOf(other)
		if reach == 0 {
			continue
		}
		source := p.middleOf(other)
		rise := source.Y - lit.Y
		distance := math.Sqrt(source.DistanceSquared(lit) + float64(rise*rise))
		if given := min(float64(2*(1-distance/reach)), 1); given > max(light, 0) {
			hit := p.space.Ray(source, lit)
			work += prices.Query + hit.Cells
			if !hit.Blocked {
				light = given
			}
		}
	}
	return abi.Number(light), work
}

// middleOf returns the point of a body at which sight aims.
func (p *parts) middleOf(slot bodies.Slot) geom.Vec3 {
	return p.bodies.Agent(slot).Position.Add(geom.Vec3{Y: p.bodies.At(slot).Height})
}

func (p *parts) glowOf(slot bodies.Slot) float64 {
	reach := p.facts.Of(slot).Find(glowFact).Value.Number()
	if reach <= 0 || p.bodies.At(slot).Removed {
		return 0
	}
	return min(reach, maxGlow)
}

// Light returns the fact "light" of an NPC or player as a script would read it, which may be nil.
func (w *World) Light(name string) abi.Value {
	b := w.bodies.ByName(name)
	if b == nil {
		return abi.Value{}
	}
	light := w.facts.Of(b.Slot).Find(lightFact).Value
	if light.IsNil() {
		w.bodies.Moved()
		light, _ = w.lightOn(b.Slot)
	}
	return light
}

// Glow returns how far the light of an NPC or player reaches, in metres.
func (w *World) Glow(name string) float64 {
	if b := w.bodies.ByName(name); b != nil {
		return w.glowOf(b.Slot)
	}
	return 0
}
