package motion

import (
	"cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// IsGliding reports whether a body has a glide to finish.
func (m *Motion) IsGliding(slot bodies.Slot) bool { return m.movers[slot].Move.Kind == Glide }

func (m *Motion) glideTo(slot bodies.Slot, goal geom.Vec3, options abi.Move) {
	seconds, atOnce := options.Seconds, options.Timed && options.Seconds == 0
	if m.IsGliding(slot) && m.movers[slot].Move.Goal == goal && !atOnce {
		return
	}
	if seconds == 0 && !atOnce {
		seconds = min(goal.Sub(m.bodies.Agent(slot).Position).Length()/cmp.Or(options.Speed, abi.DefaultSpeed), MaxSeconds)
	}
	move := Move{Kind: Glide, Goal: goal, Ease: options.Ease}
	move.Ticks, move.Carry = m.clock.Span(seconds)
	m.endLeap(slot, false)
	m.replaceMove(slot, move)
	m.setGait(slot, Gliding)
}

// stepGlide covers a share of the way that is left, so one that the game has moved still ends on time.
func (m *Motion) stepGlide(slot bodies.Slot, r *run) {
	move, agent := &m.movers[slot].Move, m.bodies.Agent(slot)
	before := move.shareLeft()
	move.Elapsed++
	to := move.Goal
	if move.Elapsed < move.Ticks {
		to = move.Goal.Lerp(agent.Position, move.shareLeft()/before)
	} else {
		r.ask(slot, arrived)
	}
	agent.Position, agent.Velocity = to, to.Sub(agent.Position).Scale(float64(m.clock.Rate))
}

// shareLeft returns how much of a glide's way is still to go.
func (m *Move) shareLeft() float64 {
	t := float64(m.Ticks-m.Elapsed) / float64(m.Ticks)
	if m.Ease {
		return float64(float64(t*t) * (3 - float64(2*t)))
	}
	return t
}
