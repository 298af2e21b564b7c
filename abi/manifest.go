package abi

import (
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi/diag"
)

// The conformance profiles that a plugin can claim.
const (
	// ProfileGuard is all that the reference guard does.
	ProfileGuard = "guard"
	// ProfileNone is for a plugin that has a guard's states and differs on purpose.
	ProfileNone = "none"
)

const maxLines = 64 // fallback lines of one state

// Manifest is how a plugin describes itself.
type Manifest struct {
	// ABI is the [Version] that the plugin was written for.
	ABI int
	// Name is the behaviour's name, and File its entry file as messages show it.
	Name, File string
	// Digest changes whenever the plugin's code does.
	Digest string
	// Lineage names the behaviours whose code it runs: its own, as [Source.Identity] gives
	// it, and then those that it builds on. An NPC's memory passes from one plugin to
	// another only if their lineages share a name, or if either has none.
	Lineage []string
	// Help says in a line what the behaviour does.
	Help string
	// Profile is the conformance profile that it claims, or "".
	Profile string
	// MemoryVersion is the author's number for the shape of its memory. Reloaded
	// carries the old one, so that a plugin can migrate.
	MemoryVersion int
	// OpensDoors is the default for an NPC that is given this behaviour.
	OpensDoors bool
	// Initial names the state that an NPC starts in.
	Initial string
	States  []State
	Params  []Param
	// Latest may hold Heard and Message. Of a tick's noises with one name, an NPC then handles
	// only the last. So too of one plugin's messages that differ only in sender and numbers.
	Latest EventSet
}

// State describes one state of a behaviour.
type State struct {
	Name string
	// Handles holds the events that the plugin is called for in this state.
	Handles EventSet
	// Awaits holds those of them that only a sequence may want. Exit aside, a [Sequencer] is
	// called for one only while it says that it awaits it.
	Awaits EventSet
	// Lines are what the NPC may say on entering it when no model gives a line.
	Lines []string
}

// StateIndex returns the place of a state in States, or -1.
func (m *Manifest) StateIndex(name string) int {
	for i := range m.States {
		if m.States[i].Name == name {
			return i
		}
	}
	return -1
}

// UnknownState returns the error for a state that the manifest lacks.
func (m *Manifest) UnknownState(name string) error {
	names := make([]string, len(m.States))
	for i, state := range m.States {
		names[i] = state.Name
	}
	return fmt.Errorf("unknown state %.128q%s", name, diag.DidYouMean(name, names))
}

// Validate returns everything that is wrong with the manifest.
func (m *Manifest) Validate() error {
	switch {
	case m.ABI != Version:
		return fmt.Errorf("the plugin needs ABI version %d, and this host speaks version %d", m.ABI, Version)
	case len(m.States) == 0:
		return errors.New("the plugin has no states")
	case len(m.States) > MaxStates:
		return fmt.Errorf("%d states are more than the limit of %d", len(m.States), MaxStates)
	case len(m.Params) > MaxParams:
		return fmt.Errorf("%d parameters are more than the limit of %d", len(m.Params), MaxParams)
	}
	problems := []error{about("behaviour", CheckName(m.Name)), about("help", checkText(m.Help))}
	if m.Profile != "" && m.Profile != ProfileGuard && m.Profile != ProfileNone {
		problems = append(problems, fmt.Errorf("unknown profile %.128q; a plugin can claim %q or %q", m.Profile, ProfileGuard, ProfileNone))
	}
	if m.Latest&^Events(Heard, Message) != 0 {
		problems = append(problems, errors.New("latest: only heard and message can be replaced by later ones"))
	}
	if m.StateIndex(m.Initial) < 0 {
		problems = append(problems, about("initial", m.UnknownState(m.Initial)))
	}
	for i, state := range m.States {
		err := state.validate()
		if m.StateIndex(state.Name) != i {
			err = errDeclaredTwice
		}
		problems = append(problems, about(fmt.Sprintf("state %.128q", state.Name), err))
	}
	for i, param := range m.Params {
		err := param.validate()
		if m.paramIndex(param.Name) != i {
			err = errDeclaredTwice
		}
		if err != nil {
			problems = append(problems, &ParamError{Name: param.Name, Message: err.Error()})
		}
	}
	return errors.Join(problems...)
}

var errDeclaredTwice = errors.New("it is declared twice")

func (m *Manifest) paramIndex(name string) int {
	return slices.IndexFunc(m.Params, func(p Param) bool { return p.Name == name })
}

func (s State) validate() error {
	if s.Handles>>EventKindCount != 0 {
		return errors.New("it handles an event that this host does not have")
	}
	if len(s.Lines) > maxLines {
		return fmt.Errorf("%d lines are more than the limit of %d", len(s.Lines), maxLines)
	}
	for _, line := range s.Lines {
		if err := checkText(line); err != nil {
			return err
		}
	}
	return CheckName(s.Name)
}

func checkText(text string) error {
	if len(text) > MaxTextBytes {
		return fmt.Errorf("a text of %d bytes is longer than the limit of %d", len(text), MaxTextBytes)
	}
	return nil
}

func about(subject string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", subject, err)
}
