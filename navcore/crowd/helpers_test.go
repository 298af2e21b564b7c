package crowd_test

import (
	"log"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/crowd"
)

const tick = 1.0 / 60

// floor is 20 m square, with some rectangles blocked.
func floor(walls ...geom.Rect) *navcore.Grid {
	grid, err := navcore.NewGrid(geom.Layout{Columns: 20, Rows: 20, CellSize: 1}, navcore.Rules{}, func(int, int) navcore.Cell { return navcore.Cell{} })
	if err != nil {
		log.Panic(err)
	}
	for _, wall := range walls {
		grid.Block(wall)
	}
	return grid
}

func wall(x1, z1, x2, z2 float64) geom.Rect {
	return geom.Rect{From: geom.XZ(x1, z1), To: geom.XZ(x2, z2)}
}

func walker(from geom.Vec3, route ...geom.Vec3) *crowd.Agent {
	agent := &crowd.Agent{Position: from, Radius: 0.35, Speed: 2, TurnRate: 360, Patience: 1.5}
	agent.SetRoute(route...)
	return agent
}

func standing(x, z float64) crowd.Neighbour {
	return crowd.Neighbour{Position: geom.XZ(x, z), Radius: 0.35}
}

// walk steps an agent among fixed neighbours until its route ends, or for a minute.
func walk(grid *navcore.Grid, agent *crowd.Agent, neighbours ...crowd.Neighbour) (status crowd.Status, seconds float64) {
	for status == crowd.Walking && seconds < 60 {
		status = agent.Step(grid, tick, neighbours)
		seconds += tick
	}
	return status, seconds
}

// holdBack steps an agent and puts it back, as a game does whose physics stops it.
func holdBack(grid *navcore.Grid, agent *crowd.Agent, steps int, neighbours ...crowd.Neighbour) (status crowd.Status, seconds float64) {
	for at := agent.Position; status == crowd.Walking && steps > 0; steps-- {
		status = agent.Step(grid, tick, neighbours)
		agent.Displace(at)
		seconds += tick
	}
	return status, seconds
}

// group is agents that step together. Those whose route has ended stand still.
type group struct {
	grid     *navcore.Grid
	agents   []*crowd.Agent
	statuses []crowd.Status

	before, near []crowd.Neighbour
}

func newGroup(grid *navcore.Grid, agents ...*crowd.Agent) *group {
	return &group{grid: grid, agents: agents, statuses: make([]crowd.Status, len(agents))}
}

// randomGroup crosses a floor with pillars. No two of its bodies overlap at the start.
func randomGroup(seed uint64) *group {
	random := geom.NewRand(seed, "crowd")
	grid := floor(wall(8, 8, 9, 9), wall(11, 9, 12, 12), wall(7, 11, 10, 12))
	finder, centre := navcore.NewFinder(grid), geom.XZ(10, 10)
	var agents []*crowd.Agent
	for len(agents) < 30 {
		radius := random.Between(0.2, 0.5)
		from, _ := grid.NearestFit(random.InCircle(centre, 6), radius)
		path := finder.Find(navcore.Request{From: from, To: random.InCircle(centre, 6), Radius: radius})
		if len(path.Points) < 2 || slices.ContainsFunc(agents, func(a *crowd.Agent) bool { return a.Position.Distance(from) < a.Radius+radius }) {
			continue
		}
		agent := walker(from, path.Points[1:]...)
		agent.Radius, agent.Speed, agent.ArriveRadius = radius, random.Between(1, 5), random.Between(0, 0.3)
		agents = append(agents, agent)
	}
	return newGroup(grid, agents...)
}

// step reports whether anyone still walks.
func (g *group) step() bool {
	g.before = g.before[:0]
	for i, a := range g.agents {
		g.before = append(g.before, crowd.Neighbour{})
		a.Show(&g.before[len(g.before)-1], g.statuses[i] == crowd.Walking)
	}
	for i, a := range g.agents {
		if g.statuses[i] != crowd.Walking {
			a.Velocity = geom.Vec3{}
			continue
		}
		g.near = g.near[:0]
		for j, other := range g.before {
			if j != i && a.Position.Distance(other.Position) <= a.Radius+other.Radius+a.Horizon(tick) {
				other.GoesFirst = j < i
				g.near = append(g.near, other)
			}
		}
		g.statuses[i] = a.Step(g.grid, tick, g.near)
	}
	return slices.Contains(g.statuses, crowd.Walking)
}
