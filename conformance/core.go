package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
)

func (s *suite) coreResults(runs []*run) []Result {
	restores, ran := total(runs, checkRestore), 0
	var reloaded []string
	for _, r := range runs {
		ran, reloaded = ran+r.ranTicks, append(reloaded, r.reloaded...)
	}
	slices.Sort(reloaded)
	restored := fmt.Sprintf("after each of the %s on which it ran", count(ran, "tick"))
	if ran == 0 {
		restored = "once in each scenario, since it is never called"
	} else if restores < ran {
		restored = fmt.Sprintf("after %d of the %d ticks on which it ran", restores, ran)
	}
	load := fmt.Sprintf("ABI %d, %s, %s", abi.Version, count(len(s.manifest.States), "state"), count(len(s.manifest.Params), "parameter"))
	return []Result{
		{Name: checkLoad, Status: Passed, Detail: load},
		gather(runs, checkFaults, Failed, count(len(runs), "scenario")+" run"),
		gather(runs, checkBudget, Failed, s.headroom(runs)),
		gather(runs, checkMemory, Failed, runs[len(runs)-1].growth.String()),
		gather(runs, checkRepeat, Failed, count(total(runs, checkRepeat), "scenario")+" run twice"),
		gather(runs, checkRestore, Failed, restored),
		gather(runs, checkReload, Failed, count(total(runs, checkReload), "reload")+" in "+count(len(slices.Compact(reloaded)), "state")),
		gather(runs, checkLeaks, Failed, count(total(runs, checkLeaks), "scenario")+" with an instance for each NPC"),
	}
}

func total(runs []*run, check string) (sum int) {
	for _, r := range runs {
		sum += r.tried[check]
	}
	return sum
}

// missed counts the scenarios in which another failure kept a check from running.
func missed(runs []*run, check string) (n int) {
	for _, r := range runs {
		if slices.Contains(r.missed, check) {
			n++
		}
	}
	return n
}

// incomplete is the result of a check that found nothing, but has not looked everywhere.
func incomplete(check string, missed int) Result {
	return Result{Name: check, Status: Skipped, Detail: "a failure above hides it in " + count(missed, "scenario")}
}

// gather makes one check's result from what each scenario found.
func gather(runs []*run, check string, ifFound Status, ifClear string) Result {
	result, found := Result{Name: check, Status: ifFound}, 0
	for _, r := range runs {
		if finding := r.found[check]; finding != nil {
			found++
			// Each fault has its own cause, where one difference stands for the rest.
			result.add(*finding, func(old Finding) bool { return check != checkFaults || old.Actual == finding.Actual })
		}
	}
	switch {
	case found > 0:
		result.Detail = fmt.Sprintf("in %d of %s", found, count(len(runs), "scenario"))
	case missed(runs, check) > 0:
		return incomplete(check, missed(runs, check))
	case total(runs, check) == 0:
		result.Status, result.Detail = Skipped, "it takes another scenario"
	default:
		result.Status, result.Detail = Passed, ifClear
	}
	return result
}

// add lists a finding under an earlier one that is alike, or else on its own.
func (r *Result) add(finding Finding, alike func(Finding) bool) {
	if i := slices.IndexFunc(r.Findings, alike); i >= 0 {
		r.Findings[i].Also = append(r.Findings[i].Also, finding.Scenario)
	} else {
		r.Findings = append(r.Findings, finding)
	}
}

// headroom says how much of each budget the plugin uses at worst.
func (s *suite) headroom(runs []*run) string {
	limits := s.Limits.WithDefaults()
	var call, load, queries float64
	called := false
	for _, r := range runs {
		if r.plain == nil {
			continue
		}
		usage := r.plain.Usage
		called = called || usage.Calls > 0
		queries, load = max(queries, float64(usage.PeakQueryWork)/float64(limits.QueryWork)), max(load, r.plain.Load/limits.TickShare)
		if usage.Budget > 0 {
			call = max(call, float64(usage.Peak)/float64(usage.Budget))
		}
	}
	if !called {
		return "it is never called"
	}
	if call == 0 {
		return fmt.Sprintf("at most %s of a call's queries; native code is not metered", percent(queries))
	}
	return fmt.Sprintf("at most %s of a call's work, %s of its queries, %s of a crowd's share", percent(call), percent(queries), percent(load))
}

func percent(fraction float64) string {
	if fraction > 0 && fraction < 0.001 {
		fraction = 0.001
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*fraction), ".0") + "%"
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
