package motion

import (
	"cmp"
	"math"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
)

// MaxSeconds is the longest that a glide or a turn may take.
const MaxSeconds = 1e9

func (m *Motion) setGait(slot bodies.Slot, gait Gait) {
	if m.paces[slot].Gait == Aside && m.movers[slot].Move.Kind == NoMove {
		return // it turns as it goes back
	}
	m.paces[slot].Gait = gait
	if !gait.HasRoute() {
		m.bodies.Agent(slot).Halt()
	}
}

// replaceMove drops the current move, its turn and its pending ending.
func (m *Motion) replaceMove(slot bodies.Slot, move Move) {
	m.cancelPath(slot)
	o := &m.movers[slot]
	o.Move, o.Turn, o.Ending = move, Turn{}, Ending{}
	o.replaced++
	m.paces[slot].looks = move.Look != nil
	m.fileGoal(slot)
	if m.setGait(slot, Resting); m.paces[slot].Gait != Aside {
		m.bodies.Agent(slot).Forget()
	}
	if move.Kind != NoMove {
		m.space.Vacate(slot)
		m.bodies.SetAirborne(slot, move.Kind == Glide || m.paces[slot].aloft)
	}
}

// Stop ends a body's move and turn, with no event. One on a link still crosses it.
func (m *Motion) Stop(slot bodies.Slot) { m.replaceMove(slot, Move{}) }

func (m *Motion) setSpeed(slot bodies.Slot, options abi.Move) {
	agent := m.bodies.Agent(slot)
	agent.Speed, agent.ArriveRadius = cmp.Or(options.Speed, abi.DefaultSpeed), options.ArriveRadius
}

// MoveTo starts a walk or a glide. Asking again for the same goal changes only the options of a walk.
func (m *Motion) MoveTo(slot bodies.Slot, goal geom.Vec3, options abi.Move) {
	if options.Glide {
		m.glideTo(slot, goal, options)
		m.setLook(slot, options)
		return
	}
	m.setSpeed(slot, options)
	goal = m.space.OnGround(goal)
	if now := &m.movers[slot].Move; now.Kind != Walk || now.Goal != goal {
		m.replaceMove(slot, Move{Kind: Walk, Goal: goal})
		m.requestPath(slot)
	}
	m.setLook(slot, options)
	m.setReturnable(slot, options.Returnable)
}

func (m *Motion) setReturnable(slot bodies.Slot, returnable bool) {
	if move := &m.movers[slot].Move; move.Returnable != returnable {
		move.Returnable = returnable
		m.keepReturn(slot)
	}
}

// Follow starts to keep up with a body that the tracker can locate.
func (m *Motion) Follow(slot bodies.Slot, target abi.EntityID, options abi.Move) {
	m.setSpeed(slot, options)
	if now := &m.movers[slot].Move; now.Kind == Follow && now.Target == target {
		m.setLook(slot, options)
		m.setReturnable(slot, options.Returnable)
		return
	}
	at, perceived := m.tracker.Locate(slot, target)
	if !perceived {
		m.Stop(slot)
		m.endMove(slot, abi.Blocked, abi.ReasonUnreachable)
		return
	}
	m.replaceMove(slot, Move{Kind: Follow, Target: target, Goal: m.space.OnGround(at), Returnable: options.Returnable})
	m.setLook(slot, options)
	m.setGait(slot, Trailing)
	m.requestPath(slot)
}

func (m *Motion) startTurn(slot bodies.Slot, turn Turn) {
	o := &m.movers[slot]
	o.Turn = turn
	if o.Move.Kind == NoMove {
		m.setGait(slot, Turning)
	}
}

// Face turns a body to a facing.
func (m *Motion) Face(slot bodies.Slot, degrees float64) {
	m.startTurn(slot, Turn{Kind: ToFacing, Degrees: geom.WrapDegrees(degrees)})
}

// FaceToward turns a body to a point, as from where its move will end.
func (m *Motion) FaceToward(slot bodies.Slot, point geom.Vec3) {
	from := m.bodies.Agent(slot).Position
	if move := &m.movers[slot].Move; move.HasGoal() {
		from = move.Goal
	}
	if from.Distance(point) > bodies.Slack {
		m.startTurn(slot, Turn{Kind: ToFacing, Degrees: geom.Bearing(point.Sub(from))})
	}
}

// TurnBy turns a body by an angle over some seconds, or at its own rate if they are 0.
func (m *Motion) TurnBy(slot bodies.Slot, degrees, seconds float64) {
	ticks, _ := m.clock.Span(seconds)
	if seconds == 0 {
		inATick := float64(m.bodies.Agent(slot).TurnRate * m.clock.Seconds)
		ticks = max(1, int(min(math.Ceil(math.Abs(degrees)/inATick-bodies.Slack), clock.MaxTick)))
	}
	m.startTurn(slot, Turn{Kind: ByAngle, Degrees: degrees, Ticks: ticks})
}

// endMove keeps a move's one ending for the next tick. The body keeps the velocity of
// its last step until then.
func (m *Motion) endMove(slot bodies.Slot, kind abi.EventKind, reason abi.Reason) {
	m.cancelPath(slot)
	if m.paces[slot].looks {
		m.finishLook(slot)
	}
	o := &m.movers[slot]
	o.Move, o.Ending, o.lastBlocked = Move{}, Ending{Pending: true, Kind: kind, Reason: reason, Carry: o.Move.Carry}, reason
	m.fileGoal(slot)
	if !o.frozen { // as one is whose link the game fails while it rests
		m.paces[slot].Gait = Turning
	}
	m.bodies.Agent(slot).Forget()
	m.FitFootprint(slot)
	m.ended = append(m.ended, m.bodies.At(slot))
}

// Abandon stops a body at once, even on a link.
func (m *Motion) Abandon(slot bodies.Slot) {
	m.Stop(slot)
	m.endLeap(slot, false)
}

// Freeze stops a body with its orders kept, or lets it take them up again.
func (m *Motion) Freeze(slot bodies.Slot, frozen bool) {
	o := &m.movers[slot]
	if o.frozen == frozen {
		return
	}
	o.frozen = frozen
	m.stayPut(slot)
	if frozen {
		agent := m.bodies.Agent(slot)
		velocity := agent.Velocity
		m.cancelPath(slot)
		m.setGait(slot, Resting)
		if m.paces[slot].leaping { // it goes on over the link
			agent.Velocity = velocity
		}
	} else {
		m.Resume(slot)
	}
}

// Pause holds a body where it is, or lets it go on. Unlike [Motion.Freeze] it keeps the route.
func (m *Motion) Pause(slot bodies.Slot, paused bool) {
	m.paces[slot].paused = paused
	if paused {
		m.bodies.Agent(slot).Velocity = geom.Vec3{}
	}
}

// TakeUp gives a body orders that it had at another time and place.
func (m *Motion) TakeUp(slot bodies.Slot, orders Orders, speed, arriveRadius float64) {
	agent, move := m.bodies.Agent(slot), orders.Move
	move.Planner, move.Refresh = 0, 0
	if move.Kind == Glide {
		move.Ticks, move.Elapsed = max(move.Ticks-move.Elapsed, 1), 0
	}
	m.stayPut(slot)
	m.replaceMove(slot, move)
	o := &m.movers[slot]
	o.Turn, o.Ending, o.Solid = orders.Turn, orders.Ending, orders.Solid
	agent.Speed, agent.ArriveRadius = speed, arriveRadius
	m.Resume(slot)
}

// Relocate puts a body somewhere that its route does not start from.
func (m *Motion) Relocate(slot bodies.Slot, to geom.Vec3) {
	m.endLeap(slot, false)
	m.bodies.Agent(slot).Position = to
	m.bodies.NoteSquare(slot)
	if m.movers[slot].frozen { // it may have been on a link, and takes no step that would end that velocity
		m.bodies.Agent(slot).Velocity = geom.Vec3{}
	}
	m.stayPut(slot)
	m.Resume(slot)
	m.Arrive(m.bodies.At(slot))
	m.FitFootprint(slot)
}

// stayPut lets a body that has stepped aside stay where it is.
func (m *Motion) stayPut(slot bodies.Slot) {
	if m.paces[slot].Gait == Aside {
		m.paces[slot].Gait = Turning
		m.bodies.Agent(slot).Forget()
	}
}

// Resume takes up the current move or turn again from where the body is now.
func (m *Motion) Resume(slot bodies.Slot) {
	o := &m.movers[slot]
	if o.frozen {
		return
	}
	switch o.Move.Kind {
	case NoMove:
		m.setGait(slot, Turning)
	case Walk:
		m.setGait(slot, Resting)
		m.requestPath(slot)
	case Follow:
		m.setGait(slot, Trailing)
		m.requestPath(slot)
	case Glide:
		m.bodies.SetAirborne(slot, true)
		m.setGait(slot, Gliding)
	}
}
