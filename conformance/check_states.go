package conformance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

func statesCheck() *check {
	return &check{name: "states", rule: "Each state can be reached.", needs: needs{health: sound}, summary: checkStates}
}

func checkStates(t *tally) Result {
	var unreached []string
	for _, state := range t.manifest.States {
		if !slices.ContainsFunc(t.runs, func(c *checkRun) bool { return c.reaches(state.Name) }) {
			unreached = append(unreached, state.Name)
		}
	}
	states := len(t.manifest.States)
	result := Result{Status: Passed, Detail: fmt.Sprintf("%d of %d reached", states-len(unreached), states)}
	switch {
	case t.Scenario != "":
		result.Status, result.Detail = Skipped, "it takes every scenario"
	case len(unreached) > 0 && t.hidden() > 0:
		return t.incomplete()
	case len(unreached) > 0:
		result.Status = Warned
		result.Findings = []Finding{{
			Rule: t.check.rule, Expected: "some scenario enters each state, so that it is checked",
			Actual: diag.Printable("none enters " + strings.Join(unreached, ", ")), Command: diag.Printable(t.Command),
		}}
	}
	return result
}

// stuckSeconds is how long an NPC may have nothing to wait for without a warning.
const stuckSeconds = 5

// stuckCheck looks only once all scenarios have shown which states an NPC rests in.
func stuckCheck() *check {
	return &check{
		name:  "stuck",
		rule:  "An NPC that has stopped has something to wait for. Handle arrived and blocked, or set a timer.",
		needs: needs{scenario: isCalm, health: sound},
		run: func(_ context.Context, c *checkRun) error {
			c.tries++
			return nil
		},
		summary: func(t *tally) Result {
			resting := restingStates(t)
			for _, c := range t.runs {
				if c.tries > 0 {
					c.noteStuck(resting)
				}
			}
			return t.result(Warned, "it never stands with nothing to wait for")
		},
	}
}

// restingStates returns those that an NPC takes when it is left alone.
func restingStates(t *tally) []string {
	resting := []string{t.manifest.Initial}
	for _, state := range t.manifest.States {
		if slices.ContainsFunc(t.runs, func(c *checkRun) bool { return c.scenario.IsQuiet() && c.reaches(state.Name) }) {
			resting = append(resting, state.Name)
		}
	}
	return resting
}

// noteStuck finds an NPC that ends with nothing to wake it, either after a move
// that failed or in a state that is not one of those it rests in when left alone.
func (c *checkRun) noteStuck(resting []string) {
	for _, track := range c.subjects() {
		i := slices.IndexFunc(c.plain.Minds, func(m host.Mind) bool { return m.NPC.Name == track.Name })
		if i < 0 {
			continue
		}
		mind, state := &c.plain.Minds[i], track.Poses[len(track.Poses)-1].State
		ticking := c.manifest.States[c.manifest.StateIndex(state)].Handles.Has(abi.Tick)
		if ticking || mind.Moving || len(mind.Timers) > 0 || len(mind.Perceived) > 0 {
			continue
		}
		var last host.Event
		for _, event := range c.plain.Events {
			if event.NPC == track.Name && isMilestone(event) {
				last = event
			}
		}
		if c.plain.Ticks-last.Tick >= stuckSeconds*c.scenario.Rate() && (last.Kind == host.EventBlocked || !slices.Contains(resting, state)) {
			c.note(&trial.Difference{
				Tick: last.Tick, NPC: track.Name, Expected: "a move, a timer or a state in which it rests",
				Actual: fmt.Sprintf("it stays in %s for good, %s", state, mind.Doing),
			})
		}
	}
}
