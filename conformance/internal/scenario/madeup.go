package scenario

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// isMadeUp reports whether a cue sends a signal that the host never would, or has the herald send a message.
func isMadeUp(cue host.Cue) bool {
	signal, isSignal := cue.Input.(host.Signal)
	return isSignal && signal.Name != abi.SignalInteract
}

// WithoutMadeUp returns the scenario with only what any game can cause, and whether that is less.
func (s *Scenario) WithoutMadeUp() (*Scenario, bool) {
	if s.Kind == Scene || !slices.ContainsFunc(s.World.Cues, isMadeUp) {
		return s, false
	}
	bare := *s
	bare.World.Cues = slices.DeleteFunc(slices.Clone(s.World.Cues), isMadeUp)
	return &bare, true
}
