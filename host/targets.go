package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/perceptcore"
)

// targets indexes the bodies that anyone may sense: the players, and the NPCs with
// a tag that someone notices or watches for. Each tag has its own index, so that what
// an NPC searches, and is charged for, does not depend on what others look for.
type targets struct {
	stale   bool
	wanted  map[string]int // how often each tag is noticed or watched for
	list    []target       // by id
	players targetGroup
	tagged  map[string]*targetGroup
	npcs    targetGroup // of any tag, while they are few
	points  []geom.Vec3
}

type targetGroup struct {
	members []int32 // places in the list
	index   perceptcore.Index
}

// within appends the places in the list of the members near a point.
func (g *targetGroup) within(found []int32, center geom.Vec3, radius float64) []int32 {
	return g.placesFrom(len(found), g.index.Within(found, center, radius))
}

// search is within for NPCs, which may be a crowd, so it returns its work too.
func (g *targetGroup) search(found []int32, center geom.Vec3, radius float64) (_ []int32, work int) {
	all, examined := g.index.Search(found, center, radius)
	return g.placesFrom(len(found), all), len(all) - len(found) + scanWork(examined)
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
	player bool
	body   perceptcore.Body
	radius float64
	name   string
	entity *entity
}

func (w *World) listTargets() {
	t := &w.targets
	t.stale, t.list, t.wanted = false, t.list[:0], map[string]int{}
	t.players.members, t.npcs.members = t.players.members[:0], t.npcs.members[:0]
	for _, e := range w.entities {
		if e.isPlayer() {
			continue
		}
		for _, tag := range e.traits.notices {
			t.wanted[tag]++
		}
		for i := range e.watches {
			t.wanted[e.watches[i].Tag]++
		}
	}
	before := t.tagged
	t.tagged = map[string]*targetGroup{}
	for _, e := range w.entities {
		place, listed := int32(len(t.list)), e.isPlayer()
		if listed {
			t.players.members = append(t.players.members, place)
		}
		for _, tag := range e.traits.tags {
			if e.isPlayer() || t.wanted[tag] == 0 {
				continue
			}
			group := t.tagged[tag]
			if group == nil {
				if group = before[tag]; group == nil {
					group = &targetGroup{}
				}
				t.tagged[tag], group.members = group, group.members[:0]
			}
			group.members, listed = append(group.members, place), true
		}
		if listed && !e.isPlayer() {
			t.npcs.members = append(t.npcs.members, place)
		}
		if listed {
			t.list = append(t.list, target{entity: e, id: e.id, player: e.isPlayer(), name: e.name, body: w.body(e)})
		}
	}
}

// indexTargets notes where the targets are now.
func (w *World) indexTargets() {
	t := &w.targets
	if t.stale {
		w.listTargets()
	}
	for i := range t.list {
		other := &t.list[i]
		agent := w.agent(other.entity)
		other.body.At, other.radius = agent.Position, agent.Radius
	}
	t.build(&t.players)
	if len(t.npcs.members) <= fewTargets {
		t.build(&t.npcs)
	}
	for _, group := range t.tagged {
		t.build(group)
	}
}

// fewTargets is how many NPCs may be searched at no charge.
const fewTargets = 256

// mayHaveNPC reports whether a search by tag could find anyone. Where it could not, an
// NPC is done without a look at its entity.
func (t *targets) mayHaveNPC(center geom.Vec3, radius float64, h *hand) bool {
	if len(t.npcs.members) > fewTargets {
		return true
	}
	h.near = t.npcs.index.Within(h.near[:0], center, radius)
	return len(h.near) > 0
}

func (t *targets) build(group *targetGroup) {
	t.points = t.points[:0]
	for _, place := range group.members {
		t.points = append(t.points, t.list[place].body.At)
	}
	group.index.Build(t.points, defaultSightRange)
}

// countWatch adds a change in the watches for a tag.
func (w *World) countWatch(tag string, change int) {
	t := &w.targets
	if tag == "" || t.stale {
		return
	}
	before := t.wanted[tag]
	if t.wanted[tag] += change; before+change == 0 {
		delete(t.wanted, tag)
	}
	if before == 0 || before+change == 0 {
		t.stale = w.groups[abi.Address{Kind: abi.ToTag, Name: tag}] != nil
	}
}
