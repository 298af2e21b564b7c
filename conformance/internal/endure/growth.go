package endure

import (
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/scenario"
)

// Crowd is how many NPCs a game is taken to have, where they share their memory's limit.
const Crowd = 100

// A guest that starts larger than largeBytes has a collector, which may let garbageBytes pile up.
const (
	largeBytes   = 1 << 20
	garbageBytes = 8 << 20
)

// Growth follows the fullest memory.
type Growth struct {
	// MemoryUse is the most that it has held.
	abi.MemoryUse
	// peaks holds that figure at the end of each minute.
	peaks []int
	npcs  int
}

func (g *Growth) add(use abi.MemoryUse) {
	if use.Bytes >= g.Bytes {
		g.MemoryUse = use
	}
	g.peaks = append(g.peaks, g.Bytes)
}

// Ran is for how long it has been followed.
func (g *Growth) Ran() time.Duration { return time.Duration(len(g.peaks)) * time.Minute }

// pace is the bytes a minute in a span of minutes that ended some minutes ago.
func (g *Growth) pace(span, ago int) float64 {
	end := len(g.peaks) - 1 - ago
	return float64(g.peaks[end]-g.peaks[end-span]) / float64(span)
}

// minutesToFill is how long a game can last at a pace. It is infinite at a pace of 0.
func (g *Growth) minutesToFill(pace float64) float64 {
	if g.Shared {
		return float64(g.Limit-g.peaks[0]) / (pace * Crowd / float64(g.npcs))
	}
	return float64(len(g.peaks)) + float64(g.Limit-g.Bytes)/pace
}

// isInDoubt reports whether it has lately grown at a pace that would not last a long game.
func (g *Growth) isInDoubt() bool {
	minutes := len(g.peaks)
	return g.minutesToFill(max(g.pace(minutes/2, 0), g.pace(minutes/16, 0))) <= scenario.LongGame.Minutes()
}

// HoursToFill says when it would reach the limit, if it was still growing steadily at the end.
func (g *Growth) HoursToFill() (hours float64, isGrowing bool) {
	span := len(g.peaks) / 8
	if g.Shared { // that grows in large steps
		span *= 2
	}
	isGarbage := g.Shared && g.peaks[0] > largeBytes && g.Bytes-g.peaks[0] < garbageBytes
	if span == 0 || isGarbage || g.pace(span, 0) == 0 || g.pace(span, span) == 0 {
		return 0, false
	}
	return g.minutesToFill(g.pace(2*span, 0)) / 60, true
}
