package conformance

import (
	"fmt"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/scenario"
)

func parametersCheck() *check {
	return &check{
		name:    "parameters",
		rule:    "A guard takes each parameter of the reference guard, over its whole range.",
		needs:   needs{suite: hasProfile(abi.ProfileGuard)},
		summary: checkParameters,
	}
}

// checkParameters checks that a guard takes what the reference does. Its defaults
// are its own affair.
func checkParameters(t *tally) Result {
	reference := t.reference.Manifest().Params
	result := Result{Status: Passed, Detail: "all " + count(len(reference), "parameter") + " of the guard"}
	var otherDefaults []string
	for _, want := range reference {
		got, declared := scenario.Find(t.manifest, want.Name)
		problem := fmt.Sprintf("it has no parameter %q", want.Name)
		if declared {
			problem = refusal(want, got)
		}
		if problem != "" {
			result.Status = Failed
			result.Findings = append(result.Findings, Finding{
				Rule: t.check.rule, Expected: describeParam(want), Actual: diag.Printable(problem), Command: diag.Printable(t.Command),
			})
		} else if !got.Default.Equal(want.Default) {
			otherDefaults = append(otherDefaults, want.Name)
		}
	}
	switch {
	case result.Status == Failed:
		result.Detail = fmt.Sprintf("%d of the guard's %d are missing or wrong", len(result.Findings), len(reference))
	case len(otherDefaults) > 0:
		result.Detail += ", with other defaults for " + strings.Join(otherDefaults, ", ")
	}
	return result
}

// refusal returns why got does not take all that want does, or "".
func refusal(want, got abi.Param) string {
	if got.Required {
		return fmt.Sprintf("parameter %q is required", got.Name)
	}
	if want.Type == abi.PathParam && got.Type != want.Type {
		return fmt.Sprintf("parameter %q has the type %s", got.Name, got.Type)
	}
	for _, value := range []abi.Value{want.Default, want.Min, want.Max} {
		if err := scenario.Accepts(got, value); err != nil {
			return err.Error()
		}
	}
	return ""
}

func describeParam(param abi.Param) string {
	text := fmt.Sprintf("the optional %s %q", param.Type, param.Name)
	if !param.Min.IsNil() {
		text += fmt.Sprintf(", from %s to %s", param.Min, param.Max)
	}
	return text
}
