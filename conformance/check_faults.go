package conformance

import (
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/trial"
)

func faultsCheck() *check {
	return &check{name: "faults", rule: "A handler never faults.", summary: summariseFaults}
}

func summariseFaults(t *tally) Result {
	list, scenarios := faultList{rule: t.check.rule}, 0
	for _, r := range t.scenarioRuns() {
		if len(r.faults) > 0 {
			scenarios++
		}
		list.add(r, r.faults)
	}
	if scenarios == 0 {
		return Result{Status: Passed, Detail: count(len(t.runs), "scenario") + " run"}
	}
	return Result{Status: Failed, Detail: fmt.Sprintf("in %d of %s", scenarios, count(len(t.runs), "scenario")), Findings: list.findings}
}

func robustCheck() *check {
	return &check{
		name:    "robust",
		rule:    "A handler copes with whatever a signal or a message brings, from any sender. The suite made this one up, so a game may never send it.",
		summary: summariseRobustness,
	}
}

// summariseRobustness leaves out each place where something real goes wrong too.
func summariseRobustness(t *tally) Result {
	list, runs := faultList{rule: t.check.rule}, t.scenarioRuns()
	for _, r := range runs {
		list.ignored = append(list.ignored, r.faults...)
	}
	// The search's are shrunk, and so the plainest.
	searched := t.reached()
	if searched != nil {
		list.add(searched, searched.suspicions)
	}
	for _, r := range runs {
		if r != searched {
			list.add(r, r.suspicions)
		}
	}
	switch {
	case len(list.findings) > 0:
		return Result{Status: Warned, Detail: "made-up signals or messages break it in " + count(len(list.findings), "place"), Findings: list.findings}
	case len(list.ignored) > 0:
		return Result{Status: Passed, Detail: "made-up signals and messages break nothing more than real ones do"}
	case searched == nil:
		return Result{Status: Passed, Detail: "nothing made up in this scenario breaks it"}
	case len(searched.search.Names) == 0:
		return Result{Status: Passed, Detail: "it tells no signal, message or noise from another"}
	}
	return Result{Status: Passed, Detail: "it copes with any data and sender for " + some(quoted(searched.search.Names), 6)}
}

// mishap is a fault or the like, and the way to it if that is not the scenario's own.
type mishap struct {
	trial.Fault
	story string
	// others holds more messages from its place.
	others []string
}

func addMishaps(known []mishap, faults ...trial.Fault) []mishap {
	for _, fault := range faults {
		known = addNew(known, []mishap{{Fault: fault}})
	}
	return known
}

// addNew keeps the first mishap of each place.
func addNew(known, more []mishap) []mishap {
	for _, m := range more {
		if !hasPlace(known, m.Place) {
			known = append(known, m)
		}
	}
	return known
}

func hasPlace(mishaps []mishap, place string) bool {
	return slices.ContainsFunc(mishaps, func(m mishap) bool { return m.Place == place })
}

func (r *scenarioRun) findingOf(rule string, m *mishap) *Finding {
	d := m.Difference
	for _, other := range m.others {
		d.Traceback = append(slices.Clip(d.Traceback), "or with other data, "+other)
	}
	finding := r.finding(rule, &d)
	if m.story != "" {
		finding.About, finding.Params = diag.Printable(m.story), ""
	}
	return finding
}

// faultList has one finding for each place, since each has its own cause.
type faultList struct {
	rule     string
	ignored  []mishap
	places   []string
	findings []Finding
}

func (l *faultList) add(r *scenarioRun, mishaps []mishap) {
	for i := range mishaps {
		m := &mishaps[i]
		switch known := slices.Index(l.places, m.Place); {
		case hasPlace(l.ignored, m.Place):
		case known >= 0:
			l.findings[known].Also = append(l.findings[known].Also, r.scenario.Name)
		default:
			l.places, l.findings = append(l.places, m.Place), append(l.findings, *r.findingOf(l.rule, m))
		}
	}
}
