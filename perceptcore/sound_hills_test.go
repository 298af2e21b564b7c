package perceptcore

import (
	"math"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

// Over a straight ridge the shortest way is a taut string, unfolded along the ridge.
func TestSoundOverARidgeIsCloseToATautString(t *testing.T) {
	r, least, most := seeded(30), inf, 0.0
	var sound Sound
	for range 300 {
		width, height := 1+r.IntN(4), pick(r, 1, 2, 3, 5, 20, 100.0)
		l := newLevel(16+width, 8, func(column, _ int) Cell {
			if column >= 8 && column < 8+width {
				return Cell{Height: height}
			}
			return Cell{}
		})
		before, after, up := 0.1+7.8*r.Float64(), 0.1+7.8*r.Float64(), max(height-EarHeight, 0)
		source, ear := geom.XZ(8-before, 8*r.Float64()), geom.XZ(8+float64(width)+after, 8*r.Float64())
		want := math.Hypot(math.Hypot(before, up)+float64(width)+math.Hypot(after, up), source.Z-ear.Z)
		sound.Spread(l.build(t), source, 1000)
		got, _ := sound.Reaches(ear)
		if got < 0.9*want || got > 1.3*want || up == 0 && math.Abs(got-want) > 1e-9 {
			t.Fatalf("%v to %v over %g m: got %g, want %g", source, ear, height, got, want)
		}
		least, most = min(least, got/want), max(most, got/want)
	}
	t.Logf("from %.3f to %.3f times the shortest way", least, most)
}

// dijkstra returns the least cost of each cell from one, by steps to its four neighbours.
func dijkstra(l level, column, row int, step func(cost float64, from, to Cell) float64) []float64 {
	width := len(l[0])
	costs, done := slices.Repeat([]float64{inf}, width*len(l)), make([]bool, width*len(l))
	costs[row*width+column] = 0
	for range costs {
		next := slices.Index(done, false)
		for i := range costs {
			if !done[i] && costs[i] < costs[next] {
				next = i
			}
		}
		done[next] = true
		for _, d := range [][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			c, r := next%width+d[0], next/width+d[1]
			if cell, inside := l.at(c, r); inside && !cell.StopsSound {
				costs[r*width+c] = min(costs[r*width+c], step(costs[next], l[next/width][next%width], cell))
			}
		}
	}
	return costs
}

func TestSoundAmongHillsClimbsTheLowestPassAndBeatsAWalk(t *testing.T) {
	r, climbs := seeded(31), 0
	var sound, moved, near Sound
	for range 150 {
		share := pick(r, 0.2, 0.5, 0.8)
		l := newLevel(4+r.IntN(9), 4+r.IntN(7), func(int, int) Cell {
			if r.Float64() > share {
				return Cell{}
			}
			return pick(r, wall, Cell{Height: 1}, Cell{Height: -3}, Cell{Height: 4}, Cell{Height: 30}, Cell{Height: 60})
		})
		width, column, row := len(l[0]), r.IntN(len(l[0])), r.IntN(len(l))
		l[row][column] = Cell{}
		passes := dijkstra(l, column, row, func(pass float64, _, to Cell) float64 { return max(pass, to.Height) })
		walks := dijkstra(l, column, row, func(way float64, from, to Cell) float64 { return way + 1 + math.Abs(to.Height-from.Height) })
		m, source, d := l.build(t), geom.XZ(float64(column)+0.5, float64(row)+0.5), randomDisguise(r, l)
		d.scale = 1
		sound.Spread(m, source, 1e4)
		moved.Spread(d.build(t), d.point(source), 1e4)
		for i, walk := range walks {
			ear := xyz(float64(i%width)+0.5, l[i/width][i%width].Height, float64(i/width)+0.5)
			got, ok := sound.Reaches(ear)
			if ok != (walk < inf) || ok && (got < passes[i]-EarHeight || got > walk+2) {
				t.Fatalf("%v to %v: got %g, %v; the pass is %g and a walk %g, on %v", source, ear, got, ok, passes[i], walk, l)
			}
			if other, _ := moved.Reaches(d.point(ear)); math.Abs(other-got) > 1e-6 {
				t.Fatalf("%v to %v: %g, but %g under %+v", source, ear, got, other, d)
			}
			if ok && passes[i] > ear.Y+10 {
				climbs++
				near.Spread(m, source, got)
				if again, _ := near.Reaches(ear); math.Abs(again-got) > 1e-9 {
					t.Fatalf("%v to %v at its limit: got %g, want %g", source, ear, again, got)
				}
			}
		}
	}
	if climbs < 300 {
		t.Errorf("only %d cases cross a pass", climbs)
	}
}
