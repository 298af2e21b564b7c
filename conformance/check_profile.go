package conformance

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/guard"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// The checks in this file judge the comparisons that every scenario makes.

// profileAlert is what the reference guard does from notice on, whatever the calm state.
const profileAlert = "alert"

const ruleAlerted = "A sighting, a noise or a squad's report leads to notice, and nothing else does."

func hasProfile(profile string) func(*suite) bool {
	return func(s *suite) bool { return s.Profile == profile }
}

func guardCheck() *check {
	return &check{
		name:    abi.ProfileGuard,
		needs:   needs{suite: hasProfile(abi.ProfileGuard)},
		summary: (*tally).profileResult,
	}
}

func alertCheck() *check {
	return &check{name: profileAlert, needs: needs{suite: hasProfile(profileAlert)}, summary: summariseAlerts}
}

func againstCheck() *check {
	return &check{
		name:    comparisonAgainst,
		needs:   needs{suite: func(s *suite) bool { return s.Against != nil }},
		summary: func(t *tally) Result { return comparisonResult(t.againstComparison(t.scenarioRuns())) },
	}
}

func comparisonResult(c Comparison) Result {
	result := Result{Status: Passed, Detail: c.summary()}
	if c.Verdict == "" {
		result.Status = Skipped
	}
	for _, outcome := range c.Scenarios {
		if outcome.Verdict == Differs {
			result.Status = Failed
			result.add(*outcome.Difference, sameRule)
		}
	}
	return result
}

// summariseAlerts warns of scenarios in which there was no alert to compare, and
// fails a plugin that never has one.
func summariseAlerts(t *tally) Result {
	result := t.profileResult()
	result.Detail = "from notice on: " + result.Detail
	alerted := t.Scenario != ""
	for _, r := range t.runs {
		alerted = alerted || r.withReference.outcome != nil && r.reaches(guard.Notice)
		if finding := r.withReference.unalerted; finding != nil {
			result.add(*finding, sameRule)
		}
	}
	switch {
	case len(result.Findings) == 0 || result.Status == Failed:
	case alerted:
		result.Status = Warned
	default:
		result.Status, result.Detail = Failed, "it never enters notice when the reference guard does"
	}
	return result
}

// guardRule returns the rule of docs/guard.md that a difference breaks.
func guardRule(d *trial.Difference) string {
	switch d.Aspect {
	case trial.Emit:
		return "In chase it emits caught once for each approach within catch_distance, with the target's name, and emits nothing else."
	case trial.Message:
		return "It sends its squad the last known position on entering chase and on losing its target, and sends nothing else."
	case trial.Position:
		return inState(d.From,
			"In patrol it walks its path's points in order at speed, with its pauses, or else holds its home.",
			"In notice it stands still.",
			"In chase it follows its target at chase_speed, and without sight runs to the last known position.",
			"In give_up it walks to the last known position at speed, and looks around there.")
	}
	if d.From == "" {
		return "It starts in its calm state, which for a guard is patrol."
	}
	return inState(d.From, ruleAlerted,
		"It leaves notice after exactly notice_time: for chase if it saw anyone, else for give_up.",
		"It leaves chase for give_up exactly give_up_time after losing sight or entering chase, and a sighting cancels the count.",
		"It leaves give_up for chase on a sighting, or for its calm state after one full turn over look_time.")
}

func inState(state, calm, notice, chase, giveUp string) string {
	switch state {
	case guard.Notice:
		return notice
	case guard.Chase:
		return chase
	case guard.GiveUp:
		return giveUp
	}
	return calm
}
