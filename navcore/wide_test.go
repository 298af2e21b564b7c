package navcore_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// yard is a level with its exact geometry: each wall and each ledge is a rectangle.
type yard struct {
	*navcore.Grid
	obstacles []geom.Rect
}

const yardSide = 18

// randomYard has blocks of wall, and perhaps of ground too high to climb or to drop from.
func randomYard(t *testing.T, random *geom.Rand, size float64) *yard {
	var cells [yardSide + 1][yardSide + 1]navcore.Cell
	kinds := []navcore.Cell{{Solid: true}, {Solid: true}, {Height: 3}, {Height: 0.3, Cost: 2}}[:2+2*random.IntN(2)]
	for range 9 {
		kind, column, row, columns, rows := kinds[random.IntN(len(kinds))], random.IntN(yardSide), random.IntN(yardSide), 1+random.IntN(5), 1+random.IntN(5)
		for i := range columns * rows {
			cells[min(column+i%columns, yardSide)][min(row+i/columns, yardSide)] = kind
		}
	}
	grid, err := navcore.NewGrid(geom.Layout{Columns: yardSide, Rows: yardSide, CellSize: size}, navcore.Rules{}, func(column, row int) navcore.Cell { return cells[column][row] })
	if err != nil {
		t.Fatal(err)
	}
	y := &yard{Grid: grid}
	add := func(left, top, right, bottom int) {
		y.obstacles = append(y.obstacles, geom.Rect{From: geom.XZ(float64(left), float64(top)).Scale(size), To: geom.XZ(float64(right), float64(bottom)).Scale(size)})
	}
	add(0, 0, yardSide, 0)
	add(0, 0, 0, yardSide)
	add(yardSide, 0, yardSide, yardSide)
	add(0, yardSide, yardSide, yardSide)
	for i := range yardSide * yardSide {
		x, z := i%yardSide, i/yardSide
		if cells[x][z].Solid {
			add(x, z, x+1, z+1)
		}
		if math.Abs(cells[x][z].Height-cells[x+1][z].Height) > 1 {
			add(x+1, z, x+1, z+1)
		}
		if math.Abs(cells[x][z].Height-cells[x][z+1].Height) > 1 {
			add(x, z+1, x+1, z+1)
		}
	}
	return y
}

func (y *yard) room(p geom.Vec3) float64 {
	least := math.Inf(1)
	for _, o := range y.obstacles {
		least = min(least, p.DistanceSquared(geom.XZ(min(max(p.X, o.From.X), o.To.X), min(max(p.Z, o.From.Z), o.To.Z))))
	}
	return math.Sqrt(least)
}

// flood returns the points of a fine raster that a body can get to from one of them.
func (y *yard) flood(from [2]int, pitch, radius float64) map[[2]int]bool {
	reached, open := map[[2]int]bool{}, [][2]int{from}
	for len(open) > 0 {
		at := open[len(open)-1]
		open = open[:len(open)-1]
		if !reached[at] && y.room(geom.XZ(float64(at[0]), float64(at[1])).Scale(pitch)) >= radius {
			reached[at] = true
			open = append(open, [2]int{at[0] + 1, at[1]}, [2]int{at[0] - 1, at[1]}, [2]int{at[0], at[1] + 1}, [2]int{at[0], at[1] - 1})
		}
	}
	return reached
}

func TestWideBodiesKeepTheirRadiusAndFindTheGapsThatTheyFit(t *testing.T) {
	const perCell = 4
	found, refused := 0, 0
	for seed := range uint64(40) {
		random := geom.NewRand(seed, "wide")
		size := []float64{0.3, 1, 2}[seed%3]
		y, radius, pitch := randomYard(t, &random, size), size*random.Between(0.3, 1.9), size/perCell
		shut := geom.Rect{From: geom.XZ(8, 3).Scale(size), To: geom.XZ(9, 7).Scale(size)}
		y.obstacles = append(y.obstacles, shut)
		gone := geom.Rect{From: geom.XZ(7, 5).Scale(size), To: geom.XZ(11, 12).Scale(size)}
		y.Block(gone)
		grid, err := y.Widen(radius)
		if err != nil {
			t.Fatal(err)
		}
		grid.Block(shut)
		grid.Unblock(gone)
		draw := func() (at [2]int, p geom.Vec3) {
			for y.room(p) < radius {
				at = [2]int{random.IntN(yardSide * perCell), random.IntN(yardSide * perCell)}
				p = geom.XZ(float64(at[0]), float64(at[1])).Scale(pitch)
			}
			return at, p
		}
		start, from := draw()
		withSpare := y.flood(start, pitch, radius+0.36*size)
		for range 20 {
			end, to := draw()
			path := navcore.NewFinder(grid).Find(navcore.Request{From: from, To: to, Radius: radius})
			if path.Status != navcore.Found {
				if refused++; withSpare[end] {
					t.Fatalf("seed %d: radius %g gets %v from %v to %v", seed, radius, path.Status, from, to)
				}
				continue
			}
			found++
			for i, b := range path.Points[1:] {
				for share := 0.0; share <= 1; share += 1. / 32 {
					if p := path.Points[i].Lerp(b, share); y.room(p) < radius-1e-6 {
						t.Fatalf("seed %d: radius %g has %g at %v on %v", seed, radius, y.room(p), p, path.Points)
					}
				}
			}
		}
		for range 100 {
			push := geom.Direction(random.Between(0, 360)).Scale(size * random.Between(0, 3))
			to := grid.Slide(from, from.Add(push), radius)
			if y.room(to) < radius-1e-6 || to.Distance(from) > push.Length()+1e-6 || math.Abs(to.Y-grid.Ground(from)) > 1 {
				t.Fatalf("seed %d: radius %g slid by %v from %v to %v", seed, radius, push, from, to)
			}
			if fit, fits := grid.NearestFit(from.Add(push), radius); fits && y.room(fit) < radius-1e-6 {
				t.Fatalf("seed %d: radius %g does not fit at %v", seed, radius, fit)
			}
			from = to
		}
	}
	if found < 300 || refused < 50 {
		t.Errorf("%d paths were found and %d refused", found, refused)
	}
}

func TestAWideBodyPassesAStraightGapExactlyIfItFits(t *testing.T) {
	for gap := 1; gap <= 7; gap++ {
		level, err := navcore.NewGrid(geom.Layout{Columns: 30, Rows: 20, CellSize: 1}, navcore.Rules{}, func(column, row int) navcore.Cell {
			return navcore.Cell{Solid: column == 15 && (row < 9 || row >= 9+gap)}
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, spare := range []float64{0.4, 0, -0.02} {
			radius := (float64(gap) - spare) / 2
			grid, err := level.Widen(radius)
			if err != nil {
				t.Fatal(err)
			}
			path := navcore.NewFinder(grid).Find(navcore.Request{From: geom.XZ(5, 5), To: geom.XZ(25, 5), Radius: radius})
			if (path.Status == navcore.Found) != (spare >= 0) {
				t.Errorf("a gap of %d with %g to spare: %v", gap, spare, path.Status)
			}
		}
	}
}

// BenchmarkWide searches one level of pillars for a usual body and for a wide one.
func BenchmarkWide(b *testing.B) {
	const side = 512
	random := geom.NewRand(1, "pillars")
	level, err := navcore.NewGrid(geom.Layout{Columns: side, Rows: side, CellSize: 1}, navcore.Rules{}, func(int, int) navcore.Cell {
		return navcore.Cell{Solid: random.IntN(25) == 0}
	})
	if err != nil {
		b.Fatal(err)
	}
	for _, radius := range []float64{0.35, 0.8} {
		grid, err := level.Widen(radius)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(radius), func(b *testing.B) {
			finder, random := navcore.NewFinder(grid), geom.NewRand(1, "ends")
			place := func() geom.Vec3 { return geom.XZ(random.Between(0, side), random.Between(0, side)) }
			for b.Loop() {
				finder.Find(navcore.Request{From: place(), To: place(), Radius: radius})
			}
		})
	}
}
