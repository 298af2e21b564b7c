package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/light"
)

func lightsOf(p *parts) light.Lights {
	return light.Lights{Bodies: p.bodies, Space: p.space, Facts: p.facts}
}

// Light returns the fact "light" of an NPC or player as a script would read it, which may be nil.
func (w *World) Light(name string) abi.Value {
	b := w.bodies.ByName(name)
	if b == nil {
		return abi.Value{}
	}
	level := w.facts.Of(b.Slot).Find(light.Fact).Value
	if level.IsNil() {
		w.bodies.Moved()
		level, _ = lightsOf(&w.parts).On(b.Slot)
	}
	return level
}

// Glow returns how far the light of an NPC or player reaches, in metres.
func (w *World) Glow(name string) float64 {
	if b := w.bodies.ByName(name); b != nil {
		return lightsOf(&w.parts).Glow(b.Slot)
	}
	return 0
}
