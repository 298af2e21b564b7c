package trial

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/host"
)

// Fault is a failed call.
type Fault struct {
	Difference
	Kind diag.FaultKind
	// Place is the same for all faults of one line, or in compiled code of one function and cause.
	Place string
}

// MostFaults is how many places a run or a search keeps.
const MostFaults = 100

var (
	fileAndLine = regexp.MustCompile(`^.*?:\d+: `)
	particulars = regexp.MustCompile(`"(\\.|[^"\\])*"|-?\d+`)
)

// FaultIn returns the failed call of the plugin under test that an event tells of, if any.
func FaultIn(event *host.Event) (Fault, bool) {
	if event.Kind != host.EventFault || event.Plugin != scenario.Subject || event.NPC == "" {
		return Fault{}, false
	}
	place := fileAndLine.FindString(event.Message)
	if place == "" {
		place = particulars.ReplaceAllString(event.Message, "") + strings.Join(event.Traceback, "\n")
	}
	return Fault{
		Difference: Difference{Tick: event.Tick, NPC: event.NPC, Expected: "no fault", Actual: event.Message, Traceback: event.Traceback},
		Kind:       diag.FaultKind(event.Reason), Place: place,
	}, true
}

// AddFault keeps the first fault of each place.
func AddFault(faults []Fault, fault Fault) []Fault {
	if len(faults) == MostFaults || HasPlace(faults, fault.Place) {
		return faults
	}
	return append(faults, fault)
}

// HasPlace reports whether one of some faults has a place.
func HasPlace(faults []Fault, place string) bool {
	return slices.ContainsFunc(faults, func(f Fault) bool { return f.Place == place })
}

// UsageIn returns what the plugin under test has cost a world.
func UsageIn(world *host.World) host.Usage {
	for _, usage := range world.Usage() {
		if usage.Behaviour == scenario.Subject {
			return usage
		}
	}
	return host.Usage{}
}

// SpentShare describes a tick on which events had to wait.
func SpentShare(tick int) *Difference {
	return &Difference{
		Tick: tick, Expected: "its NPCs together stay within the plugin's share of a tick",
		Actual: "they spend it, so events have to wait",
	}
}

// EndlessChain describes NPCs that answer one another for ever.
func EndlessChain(tick int, answer string) *Difference {
	return &Difference{
		Tick: tick, Expected: "an exchange between its NPCs comes to an end",
		Actual: fmt.Sprintf("they have answered each other on %d ticks in a row, in %s", spy.LongestChain, answer),
	}
}
