package diag

import (
	"cmp"
	"errors"
)

// FaultKind says why a call to a plugin failed, as traces spell it. Later releases may add kinds.
type FaultKind string

// The kinds of fault.
const (
	FaultError   FaultKind = "error"   // the plugin's code raised an error, or panicked
	FaultTrap    FaultKind = "trap"    // a WASM instruction trapped
	FaultBudget  FaultKind = "budget"  // the call passed its budget for code, queries or commands
	FaultMemory  FaultKind = "memory"  // the call passed a limit on bytes
	FaultCommand FaultKind = "command" // the host refused a query or a command
	FaultState   FaultKind = "state"   // the handler named no state, or states sent the event round in a circle
	FaultBurst   FaultKind = "burst"   // so many calls failed that the whole plugin rests
)

// Faultf returns an [Error] of a kind, which has no place yet.
func Faultf(kind FaultKind, format string, args ...any) *Error {
	fault := Errorf("", 0, format, args...)
	fault.Kind = kind
	return fault
}

// KindOf returns the kind of a fault. An error that gives none is a [FaultError].
func KindOf(err error) FaultKind {
	if known, ok := errors.AsType[*Error](err); ok {
		return cmp.Or(known.Kind, FaultError)
	}
	return FaultError
}
