package shadow

import (
	"maps"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/guard"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// style is a way in which a right guard may go about things, and which the world has to
// know to play it fairly. A difference counts only if it shows in every style.
type style struct {
	// skipsIdleMoves means that it gives no move to where it already is. Otherwise a
	// missing move may just be late, and the reference waits for it.
	skipsIdleMoves bool
	// drawsForItself means that it takes random numbers for other things, such as speech.
	drawsForItself bool
	// keepsPath means that it reads its path on entering patrol, and not at each step.
	keepsPath bool
}

var (
	styles = []style{
		{}, {skipsIdleMoves: true}, {keepsPath: true}, {skipsIdleMoves: true, keepsPath: true},
		{drawsForItself: true}, {drawsForItself: true, skipsIdleMoves: true}, {drawsForItself: true, keepsPath: true}, {true, true, true},
	}
	// A guard that never speaks has nothing else to draw for.
	silentStyles = styles[:4]
)

// world plays one episode. It has one body, which the reference moves.
type world struct {
	*search
	episode *episode
	style   style
	seconds float64 // in a tick
	slack   int     // ticks

	tick              int
	reference, plugin actor
	wishes            map[string]abi.Value
	path, entryPath   *abi.Marker // now, and when the reference entered its state
	position          geom.Vec3
	people            []*person // by id
	lastID            abi.EntityID
	fenced, screened  []geom.Vec3
	// stirred means that someone may sense a change.
	stirred bool
	event   abi.Event

	// busyAt is the last tick with an event for the reference, and ripeAt the last with a timer or an ending.
	busyAt, ripeAt int
	previous       string // the reference's state before this one

	judge
	// story is nil unless the episode is to be told.
	story   *story
	setting string
}

func (s *search) begin(e *episode, st style, told *story) *world {
	w := &world{
		search: s, episode: e, style: st, story: told, seconds: 1 / float64(e.rate),
		slack: trial.SlackTicks * ((e.rate + 59) / 60),
		path:  e.path, position: e.self.Home, lastID: e.lastID, wishes: maps.Clone(e.params),
	}
	for side, a := range w.actors() {
		m := &s.members[side]
		*a = actor{member: m, world: w, side: side, state: m.manifest.StateIndex(m.manifest.Initial), random: e.random, facing: e.self.HomeFacing}
	}
	w.entryPath = w.path
	w.cast()
	w.setting = w.showSetting()
	if !e.hasty {
		w.advance()
		w.settle()
	}
	return w
}

func (w *world) actors() [2]*actor { return [...]*actor{&w.reference, &w.plugin} }

func (w *world) end() {
	w.reference.release()
	w.plugin.release()
}

// cast gives both sides the wished parameters, as far as the plugin takes them.
func (w *world) cast() {
	params, fair := w.paramsFor(w.wishes, w.path)
	w.over = !fair
	for side, a := range w.actors() {
		if fair && !params[side].Equal(a.params) {
			a.start(params[side])
		}
	}
}

func (w *world) memory() *guard.Memory { return guard.MemoryOf(w.reference.brain) }

func (w *world) points() []geom.Vec3 {
	if path := w.reference.Marker(abi.Path, w.reference.params.Get("path").Text()); path != nil {
		return path.Points
	}
	return nil
}

func (w *world) ticks(seconds float64) int { return wholeTicks(w.exactTicks(seconds)) }

func (w *world) exactTicks(seconds float64) float64 {
	const most = 1 << 28
	return min(float64(seconds*float64(w.episode.rate)), most)
}

func wholeTicks(exact float64) int { return max(1, int(math.Round(exact))) }

func (w *world) person(id abi.EntityID) *person {
	return w.find(func(p *person) bool { return p.id == id })
}

func (w *world) find(is func(*person) bool) *person {
	if i := slices.IndexFunc(w.people, is); i >= 0 {
		return w.people[i]
	}
	return nil
}

// advance runs a tick in which the game does nothing.
func (w *world) advance() {
	if !w.over {
		w.tick++
		w.endMoves()
		w.runTick()
	}
}

func (w *world) runTick() {
	w.played++
	if w.stirred {
		w.reference.sense()
		w.plugin.sense()
		w.people = slices.DeleteFunc(w.people, func(p *person) bool { return p.view == gone })
		w.stirred = false
	}
	for _, a := range w.actors() {
		a.track()
		a.decide()
	}
	w.compareOrders()
	if w.punctual && max(w.busyAt, w.plugin.orderedAt) == w.tick {
		w.punctual = w.isMirrored()
	}
	w.walk()
	w.compareFacings(max(w.reference.rotate(), w.plugin.rotate()))
	if w.plugin.spent > w.mostSpent {
		w.over = true
	}
}

// callReference runs the reference's handler for the world's event, and keeps count of it.
func (w *world) callReference() (next string) {
	kind := w.event.Kind
	w.busyAt = w.tick
	switch kind {
	case abi.Enter:
		w.previous, w.entryPath = w.event.Name, w.path
	case abi.Timer, abi.Arrived, abi.Blocked:
		w.ripeAt = w.tick
	}
	if w.story == nil || kind == abi.Exit {
		return w.reference.invoke()
	}
	return w.story.witness(w)
}

// timerLeft returns the ticks until the reference's timer fires, or 0 if it has none.
func (w *world) timerLeft() int {
	if timers := w.reference.timers; len(timers) > 0 {
		return max(timers[0].due-w.tick, 1)
	}
	return 0
}

func (w *world) isTimerNear() bool {
	left := w.timerLeft()
	return left > 0 && left <= w.slack+1
}

// isSettled reports whether a plugin that is within the slack must now be where the
// reference is. At any other time it might rightly take the game's next step otherwise.
func (w *world) isSettled() bool {
	if w.episode.hasty && w.isMirrored() {
		return true
	}
	return w.tick-w.busyAt >= w.slack && !w.isHeld() && len(w.reference.effects)+len(w.plugin.effects) == 0
}

// isMirrored reports whether the plugin has just what the reference has, and so uses no slack.
func (w *world) isMirrored() bool {
	want, got := &w.reference, &w.plugin
	sameMove := want.move.kind == got.move.kind && want.move.goal.Distance(got.move.goal) == 0 &&
		(want.move.kind == standing || want.move.Move == got.move.Move)
	return sameMove && want.stateName() == got.stateName() && len(want.effects)+len(got.effects) == 0 &&
		!got.manifest.States[got.state].Handles.Has(abi.Tick) &&
		slices.EqualFunc(want.timers, got.timers, func(a, b timer) bool { return a.due == b.due }) &&
		slices.EqualFunc(want.watches, got.watches, func(a, b watch) bool { return a.Watch == b.Watch })
}

// settle gives up on a guard that is always busy, as one is with all its points in reach.
func (w *world) settle() {
	for range 8 * w.slack {
		if w.isSettled() {
			return
		}
		w.advance()
	}
}
