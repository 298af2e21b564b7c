package scene

import (
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/mesh"
)

// meshObstruction says why a point within a level of triangles is not open ground.
func (l *linter) meshObstruction(g *meshGround, p geom.Vec3) string {
	level := l.config.Level
	const wallStrip = 0.3 // as in [mesh.Ground.IsOpen]
	switch floor := level.OnGround(p); {
	case g.Mesh().IsNear(floor, g.Radius()+wallStrip):
		return "inside a closed door or an obstacle"
	case len(level.Floors(p)) > 0 && g.Mesh().IsNear(floor, mesh.NearestReach):
		return fmt.Sprintf("off the mesh, at height %.1f, with no room to stand", floor.Y)
	}
	return "off the mesh"
}

// anyOnFloor tries points all over a zone, on its floor.
func (l *linter) anyOnFloor(zone *abi.Marker, good func(geom.Vec3) bool) bool {
	onFloor := l.floorOf(zone)
	for p := range samplesIn(zone.Points[0], zone.Radius, 64) {
		if p, isOnFloor := onFloor(p); isOnFloor && good(p) {
			return true
		}
	}
	return false
}
