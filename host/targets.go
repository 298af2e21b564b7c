package host

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/perceptcore"
)

// targets indexes the bodies that anyone may sense: the players, and the NPCs with
// a tag that someone notices or watches for.
type targets struct {
	stale  bool
	wanted map[string]int // how often each tag is noticed or watched for
	list   []target       // by id
	points []geom.Vec3
	index  perceptcore.Index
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
	for _, e := range w.entities {
		if e.isPlayer() || slices.ContainsFunc(e.traits.tags, func(tag string) bool { return t.wanted[tag] > 0 }) {
			t.list = append(t.list, target{entity: e, id: e.id, player: e.isPlayer(), name: e.name, body: w.body(e)})
		}
	}
}

// countWatch adds a change in the watches for a tag. The list must hold no target that
// is wanted no longer, because a wide watch is charged for every one that it covers.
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
