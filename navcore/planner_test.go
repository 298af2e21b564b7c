package navcore_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

func restored(t *testing.T, g *navcore.Grid, from *navcore.Planner) *navcore.Planner {
	t.Helper()
	p := navcore.NewPlanner(g)
	if err := p.Restore(saved(t, from)); err != nil {
		t.Fatal(err)
	}
	return p
}

func saved(t *testing.T, p *navcore.Planner) []byte {
	t.Helper()
	data, err := p.Save()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// churn adds, replaces and cancels requests, often with a goal in common.
func (m *model) churn(r *geom.Rand, asked map[uint32]navcore.Request, planners ...*navcore.Planner) {
	goal, crowd := m.randomPoint(r, m.randomCell(r)), r.IntN(12) == 0
	count := r.IntN(3)
	if crowd {
		count = 25
	}
	for range count {
		id, cancel := uint32(r.IntN(40)), r.IntN(8) == 0
		if !crowd {
			goal = m.randomPoint(r, m.randomCell(r))
		}
		asked[id] = navcore.Request{From: m.randomPoint(r, m.randomCell(r)), To: goal, Radius: randomRadius(r), Unsmoothed: r.IntN(2) == 0}
		for _, p := range planners {
			if p.Add(id, asked[id]); cancel {
				p.Cancel(id)
			}
		}
		if cancel {
			delete(asked, id)
		}
	}
}

func TestPlannerIsRightAndRestoresExactly(t *testing.T) {
	t.Parallel()
	var carried, shared uint64
	for seed := range scaled(60) {
		m, r := randomModel(seed)
		if seed%3 == 2 {
			m.addLinks(r, 1+r.IntN(60))
		}
		bare := m.grid(t)
		g, other := bare.Clone(), bare.Clone()
		p, twin, f := navcore.NewPlanner(g), navcore.NewPlanner(other), navcore.NewFinder(g)
		asked := map[uint32]navcore.Request{}
		for tick := range 120 {
			if r.IntN(10) < int(seed%5) {
				m.toggleDoor(r, g, other)
			}
			m.churn(r, asked, p, twin)
			if other = bare.Clone(); tick%40 == 39 {
				other = m.grid(t)
			} else {
				for _, door := range slices.Backward(m.doors) {
					other.Block(door)
				}
			}
			twin = restored(t, other, twin)
			var want, got []string
			nodes := r.IntN(600)
			spent := p.Run(nodes, func(id uint32, path navcore.Path) {
				q, waiting := asked[id]
				best := f.Find(q)
				if !waiting || path.Status != best.Status || q.Unsmoothed && !sameCost(path.Cost, best.Cost) {
					t.Fatalf("seed %d: %+v got %+v, want %+v", seed, q, path, best)
				}
				if !q.Unsmoothed && path.Status != navcore.Unreachable {
					m.checkPath(t, g, path, q)
				}
				delete(asked, id)
				want = append(want, fmt.Sprint(id, describe(path)))
			})
			twinSpent := twin.Run(nodes, func(id uint32, path navcore.Path) { got = append(got, fmt.Sprint(id, describe(path))) })
			var state navcore.PlannerState
			if err := json.Unmarshal(saved(t, p), &state); err != nil {
				t.Fatal(err)
			}
			if spent != twinSpent || !slices.Equal(got, want) || !slices.Equal(saved(t, p), saved(t, twin)) || p.Len() != len(asked) {
				t.Fatalf("seed %d, tick %d: spent %d on %v, but %d on %v when restored", seed, tick, spent, want, twinSpent, got)
			}
			if state.Active.Shared {
				shared++
			} else if state.Active.Nodes > 0 {
				carried++
			}
		}
	}
	if carried < scaled(100) || shared < scaled(100) {
		t.Errorf("only %d searches and %d shared ones were carried over", carried, shared)
	}
}

var longWay = navcore.Request{From: geom.XZ(0.5, 0.5), To: geom.XZ(50, 97)}

// runsUntil counts the runs until id is answered, calling before ahead of each.
func runsUntil(t *testing.T, p *navcore.Planner, id uint32, before func(run int)) (runs int) {
	t.Helper()
	for answered := false; !answered; runs++ {
		if runs > 2000 {
			t.Fatalf("request %d starved", id)
		}
		before(runs)
		p.Run(200, func(done uint32, path navcore.Path) {
			answered = answered || done == id && path.Status == navcore.Found
		})
	}
	return runs
}

func TestNobodyStarves(t *testing.T) {
	bare := serpent(100).grid(t)
	calm := 0
	for _, trouble := range []string{"none", "doors", "replaced", "busy", "crowd and doors"} {
		g := bare.Clone()
		p := navcore.NewPlanner(g)
		p.Add(0, longWay)
		runs := runsUntil(t, p, 0, func(run int) {
			switch q := longWay; trouble {
			case "doors", "crowd and doors":
				door := geom.Rect{From: geom.XZ(50, 0), To: geom.XZ(50, 0)}
				[]func(geom.Rect){g.Block, g.Unblock}[run%2](door)
				if trouble != "doors" {
					p.Add(uint32(1+run*3), q)
					p.Add(uint32(2+run*3), q)
					p.Add(uint32(3+run*3), q)
				}
			case "replaced":
				q.To.X += float64(run % 7)
				p.Add(0, q)
			case "busy":
				p.Add(0, q)
				q.To.X++
				p.Add(uint32(1+run), q)
			}
		})
		if trouble == "none" {
			calm = runs
		}
		if calm < 20 || runs > 5*calm {
			t.Errorf("%s: %d runs, and %d with no trouble", trouble, runs, calm)
		}
	}
}

func TestShortRequestsPassLongOnes(t *testing.T) {
	p := navcore.NewPlanner(serpent(100).grid(t))
	p.Add(0, longWay)
	p.Add(1, navcore.Request{From: geom.XZ(95, 2), To: geom.XZ(95, 5)})
	if runs := runsUntil(t, p, 1, func(int) {}); runs != 1 || p.Len() != 1 {
		t.Errorf("%d runs, with %d left", runs, p.Len())
	}
}

func TestOneGoalIsSharedWithinTheBudget(t *testing.T) {
	g := serpent(100).grid(t)
	p, f := navcore.NewPlanner(g), navcore.NewFinder(g)
	alone, together := 0, 0
	for id := range uint32(200) {
		q := navcore.Request{From: geom.XZ(float64(id%100), float64(id/100)), To: longWay.To, Unsmoothed: true}
		alone += f.Find(q).Nodes
		p.Add(id, q)
	}
	for p.Len() > 0 {
		spent := p.Run(4000, func(uint32, navcore.Path) {})
		if together += spent; spent > 5000 {
			t.Fatalf("spent %d of 4000", spent)
		}
	}
	if together*10 > alone {
		t.Errorf("%d nodes together, and %d alone", together, alone)
	}
}

func TestAnIslandCostsNoSearch(t *testing.T) {
	g := serpent(100).grid(t)
	g.Block(geom.Rect{From: geom.XZ(0, 50), To: geom.XZ(100, 50)})
	p := navcore.NewPlanner(g)
	for id := range uint32(200) {
		p.Add(id, longWay)
	}
	refused := 0
	p.Run(1000, func(_ uint32, path navcore.Path) {
		if path.Status == navcore.Unreachable {
			refused++
		}
	})
	if refused != 200 {
		t.Errorf("%d of 200 were refused in one run", refused)
	}
}

func TestDoneMayChangeTheQueue(t *testing.T) {
	p := navcore.NewPlanner(drawn("...").grid(t))
	q := navcore.Request{From: geom.XZ(0.5, 0.5), To: geom.XZ(2.5, 0.5)}
	p.Add(1, q)
	p.Add(2, q)
	var order []uint32
	p.Run(math.MaxInt, func(id uint32, _ navcore.Path) {
		if order = append(order, id); id == 1 {
			p.Cancel(2)
			p.Add(3, q)
		}
	})
	if !slices.Equal(order, []uint32{1, 3}) {
		t.Errorf("answered %v", order)
	}
}

func TestRestoreRefusesOrSurvivesAnyState(t *testing.T) {
	m, r := randomModel(3)
	g := m.grid(t)
	count := func() int { return []int{0, 0, 0, 1, 1, 4, 4, 20, 300, 1 << 29, -1, math.MaxInt}[r.IntN(12)] }
	flag := func() bool { return r.IntN(3) == 0 }
	var accepted uint64
	for range scaled(20_000) {
		p := navcore.NewPlanner(g)
		s := navcore.PlannerState{Active: navcore.Progress{Nodes: count(), Blocks: uint64(r.IntN(2)), Shared: flag(), Column: count(), Row: count()}}
		for range r.IntN(3) {
			s.Pending = append(s.Pending, navcore.Pending{
				ID: uint32(r.IntN(5)), Tried: flag(), Shared: flag(), Alone: flag(), Restarts: count(), Lost: count(),
				Request: navcore.Request{From: m.center(m.randomCell(r)), To: m.center(m.randomCell(r))},
			})
		}
		if forged, _ := json.Marshal(s); p.Restore(forged) != nil {
			if p.Len() != 0 {
				t.Fatalf("%+v was refused but left a mark", s)
			}
			continue
		}
		accepted++
		answers := 0
		for run := 0; run < 100 && p.Len() > 0; run++ {
			p.Run(5000, func(uint32, navcore.Path) { answers++ })
		}
		if answers != len(s.Pending) {
			t.Fatalf("%+v gave %d answers", s, answers)
		}
	}
	if accepted < scaled(500) || accepted > scaled(15_000) {
		t.Errorf("%d states were accepted", accepted)
	}
}

func TestPlannersAndClonesRunAtOnce(t *testing.T) {
	m, r := randomModel(7)
	g := m.grid(t)
	m.toggleDoor(r, g)
	var results [6]string
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			r, own := *r, g
			if i%2 == 0 {
				own = g.Clone()
				own.Unblock(m.doors[0])
				own.Block(m.doors[0])
			}
			p := navcore.NewPlanner(own)
			for range 200 {
				m.churn(&r, map[uint32]navcore.Request{}, p)
				p.Run(300, func(id uint32, path navcore.Path) { results[i] += fmt.Sprint(id, path) })
			}
		})
	}
	group.Wait()
	if results[0] == "" || len(slices.Compact(results[:])) != 1 {
		t.Error("the goroutines disagree")
	}
}
