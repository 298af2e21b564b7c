package abi

// SequenceTimer is the name of the timer with which a sequence waits.
const SequenceTimer = "(run)"

// Sequencer is a [Brain] whose states may run straight-line code that waits.
type Sequencer interface {
	// Sequence returns how the sequence of a state stands. It is zero if there is none, or if it has ended.
	Sequence(state int) Sequence
	// EndsWait reports whether an event is the one that the sequence waits for.
	EndsWait(event *Event) bool
	// WaitingAt returns the line on which a state's sequence waits, and then those of its callers.
	WaitingAt(state int) []string
}

// Sequence is how a state's sequence stands.
type Sequence struct {
	// Awaits holds the events that may end its wait.
	Awaits EventSet
	// Name is the one that such an event must have, if it waits for one by name.
	Name string
	// Unstarted means that the state has one which has not begun.
	Unstarted bool
	// Outdated means that the memory came with one that does not fit this code.
	Outdated bool
}
