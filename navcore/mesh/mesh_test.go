package mesh_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/mesh"
)

func TestPathsAgreeWithExactGeometry(t *testing.T) {
	var finder mesh.Finder
	var ratios []float64
	noWay := 0
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		y := newYard(random, 30, int(seed))
		g := y.ground()
		for range 15 {
			from, to := y.openPoint(random), y.openPoint(random)
			path, best := finder.Find(g, navcore.Request{From: from, To: to}), y.shortest(from, to)
			if hasWay := !math.IsInf(best, 1); hasWay != (path.Status == navcore.Found) || hasWay != finder.Reachable(g, from, to) {
				t.Fatalf("seed %d: from %v to %v is %v, but the shortest way is %g", seed, from, to, path.Status, best)
			}
			if path.Status != navcore.Found {
				noWay++
				continue
			}
			for i := 1; i < len(path.Points); i++ {
				if !y.isClear(path.Points[i-1], path.Points[i], 0.001) {
					t.Fatalf("seed %d: %v goes through a hole", seed, path.Points)
				}
			}
			if y.isClear(from, to, -0.001) && len(path.Points) != 2 {
				t.Errorf("seed %d: %v could be straight", seed, path.Points)
			}
			ratios = append(ratios, path.Length/best)
		}
	}
	slices.Sort(ratios)
	mean := 0.0
	for _, ratio := range ratios {
		mean += ratio / float64(len(ratios))
	}
	t.Logf("%d paths: mean %.4f, median %.4f and worst %.3f of the shortest; %d have no way", len(ratios), mean, ratios[len(ratios)/2], slices.Max(ratios), noWay)
	if noWay == 0 || ratios[0] < 0.9999 || mean > 1.01 || ratios[len(ratios)/2] > 1.001 || slices.Max(ratios) > 1.4 {
		t.Error("those are not the lengths of good paths")
	}
}

func TestWalkingAndSlidingAgreeWithExactGeometry(t *testing.T) {
	slid := 0
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 2))
		y := newYard(random, 20, 25)
		g := y.ground()
		at := y.openPoint(random)
		for range 500 {
			push := geom.Direction(float64(random.IntN(24) * 15)).Scale(random.Float64() * 3)
			to := at.Add(push)
			clearly, barely := y.isClear(at, to, -0.001), y.isClear(at, to, 0.001)
			if can := g.CanWalkStraight(at, to); clearly && !can || can && !barely {
				t.Fatalf("seed %d: from %v to %v gives %v", seed, at, to, can)
			}
			end := g.Slide(at, to)
			if !y.isClear(end, end, 0.001) || clearly && end != to || end.Distance(at) > push.Length()+0.001 || end.Distance(to) > push.Length()+0.001 {
				t.Fatalf("seed %d: from %v toward %v ends at %v", seed, at, to, end)
			}
			if !barely && end.Distance(at) > 0.01 {
				slid++
			}
			at = end
		}
	}
	if slid < 1000 {
		t.Errorf("only %d pushes slid along a wall", slid)
	}
}

func TestAGroundDependsOnlyOnWhatIsBlockedNow(t *testing.T) {
	var a, b mesh.Finder
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 3))
		y := newYard(random, 25, 40)
		used := y.ground()
		for range 6 {
			random.Shuffle(len(y.holes), reflect.Swapper(y.holes))
			for i, hole := range newYard(random, 25, 10).holes {
				used.Unblock(shrunk(y.holes[i]))
				used.Block(shrunk(hole))
				if y.holes[i] = hole; i%3 == 0 {
					used.Settle()
				}
			}
		}
		used.Settle()
		fresh := y.ground()
		for range 50 {
			r := navcore.Request{From: geom.XZ(random.Float64()*25, random.Float64()*25), To: geom.XZ(random.Float64()*25, random.Float64()*25)}
			if p, q := a.Find(used, r), b.Find(fresh, r); !slices.Equal(p.Points, q.Points) || p.Nodes != q.Nodes || p.Status != q.Status {
				t.Fatalf("seed %d: %v, but on a fresh ground %v", seed, p, q)
			}
			if p, q := used.Slide(r.From, r.To), fresh.Slide(r.From, r.To); p != q {
				t.Fatalf("seed %d: a slide ends at %v, but on a fresh ground at %v", seed, p, q)
			}
		}
	}
}

func twoFloors(links ...navcore.Link) *mesh.Ground {
	return mesh.NewGround(must(mesh.New(mesh.PlanOf(slices.Concat(slab(0, 0, 10, 10, 0), slab(0, 0, 10, 10, 3)), 0.5), links)), radius)
}

func TestALinkJoinsFloorsUntilAnEndIsBlocked(t *testing.T) {
	low, high := geom.XZ(1, 1), geom.Vec3{X: 1, Y: 3, Z: 1}
	g := twoFloors(navcore.Link{From: geom.XZ(5, 1), To: geom.Vec3{X: 5, Y: 3, Z: 1}, Kind: "ladder", Seconds: 2})
	var finder mesh.Finder
	up := finder.Find(g, navcore.Request{From: low, To: high})
	if want := []geom.Vec3{low, {X: 5, Z: 1}, {X: 5, Y: 3, Z: 1}, high}; !slices.Equal(up.Points, want) || len(up.Leaps) != 1 || up.Leaps[0].Point != 2 || up.Length != 8 {
		t.Errorf("the way up is %+v", up)
	}
	if finder.Reachable(g, high, low) || g.CanWalkStraight(low, high) {
		t.Error("there is a way down, or one through the ceiling")
	}
	for _, y := range []float64{0, 3} {
		crate := geom.Rect{From: geom.Vec3{X: 4.5, Y: y, Z: 0.5}, To: geom.Vec3{X: 5.5, Y: y, Z: 1.5}}
		g.Block(crate)
		g.Settle()
		if finder.Reachable(g, low, high) || finder.Find(g, navcore.Request{From: low, To: high}).Status != navcore.Unreachable {
			t.Errorf("a crate at height %g leaves the ladder open", y)
		}
		if !g.IsOpen(geom.Vec3{X: 5, Y: 3 - y, Z: 1}) || g.IsOpen(geom.Vec3{X: 5, Y: y, Z: 1}) {
			t.Errorf("a crate at height %g is on the wrong floor", y)
		}
		g.Unblock(crate)
		if g.Settle(); !finder.Reachable(g, low, high) {
			t.Errorf("the ladder stays closed after a crate at height %g has gone", y)
		}
	}
}

func TestAClosedGoalGetsTheNearestPointThatCanBeReached(t *testing.T) {
	g := twoFloors()
	g.Block(geom.Rect{From: geom.XZ(4, -1), To: geom.XZ(6, 11)})
	g.Settle()
	var finder mesh.Finder
	path := finder.Find(g, navcore.Request{From: geom.XZ(1, 5), To: geom.XZ(5.9, 5)})
	if path.Status != navcore.Nearest || path.Points[len(path.Points)-1].Sub(geom.XZ(4-radius, 5)).Length() > 0.001 {
		t.Errorf("the path is %+v", path)
	}
	for _, goal := range []geom.Vec3{geom.XZ(8, 5), geom.XZ(50, 5), {X: math.NaN()}, {X: 2, Y: math.Inf(1), Z: 5}} {
		if status := finder.Find(g, navcore.Request{From: geom.XZ(1, 5), To: goal}).Status; status != navcore.Unreachable {
			t.Errorf("%v is %v", goal, status)
		}
	}
}

func TestASearchStopsAtItsLimitAndAllocatesNothing(t *testing.T) {
	y := yard{side: 60, holes: []geom.Rect{{From: geom.XZ(29.1, -1), To: geom.XZ(31.1, 55.1)}}}
	g, r := y.ground(), navcore.Request{From: geom.XZ(2, 2), To: geom.XZ(58, 2)}
	var finder mesh.Finder
	if path := finder.Find(g, r); math.Abs(path.Length-y.shortest(r.From, r.To)) > 0.01 {
		t.Errorf("%v is not pulled taut over open ground", path.Points)
	}
	if count := testing.AllocsPerRun(5, func() { finder.Find(g, r) }); count > 0 {
		t.Errorf("a warm search allocates %g times", count)
	}
	r.MaxNodes = 12
	if path := finder.Find(g, r); path.Status != navcore.TooFar || path.Nodes > 13 {
		t.Errorf("with a limit it gives %+v", path)
	}
}

func TestAnEnginesMeshMayBeUntidy(t *testing.T) {
	floor := slices.Concat(slab(0, 0, 4, 4, 0), slab(4, 1, 8, 3, 0.2), slab(0, 0, 4, 4, 0))
	floor[2][0], floor[2][1] = floor[2][1], floor[2][0]
	floor = append(floor, geom.Triangle{}, geom.Triangle{{}, {Y: 5}, {X: 5}}, geom.Triangle{{X: math.NaN()}, {Z: 1}, {X: 1}})
	g := groundOf(floor, radius)
	if g.Mesh().Len() != 4 || !g.CanWalkStraight(geom.XZ(1, 2), geom.Vec3{X: 7, Y: 0.2, Z: 2}) || g.CanWalkStraight(geom.XZ(1, 0.2), geom.XZ(7, 1.1)) {
		t.Errorf("its %d polygons are joined wrongly", g.Mesh().Len())
	}
	var pile []geom.Triangle
	for i := range 20_000 {
		pile = append(pile, slab(0, 0, 100, 100, float64(i)/1000)...)
	}
	if _, err := mesh.New(mesh.PlanOf(pile, 0.5), nil); err == nil {
		t.Error("a pile of 40,000 triangles is accepted")
	}
}

func FuzzReadPlan(f *testing.F) {
	plan := mesh.PlanOf(slices.Concat(slab(0, 0, 4, 4, 0), slab(4, 1, 8, 3, 0.2), slab(9, 0, 12, 4, -1)), 0.5)
	plan.Patches, plan.Heights, plan.Polygons[0].Patch = []mesh.Patch{{Columns: 2, Rows: 2}}, []int32{0, 10, 20, 30}, 1
	plan.Ledges = []mesh.Ledge{{From: geom.Vec3{X: 7.9, Y: 0.2, Z: 2}, To: geom.Vec3{X: 9.1, Y: -1, Z: 2}}}
	if again, rest, err := mesh.ReadPlan(plan.Append(nil)); err != nil || len(rest) > 0 || !reflect.DeepEqual(again, plan) {
		f.Fatalf("the plan comes back as %+v: %v", again, err)
	}
	f.Add(plan.Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		plan, _, err := mesh.ReadPlan(data)
		if err != nil {
			return
		}
		m, err := mesh.New(plan, nil)
		if err != nil {
			return
		}
		g := mesh.NewGround(m, radius)
		g.Block(geom.Rect{From: geom.XZ(2, 1), To: geom.XZ(3, 2)})
		g.Settle()
		from, to := geom.XZ(1, 1), geom.Vec3{X: 11, Y: -1, Z: 1}
		for _, p := range append(new(mesh.Finder).Find(g, navcore.Request{From: from, To: to}).Points, g.Slide(from, to)) {
			if !p.Finite() {
				t.Errorf("it hands out %v", p)
			}
		}
	})
}

// BenchmarkCrateAmongMany drops a crate on one polygon that has many already, and takes it away.
func BenchmarkCrateAmongMany(b *testing.B) {
	for _, count := range []int{10, 100, 300} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			g, random := groundOf([]geom.Triangle{{{}, {Z: 40}, {X: 40}}}, radius), rand.New(rand.NewPCG(1, 4))
			crate := func() geom.Rect {
				at := geom.XZ(random.Float64()*20, random.Float64()*20)
				return geom.Rect{From: at, To: at.Add(geom.XZ(0.2, 0.2))}
			}
			for range count {
				g.Block(crate())
			}
			g.Settle()
			for b.Loop() {
				one := crate()
				g.Block(one)
				g.Settle()
				g.Unblock(one)
				g.Settle()
			}
		})
	}
}
