// Package scripts moves the players: by their own lists of steps, or as the game says.
package scripts

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/space"
)

// Limits and defaults of a script.
const (
	MaxActions = 100_000
	WalkSpeed  = 3.0
)

// Action has the fields of host.Action.
type Action struct {
	Wait     float64
	MoveTo   *geom.Vec3
	Speed    float64
	Teleport *geom.Vec3
	Interact bool
}

// Script is a player's list of steps and its place in it.
type Script struct {
	Actions []Action
	Loop    bool
	Next    int
	// Resume is the tick on which a wait ends.
	Resume int
	// Carry is what rounding has taken from its waits so far, in ticks.
	Carry float64
}

// Stage is what a script does to others than its own player.
type Stage interface {
	Interact(player *bodies.Body)
	Blocked(player *bodies.Body, reason abi.Reason)
}

// Players runs a world's players.
type Players struct {
	bodies *bodies.Table
	ground space.Ground
	motion *motion.Motion
	clock  *clock.Clock

	scripts  bodies.Column[*Script] // nil but for a player that has steps left
	scripted []*bodies.Body
	driven   []*bodies.Body // those that the game moved on the last tick
}

// New returns the players of a table that is still empty.
func New(table *bodies.Table, ground space.Ground, moves *motion.Motion, time *clock.Clock) *Players {
	p := &Players{bodies: table, ground: ground, motion: moves, clock: time}
	table.Attach(&p.scripts)
	return p
}

// Enter takes on a new or restored player, whose script may be nil.
func (p *Players) Enter(b *bodies.Body, script *Script) {
	p.driven = append(p.driven, b)
	if script != nil {
		p.scripts[b.Slot], p.scripted = script, append(p.scripted, b)
	}
}

// Script returns what is left of a body's script, or nil.
func (p *Players) Script(slot bodies.Slot) *Script { return p.scripts[slot] }

// Begin zeroes the velocity of the players that the game moved on the last tick.
func (p *Players) Begin() {
	for _, b := range p.driven {
		if !b.Removed && p.motion.Orders(b.Slot).Move.Kind == motion.NoMove {
			p.bodies.Agent(b.Slot).Velocity = geom.Vec3{}
		}
	}
	p.driven = p.driven[:0]
}

// Drive moves a player as the game says, which ends its script.
func (p *Players) Drive(b *bodies.Body, to geom.Vec3) {
	if p.scripts[b.Slot] != nil {
		p.scripts[b.Slot] = nil
		p.motion.Abandon(b.Slot)
	}
	agent := p.bodies.Agent(b.Slot)
	agent.Velocity = to.Sub(agent.Position).Scale(float64(p.clock.Rate))
	agent.Position = to
	p.driven = append(p.driven, b)
}

// Run takes the next steps of each script that is due.
func (p *Players) Run(stage Stage) {
	isDone := func(b *bodies.Body) bool { return b.Removed || p.scripts[b.Slot] == nil }
	for _, b := range p.scripted {
		if !isDone(b) && p.motion.Orders(b.Slot).Move.Kind == motion.NoMove && p.clock.Tick >= p.scripts[b.Slot].Resume {
			p.advance(b, stage)
		}
	}
	p.scripted = slices.DeleteFunc(p.scripted, isDone)
}

// advance does steps until one takes time, and at most one round of them.
func (p *Players) advance(b *bodies.Body, stage Stage) {
	s := p.scripts[b.Slot]
	if ending := p.motion.TakeEnding(b.Slot); ending.Pending && ending.Kind == abi.Blocked {
		stage.Blocked(b, ending.Reason)
	}
	for range len(s.Actions) {
		if s.Next == len(s.Actions) {
			if !s.Loop {
				p.scripts[b.Slot] = nil
				return
			}
			s.Next = 0
		}
		action := &s.Actions[s.Next]
		s.Next++
		switch {
		case action.MoveTo != nil:
			p.motion.MoveTo(b.Slot, *action.MoveTo, abi.Move{Speed: cmp.Or(action.Speed, WalkSpeed)})
			return
		case action.Teleport != nil:
			p.bodies.Agent(b.Slot).Position = p.ground.OnGround(*action.Teleport)
			p.bodies.SetAirborne(b.Slot, false)
		case action.Interact:
			stage.Interact(b)
		case action.Wait > 0:
			ticks, carry := clock.Round(p.clock.Exact(action.Wait) + s.Carry)
			s.Resume, s.Carry = p.clock.Tick+ticks, carry
			return
		}
	}
}
