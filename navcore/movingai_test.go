package navcore_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/navcore"
)

type scenario struct {
	from, to cell
	length   float64
}

func (s scenario) request(m *model) navcore.Request {
	return navcore.Request{From: m.center(s.from), To: m.center(s.to), Unsmoothed: true}
}

func movingAIMaps(t testing.TB) []string {
	paths, err := filepath.Glob(filepath.Join(testenv.Data(t, "movingai"), "*.map"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no maps: %v", err)
	}
	return paths
}

func mapName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".map") }

func readMovingAI(t testing.TB, path string) (*model, []scenario) {
	lines := func(path string) []string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	}
	rows := lines(path)[4:]
	m := newModel(len(rows[0]), len(rows))
	for i, letter := range strings.Join(rows, "") {
		m.cells[i].Solid = !strings.ContainsRune(".GS", letter)
	}
	var scenarios []scenario
	for _, line := range lines(path + ".scen")[1:] {
		var s scenario
		tail := strings.Join(strings.Fields(line)[4:], " ")
		if _, err := fmt.Sscan(tail, &s.from.x, &s.from.z, &s.to.x, &s.to.z, &s.length); err != nil {
			t.Fatalf("%s: %q: %v", path, line, err)
		}
		scenarios = append(scenarios, s)
	}
	return m, scenarios
}

// sample takes about count scenarios, evenly from the shortest to the longest.
func sample(all []scenario, count int) (some []scenario) {
	step := max(len(all)/count, 1)
	for i := step / 2; i < len(all); i += step {
		some = append(some, all[i])
	}
	return some
}

// roughen adds rolling hills, patches that cost 1.5, 2 or 4 on about a third of
// the ground, and up to 12 doors across passages that can be walked round.
func roughen(t testing.TB, m *model) *navcore.Grid {
	r := geom.NewRand(1, "roughen")
	for i := range m.cells {
		x, z := float64(i%m.layout.Columns), float64(i/m.layout.Columns)
		m.cells[i].Height = 4 + 2*math.Sin(x/17)*math.Cos(z/23) + math.Sin((x+z)/7)/2
	}
	for range len(m.cells) / 350 {
		corner, side, cost := m.randomCell(&r), 4+r.IntN(16), []float64{1.5, 2, 4}[r.IntN(3)]
		for i := range side * side {
			if c := (cell{corner.x + i%side, corner.z + i/side}); m.inside(c) {
				m.at(c).Cost = cost
			}
		}
	}
	g := m.grid(t)
	for try := 0; try < 2000 && len(m.doors) < 12; try++ {
		first, along := m.randomCell(&r), around[r.IntN(2)]
		last := first
		for m.open(cell{last.x + along.x, last.z + along.z}) {
			last = cell{last.x + along.x, last.z + along.z}
		}
		if !m.open(first) || m.open(cell{first.x - along.x, first.z - along.z}) || last.x-first.x+last.z-first.z > 12 {
			continue
		}
		door := geom.Rect{From: m.center(first), To: m.center(last)}
		g.Block(door)
		if g.Reachable(m.center(cell{first.x + along.z, first.z + along.x}), m.center(cell{first.x - along.z, first.z - along.x})) {
			m.doors = append(m.doors, door)
			m.count(door, 1)
		} else {
			g.Unblock(door)
		}
	}
	return g
}

func TestMovingAILengths(t *testing.T) {
	for _, path := range movingAIMaps(t) {
		t.Run(mapName(path), func(t *testing.T) {
			t.Parallel()
			m, scenarios := readMovingAI(t, path)
			f := navcore.NewFinder(m.grid(t))
			for _, s := range sample(scenarios, int(scaled(len(scenarios)))) {
				if p := f.Find(s.request(m)); p.Status != navcore.Found || math.Abs(p.Length-s.length) > 0.01 {
					t.Fatalf("%v: %v, length %v", s, p.Status, p.Length)
				}
			}
		})
	}
}
