package spy

import "github.com/npchost/npchost/abi"

// Wrapped is embedded by a brain that wraps another, so that a world still sees that one's sequences.
type Wrapped struct{ abi.Brain }

var _ abi.Sequencer = Wrapped{}

// Sequence implements [abi.Sequencer].
func (w Wrapped) Sequence(state int) abi.Sequence {
	if brain, ok := w.Brain.(abi.Sequencer); ok {
		return brain.Sequence(state)
	}
	return abi.Sequence{}
}

// EndsWait implements [abi.Sequencer].
func (w Wrapped) EndsWait(event *abi.Event) bool {
	brain, ok := w.Brain.(abi.Sequencer)
	return ok && brain.EndsWait(event)
}

// WaitingAt implements [abi.Sequencer].
func (w Wrapped) WaitingAt(state int) []string {
	if brain, ok := w.Brain.(abi.Sequencer); ok {
		return brain.WaitingAt(state)
	}
	return nil
}
