package host

// Phase is a part of a tick.
type Phase string

// The phases, in the order in which they begin.
const (
	PhaseInputs   Phase = "inputs"   // the game's inputs, cues and players' scripts
	PhaseSenses   Phase = "senses"   // sight, watches and touch
	PhaseMail     Phase = "mail"     // noises, messages and the order of events
	PhaseHandlers Phase = "handlers" // plugins' code, with its queries and commands
	PhasePaths    Phase = "paths"
	PhaseMoves    Phase = "moves"
	// PhaseNone begins when the tick is over.
	PhaseNone Phase = ""
)

type profiler func(phase Phase, behaviour string)

func (p profiler) begin(phase Phase) {
	if p != nil {
		p(phase, "")
	}
}

// Profile has each later Step call begin whenever it turns to another phase, or within
// [PhaseHandlers] to another behaviour. A game that reads its clock there learns where ticks
// go. Begin must not use the world, and nil ends the calls.
func (w *World) Profile(begin func(phase Phase, behaviour string)) {
	w.profiler, w.minds.OnBehaviour = begin, nil
	if begin != nil {
		w.minds.OnBehaviour = func(name string) { begin(PhaseHandlers, name) }
	}
}
