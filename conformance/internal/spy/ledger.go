package spy

import (
	"fmt"

	"github.com/npchost/npchost/abi"
)

// LongestChain is how many messages, noises or changes of facts may answer one another, each on the tick
// after the last, before that is taken to go on for ever.
const LongestChain = 500

// Cause is a handler, and the name of the signal, message, noise, timer or watch that it ran for.
type Cause struct {
	State int
	Kind  abi.EventKind
	Name  string
}

// Text describes it for a person.
func (c Cause) Text(manifest *abi.Manifest) string {
	text := fmt.Sprintf("the %s handler of the state %q", c.Kind, manifest.States[c.State].Name)
	if c.Name != "" {
		text += fmt.Sprintf(", for %q", c.Name)
	}
	return text
}

// Ledger finds what a plugin spends the most on, and how long its NPCs go on answering each other.
type Ledger struct {
	// Chain is the length of the longest chain of answers that grew in the last tick, and Answer its latest link.
	Chain  int
	Answer Cause

	causes         []Cause // in the order of their first calls
	places         map[Cause]int
	costs          []float64 // in budgets of one call
	unsettled      []share
	chains, before map[abi.EntityID]int // by sender, for this tick and the last; noises and facts have none
}

// share is a call's claim on the host's work in a tick, which the host gives only in total.
type share struct{ cause, weight int }

// mostCauses bounds the ledger of a plugin that makes up names.
const mostCauses = 4096

// Note takes in a call.
func (l *Ledger) Note(call *Call) {
	if l.places == nil {
		l.places, l.chains, l.before = map[Cause]int{}, map[abi.EntityID]int{}, map[abi.EntityID]int{}
	}
	cause := Cause{call.Event.State, call.Event.Kind, call.Event.Name}
	if cause.Kind == abi.Enter || cause.Kind == abi.Exit || cause.Kind == abi.Reloaded || len(l.causes) >= mostCauses {
		cause.Name = ""
	}
	place, known := l.places[cause]
	if !known {
		place = len(l.causes)
		l.places[cause], l.causes, l.costs = place, append(l.causes, cause), append(l.costs, 0)
	}
	if call.Result.Budget > 0 {
		l.costs[place] += float64(call.Result.Spent-call.Result.Upkeep) / float64(call.Result.Budget)
	}
	const searchWeight = 10
	weight := 1 + len(call.Acts)
	for _, act := range call.Acts {
		switch act.Verb {
		case Search:
			weight += searchWeight
		case Send:
			l.noteAnswer(call, cause, call.Self.ID)
		case Noise, SetFact:
			l.noteAnswer(call, cause, 0)
		}
	}
	l.unsettled = append(l.unsettled, share{place, weight})
}

func (l *Ledger) noteAnswer(call *Call, cause Cause, sender abi.EntityID) {
	if call.Err != nil || !abi.Events(abi.Message, abi.Heard, abi.Changed).Has(cause.Kind) {
		return
	}
	l.chains[sender] = max(l.chains[sender], l.before[call.Event.Entity.ID]+1)
	l.Answer = cause
}

// EndTick shares the host's work in a tick, in budgets of one call, among that tick's calls.
func (l *Ledger) EndTick(hostWork float64) {
	total := 0
	for _, s := range l.unsettled {
		total += s.weight
	}
	for _, s := range l.unsettled {
		l.costs[s.cause] += float64(hostWork*float64(s.weight)) / float64(total)
	}
	l.unsettled, l.Chain = l.unsettled[:0], 0
	if len(l.chains)+len(l.before) == 0 {
		return
	}
	for _, length := range l.chains {
		l.Chain = max(l.Chain, length)
	}
	l.chains, l.before = l.before, l.chains
	clear(l.chains)
}

// Dearest says what has cost the most, and what to do about it.
func (l *Ledger) Dearest(manifest *abi.Manifest) string {
	dearest, total := 0, 0.0
	for i, cost := range l.costs {
		total += cost
		if cost > l.costs[dearest] {
			dearest = i
		}
	}
	if total == 0 {
		return "no handler is to blame, so sense less"
	}
	advice := "handle fewer events, or do less for each"
	switch l.causes[dearest].Kind {
	case abi.Tick:
		advice = "use timers in place of tick"
	case abi.Timer:
		advice = "set longer timers, or do less for each"
	case abi.Message:
		advice = "send fewer, and see that an answer is not answered in turn"
	}
	return fmt.Sprintf("%s, costs the most (%.0f%%); %s", l.causes[dearest].Text(manifest), 100*l.costs[dearest]/total, advice)
}
