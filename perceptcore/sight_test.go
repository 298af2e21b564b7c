package perceptcore

import (
	"math"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestRangeAndCone(t *testing.T) {
	m := drawn(".").build(t)
	tests := []struct {
		name      string
		fov, x, z float64
		want      Verdict
	}{
		{"half a metre ahead", 60, 0.5, 0, Visible},
		{"distance zero", 0, 0, 0, Visible},
		{"at the range", 360, -6, 8, Visible},
		{"past the range", 360, 10.000001, 0, OutOfRange},
		{"range comes before cone", 60, -11, 0, OutOfRange},
		{"on the edge of 60", 60, math.Sqrt(3), 1, Visible},
		{"past the edge of 60", 60, math.Sqrt(3), 1.00001, OutOfCone},
		{"on a cone of 0", 0, 5, 0, Visible},
		{"beside a cone of 0", 0, 5, 0.00001, OutOfCone},
		{"behind a cone of 0", 0, -5, 0, OutOfCone},
		{"on the edge of 180", 180, 0, -5, Visible},
		{"past the edge of 180", 180, -0.00001, -5, OutOfCone},
		{"on the edge of 270", 270, -3, 3, Visible},
		{"past the edge of 270", 270, -3.00001, 3, OutOfCone},
		{"behind 360", 360, -5, 0, Visible},
		{"a cone that is NaN", math.NaN(), 5, 0, OutOfCone},
		{"a place that is NaN", 360, math.NaN(), 0, OutOfRange},
	}
	for _, test := range tests {
		eye := Eye{Height: 1.5, FOV: test.fov, Range: 10}
		if got := m.Look(eye, Body{geom.XZ(test.x, test.z), 1}); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestConeAgreesWithTrigonometry(t *testing.T) {
	m, r := drawn(".").build(t), seeded(5)
	for range 20_000 {
		eye := Eye{Height: 1, Facing: r.Float64()*1440 - 720, FOV: r.Float64() * 360, Range: 10}
		off := r.Float64()*360 - 180
		sin, cos := math.Sincos((eye.Facing + off) * math.Pi / 180)
		s := m.Explain(eye, Body{geom.XZ(5*cos, 5*sin), 1})
		if math.Abs(s.Angle-math.Abs(off)) > 1e-9 || (s.Verdict == Visible) != (math.Abs(off) <= eye.FOV/2) {
			t.Fatalf("%+v with a body %g° off: %+v", eye, off, s)
		}
	}
}

func TestMovedOrMirroredSceneGivesTheSameSightings(t *testing.T) {
	r := seeded(6)
	var counts [Hidden + 1]int
	for range 200 {
		l := roughLevel(r, 9, 7)
		m, d := l.build(t), randomDisguise(r, l)
		disguised := d.build(t)
		for range 500 {
			perCell := pick(r, 1, 2, 10)
			eye := Eye{l.anywhere(r, perCell), 1.5, float64(45 * r.IntN(8)), pick(r, 0., 60, 90, 180, 270, 360), pick(r, 0, 2.5, 5, 10)}
			body := Body{l.anywhere(r, perCell), 1}
			want := m.Look(eye, body)
			counts[want]++
			moved := Eye{d.point(eye.At), eye.Height, d.facing(eye.Facing), eye.FOV, eye.Range * d.scale}
			if got := disguised.Explain(moved, Body{d.point(body.At), 1}); got.Verdict != want {
				t.Fatalf("%+v and %+v: %v, but %v under %+v", eye, body, want, got, d)
			}
		}
	}
	if min(counts[Visible], counts[OutOfRange], counts[OutOfCone], counts[Hidden]) < 1000 {
		t.Errorf("some verdict is hardly tested: %v", counts)
	}
}

func TestSightingInWords(t *testing.T) {
	m := drawn("....#.").build(t)
	eye := Eye{At: geom.XZ(0, 0.5), Height: 1.5, FOV: 60, Range: 10}
	for want, at := range map[string]geom.Vec3{
		"12.3 m away, limit 10 m":                  geom.XZ(12.31, 0.5),
		"10.002 m away, limit 10 m":                geom.XZ(10.002, 0.5),
		"45° off its facing, limit 30°":            geom.XZ(2, 2.5),
		"blocked by the wall at (4, 0.5)":          geom.XZ(5.5, 0.5),
		"in sight, 3 m away and 0° off its facing": geom.XZ(3, 0.5),
		"a position or height is out of range":     xyz(3, inf, 0.5),
	} {
		if got := m.Explain(eye, Body{at, 1}).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
