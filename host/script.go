package host

import (
	"slices"

	"github.com/npchost/npchost/abi"
)

// script is a player's list of steps and its place in it.
type script struct {
	actions []Action
	loop    bool
	next    int
	// resume is the tick on which a wait ends.
	resume int
}

// newScript copies the steps and their points, which the game may go on to change.
func newScript(actions []Action, loop bool) *script {
	s := &script{actions: slices.Clone(actions), loop: loop}
	for i := range s.actions {
		a := &s.actions[i]
		a.Wait, a.Speed = plainZero(a.Wait), plainZero(a.Speed)
		if a.MoveTo != nil {
			a.MoveTo = new(*a.MoveTo)
		}
		if a.Teleport != nil {
			a.Teleport = new(*a.Teleport)
		}
	}
	return s
}

func (w *World) runScripts() {
	for _, e := range w.scripted {
		if e.script != nil && e.move.kind == noMove && w.tick >= e.resume {
			w.advanceScript(e)
		}
	}
	w.scripted = slices.DeleteFunc(w.scripted, func(e *entity) bool { return e.script == nil })
}

// advanceScript does steps until one takes time, and at most one round of them.
func (w *World) advanceScript(e *entity) {
	s := e.script
	if e.outcome.pending && e.outcome.kind == abi.Blocked {
		w.record(EventBlocked, e).Reason = e.outcome.reason.String()
	}
	e.outcome = outcome{}
	for range len(s.actions) {
		if s.next == len(s.actions) {
			if !s.loop {
				e.script = nil
				return
			}
			s.next = 0
		}
		action := &s.actions[s.next]
		s.next++
		switch {
		case action.MoveTo != nil:
			speed := action.Speed
			if speed == 0 {
				speed = PlayerWalkSpeed
			}
			w.startWalk(e, *action.MoveTo, abi.Move{Speed: speed})
			return
		case action.Teleport != nil:
			w.agent(e).Position = w.onGround(*action.Teleport)
		case action.Interact:
			w.interact(e)
		case action.Wait > 0:
			s.resume = w.tick + w.ticksIn(action.Wait)
			return
		}
	}
}
