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

// exactlyHeard is exactWays with the map's edge for a wall. A noise in a wall's cell sets out
// from each open side of it.
func exactlyHeard(l level, source geom.Vec3, ears []geom.Vec3) []float64 {
	walled, shift := newLevel(len(l[0])+2, len(l)+2, func(column, row int) Cell {
		if cell, inside := l.at(column-1, row-1); inside {
			return cell
		}
		return wall
	}), geom.XZ(1, 1)
	source, ears = source.Add(shift), slices.Clone(ears)
	for i := range ears {
		ears[i] = ears[i].Add(shift)
	}
	x, z := math.Floor(source.X), math.Floor(source.Z)
	if x == source.X || z == source.Z || !walled[int(z)][int(x)].StopsSound {
		return exactWays(walled, source, ears)
	}
	best := slices.Repeat([]float64{inf}, len(ears))
	for _, side := range []geom.Vec3{geom.XZ(x, source.Z), geom.XZ(x+1, source.Z), geom.XZ(source.X, z), geom.XZ(source.X, z+1)} {
		for i, way := range exactWays(walled, side, ears) {
			if !isShutIn(l, side.Sub(shift)) {
				best[i] = min(best[i], way+source.Distance(side))
			}
		}
	}
	return best
}

// isShutIn reports whether a point touches no open cell.
func isShutIn(l level, p geom.Vec3) bool {
	for i := range 4 {
		cell, inside := l.at(int(math.Floor(p.X-float64(i%2)/1024)), int(math.Floor(p.Z-float64(i/2)/1024)))
		if inside && !cell.StopsSound {
			return false
		}
	}
	return true
}

func TestSoundIsCloseToTheShortestWay(t *testing.T) {
	r, worst, detours, knocks := seeded(9), 1.0, 0, 0
	var sound, moved Sound
	for range 160 {
		l := scatteredWalls(r, 3+r.IntN(10), 3+r.IntN(8), pick(r, 0.05, 0.2, 0.4))
		l[0][0] = Cell{}
		m, d := l.build(t), randomDisguise(r, l)
		source, ears := geom.XZ(float64(r.IntN(len(l[0])))+0.25, float64(r.IntN(len(l)))+0.625), make([]geom.Vec3, 20)
		inTheOpen := func() geom.Vec3 {
			for {
				if p := l.anywhere(r, pick(r, 1, 2, 16)); !isShutIn(l, p) {
					return p
				}
			}
		}
		if r.IntN(3) == 0 {
			source = inTheOpen()
		} else if isShutIn(l, source) {
			knocks++
		}
		for i := range ears {
			ears[i] = inTheOpen()
		}
		sound.Spread(m, source, 1000)
		moved.Spread(d.build(t), d.point(source), 1000*d.scale)
		for i, want := range exactlyHeard(l, source, ears) {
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
	if detours < 500 || knocks < 10 {
		t.Errorf("only %d cases go round a wall, and %d start in one", detours, knocks)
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
	for middle, want := range map[string]bool{".": true, "s": true, "c": true, "~": true, "g": false, "#": false} {
		var sound Sound
		sound.Spread(drawn("#####", "#."+middle+".#", "#####").build(t), geom.XZ(1.5, 1.5), 50)
		if way, ok := sound.Reaches(geom.XZ(3.5, 1.5)); ok != want || ok && way != 2 {
			t.Errorf("across %q: got %g, %v", middle, way, ok)
		}
	}
	if _, ok := new(Sound).Reaches(geom.Vec3{}); ok {
		t.Error("a noise that was never made is heard")
	}
}

func TestSoundAtHeightsOffTheMapAndInDoors(t *testing.T) {
	open, split, thick, cliff := drawn("........."), drawn("....#....", "....#...."), drawn("...###..."), drawn("^^^^.....")
	door := Blocker{Area: area(3, 0, 6, 1), StopsSound: true}
	for name, c := range map[string]struct {
		l           level
		blocker     Blocker
		source, ear geom.Vec3
		want        float64 // or 0 if it is not heard
	}{
		"overhead":              {l: open, source: xyz(4, 4, 0.5), ear: xyz(1, 0, 0.5), want: 5},
		"far overhead":          {l: open, source: xyz(4, 80, 0.5), ear: xyz(4, 0, 0.5)},
		"far below":             {l: open, source: xyz(4, 0, 0.5), ear: xyz(4, 80, 0.5)},
		"under the ground":      {l: cliff, source: xyz(0.5, 0, 0.5), ear: xyz(3.5, 0, 0.5), want: 3},
		"down a cliff":          {l: cliff, source: xyz(0.5, 2, 0.5), ear: xyz(4.5, 0, 0.5), want: math.Hypot(4, 2)},
		"along the edge":        {l: split, source: xyz(6, 0, 0), ear: xyz(2, 0, 0)},
		"along the far edge":    {l: split, source: xyz(6, 0, 2), ear: xyz(2, 0, 2)},
		"from off the map":      {l: split, source: xyz(2, 0, -3), ear: xyz(2, 0, 1), want: 4},
		"in behind the wall":    {l: split, source: xyz(6, 0, -0.1), ear: xyz(2, 0, 1)},
		"out behind the wall":   {l: split, source: xyz(2, 0, 1), ear: xyz(6, 0, -0.1)},
		"on a wall's face":      {l: split, source: xyz(4, 0, 0.5), ear: xyz(6, 0, 0.5)},
		"in a thick wall":       {l: thick, source: xyz(3.5, 0, 0.5), ear: xyz(1.5, 0, 0.5), want: 2},
		"behind a thick wall":   {l: thick, source: xyz(3.5, 0, 0.5), ear: xyz(6.5, 0, 0.5)},
		"deep in a wall":        {l: thick, source: xyz(4.5, 0, 0.5), ear: xyz(1.5, 0, 0.5)},
		"deep in a door":        {l: open, blocker: door, source: xyz(4.5, 0, 0.5), ear: xyz(7.5, 0, 0.5), want: 3},
		"in a door with a wall": {l: drawn("......#.."), blocker: door, source: xyz(4.5, 0, 0.5), ear: xyz(7.5, 0, 0.5)},
	} {
		var sound Sound
		m := c.l.build(t)
		m.Add(c.blocker)
		sound.Spread(m, c.source, 20)
		if got, _ := sound.Reaches(c.ear); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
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
