package conformance

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// loadCheck passes whenever scenarios could run. [Unloadable] gives its failure.
func loadCheck() *check {
	return &check{
		name: "load",
		rule: "A plugin loads, speaks this host's ABI version and describes itself.",
		summary: func(t *tally) Result {
			states, params := count(len(t.manifest.States), "state"), count(len(t.manifest.Params), "parameter")
			return Result{Status: Passed, Detail: fmt.Sprintf("ABI %d, %s, %s", abi.Version, states, params)}
		},
	}
}

// Unloadable returns the report of a file that could not be loaded, so that it can
// be listed among others. The file's path has forward slashes.
func Unloadable(file string, err error) *Report {
	check := loadCheck()
	load := Result{Name: check.name, Status: Failed, Detail: "it cannot be loaded"}
	for _, problem := range diag.Split(err) {
		finding := Finding{Rule: check.rule, Expected: "it loads", Actual: diag.Printable(problem.Error())}
		if placed, ok := errors.AsType[*diag.Error](problem); ok {
			for _, frame := range placed.Traceback {
				finding.Traceback = append(finding.Traceback, diag.Printable(frame))
			}
		}
		load.Findings = append(load.Findings, finding)
	}
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return &Report{Plugin: diag.Printable(name), File: diag.Printable(file), Checks: []Result{load}}
}
