package wasm

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/wasm/internal/meter"
)

const useATimer = "time stands still during a call, so use a timer or a step that waits"

// placedByGuest matches a message that names its own line and function. Go's stack may no longer show that function.
var placedByGuest = regexp.MustCompile(`^([^:]+:\d+: )in (\S+): (.*)$`)

// explain says why a call to an export failed. trap is nil if it returned, but
// had spent too much.
func (g *guest) explain(trap error, export string) *diag.Error {
	var report string
	if trap != nil {
		report = trap.Error()
	}
	cause, trace, _ := strings.Cut(report, "\nwasm stack trace:")
	problem := &diag.Error{File: g.plugin.manifest.File, Traceback: g.plugin.code.traceback(trace)}
	problem.Function = cmp.Or(culprit(problem.Traceback), export)
	if own := slices.DeleteFunc(slices.Clone(problem.Traceback), isLibrary); len(own) > 0 {
		problem.Traceback = own
	}
	switch limits := g.plugin.limits; {
	case g.failure != nil:
		problem.Kind, problem.Message = diag.KindOf(g.failure), g.failure.Error()
		if place := placedByGuest.FindStringSubmatch(problem.Message); place != nil {
			problem.Function, problem.Message = place[2], place[1]+place[3]
		}
		if g.hasSlept && !g.plugin.code.isGo || strings.Contains(problem.Message, "can't sleep") { // as Rust says
			problem.Message += "; " + useATimer
		}
	case g.ranOut() && g.hasSlept:
		problem.Kind, problem.Message = diag.FaultBudget, "it used up its budget while it slept; "+useATimer
	case g.ranOut() && g.npc == nil:
		problem.Kind = diag.FaultBudget
		problem.Message = fmt.Sprintf("it used up its budget of %d fuel for starting; is there an endless loop?", limits.StartFuel)
	case g.ranOut():
		problem.Kind = diag.FaultBudget
		problem.Message = fmt.Sprintf("it used up its budget of %d fuel for one call, and the plugin's reserve; "+
			"look for an endless loop, spread the work over timers, or keep fewer objects alive for a collector to visit", limits.Fuel)
	case int32(g.depth.Get()) < 0 || cause == "stack overflow":
		problem.Kind = diag.FaultTrap
		problem.Message = fmt.Sprintf("calls are nested deeper than the limit of %d; is there an endless recursion?", limits.CallDepth)
	default:
		problem.Kind, problem.Message = diag.FaultTrap, "trap: "+strings.TrimPrefix(cause, "wasm error: ")
	}
	if g.memory.refused {
		problem.Kind = diag.FaultMemory
		problem.Message += fmt.Sprintf(" (after it was refused memory beyond the limit of %d bytes)", g.memory.limit)
	}
	return problem
}

// traceback names the guest's functions in wazero's trace, whose lines look like "\t.$12(i32) i32".
func (c *code) traceback(trace string) []string {
	var names []string
	for line := range strings.Lines(trace) {
		number, _, _ := strings.Cut(strings.TrimPrefix(line, "\t.$"), "(")
		if index, err := strconv.ParseUint(number, 10, 32); err == nil && uint32(index) < c.functions {
			names = append(names, readableName(meter.FunctionName(c.names, uint32(index))))
		}
	}
	return names
}

// readableName turns a symbol of Rust or C++ into a path such as guard::walk.
func readableName(symbol string) string {
	const kibibyte = 10
	return diag.Printable(demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.MaxLength(kibibyte)))
}

// culprit returns the innermost function that is the author's own, or else the innermost.
func culprit(traceback []string) string {
	for _, name := range traceback {
		if !isLibrary(name) {
			return name
		}
	}
	if len(traceback) > 0 {
		return traceback[0]
	}
	return ""
}

// isLibrary reports whether a function comes with a language or with its SDK.
func isLibrary(name string) bool {
	libraries := []string{
		"runtime.", "internal_", "syscall.", "os.", "fmt.", "gcWriteBarrier", "callRet", "wasm_", "time.", "strconv.", "strings.", "sync.", // Go
		"core::", "std::", "alloc::", "__rustc::", "dlmalloc::", "<", "rust_", "__rust", "npchost::", // Rust
		"~lib/",            // AssemblyScript
		"npc_", "npchost_", // C, and the exports
	}
	sdkFolders := []string{"_sdk_go.", "_npc.", "_npchost.", "sdk/assemblyscript/", "npchost/"}
	inLibrary := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	inSDK := func(part string) bool { return strings.Contains(name, part) }
	return slices.ContainsFunc(libraries, inLibrary) || slices.ContainsFunc(sdkFolders, inSDK)
}
