package navcore_test

import (
	"math"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

func TestSearchAndReachableMatchDijkstra(t *testing.T) {
	t.Parallel()
	var found, oneWay uint64
	for seed := range scaled(120) {
		m, r := randomModel(seed)
		g := m.grid(t)
		f := navcore.NewFinder(g)
		for range 6 {
			m.toggleDoor(r, g)
			m.toggleDoor(r, g)
			from := m.randomCell(r)
			costs := m.dijkstra(from)
			for i := range 200 {
				to := m.randomCell(r)
				want, reachable := costs[to]
				if g.Reachable(m.center(from), m.center(to)) != reachable {
					t.Fatalf("seed %d: %v to %v: reachable should be %v", seed, from, to, reachable)
				}
				if i > 15 || !m.open(from) || !m.open(to) {
					continue
				}
				p := f.Find(scenario{from: from, to: to}.request(m))
				if (p.Status == navcore.Found) != reachable {
					t.Fatalf("seed %d: %v to %v: %v", seed, from, to, p.Status)
				}
				if !reachable {
					continue
				}
				got := m.rawCost(t, p.Points)
				if !sameCost(got, want) || !sameCost(p.Cost, want) || seed%2 == 0 && got > want+1e-9 {
					t.Fatalf("seed %d: %v to %v costs %v (said %v), want %v", seed, from, to, got, p.Cost, want)
				}
				if m.cellAt(p.Points[0]) != from || m.cellAt(p.Points[len(p.Points)-1]) != to {
					t.Fatalf("seed %d: %v does not lead from %v to %v", seed, p.Points, from, to)
				}
				if found++; !g.Reachable(m.center(to), m.center(from)) {
					oneWay++
				}
			}
		}
	}
	if found < scaled(2000) || oneWay < scaled(100) {
		t.Errorf("only %d paths, %d of them one-way", found, oneWay)
	}
}

func TestSmoothedPathsKeepTheRules(t *testing.T) {
	t.Parallel()
	for seed := range scaled(150) {
		m, r := randomModel(seed)
		g := m.grid(t)
		f := navcore.NewFinder(g)
		for range 30 {
			m.toggleDoor(r, g)
			q := navcore.Request{From: m.randomPoint(r, m.randomCell(r)), To: m.randomPoint(r, m.randomCell(r)), Radius: randomRadius(r), Unsmoothed: true}
			raw := f.Find(q)
			q.Unsmoothed = false
			p := f.Find(q)
			if p.Status != raw.Status {
				t.Fatalf("seed %d: %v is %v, but %v when raw", seed, q, p.Status, raw.Status)
			}
			if p.Status == navcore.Unreachable {
				continue
			}
			cost := m.checkLegs(t, g, p.Points, q.Radius)
			if !sameCost(p.Cost, cost) || cost > raw.Cost && !sameCost(cost, raw.Cost) {
				t.Fatalf("seed %d: %v costs %v (said %v), and raw %v", seed, q, cost, p.Cost, raw.Cost)
			}
		}
	}
}

func (m *model) checkLegs(t *testing.T, g *navcore.Grid, points []geom.Vec3, radius float64) (cost float64) {
	t.Helper()
	for i, to := range points {
		if to.Y != m.at(m.cellAt(to)).Height {
			t.Fatalf("%v is not on the ground", to)
		}
		if i == 0 {
			continue
		}
		from := points[i-1]
		legCost, legal := m.walk(from, to)
		if !legal || !g.CanWalkStraight(from, to, radius) || m.spare(from, to, radius, i == 1) < -1e-6 {
			t.Fatalf("leg %d of %v breaks the rules for radius %v", i, points, radius)
		}
		cost += legCost
	}
	if end := points[len(points)-1]; m.spare(end, end, radius, false) < -1e-6 {
		t.Fatalf("the end %v is too near a wall", end)
	}
	return cost
}

func samePoint(a, b geom.Vec3) bool { return a.Sub(b).Length() < 1e-6 }

func TestAnswers(t *testing.T) {
	thick := []string{"..########", "..########", "..####..##"}
	for name, c := range map[string]struct {
		rows     []string
		from, to geom.Vec3
		status   string
		points   []geom.Vec3
	}{
		"straight":        {[]string{"....", "...."}, geom.XZ(0.5, 0.5), geom.XZ(3.5, 1.25), "found", []geom.Vec3{geom.XZ(0.5, 0.5), geom.XZ(3.5, 1.25)}},
		"already there":   {thick, geom.XZ(1, 1), geom.XZ(1, 1), "found", []geom.Vec3{geom.XZ(1, 1)}},
		"goal by a wall":  {thick, geom.XZ(1, 1), geom.XZ(1.9, 1), "found", []geom.Vec3{geom.XZ(1, 1), geom.XZ(1.75, 1)}},
		"start in a wall": {thick, geom.XZ(2.5, 1), geom.XZ(1, 1), "found", []geom.Vec3{geom.XZ(1.75, 1), geom.XZ(1, 1)}},
		"3 cells deep":    {thick, geom.XZ(1, 1), geom.XZ(4.5, 2.5), "nearest", []geom.Vec3{geom.XZ(1, 1), geom.XZ(1.5, 2.5)}},
		"4 cells deep":    {thick, geom.XZ(1, 1), geom.XZ(5.5, 2.5), "unreachable", nil},
		"off the grid":    {thick, geom.XZ(1, 1), geom.XZ(-2, 0.5), "nearest", []geom.Vec3{geom.XZ(1, 1), geom.XZ(0.5, 0.5)}},
		"sealed room":     {thick, geom.XZ(1, 1), geom.XZ(6.5, 2.5), "unreachable", nil},
		"corner":          {[]string{".#", "#."}, geom.XZ(0.5, 0.5), geom.XZ(1.5, 1.5), "unreachable", nil},
		"drop":            {[]string{"40"}, geom.XZ(0.5, 0.5), geom.XZ(1.5, 0.5), "found", []geom.Vec3{{X: 0.5, Y: 2, Z: 0.5}, geom.XZ(1.5, 0.5)}},
		"deep drop":       {[]string{"50"}, geom.XZ(0.5, 0.5), geom.XZ(1.5, 0.5), "unreachable", nil},
		"high step":       {[]string{"02"}, geom.XZ(0.5, 0.5), geom.XZ(1.5, 0.5), "unreachable", nil},
		"mud far away":    {[]string{"....~", "....."}, geom.XZ(0.5, 0.5), geom.XZ(3.5, 1.5), "found", []geom.Vec3{geom.XZ(0.5, 0.5), geom.XZ(3.5, 1.5)}},
	} {
		p := navcore.NewFinder(drawn(c.rows...).grid(t)).Find(navcore.Request{From: c.from, To: c.to, Radius: 0.25})
		if p.Status.String() != c.status || !slices.EqualFunc(p.Points, c.points, samePoint) || p.Nodes < 1 {
			t.Errorf("%s: got %+v, want %s %v", name, p, c.status, c.points)
		}
	}
}

func TestPathsGoRoundMudAndHills(t *testing.T) {
	for _, middle := range []string{"..~~~..", ".01210."} {
		f := navcore.NewFinder(drawn(".......", middle, ".......").grid(t))
		p := f.Find(navcore.Request{From: geom.XZ(0.5, 1.5), To: geom.XZ(6.5, 1.5)})
		if p.Length <= 6 || p.Length > 6.9 || math.Abs(p.Cost-p.Length) > 1e-3 {
			t.Errorf("%s: %+v", middle, p)
		}
	}
}

// serpent is a corridor that winds to and fro, from the first cell to the last row.
func serpent(side int) *model {
	m := newModel(side, side)
	for i := range m.cells {
		x, z := i%side, i/side
		m.cells[i].Solid = z%8 == 3 && x < side-3 || z%8 == 7 && x > 2
		m.cells[i].Cost = float64(1 + (x*z)%3)
	}
	return m
}

func TestMaxNodes(t *testing.T) {
	f := navcore.NewFinder(serpent(60).grid(t))
	q := navcore.Request{From: geom.XZ(0.5, 0.5), To: geom.XZ(30, 58), MaxNodes: 100}
	if p := f.Find(q); p.Status != navcore.TooFar || p.Nodes < 100 || p.Nodes > 120 || p.Points != nil {
		t.Errorf("with 100 nodes: %+v", p)
	}
	q.MaxNodes = 100_000
	if p := f.Find(q); p.Status != navcore.Found {
		t.Errorf("with plenty: %+v", p)
	}
}

func TestWarmSearchesDoNotAllocate(t *testing.T) {
	for seed := range uint64(8) {
		m, r := randomModel(seed)
		g := m.grid(t)
		f, p := navcore.NewFinder(g), navcore.NewPlanner(g)
		round := func() {
			r := *r
			for id := range uint32(40) {
				q := navcore.Request{From: m.center(m.randomCell(&r)), To: m.center(m.randomCell(&r)), Unsmoothed: id%2 == 0}
				f.Find(q)
				p.Add(id, q)
			}
			for p.Len() > 0 {
				p.Run(500, func(uint32, navcore.Path) {})
			}
		}
		for range 4 {
			round()
		}
		if allocations := testing.AllocsPerRun(5, round); allocations != 0 {
			t.Errorf("seed %d: %v allocations", seed, allocations)
		}
	}
}

// Terraces of a few heights and costs are full of equally cheap paths, and small
// doors take away the ways round a cell that pruning counts on.
func TestEveryGoalMatchesDijkstraAmongTiesAndDoors(t *testing.T) {
	t.Parallel()
	for seed := range scaled(150) {
		r := geom.NewRand(seed, "terraces")
		m, ground := newModel(6+r.IntN(14), 6+r.IntN(14)), navcore.Cell{}
		change := []int{2, 6, 30}[seed%3]
		for i := range m.cells {
			if r.IntN(change) == 0 {
				ground = navcore.Cell{Height: []float64{0, 0, 0, 0.5, 0.5, 1}[r.IntN(6)], Cost: []float64{1, 1, 1, 2, 4}[r.IntN(5)]}
			}
			m.cells[i] = ground
			m.cells[i].Solid = r.IntN(30) == 0
		}
		g := m.grid(t)
		for range r.IntN(12) {
			at := m.center(m.randomCell(&r))
			m.count(geom.Rect{From: at, To: at}, 1)
			g.Block(geom.Rect{From: at, To: at})
		}
		f, from := navcore.NewFinder(g), m.randomCell(&r)
		for to, want := range m.dijkstra(from) {
			p := f.Find(scenario{from: from, to: to}.request(m))
			if p.Status != navcore.Found || !sameCost(m.rawCost(t, p.Points), want) {
				t.Fatalf("seed %d: %v to %v: %+v, want a cost of %v", seed, from, to, p, want)
			}
		}
	}
}

// Landmarks lie in strips of four rows, which these grids do not fill.
func TestThinAndTinyGridsMatchDijkstra(t *testing.T) {
	t.Parallel()
	for _, size := range []cell{{1, 1}, {2, 1}, {1, 2}, {2, 2}, {3, 3}, {1700, 1}, {1, 1701}, {900, 2}, {2, 902}, {600, 3}, {3, 603}, {350, 5}} {
		for seed := range uint64(3) {
			m, r := newModel(size.x, size.z), geom.NewRand(seed, "thin")
			for i := range m.cells {
				m.cells[i] = navcore.Cell{Height: float64(r.IntN(2+int(seed))) * 0.25, Cost: float64(1 + r.IntN(3))}
			}
			f, from := navcore.NewFinder(m.grid(t)), m.randomCell(&r)
			costs := m.dijkstra(from)
			for range 25 {
				to := m.randomCell(&r)
				want, reachable := costs[to]
				p := f.Find(scenario{from: from, to: to}.request(m))
				if (p.Status == navcore.Found) != reachable || reachable && !sameCost(m.rawCost(t, p.Points), want) {
					t.Fatalf("%v, seed %d: %v to %v is %v at %v, want %v", size, seed, from, to, p.Status, p.Cost, want)
				}
			}
		}
	}
}
