package motion

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore"
)

// PlannerCount is how many planners a plugin has. It is fixed, so that the paths do
// not depend on the number of workers.
const PlannerCount = 4

// team is the NPCs of one plugin, or the players. With a quota for each, a plugin that
// floods its own planners cannot delay another's paths.
type team struct {
	plugin   string
	npcs     int
	requests int64
	planners [PlannerCount]*planner // made when first needed
}

type planner struct {
	space.Planner
	quota int
	// needs lists what this tick's answers call for.
	needs  []need
	onPath func(id uint32, path navcore.Path)
}

func (m *Motion) team(plugin string) *team {
	place, found := slices.BinarySearchFunc(m.teams, plugin, func(t *team, name string) int { return cmp.Compare(t.plugin, name) })
	if !found {
		m.teams = slices.Insert(m.teams, place, &team{plugin: plugin})
	}
	return m.teams[place]
}

func (m *Motion) join(slot bodies.Slot, plugin string) {
	t := m.team(plugin)
	t.npcs++
	m.movers[slot].team = t
}

// ChangePlugin stops an NPC, and counts its later paths toward another plugin's quota.
func (m *Motion) ChangePlugin(b *bodies.Body, plugin string) {
	m.Leave(b)
	m.join(b.Slot, plugin)
}

// Requests returns how many paths a plugin's NPCs have asked for.
func (m *Motion) Requests(plugin string) int64 { return m.team(plugin).requests }

func (m *Motion) planner(t *team, index int) *planner {
	if t.planners[index] == nil {
		p := &planner{Planner: m.space.NewPlanner()}
		p.onPath = func(id uint32, path navcore.Path) {
			// Only a damaged save holds a request that belongs to no move.
			if b := m.bodies.ByID(abi.EntityID(id)); b != nil && m.movers[b.Slot].team == t && int(m.movers[b.Slot].Move.Planner) == index+1 {
				m.takePath(p, b.Slot, path)
			}
		}
		t.planners[index] = p
	}
	return t.planners[index]
}

func (m *Motion) cancelPath(slot bodies.Slot) {
	if o := &m.movers[slot]; o.Move.Planner != 0 {
		m.planner(o.team, int(o.Move.Planner-1)).Cancel(uint32(m.bodies.At(slot).ID))
		o.Move.Planner = 0
	}
}

// refreshSeconds is how often a path to a moving target is planned again.
const refreshSeconds = 0.5

// requestPath asks for a route to the move's goal. A request that still waits keeps
// its planner, and so its place in the queue. New ones go by their goal, so that
// those with one goal can share a search.
func (m *Motion) requestPath(slot bodies.Slot) {
	o := &m.movers[slot]
	move := &o.Move
	if move.Planner == 0 {
		move.Planner = 1 + uint8(m.space.GoalKey(move.Goal)%PlannerCount)
	}
	if move.Kind == Follow {
		move.Refresh = m.clock.Tick + m.clock.Ticks(refreshSeconds)
	}
	o.team.requests++
	m.planner(o.team, int(move.Planner-1)).Request(uint32(m.bodies.At(slot).ID), m.bodies.Agent(slot).Footing(), move.Goal, m.space.Walker(slot))
}

// Plan answers path requests, within each plugin's quota.
func (m *Motion) Plan() {
	m.busy = m.busy[:0]
	waiting := m.shareQuota(&m.players)
	for _, t := range m.teams {
		waiting += m.shareQuota(t)
	}
	const worthSharing = 8 // requests
	if waiting >= worthSharing {
		m.pool.Run(len(m.busy), m.planJob)
	} else {
		for i := range m.busy {
			m.runPlanner(0, i)
		}
	}
	for _, p := range m.busy {
		m.attend(p.needs)
	}
}

// shareQuota splits a team's quota among its planners that have work.
func (m *Motion) shareQuota(t *team) (waiting int) {
	first := len(m.busy)
	for _, p := range t.planners {
		if p != nil && p.Len() > 0 {
			m.busy, waiting = append(m.busy, p), waiting+p.Len()
		}
	}
	busy := m.busy[first:]
	for _, p := range busy {
		p.quota = max((m.pathNodes+t.npcs)/len(busy), 1)
	}
	return waiting
}

func (m *Motion) runPlanner(_, index int) {
	p := m.busy[index]
	p.needs = p.needs[:0]
	p.Run(p.quota, p.onPath)
}

// takePath gives a body its route. It runs beside other planners, so it changes only that body.
func (m *Motion) takePath(p *planner, slot bodies.Slot, path navcore.Path) {
	move, pace := &m.movers[slot].Move, &m.paces[slot]
	move.Planner, move.Short = 0, path.Status == navcore.Nearest
	if path.Status == navcore.Unreachable || m.space.IsShutIn(m.bodies.Agent(slot).Footing(), path.Points[0], m.space.Walker(slot)) {
		if move.Kind == Follow {
			pace.Gait = Trailing
		} else {
			p.needs = append(p.needs, need{slot, unreachable})
		}
		return
	}
	first, joins := m.joinRoute(slot, &path)
	if !joins {
		p.needs = append(p.needs, need{slot, replan})
		return
	}
	m.bodies.Agent(slot).SetPath(&path, first)
	pace.Gait = Walking
	if move.Kind == Follow {
		pace.Gait = Following
	}
	if move.Returnable {
		p.needs = append(p.needs, need{slot, routed})
	}
}

// joinRoute returns the point of a path that a body walks to first. It is not where it
// asked if it was moving then.
func (m *Motion) joinRoute(slot bodies.Slot, path *navcore.Path) (first int, joins bool) {
	at, walker, points := m.bodies.Agent(slot).Footing(), m.space.Walker(slot), path.Points
	last := len(points) - 1
	if len(path.Leaps) > 0 {
		last = path.Leaps[0].Point - 1
	}
	if at.Distance(points[0]) == 0 {
		return min(1, last), true
	}
	for i := min(2, last); i >= 0; i-- {
		if m.space.CanWalkStraight(at, points[i], walker) {
			return i, true
		}
	}
	// One who opens doors is planned on ground without them, where the nearest fit may be another.
	// If it stands still, asking again would give the same path for ever.
	if walker.OpensDoors() && !m.paces[slot].Gait.HasRoute() {
		return 0, true
	}
	// It has to get out of the wall somehow.
	return 0, !m.space.IsOpen(at, walker) || m.space.NearestFit(at, walker) == points[0]
}
