package navcore_test

import (
	"math"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

func pair(rules navcore.Rules, cells ...navcore.Cell) (*navcore.Grid, error) {
	return navcore.NewGrid(geom.Layout{Columns: 2, Rows: 1, CellSize: 1}, rules, func(x, _ int) navcore.Cell { return cells[x] })
}

func TestNewGridRefusesBadInput(t *testing.T) {
	for want, c := range map[string]struct {
		rules navcore.Rules
		cell  navcore.Cell
	}{
		"water level NaN":               {rules: navcore.Rules{WaterLevel: math.NaN()}},
		"step height -1":                {rules: navcore.Rules{MaxStep: -1}},
		"climb cost +Inf":               {rules: navcore.Rules{ClimbCost: math.Inf(1)}},
		"column 1 of row 0: height NaN": {cell: navcore.Cell{Height: math.NaN()}},
		"column 1 of row 0: cost -2":    {cell: navcore.Cell{Cost: -2}},
		"column 1 of row 0: cost 1001":  {cell: navcore.Cell{Cost: 1001}},
		"too far apart":                 {cell: navcore.Cell{Height: 1e7}},
	} {
		if _, err := pair(c.rules, navcore.Cell{}, c.cell); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := navcore.NewGrid(geom.Layout{Columns: 8000, Rows: 8000, CellSize: 1}, navcore.Rules{}, nil); err == nil {
		t.Error("a huge level was accepted")
	}
}

func TestLimitsAreInclusive(t *testing.T) {
	for _, c := range []struct {
		rules    navcore.Rules
		from, to float64
		want     bool
	}{
		{navcore.Rules{}, 1.1, 1.65, true},
		{navcore.Rules{}, 1.1, 1.651, false},
		{navcore.Rules{}, 4.4, 2.4, true},
		{navcore.Rules{}, 4.4, 2.399, false},
		{navcore.Rules{WaterLevel: 1}, 1, 0.4, true},
		{navcore.Rules{WaterLevel: 1}, 1, 0.399, false},
		{navcore.Rules{MaxStep: 3, ClimbCost: 1e-320}, 0, 3, true},
		{navcore.Rules{MaxDrop: 0.1}, 0.2, 0, false},
		{navcore.Rules{MaxWade: 2}, 0, -2, true},
		{navcore.Rules{MaxStep: navcore.None}, 0, 1e-6, false},
		{navcore.Rules{MaxStep: navcore.None}, 1, 0, true},
		{navcore.Rules{MaxDrop: navcore.None}, 1e-6, 0, false},
		{navcore.Rules{MaxDrop: navcore.None}, 0, 0.5, true},
		{navcore.Rules{MaxWade: navcore.None}, 0, -1e-6, false},
		{navcore.Rules{MaxStep: navcore.None, MaxDrop: navcore.None, MaxWade: navcore.None}, 0, 0, true},
	} {
		g, err := pair(c.rules, navcore.Cell{Height: c.from}, navcore.Cell{Height: c.to})
		if err != nil {
			t.Fatal(err)
		}
		if g.Reachable(geom.XZ(0.5, 0.5), geom.XZ(1.5, 0.5)) != c.want || g.Ground(geom.XZ(9, -9)) != c.to {
			t.Errorf("wrong for %+v", c)
		}
	}
}

func TestClimbingIsFreeWithNone(t *testing.T) {
	for climbCost, want := range map[float64]float64{0: 2, navcore.None: 1} {
		g, err := pair(navcore.Rules{ClimbCost: climbCost}, navcore.Cell{}, navcore.Cell{Height: 0.5})
		if err != nil {
			t.Fatal(err)
		}
		path := navcore.NewFinder(g).Find(navcore.Request{From: geom.XZ(0.5, 0.5), To: geom.XZ(1.5, 0.5)})
		if math.Abs(path.Cost-want) > 1e-6 {
			t.Errorf("with a climb cost of %g the path costs %g, want %g", climbCost, path.Cost, want)
		}
	}
}

func TestBlocksAreCountedAndClonesAreApart(t *testing.T) {
	g, p := drawn("..#").grid(t), geom.XZ(1.5, 0.5)
	door := geom.Rect{From: p, To: geom.XZ(9, 9)}
	g.Unblock(door)
	g.Block(door)
	g.Block(door)
	clone := g.Clone()
	g.Unblock(door)
	if g.IsOpen(p) {
		t.Error("open with one block left")
	}
	g.Unblock(door)
	clone.Unblock(door)
	if !g.IsOpen(p) || clone.IsOpen(p) || g.IsOpen(geom.XZ(2.5, 0.5)) {
		t.Errorf("open: grid %v, clone %v, wall %v", g.IsOpen(p), clone.IsOpen(p), g.IsOpen(geom.XZ(2.5, 0.5)))
	}
}

// Costs this far apart overflow the landmarks and leap far ahead in the queue.
func TestExtremeCostsStayOptimal(t *testing.T) {
	m, r := newModel(70, 70), geom.NewRand(1, "extreme")
	for i := range m.cells {
		m.cells[i].Cost = []float64{navcore.MinCost, 1, navcore.MaxCost, navcore.MaxCost}[r.IntN(4)]
	}
	f := navcore.NewFinder(m.grid(t))
	from := m.randomCell(&r)
	costs := m.dijkstra(from)
	for range 100 {
		to := m.randomCell(&r)
		if got := m.rawCost(t, f.Find(scenario{from: from, to: to}.request(m)).Points); math.Abs(got-costs[to]) > 1e-3 {
			t.Fatalf("%v to %v costs %v, want %v", from, to, got, costs[to])
		}
	}
}
