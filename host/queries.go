package host

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/perceptcore"
)

func (c *call) Self() abi.Self {
	e, agent := c.npc, c.world.agent(c.npc)
	return abi.Self{
		ID: e.id, Name: e.name, Position: agent.Position, Facing: agent.Facing,
		Home: e.home, HomeFacing: e.homeFacing, Radius: agent.Radius,
	}
}

func (c *call) Time() float64 { return float64(c.world.tick) / float64(c.world.rate) }

func (c *call) Random() float64 { return c.npc.random.Float64() }

// Marker is free, because a runtime asks again for those in a restored memory.
func (c *call) Marker(kind abi.MarkerKind, id string) *abi.Marker {
	if len(id) > abi.MaxNameBytes {
		return nil
	}
	return c.world.markers.Find(kind, id)
}

func (c *call) HasTag(id abi.EntityID, tag string) bool {
	other := c.world.byID[id]
	return c.allow("has_tag", queryWork, nil) && other != nil && len(tag) <= abi.MaxNameBytes && other.hasTag(diag.Fold(tag))
}

func (c *call) Perceived() []abi.Entity {
	e := c.npc
	c.entities = c.entities[:0]
	if c.allow("perceived", queryWork+entityWork*len(e.percepts), nil) {
		for i := range e.percepts {
			if p := &e.percepts[i]; p.isKnown() {
				c.entities = append(c.entities, p.entity(c.world.agent(e).Position))
			}
		}
	}
	return c.nearestFirst()
}

func (c *call) nearestFirst() []abi.Entity {
	if len(c.entities) > 1 {
		slices.SortFunc(c.entities, func(a, b abi.Entity) int {
			return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.ID, b.ID))
		})
	}
	return c.entities[:min(len(c.entities), abi.MaxResults)]
}

func (c *call) Nearby(center geom.Vec3, radius float64) []abi.Entity {
	w := c.world
	c.entities = c.entities[:0]
	if !c.allow("nearby", queryWork, firstError(takePoint("center", &center), checkDistance("radius", radius))) {
		return nil
	}
	near, scan := w.within(center, radius)
	standing, h := len(near), &w.hands[0]
	var work int
	h.found, work = w.headingFor(h.found, center, radius)
	if !c.allow("nearby", scan+work+entityWork*len(h.found), nil) {
		return nil
	}
	if len(h.found) > standing {
		slices.Sort(h.found)
		h.found = slices.Compact(h.found)
	}
	from := w.agent(c.npc).Position
	h.found = slices.DeleteFunc(h.found, func(slot int32) bool { return slot == c.npc.slot || w.entities[slot].isPlayer() })
	for _, slot := range nearest(h.found, abi.MaxResults, func(slot int32) float64 { return w.points[slot].DistanceSquared(from) }) {
		other := w.entities[slot]
		described := w.describeOther(other, from)
		described.Seen = c.npc.sees(other.id)
		if other.move.hasGoal() {
			described.Goal, described.HasGoal = other.move.goal, true
		}
		c.entities = append(c.entities, described)
	}
	return c.nearestFirst()
}

// nearest cuts a list down to the indexes with the least distances, ties by index.
// It keeps no more than [abi.MaxResults].
func nearest(indexes []int32, most int, distanceOf func(int32) float64) []int32 {
	if len(indexes) <= most {
		return indexes
	}
	// The kept ones stay sorted, so most of a crowd fails one comparison with the last.
	var distances [abi.MaxResults]float64
	kept := indexes[:0]
	for _, index := range indexes {
		distance, place := distanceOf(index), len(kept)
		for place > 0 && (distance < distances[place-1] || distance == distances[place-1] && index < kept[place-1]) {
			place--
		}
		if place < most {
			kept = kept[:min(len(kept)+1, most)]
			copy(kept[place+1:], kept[place:])
			copy(distances[place+1:len(kept)], distances[place:])
			kept[place], distances[place] = index, distance
		}
	}
	return kept
}

func (e *entity) sees(id abi.EntityID) bool {
	p := e.percept(id)
	return p != nil && p.seen
}

func (c *call) RandomPoint(center geom.Vec3, radius float64) (geom.Vec3, bool) {
	const tries = 32
	grid, agent := c.world.grid, c.world.agent(c.npc)
	if !c.allow("random_point", queryWork, firstError(takePoint("center", &center), checkDistance("radius", radius))) {
		return geom.Vec3{}, false
	}
	from, _ := grid.NearestFit(agent.Position, agent.Radius)
	for try := 0; try < tries && c.allow("random_point", queryWork, nil); try++ {
		point := c.world.randomNear(&c.npc.random, center, radius)
		if !grid.Reachable(from, point) {
			continue
		}
		if point, _ = grid.NearestFit(point, agent.Radius); point.Distance(center) <= radius+slack {
			return point, true
		}
	}
	return geom.Vec3{}, false
}

// randomNear draws from the square round a circle, cut to the level, so that a
// radius far larger than the level still finds places in it.
func (w *World) randomNear(random *geom.Rand, center geom.Vec3, radius float64) geom.Vec3 {
	layout := w.level.layout
	low := layout.Origin
	high := low.Add(geom.XZ(float64(layout.Columns), float64(layout.Rows)).Scale(layout.CellSize))
	x := random.Between(max(center.X-radius, low.X), min(center.X+radius, high.X))
	return geom.XZ(x, random.Between(max(center.Z-radius, low.Z), min(center.Z+radius, high.Z)))
}

func (c *call) LineOfSight(to geom.Vec3) bool {
	if !c.allow("line_of_sight", queryWork, takePoint("point", &to)) {
		return false
	}
	hit := c.world.ray(c.npc, perceptcore.Body{At: c.world.onGround(to), Height: defaultBodyHeight})
	return c.allow("line_of_sight", hit.Cells, nil) && !hit.Blocked
}

func (c *call) PathLength(to geom.Vec3) (float64, bool) {
	w, agent := c.world, c.world.agent(c.npc)
	if !c.allow("path_length", searchWork, takePoint("point", &to)) {
		return 0, false
	}
	if w.finder == nil {
		w.finder = navcore.NewFinder(w.grid)
	}
	left := w.limits.QueryWork - c.work + 1
	path := w.finder.Find(navcore.Request{From: agent.Position, To: to, Radius: agent.Radius, MaxNodes: left})
	if path.Status == navcore.TooFar {
		path.Nodes = left
	}
	if !c.allow("path_length", path.Nodes, nil) || path.Status == navcore.Unreachable {
		return 0, false
	}
	return path.Length, true
}
