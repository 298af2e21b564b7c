package abi

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi/diag"
)

// Sizes that are part of the contract, so that a guest can set memory aside for them.
const (
	MaxNameBytes  = 128      // a state, timer, watch, tag, marker, entity or message name
	MaxTextBytes  = 1024     // a spoken line or a prompt; longer logs are cut
	MaxDataBytes  = 16 << 10 // one encoded payload or parameter
	MaxDataDepth  = 16       // lists and tables inside each other
	MaxResults    = 64       // the nearest entities that a query returns
	MaxPathPoints = 4096     // in one marker
	MaxStates     = 256
	MaxParams     = 256
)

// Limits is what the host allows any plugin, whatever its runtime. The game sets
// them, and a zero field takes its default. Each runtime has limits of its own.
type Limits struct {
	// Commands is how many commands one call may give.
	Commands int
	// QueryWork is how many path nodes, ray cells and entities one call may have
	// the host look at.
	QueryWork int
	// Timers and Watches are how many one NPC may have at once.
	Timers, Watches int
	// StateChanges is how often one NPC may change state for one event.
	StateChanges int
	// Inbox is how many messages and noises from one plugin an NPC takes in a tick.
	Inbox int
	// TickCalls and TickShare bound a plugin's work in one tick: TickCalls full
	// budgets of one call, plus the fraction TickShare of one for each of its NPCs.
	TickCalls, TickShare float64
	// BurstCalls is how many budgets a plugin can save up, beside six ticks of its NPCs' shares.
	// It is 48 by default, or six times a TickCalls that is given.
	BurstCalls float64
	// PathNodes is how many nodes of path search a plugin gets in a tick.
	PathNodes int
	// Faults is how many faults switch a plugin off.
	Faults int
}

// WithDefaults returns the limits with each zero field filled in.
func (l Limits) WithDefaults() Limits {
	return Limits{
		Commands:     cmp.Or(l.Commands, 256),
		QueryWork:    cmp.Or(l.QueryWork, 200_000),
		Timers:       cmp.Or(l.Timers, 16),
		Watches:      cmp.Or(l.Watches, 8),
		StateChanges: cmp.Or(l.StateChanges, 16),
		Inbox:        cmp.Or(l.Inbox, 32),
		TickCalls:    cmp.Or(l.TickCalls, 0.75),
		BurstCalls:   cmp.Or(l.BurstCalls, 6*l.TickCalls, 48),
		TickShare:    cmp.Or(l.TickShare, 0.02),
		PathNodes:    cmp.Or(l.PathNodes, 16_000),
		Faults:       cmp.Or(l.Faults, 8),
	}
}

// CheckName refuses a name that is empty, too long or not printable.
func CheckName(name string) error {
	switch {
	case name == "":
		return errors.New("the name is empty")
	case len(name) > MaxNameBytes:
		return fmt.Errorf("a name of %d bytes is longer than the limit of %d", len(name), MaxNameBytes)
	case diag.Printable(name) != name:
		return fmt.Errorf("the name %q has a character that cannot be printed", name)
	}
	return nil
}
