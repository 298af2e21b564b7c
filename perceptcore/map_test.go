package perceptcore

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestNewMapRefusesBadInput(t *testing.T) {
	huge := geom.Layout{Columns: 1 << 30, Rows: 1 << 30, CellSize: 1}
	if _, err := NewMap(huge, nil); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("a huge layout: %v", err)
	}
	for _, bad := range []Cell{{Height: math.NaN()}, {Height: inf}, {Cover: -1}, {Cover: math.NaN()}} {
		l := level{{{}, {}, bad}}
		_, err := NewMap(geom.Layout{Columns: 3, Rows: 1, CellSize: 1}, func(column, row int) Cell { return l[row][column] })
		if err == nil || !strings.Contains(err.Error(), "column 2 of row 0") {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}

// baked returns a level with blockers made part of its cells.
func baked(l level, blockers []Blocker) level {
	return newLevel(len(l[0]), len(l), func(column, row int) Cell {
		cell, x, z := l[row][column], float64(column)+0.5, float64(row)+0.5
		for _, b := range blockers {
			if x > b.Area.From.X && x < b.Area.To.X && z > b.Area.From.Z && z < b.Area.To.Z {
				cell.Cover, cell.StopsSound = max(cell.Cover, b.Cover), cell.StopsSound || b.StopsSound
			}
		}
		return cell
	})
}

func TestBlockersAndClonesActLikeBakedLevels(t *testing.T) {
	type world struct {
		m        *Map
		blockers []Blocker
	}
	r := seeded(7)
	l := scatteredWalls(r, 70, 40, 0.01)
	l[20][30].Height = 0.5
	worlds := []world{{m: l.build(t)}}
	var got, want Sound
	for range 300 {
		w := &worlds[r.IntN(len(worlds))]
		corner := l.anywhere(r, 1)
		b := Blocker{area(corner.X, corner.Z, corner.X+pick(r, 1., 3, 40), corner.Z+pick(r, 1., 9)), pick(r, 0, 1, 2, inf), r.IntN(2) == 0}
		if len(w.blockers) > 0 && r.IntN(2) == 0 {
			b = pick(r, w.blockers...)
		}
		switch step := r.IntN(40); {
		case step == 0:
			worlds = append(worlds, world{w.m.Clone(), slices.Clone(w.blockers)})
		case step < 16:
			w.m.Add(b)
			w.blockers = append(w.blockers, b)
		default:
			w.m.Remove(b)
			if i := slices.Index(w.blockers, b); i >= 0 {
				w.blockers = slices.Delete(w.blockers, i, i+1)
			}
		}
		w = &worlds[r.IntN(len(worlds))]
		cells := baked(l, w.blockers)
		fresh, source := cells.build(t), l.anywhere(r, 2)
		got.Spread(w.m, source, 30)
		want.Spread(fresh, source, 30)
		for range 100 {
			from, to := raised(l.anywhere(r, 2), 2.5*r.Float64()), raised(l.anywhere(r, 2), 2.5*r.Float64())
			if a, b := w.m.Ray(from, to), fresh.Ray(from, to); a.Blocked != b.Blocked || a.At != b.At || a.Cells != b.Cells {
				t.Fatalf("%v to %v: got %+v, want %+v", from, to, a, b)
			}
			a, _ := got.Reaches(to)
			if b, _ := want.Reaches(to); a != b && !isShutIn(cells, source) { // a noise leaves a blocker on all sides
				t.Fatalf("sound from %v to %v: got %g, want %g", source, to, a, b)
			}
		}
	}
}

func TestHitNamesABlockerAboveCover(t *testing.T) {
	m := drawn(".c.").build(t)
	m.Add(Blocker{Area: area(1, 0, 2, 1), Cover: 2})
	for y, want := range map[float64]Obstacle{0.5: ByCover, 1.5: ByBlocker, 2.5: ByNothing} {
		if got := m.Ray(xyz(0, y, 0.5), xyz(3, y, 0.5)).By; got != want {
			t.Errorf("at height %g: got %v, want %v", y, got, want)
		}
	}
}

func TestWorldsShareAMapAcrossGoroutines(t *testing.T) {
	shared := drawn(".....").build(t)
	shared.Add(Blocker{Area: area(4, 0, 5, 1), Cover: inf})
	from, to := xyz(0.5, 1, 0.5), xyz(3.5, 1, 0.5)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			own := shared.Clone()
			own.Add(Blocker{Area: area(2, 0, 3, 1), Cover: inf})
			if !own.Ray(from, to).Blocked || shared.Ray(from, to).Blocked {
				t.Error("a clone's blocker is not its own")
			}
		})
	}
	group.Wait()
}

func TestWarmCallsDoNotAllocate(t *testing.T) {
	r := seeded(8)
	l := roughLevel(r, 50, 50)
	m, points, found := l.build(t), spread(r, 300, 50), make([]int32, 0, 300)
	var sound Sound
	var index Index
	allocations := testing.AllocsPerRun(5, func() {
		door := Blocker{area(30, 30, 34, 31), inf, true}
		m.Add(door)
		sound.Spread(m, points[0], 20)
		index.Build(points, 5)
		for _, p := range points {
			m.Look(Eye{points[0], 1.5, 0, 270, 40}, Body{p, 1})
			m.Ray(geom.XZ(3, 3), geom.XZ(3, p.Z))
			sound.Reaches(p)
			index.Within(found, p, 5)
		}
		m.Remove(door)
	})
	if allocations != 0 {
		t.Errorf("%g allocations", allocations)
	}
}
