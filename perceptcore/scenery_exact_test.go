package perceptcore

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func crossOf(a, b geom.Vec3) geom.Vec3 {
	return xyz(a.Y*b.Z-a.Z*b.Y, a.Z*b.X-a.X*b.Z, a.X*b.Y-a.Y*b.X)
}

func dotOf(a, b geom.Vec3) float64 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

func normalOf(t geom.Triangle) geom.Vec3 { return crossOf(t[1].Sub(t[0]), t[2].Sub(t[0])) }

// volume is six times that of a tetrahedron. Its sign is exact.
func volume(a, b, c, d geom.Vec3) float64 {
	if rough := dotOf(normalOf(geom.Triangle{a, b, c}), d.Sub(a)); math.Abs(rough) > 1e-7 {
		return rough
	}
	var rows [3][3]*big.Rat
	for i, p := range []geom.Vec3{b, c, d} {
		rows[i] = [3]*big.Rat{sub(rat(p.X), rat(a.X)), sub(rat(p.Y), rat(a.Y)), sub(rat(p.Z), rat(a.Z))}
	}
	sum := new(big.Rat)
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		sum = add(sum, mul(rows[0][i], sub(mul(rows[1][j], rows[2][k]), mul(rows[1][k], rows[2][j]))))
	}
	exact, _ := sum.Float64()
	return exact
}

// everyTriangle follows a ray as the documentation of Scenery.Ray words it, with no
// tree and no slack. It returns where the ray stops, or +Inf.
func everyTriangle(triangles []geom.Triangle, from, to geom.Vec3) float64 {
	stop, p, q := inf, raised(from, lift), raised(to, lift)
	for _, t := range triangles {
		n := normalOf(t)
		start, end := dotOf(n, p.Sub(t[0])), dotOf(n, q.Sub(t[0]))
		if start*end >= 0 || min(math.Abs(start), math.Abs(end)) <= contact*n.Length() {
			continue
		}
		u, v, w := volume(p, q, t[0], t[1]), volume(p, q, t[1], t[2]), volume(p, q, t[2], t[0])
		if min(u, v, w) >= 0 || max(u, v, w) <= 0 {
			stop = min(stop, dotOf(n, t[0].Sub(from))/dotOf(n, to.Sub(from)))
		}
	}
	return stop
}

func agreeWithEveryTriangle(t *testing.T, s *Scenery, triangles []geom.Triangle, rays int, next func() (from, to geom.Vec3)) {
	t.Helper()
	blocked := 0
	for range rays {
		from, to := next()
		stop, hit := everyTriangle(triangles, from, to), s.Ray(from, to)
		if hit.Blocked != (stop != inf) || hit.Blocked && hit.At.Sub(from.Lerp(to, stop)).Length() > 1e-3 {
			t.Fatalf("from %v to %v: got %+v, want a stop at %v", from, to, hit, from.Lerp(to, stop))
		}
		if got := s.Look(Eye{raised(from, -1), 1, 0, 360, inf}, Body{raised(to, -1), 1}); (got == Hidden) != hit.Blocked {
			t.Fatalf("from %v to %v: Look says %v, but Ray %+v", from, to, got, hit)
		}
		if hit.Blocked {
			blocked++
		}
	}
	if blocked < rays/50 || blocked > rays-rays/50 {
		t.Errorf("%d of %d rays are blocked, which tests little", blocked, rays)
	}
}

func TestRaysAgreeWithEveryTriangleOfASoup(t *testing.T) {
	r := seeded(46)
	for _, count := range []int{100, 700, 3000} {
		triangles := soup(r, count)
		s := NewScenery(triangles)
		agreeWithEveryTriangle(t, s, triangles, 2000, func() (from, to geom.Vec3) { return within(r, 22), within(r, 22) })
		for range 300 {
			p := within(r, 20)
			for end, find := range map[float64]func(geom.Vec3) (float64, bool){-99: s.Below, 99: s.Above} {
				stop := everyTriangle(triangles, p, xyz(p.X, end, p.Z))
				if y, ok := find(p); ok != (stop != inf) || ok && math.Abs(y-p.Y-stop*(end-p.Y)) > 1e-6 {
					t.Fatalf("from %v toward %v: got %v, %v, want the place %v", p, end, y, ok, stop)
				}
			}
		}
	}
}

func lattice(r *rand.Rand) geom.Vec3 {
	return xyz(float64(r.IntN(7)), float64(r.IntN(7)), float64(r.IntN(7)))
}

// On a lattice, rays often meet edges and corners, end on faces, and run along them.
func TestRaysAgreeWithEveryTriangleOnALattice(t *testing.T) {
	r := seeded(47)
	for range 40 {
		var triangles []geom.Triangle
		for range 3 {
			p := lattice(r)
			triangles = append(triangles, geom.Triangle{p, lattice(r), lattice(r)})
			triangles = append(triangles, sidesOfBox(Box{p, p.Add(xyz(1, 2, 1))})...)
		}
		agreeWithEveryTriangle(t, NewScenery(triangles), triangles, 200, func() (from, to geom.Vec3) { return lattice(r), lattice(r) })
	}
}

func TestBoxesAgreeWithTheirSides(t *testing.T) {
	r := seeded(48)
	boxes, triangles := crates(r, 300, 25), soup(r, 100)
	s := furnished(triangles, boxes...)
	for _, b := range boxes {
		triangles = append(triangles, sidesOfBox(b)...)
	}
	agreeWithEveryTriangle(t, s, triangles, 2000, func() (from, to geom.Vec3) {
		for from = within(r, 15); slices.ContainsFunc(boxes, func(b Box) bool {
			l, h := from.Sub(b.Low), b.High.Sub(from)
			return min(l.X, l.Y, l.Z, h.X, h.Y, h.Z) >= 0
		}); {
			from = within(r, 15)
		}
		return from, within(r, 15)
	})
}
