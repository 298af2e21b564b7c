package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// laneCount is how many planners a plugin has. It is fixed, so that the paths do
// not depend on the number of workers.
const laneCount = 4

// lanes are one plugin's planners, made when first needed. With a quota for each
// plugin, one that floods its own cannot delay another's paths.
type lanes [laneCount]*lane

type lane struct {
	world   *World
	planner *navcore.Planner
	quota   int
	// ended lists the moves that this tick's answers ended.
	ended []attention
	// onPath is take, bound once.
	onPath func(id uint32, path navcore.Path)
}

func (w *World) lanesOf(e *entity) *lanes {
	if e.isPlayer() {
		return &w.playerLanes
	}
	return &e.behaviour.lanes
}

func (l *lanes) open(w *World, index int) *lane {
	if l[index] == nil {
		l[index] = &lane{world: w, planner: navcore.NewPlanner(w.grid)}
		l[index].onPath = l[index].take
	}
	return l[index]
}

func (l *lanes) cancel(e *entity) {
	if e.move.lane != 0 {
		l[e.move.lane-1].planner.Cancel(uint32(e.id))
		e.move.lane = 0
	}
}

// requestPath asks for a route to the move's goal. A request that still waits keeps
// its planner, and so its place in the queue. New ones go by their goal, so that
// those with one goal can share a search.
func (w *World) requestPath(e *entity) {
	m, agent := &e.move, w.agent(e)
	if m.lane == 0 {
		column, row, _ := w.level.layout.CellAt(m.goal)
		m.lane = 1 + uint8((uint32(column)*0x9e3779b1+uint32(row))*0x85ebca6b>>16%laneCount)
	}
	if m.kind == followMove {
		m.refresh = w.tick + w.ticksIn(refreshSeconds)
	}
	if !e.isPlayer() {
		e.behaviour.usage.Paths++
	}
	request := navcore.Request{From: agent.Position, To: m.goal, Radius: agent.Radius}
	w.lanesOf(e).open(w, int(m.lane-1)).planner.Add(uint32(e.id), request)
}

// refreshSeconds is how often a path to a moving target is planned again.
const refreshSeconds = 0.5

// plan answers path requests, within each plugin's quota.
func (w *World) plan() {
	w.busyLanes = w.busyLanes[:0]
	waiting := w.enlist(&w.playerLanes, 0)
	for _, b := range w.behaviours {
		waiting += w.enlist(&b.lanes, b.count)
	}
	const worthSharing = 8 // requests
	if waiting >= worthSharing {
		w.pool.Run(len(w.busyLanes), w.planJob)
	} else {
		for i := range w.busyLanes {
			w.planLane(0, i)
		}
	}
	for _, l := range w.busyLanes {
		w.attend(l.ended)
	}
	w.makeWay()
}

// enlist shares a plugin's quota among its planners that have work.
func (w *World) enlist(l *lanes, npcs int) (waiting int) {
	first := len(w.busyLanes)
	for _, lane := range l {
		if lane != nil && lane.planner.Len() > 0 {
			w.busyLanes, waiting = append(w.busyLanes, lane), waiting+lane.planner.Len()
		}
	}
	busy := w.busyLanes[first:]
	for _, lane := range busy {
		lane.quota = max((w.limits.PathNodes+npcs)/len(busy), 1)
	}
	return waiting
}

func (w *World) planLane(_, index int) {
	l := w.busyLanes[index]
	l.ended = l.ended[:0]
	l.planner.Run(l.quota, l.onPath)
}

// take gives a body its route. It runs beside other lanes, so it changes only that body.
func (l *lane) take(id uint32, path navcore.Path) {
	w := l.world
	e := w.byID[abi.EntityID(id)]
	m, agent, p := &e.move, w.agent(e), &w.pulses[e.slot]
	m.lane, m.short = 0, path.Status == navcore.Nearest
	if path.Status == navcore.Unreachable {
		if m.kind == followMove {
			p.motion = trailing
		} else {
			l.ended = append(l.ended, attention{e.slot, unreachable})
		}
		return
	}
	points := w.joinRoute(e, path.Points)
	if points == nil {
		l.ended = append(l.ended, attention{e.slot, replan})
		return
	}
	agent.SetRoute(points...)
	if p.motion = walking; m.kind == followMove {
		p.motion = following
	}
}

// joinRoute returns the points that a body can walk from where it is now, which is
// not where it asked if it was moving then. It returns nil if there are none.
func (w *World) joinRoute(e *entity, points []geom.Vec3) []geom.Vec3 {
	agent := w.agent(e)
	if agent.Position.Distance(points[0]) == 0 {
		return points[min(1, len(points)-1):]
	}
	for i := min(2, len(points)-1); i >= 0; i-- {
		if w.grid.CanWalkStraight(agent.Position, points[i], agent.Radius) {
			return points[i:]
		}
	}
	if !w.grid.IsOpen(agent.Position) {
		return points // it has to get out of the wall somehow
	}
	return nil
}
