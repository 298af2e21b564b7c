package senses

import (
	"cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/prices"
	"github.com/npchost/npchost/perceptcore"
)

// targets indexes the bodies that anyone may sense: the players, and the NPCs with
// a tag that someone notices or watches for. Each tag has its own index, so that what
// an NPC searches, and is charged for, does not depend on what others look for.
type targets struct {
	stale    bool
	changes  int            // of the table, when the list was made
	wanted   map[string]int // how often each tag is noticed or watched for
	list     []target       // by id
	players  targetGroup
	vicinity vicinity
	tagged   map[string]*targetGroup
	npcs     targetGroup // of any tag, while they are few
	points   []geom.Vec3
	places   []geom.Vec3 // of the list, packed for the cache

	// stirred holds where the NPCs that have moved or turned since the last tick were, and now are.
	stirred []geom.Vec3
	stirs   perceptcore.Index
	// hasStirred means that too much has changed to list.
	hasStirred bool
	screens    int // the terrain's count of changes to them
}

type targetGroup struct {
	members []int32 // places in the list
	index   perceptcore.Index
}

// within appends the places in the list of the members near a point.
func (g *targetGroup) within(found []int32, center geom.Vec3, radius float64) []int32 {
	return g.placesFrom(len(found), g.index.Within(found, center, radius))
}

// search is within for NPCs, which may be a crowd, so it returns how many it looked at too.
func (g *targetGroup) search(found []int32, center geom.Vec3, radius float64) (_ []int32, examined int) {
	all, examined := g.index.Search(found, center, radius)
	return g.placesFrom(len(found), all), examined
}

func (g *targetGroup) placesFrom(first int, found []int32) []int32 {
	for i := first; i < len(found); i++ {
		found[i] = g.members[found[i]]
	}
	return found
}

// target copies what sensing reads of a body, which keeps it all in the cache.
type target struct {
	id     abi.EntityID
	slot   bodies.Slot
	player bool
	shape  perceptcore.Body
	radius float64
	facing float64
	name   string
	body   *bodies.Body
}

func (s *Senses) listTargets() {
	t := &s.targets
	t.stale, t.changes, t.list, t.wanted = false, s.bodies.Changes(), t.list[:0], map[string]int{}
	t.players.members, t.npcs.members = t.players.members[:0], t.npcs.members[:0]
	for _, n := range s.sensors {
		if n == nil {
			continue
		}
		for _, tag := range n.Notices {
			t.wanted[tag]++
		}
		for i := range n.Watches {
			t.wanted[n.Watches[i].Tag]++
		}
	}
	before := t.tagged
	t.tagged = map[string]*targetGroup{}
	for b := range s.bodies.All() {
		place, listed := int32(len(t.list)), b.Player
		if listed {
			t.players.members = append(t.players.members, place)
		}
		for _, tag := range b.Tags {
			if b.Player || t.wanted[tag] == 0 {
				continue
			}
			group := t.tagged[tag]
			if group == nil {
				group = cmp.Or(before[tag], &targetGroup{})
				t.tagged[tag], group.members = group, group.members[:0]
			}
			group.members, listed = append(group.members, place), true
		}
		if listed && !b.Player {
			t.npcs.members = append(t.npcs.members, place)
		}
		if listed {
			t.list = append(t.list, target{body: b, id: b.ID, slot: b.Slot, player: b.Player, name: b.Name, shape: s.Shape(b)})
		}
	}
}

// indexTargets notes where the targets are now.
func (s *Senses) indexTargets() {
	t := &s.targets
	t.hasStirred, t.screens = t.screens != s.terrain.ScreenChanges(), s.terrain.ScreenChanges()
	if t.stale || t.changes != s.bodies.Changes() {
		s.listTargets()
		t.hasStirred = true
	}
	t.places, t.stirred = t.places[:0], t.stirred[:0]
	for i := range t.list {
		other := &t.list[i]
		agent := s.bodies.Agent(other.slot)
		if !other.player && (agent.Position != other.shape.At || agent.Facing != other.facing || agent.Radius != other.radius) {
			t.stirred = append(t.stirred, other.shape.At, agent.Position)
		}
		other.shape.At, other.radius, other.facing = agent.Position, agent.Radius, agent.Facing
		t.places = append(t.places, agent.Position)
	}
	t.build(&t.players, bodies.UsualReach)
	t.vicinity.build(t.points)
	if len(t.tagged) == 0 {
		return
	}
	if len(t.npcs.members) <= prices.FreeScan {
		t.build(&t.npcs, bodies.UsualReach)
	}
	for _, group := range t.tagged {
		t.build(group, bodies.GrainFor(len(group.members)))
	}
	const fewStirs = 64
	t.hasStirred = t.hasStirred || len(t.stirred) > fewStirs+len(t.list)/4
	if !t.hasStirred {
		t.stirs.Build(t.stirred, bodies.UsualReach)
	}
}

// mayHaveNPC reports whether a search by tag could find anyone. Where it could not, an
// NPC is done without a look at its sensor.
func (t *targets) mayHaveNPC(center geom.Vec3, radius float64, own *scratch) bool {
	if len(t.npcs.members) > prices.FreeScan {
		return true
	}
	own.near = t.npcs.index.Within(own.near[:0], center, radius)
	return len(own.near) > 0
}

func (t *targets) build(group *targetGroup, typicalRadius float64) {
	t.points = t.points[:0]
	for _, place := range group.members {
		t.points = append(t.points, t.places[place])
	}
	group.index.Build(t.points, typicalRadius)
}

// countWatch adds a change in the watches for a tag.
func (s *Senses) countWatch(tag string, change int) {
	t := &s.targets
	if tag == "" || t.stale {
		return
	}
	before := t.wanted[tag]
	t.wanted[tag] += change
	if before+change == 0 {
		delete(t.wanted, tag)
	}
	if before == 0 || before+change == 0 {
		t.stale = s.bodies.Group(abi.Address{Kind: abi.ToTag, Name: tag}) != nil
	}
}
