package host

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/markers"
	"github.com/npchost/npchost/host/internal/prices"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/perceptcore"
)

func (c *call) Self() abi.Self {
	b, agent := c.body(), c.agent()
	return abi.Self{
		ID: b.ID, Name: b.Name, Position: agent.Position, Facing: agent.Facing,
		Home: c.mind.Home, HomeFacing: c.mind.HomeFacing, Radius: agent.Radius,
	}
}

func (c *call) Time() float64 { return float64(c.clock.Tick) / float64(c.clock.Rate) }

func (c *call) Random() float64 { return c.mind.Random.Float64() }

// Marker is free, because a runtime asks again for those in a restored memory.
func (c *call) Marker(kind abi.MarkerKind, id string) *abi.Marker {
	if len(id) > abi.MaxNameBytes {
		return nil
	}
	c.mind.MarkersAsked |= markers.Bit(id)
	return c.markers.Find(kind, id)
}

func (c *call) HasTag(id abi.EntityID, tag string) bool {
	other := c.bodies.ByID(id)
	return c.allow("has_tag", prices.Query, nil) && other != nil && len(tag) <= abi.MaxNameBytes && other.HasTag(diag.Fold(tag))
}

func (c *call) Perceived() []abi.Entity {
	c.entities = c.entities[:0]
	if c.allow("perceived", prices.Query+prices.Entity*len(c.senses.Of(c.slot).Percepts), nil) {
		c.entities = c.senses.Nearest(c.entities, c.slot)
	}
	return c.entities
}

// othersNear returns the other NPCs that stand in a circle or are walking to it. It may
// stop when it has enough.
func (c *call) othersNear(center geom.Vec3, radius float64, enough int) []bodies.Slot {
	if !c.allow("nearby", prices.Query, firstError(takePoint("center", &center), checkDistance("radius", radius))) {
		return nil
	}
	isNoOther := func(slot bodies.Slot) bool {
		other := c.bodies.At(slot)
		return slot == c.slot || other.Player || other.Removed
	}
	standing, work := c.bodies.Within(center, radius)
	c.found = c.found[:0]
	for _, slot := range standing {
		if len(c.found) < enough && !isNoOther(slot) {
			c.found = append(c.found, slot)
		}
	}
	work += prices.Entity * len(standing)
	if count := len(c.found); count < enough {
		var walking int
		c.found, walking = c.motion.HeadingFor(c.found, center, radius)
		work += walking + prices.Entity*(len(c.found)-count)
		if len(c.found) > count {
			slices.Sort(c.found)
			c.found = slices.DeleteFunc(slices.Compact(c.found), isNoOther)
		}
	}
	if !c.allow("nearby", work, nil) {
		return nil
	}
	return c.found
}

// CountNearby is the length of Nearby, up to a limit, without the work of describing anyone.
func (c *call) CountNearby(center geom.Vec3, radius float64, most int) int {
	return min(len(c.othersNear(center, radius, most)), most)
}

func (c *call) Nearby(center geom.Vec3, radius float64) []abi.Entity {
	c.entities, c.ranked = c.entities[:0], c.ranked[:0]
	for _, slot := range c.othersNear(center, radius, math.MaxInt) {
		c.ranked = append(c.ranked, bodies.Ranked{Distance: c.bodies.Agent(slot).Position.Distance(c.agent().Position), Index: slot})
	}
	nearest := bodies.SelectNearest(c.ranked, abi.MaxResults)
	bodies.SortRanked(nearest)
	for _, each := range nearest {
		slot := each.Index
		other := c.bodies.Describe(c.bodies.At(slot), c.slot)
		if known := c.senses.Known(c.slot, other.ID); known != nil {
			other.Seen = known.Seen
		}
		if move := &c.motion.Orders(slot).Move; move.HasGoal() {
			other.Goal, other.HasGoal = move.Goal, true
		}
		c.entities = append(c.entities, other)
	}
	return c.entities
}

func (c *call) RandomPoint(center geom.Vec3, radius float64) (geom.Vec3, bool) {
	if !c.allow("random_point", prices.Query, firstError(takePoint("center", &center), checkDistance("radius", radius))) || !c.stepAside("random_point") {
		return geom.Vec3{}, false
	}
	point, found, work := c.space.RandomPoint(&c.mind.Random, c.space.Standing(c.slot), c.space.OnGround(center), radius, c.space.Walker(c.slot))
	if !c.allow("random_point", work, nil) {
		return geom.Vec3{}, false
	}
	return point, found
}

func (c *call) LineOfSight(to geom.Vec3) bool {
	if !c.allow("line_of_sight", prices.Query, takePoint("point", &to)) {
		return false
	}
	hit := c.senses.Ray(c.slot, perceptcore.Body{At: c.space.OnGround(to), Height: defaultBodyHeight})
	return c.allow("line_of_sight", hit.Cells, nil) && !hit.Blocked
}

func (c *call) PathLength(to geom.Vec3) (float64, bool) {
	if !c.allow("path_length", prices.Search, takePoint("point", &to)) || !c.stepAside("path_length") {
		return 0, false
	}
	left := c.limits.QueryWork - c.work + 1
	path := c.space.FindPath(c.agent().Footing(), c.space.OnGround(to), c.space.Walker(c.slot), left)
	if path.Status == navcore.TooFar {
		path.Nodes = left
	}
	if !c.allow("path_length", path.Nodes, nil) || path.Status == navcore.Unreachable {
		return 0, false
	}
	return path.Length, true
}
