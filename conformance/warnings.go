package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// The most that one NPC does without a warning.
const (
	mostChanges  = 10 // of state, in a second
	mostLines    = 5  // in a second
	mostPaths    = 10 // a second, over a whole scenario
	stuckSeconds = 5
)

// warn looks for what is allowed but seldom meant.
func (r *run) warn() {
	if r.scenario.Hectic {
		return
	}
	r.tried[checkStuck], r.tried[checkFlicker], r.tried[checkFlood] = 1, 1, 1
	r.note(checkFlicker, r.burst(host.EventState, mostChanges, "change"))
	r.note(checkFlood, r.burst(host.EventSay, mostLines, "line"))
	npcTicks := 0
	for _, track := range r.subjects() {
		npcTicks += len(track.Poses)
	}
	if rate := int(r.plain.Usage.Paths) * r.scenario.Rate() / npcTicks; rate > mostPaths {
		r.note(checkFlood, &trial.Difference{
			Expected: fmt.Sprintf("at most %d paths a second", mostPaths),
			Actual:   fmt.Sprintf("%d; use follow for a moving target, and wait after blocked", rate),
		})
	}
}

// burst finds more than so many events of a kind from one NPC within a second.
func (r *run) burst(kind host.EventKind, most int, noun string) *trial.Difference {
	recent := map[string][]host.Event{}
	for _, event := range r.plain.Events {
		if event.Kind != kind {
			continue
		}
		events := recent[event.NPC]
		events = append(events, event)
		for event.Tick-events[0].Tick >= r.scenario.Rate() {
			events = events[1:]
		}
		if recent[event.NPC] = events; len(events) > most {
			before := events[len(events)-2]
			return &trial.Difference{
				Tick: events[0].Tick, NPC: event.NPC, Expected: fmt.Sprintf("at most %s in a second", count(most, noun)),
				Actual: fmt.Sprintf("%d by tick %d, ending with %.80q and %.80q", len(events), event.Tick, before.State+before.Text, event.State+event.Text),
			}
		}
	}
	return nil
}

// noteStuck finds an NPC that ends with nothing to wake it, either after a move
// that failed or in a state that is not one of those it rests in when left alone.
func (r *run) noteStuck(resting []string) {
	for _, track := range r.subjects() {
		i := slices.IndexFunc(r.plain.Minds, func(m host.Mind) bool { return m.NPC.Name == track.Name })
		if i < 0 {
			continue
		}
		mind, state := &r.plain.Minds[i], track.Poses[len(track.Poses)-1].State
		ticking := r.manifest.States[r.manifest.StateIndex(state)].Handles.Has(abi.Tick)
		if ticking || mind.Moving || len(mind.Timers) > 0 || len(mind.Perceived) > 0 {
			continue
		}
		var last host.Event
		for _, event := range r.plain.Events {
			if event.NPC == track.Name && isMilestone(event) {
				last = event
			}
		}
		if r.plain.Ticks-last.Tick >= stuckSeconds*r.scenario.Rate() && (last.Kind == host.EventBlocked || !slices.Contains(resting, state)) {
			r.note(checkStuck, &trial.Difference{
				Tick: last.Tick, NPC: track.Name, Expected: "a move, a timer or a state in which it rests",
				Actual: fmt.Sprintf("it stays in %s for good, %s", state, mind.Doing),
			})
		}
	}
}

func reaches(r *trial.Recording, state string) bool {
	return slices.ContainsFunc(r.Events, func(e host.Event) bool {
		return e.Kind == host.EventState && e.State == state && e.NPC != scenario.Herald
	})
}

func (s *suite) warningResults(runs []*run) []Result {
	resting, unreached := []string{s.manifest.Initial}, []string(nil)
	for _, state := range s.manifest.States {
		in := func(r *run) bool { return r.plain != nil && reaches(r.plain, state.Name) }
		if slices.ContainsFunc(runs, func(r *run) bool { return r.scenario.IsQuiet() && in(r) }) {
			resting = append(resting, state.Name)
		} else if !slices.ContainsFunc(runs, in) {
			unreached = append(unreached, state.Name)
		}
	}
	for _, r := range runs {
		if r.tried[checkStuck] > 0 {
			r.noteStuck(resting)
		}
	}
	return []Result{
		s.statesResult(unreached, missed(runs, checkStates)),
		gather(runs, checkStuck, Warned, "it never stands with nothing to wait for"),
		gather(runs, checkFlicker, Warned, fmt.Sprintf("at most %d changes of state a second", mostChanges)),
		gather(runs, checkFlood, Warned, fmt.Sprintf("at most %d lines and %d paths a second", mostLines, mostPaths)),
	}
}

func (s *suite) statesResult(unreached []string, missed int) Result {
	states := len(s.manifest.States)
	result := Result{Name: checkStates, Status: Passed, Detail: fmt.Sprintf("%d of %d reached", states-len(unreached), states)}
	switch {
	case s.Scenario != "":
		result.Status, result.Detail = Skipped, "it takes every scenario"
	case len(unreached) > 0 && missed > 0:
		return incomplete(checkStates, missed)
	case len(unreached) > 0:
		result.Status = Warned
		result.Findings = []Finding{{
			Rule: ruleStates, Expected: "some scenario enters each state, so that it is checked",
			Actual: diag.Printable("none enters " + strings.Join(unreached, ", ")), Command: diag.Printable(s.Command),
		}}
	}
	return result
}
