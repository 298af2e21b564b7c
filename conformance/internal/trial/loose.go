package trial

import (
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/guard"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/host"
)

// How far a run may stray and still conform.
const (
	SlackTicks  = 2
	SlackMetres = 0.25
)

// Aspect is what differs.
type Aspect uint8

// The aspects.
const (
	State Aspect = iota
	Emit
	Message // to the squad
	Position
)

// Calm stands for any state but the three of an alert.
const Calm = "a calm state"

// IsCalm reports whether a state is none of the three of an alert.
func IsCalm(state string) bool {
	return state != guard.Notice && state != guard.Chase && state != guard.GiveUp
}

// Loose returns where two runs first differ by more than the slack, or nil. With
// alertOnly, all calm states count as one, and what is done in them does not count.
func Loose(want, got *Recording, alertOnly bool) *Difference {
	var first *Difference
	end := min(want.Ticks, got.Ticks)
	for i := range min(len(want.Tracks), len(got.Tracks)) {
		a, b := &want.Tracks[i], &got.Tracks[i]
		if a.Player {
			continue
		}
		states, emits := want.milestones(a, alertOnly)
		gotStates, gotEmits := got.milestones(b, alertOnly)
		if a.Subject {
			first = earliest(first, looseStates(a.Name, states, gotStates, end), loosePoses(a, b, alertOnly))
		}
		first = earliest(first, looseEmits(a.Name, emits, gotEmits, end))
	}
	return first
}

// milestone is a change of state or an emit.
type milestone struct {
	tick int
	name string
	data abi.Value
}

func (r *Recording) milestones(track *Track, alertOnly bool) (states, emits []milestone) {
	calm := false
	for i := range r.Events {
		switch event := &r.Events[i]; {
		case event.NPC != track.Name:
		case event.Kind == host.EventEmit && !calm:
			emits = append(emits, milestone{event.Tick, event.Name, event.Data})
		case event.Kind != host.EventState:
		case !alertOnly || !track.Subject || !IsCalm(event.State):
			states, calm = append(states, milestone{tick: event.Tick, name: event.State}), false
		case !calm:
			states, calm = append(states, milestone{tick: event.Tick, name: Calm}), true
		}
	}
	return states, emits
}

// parting returns the index of the first milestones that do not match, each of them
// if there is one, and the earlier tick. One at the very end may lack its match.
func parting(want, got []milestone, end int) (index int, a, b *milestone, tick int) {
	for index < len(want) && index < len(got) && want[index].matches(got[index]) {
		index++
	}
	tick = end
	if index < len(want) {
		a, tick = &want[index], min(tick, want[index].tick)
	}
	if index < len(got) {
		b, tick = &got[index], min(tick, got[index].tick)
	}
	if tick > end-SlackTicks {
		return index, nil, nil, 0
	}
	return index, a, b, tick
}

func (m milestone) matches(other milestone) bool {
	return m.name == other.name && SameData(m.data, other.data) && max(m.tick-other.tick, other.tick-m.tick) <= SlackTicks
}

// SameData reports whether two payloads are equal, or are points of one form within the slack.
func SameData(a, b abi.Value) bool {
	here, isPoint := a.Point()
	there, bothPoints := b.Point()
	return a.Equal(b) || isPoint && bothPoints && a.Kind() == b.Kind() && here.Sub(there).Length() <= SlackMetres
}

func looseStates(npc string, want, got []milestone, end int) *Difference {
	index, a, b, tick := parting(want, got, end)
	if a == nil && b == nil {
		return nil
	}
	d := &Difference{Tick: tick, NPC: npc, Aspect: State}
	if index > 0 {
		d.From = want[index-1].name
	}
	tell := func(m *milestone, history []milestone) string {
		switch {
		case m == nil:
			return "stays in " + d.From
		case index == 0:
			return "starts in " + m.name
		}
		return fmt.Sprintf("enters %s on tick %d, after %d ticks in %s", m.name, m.tick, m.tick-history[index-1].tick, d.From)
	}
	d.Expected, d.Actual = tell(a, want), tell(b, got)
	if b != nil {
		d.Wrong = b.name
	}
	return d
}

func looseEmits(npc string, want, got []milestone, end int) *Difference {
	_, a, b, tick := parting(want, got, end)
	if a == nil && b == nil {
		return nil
	}
	d, verb := &Difference{Tick: tick, NPC: npc, Aspect: Emit}, "emits"
	if npc == scenario.Herald {
		d.NPC, d.Aspect, verb = "", Message, "its squad gets"
	}
	tell := func(m *milestone) string {
		if m == nil {
			return verb + " nothing more"
		}
		return fmt.Sprintf("%s %s %.200s on tick %d", verb, m.name, m.data, m.tick)
	}
	d.Expected, d.Actual = tell(a), tell(b)
	return d
}

// loosePoses allows a body to be as early or late as a state may be.
func loosePoses(want, got *Track, alertOnly bool) *Difference {
	for i, pose := range got.Poses {
		tick := got.First + i
		due, there := want.At(tick)
		near := !there || alertOnly && (IsCalm(due.State) || IsCalm(pose.State))
		for shift := -SlackTicks; shift <= SlackTicks && !near; shift++ {
			other, there := want.At(tick + shift)
			near = there && other.At.Sub(pose.At).Length() <= SlackMetres
		}
		if !near {
			return &Difference{
				Tick: tick, NPC: want.Name, Aspect: Position, From: due.State,
				Expected: want.motion(tick), Actual: got.motion(tick),
			}
		}
	}
	return nil
}

// motion says where a body is on a tick, and where it next stops or turns.
func (t *Track) motion(tick int) string {
	now, _ := t.At(tick)
	before, there := t.At(tick - 1)
	text := fmt.Sprintf("in %s at %s", now.State, place(now.At, 2))
	if !there || before.At == now.At {
		return text + ", standing"
	}
	step, end := now.At.Sub(before.At), now.At
	for next, there := t.At(tick + 1); there && next.At.Sub(end).Distance(step) < 1e-6; next, there = t.At(tick + 1) {
		end, tick = next.At, tick+1
	}
	return fmt.Sprintf("%s, moving %.3f m a tick toward %s", text, step.Length(), place(end, 2))
}

// Pin returns inputs that put each NPC where it is in a recording for as long as
// it is calm there. Whatever its own calm state does, it then meets the same things.
func Pin(to *Recording) func(tick int) []host.Input {
	return func(tick int) (inputs []host.Input) {
		for i := range to.Tracks {
			track := &to.Tracks[i]
			if pose, there := track.At(tick - 1); there && track.Subject && IsCalm(pose.State) {
				inputs = append(inputs, host.Place{Name: track.Name, At: pose.At, Facing: &pose.Facing})
			}
		}
		return inputs
	}
}
