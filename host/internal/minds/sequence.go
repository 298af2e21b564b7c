package minds

import "github.com/npchost/npchost/abi"

// Sequence returns how the sequence of the current state stands.
func (m *Mind) Sequence() abi.Sequence {
	if brain, ok := m.Brain.Brain.(abi.Sequencer); ok {
		return brain.Sequence(m.State)
	}
	return abi.Sequence{}
}

// WaitingAt returns the lines on which the sequence of the current state waits.
func (m *Mind) WaitingAt() []string {
	if brain, ok := m.Brain.Brain.(abi.Sequencer); ok && m.Entered {
		return brain.WaitingAt(m.State)
	}
	return nil
}

// awaits is true for a brain that cannot say.
func (m *Mind) awaits(kind abi.EventKind) bool {
	brain, ok := m.Brain.Brain.(abi.Sequencer)
	return !ok || kind == abi.Exit || brain.Sequence(m.State).Awaits.Has(kind)
}

// strandsSequence reports whether a sequence would wait for ever without an event. If enter is
// dropped, the sequence is that of an earlier stay in the state.
func (m *Mind) strandsSequence(event *abi.Event) bool {
	brain, ok := m.Brain.Brain.(abi.Sequencer)
	if !ok || brain.Sequence(m.State).Awaits == 0 {
		return false
	}
	event.State = m.State
	comesOnce := abi.Events(abi.Arrived, abi.Blocked, abi.Acted, abi.Timer)
	return event.Kind == abi.Enter || comesOnce.Has(event.Kind) && brain.EndsWait(event)
}
