package scenario

import (
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// Both levels have this size, in metres and in cells.
const columns, rows = 40, 24

func newLevel(cell func(column, row int) host.Cell) (*host.Level, error) {
	return host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: columns, Rows: rows, CellSize: 1}, Cell: cell})
}

// newField returns open ground, so that nothing but its rule decides a scenario.
func newField() (*host.Level, error) { return newLevel(nil) }

// keepPlan has walls (#), glass (=), smoke (%), deep water (~), a step (1), a
// ledge (2), a room with a doorway, a sealed room and an island.
const keepPlan = `
########################################
#.....................#................#
#.....................#................#
#...##.......%%%......#....#########...#
#...##.......%%%......#....#.......#...#
#.....................=....#.......#...#
#.....................=....#.......#...#
#.....................#....#.......#...#
#.....................#....#.......#...#
#.................#...#....#.......#...#
#.....................#....#.......#...#
#..........................#########...#
#......................................#
#.....................#................#
#.....................#...~~~~~~~~~~~..#
#.....................#...~~~~~~~~~~~..#
#.....................#...~~~~~~~~~~~..#
#..1122...............#...~~~~~~~~~~~..#
#..1122.....#####.....#...~~~~...~~~~..#
#..1122.....#.........#...~~~~...~~~~..#
#...........#.........#...~~~~~~~~~~~..#
#.....................#...~~~~~~~~~~~..#
#.....................#...~~~~~~~~~~~..#
########################################`

func newKeep() (*host.Level, error) {
	plan := strings.Fields(keepPlan)
	legend := map[byte]host.Cell{
		'#': {Solid: true, Opaque: true}, '=': {Solid: true}, '%': {Opaque: true},
		'~': {Height: -2}, '1': {Height: 0.5}, '2': {Height: 1},
	}
	return newLevel(func(column, row int) host.Cell { return legend[plan[row][column]] })
}

// gate is the door in the keep's one doorway.
func gate() part {
	return door(host.Door{ID: "gate", From: geom.XZ(22, 11), To: geom.XZ(23, 13), Open: true})
}

// stockMarker returns a marker that lies on open ground in both levels.
func stockMarker(kind abi.MarkerKind) abi.Marker {
	m := abi.Marker{Kind: kind, ID: kind.String()}
	switch kind {
	case abi.Path:
		m.Points = []geom.Vec3{geom.XZ(15, 12), geom.XZ(15, 16), geom.XZ(9, 16), geom.XZ(9, 12)}
	case abi.Zone:
		m.Points, m.Radius = []geom.Vec3{geom.XZ(12, 12)}, 7
	case abi.Post:
		m.Points, m.Facing = []geom.Vec3{geom.XZ(12, 13)}, 20
	}
	return m
}

func stockMarkers() part {
	return group(mark(stockMarker(abi.Path)), mark(stockMarker(abi.Zone)), mark(stockMarker(abi.Post)))
}

// markersAt adds a marker of each kind round a point.
func markersAt(x, z float64) part {
	center := []geom.Vec3{geom.XZ(x, z)}
	return group(route(x, z, x+0.5, z+0.5),
		mark(abi.Marker{Kind: abi.Zone, ID: "zone", Points: center, Radius: 2}),
		mark(abi.Marker{Kind: abi.Post, ID: "post", Points: center}))
}
