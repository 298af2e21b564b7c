package perceptcore

import (
	"math"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

// exactWays returns the true shortest way from a source to each ear: Dijkstra over
// the walls' outer corners, joined wherever exact geometry finds a line.
func exactWays(l level, source geom.Vec3, ears []geom.Vec3) []float64 {
	bends := []geom.Vec3{source}
	for row := range len(l) + 1 {
		for column := range len(l[0]) + 1 {
			walls := 0
			for i := range 4 {
				if l.top(column-i%2, row-i/2) == inf {
					walls++
				}
			}
			if walls == 1 {
				bends = append(bends, geom.XZ(float64(column), float64(row)))
			}
		}
	}
	points := slices.Concat(bends, ears)
	ways, done := slices.Repeat([]float64{inf}, len(points)), make([]bool, len(bends))
	ways[0] = 0
	for range bends {
		next := slices.Index(done, false)
		for i := range bends {
			if !done[i] && ways[i] < ways[next] {
				next = i
			}
		}
		done[next] = true
		for i, p := range points {
			if way := ways[next] + bends[next].Distance(p); way < ways[i] {
				if _, blocked := exactRay(l, bends[next], p); !blocked {
					ways[i] = way
				}
			}
		}
	}
	return ways[len(bends):]
}

func TestSoundIsCloseToTheShortestWay(t *testing.T) {
	r, worst, detours := seeded(9), 1.0, 0
	var sound, moved Sound
	for range 120 {
		l := scatteredWalls(r, 3+r.IntN(10), 3+r.IntN(8), pick(r, 0.05, 0.2, 0.4))
		m, d := l.build(t), randomDisguise(r, l)
		source, ears := l.anywhere(r, pick(r, 1, 2, 16)), make([]geom.Vec3, 20)
		for i := range ears {
			ears[i] = l.anywhere(r, pick(r, 1, 2, 16))
		}
		ears[0] = ears[0].Scale(-4)
		if r.IntN(5) == 0 {
			source = source.Scale(4)
		}
		sound.Spread(m, source, 1000)
		moved.Spread(d.build(t), d.point(source), 1000*d.scale)
		for i, want := range exactWays(l, source, ears) {
			got, ok := sound.Reaches(ears[i])
			if ok != (want < inf) || ok && (got < want-1e-9 || got > want*1.05) {
				t.Fatalf("%v to %v: got %g, %v, want %g, on %v", source, ears[i], got, ok, want, l)
			}
			if other, _ := moved.Reaches(d.point(ears[i])); math.Abs(other/d.scale-got) > 1e-6 {
				t.Fatalf("%v to %v: %g, but %g under %+v", source, ears[i], got, other/d.scale, d)
			}
			if ok && want > source.Distance(ears[i]) {
				worst, detours = max(worst, got/want), detours+1
			}
		}
	}
	t.Logf("the worst of %d detours is %.4f times the shortest", detours, worst)
	if detours < 500 {
		t.Errorf("only %d cases go round a wall", detours)
	}
}

func TestSoundLimitIsInclusiveAndChangesNoWay(t *testing.T) {
	r := seeded(10)
	var far, near Sound
	for range 100 {
		l := scatteredWalls(r, 40, 36, pick(r, 0.02, 0.3))
		m, source := l.build(t), l.anywhere(r, 10)
		far.Spread(m, source, inf)
		for range 20 {
			ear := source.Lerp(l.anywhere(r, 10), r.Float64())
			want, ok := far.Reaches(ear)
			if !ok {
				continue
			}
			near.Spread(m, source, want)
			if got, ok := near.Reaches(ear); !ok || math.Abs(got-want) > 1e-9 {
				t.Fatalf("%v to %v at its limit: got %g, %v, want %g", source, ear, got, ok, want)
			}
			near.Spread(m, source, want-1e-5)
			if _, ok := near.Reaches(ear); ok {
				t.Fatalf("%v to %v is heard past its limit", source, ear)
			}
		}
	}
}

func TestWhatStopsSound(t *testing.T) {
	for middle, want := range map[string]bool{".": true, "s": true, "c": true, "^": true, "~": true, "g": false, "#": false} {
		var sound Sound
		sound.Spread(drawn("#####", "#."+middle+".#", "#####").build(t), geom.XZ(1.5, 1.5), 50)
		if way, ok := sound.Reaches(xyz(3.5, 9, 1.5)); ok != want || ok && way != 2 {
			t.Errorf("across %q: got %g, %v", middle, way, ok)
		}
	}
	if _, ok := new(Sound).Reaches(geom.Vec3{}); ok {
		t.Error("a noise that was never made is heard")
	}
}

func TestSoundCostsItsRangeNotTheMap(t *testing.T) {
	l := scatteredWalls(seeded(11), 500, 500, 0.1)
	l[250][250] = Cell{}
	var sound Sound
	work := sound.Spread(l.build(t), geom.XZ(250.5, 250.5), 10)
	if work < 300 || work > 1000 || cap(sound.field.ways) > 1000 {
		t.Errorf("work %d, room for %d corners", work, cap(sound.field.ways))
	}
}
