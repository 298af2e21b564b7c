package space

import (
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/mesh"
	"github.com/npchost/npchost/perceptcore"
)

// acoustics carries a noise straight through the air, or else round walls over the ground.
type acoustics struct {
	// walls and ways have the doors that stop sound, which are not those that stop sight.
	walls  *perceptcore.Scenery
	ways   *mesh.Ground
	router mesh.Finder
	source geom.Vec3
	reach  float64
}

// earHeight is how far above the ground sound travels, in metres, so that low cover does not stop it.
const earHeight = 1.5

func (a *acoustics) SpreadSound(from geom.Vec3, distance float64) {
	a.source, a.reach = from, distance+1e-9
	a.ways.Settle()
}

func (a *acoustics) SoundDistance(to geom.Vec3) (float64, bool) {
	straight := to.Sub(a.source).Length()
	if straight > a.reach {
		return 0, false
	}
	if !a.walls.Ray(a.raised(a.source), a.raised(to)).Blocked {
		return straight, true
	}
	return a.router.WayRound(a.ways, a.source, to, a.reach)
}

// raised stays under a low ceiling, or a noise in a duct would be made on the floor above.
func (a *acoustics) raised(p geom.Vec3) geom.Vec3 {
	const clear = 0.2
	p.Y += clear
	ceiling, found := a.walls.Above(p)
	if p.Y += earHeight - clear; found {
		p.Y = min(p.Y, ceiling-0.01)
	}
	return p
}

// SoundWork prices a noise by the square metres in its range, as a grid does by the cells.
func (s *storeys) SoundWork(distance float64) int {
	size, side := s.Meshes.Bounds.To.Sub(s.Meshes.Bounds.From), 2*distance+1
	return int(min(side, size.X+1) * min(side, size.Z+1))
}
