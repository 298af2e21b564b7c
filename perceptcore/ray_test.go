package perceptcore

import (
	"math"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestRayAgreesWithExactGeometry(t *testing.T) {
	r, blocked, total := seeded(1), 0, 0
	for range 300 {
		l := roughLevel(r, 1+r.IntN(8), 1+r.IntN(8))
		m, d := l.build(t), randomDisguise(r, l)
		disguised := d.build(t)
		for range 100 {
			perCell := pick(r, 1, 1, 2, 4, 1<<20)
			from, to := l.anywhere(r, perCell), l.anywhere(r, perCell)
			from.Y, to.Y = float64(r.IntN(9)-2)/2, float64(r.IntN(9)-2)/2
			if r.IntN(8) == 0 {
				to.X = from.X
			}
			stop, want := exactRay(l, from, to)
			hit := m.Ray(from, to)
			if hit.Blocked != want || want && hit.At.Sub(from.Lerp(to, stop)).Length() > 1e-6 {
				t.Fatalf("%v to %v: got %+v, want blocked %v at %v, on %v", from, to, hit, want, from.Lerp(to, stop), l)
			}
			if m.Ray(to, from).Blocked != want {
				t.Fatalf("%v to %v differs backwards, on %v", from, to, l)
			}
			if disguised.Ray(d.point(from), d.point(to)).Blocked != want {
				t.Fatalf("%v to %v differs under %+v", from, to, d)
			}
			if total++; want {
				blocked++
			}
		}
	}
	if blocked < total/4 || blocked > total*3/4 {
		t.Errorf("%d of %d rays are blocked, so the cases are lopsided", blocked, total)
	}
}

func TestLongRaysAgreeWithExactGeometry(t *testing.T) {
	r := seeded(2)
	l := scatteredWalls(r, 150, 100, 0.01)
	m := l.build(t)
	for range 300 {
		from, to := l.anywhere(r, 2), l.anywhere(r, 2)
		if r.IntN(3) == 0 {
			from = from.Lerp(to, -1000)
		}
		if _, want := exactRay(l, from, to); m.Ray(from, to).Blocked != want {
			t.Fatalf("%v to %v: want blocked %v", from, to, want)
		}
	}
}

func TestRayRules(t *testing.T) {
	tests := []struct {
		name     string
		level    level
		from, to geom.Vec3
		want     string
	}{
		{"through a wall", drawn(".#."), xyz(0.5, 1, 0.5), xyz(2.5, 1, 0.5), "wall"},
		{"along a thin wall's face", drawn("...", ".#."), xyz(0, 1, 1), xyz(3, 1, 1), "nothing"},
		{"a hair inside the face", drawn("...", ".#."), xyz(0, 1, 1.00001), xyz(3, 1, 1.00001), "wall"},
		{"touching one corner", drawn(".#", ".."), xyz(0.5, 1, 0.5), xyz(1.5, 1, 1.5), "nothing"},
		{"clipping one corner", drawn(".#", ".."), xyz(0.50002, 1, 0.5), xyz(1.5, 1, 1.5), "wall"},
		{"between touching corners", drawn(".#", "#."), xyz(0.7, 1, 0.9), xyz(1.6, 1, 1.2), "wall"},
		{"along a line between touching corners", drawn(".#", "#."), xyz(0, 1, 1), xyz(2, 1, 1), "wall"},
		{"along a seam", drawn(".#.", ".#."), xyz(0, 1, 1), xyz(3, 1, 1), "wall"},
		{"past two walls that do not touch", drawn("..#", "#.."), xyz(0, 1, 1), xyz(3, 1, 1), "nothing"},
		{"away from a face", drawn("#.."), xyz(1, 1, 0.5), xyz(2.5, 1, 0.5), "nothing"},
		{"over water and through glass", drawn(".~g."), xyz(0.5, 1, 0.5), xyz(3.5, 1, 0.5), "nothing"},
		{"into smoke", drawn(".s"), xyz(0.5, 1, 0.5), xyz(1.5, 1, 0.5), "wall"},
		{"out of smoke", drawn("s."), xyz(0.5, 1, 0.5), xyz(1.5, 1, 0.5), "wall"},
		{"level with cover", drawn(".c."), xyz(0.5, 1, 0.5), xyz(2.5, 1, 0.5), "nothing"},
		{"down into cover", drawn(".c."), xyz(0.5, 1.5, 0.5), xyz(2.5, 0.5, 0.5), "cover"},
		{"into a hill", drawn(".^."), xyz(0.5, 1.5, 0.5), xyz(2.5, 1, 0.5), "ground"},
		{"into the bank under cover", drawn("~c"), xyz(0.5, -1, 0.5), xyz(1.5, -1, 0.5), "ground"},
		{"outside", drawn("#"), xyz(-5, -9, -1), xyz(5, -9, -1), "nothing"},
		{"across from far outside", drawn("#"), xyz(-1e8, 1, 0.5), xyz(1e8, 1, 0.5), "wall"},
	}
	for _, test := range tests {
		hit := test.level.build(t).Ray(test.from, test.to)
		if hit.By.String() != test.want || hit.Blocked != (test.want != "nothing") {
			t.Errorf("%s: got %+v, want %s", test.name, hit, test.want)
		}
	}
}

// Near the tolerance for touching, either answer may be right for a graze. A
// closed line of walls must still let nothing through.
func TestNothingLeaksThroughADiagonalWall(t *testing.T) {
	const side = 12
	m := newLevel(side, side, func(column, row int) Cell {
		if column == row {
			return wall
		}
		return Cell{}
	}).build(t)
	r := seeded(3)
	nudged := func(v int) float64 { return float64(v) + pick(r, 0, 1e-12, 1e-6, 3e-6)*r.NormFloat64() }
	var sound Sound
	for i := range 200_000 {
		a, b := 1+r.IntN(side-2), 1+r.IntN(side-2)
		from, to := geom.XZ(nudged(a+1), nudged(1+r.IntN(a))), geom.XZ(nudged(1+r.IntN(b)), nudged(b+1))
		if hit := m.Ray(from, to); !hit.Blocked {
			t.Fatalf("sight passes from %v to %v", from, to)
		}
		if isInWall := int(from.X) == int(from.Z); i%100 == 0 && !isInWall {
			sound.Spread(m, from, 100)
			if way, ok := sound.Reaches(to); ok {
				t.Fatalf("sound passes from %v to %v in %g", from, to, way)
			}
		}
	}
}

func TestAnyFloatIsSafeAndBounded(t *testing.T) {
	const side = 40
	r := seeded(4)
	odd := func() float64 { return pick(r, oddFloats...) }
	point := func() geom.Vec3 { return xyz(odd(), pick(r, 1, odd()), odd()) }
	var sound Sound
	for _, cellSize := range []float64{geom.MinCellSize, 1, geom.MaxCellSize} {
		m := scatteredWalls(r, side, side, 0.02).buildAt(t, geom.XZ(-0.1, -0.1), cellSize)
		for i := range 30_000 {
			from, to := point(), point()
			hit := m.Ray(from, to)
			if hit.Cells > 3*side || !hit.At.Finite() || !hit.Blocked && !(from.Finite() && to.Finite()) {
				t.Fatalf("%v to %v: %+v", from, to, hit)
			}
			eye, body := Eye{from, odd(), odd(), odd(), odd()}, Body{to, odd()}
			if s := m.Explain(eye, body); s.Verdict != m.Look(eye, body) || s.String() == "" {
				t.Fatalf("%+v and %+v: Look and Explain differ", eye, body)
			}
			if i%10 != 0 {
				continue
			}
			blocker := Blocker{geom.Rect{From: point(), To: point()}, odd(), true}
			m.Add(blocker)
			work := sound.Spread(m, from, odd())
			if way, _ := sound.Reaches(to); work > 3*side*side || math.IsNaN(way) {
				t.Fatalf("sound from %v to %v: work %d, way %g", from, to, work, way)
			}
			m.Remove(blocker)
		}
	}
}
