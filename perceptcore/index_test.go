package perceptcore

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func spread(r *rand.Rand, count int, side float64) []geom.Vec3 {
	points := make([]geom.Vec3, count)
	for i := range points {
		points[i] = geom.XZ(r.Float64()*side, r.Float64()*side)
	}
	return points
}

func bruteForce(dst []int32, points []geom.Vec3, center geom.Vec3, radius float64) []int32 {
	limit := (radius + 1e-7) * (radius + 1e-7)
	for i, p := range points {
		if center.DistanceSquared(p) <= limit && radius >= 0 && max(math.Abs(p.X), math.Abs(p.Z)) <= 1e12 {
			dst = append(dst, int32(i))
		}
	}
	return dst
}

func TestIndexAgreesWithBruteForce(t *testing.T) {
	r, found := seeded(12), 0
	var index Index
	for range 600 {
		side, shift, oddEvery := pick(r, 1, 30, 1000, 1e8), pick(r, 0, -15.1, 1e7), pick(r, 5, 100, 1<<30)
		orOdd := func(v float64) float64 {
			if r.IntN(oddEvery) == 0 {
				return pick(r, oddFloats...)
			}
			return v
		}
		points := spread(r, pick(r, 1, 2, 32, 300, 1500), side)
		for i, p := range points {
			points[i] = xyz(orOdd(math.Round(p.X)+shift), orOdd(0), orOdd(math.Round(p.Z)+shift))
		}
		typical := orOdd(pick(r, 0.5, 2, 5))
		index.Build(points, typical)
		for range 60 {
			center := pick(r, points...).Add(geom.XZ(orOdd(float64(r.IntN(11)-5)), orOdd(float64(r.IntN(11)-5))))
			radius := orOdd(pick(r, typical, typical, 0, 5, side/3))
			got, want := index.Within([]int32{-1}, center, radius), bruteForce([]int32{-1}, points, center, radius)
			if math.IsInf(radius*radius, 1) && !geom.Finite(center.DistanceSquared(geom.Vec3{})) {
				continue // the reference overflows
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("%d points built for %g, within %g of %v: got %v, want %v", len(points), typical, radius, center, got, want)
			}
			found += len(got) - 1
		}
	}
	if found < 100_000 {
		t.Errorf("only %d points were found", found)
	}
}

func TestEmptyIndex(t *testing.T) {
	var index Index
	for range 2 {
		for _, radius := range oddFloats {
			if got := index.Within(nil, geom.Vec3{}, radius); got != nil {
				t.Errorf("radius %g: got %v", radius, got)
			}
		}
		index.Build([]geom.Vec3{{}}, 1)
		index.Build(nil, 1)
	}
}

func TestStrayPointsCostNeitherMemoryNorResolution(t *testing.T) {
	points := append(spread(seeded(13), 10_000, 500), geom.XZ(1e8, 0), geom.XZ(-1e8, 1e8))
	var index Index
	index.Build(points, 2)
	fullest := int32(0)
	for i := range len(index.starts) - 2 {
		fullest = max(fullest, index.starts[i+1]-index.starts[i])
	}
	if len(index.starts) > 4*len(points) || fullest > 12 {
		t.Errorf("%d buckets, the fullest with %d points", len(index.starts), fullest)
	}
}
