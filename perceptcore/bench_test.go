package perceptcore

import (
	"fmt"
	"math"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

const benchCases = 1 << 13 // too many for a branch predictor to learn

// segments returns lines of sight of one length, in every direction.
func segments(length float64) (from, to []geom.Vec3) {
	r := seeded(20)
	for _, p := range spread(r, benchCases, 400) {
		p = p.Add(xyz(50, 1.5, 50))
		from, to = append(from, p), append(to, raised(p.Add(geom.Direction(r.Float64()*360).Scale(length)), -0.5))
	}
	return from, to
}

// sampledRay is the usual shortcut: test a point every quarter of a cell. It can
// miss corners.
func sampledRay(l level, from, to geom.Vec3) bool {
	steps := math.Ceil(4 * from.Distance(to))
	step := to.Sub(from).Scale(1 / steps)
	for range int(steps) {
		if from = from.Add(step); from.Y < l.top(int(from.X), int(from.Z)) {
			return true
		}
	}
	return false
}

func BenchmarkRay(b *testing.B) {
	flat := scatteredWalls(seeded(21), 512, 512, 0.01)
	hills := newLevel(512, 512, func(column, row int) Cell {
		return Cell{Height: 0.6 * (math.Sin(float64(column)/9) + math.Sin(float64(row)/7))}
	})
	for _, test := range []struct {
		name  string
		level level
		cells float64
	}{{"flat", flat, 10}, {"flat", flat, 30}, {"hills", hills, 10}} {
		m := test.level.build(b)
		from, to := segments((test.cells - 1) * math.Pi / 4) // crosses that many cells on average
		b.Run(fmt.Sprintf("%s/cells=%g/exact", test.name, test.cells), func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 1) % benchCases {
				m.Ray(from[i], to[i])
			}
		})
		b.Run(fmt.Sprintf("%s/cells=%g/sampled", test.name, test.cells), func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 1) % benchCases {
				sampledRay(test.level, from[i], to[i])
			}
		})
	}
}

func BenchmarkLook(b *testing.B) {
	m := scatteredWalls(seeded(21), 512, 512, 0.01).build(b)
	from, to := segments(7)
	for _, fov := range []float64{60, 360} {
		b.Run(fmt.Sprintf("fov=%g", fov), func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 1) % benchCases {
				m.Look(Eye{At: from[i], Facing: 30, FOV: fov, Range: 10}, Body{At: to[i]})
			}
		})
	}
}

func BenchmarkSpread(b *testing.B) {
	m := scatteredWalls(seeded(21), 512, 512, 0.1).build(b)
	from, _ := segments(0)
	var sound Sound
	for _, distance := range []float64{10, 30, inf} {
		b.Run(fmt.Sprintf("distance=%g", distance), func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 1) % benchCases {
				sound.Spread(m, from[i], distance)
			}
		})
	}
}

func BenchmarkIndex(b *testing.B) {
	for _, test := range []struct {
		points       int
		side, radius float64
	}{{32, 512, 10}, {10_000, 400, 2}, {100_000, 1265, 2}} {
		r := seeded(22)
		points, centers := spread(r, test.points, test.side), spread(r, benchCases, test.side)
		var index Index
		var found []int32
		index.Build(points, test.radius)
		b.Run(fmt.Sprintf("points=%d/build", test.points), func(b *testing.B) {
			for b.Loop() {
				index.Build(points, test.radius)
			}
		})
		b.Run(fmt.Sprintf("points=%d/within", test.points), func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 1) % benchCases {
				found = index.Within(found[:0], centers[i], test.radius)
			}
		})
		b.Run(fmt.Sprintf("points=%d/scan", test.points), func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 1) % benchCases {
				found = bruteForce(found[:0], points, centers[i], test.radius)
			}
		})
	}
}

func BenchmarkIndexMiss(b *testing.B) {
	r := seeded(23)
	var index Index
	index.Build(spread(r, 32, 512), 10)
	var centers []geom.Vec3
	for len(centers) < benchCases {
		if p := spread(r, 1, 512)[0]; len(index.Within(nil, p, 10)) == 0 {
			centers = append(centers, p)
		}
	}
	for i := 0; b.Loop(); i = (i + 1) % benchCases {
		index.Within(nil, centers[i], 10)
	}
}
