package scenario

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
)

func upstairs(x, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: 3, Z: z} }

// newHouse returns ground with an upper floor over it, which ends in a balcony at x = 12.
// Stairs lead up to that along z = 4, and a ladder at z = 10.
func newHouse() (*host.Level, error) {
	level, err := host.NewMeshLevel(host.Geometry{Triangles: slices.Concat(
		blockout.Ramp(geom.XZ(0, 0), geom.XZ(20, 18)),
		blockout.Box(geom.Vec3{X: 6, Y: 2.8, Z: 3}, upstairs(12, 14)),
		blockout.Stairs(geom.XZ(18, 3), upstairs(12, 5), 12),
	)}, host.BakeOptions{Workers: 1})
	if err != nil {
		return nil, err
	}
	return level.WithLinks([]host.Link{{ID: "ladder", Kind: "ladder", From: geom.XZ(13, 10), To: upstairs(11, 10), BothWays: true, Seconds: 1}})
}

// floorRules send a guard to places that have another floor above or below, from that floor.
func floorRules() ([]Scenario, error) {
	adaAt := func(place geom.Vec3, facing float64) part {
		n := subject("ada", 0, 0, facing, wishes{"speed": 6}.value())
		n.At = place
		return group(add(n), rate(20))
	}
	thud := func(time float64, place geom.Vec3) part {
		return at(time, host.Noise{Name: "thud", At: place, Range: 40})
	}
	yard := geom.XZ(14, 10)
	all := []Scenario{
		build(Patrol, "floors-patrol", 7, "It walks to each point of its path on that point's own floor.", adaAt(yard, 0),
			mark(abi.Marker{Kind: abi.Path, ID: "route", Points: []geom.Vec3{upstairs(10, 10), upstairs(10, 4), geom.XZ(19, 4), geom.XZ(10, 8)}})),
		build(Patrol, "floors-home", 2.5, "With no path it climbs back to a home that is upstairs.",
			adaAt(upstairs(10, 10), 0), jump(0.25, "ada", yard.X, yard.Z), shove(0.25, 0.1, 0)),
		build(Alert, "floors-noise", 5.5, "It goes to a noise on the floor where that was made.",
			adaAt(yard, 0), thud(0.25, upstairs(11, 12)), thud(3, geom.XZ(11, 8))),
		build(Alert, "floors-report", 5.5, "It goes to a report's place on the floor that its height gives, in a table or a list.",
			adaAt(yard, 0), withHerald(), tell(0.25, "sighting", abi.Point(upstairs(10, 10))),
			tell(3, "sighting", abi.List(abi.Number(10), abi.Number(0), abi.Number(12))),
			tell(5, "sighting", abi.List(abi.Number(10), abi.Number(3), abi.Number(12)))),
		build(Alert, "floors-chase", 4, "It reports the height of a player on a balcony, and climbs to where it saw that player last.",
			adaAt(geom.XZ(17, 10), 180), withHerald(), at(0.5, host.Player{Name: "hero", At: upstairs(11.5, 12)}), at(1.2, host.Remove{Name: "hero"})),
	}
	house, err := sharedHouse()
	for i := range all {
		all[i].World.Level = house
	}
	return all, err
}
