package conformance

import (
	"context"
	"fmt"
	"slices"

	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// allChecks lists the checks in the order in which they run and are reported.
func allChecks() []*check {
	return []*check{
		loadCheck(), faultsCheck(), robustCheck(), budgetCheck(), memoryCheck(),
		repeatCheck(), restoreCheck(), reloadCheck(), travelCheck(), leaksCheck(),
		parametersCheck(), guardCheck(), alertCheck(), againstCheck(), upgradeCheck(),
		statesCheck(), stuckCheck(), flickerCheck(), floodCheck(), coverageCheck(),
	}
}

// check is all that makes one line of a report.
type check struct {
	name string
	// rule is what a finding says is broken. A check of several rules leaves it empty.
	rule  string
	needs needs
	// run, if not nil, looks at one scenario. Its error is the context's or the suite's own.
	run func(context.Context, *checkRun) error
	// summary gives the result from all scenarios. It need not fill in the name.
	summary func(*tally) Result
}

// needs says when a check runs. The zero value is always.
type needs struct {
	// suite, if not nil, says whether the check is in the report at all.
	suite func(*suite) bool
	// scenario, if not nil, chooses the scenarios that it looks at.
	scenario func(*scenario.Scenario) bool
	// health is the least that it can work with. In a scenario that went worse, it
	// would only repeat an earlier check's finding.
	health health
}

func isSoak(sc *scenario.Scenario) bool    { return sc.Kind == scenario.Soak }
func isNotSoak(sc *scenario.Scenario) bool { return !isSoak(sc) }
func isCalm(sc *scenario.Scenario) bool    { return !sc.Hectic }

// checkRun is one check in one scenario.
type checkRun struct {
	*scenarioRun
	check *check
	// tries counts what it tried, such as restores.
	tries int
	// hidden means that another failure kept it from looking at the whole scenario.
	hidden bool
	found  *Finding
}

// perform runs the check, if its needs are met.
func (c *checkRun) perform(ctx context.Context) error {
	needs := c.check.needs
	if needs.scenario != nil && !needs.scenario(c.scenario) {
		return nil
	}
	c.hidden = c.health < needs.health
	if c.hidden || c.check.run == nil {
		return nil
	}
	return c.check.run(ctx, c)
}

// note keeps the first difference, if there is one.
func (c *checkRun) note(d *trial.Difference) {
	if d != nil && c.found == nil {
		c.found = c.finding(c.check.rule, d)
	}
}

// rerun records another run. What the world refuses is a finding, and gives nil.
func (c *checkRun) rerun(ctx context.Context, config host.Config, plan trial.Plan) (*trial.Recording, error) {
	recording, refusal, err := record(ctx, config, plan)
	c.note(refusal)
	return recording, err
}

// tally is one check in all scenarios.
type tally struct {
	*suite
	check *check
	runs  []*checkRun
}

func (t *tally) scenarioRuns() (runs []*scenarioRun) {
	for _, c := range t.runs {
		runs = append(runs, c.scenarioRun)
	}
	return runs
}

func (t *tally) tries() (sum int) {
	for _, c := range t.runs {
		sum += c.tries
	}
	return sum
}

func (t *tally) hidden() (scenarios int) {
	for _, c := range t.runs {
		if c.hidden {
			scenarios++
		}
	}
	return scenarios
}

// incomplete is the result of a check that found nothing, but has not looked everywhere.
func (t *tally) incomplete() Result {
	return Result{Status: Skipped, Detail: "a failure above hides it in " + count(t.hidden(), "scenario")}
}

// result lets the first finding stand for the rest.
func (t *tally) result(ifFound Status, ifClear string) Result {
	result, found := Result{Status: ifFound}, 0
	for _, c := range t.runs {
		if c.found != nil {
			found++
			result.add(*c.found, sameRule)
		}
	}
	switch {
	case found > 0:
		result.Detail = fmt.Sprintf("in %d of %s", found, count(len(t.runs), "scenario"))
	case t.hidden() > 0:
		return t.incomplete()
	case t.tries() == 0:
		result.Status, result.Detail = Skipped, "it takes another scenario"
	default:
		result.Status, result.Detail = Passed, ifClear
	}
	return result
}

func sameRule(a, b Finding) bool { return a.Rule == b.Rule }

// add lists a finding under an earlier one that is alike, or else on its own.
func (r *Result) add(finding Finding, alike func(a, b Finding) bool) {
	if i := slices.IndexFunc(r.Findings, func(old Finding) bool { return alike(old, finding) }); i >= 0 {
		r.Findings[i].Also = append(r.Findings[i].Also, finding.Scenario)
	} else {
		r.Findings = append(r.Findings, finding)
	}
}
