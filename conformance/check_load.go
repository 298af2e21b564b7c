package conformance

import (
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
	load := problemsResult(check.name, Failed, Finding{Rule: check.rule, Expected: "it loads"}, []error{err}, "")
	load.Status, load.Detail = Failed, "it cannot be loaded"
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return &Report{Plugin: diag.Printable(name), File: diag.Printable(file), Checks: []Result{load}}
}
