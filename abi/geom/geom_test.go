package geom_test

import (
	"math"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestBearingAndDirection(t *testing.T) {
	for i, d := range [][2]float64{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}} {
		v, facing := geom.XZ(d[0], d[1]), float64(45*i)
		if got := geom.Bearing(v.Scale(0.3)); got != facing {
			t.Errorf("Bearing(%v) = %v", v, got)
		}
		if got := geom.Direction(facing - 720); i%2 == 0 && got != v {
			t.Errorf("Direction(%v) = %v", facing, got)
		}
	}
	if a, b := geom.Bearing(geom.Vec3{Y: 1}), geom.Bearing(geom.XZ(1, -1e-300)); a != 0 || b != 0 {
		t.Errorf("straight up is %v, and a hair under 360 is %v", a, b)
	}
	r := geom.Rand(1)
	for range 20_000 {
		facing := r.Between(0, 360)
		sin, cos := math.Sincos(facing * (math.Pi / 180))
		if got := geom.Direction(facing); !(got.Distance(geom.XZ(cos, sin)) < 2e-15) {
			t.Fatalf("Direction(%v) = %v", facing, got)
		}
		if got := geom.Bearing(geom.XZ(cos, sin)); !(math.Abs(got-facing) < 2e-13) {
			t.Fatalf("Bearing gives %v for %v", got, facing)
		}
	}
}

func TestWrapAndTurn(t *testing.T) {
	for _, c := range [][2]float64{{10, 10}, {360, 0}, {-360, 0}, {-90, 270}, {725, 5}, {-1e-20, 0}, {math.Copysign(0, -1), 0}, {1e17, 280}} {
		if got := geom.WrapDegrees(c[0]); got != c[1] || math.Signbit(got) {
			t.Errorf("WrapDegrees(%v) = %v, want %v", c[0], got, c[1])
		}
	}
	for _, c := range [][3]float64{{350, 10, 20}, {10, 350, -20}, {0, 180, 180}, {180, 0, 180}, {-90, 630, 0}, {0, 181, -179}} {
		if got := geom.TurnBetween(c[0], c[1]); got != c[2] {
			t.Errorf("TurnBetween(%v, %v) = %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func TestVectors(t *testing.T) {
	v, w := geom.Vec3{X: 1, Y: 1, Z: 1}, geom.Vec3{X: 4, Y: 13, Z: 5}
	if v.Distance(w) != 5 || w.Sub(v).Length() != 13 || v.Lerp(w, 0.5) != (geom.Vec3{X: 2.5, Y: 7, Z: 3}) {
		t.Errorf("distance %v, length %v, middle %v", v.Distance(w), w.Sub(v).Length(), v.Lerp(w, 0.5))
	}
	for _, bad := range []geom.Vec3{{X: math.NaN()}, {Y: math.Inf(1)}, {Z: math.Inf(-1)}} {
		if bad.Finite() || geom.InRange(bad) {
			t.Errorf("%v passes", bad)
		}
	}
}

func TestLayoutValidate(t *testing.T) {
	for _, c := range []struct {
		columns, rows int
		size, x       float64
		want          string
	}{
		{4096, 4096, 0.01, 1e8, ""}, {8192, 1, 1000, 0, ""},
		{0, 5, 1, 0, "empty"}, {-2, -2, 1, 0, "empty"},
		{8193, 1, 1, 0, "too large"}, {4097, 4096, 1, 0, "too large"}, {math.MaxInt, math.MaxInt, 1, 0, "too large"},
		{1, 1, 0, 0, "cell size"}, {1, 1, math.NaN(), 0, "cell size"}, {1, 1, 1, 2e8, "origin"},
	} {
		err := geom.Layout{Columns: c.columns, Rows: c.rows, CellSize: c.size, Origin: geom.XZ(c.x, 0)}.Validate()
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestLayoutCells(t *testing.T) {
	l := geom.Layout{Columns: 7, Rows: 5, CellSize: 0.3, Origin: geom.XZ(-1, 20)}
	for i := range 9 * 7 {
		column, row := i%9-1, i/9-1
		c, r, inside := l.CellAt(l.Center(column, row))
		if inside != (column >= 0 && column < 7 && row >= 0 && row < 5) || inside && (c != column || r != row) {
			t.Errorf("the middle of %d, %d is in %d, %d, %v", column, row, c, r, inside)
		}
	}
	if _, _, inside := l.CellAt(geom.XZ(math.NaN(), 20)); inside {
		t.Error("NaN is inside")
	}
}

func TestFootprint(t *testing.T) {
	l := geom.Layout{Columns: 10, Rows: 8, CellSize: 0.1}
	for corners, want := range map[[4]float64][4]int{
		{0.3, 0.1, 0.7, 0.6}:           {3, 1, 7, 6},
		{0.7, 0.1, 0.3, 0.6}:           {3, 1, 7, 6},
		{0.25, 0.25, 0.31, 0.25}:       {2, 2, 4, 3},
		{0.3, 0.3, 0.3, 0.3}:           {3, 3, 4, 4},
		{-1e308, -1e308, 1e308, 1e308}: {0, 0, 10, 8},
		{2, 0, 3, 1}:                   {},
		{-1, 0, 0, 1}:                  {},
		{0, 0, math.NaN(), 1}:          {},
	} {
		s := l.Footprint(geom.Rect{From: geom.XZ(corners[0], corners[1]), To: geom.XZ(corners[2], corners[3])})
		got := [4]int{s.MinColumn, s.MinRow, s.MaxColumn, s.MaxRow}
		if s.Empty() {
			got = [4]int{}
		}
		if got != want {
			t.Errorf("%v: got %v, want %v", corners, got, want)
		}
	}
}

func TestRandIsSplitMix64(t *testing.T) {
	r := geom.Rand(1234567)
	for _, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431, 16408922859458223821} {
		if got := r.Uint64(); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestStreamsDifferBySeedAndName(t *testing.T) {
	streams := map[geom.Rand]bool{}
	names := []string{"", "\x00", "a", "b", "ab", "ba", "guard1", "guard2"}
	for seed := range uint64(200) {
		for _, name := range names {
			streams[geom.NewRand(seed, name)] = true
		}
	}
	if len(streams) != 200*len(names) {
		t.Errorf("only %d streams", len(streams))
	}
}

func TestDrawsAreEven(t *testing.T) {
	const draws, bins = 50_000, 5
	var r geom.Rand
	center := geom.XZ(7, -2)
	for name, draw := range map[string]func() int{
		"IntN":     func() int { return r.IntN(bins) },
		"Float64":  func() int { return int(r.Float64() * bins) },
		"Between":  func() int { return int(r.Between(10, 10+bins)) - 10 },
		"InCircle": func() int { return int(r.InCircle(center, 2).DistanceSquared(center) / 4 * bins) },
	} {
		r = 3
		var counts [bins]float64
		for range draws {
			counts[draw()]++
		}
		for _, count := range counts {
			if math.Abs(count-draws/bins) > 400 {
				t.Errorf("%s: %v", name, counts)
			}
		}
	}
}
