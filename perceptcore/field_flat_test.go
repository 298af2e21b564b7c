package perceptcore

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

// The flood among hills tries every direction from every corner. With no hill it must find the same ways.
func TestTheFlatFloodSkipsNoShortestWay(t *testing.T) {
	const side = 24
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		walls := random.Float64() * 0.4
		m, err := NewMap(geom.Layout{Columns: side, Rows: side, CellSize: 1}, func(_, _ int) Cell { return Cell{StopsSound: random.Float64() < walls} })
		if err != nil {
			t.Fatal(err)
		}
		column, row := random.IntN(side), random.IntN(side)
		var flat, hilly field
		for _, f := range []*field{&flat, &hilly} {
			if _, muffled := f.survey(m, geom.XZ(side/2, side/2), side, 1); muffled {
				f.isHilly, f.hills = f == &hilly, make([]float64, len(f.closed))
				f.offer(f.index(column, row), 0)
				f.flood(1000)
			}
		}
		for corner, want := range hilly.ways {
			if got := flat.ways[corner]; got != want && !(math.Abs(got-want) < 1e-9) && !flat.pinched(corner) {
				t.Fatalf("round %d, corner %d: %v, want %v", round, corner, got, want)
			}
		}
	}
}
