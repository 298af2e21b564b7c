package replay

import (
	"fmt"
	"reflect"

	"github.com/npchost/npchost/abi"
)

// limits is [abi.Limits] as a recording spells it.
type limits struct {
	Commands     int     `json:"commands"`
	QueryWork    int     `json:"query_work"`
	Timers       int     `json:"timers"`
	Watches      int     `json:"watches"`
	StateChanges int     `json:"state_changes"`
	Inbox        int     `json:"inbox"`
	TickCalls    float64 `json:"tick_calls"`
	TickShare    float64 `json:"tick_share"`
	BurstCalls   float64 `json:"burst_calls"`
	PathNodes    int     `json:"path_nodes"`
	Faults       int     `json:"faults"`
}

// mostRaised is how many times its default a recorded limit may be. A stranger's
// recording brings both the plugins and their limits, and must not lift its own sandbox.
const mostRaised = 10

func (l limits) check() error {
	usual := abi.Limits{TickCalls: 8}.WithDefaults() // as it was for the recordings of format 1
	recorded, defaults := reflect.ValueOf(abi.Limits(l)), reflect.ValueOf(usual)
	number := func(v reflect.Value) float64 { return v.Convert(reflect.TypeFor[float64]()).Float() }
	for field, value := range recorded.Fields() {
		if most := mostRaised * number(defaults.FieldByIndex(field.Index)); number(value) > most {
			return fmt.Errorf("the recording's limit %s is over %.10g, so it is not safe to run again", field.Name, most)
		}
	}
	return nil
}

// Trusted returns the recording free to run again with any limits that it holds. It is
// for a game's own recordings.
func (r *Recording) Trusted() *Recording {
	trusted := *r
	trusted.trusted = true
	return &trusted
}
