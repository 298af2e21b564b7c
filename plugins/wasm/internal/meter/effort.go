package meter

// wazero's compiler cannot be interrupted, and some shapes of code take it far
// longer than their size suggests. So its work is estimated first. The weights
// come from timing modules made of one construct each; a step is roughly a
// nanosecond.
const (
	maxFunctionEffort = 400_000_000
	maxModuleEffort   = 2_500_000_000
)

// shape is what the cost of compiling and calling a function depends on.
type shape struct {
	instructions int64 // and the values that they pass on
	checks       int64 // instructions that can trap, and so have a side exit
	forks        int64 // conditional branches
	targets      int64 // blocks, and labels that are named
	calls        int64
	values       int64
	held         int64 // the most operands that are kept across a fork
	callsGuest   bool
}

func (f *function) fork() {
	f.forks++
	f.held = max(f.held, int64(len(f.operands)))
}

// addEffort refuses a function, or a module so far, that is too much work to compile.
func (f *function) addEffort() {
	variables := int64(len(f.locals)+f.mutableGlobals) + f.held
	edges := f.forks + f.targets/6
	merges := min(variables*edges, maxFunctionEffort) // each variable may need a value on each edge
	perCheck := 2000 + min(f.checks, 8000)            // in a large function the compiler cannot reuse its memory
	effort := 5000 + 10*int64(len(f.globals)+len(f.locals)) +
		100*f.instructions + perCheck*f.checks + 3000*edges + 100*f.calls*int64(f.mutableGlobals) +
		15*edges*edges + 150*merges + merges*merges/200
	f.effort += effort
	switch {
	case effort > maxFunctionEffort:
		panic(&Error{Cause: TooLarge, Message: "the function is too complex to compile promptly; split it, or build with optimisation"})
	case f.effort > maxModuleEffort:
		panic(&Error{Cause: TooLarge, Message: "the module is too complex to compile promptly; make it smaller, or build with optimisation"})
	}
}
