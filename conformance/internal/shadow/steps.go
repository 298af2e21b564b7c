package shadow

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/guard"
)

// play carries out a step, and waits for both sides to settle.
func (w *world) play(s *step) {
	switch {
	case w.over:
	case s.kind == pause || s.kind == await:
		for start := w.tick; w.tick < start+s.ticks && !w.over && (s.kind == pause || w.ripeAt <= start); {
			w.advance()
		}
	case w.isSettled():
		w.tick++
		w.apply(s)
		if !w.over {
			w.runTick()
		}
	}
	w.settle()
}

func (w *world) apply(s *step) {
	switch s.kind {
	case arrange:
		for _, c := range s.changes {
			w.rearrange(c)
		}
	case tell:
		for _, n := range s.news {
			w.announce(n)
		}
	case cut:
		w.cutShort(s.ending)
	case bar:
		w.toggleBar(s.point)
	case retune:
		if w.isIdle(s.param) {
			w.wishes[s.param] = s.value
			w.story.note(w, "the game sets %s to %s", s.param, s.value)
			w.cast()
		}
	}
}

func (w *world) locate(p place) geom.Vec3 {
	var at geom.Vec3
	switch p.anchor {
	case atGuard:
		at = w.position
	case atLast:
		at = w.memory().Last
	case atHome:
		at = w.episode.self.Home
	}
	at = geom.Vec3{X: at.X + p.offset.X, Y: p.offset.Y, Z: at.Z + p.offset.Z}
	// No rule says which way it faces a place that it stands on.
	const clearance = 0.01
	if at.Distance(w.position) < clearance {
		at.X += 2 * clearance
	}
	return at
}

// remember adds a place to a list, from which the oldest fall off.
func remember(places []geom.Vec3, p geom.Vec3) []geom.Vec3 {
	const most = 8
	return append(places[max(len(places)+1-most, 0):], p)
}

func (w *world) rearrange(c change) {
	p := w.find(func(p *person) bool { return p.role == c.role })
	if p == nil {
		if c.to == nil || c.view == gone {
			return
		}
		w.lastID++
		p = w.episode.newPerson(w.lastID, c.role)
		w.people = append(w.people, p)
	}
	if c.to != nil {
		p.at = w.locate(*c.to)
	} else if c.view == inSight && p.view != inSight {
		p.at = w.locate(place{atOrigin, p.at})
	}
	if c.fenced {
		w.fenced = remember(w.fenced, p.at)
	}
	p.view, w.stirred = c.view, true
	w.story.noteChange(w, p)
}

func (w *world) announce(n news) {
	event, at := abi.Event{Kind: n.kind, Name: n.name}, w.locate(n.at)
	switch {
	case n.kind == abi.Heard:
		event.At, event.Number = at, w.position.Distance(at)
	case n.name == abi.SignalShoved && n.kind == abi.Signal:
		// In an alert a right guard may renew its orders at any time, which a new position would show.
		if w.reference.stateName() == guard.Patrol {
			w.position, w.stirred = at, true
		}
	case n.form != nil:
		event.Data = n.form(at)
	}
	if n.from != nil {
		const mate = 1000000
		from := w.locate(*n.from)
		event.Entity = abi.Entity{ID: mate, Name: "mate", Position: from, Distance: w.position.Distance(from)}
	}
	if p := w.find(func(p *person) bool { return p.player }); p != nil && p.view == inSight && n.from != nil && n.kind == abi.Signal {
		event.Entity = w.reference.entity(p, p.at)
	}
	if n.fenced {
		w.fenced = remember(w.fenced, at)
	}
	if n.screened {
		w.screened = remember(w.screened, at)
	}
	for _, a := range w.actors() {
		a.inbox = append(a.inbox, event)
	}
}

func (w *world) cutShort(reason abi.Reason) {
	m := &w.reference.move
	// A retry after stopping short would stop in the same place, so a guard need not make it.
	if m.kind != walking || m.cutBy != abi.ReasonNone || m.left(w.position) <= hair || reason == abi.ReasonNearest && w.timerLeft() > 0 && w.reference.stateName() == guard.Patrol {
		return
	}
	m.cutBy, m.cutAt = reason, w.tick+1
	if reason == abi.ReasonStuck {
		m.cutAt += w.ticks(stuckSeconds)
	}
}

func (w *world) toggleBar(ahead int) {
	point := w.episode.self.Home
	if points := w.points(); len(points) > 0 {
		next := uint64(w.reference.params.Get("start_index").Number()) + w.memory().Passed
		point = points[(next+uint64(ahead))%uint64(len(points))]
	}
	if i := slices.Index(w.fenced, point); i >= 0 {
		w.fenced = slices.Delete(w.fenced, i, i+1)
		return
	}
	w.fenced = remember(w.fenced, point)
}

// isIdle reports whether nothing that the guard is doing depends on a parameter. Only then
// is it changed, since a right guard may read it once or on every tick.
func (w *world) isIdle(param string) bool {
	state := w.reference.stateName()
	switch param {
	case "speed", "arrive_radius":
		return state == guard.Notice || state == guard.Chase && w.reference.move.kind == following
	case "chase_speed", "catch_distance", "give_up_time":
		return state != guard.Chase
	case "notice_time":
		return state != guard.Notice
	case "look_time":
		return state != guard.GiveUp
	case "move_delay", "move_delay_jitter":
		return state != guard.Patrol || w.timerLeft() == 0
	case "hostile":
		return state == guard.Patrol && w.find(func(p *person) bool { return p.view == inSight }) == nil
	}
	return false
}
