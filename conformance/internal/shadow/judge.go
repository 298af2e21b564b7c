package shadow

import (
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// How far the plugin's orders may be from the reference's.
const (
	slackMetres  = trial.SlackMetres
	slackDegrees = 0.5
	slackSpeed   = 0.001 // as a share, since any real difference adds up over a long walk
	slackFollow  = 0.06  // as a share of the distance at which it follows
)

// aspects is a set of the things that are compared.
type aspects uint8

const (
	ofState aspects = 1 << iota
	ofMove
	ofFacing
	ofMessage
	ofEmit
	ofOther
	ofFault
)

// effect is something that a side does at one moment.
type effect struct {
	aspect aspects
	tick   int
	state  string // that it was in
	name   string
	to     abi.Address
	data   abi.Value
}

func (e *effect) matches(other *effect) bool {
	return e.aspect == other.aspect && e.name == other.name && e.to == other.to &&
		trial.SameData(e.data, other.data) && slices.Equal(keysOf(e.data), keysOf(other.data))
}

func keysOf(data abi.Value) (keys []string) {
	for key := range data.Fields() {
		keys = append(keys, key)
	}
	return keys
}

func (e *effect) String() string {
	switch e.aspect {
	case ofState:
		return fmt.Sprintf("enters %s on tick %d", e.name, e.tick)
	case ofEmit:
		return fmt.Sprintf("emits %s %s on tick %d", e.name, showData(e.data), e.tick)
	case ofMessage:
		to := "its squad"
		if e.to != (abi.Address{}) {
			to = fmt.Sprintf("the %s %q", e.to.Kind, e.to.Name)
		}
		return fmt.Sprintf("sends %s %s %s on tick %d", to, e.name, showData(e.data), e.tick)
	}
	return fmt.Sprintf("%s on tick %d", e.name, e.tick)
}

// difference is where the plugin strays by more than the slack.
type difference struct {
	aspect aspects
	tick   int // on which it began
	// want and got are the effects that found no match, if any.
	want, got        *effect
	expected, actual string
	err              error
}

// judge is the state of the comparison.
type judge struct {
	// over means that the episode has ended, with a difference or with nothing more to learn.
	over  bool
	found *difference
	// moves and facings are the differences that have lasted until now.
	moves, facings *difference
	// changedAt is the last tick on which a side changed state. Each change has its own slack.
	changedAt int
	// swing is the widest turn of one tick, lately.
	swing   float64
	swungAt int
}

func (w *world) isParted() bool {
	isState := func(e effect) bool { return e.aspect == ofState }
	return w.moves != nil || slices.ContainsFunc(w.reference.effects, isState) || slices.ContainsFunc(w.plugin.effects, isState)
}

func (w *world) fail(d *difference) {
	if !w.over {
		w.over, w.found = true, d
	}
}

func (w *world) compareOrders() {
	want, got := &w.reference, &w.plugin
	if got.err != nil {
		w.over = w.over || got.isExcused()
		w.fail(&difference{aspect: ofFault, tick: w.tick, expected: "no fault", err: got.err})
	}
	if len(want.effects)+len(got.effects) > 0 {
		w.compareEffects()
	}
	switch {
	case want.isExcused() || got.isExcused() || w.movesAgree():
		w.moves = nil
	case w.moves == nil:
		w.moves = &difference{aspect: ofMove, tick: w.tick}
	case w.tick-max(w.moves.tick, w.changedAt) >= w.slack:
		w.moves.expected, w.moves.actual = want.showMove(), got.showMove()
		w.fail(w.moves)
	}
}

func (w *world) compareEffects() {
	want, got := &w.reference, &w.plugin
	want.effects = slices.DeleteFunc(want.effects, func(e effect) bool {
		i := slices.IndexFunc(got.effects, func(other effect) bool { return e.matches(&other) })
		if i >= 0 {
			got.effects = slices.Delete(got.effects, i, i+1)
		}
		return i >= 0
	})
	for _, aspect := range [...]aspects{ofState, ofMessage, ofEmit, ofOther} {
		a, b := want.unmatched(aspect), got.unmatched(aspect)
		first := a
		if a == nil || b != nil && b.tick < a.tick {
			first = b
		}
		if first == nil || w.tick-first.tick < w.slack {
			continue
		}
		// When to leave a calm state is that state's own choice.
		w.over = w.over || w.AlertOnly && trial.IsCalm(first.state)
		w.fail(&difference{aspect: aspect, tick: first.tick, want: a, got: b, expected: want.showEffect(a, aspect), actual: got.showEffect(b, aspect)})
	}
}

func (a *actor) unmatched(aspect aspects) *effect {
	if i := slices.IndexFunc(a.effects, func(e effect) bool { return e.aspect == aspect }); i >= 0 {
		return &a.effects[i]
	}
	return nil
}

// movesAgree reports whether both sides' moves would take the body the same way.
func (w *world) movesAgree() bool {
	want, got := &w.reference.move, &w.plugin.move
	if want.kind != standing && got.kind != standing {
		slack := slackMetres
		if want.kind == following {
			slack = max(slack, slackFollow*want.ArriveRadius)
		}
		if !got.Glide && !got.looksAside() && want.goal.DistanceSquared(got.goal) <= slackMetres*slackMetres &&
			math.Abs(want.ArriveRadius-got.ArriveRadius) <= slack && math.Abs(want.Speed-got.Speed) <= slackSpeed*want.Speed {
			return true
		}
	}
	return want.left(w.position) <= slackMetres && got.left(w.position) <= slackMetres
}

// compareFacings allows a turn to be as early or late as a state may be.
func (w *world) compareFacings(swing float64) {
	want, got := &w.reference, &w.plugin
	if swing >= w.swing || w.tick-w.swungAt > w.slack {
		w.swing, w.swungAt = swing, w.tick
	}
	if want.isExcused() || got.isExcused() {
		got.facing = want.facing
	}
	switch {
	case want.facing == got.facing || w.isParted() || !want.isTurnable() || !got.isTurnable(),
		math.Abs(geom.TurnBetween(want.facing, got.facing)) <= slackDegrees+float64(w.swing*float64(w.slack)):
		w.facings = nil
	case w.facings == nil:
		w.facings = &difference{aspect: ofFacing, tick: w.tick}
	case w.tick-w.facings.tick >= w.slack:
		w.facings.expected, w.facings.actual = want.showFacing(), got.showFacing()
		w.fail(w.facings)
	}
}
