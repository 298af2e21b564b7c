package spy

import (
	"github.com/npchost/npchost/abi"
)

// Coverage is what of a plugin has run.
type Coverage struct {
	Blocks []bool
	// For each state: whether an NPC has entered it, the handlers that have run in it, and
	// those that have led out of it.
	Entered       []bool
	Handled, Left []abi.EventSet
	// Did holds what each handler of each state has done. A call that leads to a state counts for its enter too.
	Did [][abi.EventKindCount]Verbs

	manifest *abi.Manifest
}

// NewCoverage returns that of a plugin that has not run.
func NewCoverage(manifest *abi.Manifest, blocks int) *Coverage {
	states := len(manifest.States)
	return &Coverage{
		Blocks: make([]bool, blocks), Entered: make([]bool, states),
		Handled: make([]abi.EventSet, states), Left: make([]abi.EventSet, states),
		Did: make([][abi.EventKindCount]Verbs, states), manifest: manifest,
	}
}

func (c *Coverage) note(call *Call) {
	state, kind := call.Event.State, abi.Events(call.Event.Kind)
	c.Entered[state] = true
	c.Handled[state] |= kind
	var verbs Verbs
	for _, act := range call.Acts {
		verbs |= 1 << act.Verb
	}
	c.Did[state][call.Event.Kind] |= verbs
	if call.Result.Next == "" || call.Err != nil || call.Event.Kind == abi.Exit {
		return
	}
	if next := c.manifest.StateIndex(call.Result.Next); next >= 0 && next != state {
		c.Entered[next] = true
		c.Left[state] |= kind
		c.Did[next][abi.Enter] |= verbs
	}
}

// Add takes in what another run of the same plugin has covered.
func (c *Coverage) Add(other *Coverage) {
	for i, ran := range other.Blocks {
		c.Blocks[i] = c.Blocks[i] || ran
	}
	for i := range other.Entered {
		c.Entered[i] = c.Entered[i] || other.Entered[i]
		c.Handled[i] |= other.Handled[i]
		c.Left[i] |= other.Left[i]
		for kind, verbs := range other.Did[i] {
			c.Did[i][kind] |= verbs
		}
	}
}
