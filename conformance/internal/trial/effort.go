package trial

import "github.com/npchost/npchost/abi"

// Effort stands in for a clock, which would make reports differ. Its unit is about a microsecond.
type Effort float64

// The prices of what a world does, beside running the plugin.
const (
	TickEffort  Effort = 2
	WorldEffort Effort = 120
)

// CallEffort is the price of a call.
func CallEffort(result abi.Result, isScript bool) Effort {
	const call, instruction, fuel = 1.5, 0.035, 0.001
	if isScript {
		return call + Effort(instruction*float64(result.Spent))
	}
	return call + Effort(fuel*float64(result.Spent))
}

// QueryEffort is the price of the host's work for queries and commands.
func QueryEffort(work int64) Effort { return Effort(0.01 * float64(work)) }
