package shadow

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

const (
	turnRate     = 360  // degrees in a second, as a body has by default
	stuckSeconds = 1.5  // without progress, before a body is stuck
	hair         = 1e-9 // metres that count for nothing
	// overstep is how far inside its arrival radius the body stops, so that no guard's own
	// measure of a distance turns on a rounding.
	overstep = 1e-3
)

type moveKind uint8

const (
	standing moveKind = iota
	walking
	following
)

type move struct {
	abi.Move
	kind   moveKind
	goal   geom.Vec3
	target *person
	since  int
	// cutBy, if set, is how the move ends on the tick cutAt. The body stands until then.
	cutBy abi.Reason
	cutAt int
}

// left returns how far the body has yet to go.
func (m *move) left(from geom.Vec3) float64 {
	if m.kind == standing {
		return 0
	}
	return max(from.Distance(m.goal)-m.ArriveRadius, 0)
}

// looksAside reports whether the move asks to face anything but its way, and so would see other things.
func (m *move) looksAside() bool { return m.Faces || m.FaceEntity != 0 }

// turn is to a facing, or by an angle over some ticks. The zero value is none.
type turn struct {
	toFacing bool
	degrees  float64
	ticks    int
}

func lists(places []geom.Vec3, p geom.Vec3) bool {
	return slices.ContainsFunc(places, func(other geom.Vec3) bool { return other.DistanceSquared(p) <= hair })
}

// isHeld reports whether the body waits on this tick, as it does in a game for a path or
// for a crowd to pass. That lets a plugin that is early or late meet what the reference meets.
func (w *world) isHeld() bool { return w.isParted() || w.isTimerNear() || w.isWatchNew() }

// isWatchNew reports whether a plugin's watch may have yet to sense for the first time.
func (w *world) isWatchNew() bool {
	watches := w.reference.watches
	return len(watches) > 0 && w.tick <= watches[0].since+w.slack
}

// sharesWalk reports whether both sides walk to one place.
func (w *world) sharesWalk() bool {
	want, got := &w.reference.move, &w.plugin.move
	return want.kind == walking && got.kind == walking && want.goal.Distance(got.goal) <= slackMetres
}

// endMoves gives the ending of the reference's walk to each side that is on it. Any other
// walk of the plugin's ends only if the body is there already.
func (w *world) endMoves() {
	want, got := &w.reference, &w.plugin
	if want.move.kind != walking && got.move.kind != walking || w.isHeld() {
		return
	}
	shared := w.sharesWalk()
	if !shared && got.move.kind == walking && got.move.left(w.position) <= hair {
		got.endMove(abi.ReasonNone)
	}
	reason, ends := w.endingOfWalk()
	if !ends || !shared && !w.style.skipsIdleMoves && w.tick-want.move.since <= w.slack {
		return
	}
	want.endMove(reason)
	if shared {
		got.endMove(reason)
		got.facing = want.facing
	}
	if w.style.drawsForItself {
		got.random = want.random
	}
}

func (w *world) endingOfWalk() (reason abi.Reason, ends bool) {
	switch m := &w.reference.move; {
	case m.kind != walking:
		return abi.ReasonNone, false
	case m.cutBy != abi.ReasonNone:
		return m.cutBy, w.tick >= m.cutAt
	case m.left(w.position) <= hair:
		return abi.ReasonNone, true
	default:
		return abi.ReasonUnreachable, lists(w.fenced, m.goal)
	}
}

func (a *actor) endMove(reason abi.Reason) {
	a.move, a.ending = move{}, &abi.Event{Kind: abi.Arrived, Reason: reason}
	if reason == abi.ReasonUnreachable || reason == abi.ReasonStuck {
		a.ending.Kind = abi.Blocked
	}
}

// track keeps a follower's goal on its target, for as long as it perceives that one.
func (a *actor) track() {
	switch m := &a.move; {
	case m.kind != following:
	case m.target.percepts[a.side].isKnown():
		m.goal = m.target.at
	default:
		m.kind, m.target = walking, nil
	}
}

// walk moves the body by a tick of the reference's move.
func (w *world) walk() {
	m := &w.reference.move
	left := m.left(w.position)
	if left <= hair || m.cutBy != abi.ReasonNone || w.isHeld() || lists(w.fenced, m.goal) {
		return
	}
	heading := geom.Bearing(m.goal.Sub(w.position))
	stride := min(float64(m.Speed*w.seconds), left+overstep)
	w.position = w.position.Lerp(m.goal, min(stride/w.position.Distance(m.goal), 1))
	w.reference.facing, w.plugin.facing = heading, heading
	w.stirred = true
}

// isTurnable reports whether its own orders, and not a walk, decide its facing.
func (a *actor) isTurnable() bool {
	m, w := &a.move, a.world
	return m.kind == standing || m.kind == following && (m.left(w.position) <= hair || lists(w.fenced, m.goal))
}

// rotate turns it by a tick, and returns by how many degrees.
func (a *actor) rotate() float64 {
	t, w := &a.turn, a.world
	most := float64(turnRate * w.seconds)
	toward := func(facing float64) float64 { return min(max(geom.TurnBetween(a.facing, facing), -most), most) }
	var by float64
	switch {
	case !a.isTurnable():
	case a.move.kind == following:
		if w.position.Distance(a.move.goal) > overstep {
			by = toward(geom.Bearing(a.move.goal.Sub(w.position)))
		}
	case t.toFacing:
		by = toward(t.degrees)
		if math.Abs(by) < most {
			*t = turn{}
		}
	case t.ticks > 0:
		by = t.degrees / float64(t.ticks)
		t.degrees, t.ticks = t.degrees-by, t.ticks-1
	}
	if by != 0 {
		a.facing = geom.WrapDegrees(a.facing + by)
	}
	return math.Abs(by)
}
