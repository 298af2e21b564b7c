package scene

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// scatter picks a free place in a zone, clear of the others that it has placed if it can.
func (l *loader) scatter(t *table, npc *host.NPC, zoneID string) bool {
	zone := l.markers.Find(abi.Zone, zoneID)
	if zone == nil || l.config.Level == nil || len(l.found.list) > 0 {
		return true // the scene will not load, and its name is all that matters now
	}
	random := geom.NewRand(l.config.Seed, "place of "+diag.Fold(npc.Name))
	if !t.get("facing").present() {
		npc.Facing = float64(random.IntN(360))
	}
	floor, radius, onFloor := l.starting.of(npc.Size()), npc.Size().Radius, l.starting.floorOf(zone)
	center := floor.fit(zone.Points[0], radius)
	const choosy, tries = 50, 5000
	for try := range tries {
		if l.isOnMesh() && l.loaded.allowance.admitSearch(1) != nil {
			return false // and the load is refused
		}
		at, isOnFloor := onFloor(random.InCircle(zone.Points[0], zone.Radius))
		if !isOnFloor || !floor.IsOpen(at) {
			continue
		}
		at = floor.fit(at, radius)
		if try >= choosy || isJoined(floor, center, at) && l.spots.isFree(at, radius) {
			npc.At = at
			l.spots.take(at)
			return true
		}
	}
	t.get("zone").fail("zone %q has no open ground to put an NPC on", zone.ID)
	return false
}

func isJoined(g ground, a, b geom.Vec3) bool { return g.Reachable(a, b) || !g.IsOpen(a) }

// spots remembers one scattered NPC in each square metre.
type spots map[[2]int32]geom.Vec3

func square(p geom.Vec3) [2]int32 { return [2]int32{int32(p.X), int32(p.Z)} }

func (s *spots) take(p geom.Vec3) {
	if *s == nil {
		*s = spots{}
	}
	(*s)[square(p)] = p
}

func (s *spots) isFree(p geom.Vec3, radius float64) bool {
	middle := square(p)
	for i := range int32(9) {
		other, taken := (*s)[[2]int32{middle[0] + i%3 - 1, middle[1] + i/3 - 1}]
		if taken && (square(other) == middle || other.Distance(p) < 2*radius) {
			return false
		}
	}
	return true
}
