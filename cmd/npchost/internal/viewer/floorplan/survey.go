// Package floorplan divides a level of triangles into floors, and draws each as an architect
// would: cut through at the height of the eyes, and seen from above.
package floorplan

import (
	"iter"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/mesh"
)

const (
	sampleSpacing, maxSampled = 0.5, 120_000
	finestPixel, maxPixels    = 0.04, 600_000
	// margin is how much shows round the ground, in metres.
	margin = 1.5
	// leastRoom is how many square metres an island needs away from its edges. With less it is the
	// top of a wall or a pillar.
	leastRoom = 3
)

// Building is a level with its floors.
type Building struct {
	// Floors has at least one, lowest first.
	Floors []Floor

	triangles      []geom.Triangle
	ground         *mesh.Mesh
	coarse, pixels lattice
	// samples holds the ground at each square of the coarse lattice, lowest first.
	samples [][]sample
}

type sample struct {
	geom.Vec3
	// island is the area of the island that it is on.
	island float64
	// isInside means that the ground is right under the square's middle.
	isInside bool
}

// Survey finds the floors of a level, which must have some ground.
func Survey(triangles []geom.Triangle, ground *mesh.Mesh) *Building {
	area := extent(ground)
	b := &Building{
		triangles: triangles, ground: ground,
		coarse: latticeOver(area, sampleSpacing, maxSampled), pixels: latticeOver(area, finestPixel, maxPixels),
	}
	b.sample()
	b.dropLedges()
	b.Floors = b.divide()
	return b
}

// Layout returns the pixels of every [Drawing].
func (b *Building) Layout() geom.Layout { return b.pixels.Layout }

// extent leaves out what is far from any ground, such as a sky.
func extent(ground *mesh.Mesh) geom.Rect {
	low, high := geom.XZ(math.Inf(1), math.Inf(1)), geom.XZ(math.Inf(-1), math.Inf(-1))
	for i := range ground.Len() {
		for _, p := range ground.Outline(i) {
			low, high = geom.XZ(min(low.X, p.X-margin), min(low.Z, p.Z-margin)), geom.XZ(max(high.X, p.X+margin), max(high.Z, p.Z+margin))
		}
	}
	return geom.Rect{From: low, To: high}
}

func (b *Building) sample() {
	islands := b.ground.Islands()
	b.samples = make([][]sample, b.coarse.len())
	for square := range b.samples {
		middle := b.coarse.middle(square)
		for _, p := range b.ground.Floors(middle, b.coarse.CellSize*0.6) {
			if island := b.ground.IslandAt(p); island >= 0 {
				b.samples[square] = append(b.samples[square], sample{p, islands[island].Area, p.Distance(middle) < 1e-3})
			}
		}
	}
}

func (b *Building) squareArea() float64 { return b.coarse.CellSize * b.coarse.CellSize }

// all yields every sample with its square.
func (b *Building) all(yield func(int, sample) bool) {
	for square, stack := range b.samples {
		for _, s := range stack {
			if !yield(square, s) {
				return
			}
		}
	}
}

// steps yields the samples beside one that can be walked to.
func (b *Building) steps(square int, from sample) iter.Seq2[int, sample] {
	return func(yield func(int, sample) bool) {
		for next := range b.coarse.beside(square) {
			for _, s := range b.samples[next] {
				if s.island == from.island && math.Abs(s.Y-from.Y) <= b.coarse.CellSize*1.5 && !yield(next, s) {
					return
				}
			}
		}
	}
}

// dropLedges forgets the islands that have no room on them, but never the largest.
func (b *Building) dropLedges() {
	room, largest := map[float64]float64{}, 0.0
	for square, s := range b.all {
		sides := 0
		for _, next := range b.steps(square, s) {
			if next.isInside {
				sides++
			}
		}
		if sides >= 4 {
			room[s.island] += b.squareArea()
		}
		largest = max(largest, s.island)
	}
	for square, stack := range b.samples {
		b.samples[square] = slices.DeleteFunc(stack, func(s sample) bool { return s.island < largest && room[s.island] < leastRoom })
	}
}
