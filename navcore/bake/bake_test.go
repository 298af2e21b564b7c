package bake_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/bake"
	"github.com/npchost/npchost/navcore/mesh"
)

func clutter(random *rand.Rand, origin geom.Vec3, side float64, count int) (blocks []block, triangles []geom.Triangle) {
	triangles = slab(origin.X, origin.Z, origin.X+side, origin.Z+side, origin.Y)
	for range count {
		b := block{origin.Add(geom.XZ(random.Float64()*side, random.Float64()*side)), at(0.02+random.Float64()*2, 3, 0.02+random.Float64()*0.5), random.Float64() * 360}
		blocks, triangles = append(blocks, b), append(triangles, b.triangles()...)
	}
	return blocks, triangles
}

func TestTheMeshIsWhereABodyFitsByExactGeometry(t *testing.T) {
	const side = 24
	nearest, furthest := 0.0, 0.0
	for seed := range uint64(24) {
		random, rules := rand.New(rand.NewPCG(seed, 1)), usual
		rules.Radius = []float64{0.25, 0.35, 0.6, 1}[seed%4]
		origin := at(random.Float64()*2000-1000, float64(seed)-7.3, random.Float64()*2000-1000)
		blocks, triangles := clutter(random, origin, side, int(seed)*3)
		g := groundOf(t, triangles, rules)
		room := func(p geom.Vec3) float64 {
			least := min(p.X-origin.X, p.Z-origin.Z, origin.X+side-p.X, origin.Z+side-p.Z)
			for _, b := range blocks {
				least = min(least, b.distance(p))
			}
			return least - rules.Radius
		}
		for range 3000 {
			p := origin.Add(geom.XZ(random.Float64()*side, random.Float64()*side))
			if has(g, p) {
				nearest = min(nearest, room(p))
			} else {
				furthest = max(furthest, room(p))
			}
			// The tiles and polygons must all be joined.
			if q := p.Add(geom.Direction(random.Float64() * 360)); min(room(p), room(q)) > 1 && !g.CanWalkStraight(p, q) {
				t.Fatalf("seed %d: there is a wall between %v and %v", seed, p, q)
			}
		}
	}
	t.Logf("a body may overlap a wall by %.3f m, and is kept at most %.3f m further off than it need be", -nearest, furthest)
	if nearest < -0.17 || furthest > 0.25 {
		t.Error("that is too far from the truth")
	}
}

func TestADoorwayPassesTheBodiesThatFitIt(t *testing.T) {
	var finder mesh.Finder
	for shift := 0.0; shift < 0.125; shift += 1.0 / 64 {
		for _, c := range []struct {
			width, height, radius, headroom float64
			passes                          bool
		}{{1, 2, 0.35, 1.8, true}, {0.65, 2, 0.35, 1.8, false}, {1, 1.7, 0.35, 1.8, false}, {1, 1.1, 0.35, 1, true}, {2.25, 2, 1, 1.8, true}, {1.9, 2, 1, 1.8, false}} {
			rules, left := usual, 3+shift
			rules.Radius, rules.Headroom = c.radius, c.headroom
			g := groundOf(t, slices.Concat(slab(0, 0, 8, 8, 0), box(0, 3.9, left, 4.1, 0, 3), box(left+c.width, 3.9, 8, 4.1, 0, 3), box(0, 3.9, 8, 4.1, c.height, 3)), rules)
			if finder.Reachable(g, geom.XZ(2, 2), geom.XZ(2, 6)) != c.passes {
				t.Errorf("%+v is wrong, %g m off the cells", c, shift)
			}
		}
	}
}

func TestSlopesAndStepsAreWalkedUpToTheirLimits(t *testing.T) {
	var finder mesh.Finder
	for _, c := range []struct {
		degrees, step, maxStep float64
		passes                 bool
	}{{44, 0, 0.55, true}, {47, 0, 0.55, false}, {40, 0, 0, true}, {0, 0.55, 0.55, true}, {0, 0.56, 0.55, false}, {0, 0.2, 0, false}} {
		rise, rules := 20*math.Tan(c.degrees*math.Pi/180), usual
		rules.MaxStep = c.maxStep
		g := groundOf(t, slices.Concat(slab(0, 0, 4, 4, 0), quad(at(4, 0, 0), at(24, rise, 0), at(24, rise, 4), at(4, 0, 4)), box(24, 0, 28, 4, rise-1, rise+c.step)), rules)
		if finder.Reachable(g, geom.XZ(2, 2), at(26, rise+c.step, 2)) != c.passes {
			t.Errorf("%+v is wrong", c)
		}
		for x := 1.0; x < 23 && c.passes; x += 0.37 {
			if want := at(x, max(x-4, 0)*rise/20, 1.3); !has(g, want) {
				t.Fatalf("%+v: the ground misses %v", c, want)
			}
		}
	}
}

func TestASpiralIsWalkedOverItself(t *testing.T) {
	const turns, perTurn, pitch = 4, 24, 3.0
	for _, center := range []geom.Vec3{{}, {X: 7.3, Z: -9.1}} {
		triangles := slab(-16, -16, 16, 16, -20)
		tread := func(i int, radius float64) geom.Vec3 {
			return center.Add(geom.Direction(float64(i) * 360 / perTurn).Scale(radius)).Add(at(0, float64(i)*pitch/perTurn, 0))
		}
		for i := range turns * perTurn {
			triangles = append(triangles, quad(tread(i, 2), tread(i, 4.5), tread(i+1, 4.5), tread(i+1, 2))...)
		}
		g := groundOf(t, triangles, usual)
		path := new(mesh.Finder).Find(g, navcore.Request{From: tread(2, 3), To: tread(turns*perTurn-2, 3)})
		if inner := 2.35 * 2 * math.Pi * (turns - 4.0/perTurn); path.Status != navcore.Found || math.Abs(path.Length/inner-1) > 0.06 {
			t.Fatalf("the way up is %v and %g m, where the inner edge is %g", path.Status, path.Length, inner)
		}
		for i := 1; i < len(path.Points); i++ {
			if a, b := path.Points[i-1], path.Points[i]; !g.CanWalkStraight(a, b) || math.Abs(g.HeightAfter(a, b)-b.Y) > 0.05 {
				t.Errorf("the leg from %v to %v cannot be walked", a, b)
			}
		}
		if floors := g.Mesh().Floors(tread(6, 3), 0); len(floors) != turns+1 {
			t.Errorf("the floors are %v", floors)
		}
	}
}

func TestDropsAndJumpsAreFound(t *testing.T) {
	railing := box(3.9, 0, 4, 6, 0, 1)
	for name, c := range map[string]struct {
		gap, fall, maxJump float64
		more               []geom.Triangle
		there, back        string
	}{
		"a ledge":               {fall: 1.9, there: navcore.Drop},
		"a cliff":               {fall: 2.1},
		"a railing":             {fall: 1.5, more: railing},
		"a slit in a railing":   {fall: 1.5, more: slices.Concat(box(3.9, 0, 4, 2.8, 0, 1), box(3.9, 3.2, 4, 6, 0, 1))},
		"a gate in a railing":   {fall: 1.5, more: slices.Concat(box(3.9, 0, 4, 1.1, 0, 1), box(3.9, 2.3, 4, 6, 0, 1)), there: navcore.Drop},
		"a low roof":            {fall: 1.5, more: box(4, 0, 12, 6, 1, 4)},
		"a gap and no jumping":  {gap: 1.5},
		"a gap":                 {gap: 1.5, maxJump: 1.5, there: navcore.Jump, back: navcore.Jump},
		"a wide gap":            {gap: 1.9, maxJump: 1.5},
		"a gap and a fall":      {gap: 1.5, fall: 1.5, maxJump: 2, there: navcore.Jump},
		"a gap behind railings": {gap: 1, maxJump: 2, more: railing},
	} {
		for _, facing := range []float64{0, 90, 37, 200} {
			turn := func(p geom.Vec3) geom.Vec3 {
				return geom.Direction(facing).Scale(p.X).Add(geom.Direction(facing + 90).Scale(p.Z)).Add(at(0, p.Y, 0))
			}
			triangles, rules := slices.Concat(box(0, 0, 4, 6, -9, 0), box(4+c.gap, 0, 12, 6, -9, -c.fall), c.more), usual
			for i := range triangles {
				triangles[i] = geom.Triangle{turn(triangles[i][0]), turn(triangles[i][1]), turn(triangles[i][2])}
			}
			rules.MaxDrop, rules.MaxJump = 2, c.maxJump
			g := groundOf(t, triangles, rules)
			way := func(from, to geom.Vec3) (kinds string) {
				for _, leap := range new(mesh.Finder).Find(g, navcore.Request{From: turn(from), To: turn(to)}).Leaps {
					kinds += leap.Link.Kind
				}
				return kinds
			}
			if a, b := at(1, 0, 3), at(10, -c.fall, 3); way(a, b) != c.there || way(b, a) != c.back {
				t.Errorf("%s at %g°: there by %q, and back by %q", name, facing, way(a, b), way(b, a))
			}
		}
	}
}

func TestTheInsideOfABoxIsNoFloor(t *testing.T) {
	g := groundOf(t, slices.Concat(slab(0, 0, 20, 10, 0), box(1, 1, 9, 9, 0, 2.5), box(11, 1, 19, 9, 2.3, 2.5)), usual)
	if solid, roofed := g.Mesh().Floors(geom.XZ(5, 5), 0), g.Mesh().Floors(geom.XZ(15, 5), 0); len(solid) != 1 || solid[0].Y != 2.5 || len(roofed) != 2 {
		t.Errorf("a box has the floors %v, and a roof %v", solid, roofed)
	}
}

func TestUntidyGeometryGivesTheSameGroundOrAClearError(t *testing.T) {
	_, tidy := clutter(rand.New(rand.NewPCG(1, 2)), geom.Vec3{}, 20, 20)
	bytesOf := func(triangles []geom.Triangle, workers int) []byte {
		plan, err := bake.Bake(triangles, bake.Rules{Radius: 0.35, Headroom: 1.8, MaxSlope: 45, MaxStep: 0.55, MaxDrop: 3, MaxJump: 2}, bake.Options{Workers: workers})
		if err != nil || len(plan.Polygons) == 0 {
			t.Fatalf("there is no ground: %v", err)
		}
		return plan.Append(nil)
	}
	want, reversed := bytesOf(tidy, 1), slices.Clone(tidy)
	slices.Reverse(reversed)
	for name, triangles := range map[string][]geom.Triangle{
		"the same": tidy, "reversed": reversed, "doubled": slices.Concat(tidy, tidy),
		"degenerate": append(slices.Clone(tidy), geom.Triangle{at(3, 1, 3), at(3, 1, 3), at(3, 1, 3)}, geom.Triangle{at(1, 1, 1), at(2, 1, 2), at(8, 1, 8)}),
	} {
		if !bytes.Equal(bytesOf(triangles, 3), want) {
			t.Errorf("%s triangles bake differently on three workers", name)
		}
	}
	if insideOut := groundOf(t, slab(0, 10, 10, 0, 1), usual); !has(insideOut, at(5, 1, 5)) {
		t.Error("a floor that faces down is not walked on")
	}
	var stack []geom.Triangle
	for i := range 4000 {
		stack = append(stack, slab(0, 0, 4, 4, float64(i))...)
	}
	for want, triangles := range map[string][]geom.Triangle{
		"128":           stack,
		"of the origin": {{{X: math.NaN()}}}, "the limit is 8192 m": slab(0, 0, 10_000, 1, 0), "square metres": slab(0, 0, 5000, 5000, 0),
	} {
		if _, err := bake.Bake(triangles, usual, bake.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error %v lacks %q", err, want)
		}
	}
}

// Any soup must give convex polygons, which mesh.New checks, with legs that can be walked.
func FuzzBake(f *testing.F) {
	for seed := range uint64(12) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 3))
		near := func(p geom.Vec3, across, up float64) geom.Vec3 {
			return p.Add(at((random.Float64()-0.5)*across, (random.Float64()-0.5)*up, (random.Float64()-0.5)*across))
		}
		var triangles []geom.Triangle
		for range 20 + random.IntN(300) {
			middle, size := near(geom.Vec3{}, 24, 9), 1+random.Float64()*16
			triangles = append(triangles, geom.Triangle{near(middle, size, size/6), near(middle, size, size/6), near(middle, size, size/6)})
		}
		rules := bake.Rules{Radius: random.Float64() / 2, Headroom: random.Float64() * 2, MaxSlope: 60, MaxStep: random.Float64() * 1.2, MaxDrop: 2, MaxJump: float64(seed % 3)}
		g := groundOf(t, triangles, rules)
		var finder mesh.Finder
		for i := 0; i < 40 && g.Mesh().Len() > 0; i++ {
			from, to := g.Mesh().Outline(random.IntN(g.Mesh().Len()))[0], g.Mesh().Outline(random.IntN(g.Mesh().Len()))[1]
			if path := finder.Find(g, navcore.Request{From: from, To: to}); (path.Status == navcore.Found) != finder.Reachable(g, from, to) || !geom.Finite(path.Length) {
				t.Errorf("from %v to %v gives %+v", from, to, path)
			}
		}
	})
}

func TestADoorwayAtAnyAnglePassesABodyWithRoomToSpare(t *testing.T) {
	var finder mesh.Finder
	random := rand.New(rand.NewPCG(1, 5))
	for i := range 240 {
		rules := usual
		rules.Radius = []float64{0.35, 0.35, 0.25, 0.5, 0.8}[i%5]
		spare, facing, thickness := []float64{0.2, 0.3, -0.02}[i%3], random.Float64()*360, 0.05+random.Float64()
		// Half of them lie across the corner of four tiles.
		middle := geom.XZ(random.Float64(), random.Float64()).Add(geom.XZ(1, 1).Scale(float64(i % 2 * 3)))
		along, through := geom.Direction(facing), geom.Direction(facing+90)
		triangles := slices.Concat(block{middle.Sub(at(0, 1, 0)), at(3, 1, 3), facing}.triangles(), slab(-12.5, -12.5, -12, -12, 0))
		for _, side := range []float64{-1, 1} {
			triangles = append(triangles, block{middle.Add(along.Scale(side * (2 + rules.Radius + spare/2))), at(2, 3, thickness/2), facing}.triangles()...)
		}
		if finder.Reachable(groundOf(t, triangles, rules), middle.Sub(through.Scale(1.8)), middle.Add(through.Scale(1.8))) != (spare > 0) {
			t.Errorf("a body of radius %g with %g m to spare is wrong at %.0f°, in a wall %.2f m thick", rules.Radius, spare, facing, thickness)
		}
	}
}
