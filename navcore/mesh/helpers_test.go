package mesh_test

import (
	"math"
	"math/rand/v2"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/mesh"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func slab(x0, z0, x1, z1, y float64) []geom.Triangle {
	a, b, c, d := geom.Vec3{X: x0, Y: y, Z: z0}, geom.Vec3{X: x1, Y: y, Z: z0}, geom.Vec3{X: x1, Y: y, Z: z1}, geom.Vec3{X: x0, Y: y, Z: z1}
	return []geom.Triangle{{a, c, b}, {a, d, c}}
}

func groundOf(triangles []geom.Triangle, radius float64) *mesh.Ground {
	return mesh.NewGround(must(mesh.New(mesh.PlanOf(triangles, 0.5), nil)), radius)
}

// yard is a square with rectangular holes, whose shortest paths are known by exact geometry.
type yard struct {
	side  float64
	holes []geom.Rect
}

// newYard keeps the holes off the lines of the tiles, and apart by more than rounding.
func newYard(random *rand.Rand, side float64, holes int) yard {
	y := yard{side: side}
	for i := range holes {
		snap := func(most float64) float64 { return math.Floor(random.Float64()*most*4) / 4 }
		odd := 0.01 + 0.2*float64(i)/float64(holes)
		from := geom.XZ(snap(side)-1+odd, snap(side)-1+odd)
		size := geom.XZ(0.5+snap(side/3), 0.5+snap(2))
		if i%2 == 0 {
			size.X, size.Z = size.Z, size.X
		}
		y.holes = append(y.holes, geom.Rect{From: from, To: from.Add(size)})
	}
	return y
}

// tiles covers the yard with slabs whose corners do not all meet.
func (y yard) tiles() (all []geom.Triangle) {
	for row, z := 0, 0.0; z < y.side; row, z = row+1, z+5 {
		for x := -float64(row % 3); x < y.side; x += 4 {
			all = append(all, slab(max(x, 0), z, min(x+4, y.side), min(z+5, y.side), 0)...)
		}
	}
	return all
}

const radius = 0.25

// ground has the holes as blocks, which it grows by the radius.
func (y yard) ground() *mesh.Ground {
	g := groundOf(y.tiles(), radius)
	for _, hole := range y.holes {
		g.Block(shrunk(hole))
	}
	g.Settle()
	return g
}

func shrunk(r geom.Rect) geom.Rect {
	return geom.Rect{From: r.From.Add(geom.XZ(radius, radius)), To: r.To.Sub(geom.XZ(radius, radius))}
}

// isClear reports whether a line stays in the yard, and no deeper than some depth in any hole.
func (y yard) isClear(a, b geom.Vec3, depth float64) bool {
	if min(a.X, a.Z, b.X, b.Z) < -depth || max(a.X, a.Z, b.X, b.Z) > y.side+depth {
		return false
	}
	for _, hole := range y.holes {
		enter, leave := 0.0, 1.0
		for _, axis := range [][4]float64{{a.X, b.X, hole.From.X, hole.To.X}, {a.Z, b.Z, hole.From.Z, hole.To.Z}} {
			t0, t1 := (axis[2]+depth-axis[0])/(axis[1]-axis[0]), (axis[3]-depth-axis[0])/(axis[1]-axis[0])
			enter, leave = max(enter, min(t0, t1)), min(leave, max(t0, t1))
		}
		if enter < leave {
			return false
		}
	}
	return true
}

func (y yard) openPoint(random *rand.Rand) geom.Vec3 {
	for {
		if p := geom.XZ(random.Float64()*y.side, random.Float64()*y.side); y.isClear(p, p, -0.01) {
			return p
		}
	}
}

// shortest is Dijkstra over the corners that see each other.
func (y yard) shortest(from, to geom.Vec3) float64 {
	points := []geom.Vec3{from, to}
	for _, h := range y.holes {
		points = append(points, h.From, h.To, geom.XZ(h.From.X, h.To.Z), geom.XZ(h.To.X, h.From.Z))
	}
	distances, done := make([]float64, len(points)), make([]bool, len(points))
	for i := 1; i < len(points); i++ {
		distances[i] = math.Inf(1)
	}
	for {
		next := 1
		for i := range points {
			if !done[i] && distances[i] < distances[next] {
				next = i
			}
		}
		if next == 1 {
			return distances[1]
		}
		done[next] = true
		for i, p := range points {
			if way := distances[next] + points[next].Distance(p); way < distances[i] && y.isClear(points[next], p, 1e-9) {
				distances[i] = way
			}
		}
	}
}
