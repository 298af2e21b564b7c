package host

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// motion is what the move phase has to do for a body.
type motion uint8

const (
	resting   motion = iota
	turning          // on the spot
	walking          // a route
	following        // a route to a body
	trailing         // follows a body, but has no route now
	gliding
)

func (m motion) hasRoute() bool { return m == walking || m == following }

type moveKind uint8

const (
	noMove moveKind = iota
	walkMove
	followMove
	glideMove
)

// move is an order to go somewhere. It outlasts the routes planned for it.
type move struct {
	kind moveKind
	// lane is the number, from 1, of the planner that has its request, or 0.
	lane uint8
	// short means that the route ends beside a goal that is blocked.
	short   bool
	ease    bool         // of a glide
	target  abi.EntityID // of a follow
	goal    geom.Vec3
	refresh int // the tick on which a follow may plan again

	// detours counts how often it was pushed off its route near detourAt.
	detours  int
	detourAt geom.Vec3

	from           geom.Vec3 // of a glide
	elapsed, ticks int
}

// hasGoal reports whether others may learn the goal. A follower's would give away
// a player.
func (m *move) hasGoal() bool { return m.kind == walkMove || m.kind == glideMove }

type turnKind uint8

const (
	noTurn turnKind = iota
	toFacing
	byAngle
)

type turn struct {
	kind    turnKind
	degrees float64 // the facing, or what is left of the angle
	ticks   int     // left for the angle
}

type outcome struct {
	pending bool
	kind    abi.EventKind
	reason  abi.Reason
}

func (w *World) setMotion(e *entity, m motion) {
	w.pulses[e.slot].motion = m
	if !m.hasRoute() {
		w.agent(e).Velocity = geom.Vec3{}
	}
}

// replaceMove drops the current move, its turn and its queued outcome.
func (w *World) replaceMove(e *entity, m move) {
	w.lanesOf(e).cancel(e)
	e.move, e.turn, e.outcome = m, turn{}, outcome{}
	if !e.isPlayer() {
		e.orders, e.backlog = e.orders+1, slices.DeleteFunc(e.backlog, endsMove)
	}
	w.goals.update(e)
	w.setMotion(e, resting)
	if m.kind != noMove {
		w.releaseFootprint(e)
		w.pulses[e.slot].airborne = m.kind == glideMove
	}
}

func (w *World) stop(e *entity) { w.replaceMove(e, move{}) }

func (w *World) setPace(e *entity, options abi.Move) {
	agent := w.agent(e)
	agent.Speed, agent.ArriveRadius = cmp.Or(options.Speed, abi.DefaultSpeed), options.ArriveRadius
}

func (w *World) startWalk(e *entity, goal geom.Vec3, options abi.Move) {
	w.setPace(e, options)
	if goal = w.onGround(goal); e.move.kind == walkMove && e.move.goal == goal {
		return
	}
	w.replaceMove(e, move{kind: walkMove, goal: goal})
	w.requestPath(e)
}

func (w *World) startFollow(e *entity, target abi.EntityID, options abi.Move) {
	w.setPace(e, options)
	if e.move.kind == followMove && e.move.target == target {
		return
	}
	known := e.percept(target)
	if known == nil {
		w.stop(e)
		w.endMove(e, abi.Blocked, abi.ReasonUnreachable)
		return
	}
	w.replaceMove(e, move{kind: followMove, target: target, goal: w.onGround(known.at)})
	w.setMotion(e, trailing)
	w.requestPath(e)
}

func (w *World) startGlide(e *entity, goal geom.Vec3, options abi.Move) {
	if e.move.kind == glideMove && e.move.goal == goal {
		return
	}
	from, seconds := w.agent(e).Position, options.Seconds
	if seconds == 0 {
		seconds = min(goal.Sub(from).Length()/cmp.Or(options.Speed, abi.DefaultSpeed), maxSeconds)
	}
	w.replaceMove(e, move{kind: glideMove, goal: goal, from: from, ticks: w.ticksIn(seconds), ease: options.Ease})
	w.setMotion(e, gliding)
}

func (w *World) startTurn(e *entity, t turn) {
	if e.turn = t; e.move.kind == noMove {
		w.setMotion(e, turning)
	}
}

func (w *World) faceToward(e *entity, point geom.Vec3) {
	from := w.agent(e).Position
	if e.move.hasGoal() {
		from = e.move.goal
	}
	if from.Distance(point) > slack {
		w.startTurn(e, turn{kind: toFacing, degrees: geom.Bearing(point.Sub(from))})
	}
}

// endMove queues a move's one outcome for the next tick. The body keeps the
// velocity of its last step until then.
func (w *World) endMove(e *entity, kind abi.EventKind, reason abi.Reason) {
	w.lanesOf(e).cancel(e)
	e.move, e.outcome = move{}, outcome{pending: true, kind: kind, reason: reason}
	w.goals.update(e)
	w.pulses[e.slot].motion = turning
	if !e.isPlayer() {
		e.lastBlocked = reason
	}
	w.fitFootprint(e)
	w.refreshPulse(e)
}

// relocate puts a body somewhere that its route does not start from.
func (w *World) relocate(e *entity, to geom.Vec3) {
	w.agent(e).Position = to
	w.resume(e)
	w.fitFootprint(e)
}

// resume takes up the current move or turn again from where the body is now.
func (w *World) resume(e *entity) {
	if !e.isPlayer() && e.parked {
		return
	}
	switch m := &e.move; m.kind {
	case noMove:
		w.setMotion(e, turning)
	case walkMove:
		w.setMotion(e, resting)
		w.requestPath(e)
	case followMove:
		w.setMotion(e, trailing)
		w.requestPath(e)
	case glideMove:
		w.pulses[e.slot].airborne = true
		w.setMotion(e, gliding)
	}
}
