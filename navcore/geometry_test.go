package navcore_test

import (
	"math"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

func randomRadius(r *geom.Rand) float64 { return []float64{0, 0.1, 0.35, 5}[r.IntN(4)] }

func (m *model) local(p geom.Vec3) geom.Vec3 { return geom.XZ(m.layout.Local(p)) }

// walk cuts a line wherever it crosses a border, and checks the moves between
// the pieces.
func (m *model) walk(from, to geom.Vec3) (cost float64, legal bool) {
	a, b := m.local(from), m.local(to)
	cuts := []float64{0, 1}
	for _, ends := range [][2]float64{{a.X, b.X}, {a.Z, b.Z}} {
		for n := math.Floor(min(ends[0], ends[1])) + 1; n <= max(ends[0], ends[1]); n++ {
			cuts = append(cuts, (n-ends[0])/(ends[1]-ends[0]))
		}
	}
	slices.Sort(cuts)
	at := m.cellAt(from)
	enter := func(next cell) bool {
		if !m.canMove(at, next) {
			return false
		}
		cost, at = cost+2*max(0, m.at(next).Height-m.at(at).Height), next
		return true
	}
	for i, cut := range cuts[1:] {
		if (cut-cuts[i])*a.Distance(b) < 1e-8 {
			continue
		}
		middle := a.Lerp(b, (cut+cuts[i])/2)
		if !enter(cell{int(math.Floor(middle.X)), int(math.Floor(middle.Z))}) {
			return 0, false
		}
		cost += (cut - cuts[i]) * from.Distance(to) * m.cost(at)
	}
	legal = enter(m.cellAt(to))
	return cost, legal
}

func distanceToCell(p geom.Vec3, c cell) float64 {
	return math.Hypot(max(math.Abs(p.X-float64(c.x)-0.5)-0.5, 0), max(math.Abs(p.Z-float64(c.z)-0.5)-0.5, 0))
}

// spare returns by how many cells a line stays farther from closed cells than it
// must. Distance to a square is convex along a line, so narrowing down finds it.
func (m *model) spare(from, to geom.Vec3, radius float64, forgiveStart bool) float64 {
	a, b, spare := m.local(from), m.local(to), 1.0
	for z := int(min(a.Z, b.Z)) - 1; z <= int(max(a.Z, b.Z))+1; z++ {
		for x := int(min(a.X, b.X)) - 1; x <= int(max(a.X, b.X))+1; x++ {
			c := cell{x, z}
			if m.open(c) || math.Abs((float64(x)-a.X)*(b.Z-a.Z)-(float64(z)-a.Z)*(b.X-a.X)) > 3*a.Distance(b) {
				continue
			}
			low, high := a, b
			for range 60 {
				if p, q := low.Lerp(high, 1./3), low.Lerp(high, 2./3); distanceToCell(p, c) < distanceToCell(q, c) {
					high = q
				} else {
					low = p
				}
			}
			need := min(radius/m.layout.CellSize, 0.5)
			if forgiveStart {
				need = min(need, distanceToCell(a, c))
			}
			spare = min(spare, distanceToCell(low, c)-need)
		}
	}
	return spare
}

func TestStraightMatchesGeometry(t *testing.T) {
	t.Parallel()
	verdicts := map[bool]uint64{}
	for seed := range scaled(100) {
		m, r := randomModel(seed)
		g := m.grid(t)
		m.toggleDoor(r, g)
		for range 600 {
			c, radius := m.randomCell(r), max(randomRadius(r), 0.01)
			from, to := m.randomPoint(r, c), m.randomPoint(r, cell{c.x + r.IntN(11) - 5, c.z + r.IntN(11) - 5})
			_, want := m.walk(from, to)
			if want {
				spare := m.spare(from, to, radius, true)
				if spare < -1e-10 && spare > -1e-7 {
					continue
				}
				want = spare >= -1e-10
			}
			if verdicts[want]++; g.CanWalkStraight(from, to, radius) != want {
				t.Fatalf("seed %d: %v to %v with radius %v should be %v", seed, m.local(from), m.local(to), radius, want)
			}
		}
	}
	if verdicts[true] < scaled(5000) || verdicts[false] < scaled(5000) {
		t.Errorf("too few cases: %v", verdicts)
	}
}

func TestSlideKeepsTheRules(t *testing.T) {
	t.Parallel()
	for seed := range scaled(100) {
		m, r := randomModel(seed)
		g, radius := m.grid(t), randomRadius(r)
		at, ok := g.NearestFit(m.center(m.randomCell(r)), radius)
		var heading geom.Vec3
		for i := 0; ok && i < 1500; i++ {
			if i%25 == 0 {
				heading = geom.Direction(float64(15 * r.IntN(24))).Scale(m.layout.CellSize * []float64{0.05, 0.3, 0.9, 6}[r.IntN(4)])
			}
			to := at.Add(heading)
			end := g.Slide(at, to, radius)
			a, b := m.cellAt(at), m.cellAt(end)
			switch {
			case !g.Reachable(at, end), heading.Length() < m.layout.CellSize/2 && a != b && (a.x == b.x || a.z == b.z) && !m.canMove(a, b):
				t.Fatalf("seed %d: tunnelled from %v to %v", seed, a, b)
			case m.spare(end, end, radius, false) < -1e-6, end.Y != m.at(b).Height:
				t.Fatalf("seed %d: %v does not fit", seed, m.local(end))
			case at.Distance(end) > heading.Length()+1e-5:
				t.Fatalf("seed %d: moved %v of %v", seed, at.Distance(end), heading.Length())
			case g.CanWalkStraight(at, to, radius) && end.Distance(to) > 0:
				t.Fatalf("seed %d: stopped at %v, short of %v", seed, end, to)
			}
			at = end
		}
	}
}

func TestSlideAlongWallsAndCliffs(t *testing.T) {
	g := drawn("......", "######", "......", "333333").grid(t)
	for _, c := range [][3]geom.Vec3{
		{geom.XZ(1, 2.5), geom.XZ(4, 0.5), geom.XZ(4, 2.25)},
		{geom.XZ(1, 2.5), geom.XZ(1, -1e8), geom.XZ(1, 2.25)},
		{geom.XZ(1, 2.5), geom.XZ(4, 3.5), geom.XZ(4, 3)},
		{geom.XZ(1, 3.5), geom.XZ(1, 2.5), geom.XZ(1, 2.5)},
		{geom.XZ(1, 2.1), geom.XZ(3, 2), geom.XZ(3, 2.1)},
		{geom.XZ(1, 1.5), geom.XZ(1, 2.5), geom.XZ(1, 1.5)},
	} {
		if end := g.Slide(c[0], c[1], 0.25); end.Sub(c[2]).Length() > 1e-6 {
			t.Errorf("from %v toward %v ends at %v, want %v", c[0], c[1], end, c[2])
		}
	}
}

func TestClearFindsTheNearestPlace(t *testing.T) {
	t.Parallel()
	for seed := range scaled(40) {
		m, r := randomModel(seed)
		g := m.grid(t)
		for range 20 {
			p, radius := m.randomPoint(r, m.randomCell(r)), randomRadius(r)
			got, ok := g.NearestFit(p, radius)
			if ok && (!m.open(m.cellAt(got)) || m.spare(got, got, radius, false) < -1e-6) {
				t.Fatalf("seed %d: %v does not fit", seed, got)
			}
			if again, _ := g.NearestFit(got, radius); again != got {
				t.Fatalf("seed %d: %v was moved again, to %v", seed, got, again)
			}
			for range 60 {
				other := r.InCircle(p, 3*m.layout.CellSize)
				nearer := !ok || p.Distance(other) < p.Distance(got)-1e-6
				if nearer && m.open(m.cellAt(other)) && m.spare(other, other, radius, false) >= 0 {
					t.Fatalf("seed %d: %v is nearer to %v than %v", seed, m.local(other), m.local(p), m.local(got))
				}
			}
		}
	}
}

func TestAnyNumberIsSafe(t *testing.T) {
	numbers := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -1e300, 1e8, -1e8, -1e-300, 0, 1.5, 2.25, 3, 4}
	r := geom.NewRand(1, "numbers")
	number := func() float64 { return numbers[r.IntN(len(numbers))] }
	point := func() geom.Vec3 { return geom.Vec3{X: number(), Y: number(), Z: number()} }
	for _, m := range []*model{drawn("....", ".#..", "...."), drawn("0~13", ".#..", "...."), drawn("#")} {
		g := m.grid(t)
		f, p := navcore.NewFinder(g), navcore.NewPlanner(g)
		check := func(_ uint32, path navcore.Path) {
			for _, point := range path.Points {
				if !g.IsOpen(point) || !point.Finite() || !geom.Finite(path.Cost) {
					t.Fatalf("bad path %+v", path)
				}
			}
		}
		for range scaled(20_000) {
			q := navcore.Request{From: point(), To: point(), Radius: number()}
			check(0, f.Find(q))
			p.Add(0, q)
			p.Run(1000, check)
			if (g.CanWalkStraight(q.From, q.To, q.Radius) || g.Reachable(q.From, q.To)) && !(g.IsOpen(q.From) && g.IsOpen(q.To)) {
				t.Fatalf("%v is allowed", q)
			}
			if end := g.Slide(q.From, q.To, q.Radius); g.IsOpen(end) != g.IsOpen(q.From) || !geom.Finite(g.Ground(q.To)) {
				t.Fatalf("%v slid to %v", q, end)
			}
			if end, ok := g.NearestFit(q.From, q.Radius); ok != g.IsOpen(end) {
				t.Fatalf("%v was cleared to %v", q, end)
			}
			g.Block(geom.Rect{From: q.From, To: q.To})
			g.Unblock(geom.Rect{From: q.From, To: q.To})
		}
	}
}
