// Package meter validates a WebAssembly module and rewrites it so that it counts
// its own work.
//
// Validation is complete and comes first, so nothing in a valid module can name
// what the rewriter adds. Additions go at the end of each index space, which
// leaves the module's own indices as they were.
package meter

import (
	"fmt"
	"strings"
)

// The exports that a rewritten module gains. The globals start at zero.
const (
	// FuelGlobal is the i64 fuel that is left for work. Code traps soon after it is negative.
	FuelGlobal = reservedPrefix + "fuel"
	// PauseGlobal is the i64 level of fuel, at least zero, below which code next
	// leaves to Go, so that the collector can stop its goroutine.
	PauseGlobal = reservedPrefix + "pause"
	// UpkeepGlobal and UpkeepPauseGlobal are the same for code whose cost depends on the
	// history of the guest's heap, such as its allocator and its collector.
	UpkeepGlobal      = reservedPrefix + "upkeep"
	UpkeepPauseGlobal = reservedPrefix + "upkeep pause"
	// DepthGlobal is the i32 call depth that is left. Code traps when it is negative.
	DepthGlobal = reservedPrefix + "depth"
	// StartFunction stands in for the start section, if there was one.
	StartFunction = reservedPrefix + "start"

	reservedPrefix = "npchost:"
)

// PauseFuel is how much fuel code burns between pauses.
const PauseFuel = 200_000

// Module is a rewritten module, and what the original declared.
type Module struct {
	Binary  []byte
	Imports []Extern
	Exports []Extern
	// MemoryBytes is the size that its memory starts at.
	MemoryBytes int64
	// Functions counts the original's functions, imported ones included.
	Functions uint32
	// Names holds function names from the name section, or else from the exports.
	Names map[uint32]string
	// Variables names the exports that the module's own mutable globals have gained.
	Variables []string
	// Rewindable says that its memory and its Variables are all that its code can change.
	Rewindable bool
	// HasUpkeep says that some of its code is upkeep.
	HasUpkeep bool
	// IsGo says that Go's compiler made it, and kept its names.
	IsGo bool
}

// ExternKind says what is imported or exported.
type ExternKind byte

// The kinds of import and export.
const (
	Function ExternKind = iota
	Table
	Memory
	Global
)

func (k ExternKind) String() string { return [...]string{"function", "table", "memory", "global"}[k] }

// Extern is an import or an export.
type Extern struct {
	Module, Name string
	Kind         ExternKind
	Signature    Signature // of a function
}

// Signature is a function's type, as the binary format's value type codes.
type Signature struct{ Params, Results string }

func (s Signature) String() string {
	list := func(types string) string {
		names := make([]string, len(types))
		for i := range names {
			names[i] = typeName(types[i])
		}
		return "(" + strings.Join(names, ", ") + ")"
	}
	return list(s.Params) + " -> " + list(s.Results)
}

// Cause sorts the reasons for which a module is refused.
type Cause int

// The causes.
const (
	Invalid     Cause = iota // it breaks the rules of WebAssembly
	Unsupported              // it needs a feature that is not offered
	TooLarge                 // it passes a limit
)

// Error says why a module is refused.
type Error struct {
	Cause    Cause
	Function string // where, if in a function's code
	Message  string
}

func (e *Error) Error() string { return e.Message }

// The parser leaves by panicking with an *Error, which Rewrite returns.
func invalid(format string, args ...any) {
	panic(&Error{Cause: Invalid, Message: "invalid WebAssembly: " + fmt.Sprintf(format, args...)})
}

func unsupported(feature string) {
	message := fmt.Sprintf("the module uses the WebAssembly feature %q, which is not supported; build it without", feature)
	panic(&Error{Cause: Unsupported, Message: message})
}

func atMost(count, limit int64, what string) {
	if count > limit {
		panic(&Error{Cause: TooLarge, Message: fmt.Sprintf("%d %s are more than the limit of %d", count, what, limit)})
	}
}

// Rewrite validates a module and returns it metered. Its time and memory are in
// proportion to the module's length. It refuses one that would take more than
// maxEffort steps to compile. The error is an [*Error].
func Rewrite(binary []byte, maxEffort int64) (_ *Module, err error) {
	m := newModule(maxEffort)
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case *Error:
			if m.current >= 0 {
				problem.Function = FunctionName(m.names, uint32(m.current))
			}
			if problem.Cause == TooLarge {
				problem.Message += "; " + m.remedy()
			}
			err = problem
		default:
			panic(problem)
		}
	}()
	m.parse(binary)
	rewritten := m.assemble()
	return &Module{
		Binary:      rewritten,
		Imports:     m.imports,
		Exports:     m.exports,
		MemoryBytes: m.memoryPages * pageBytes,
		Functions:   uint32(len(m.functions)),
		Names:       m.names,
		Variables:   m.variables,
		Rewindable:  !m.changesReferences,
		HasUpkeep:   len(m.prices) > 0 || m.isGo || m.growsMemory,
		IsGo:        m.isGo,
	}, nil
}

func newModule(maxEffort int64) *module {
	m := &module{maxEffort: maxEffort, current: -1, names: map[uint32]string{}, declared: map[uint32]bool{}}
	m.typeOf, m.globalOf = map[string]int{}, map[uint32]int{}
	return m
}

// remedy says what an author can do about a limit that was passed while reading.
func (m *module) remedy() string {
	if m.current >= 0 {
		return "split the function, or build with optimisation"
	}
	return "use fewer libraries, or build with optimisation"
}

// FunctionName returns a function's name, or its number if it has none.
func FunctionName(names map[uint32]string, index uint32) string {
	if name := names[index]; name != "" {
		return name
	}
	return fmt.Sprintf("function %d", index)
}
