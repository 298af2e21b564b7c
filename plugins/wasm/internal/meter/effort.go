package meter

// wazero's compiler cannot be interrupted, and some shapes of code take it far
// longer than their size suggests. So its work is estimated first. The weights
// were fitted to cover the time that it takes on real modules and on each shape of
// BenchmarkCompileAtTheLimit. A step is roughly a nanosecond.

// DefaultEffort is the most steps that a module may take, unless a game says otherwise.
const DefaultEffort = 2_000_000_000

// functionShare is the part of a module's steps that one function may take, since the
// compiler's memory grows with its largest function.
const functionShare = 4

// shape is what the cost of compiling and calling a function depends on.
type shape struct {
	instructions int64 // and the values that they pass on
	operations   int64 // instructions that become machine code, and calls' arguments and results
	floats       int64 // operations on floats
	checks       int64 // instructions that can trap, and so have a side exit
	calls        int64
	blocks       int64
	forks        int64 // conditional branches
	targets      int64 // labels that are named
	values       int64
	held         int64 // the most operands that are kept across a branch
	globalsRead  int64 // each counted once
	callsGuest   bool
}

func (f *function) hold() { f.held = max(f.held, int64(len(f.operands))) }

func (f *function) fork() {
	f.forks++
	f.hold()
}

// variables counts what may need a new value wherever ways merge.
func (f *function) variables() int64 { return int64(len(f.locals)) + f.held + f.globalsRead }

// linearEffort is the work that is in proportion to the function's length.
func (f *function) linearEffort() int64 {
	const large = 1 << 16 // code of this size no longer fits the processor's caches
	size := f.operations + f.calls + 4*f.floats + 8*f.checks
	return 60_000 + 10*int64(len(f.globals)+len(f.locals)) + 30*f.instructions +
		500*f.operations + 750*f.floats + 1850*f.checks + 1000*f.calls + 300*f.blocks + 1800*f.forks + 750*f.targets +
		230*f.calls*int64(f.mutableGlobals) + 2000*size*min(size, large)/large
}

// graphEffort is the work of finding dominators, and of following variables from block to block.
func (f *function) graphEffort() int64 {
	nodes, variables := f.blocks+2*f.forks, f.variables()
	return 4*nodes*nodes + 12*f.forks*f.forks + 50*nodes*(variables+int64(f.mutableGlobals)) +
		40*f.readSteps + 120*variables*f.mergeSteps + variables*f.targets*(2*variables+f.targets/4)
}

// typeEffort is the work of making the code by which Go could call a type of function.
func typeEffort(s Signature) int64 { return 20_000 + 500*int64(len(s.Params)+len(s.Results)) }

// addEffort refuses a function, or a module so far, that is too much work to compile.
func (f *function) addEffort() {
	effort := f.linearEffort() + f.graphEffort()
	f.effort += effort
	switch {
	case effort > f.maxEffort/functionShare:
		panic(&Error{Cause: TooLarge, Message: "the function is too complex to compile promptly"})
	case f.effort > f.maxEffort:
		f.current = -1 // no one function is to blame
		panic(&Error{Cause: TooLarge, Message: "the module is too complex to compile promptly"})
	}
}
