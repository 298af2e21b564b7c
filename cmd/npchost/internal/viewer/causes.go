package viewer

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

const maxTransitions = 12

// transition is a change of state, as the inspector tells it.
type transition struct {
	Tick int `json:"tick"`
	change
	// After is the last event before the timer or the tick that caused it.
	After happening `json:"after,omitzero"`
}

func (r *role) transitions(tick int) (all []transition) {
	changes := r.changes.until(tick).last(maxTransitions + 1)
	for i, c := range changes {
		t := transition{Tick: c.Tick, change: c.Value}
		if i > 0 && isClock(t.Cause) {
			t.After = r.lastEventOf(changes[i-1], c.Tick)
		}
		all = append(all, t)
	}
	return all[max(len(all)-maxTransitions, 0):]
}

func isClock(cause string) bool { return cause == abi.Timer.String() || cause == abi.Tick.String() }

// lastEventOf returns the last that came in a state before a tick, or else the one that led to the state.
func (r *role) lastEventOf(entered dated[change], tick int) happening {
	last := r.happenings.latest(tick)
	if last.Tick < entered.Tick && entered.Value.Cause != "" && !isClock(entered.Value.Cause) {
		return entered.Value.happening
	}
	return last.Value
}

// unheeded is the latest thing that an NPC has sensed without a change of state.
type unheeded struct {
	Tick int `json:"tick"`
	happening
	// Outcome says what came of it, and Why what is known of the reason.
	Outcome string `json:"outcome"`
	Why     string `json:"why"`
}

func (r *run) unheededBy(inside *host.Mind, manifest *abi.Manifest) *unheeded {
	const lookBack = 50
	role := r.past.cast.role(inside.NPC.Name)
	entered := role.changes.latest(r.tick)
	state := manifest.StateIndex(entered.Value.State)
	kinds := map[string]abi.EventKind{"seen": abi.Seen, "heard": abi.Heard, "signal": abi.Signal}
	for _, h := range slices.Backward(role.happenings.until(r.tick).last(lookBack)) {
		isBeforeState := h.Tick < entered.Tick || h.Tick == entered.Tick && entered.Value.Cause != ""
		if isBeforeState || state < 0 || role.failures.latest(r.tick).Tick >= h.Tick {
			break
		}
		kind, isSensed := kinds[h.Value.Cause]
		if !isSensed {
			continue
		}
		u := &unheeded{Tick: h.Tick, happening: h.Value, Outcome: "did nothing"}
		switch {
		case !manifest.States[state].Handles.Has(kind):
			u.Why = "the state " + entered.Value.State + " has no handler for " + kind.String()
		case kind != abi.Signal && inside.Params.Get("hostile").Equal(abi.Bool(false)):
			u.Why = "its parameter hostile is false"
		default:
			u.Outcome, u.Why = "stayed in "+entered.Value.State, "no handler chose another state"
		}
		return u
	}
	return nil
}
