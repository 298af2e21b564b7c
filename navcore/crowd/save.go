package crowd

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

const pointBytes = 3 * 8

// SaveRoute appends the route and the agent's progress along it. With the exported
// fields that is all of an agent. The form may change in a later release.
func (a *Agent) SaveRoute(dst []byte) []byte {
	r := &a.route
	put := func(v geom.Vec3) {
		for _, n := range [...]float64{v.X, v.Y, v.Z} {
			dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(n))
		}
	}
	put(geom.Vec3{X: r.heading, Y: a.progress.nearest, Z: a.progress.stalled})
	put(r.waypoint)
	for _, point := range r.later {
		put(point)
	}
	if r.strayed {
		return append(dst, 1)
	}
	return append(dst, 0)
}

// RestoreRoute takes back what [Agent.SaveRoute] gave, or changes nothing.
func (a *Agent) RestoreRoute(saved []byte) error {
	const far = 1e12 // keeps squares and sums finite
	if len(saved) < 2*pointBytes || len(saved)%pointBytes != 1 {
		return errors.New("a saved route has the wrong length")
	}
	var points []geom.Vec3
	for ; len(saved) > 1; saved = saved[pointBytes:] {
		number := func(i int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(saved[8*i:])) }
		point := geom.Vec3{X: number(0), Y: number(1), Z: number(2)}
		if !(point.Length() <= far) {
			return errors.New("a saved route has a number out of range")
		}
		points = append(points, point)
	}
	a.route = route{heading: points[0].X, waypoint: points[1], later: points[2:], strayed: saved[0] != 0}
	a.progress = progress{nearest: points[0].Y, stalled: points[0].Z}
	return nil
}
