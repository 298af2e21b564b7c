package crowd

import (
	"encoding/binary"
	"errors"
	"iter"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// progress is how far an agent is along its route.
type progress struct {
	// waypoint ends the current leg. The rest of the route follows in later, last
	// point first, so that a leg ends by shortening the slice.
	waypoint geom.Vec3
	later    []geom.Vec3
	// heading is the facing that it turns toward.
	heading float64
	// nearest is its least distance from the waypoint, and stalled the seconds since.
	nearest, stalled float64
	// strayed is set once it has left the leg, whose line alone is known to be free.
	strayed bool
}

// Route yields the points that a walking agent still has ahead.
func (a *Agent) Route() iter.Seq[geom.Vec3] {
	return func(yield func(geom.Vec3) bool) {
		more := yield(a.progress.waypoint)
		for i := len(a.progress.later) - 1; more && i >= 0; i-- {
			more = yield(a.progress.later[i])
		}
	}
}

// HeldUp reports whether a walking agent is making no progress.
func (a *Agent) HeldUp() bool { return a.progress.stalled > 0 }

const pointBytes = 3 * 8

// SaveRoute appends the route and the agent's progress along it. With the exported
// fields that is all of an agent. The form may change in a later release.
func (a *Agent) SaveRoute(dst []byte) []byte {
	p := &a.progress
	put := func(v geom.Vec3) {
		for _, n := range [...]float64{v.X, v.Y, v.Z} {
			dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(n))
		}
	}
	put(geom.Vec3{X: p.heading, Y: p.nearest, Z: p.stalled})
	put(p.waypoint)
	for _, point := range p.later {
		put(point)
	}
	if p.strayed {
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
	a.progress = progress{
		heading: points[0].X, nearest: points[0].Y, stalled: points[0].Z,
		waypoint: points[1], later: points[2:], strayed: saved[0] != 0,
	}
	return nil
}
