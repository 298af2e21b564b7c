package perceptcore

import (
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
)

type realLevel struct {
	name  string
	scale float64
}

var realLevels = []realLevel{
	{"dungeon", 1}, {"nav_test", 1}, {"undulating", 1}, {"dutility", 0.125}, {"turbine", 0.125}, {"steelribs", 0.125},
}

// triangles reads just enough of OBJ for these files, as the real reader is out of this package's reach.
func (l realLevel) triangles(t testing.TB) (triangles []geom.Triangle) {
	data, err := os.ReadFile(testenv.Data(t, "meshes/"+l.name+".obj"))
	if err != nil {
		t.Fatal(err)
	}
	var points []geom.Vec3
	for line := range strings.Lines(string(data)) {
		words := strings.Fields(line)
		number := func(i int) float64 {
			x, err := strconv.ParseFloat(strings.Split(words[i], "/")[0], 64)
			if err != nil {
				t.Fatal(err)
			}
			return x
		}
		point := func(i int) geom.Vec3 {
			if n := int(number(i)); n < 0 {
				return points[len(points)+n]
			}
			return points[int(number(i))-1]
		}
		if strings.HasPrefix(line, "v ") {
			points = append(points, xyz(number(1), number(2), number(3)).Scale(l.scale))
		}
		for i := 3; i < len(words) && words[0] == "f"; i++ {
			triangles = append(triangles, geom.Triangle{point(1), point(i - 1), point(i)})
		}
	}
	return triangles
}

// sightLines returns pairs of places at head height over floors, between 2 and 20 m apart.
func sightLines(r *rand.Rand, triangles []geom.Triangle, count int) (from, to []geom.Vec3) {
	var places []geom.Vec3
	for _, t := range triangles {
		if n := normalOf(t); n.Y > 0.8*n.Length() && n.Y > 0.2 {
			places = append(places, raised(t[0].Lerp(t[1], r.Float64()).Lerp(t[2], r.Float64()), 1.5))
		}
	}
	for len(from) < count {
		p, q := pick(r, places...), pick(r, places...)
		if apart := p.Sub(q).Length(); apart > 2 && apart < 20 {
			from, to = append(from, p), append(to, q)
		}
	}
	return from, to
}

func TestRaysAgreeWithEveryTriangleOfRealLevels(t *testing.T) {
	for _, level := range realLevels {
		t.Run(level.name, func(t *testing.T) {
			const rays = 600
			r, triangles := seeded(49), level.triangles(t)
			from, to := sightLines(r, triangles, rays)
			i := -1
			agreeWithEveryTriangle(t, NewScenery(triangles), triangles, rays, func() (geom.Vec3, geom.Vec3) {
				// Every other ray ends on the floor.
				i++
				return from[i], raised(to[i], -1.5*float64(i%2))
			})
		})
	}
}

// anyTriangle is the test of Möller and Trumbore on each triangle in turn.
func anyTriangle(triangles []geom.Triangle, from, to geom.Vec3) bool {
	way := to.Sub(from)
	for i := range triangles {
		t := &triangles[i]
		e1, e2, s := t[1].Sub(t[0]), t[2].Sub(t[0]), from.Sub(t[0])
		h := crossOf(way, e2)
		scale := 1 / dotOf(e1, h)
		if u := scale * dotOf(s, h); u >= 0 && u <= 1 {
			q := crossOf(s, e1)
			if v, at := scale*dotOf(way, q), scale*dotOf(e2, q); v >= 0 && u+v <= 1 && at > 0 && at < 1 {
				return true
			}
		}
	}
	return false
}

func benchmarkLook(s *Scenery, from, to []geom.Vec3) func(*testing.B) {
	return eachCase(func(i int) { s.Look(Eye{from[i], 0.1, 0, 360, 30}, Body{to[i], 0.1}) })
}

func eachCase(do func(i int)) func(*testing.B) {
	return func(b *testing.B) {
		for i := 0; b.Loop(); i = (i + 1) % benchCases {
			do(i)
		}
	}
}

func BenchmarkScenery(b *testing.B) {
	for _, level := range realLevels {
		b.Run(level.name, func(b *testing.B) {
			triangles := level.triangles(b)
			s := NewScenery(triangles)
			from, to := sightLines(seeded(50), triangles, benchCases)
			b.Run("build", eachCase(func(int) { NewScenery(triangles) }))
			b.Run("look", benchmarkLook(s, from, to))
			b.Run("ray", eachCase(func(i int) { s.Ray(from[i], to[i]) }))
			b.Run("below", eachCase(func(i int) { s.Below(from[i]) }))
			b.Run("every-triangle", eachCase(func(i int) { anyTriangle(triangles, from[i], to[i]) }))
		})
	}
}

func BenchmarkBoxes(b *testing.B) {
	from, to := segments(15)
	for _, count := range []int{64, 4096, 1 << 16} {
		boxes := crates(seeded(51), count, 500)
		s := furnished(nil, boxes...)
		b.Run(strconv.Itoa(count)+"/look", benchmarkLook(s, from, to))
		b.Run(strconv.Itoa(count)+"/remove-and-add", eachCase(func(i int) {
			s.Remove(boxes[i%count])
			s.Add(boxes[i%count])
		}))
	}
}
