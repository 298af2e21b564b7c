package bake_test

import (
	"math"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/bake"
	"github.com/npchost/npchost/navcore/mesh"
)

var usual = bake.Rules{Radius: 0.35, Headroom: 1.8, MaxSlope: 45, MaxStep: 0.55}

func groundOf(t testing.TB, triangles []geom.Triangle, rules bake.Rules) *mesh.Ground {
	t.Helper()
	plan, err := bake.Bake(triangles, rules, bake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := mesh.New(plan, nil)
	if err != nil {
		t.Fatal(err)
	}
	return mesh.NewGround(m, rules.Radius)
}

func at(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// quad faces up if its corners run from +x toward +z.
func quad(a, b, c, d geom.Vec3) []geom.Triangle { return []geom.Triangle{{a, c, b}, {a, d, c}} }

func slab(x0, z0, x1, z1, y float64) []geom.Triangle {
	return quad(at(x0, y, z0), at(x1, y, z0), at(x1, y, z1), at(x0, y, z1))
}

// block is a box that is turned about its upright axis.
type block struct {
	base, half geom.Vec3 // half.Y is its whole height
	facing     float64
}

func box(x0, z0, x1, z1, bottom, top float64) []geom.Triangle {
	return block{base: at((x0+x1)/2, bottom, (z0+z1)/2), half: at((x1-x0)/2, top-bottom, (z1-z0)/2)}.triangles()
}

func (b block) triangles() (all []geom.Triangle) {
	u, v := geom.Direction(b.facing).Scale(b.half.X), geom.Direction(b.facing+90).Scale(b.half.Z)
	low := [4]geom.Vec3{b.base.Sub(u).Sub(v), b.base.Add(u).Sub(v), b.base.Add(u).Add(v), b.base.Sub(u).Add(v)}
	high := low
	for i := range high {
		high[i].Y += b.half.Y
	}
	for i := range low {
		all = append(all, quad(low[i], low[(i+1)%4], high[(i+1)%4], high[i])...)
	}
	return append(append(all, quad(high[0], high[1], high[2], high[3])...), quad(low[3], low[2], low[1], low[0])...)
}

// distance is on the ground, and 0 inside.
func (b block) distance(p geom.Vec3) float64 {
	d, u := p.Sub(b.base), geom.Direction(b.facing)
	return math.Hypot(max(math.Abs(d.X*u.X+d.Z*u.Z)-b.half.X, 0), max(math.Abs(d.Z*u.X-d.X*u.Z)-b.half.Z, 0))
}

// has reports whether a point itself is on the mesh.
func has(g *mesh.Ground, p geom.Vec3) bool {
	fit, found := g.NearestFit(p, 1e-6)
	return found && math.Abs(fit.Y-p.Y) < 0.15
}
