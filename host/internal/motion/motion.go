// Package motion carries out orders to walk, follow, glide and turn: it plans the routes,
// steps the bodies round each other, and makes way when ground closes.
package motion

import (
	"cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/host/internal/workers"
)

// Gait is what a tick has to do for a body. Its numbers are saved.
type Gait uint8

// The gaits.
const (
	Resting   Gait = iota
	Turning        // on the spot
	Walking        // a route
	Following      // a route to a body
	Trailing       // follows a body, but has no route now
	Gliding
	Aside // has no move, but makes room for another and then goes back
)

// HasRoute reports whether a body with this gait walks its agent's route.
func (g Gait) HasRoute() bool { return g == Walking || g == Following || g == Aside }

// MoveKind is a kind of [Move]. Its numbers are saved.
type MoveKind uint8

// The kinds of move.
const (
	NoMove MoveKind = iota
	Walk
	Follow
	Glide
)

// Move is an order to go somewhere. It outlasts the routes planned for it.
type Move struct {
	Kind MoveKind
	// Planner is the number, from 1, of the planner that has its request, or 0.
	Planner uint8
	// Short means that the route ends beside a goal that is blocked.
	Short bool
	Ease  bool // of a glide
	// Returnable keeps it from any route whose end it could not come back from.
	Returnable bool
	// Thronged means that a follower stands as near to ThrongAt as others let it.
	Thronged bool
	// WaysRound counts its searches for a way round bodies that stand.
	WaysRound uint8
	// Reroutes counts the changes of route that closing and opening ground has caused since
	// the route was LeastLeft metres long.
	Reroutes uint8
	// Detours counts how often it was pushed off its route near DetourAt.
	Detours uint32
	Target  abi.EntityID // of a follow
	Goal    geom.Vec3
	Refresh int // the tick on which a follow may plan again
	// Look is nil for a body that faces the way it goes.
	Look *Look
	// Setbacks is nil until it has had one. Copies of a move share it, so it is replaced and never changed.
	Setbacks *Setbacks

	// These time a glide. Carry is what rounding has taken from Ticks.
	Elapsed, Ticks int
	Carry          float64
}

// Setbacks holds what only a move that has gone wrong needs.
type Setbacks struct {
	DetourAt, ThrongAt geom.Vec3
	LeastLeft          float64
}

var noSetbacks Setbacks

// Past returns its setbacks, to read.
func (m *Move) Past() *Setbacks { return cmp.Or(m.Setbacks, &noSetbacks) }

// Amend returns its setbacks, to change.
func (m *Move) Amend() *Setbacks {
	m.Setbacks = new(*m.Past())
	return m.Setbacks
}

// HasGoal reports whether others may learn the goal. A follower's would give away a player.
func (m *Move) HasGoal() bool { return m.Kind == Walk || m.Kind == Glide }

// TurnKind is a kind of [Turn]. Its numbers are saved.
type TurnKind uint8

// The kinds of turn.
const (
	NoTurn TurnKind = iota
	ToFacing
	ByAngle
)

// Turn is an order to turn, which waits for the end of a move.
type Turn struct {
	Kind    TurnKind
	Degrees float64 // the facing, or what is left of the angle
	Ticks   int     // left for the angle
}

// Ending is the arrived or blocked that waits for the next tick.
type Ending struct {
	Pending bool
	Kind    abi.EventKind
	Reason  abi.Reason
	Carry   float64 // the move's
}

// Orders is what a body has been told to do.
type Orders struct {
	Move   Move
	Turn   Turn
	Ending Ending
	// Solid makes it block the ground under it while it stands still.
	Solid bool
}

// Pace is the little that every tick reads of a body.
type Pace struct {
	Gait Gait
	// Avoids is its own wish to step round others, and to be stepped round.
	Avoids bool
	// IsNewcomer means that it may have been put inside somebody since the last step.
	IsNewcomer bool
	// IsDisplaced means that it made room on the last step, and could not get back.
	IsDisplaced bool
	paused      bool
	// leaping says that its agent has a leap, which goes on whatever its gait.
	leaping bool
	// looks says that its move has a [Look].
	looks bool
	// aloft says that the game has placed it in the air.
	aloft bool
}

type mover struct {
	Orders
	frozen bool
	// lastBlocked is why its last move failed, if it did.
	lastBlocked abi.Reason
	replaced    uint32
	team        *team
	placing     *Placing // nil until the game places it
}

// Tracker tells a follower where its target is. Workers may ask at once.
type Tracker interface {
	Locate(follower bodies.Slot, target abi.EntityID) (at geom.Vec3, perceived bool)
}

// Motion moves a world's bodies.
type Motion struct {
	bodies    *bodies.Table
	space     *space.Space
	clock     *clock.Clock
	tracker   Tracker
	links     Links
	doors     Doors
	pathNodes int
	// directReach is how near a target must be for a follower to try the straight line.
	directReach float64

	paces     bodies.Column[Pace]
	movers    bodies.Column[mover]
	players   team
	teams     []*team // by name
	ended     []*bodies.Body
	displaced []*bodies.Body
	newcomers []*bodies.Body
	aloft     []*bodies.Body
	lifted    []lifted
	openers   []*bodies.Body // of doors, by id
	// searchedRound counts this tick's searches for a way round bodies that stand.
	searchedRound int

	// The rest only makes ticks fast, and may change no result.
	neighbours neighbours
	goals      goalIndex
	goalLinks  bodies.Sparse[goalLink]
	busy       []*planner
	closures   space.Closures
	openings   []geom.Rect
	pool       *workers.Pool
	scratch    []scratch // by worker
	runs       []run
	charges    []bodies.Charge
	standers   []bodies.Slot
	landings   []bodies.Slot // of those who took off on this tick
	// The jobs are bound once, because binding a method allocates.
	planJob, poseJob, stepJob func(worker, index int)
}

// Setup is what a [Motion] works with.
type Setup struct {
	// Bodies must still be empty.
	Bodies  *bodies.Table
	Space   *space.Space
	Clock   *clock.Clock
	Tracker Tracker
	// Links may be nil, and Doors too if nobody opens any.
	Links Links
	Doors Doors
	Pool  *workers.Pool
	// PathNodes is each plugin's quota of path search in a tick.
	PathNodes int
}

// New returns the motion of a world with no bodies yet.
func New(setup Setup) *Motion {
	m := &Motion{
		bodies: setup.Bodies, space: setup.Space, clock: setup.Clock, tracker: setup.Tracker, links: setup.Links, doors: setup.Doors, pool: setup.Pool,
		pathNodes: setup.PathNodes, directReach: float64(directGrains * setup.Space.Grain()),
		scratch: make([]scratch, setup.Pool.Size()),
	}
	m.planJob, m.poseJob, m.stepJob = m.runPlanner, m.poseRun, m.stepRun
	m.bodies.Attach(&m.paces, &m.movers, &m.goalLinks)
	return m
}

// Enter takes on a new or restored body. An NPC's paths count toward its plugin's quota.
func (m *Motion) Enter(b *bodies.Body, plugin string, pace Pace, orders Orders) {
	// Two bodies that block each other give up at different times, so one gets through.
	m.bodies.Agent(b.Slot).Patience = 1.5 + float64(0.125*float64(b.ID%4))
	m.paces[b.Slot], m.movers[b.Slot] = Pace{Gait: pace.Gait, Avoids: pace.Avoids, leaping: m.bodies.Agent(b.Slot).Leap != nil}, mover{Orders: orders, team: &m.players}
	m.paces[b.Slot].looks = orders.Move.Look != nil
	if !b.Player {
		m.join(b.Slot, plugin)
	}
	if pace.IsDisplaced {
		m.noteDisplaced(b)
	}
	if pace.IsNewcomer {
		m.Arrive(b)
	}
	m.fileGoal(b.Slot)
}

// Arrive lets a body step clear of any that it has been put inside.
func (m *Motion) Arrive(b *bodies.Body) {
	if pace := &m.paces[b.Slot]; !pace.IsNewcomer {
		pace.IsNewcomer, m.newcomers = true, append(m.newcomers, b)
	}
}

// Leave forgets a body that is being removed.
func (m *Motion) Leave(b *bodies.Body) {
	m.Stop(b.Slot)
	if !b.Player {
		m.movers[b.Slot].team.npcs--
	}
}

// Orders returns a body's orders. Do not change them.
func (m *Motion) Orders(slot bodies.Slot) *Orders { return &m.movers[slot].Orders }

// Pace returns a body's pace.
func (m *Motion) Pace(slot bodies.Slot) Pace { return m.paces[slot] }

// SetAvoids says whether a body steps round others. Call it too when its radius has changed.
func (m *Motion) SetAvoids(slot bodies.Slot, avoids bool) {
	m.paces[slot].Avoids, m.neighbours.stale = avoids, true
}

// LastBlocked returns the reason with which a body's last move ended.
func (m *Motion) LastBlocked(slot bodies.Slot) abi.Reason { return m.movers[slot].lastBlocked }

// Replaced returns a count that changes whenever a body's move is replaced or stopped.
func (m *Motion) Replaced(slot bodies.Slot) uint32 { return m.movers[slot].replaced }

// TakeEnded returns the bodies whose moves have ended since it was last asked. The list
// is good until the next move ends.
func (m *Motion) TakeEnded() []*bodies.Body {
	ended := m.ended
	m.ended = m.ended[:0]
	return ended
}

// TakeEnding returns how a body's move has ended, once.
func (m *Motion) TakeEnding(slot bodies.Slot) Ending {
	ending := m.movers[slot].Ending
	m.movers[slot].Ending = Ending{}
	return ending
}
