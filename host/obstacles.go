package host

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

// closure is a box round cells that were blocked since bodies last made way.
type closure struct {
	low, high geom.Vec3
	byDoor    bool
	// reach is the greatest high.X up to this one, once they are sorted by low.X.
	reach float64
}

func (w *World) block(area geom.Rect, byDoor bool) {
	w.grid.Block(area)
	layout := w.level.layout
	if span := layout.Footprint(area); !span.Empty() {
		// From cell centres, a whole cell reaches past the half that bodies keep clear.
		margin := geom.XZ(layout.CellSize, layout.CellSize)
		w.closures = append(w.closures, closure{
			low:    layout.Center(span.MinColumn, span.MinRow).Sub(margin),
			high:   layout.Center(span.MaxColumn-1, span.MaxRow-1).Add(margin),
			byDoor: byDoor,
		})
	}
}

func (c *closure) touches(a, b geom.Vec3) bool {
	return (a.X >= c.low.X || b.X >= c.low.X) && (a.X <= c.high.X || b.X <= c.high.X) &&
		(a.Z >= c.low.Z || b.Z >= c.low.Z) && (a.Z <= c.high.Z || b.Z <= c.high.Z)
}

// sortClosures lets closed skip most of them, as when a whole crowd turns solid.
func sortClosures(closures []closure) {
	slices.SortFunc(closures, func(a, b closure) int { return cmp.Compare(a.low.X, b.low.X) })
	reach := math.Inf(-1)
	for i := range closures {
		reach = max(reach, closures[i].high.X)
		closures[i].reach = reach
	}
}

// closed returns whether a leg comes near a new closure, and near a door's.
func closed(closures []closure, a, b geom.Vec3) (near, nearDoor bool) {
	left, right := min(a.X, b.X), max(a.X, b.X)
	first := sort.Search(len(closures), func(i int) bool { return closures[i].reach >= left })
	for i := first; i < len(closures) && closures[i].low.X <= right; i++ {
		if closures[i].touches(a, b) {
			near, nearDoor = true, nearDoor || closures[i].byDoor
		}
	}
	return near, nearDoor
}

// makeWay pushes bodies out of newly blocked cells, and plans again the routes
// that those cut. Other routes stay as they are.
func (w *World) makeWay() {
	// A solid NPC that a door pushes blocks new cells in turn.
	for len(w.closures) > 0 {
		closures := w.closures
		sortClosures(closures)
		for slot := range w.agents {
			agent, pulse := &w.agents[slot], &w.pulses[slot]
			if near, nearDoor := closed(closures, agent.Position, agent.Position); near && !pulse.airborne {
				w.pushClear(w.entities[slot], nearDoor)
			}
			if pulse.motion.hasRoute() && w.routeIsCut(agent, closures) {
				w.resume(w.entities[slot])
			}
		}
		w.closures = append(w.closures[:0], w.closures[len(closures):]...)
	}
}

func (w *World) pushClear(e *entity, byDoor bool) {
	agent := w.agent(e)
	if !e.isPlayer() && e.footprint != nil {
		if !byDoor || !w.isUnderDoor(agent.Position) {
			return
		}
		w.releaseFootprint(e)
	}
	to, _ := w.grid.NearestFit(agent.Position, agent.Radius)
	switch {
	case to.Distance(agent.Position) < 1e-6:
		w.fitFootprint(e)
	case byDoor:
		w.shove(e, to)
	default:
		w.relocate(e, to)
	}
}

func (w *World) isUnderDoor(p geom.Vec3) bool {
	column, row, inside := w.level.layout.CellAt(p)
	for _, door := range w.doors {
		span := w.level.layout.Footprint(door.area())
		if inside && !door.Open && !door.Passable &&
			column >= span.MinColumn && column < span.MaxColumn && row >= span.MinRow && row < span.MaxRow {
			return true
		}
	}
	return false
}

func (w *World) routeIsCut(agent *crowd.Agent, closures []closure) bool {
	from := agent.Position
	for to := range agent.Route() {
		if near, _ := closed(closures, from, to); near && !w.grid.CanWalkStraight(from, to, agent.Radius) {
			return true
		}
		from = to
	}
	return false
}

// fitFootprint makes a solid NPC block the cells under it while it stands still.
func (w *World) fitFootprint(e *entity) {
	if e.isPlayer() || !e.solid && e.footprint == nil {
		return
	}
	if !e.solid || e.move.kind != noMove || w.pulses[e.slot].airborne {
		w.releaseFootprint(e)
		return
	}
	agent := w.agent(e)
	corner := geom.XZ(agent.Radius, agent.Radius)
	area := geom.Rect{From: agent.Position.Sub(corner), To: agent.Position.Add(corner)}
	if layout := w.level.layout; e.footprint == nil || layout.Footprint(*e.footprint) != layout.Footprint(area) {
		w.releaseFootprint(e)
		e.footprint = &area
		w.block(area, false)
	}
}

func (w *World) releaseFootprint(e *entity) {
	if !e.isPlayer() && e.footprint != nil {
		w.grid.Unblock(*e.footprint)
		e.footprint = nil
	}
}
