// Package prices says what the host's work costs a plugin, in the unit of
// abi.Limits.QueryWork: about one node of a path search.
package prices

// The fixed prices.
const (
	Call      = 50 // starting a handler, so that a flood of empty ones is not free
	Query     = 4
	Entity    = 4
	Place     = 2  // ranking a place that a search has come upon
	Search    = 50 // starting a search, beside its nodes
	Command   = 50
	Footprint = 2000 // blocking or freeing ground
)

// SoundSurcharge is how many nodes more than its one a cell of a noise takes among walls.
const SoundSurcharge = 2

// FreeScan is how many bodies a search may pass over at no charge.
const FreeScan = 256

// Scan is the price of looking at bodies in an index, which only a crowd makes dear.
func Scan(examined int) int { return max(examined-FreeScan, 0) / 32 }

// Regroup is the price of a change of squad or tags, which shifts lists as long as the world has bodies.
func Regroup(bodies int) int { return 200 + bodies/64 }

// Sift is the price of looking at bodies in an index, and sorting out those that may be sensed.
func Sift(examined int) int { return examined / 2 }
