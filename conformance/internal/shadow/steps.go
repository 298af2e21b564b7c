package shadow

import (
	"fmt"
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
		if w.episode.hasty && w.isMirrored() {
			w.endMoves()
		}
		w.apply(s)
		if !w.over {
			w.runTick()
		}
	}
	w.settle()
}

func (w *world) apply(s *step) {
	switch s.kind {
	case arrange, tell:
		for _, c := range s.changes {
			w.rearrange(c)
		}
		for _, n := range s.news {
			w.announce(n)
		}
	case cut:
		w.cutShort(s.ending)
	case bar:
		w.toggleBar(s.point)
	case reroute:
		if path := w.otherPath(); path != nil {
			w.path = path
			w.story.note(w, "the game gives it %s", showPath(path.Points))
			w.cast()
		}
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
		p = w.episode.newPerson(w.nextID(), c.role)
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
		event.At, event.Number = at, max(w.position.Distance(at), n.travelled)
	case n.name == abi.SignalShoved && n.kind == abi.Signal:
		// In an alert a right guard may renew its orders at any time, which a new position would show.
		if w.reference.stateName() == guard.Patrol {
			w.position, w.stirred = at, true
		}
	}
	if n.form != nil {
		event.Data = n.form(at)
	}
	if n.from != nil {
		event.Entity = w.entityOf(n.from, n.kind)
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

// nextID returns an id that neither the guard nor a squad mate has.
func (w *world) nextID() abi.EntityID {
	for w.lastID++; w.lastID == w.episode.self.ID || slices.Contains(mateIDs[:], w.lastID); {
		w.lastID++
	}
	return w.lastID
}

func (w *world) entityOf(from *sender, kind abi.EventKind) abi.Entity {
	if p := w.find(func(p *person) bool { return p.player && p.view == inSight }); p != nil && from.inView && kind == abi.Signal {
		return w.reference.entity(p, p.at)
	}
	at := w.locate(from.at)
	return abi.Entity{ID: mateIDs[from.mate], Name: w.episode.mates[from.mate], Position: at, Distance: w.position.Distance(at)}
}

func (w *world) canCut(reason abi.Reason) bool {
	m := &w.reference.move
	// A retry after stopping short would stop in the same place, so a guard need not make it.
	isRetried := reason == abi.ReasonNearest && w.timerLeft() > 0 && w.reference.stateName() == guard.Patrol
	return m.kind == walking && m.cutBy == abi.ReasonNone && m.left(w.position) > hair && !isRetried
}

func (w *world) cutShort(reason abi.Reason) {
	if !w.canCut(reason) {
		return
	}
	m := &w.reference.move
	m.cutBy, m.cutAt = reason, w.tick+1
	if reason == abi.ReasonStuck {
		m.cutAt += w.ticks(stuckSeconds)
	}
}

func (w *world) nextPoint(among int) int {
	return int((uint64(w.reference.params.Get("start_index").Number()) + w.memory().Passed) % uint64(among))
}

// otherPath returns a path that the guard can be given now, or nil. It has the same next point
// whether a guard keeps a count or an index that wraps, and changes no walk that is under way.
func (w *world) otherPath() *abi.Marker {
	if w.path == nil {
		if w.wishes["start_index"].Number() != 0 || w.reference.stateName() == guard.Patrol {
			return nil
		}
		return plainPath(fmt.Sprintf("%x", uint64(w.episode.random)), 5, w.episode.self.Home)
	}
	n := len(w.path.Points)
	if n < 4 || n%2 != 0 || w.nextPoint(n) >= n/2 || w.path != w.entryPath {
		return nil
	}
	return &abi.Marker{Kind: abi.Path, ID: w.path.ID + "h", Points: w.path.Points[:n/2]}
}

func (w *world) toggleBar(ahead int) {
	point := w.episode.self.Home
	if points := w.points(); len(points) > 0 {
		point = points[(w.nextPoint(len(points))+ahead)%len(points)]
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
	state, move, waits := w.reference.stateName(), w.reference.move.kind, w.timerLeft() > 0
	switch param {
	case "speed":
		return state == guard.Chase || move == standing
	case "arrive_radius": // a guard that has arrived may still be measuring by it
		return move == following || move == standing && waits && state != guard.Chase
	case "chase_speed":
		return state != guard.Chase || move == standing
	case "catch_distance":
		return state != guard.Chase
	case "give_up_time":
		return state != guard.Chase || !waits
	case "notice_time":
		return state != guard.Notice
	case "look_time":
		return state != guard.GiveUp || !waits
	case "move_delay", "move_delay_jitter":
		return state != guard.Patrol || !waits
	case "hostile":
		return state == guard.Patrol && w.find(func(p *person) bool { return p.view == inSight }) == nil
	}
	return false
}
