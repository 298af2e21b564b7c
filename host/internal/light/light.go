// Package light works out how well lit a body is, from the world's light and from the bodies that glow.
package light

import (
	"math"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/prices"
	"github.com/npchost/npchost/host/internal/space"
)

// Fact is the key of the world's light, and of the light on a body.
const Fact = "light"

const glowFact = "glow"

// maxGlow is the furthest that a body's light reaches, in metres.
const maxGlow = 16

// Lights has no state of its own, so there is nothing to save.
type Lights struct {
	Bodies *bodies.Table
	Space  *space.Space
	Facts  *facts.Facts
}

// On returns the light on a body, which is nil in a world that has none, and the price of the answer.
func (l Lights) On(slot bodies.Slot) (_ abi.Value, work int) {
	ambient := l.Facts.Of(facts.World).Find(Fact).Value
	if ambient.Kind() != abi.NumberKind || ambient.Number() >= 1 {
		return ambient, 0
	}
	light, lit := ambient.Number(), l.middleOf(slot)
	near, work := l.Bodies.Within(lit, maxGlow)
	work += prices.Sift(len(near))
	for _, other := range near {
		reach := l.Glow(other)
		if reach == 0 {
			continue
		}
		source := l.middleOf(other)
		rise := source.Y - lit.Y
		distance := math.Sqrt(source.DistanceSquared(lit) + float64(rise*rise))
		if given := min(float64(2*(1-distance/reach)), 1); given > max(light, 0) {
			hit := l.Space.Ray(source, lit)
			work += prices.Query + hit.Cells
			if !hit.Blocked {
				light = given
			}
		}
	}
	return abi.Number(light), work
}

// middleOf returns the point of a body at which sight aims.
func (l Lights) middleOf(slot bodies.Slot) geom.Vec3 {
	return l.Bodies.Agent(slot).Position.Add(geom.Vec3{Y: l.Bodies.At(slot).Height})
}

// Glow returns how far a body's own light reaches, in metres.
func (l Lights) Glow(slot bodies.Slot) float64 {
	reach := l.Facts.Of(slot).Find(glowFact).Value.Number()
	if reach <= 0 || l.Bodies.At(slot).Removed {
		return 0
	}
	return min(reach, maxGlow)
}
