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
	rough := roughAngle(e.Facing, target.X-e.At.X, target.Z-e.At.Z) - float64(e.FOV/2)
	switch {
	case rough < -roughError:
		return Visible, true
	case rough > roughError && squared > 1e-9:
		return OutOfCone, false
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

// roughError is twice the most that roughAngle is out by, in degrees.
const roughError = 0.5

// roughAngle is close to the angle between a facing and an offset, and several times cheaper.
func roughAngle(facing, dx, dz float64) float64 {
	x, z := math.Abs(dx), math.Abs(dz)
	t := min(x, z) / max(x, z)
	// Signs carry the angle from its octant to the whole circle, since branches would be unpredictable.
	degrees := float64(t * (45 + float64(15.64*(1-t))))
	degrees = 45 + math.Copysign(45-degrees, z-x)
	degrees = math.Copysign(90-math.Copysign(90-degrees, dx), dz)
	return math.Abs(180 - math.Abs(180-math.Abs(geom.WrapDegrees(facing)-degrees)))
}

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
