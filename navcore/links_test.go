package navcore_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// addLinks tries to add some links, short and long, quick and slow.
func (m *model) addLinks(r *geom.Rand, tries int) {
	for i := range tries {
		a, b := m.randomCell(r), m.randomCell(r)
		if r.IntN(3) > 0 {
			b = cell{a.x + r.IntN(9) - 4, a.z + r.IntN(9) - 4}
		}
		if i > 0 && len(m.links) > 0 && r.IntN(4) == 0 {
			a = m.cellAt(m.links[r.IntN(len(m.links))].To)
		}
		if !m.open(a) || !m.open(b) {
			continue
		}
		end := func(c cell) geom.Vec3 {
			p := m.center(c).Add(geom.XZ(r.Between(-0.49, 0.49), r.Between(-0.49, 0.49)).Scale(m.layout.CellSize))
			p.Y = m.at(c).Height
			return p
		}
		m.links = append(m.links, navcore.Link{ID: fmt.Sprint(i), From: end(a), To: end(b), BothWays: r.IntN(2) == 0, Seconds: []float64{0, 0, 1, 9, 3600}[r.IntN(5)]})
	}
}

func (m *model) costToCenter(p geom.Vec3) float64 {
	return p.Distance(m.center(m.cellAt(p))) * m.cost(m.cellAt(p))
}

func (m *model) leapCost(l navcore.Link) float64 {
	return m.costToCenter(l.From) + math.Max(l.To.Sub(l.From).Length(), 2.2*l.Seconds) + 1 + m.costToCenter(l.To)
}

// leaps lists the open links from each cell, at their cost from middle to middle.
func (m *model) leaps() map[cell][]reached {
	leaps := map[cell][]reached{}
	for _, l := range m.links {
		if a, b := m.cellAt(l.From), m.cellAt(l.To); m.open(a) && m.open(b) {
			leaps[a] = append(leaps[a], reached{b, m.leapCost(l)})
			if l.BothWays {
				leaps[b] = append(leaps[b], reached{a, m.leapCost(l)})
			}
		}
	}
	return leaps
}

func describe(path navcore.Path) string {
	text := fmt.Sprint(path.Status, path.Points, path.Length, path.Cost, path.Nodes)
	for _, leap := range path.Leaps {
		text += fmt.Sprint(leap.Point, *leap.Link)
	}
	return text
}

// checkPath checks each walk and leap. It returns their cost, from middle to middle if the
// path is not smoothed.
func (m *model) checkPath(t *testing.T, g *navcore.Grid, path navcore.Path, q navcore.Request) (cost float64) {
	t.Helper()
	walk := func(points []geom.Vec3) float64 {
		if q.Unsmoothed {
			return m.rawCost(t, points)
		}
		return m.checkLegs(t, g, points, q.Radius)
	}
	first := 0
	for _, leap := range path.Leaps {
		l := m.links[slices.IndexFunc(m.links, func(l navcore.Link) bool { return l.ID == leap.Link.ID })]
		a, b := m.cellAt(path.Points[leap.Point-1]), m.cellAt(path.Points[leap.Point])
		if l.BothWays && a != m.cellAt(l.From) {
			l.From, l.To = l.To, l.From
		}
		if a != m.cellAt(l.From) || b != m.cellAt(l.To) || !m.open(a) || !m.open(b) || leap.Link.From != l.From {
			t.Fatalf("%s leaps from %v to %v", describe(path), a, b)
		}
		cost, first = cost+walk(path.Points[first:leap.Point])+m.leapCost(l), leap.Point
		if !q.Unsmoothed {
			cost -= m.costToCenter(l.From) + m.costToCenter(l.To)
		}
	}
	return cost + walk(path.Points[first:])
}

func TestPathsOverLinksAreAsCheapAsDijkstras(t *testing.T) {
	t.Parallel()
	var leapt, chained, unreachable uint64
	for seed := range scaled(48) {
		m, r := randomModel(seed)
		for i := 0; seed%8 == 4 && i < len(m.cells); i++ {
			m.cells[i].Cost = 1.5 // even ground on which a link beats a straight line
		}
		m.addLinks(r, []int{2, 12, 100, 1024}[r.IntN(4)])
		g := m.grid(t)
		f := navcore.NewFinder(g)
		for range 4 {
			m.toggleDoor(r, g)
			from := m.randomCell(r)
			costs := m.dijkstra(from)
			for range 25 {
				to := m.randomCell(r)
				want, reachable := costs[to]
				q := navcore.Request{From: m.center(from), To: m.center(to), Radius: randomRadius(r), Unsmoothed: true}
				if g.Reachable(q.From, q.To) != reachable {
					t.Fatalf("seed %d: %+v is reachable: %v", seed, q, reachable)
				}
				if !reachable {
					unreachable++
					continue
				}
				raw := f.Find(q)
				if got := m.checkPath(t, g, raw, q); raw.Status != navcore.Found || !sameCost(got, want) {
					t.Fatalf("seed %d: %s costs %v, want %v", seed, describe(raw), got, want)
				}
				leapt, chained = leapt+uint64(min(len(raw.Leaps), 1)), chained+uint64(min(len(raw.Leaps)/2, 1))
				q.Unsmoothed = false
				path := f.Find(q)
				if got := m.checkPath(t, g, path, q); math.Abs(got-path.Cost) > 1e-3*got+0.01 || got > 1.001*want+0.01 {
					t.Fatalf("seed %d: %s costs %v, and %v unsmoothed", seed, describe(path), got, want)
				}
			}
		}
	}
	if min(leapt, chained, unreachable) < scaled(50) {
		t.Errorf("only %d paths had a link and %d several, and %d goals had no path", leapt, chained, unreachable)
	}
}

func TestBadLinksAreRefused(t *testing.T) {
	m, open := drawn(".#."), geom.XZ(0.5, 0.5)
	for want, links := range map[string][]navcore.Link{
		"not on walkable ground": {{From: open, To: geom.XZ(1.5, 0.5)}},
		"has an end":             {{From: geom.XZ(math.NaN(), 0), To: open}},
		"NaN seconds":            {{From: open, To: open, Seconds: math.NaN()}},
		"may have 16384 links":   make([]navcore.Link, 1<<14+1),
	} {
		_, err := navcore.NewGrid(m.layout, navcore.Rules{}, func(x, z int) navcore.Cell { return *m.at(cell{x, z}) }, links...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// linkedTown has long walls, and for rough ground patches of mud.
func linkedTown(side, links int, rough bool) (*model, *geom.Rand) {
	m, r := newModel(side, side), geom.NewRand(1, "town")
	for range side * side / 100 {
		at, step, patch := m.randomCell(&r), around[r.IntN(2)], navcore.Cell{Solid: true}
		if rough && r.IntN(2) == 0 {
			patch = navcore.Cell{Cost: 3}
		}
		for left := 12; left > 0 && m.inside(at); left, at = left-1, (cell{at.x + step.x, at.z + step.z}) {
			*m.at(at) = patch
		}
	}
	for len(m.links) < links {
		m.addLinks(&r, 1)
	}
	return m, &r
}

func TestARunKeepsToItsBudgetAmongManyLinks(t *testing.T) {
	const budget = 4000
	for _, rough := range []bool{false, true} {
		m, r := linkedTown(128, 1024, rough)
		p := navcore.NewPlanner(m.grid(t))
		for id := range uint32(1000) {
			p.Add(id, navcore.Request{From: m.center(m.randomCell(r)), To: m.center(m.randomCell(r))})
		}
		for runs := 0; p.Len() > 0; runs++ {
			if spent := p.Run(budget, func(uint32, navcore.Path) {}); spent > budget*5/4 || runs > 1000 {
				t.Fatalf("rough %v: run %d spent %d nodes, and %d requests are left", rough, runs, spent, p.Len())
			}
		}
	}
}

func BenchmarkLinks(b *testing.B) {
	for _, rough := range []bool{false, true} {
		for _, links := range []int{0, 8, 1024} {
			b.Run(fmt.Sprintf("rough=%v/links=%d", rough, links), func(b *testing.B) {
				m, _ := linkedTown(256, links, rough)
				f, r, nodes := navcore.NewFinder(m.grid(b)), geom.NewRand(2, ""), 0
				b.ReportAllocs()
				for b.Loop() {
					nodes += f.Find(navcore.Request{From: m.center(m.randomCell(&r)), To: m.center(m.randomCell(&r)), Radius: 0.35}).Nodes
				}
				b.ReportMetric(float64(nodes)/float64(b.N), "nodes/op")
			})
		}
	}
}
