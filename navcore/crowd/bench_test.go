package crowd_test

import (
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

func BenchmarkStep(b *testing.B) {
	for name, neighbours := range map[string][]crowd.Neighbour{
		"alone":   nil,
		"passed":  {standing(4, 5), standing(5, 6)},
		"dodging": {standing(6, 5.1), standing(5, 6), standing(4, 5), standing(5.5, 4)},
	} {
		b.Run(name, func(b *testing.B) {
			grid, start := floor(), *walker(geom.XZ(5, 5), geom.XZ(15, 5))
			for b.Loop() {
				agent := start
				agent.Step(grid, tick, neighbours)
			}
		})
	}
}
