package crowd

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

const pointBytes = 3 * 8

// SaveRoute appends the route and the agent's progress along it. With the exported
// fields and [Agent.SaveManners] that is all of an agent. The form may change in a later release.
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
	var flags byte
	if a.strayed {
		flags |= hasStrayed
	}
	if a.isReturn {
		flags |= isReturn
	}
	if r.leaps != nil {
		var leaps []savedLeap
		for leap := r.leaps; leap != nil; leap = leap.next {
			leaps = append(leaps, savedLeap{leap.after, leap.kind, leap.seconds})
		}
		encoded, _ := json.Marshal(leaps) // the numbers are finite
		dst, flags = binary.LittleEndian.AppendUint32(append(dst, encoded...), uint32(len(encoded))), flags|hasLeaps
	}
	return append(dst, flags)
}

// The bits of a saved route's last byte.
const (
	hasStrayed = 1 << iota
	hasLeaps
	isReturn
)

type savedLeap struct {
	After   int
	Kind    string
	Seconds float64
}

var errWrongLength = errors.New("a saved route has the wrong length")

// cutLeaps takes the leaps off the end of a saved route that has no flags.
func cutLeaps(saved []byte) (rest []byte, first *plannedLeap, _ error) {
	end := len(saved) - 4
	if end < 0 || int64(binary.LittleEndian.Uint32(saved[end:])) > int64(end) {
		return nil, nil, errWrongLength
	}
	start := end - int(binary.LittleEndian.Uint32(saved[end:]))
	var leaps []savedLeap
	if err := json.Unmarshal(saved[start:end], &leaps); err != nil {
		return nil, nil, fmt.Errorf("a saved route's links: %w", err)
	}
	for _, leap := range slices.Backward(leaps) {
		first = &plannedLeap{leap.After, leap.Kind, min(max(leap.Seconds, 0), geom.MaxCoordinate), first}
	}
	return saved[:start], first, nil
}

// RestoreRoute takes back what [Agent.SaveRoute] gave, or changes nothing.
func (a *Agent) RestoreRoute(saved []byte) error {
	const far = 1e12 // keeps squares and sums finite
	if len(saved) == 0 {
		return errWrongLength
	}
	saved, flags := saved[:len(saved)-1], saved[len(saved)-1]
	var leaps *plannedLeap
	if flags&hasLeaps != 0 {
		var err error
		if saved, leaps, err = cutLeaps(saved); err != nil {
			return err
		}
	}
	if len(saved) < 2*pointBytes || len(saved)%pointBytes != 0 {
		return errWrongLength
	}
	var points []geom.Vec3
	for ; len(saved) > 0; saved = saved[pointBytes:] {
		number := func(i int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(saved[8*i:])) }
		point := geom.Vec3{X: number(0), Y: number(1), Z: number(2)}
		if !(point.Length() <= far) {
			return errors.New("a saved route has a number out of range")
		}
		points = append(points, point)
	}
	a.route = route{heading: points[0].X, waypoint: points[1], later: points[2:], leaps: leaps}
	a.strayed, a.isReturn = flags&hasStrayed != 0, flags&isReturn != 0
	a.progress = progress{nearest: points[0].Y, stalled: points[0].Z}
	return nil
}

// savedManners is an agent's claim and patience as they are saved.
type savedManners struct {
	IsMade, Yields, Insists, Stood, IsLent, InTraffic, IsObstructed                                              bool
	Hops, Turnabouts                                                                                             uint8
	Rank, Age, Lent, IntentX, IntentZ, AheadX, AheadZ, CourseX, CourseZ, Reach                                   float64
	LastX, LastZ, StillFor, Pause, Quiet, Waited, Cornered, Escaping, Hindered, Lingering, Insisting, Shy, Boost float64
}

// SaveManners appends how the agent stands with its neighbours, which is nothing for one that
// has met none. The form may change in a later release.
func (a *Agent) SaveManners(dst []byte) []byte {
	if a.manners == nil || a.claim == (claim{}) && a.patience == (patience{}) {
		return dst
	}
	c, p := &a.claim, &a.patience
	dst, _ = binary.Append(dst, binary.LittleEndian, savedManners{ // it has a fixed size
		c.isMade, c.yields, c.insists, c.stood, c.isLent, p.inTraffic, p.isObstructed, c.hops, p.turnabouts,
		c.rank, c.age, c.lent, c.intent.x, c.intent.z, c.ahead.x, c.ahead.z, c.course.x, c.course.z, c.reach, float64(p.lastStep[0]), float64(p.lastStep[1]), p.stillFor, p.pause, c.quiet, p.waited, p.cornered, p.escaping, p.hindered, p.lingering, p.insisting, p.shy, p.boost,
	})
	return dst
}

// RestoreManners takes back what [Agent.SaveManners] gave, or changes nothing.
func (a *Agent) RestoreManners(saved []byte) error {
	if len(saved) == 0 {
		a.manners, a.isEngaged, a.isBlank = nil, false, false
		return nil
	}
	var m savedManners
	read, err := binary.Decode(saved, binary.LittleEndian, &m)
	sum := 0.0
	for _, n := range [...]float64{m.Age, m.IntentX, m.IntentZ, m.AheadX, m.AheadZ, m.Reach, m.CourseX, m.CourseZ, m.LastX, m.LastZ, m.StillFor, m.Pause, m.Quiet, m.Waited, m.Cornered, m.Escaping, m.Hindered, m.Lingering, m.Insisting, m.Shy} {
		sum += math.Abs(n)
	}
	if err != nil || read != len(saved) || !(sum <= 10*geom.MaxCoordinate) || !geom.Finite(m.Rank+m.Lent+m.Boost) {
		return errors.New("a saved body's standing in a crowd is damaged")
	}
	a.manners, a.isEngaged, a.isBlank = &manners{}, true, false
	a.claim = claim{
		isMade: m.IsMade, yields: m.Yields, insists: m.Insists, stood: m.Stood, isLent: m.IsLent, lent: m.Lent, hops: m.Hops, rank: m.Rank, age: m.Age,
		intent: flat{m.IntentX, m.IntentZ}, ahead: flat{m.AheadX, m.AheadZ}, course: flat{m.CourseX, m.CourseZ}, reach: m.Reach, quiet: m.Quiet,
	}
	a.patience = patience{m.Waited, m.Cornered, m.Escaping, m.Hindered, m.Lingering, m.Insisting, [2]float32{float32(m.LastX), float32(m.LastZ)}, m.StillFor, m.Pause, m.Shy, m.Boost, m.Turnabouts, m.IsObstructed, m.InTraffic}
	return nil
}
