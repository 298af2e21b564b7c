// Package clock counts a world's ticks.
package clock

import "math"

// MaxTick keeps sums of ticks far from overflow, on a 32-bit processor too.
const MaxTick = min(1<<52, math.MaxInt/2)

// Never is a tick that does not come.
const Never = math.MaxInt

// Clock is a world's time. Only the world moves it on.
type Clock struct {
	Tick    int
	Rate    int     // ticks in a second
	Seconds float64 // in a tick
}

// New returns a clock at a tick.
func New(tick, rate int) *Clock { return &Clock{Tick: tick, Rate: rate, Seconds: 1 / float64(rate)} }

// Ticks rounds a time that is not negative to whole ticks, and to at least one.
func (c *Clock) Ticks(seconds float64) int {
	return max(1, int(min(math.Round(float64(seconds*float64(c.Rate))), MaxTick/2)))
}

// Until returns the seconds until a tick, or 0 if it has come.
func (c *Clock) Until(tick int) float64 { return float64(max(tick-c.Tick, 0)) / float64(c.Rate) }
