package conformance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

func statesCheck() *check {
	return &check{name: "states", rule: "Each state can be reached.", needs: needs{health: sound}, summary: checkStates}
}

// checkStates warns only of a state that is out of any game's reach. The others may wait for something that the suite cannot guess.
func checkStates(t *tally) Result {
	var unreached, unnamed []string
	for i, entered := range t.covered().Entered {
		name := t.manifest.States[i].Name
		if entered || name == t.manifest.Initial {
			continue
		}
		unreached = append(unreached, name)
		if t.isNamedOnce(name) {
			unnamed = append(unnamed, name)
		}
	}
	states := len(t.manifest.States)
	result := Result{Status: Passed, Detail: fmt.Sprintf("%d of %d reached", states-len(unreached), states)}
	switch {
	case t.Scenario != "":
		result.Status, result.Detail = Skipped, "it takes every scenario"
	case len(unreached) > 0 && t.hidden() > 0:
		return t.incomplete()
	case len(unnamed) > 0:
		result.Status = Warned
		result.Findings = []Finding{{
			Rule: t.check.rule, Expected: "some handler returns each state's name", Command: diag.Printable(t.Command),
			Actual: diag.Printable("of the scenarios none enters " + strings.Join(unnamed, ", ") + ", and nothing in the script names it but its declaration"),
		}}
	case len(unreached) > 0:
		result.Notes = []string{diag.Printable("of the scenarios none enters " + strings.Join(unreached, ", "))}
	}
	return result
}

// isNamedOnce is false for compiled code, and for a name that a script may put together.
func (s *suite) isNamedOnce(state string) bool {
	const shortestPart = 3
	uses := 0
	for _, word := range s.survey.Words {
		if word == state || len(word) >= shortestPart && strings.HasPrefix(state, word) && s.manifest.StateIndex(word) < 0 {
			uses++
		}
	}
	return uses == 1 && len(s.survey.Blocks) > 0 && slices.Contains(s.survey.Words, state)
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
			resting, covered := restingStates(t), t.covered()
			for _, c := range t.runs {
				if c.tries > 0 {
					c.noteStuck(resting, covered)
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

// outside holds the events that come whether or not an NPC has asked for them.
var outside = abi.Events(abi.Seen, abi.Lost, abi.Near, abi.Far, abi.Heard, abi.Signal, abi.Message, abi.Changed)

// isAnEnd reports whether a state seems meant to be the last, as a spent bomb's is. It tells the game
// so, or it does something on entry and has no handler for an event that it forgot to ask for.
func isAnEnd(onEntry spy.Verbs, handles abi.EventSet) bool {
	asked := abi.Events(abi.Arrived, abi.Blocked, abi.Timer, abi.Acted)
	return onEntry.Has(spy.Emit) || (onEntry != 0 || handles.Has(abi.Enter)) && handles&asked == 0
}

// goesOnFromArrival is false for a state whose arrived only settles the NPC, which then loses little by a failed move.
func goesOnFromArrival(covered *spy.Coverage, state int, handles abi.EventSet) bool {
	did, hasRun := covered.Did[state][abi.Arrived], covered.Handled[state].Has(abi.Arrived)
	return handles.Has(abi.Arrived) && !hasRun || covered.Left[state].Has(abi.Arrived) || did.Has(spy.Move) || did.Has(spy.SetTimer) || did.Has(spy.StartAction)
}

// noteStuck finds an NPC that ends with nothing to wake it, either after a move that failed or in
// a state that it does not rest in when left alone.
func (c *checkRun) noteStuck(resting []string, covered *spy.Coverage) {
	for _, track := range c.subjects() {
		i := slices.IndexFunc(c.plain.Minds, func(m host.Mind) bool { return m.NPC.Name == track.Name })
		if i < 0 {
			continue
		}
		mind, state := &c.plain.Minds[i], track.Poses[len(track.Poses)-1].State
		index := c.manifest.StateIndex(state)
		handles := c.manifest.States[index].Handles
		hasSequence := c.manifest.States[index].Awaits != 0 // which either waits for something, or has ended as it meant to
		if hasSequence || handles.Has(abi.Tick) || mind.Moving || mind.Action != nil || len(mind.Timers) > 0 || len(mind.Perceived) > 0 {
			continue
		}
		var last host.Event
		wasTold := false // to enter its state, as when the game says that it has died
		for _, event := range c.plain.Events {
			if event.NPC == track.Name && isMilestone(event) {
				last = event
			}
			if event.NPC == track.Name && event.Kind == host.EventState {
				wasTold = wasTold || event.Cause == abi.Signal.String() || event.Cause == abi.Message.String()
			}
		}
		hasWayOut := covered.Left[index]&outside != 0 || handles.Has(abi.Changed) && len(mind.FactWatches) > 0
		missesBlocked := last.Kind == host.EventBlocked && !handles.Has(abi.Blocked) && (goesOnFromArrival(covered, index, handles) || handles&outside == 0)
		isStranded := !slices.Contains(resting, state) && !hasWayOut && !wasTold && !isAnEnd(covered.Did[index][abi.Enter], handles)
		if c.plain.Ticks-last.Tick >= stuckSeconds*c.scenario.Rate() && (missesBlocked || isStranded) {
			c.note(&trial.Difference{
				Tick: last.Tick, NPC: track.Name, Expected: "a move, a timer or a state in which it rests",
				Actual: fmt.Sprintf("it stays in %s for good, %s", state, mind.Doing),
			})
		}
	}
}
