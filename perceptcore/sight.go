package perceptcore

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi/geom"
)

// Eye is someone who looks.
type Eye struct {
	// At is where its feet are, and Height how far above them it looks from.
	At     geom.Vec3
	Height float64
	// Facing is the middle of its cone and FOV the cone's whole width, in degrees.
	Facing, FOV float64
	// Range is how far it sees, measured on the ground.
	Range float64
}

// Body is something to look at.
type Body struct {
	// At is where its feet are, and Height how far above them the ray aims.
	At     geom.Vec3
	Height float64
}

// Verdict is the first test of sight that failed, if any did.
type Verdict uint8

// The verdicts.
const (
	Visible Verdict = iota
	OutOfRange
	OutOfCone
	Hidden
)

// String returns "visible", "out of range", "out of cone" or "hidden".
func (v Verdict) String() string {
	return nameOf(uint8(v), "visible", "out of range", "out of cone", "hidden")
}

// Look tests the range, then the cone, and then a [Map.Ray]. Limits are inclusive,
// the cone is measured on the ground, and a body at distance zero is visible.
func (m *Map) Look(eye Eye, body Body) Verdict {
	verdict, needsRay := eye.judge(&body.At)
	if needsRay {
		var r ray
		from, to := raised(eye.At, eye.Height), raised(body.At, body.Height)
		if !m.isOpenCountry(from, to) && r.castSight(m, from, to) {
			return Hidden
		}
	}
	return verdict
}

// judge makes the tests that need no map.
func (e *Eye) judge(target *geom.Vec3) (verdict Verdict, needsRay bool) {
	squared := e.At.DistanceSquared(*target)
	switch {
	case !(squared <= squaredLimit(e.Range)):
		return OutOfRange, false
	case squared <= squaredLimit(0):
		return Visible, false
	case e.FOV >= 360:
		return Visible, true
	}
	// Most bodies are well inside or well outside the cone, and need no exact angle.
	if facing, half := uint(e.Facing+0.5), uint(e.FOV/2); e.Facing >= 0 && e.Facing <= 360 && e.FOV >= 2 && half < 178 && squared > 1e-9 {
		ahead := &compass[facing]
		along := float64((target.X-e.At.X)*ahead.x) + float64((target.Z-e.At.Z)*ahead.z)
		switch along *= math.Abs(along); {
		case along > compass[half-1].cosSquared*squared:
			return Visible, true
		case along < compass[half+2].cosSquared*squared:
			return OutOfCone, false
		}
	}
	if isWithinCone(e.angleTo(target)-float64(e.FOV/2), math.Sqrt(squared)) {
		return Visible, true
	}
	return OutOfCone, false
}

// isWithinCone takes the degrees by which a body is past the cone's edge. The cone is widened by a
// length, as it is positions that get rounded.
func isWithinCone(excess, distance float64) bool {
	return excess <= 0 || excess*distance <= slack*180/math.Pi
}

// compass has the direction of each whole degree, and the square of its cosine with the sign kept.
var compass = func() (all [361]struct{ x, z, cosSquared float64 }) {
	for degrees := range all {
		d := geom.Direction(float64(degrees))
		all[degrees].x, all[degrees].z, all[degrees].cosSquared = d.X, d.Z, d.X*math.Abs(d.X)
	}
	return all
}()

func (e *Eye) angleTo(target *geom.Vec3) float64 {
	return math.Abs(geom.TurnBetween(e.Facing, geom.Bearing(target.Sub(e.At))))
}

func raised(p geom.Vec3, height float64) geom.Vec3 { return geom.Vec3{X: p.X, Y: p.Y + height, Z: p.Z} }

// Sighting is a verdict with the measures behind it.
type Sighting struct {
	Verdict
	// Distance is on the ground, and Range is its limit.
	Distance, Range float64
	// Angle is in degrees off the facing, and HalfFOV is its limit.
	Angle, HalfFOV float64
	// CloseRange is set by a caller that waived the cone, for a body in sight within that distance.
	CloseRange float64
	// Hit is zero if the verdict needed no ray, unless a caller has cast one all the same.
	Hit Hit
	// HasHeight is set by a [Scenery], where x and z alone do not tell a place.
	HasHeight bool
}

// Explain gives the verdict of [Map.Look] and its reasons.
func (m *Map) Explain(eye Eye, body Body) Sighting {
	s, needsRay := eye.measure(&body.At)
	if needsRay {
		s.note(m.Ray(raised(eye.At, eye.Height), raised(body.At, body.Height)))
	}
	return s
}

// measure is judge with the measures behind its verdict.
func (e *Eye) measure(target *geom.Vec3) (s Sighting, needsRay bool) {
	s = Sighting{Distance: e.At.Distance(*target), Range: e.Range, HalfFOV: e.FOV / 2}
	if s.Distance > slack {
		s.Angle = e.angleTo(target)
	}
	s.Verdict, needsRay = e.judge(target)
	return s, needsRay
}

func (s *Sighting) note(hit Hit) {
	s.Hit = hit
	if hit.Blocked {
		s.Verdict = Hidden
	}
}

// String says what stopped the ray, and then each other test that fails and by how much.
func (s Sighting) String() string {
	switch {
	case s.Verdict != Visible:
		return strings.Join(s.failures(), "; ")
	case s.CloseRange > 0:
		return fmt.Sprintf("kept in sight, %s m away, within its close range of %s m", decimal(s.Distance, 1), decimal(s.CloseRange, 2))
	}
	return fmt.Sprintf("in sight, %s m away and %s° off its facing", decimal(s.Distance, 1), decimal(s.Angle, 1))
}

func (s Sighting) failures() (all []string) {
	switch at := s.Hit.At; {
	case s.Verdict != Hidden && !s.Hit.Blocked:
	case s.Hit.By == ByNothing:
		all = append(all, "a position or height is out of range")
	case s.HasHeight:
		all = append(all, fmt.Sprintf("blocked by the %s at (%s, %s, %s)", s.Hit.By, decimal(at.X, 2), decimal(at.Y, 2), decimal(at.Z, 2)))
	default:
		all = append(all, fmt.Sprintf("blocked by the %s at (%s, %s)", s.Hit.By, decimal(at.X, 2), decimal(at.Z, 2)))
	}
	if s.Verdict == OutOfRange {
		distance, limit := toldApart(s.Distance, s.Range)
		all = append(all, fmt.Sprintf("%s m away, limit %s m", distance, limit))
	}
	if s.Verdict == OutOfCone || s.Verdict == OutOfRange && !isWithinCone(s.Angle-s.HalfFOV, s.Distance) {
		angle, limit := toldApart(s.Angle, s.HalfFOV)
		all = append(all, fmt.Sprintf("%s° off its facing, limit %s°", angle, limit))
	}
	return all
}

// toldApart writes two numbers with the fewest decimals that show them to differ.
func toldApart(a, b float64) (string, string) {
	const mostPlaces = 9
	places := 1
	for places < mostPlaces && decimal(a, places) == decimal(b, places) {
		places++
	}
	return decimal(a, places), decimal(b, places)
}

func decimal(x float64, places int) string {
	text := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', places, 64), "0"), ".")
	if text == "-0" {
		return "0"
	}
	return text
}
