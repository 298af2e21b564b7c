package shadow

import (
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// crowd is how many people are in sight in a crowded episode.
const crowd = 24

// person is a player, or an NPC with a tag that the guard notices.
type person struct {
	id        abi.EntityID
	player    bool
	role      int
	name, tag string
	at        geom.Vec3
	view      view
	percepts  [2]percept // by side
}

func (e *episode) newPerson(id abi.EntityID, role int) *person {
	p := &person{id: id, role: role, player: role%2 == 0 || e.onlyPlayers, name: fmt.Sprintf("stranger%d", role)}
	if role < len(e.names) {
		p.name = e.names[role]
	}
	if !p.player || role == 2 {
		p.tag = e.tag
	}
	return p
}

func (p *person) hasTag(tag string) bool { return p.tag != "" && tag == p.tag }

// percept is what one side knew of a person when it last sensed.
type percept struct {
	seen   bool
	inside uint64 // the bits of the watches that hold the person
	at     geom.Vec3
}

func (p *percept) isKnown() bool { return p.seen || p.inside != 0 }

type watch struct {
	abi.Watch
	name  string
	bit   uint64
	since int
}

func (a *actor) watchIndex(name string) int {
	return slices.IndexFunc(a.watches, func(w watch) bool { return w.name == name })
}

func (a *actor) dropWatches(ends func(watch) bool) {
	for _, w := range a.watches {
		if ends(w) {
			for _, p := range a.world.people {
				p.percepts[a.side].inside &^= w.bit
			}
		}
	}
	a.watches = slices.DeleteFunc(a.watches, ends)
}

func (a *actor) entity(p *person, at geom.Vec3) abi.Entity {
	return abi.Entity{
		ID: p.id, Name: p.name, Player: p.player, Seen: p.view == inSight,
		Position: at, Distance: a.world.position.Distance(at), Radius: a.world.episode.self.Radius,
	}
}

var lostReasons = [...]abi.Reason{gone: abi.ReasonGone, behind: abi.ReasonAngle, beyond: abi.ReasonRange, hidden: abi.ReasonHidden}

// sense turns what has changed into events.
func (a *actor) sense() {
	for _, p := range a.world.people {
		old, now := p.percepts[a.side], percept{seen: p.view == inSight, at: p.at}
		switch {
		case old.seen && !now.seen:
			a.inbox = append(a.inbox, abi.Event{Kind: abi.Lost, Entity: a.entity(p, old.at), Reason: lostReasons[p.view]})
		case now.seen && !old.seen:
			a.inbox = append(a.inbox, abi.Event{Kind: abi.Seen, Entity: a.entity(p, p.at)})
		}
		for i := range a.watches {
			w := &a.watches[i]
			was := old.inside&w.bit != 0
			is := a.holds(w, p, was)
			switch {
			case was && !is:
				a.inbox = append(a.inbox, abi.Event{Kind: abi.Far, Name: w.name, Entity: a.entity(p, old.at)})
			case is && !was:
				a.inbox = append(a.inbox, abi.Event{Kind: abi.Near, Name: w.name, Entity: a.entity(p, p.at)})
			}
			if is {
				now.inside |= w.bit
			}
		}
		p.percepts[a.side] = now
	}
}

func (a *actor) holds(w *watch, p *person, wasInside bool) bool {
	if p.view == gone || w.NeedsSight && p.view != inSight || w.NeedsLine && p.view == hidden || w.Tag != "" && !p.hasTag(w.Tag) {
		return false
	}
	center, radius := a.world.position, w.Radius
	if w.Fixed {
		center = w.At
	}
	if wasInside {
		radius = w.Release
	}
	return center.Distance(p.at) <= radius+hair
}
