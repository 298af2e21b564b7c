package perceptcore

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func quad(a, b, c, d geom.Vec3) []geom.Triangle { return []geom.Triangle{{a, b, c}, {a, c, d}} }

func floorAt(y, x0, z0, x1, z1 float64) []geom.Triangle {
	return quad(xyz(x0, y, z0), xyz(x0, y, z1), xyz(x1, y, z1), xyz(x1, y, z0))
}

func wallBetween(x0, z0, x1, z1, low, high float64) []geom.Triangle {
	return quad(xyz(x0, low, z0), xyz(x1, low, z1), xyz(x1, high, z1), xyz(x0, high, z0))
}

func sidesOfBox(b Box) []geom.Triangle {
	l, h := b.Low, b.High
	return slices.Concat(floorAt(l.Y, l.X, l.Z, h.X, h.Z), floorAt(h.Y, l.X, l.Z, h.X, h.Z),
		wallBetween(l.X, l.Z, h.X, l.Z, l.Y, h.Y), wallBetween(l.X, h.Z, h.X, h.Z, l.Y, h.Y),
		wallBetween(l.X, l.Z, l.X, h.Z, l.Y, h.Y), wallBetween(h.X, l.Z, h.X, h.Z, l.Y, h.Y))
}

// house has a floor of two slabs, an upper floor at 3, a wall at x = 8, and a ramp of 45° outside.
func house() []geom.Triangle {
	return slices.Concat(
		sidesOfBox(Box{xyz(0, -1, 0), xyz(5, 0, 10)}), sidesOfBox(Box{xyz(5, -1, 0), xyz(10, 0, 10)}),
		floorAt(3, 0, 0, 10, 10), wallBetween(8, 0, 8, 10, 0, 3),
		quad(xyz(20, 0, 0), xyz(20, 0, 10), xyz(23, 3, 10), xyz(23, 3, 0)))
}

func within(r *rand.Rand, reach float64) geom.Vec3 {
	return xyz(r.Float64()-0.5, r.Float64()-0.5, r.Float64()-0.5).Scale(2 * reach)
}

// soup returns triangles of very different sizes.
func soup(r *rand.Rand, count int) []geom.Triangle {
	triangles := make([]geom.Triangle, count)
	for i := range triangles {
		p, size := within(r, 20), pick(r, 0.1, 1, 1, 1, 2, 8)
		triangles[i] = geom.Triangle{p, p.Add(within(r, size)), p.Add(within(r, size))}
	}
	return triangles
}

func crates(r *rand.Rand, count int, reach float64) []Box {
	boxes := make([]Box, count)
	for i := range boxes {
		p := within(r, reach)
		p.Y = pick(r, 0.0, 3, 6)
		boxes[i] = Box{p, p.Add(xyz(pick(r, 0.2, 1, 1, 2), pick(r, 1.0, 2), pick(r, 0.2, 1, 1, 1, 1, 1, 1, 9)))}
	}
	return boxes
}

func furnished(triangles []geom.Triangle, boxes ...Box) *Scenery {
	s := NewScenery(triangles)
	for _, b := range boxes {
		s.Add(b)
	}
	return s
}

func TestSceneryRayNamesWhatItMeets(t *testing.T) {
	s := furnished(house(), Box{xyz(1, 0, 8), xyz(2, 1, 9)}, Box{xyz(2, 0, 8), xyz(3, 1, 9)}, Box{xyz(6, 0, 8), xyz(6, 2, 9)})
	var nowhere geom.Vec3
	for name, test := range map[string]struct {
		from, to geom.Vec3
		by       Obstacle
		at       geom.Vec3
	}{
		"wall":                        {xyz(1, 1, 1), xyz(9, 1, 1), ByWall, xyz(8, 1, 1)},
		"wall from behind":            {xyz(9, 1, 1), xyz(1, 1, 1), ByWall, xyz(8, 1, 1)},
		"nearest floor":               {xyz(2, 5, 2), xyz(2, -3, 2), ByGround, xyz(2, 3, 2)},
		"ceiling":                     {xyz(2, 1, 2), xyz(4, 5, 2), ByCeiling, xyz(3, 3, 2)},
		"ramp":                        {xyz(19, 1, 5), xyz(27, 1, 5), ByGround, xyz(21, 1, 5)},
		"under the ramp":              {xyz(27, 1, 5), xyz(19, 1, 5), ByCeiling, xyz(21, 1, 5)},
		"along the floor to a wall":   {xyz(1, 0, 1), xyz(9, 0, 1), ByWall, xyz(8, 0, 1)},
		"crate before the wall":       {xyz(0, 0.5, 8.5), xyz(16, 0.5, 8.5), ByBlocker, xyz(1, 0.5, 8.5)},
		"wall before the crate":       {xyz(16, 0.5, 8.5), xyz(0, 0.5, 8.5), ByWall, xyz(8, 0.5, 8.5)},
		"between touching crates":     {xyz(2, 0.5, 6), xyz(2, 0.5, 10), ByBlocker, xyz(2, 0.5, 8)},
		"from inside a crate":         {xyz(1.5, 0.5, 8.5), xyz(1.5, 0.5, 1), ByBlocker, xyz(1.5, 0.5, 8.5)},
		"from side to side of one":    {xyz(1.5, 0.5, 8), xyz(1.5, 0.5, 9), ByBlocker, xyz(1.5, 0.5, 8)},
		"along the floor to a crate":  {xyz(1.5, 0, 6), xyz(1.5, 0, 10), ByBlocker, xyz(1.5, 0, 8)},
		"a door with no thickness":    {xyz(5, 1, 8.5), xyz(7, 1, 8.5), ByBlocker, xyz(6, 1, 8.5)},
		"to a point on the floor":     {xyz(1, 1.7, 1), xyz(7, 0, 3), ByNothing, nowhere},
		"to a point on the wall":      {xyz(1, 1.7, 1), xyz(8, 1, 3), ByNothing, nowhere},
		"to a point on the ceiling":   {xyz(1, 1.7, 1), xyz(4, 3, 3), ByNothing, nowhere},
		"to a point on a crate":       {xyz(1, 1.7, 1), xyz(1.5, 0.5, 8), ByNothing, nowhere},
		"from a point on a crate":     {xyz(1.5, 0.5, 8), xyz(1, 1.7, 1), ByNothing, nowhere},
		"along the floor over a seam": {xyz(1, 0, 1), xyz(7, 0, 3), ByNothing, nowhere},
		"along a floor over a wall":   {xyz(1, 3, 1), xyz(9, 3, 3), ByNothing, nowhere},
		"along the wall":              {xyz(8, 1, 1), xyz(8, 2, 9), ByNothing, nowhere},
		"along the ramp":              {xyz(20.1, 0.1, 1), xyz(22.7, 2.7, 9), ByNothing, nowhere},
		"along the top of a crate":    {xyz(0, 1, 8.5), xyz(4, 1, 8.5), ByNothing, nowhere},
		"no length":                   {xyz(1, 0, 1), xyz(1, 0, 1), ByNothing, nowhere},
	} {
		if hit := s.Ray(test.from, test.to); hit.Blocked != (test.by != ByNothing) || hit.By != test.by || hit.At != test.at {
			t.Errorf("%s: got %+v, want the %v at %v", name, hit, test.by, test.at)
		}
	}
	for _, bad := range []float64{math.NaN(), inf, 2e12} {
		if hit := s.Ray(xyz(1, bad, 1), xyz(1, 1, 1)); hit != (Hit{Blocked: true}) {
			t.Errorf("a ray from %v gives %+v", bad, hit)
		}
	}
}

func TestNobodySeesThroughAFloor(t *testing.T) {
	s, eye := NewScenery(house()), Eye{At: xyz(2, 0, 2), Height: 1.5, FOV: 90, Range: 5}
	for _, test := range []struct {
		body Body
		want string
	}{
		{Body{xyz(2, 3, 2), 1}, "blocked by the ceiling at (2, 3, 2)"},
		{Body{xyz(4, 3, 2), 0}, "blocked by the ceiling at (4, 3, 2)"},
		{Body{xyz(2, 0, 2), 1}, "in sight, 0 m away and 0° off its facing"},
		{Body{xyz(6, 0, 2), 0}, "in sight, 4 m away and 0° off its facing"},
		{Body{xyz(2, 0, 4), 1}, "90° off its facing, limit 45°"},
		{Body{xyz(9, 0, 2), 1}, "7 m away, limit 5 m"},
		{Body{xyz(4, 0, 2), inf}, "a position or height is out of range"},
	} {
		if got := s.Explain(eye, test.body); got.String() != test.want || got.Verdict != s.Look(eye, test.body) {
			t.Errorf("%v: got %q, and Look says %v", test.body, got, s.Look(eye, test.body))
		}
	}
}

func TestBelowAndAbove(t *testing.T) {
	s := furnished(house(), Box{xyz(1, 0, 1), xyz(3, 0.5, 3)})
	const none = -99
	for p, want := range map[geom.Vec3][2]float64{
		xyz(2, 1, 2): {0, 3}, xyz(2, 0, 2): {0, 3}, xyz(2, 3-1e-6, 2): {3, none}, xyz(2, 1e9, 2): {3, none},
		xyz(8, 1, 2): {0, 3}, xyz(5, 1, 10): {0, 3}, xyz(2, -5, 2): {none, -1}, xyz(21.5, 1.5, 5): {1.5, none},
		xyz(22, 0, 5): {none, 2}, xyz(15, 1, 5): {none, none}, xyz(2, math.NaN(), 2): {none, none},
	} {
		for i, find := range []func(geom.Vec3) (float64, bool){s.Below, s.Above} {
			if y, ok := find(p); ok != (want[i] != none) || ok && y != want[i] {
				t.Errorf("%s %v: got %v, %v, want %v", []string{"below", "above"}[i], p, y, ok, want[i])
			}
		}
	}
}

// globe is a closed, lumpy surface, every part of which faces the centre.
func globe(r *rand.Rand, centre geom.Vec3, radius float64) (triangles []geom.Triangle) {
	const rings, sectors = 12, 24
	var points [rings + 1][sectors]geom.Vec3
	for ring := range points {
		tilt := geom.Direction(180 * float64(ring) / rings)
		for sector := range sectors {
			p := raised(geom.Direction(360*float64(sector)/sectors).Scale(tilt.Z), tilt.X)
			points[ring][sector] = centre.Add(p.Scale(radius * (1 + r.Float64()/10)))
			if ring%rings == 0 {
				points[ring][sector] = raised(centre, radius*tilt.X)
			}
		}
	}
	for ring := range rings {
		for a := range sectors {
			b := (a + 1) % sectors
			triangles = append(triangles, quad(points[ring][a], points[ring][b], points[ring+1][b], points[ring+1][a])...)
		}
	}
	return triangles
}

func TestNoRaySlipsThroughAnEdgeOrACorner(t *testing.T) {
	r := seeded(40)
	for _, test := range []struct{ away, radius float64 }{{0, 0.05}, {0, 10}, {1e4, 3}, {1e8, 30}, {0, 1e10}} {
		centre := within(r, test.away)
		triangles := globe(r, centre, test.radius)
		s := NewScenery(triangles)
		for range 20000 {
			triangle, corner := pick(r, triangles...), r.IntN(3)
			seam := triangle[corner].Lerp(triangle[(corner+1)%3], pick(r, 0, 0.5, r.Float64()))
			// Aiming lower by the lift puts the ray on the seam itself.
			from := centre.Add(within(r, test.radius/5))
			to := from.Lerp(raised(seam, pick(r, 0, -lift/2, -lift)), 2)
			if r.IntN(2) == 0 {
				from, to = raised(from, -lift), raised(from.Lerp(seam, 2), -lift)
			}
			if !s.Ray(from, to).Blocked || !s.Ray(to, from).Blocked {
				t.Fatalf("%+v: the ray from %v to %v slips through", test, from, to)
			}
		}
	}
}

func TestNoRaySlipsWhereACornerLiesOnAnEdge(t *testing.T) {
	r := seeded(41)
	for range 3000 {
		a, b, side := within(r, 50), within(r, 50), within(r, 20)
		middle := a.Lerp(b, r.Float64())
		triangles := []geom.Triangle{{a, b, a.Add(side)}, {a, middle, a.Sub(side)}, {middle, b, a.Sub(side)}}
		seam, way := raised(a.Lerp(b, r.Float64()), -lift), normalOf(triangles[0])
		way = way.Scale(5 / way.Length()).Add(within(r, 1))
		if !NewScenery(triangles).Ray(seam.Add(way), seam.Sub(way)).Blocked {
			t.Fatalf("a ray through %v slips between %v", seam, triangles)
		}
	}
}

func TestOddTrianglesAreHarmless(t *testing.T) {
	r := seeded(42)
	plain := append(soup(r, 300), floorAt(-30, -1e11, -1e11, 1e11, 1e11)...)
	odd := slices.Clone(plain)
	for _, triangle := range plain {
		p, q := within(r, 20), within(r, 20)
		odd = append(odd, geom.Triangle{p, p, p}, geom.Triangle{p, q, p}, geom.Triangle{p, p.Lerp(q, 0.3), q},
			geom.Triangle{p, q, xyz(0, pick(r, math.NaN(), inf, 1e300), 0)})
		odd = append(odd, slices.Repeat([]geom.Triangle{triangle, {triangle[1], triangle[0], triangle[2]}}, 50)...)
	}
	want, got := NewScenery(plain), NewScenery(odd)
	for range 5000 {
		from, to := within(r, 40), within(r, 40)
		a, b := got.Ray(from, to), want.Ray(from, to)
		if a.At != b.At || a.By != b.By || a.Cells > 10*b.Cells+50 || from.Y > -29 && to.Y < -31 && !a.Blocked {
			t.Fatalf("from %v to %v: got %+v, want %+v", from, to, a, b)
		}
	}
	if hit := NewScenery(nil).Ray(xyz(0, 0, 0), xyz(1, 1, 1)); hit != (Hit{}) {
		t.Errorf("an empty scenery gives %+v", hit)
	}
}

func (t *tree) depth(l link) (deepest int) {
	if l < 0 {
		return 0
	}
	for _, branch := range t.nodes[l].links {
		if branch != 0 {
			deepest = max(deepest, t.depth(branch))
		}
	}
	return deepest + 1
}

func TestNestedTrianglesMakeNoDeepTree(t *testing.T) {
	var triangles []geom.Triangle
	for size := 1e-3; size < 1e11; size *= 1.002 {
		triangles = append(triangles, geom.Triangle{xyz(size, 0, 0), xyz(0, size, 0), xyz(0, 0, size)})
	}
	s := NewScenery(triangles)
	if hit := s.Ray(xyz(0, 0, 0), xyz(1e11, 1e11, 1e11)); s.tree.depth(0) > maxDepth || math.Abs(hit.At.X-1e-3/3) > 1e-9 {
		t.Errorf("the tree is %d deep, and the ray gives %+v", s.tree.depth(0), hit)
	}
}

func TestBoxesLeaveNoTraceOfTheirOrder(t *testing.T) {
	r := seeded(43)
	boxes := crates(r, 600, 30)
	boxes = append(boxes, boxes[:50]...)
	// These differ in less than a step of the curve, and in the sign of zero.
	boxes = append(boxes, Box{xyz(0, 0, 0), xyz(1, 1, 1)}, Box{xyz(0, 0, 0), xyz(1, 1, 1.001)})
	want := furnished(house(), boxes...)
	passing := append(crates(r, 300, 30), boxes[:100]...)
	mixed := slices.Concat(boxes, passing)
	r.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
	crowded := furnished(house(), append(mixed, Box{xyz(0, 0, 0), xyz(5, 5, 5)}, Box{High: xyz(9, math.NaN(), 9)})...)
	got, untouched := crowded.Clone(), furnished(house(), append(mixed, Box{xyz(5, 5, 5), xyz(0, 0, 0)})...)
	for _, b := range slices.Concat(passing, crates(r, 50, 30), []Box{{xyz(math.Copysign(0, -1), 0, 0), xyz(5, 5, 5)}}) {
		got.Remove(b)
	}
	for range 3000 {
		from, to := within(r, 20), within(r, 20)
		if a, b := got.Ray(from, to), want.Ray(from, to); a != b {
			t.Fatalf("from %v to %v: got %+v, want %+v", from, to, a, b)
		}
		if a, b := crowded.Ray(from, to), untouched.Ray(from, to); a != b {
			t.Fatalf("a change to a clone made the original give %+v, not %+v", a, b)
		}
	}
}

func TestManyBoxesCostLittleWork(t *testing.T) {
	r := seeded(44)
	s, work := furnished(nil, crates(r, 1<<16, 500)...), 0
	const rays = 1000
	for range rays {
		from := within(r, 480)
		from.Y = 1.5
		work += s.Ray(from, from.Add(geom.Direction(r.Float64()*360).Scale(15))).Cells
	}
	if work > 150*rays {
		t.Errorf("a ray looks at %d nodes on average", work/rays)
	}
}

func TestSceneryLookAllocatesNothingAndMayBeShared(t *testing.T) {
	s := furnished(house(), crates(seeded(45), 100, 50)...)
	look := func() {
		if got := s.Look(Eye{xyz(2, 0, 2), 1.7, 0, 90, 20}, Body{xyz(9, 0, 2), 1}); got != Hidden {
			t.Errorf("a body behind the wall is %v", got)
		}
		s.Look(Eye{xyz(-20, 0, 2), 1.7, 180, 90, 20}, Body{xyz(-29, 0, 2), 1})
	}
	if allocations := testing.AllocsPerRun(10, look); allocations > 0 {
		t.Errorf("Look allocates %v times", allocations)
	}
	var lookers sync.WaitGroup
	for range 4 {
		lookers.Go(look)
	}
	lookers.Wait()
}
