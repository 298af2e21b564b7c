package shelf

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/navcore/crowd"
)

// Destination is where and when a life goes on in another world.
type Destination struct {
	Name string
	At   geom.Vec3
	// Facing is nil to keep its own.
	Facing                *float64
	Airborne, IsSameLevel bool
	// Tick is the last that it has missed. FormerRate is the tick rate of the world that it left.
	Tick, Rate, FormerRate int
	// Random is its stream if it has a new name, so that copies of one NPC do not act as one.
	Random geom.Rand
}

// Transplant fits a life to another world. All that it does not touch travels as it is, so only
// what holds a tick, a place or another's id needs a line here.
func Transplant(life *save.Life, to Destination) {
	*life = AtRest(*life, life.Sleep)
	var shift geom.Vec3
	if !to.IsSameLevel { // what was round it stays so
		shift = to.At.Sub(life.Agent.Position)
	}
	to.retime(life)
	to.endMove(life, shift)
	losePercepts(life, shift)
	to.rehouse(life)
}

func (to Destination) rehouse(life *save.Life) {
	self, was := &life.Mind.Self, life.Agent
	for i := range life.Senses.Watches {
		if watch := &life.Senses.Watches[i]; watch.Fixed && watch.At == self.Home {
			watch.At = to.At
		}
	}
	if diag.Fold(to.Name) != diag.Fold(life.Name) {
		self.Random = to.Random
	}
	life.ID, life.Name, self.Home, self.SuspendedAt = 0, to.Name, to.At, nil
	life.Agent = crowd.Agent{Position: to.At, Facing: was.Facing, Radius: was.Radius, Speed: was.Speed, TurnRate: was.TurnRate, ArriveRadius: was.ArriveRadius}
	if to.Facing != nil {
		life.Agent.Facing = geom.WrapDegrees(*to.Facing)
		self.HomeFacing = life.Agent.Facing
	}
	life.Airborne, life.Manners, life.Pace = to.Airborne, nil, motion.Pace{Avoids: life.Avoids}
}

// retime keeps the seconds that are left of each wait.
func (to Destination) retime(life *save.Life) {
	scale := func(ticks int, carry float64) (int, float64) {
		if to.Rate == to.FormerRate {
			return ticks, carry
		}
		return clock.Round(min(float64((float64(ticks)+carry)*float64(to.Rate))/float64(to.FormerRate), clock.MaxTick/2))
	}
	for i := range life.Timers {
		t := &life.Timers[i]
		t.Due, t.Carry = scale(min(max(t.Due-life.Since, 0), clock.MaxTick/2), t.Carry)
		t.Due += to.Tick
		if t.Period > 0 {
			t.Period, t.Excess = scale(t.Period, t.Excess)
		}
	}
	if move := &life.Move; move.Kind == motion.Glide {
		move.Ticks, move.Carry = scale(max(move.Ticks-move.Elapsed, 1), move.Carry)
		move.Elapsed = 0
	}
	if life.Turn.Kind == motion.ByAngle {
		life.Turn.Ticks, _ = scale(life.Turn.Ticks, 0)
	}
	life.Since = to.Tick
}

// endMove treats a follow as when its target has gone. A goal on another level cannot be reached.
func (to Destination) endMove(life *save.Life, shift geom.Vec3) {
	was := life.Move
	switch {
	case was.Kind == motion.NoMove:
	case was.Kind == motion.Follow:
		life.Move = motion.Move{Kind: motion.Walk, Goal: inRange(was.Goal.Add(shift)), Returnable: was.Returnable}
	case to.IsSameLevel:
		life.Move = motion.Move{Kind: was.Kind, Goal: was.Goal, Returnable: was.Returnable, Ease: was.Ease, Ticks: was.Ticks, Carry: was.Carry}
		if was.Look != nil && was.Look.IsPlaced {
			life.Move.Look = &motion.Look{At: was.Look.At, IsPlaced: true}
		}
	default:
		life.Move, life.Ending = motion.Move{}, motion.Ending{Pending: true, Kind: abi.Blocked, Reason: abi.ReasonUnreachable}
	}
}

func inRange(p geom.Vec3) geom.Vec3 {
	const far = geom.MaxCoordinate
	return geom.Vec3{X: min(max(p.X, -far), far), Y: min(max(p.Y, -far), far), Z: min(max(p.Z, -far), far)}
}

// losePercepts tells an NPC that all whom it perceived have gone, under the ids that it knows them by.
func losePercepts(life *save.Life, shift geom.Vec3) {
	var events []abi.Event
	for _, p := range life.Senses.Percepts {
		gone := abi.Entity{
			ID: p.ID, Name: p.Name, Player: p.Player, Position: inRange(p.At.Add(shift)), Distance: p.At.Distance(life.Agent.Position),
			Facing: p.Facing, Radius: p.Radius,
		}
		if p.Seen {
			events = append(events, abi.Event{Kind: abi.Lost, Entity: gone, Reason: abi.ReasonGone})
		}
		for _, watch := range life.Senses.Watches {
			if p.Inside&watch.Bit != 0 {
				events = append(events, abi.Event{Kind: abi.Far, Name: watch.Name, Entity: gone})
			}
		}
	}
	slices.SortStableFunc(events, func(a, b abi.Event) int { return int(a.Kind) - int(b.Kind) })
	life.Backlog, life.Senses.Percepts = append(life.Backlog, events...), nil
}
