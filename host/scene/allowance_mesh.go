package scene

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/perceptcore"
)

// looking estimates what sight costs each tick on a level of triangles, where one ray may meet
// them all. It casts a few rays between bodies, and other ones each time.
func (m *runMeter) looking() (steps int64) {
	const samples, freeWork = 4, 256
	geometry := m.world.Level().Geometry()
	if geometry == nil {
		return 0
	}
	if m.scenery == nil {
		m.scenery = perceptcore.NewScenery(slices.Concat(geometry.Triangles, geometry.NavMesh))
		m.random = geom.NewRand(0, "rays")
	}
	all := slices.Collect(m.world.Bodies())
	if len(all) == 0 {
		return 0
	}
	// With no player each NPC is taken to look at one other.
	targets, each := slices.DeleteFunc(slices.Clone(all), func(b host.Body) bool { return !b.Player }), 1
	if len(targets) == 0 {
		targets = all
	} else {
		each = len(targets)
	}
	for range samples {
		looker, target := all[m.random.IntN(len(all))], targets[m.random.IntN(len(targets))]
		if looker.Position.Distance(target.Position) <= looker.SightRange {
			hit := m.scenery.Ray(looker.Position.Add(geom.Vec3{Y: 1.5}), target.Position.Add(geom.Vec3{Y: 1}))
			steps += int64(max(hit.Cells-freeWork, 0))
		}
	}
	return steps * int64(len(all)) * int64(each) / (samples * queryWorkInStep)
}
