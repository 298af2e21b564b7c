package wasm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/wasm/internal/meter"
)

// explain says why a call to an export failed. trap is nil if it returned, but
// had spent too much.
func (g *guest) explain(trap error, export string, spent int64) *diag.Error {
	var report string
	if trap != nil {
		report = trap.Error()
	}
	cause, trace, _ := strings.Cut(report, "\nwasm stack trace:")
	problem := &diag.Error{File: g.plugin.manifest.File, Traceback: g.plugin.code.traceback(trace)}
	problem.Function = cmp.Or(culprit(problem.Traceback), export)
	switch limits := g.plugin.limits; {
	case g.failure != nil:
		problem.Message = g.failure.Error()
	case spent > g.allowed && g.npc == nil:
		problem.Message = fmt.Sprintf("it used up its budget of %d fuel for starting; is there an endless loop?", limits.StartFuel)
	case spent > g.allowed:
		problem.Message = fmt.Sprintf("it used up its budget of %d fuel for one call, and the plugin's reserve; is there an endless loop?", limits.Fuel)
	case int32(g.depth.Get()) < 0 || cause == "stack overflow":
		problem.Message = fmt.Sprintf("calls are nested deeper than the limit of %d; is there an endless recursion?", limits.CallDepth)
	default:
		problem.Message = "trap: " + strings.TrimPrefix(cause, "wasm error: ")
	}
	if g.memory.refused {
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
			names = append(names, diag.Printable(demangle(meter.FunctionName(c.names, uint32(index)))))
		}
	}
	return names
}

// culprit returns the innermost function that is the author's own, or else the innermost.
func culprit(traceback []string) string {
	libraries := []string{
		"runtime.", "internal_", "syscall.", "os.", "fmt.", "gcWriteBarrier", "callRet", "wasm_", // Go
		"core::", "std::", "alloc::", "__rustc::", "dlmalloc::", "<", "rust_", "__rust", "npchost::", // Rust
		"~lib/", // AssemblyScript
		"npc_",  // C
	}
	sdkFolders := []string{"_sdk_go.", "_npc.", "sdk/assemblyscript/", "npchost/"}
	for _, name := range traceback {
		inLibrary := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		inSDK := func(part string) bool { return strings.Contains(name, part) }
		if !slices.ContainsFunc(libraries, inLibrary) && !slices.ContainsFunc(sdkFolders, inSDK) {
			return name
		}
	}
	if len(traceback) > 0 {
		return traceback[0]
	}
	return ""
}

// demangle turns a Rust symbol such as _ZN5guard4walk17h0123456789abcdefE into
// guard::walk. Any other name is returned as it is.
func demangle(symbol string) string {
	if path, ok := strings.CutPrefix(symbol, "_R"); ok {
		return cmp.Or(demangleV0(path), symbol)
	}
	rest, ok := strings.CutPrefix(symbol, "_ZN")
	var parts []string
	for ok && !strings.HasPrefix(rest, "E") {
		name := strings.TrimLeft(rest, "0123456789")
		length, err := strconv.Atoi(rest[:len(rest)-len(name)])
		if ok = err == nil && length <= len(name); ok {
			parts, rest = append(parts, name[:length]), name[length:]
		}
	}
	const hashLength = 17
	if !ok || len(parts) < 2 || len(parts[len(parts)-1]) != hashLength {
		return symbol
	}
	return strings.NewReplacer("_$LT$", "<", "$LT$", "<", "$GT$", ">", "$u20$", " ", "$RF$", "&", "$C$", ",",
		"_$u7b$", "{", "$u7b$", "{", "$u7d$", "}", "..", "::").Replace(strings.Join(parts[:len(parts)-1], "::"))
}

// demangleV0 joins the names in a symbol of Rust's newer form, up to the crate that
// ends it. That is not its exact path, but it says which function is meant.
func demangleV0(rest string) string {
	var parts []string
	for rest != "" {
		name := strings.TrimLeft(rest, "0123456789")
		length, err := strconv.Atoi(rest[:len(rest)-len(name)])
		switch name = strings.TrimPrefix(name, "_"); {
		case err == nil && length <= len(name):
			parts, rest = append(parts, cmp.Or(name[:length], "{closure}")), name[length:]
		case rest[0] == 'N': // and the letter of a namespace
			rest = rest[min(2, len(rest)):]
		case rest[0] == 's' || rest[0] == 'B': // a hash or a reference back
			_, rest, _ = strings.Cut(rest, "_")
		case rest[0] == 'C' && len(parts) > 0 && !strings.Contains(rest, "N"):
			rest = ""
		default:
			rest = rest[1:]
		}
	}
	return strings.Join(parts, "::")
}
