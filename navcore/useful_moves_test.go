package navcore

import (
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

// The table is built with a window of three rows and copies along a run of like columns. A wrong
// copy rarely spoils a path, so it is compared with each cell worked out alone.
func TestOnwardTableMatchesEachCellAlone(t *testing.T) {
	r := newBypassTable()
	for seed := range uint64(200) {
		random, ground := geom.NewRand(seed, "runs"), Cell{}
		layout := geom.Layout{Columns: 1 + random.IntN(30), Rows: 1 + random.IntN(6), CellSize: 1}
		g, err := NewGrid(layout, Rules{}, func(int, int) Cell {
			if random.IntN(10) == 0 {
				ground = Cell{Height: float64(random.IntN(3)) / 2, Cost: float64(1 + random.IntN(3))}
			}
			return Cell{Height: ground.Height, Cost: ground.Cost, Solid: random.IntN(40) == 0}
		})
		if err != nil {
			t.Fatal(err)
		}
		for at, got := range g.usefulMoves {
			at := int32(at)
			if g.moves[at] == 0 {
				continue
			}
			var around [8]*prices
			for d, offset := range g.offsets {
				around[d] = new(g.pricesFrom(at + offset))
			}
			want := r.prune(g.moves[at], new(g.pricesFrom(at)), &around)
			for arrival, offset := range g.offsets {
				if g.canMove(at-offset, arrival) && got[arrival] != want[arrival] {
					t.Fatalf("seed %d, cell %d, arrival %d: got %08b, want %08b", seed, at, arrival, got[arrival], want[arrival])
				}
			}
		}
	}
}
