package scene

import (
	"fmt"
	"math"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

const offTheMesh = "off the mesh"

// meshObstruction is [linter.obstruction] on a level of triangles.
func (l *linter) meshObstruction(g *meshGround, p geom.Vec3) string {
	const furthestFloor, wallStrip = 1.5, 0.3 // the strip is as in [mesh.Ground.IsOpen]
	floor := l.config.Level.OnGround(p)
	switch isOpen := g.IsOpen(floor); {
	case isOpen && math.Abs(floor.Y-p.Y) > furthestFloor:
		return fmt.Sprintf("off the mesh: its height is %g, and the nearest floor's is %.1f", p.Y, floor.Y)
	case isOpen:
		return ""
	case g.Mesh().IsNear(floor, g.Radius()+wallStrip):
		return "inside a closed door or an obstacle"
	case l.lasting.of(host.NPC{}.Size()).IsOpen(floor):
		return "where it does not fit: its radius or its headroom is too large"
	}
	return offTheMesh
}

// spot writes a point, with its height if that chooses a floor.
func (l *linter) spot(p geom.Vec3) string {
	if len(l.config.Level.Floors(p)) > 1 {
		return fmt.Sprintf("(%g, %g, %g)", p.X, p.Y, p.Z)
	}
	return fmt.Sprintf("(%g, %g)", p.X, p.Z)
}

// anyOnFloor tries points all over a zone, on its floor.
func (l *linter) anyOnFloor(zone *abi.Marker, good func(geom.Vec3) bool) bool {
	onFloor := l.lasting.floorOf(zone)
	for p := range samplesIn(zone.Points[0], zone.Radius, 32) {
		if p, isOnFloor := onFloor(p); isOnFloor && good(p) {
			return true
		}
	}
	return false
}
