// Package clock counts a world's ticks.
package clock

import "math"

// MaxTick keeps sums of ticks far from overflow, on a 32-bit processor too.
const MaxTick = min(1<<52, math.MaxInt/2)

// Never is a tick that does not come.
const Never = math.MaxInt

// Clock is a world's time. Only the world moves its tick on.
type Clock struct {
	Tick    int
	Rate    int     // ticks in a second
	Seconds float64 // in a tick
	// Carry is set while the end of a wait is being answered. It is how far past this tick, in
	// ticks, the wait would have ended without rounding. What starts then is timed from there.
	Carry float64
	// IsBetween is set while inputs are applied with no tick.
	IsBetween bool
}

// New returns a clock at a tick.
func New(tick, rate int) *Clock { return &Clock{Tick: tick, Rate: rate, Seconds: 1 / float64(rate)} }

// InputTick returns the tick that the inputs being applied come before.
func (c *Clock) InputTick() int {
	if c.IsBetween {
		return c.Tick + 1
	}
	return c.Tick
}

// Ticks rounds a time that is not negative to whole ticks, and to at least one.
func (c *Clock) Ticks(seconds float64) int {
	ticks, _ := Round(c.Exact(seconds))
	return ticks
}

// Exact returns a time in ticks, unrounded.
func (c *Clock) Exact(seconds float64) float64 {
	return min(float64(seconds*float64(c.Rate)), MaxTick/2)
}

// Span is [Clock.Ticks] for a wait that may be one of a row. It takes up the carry, and returns its own.
func (c *Clock) Span(seconds float64) (ticks int, carry float64) {
	if seconds == 0 {
		return 1, 0
	}
	return Round(c.Exact(seconds) + c.Carry)
}

// Round returns the nearest whole ticks, at least one, and what is left over. Waits of less
// than a tick can never catch up, so they owe no more than one.
func Round(exact float64) (ticks int, carry float64) {
	const noise = 1e-9
	whole := max(1, math.Round(exact))
	if math.Abs(exact-whole) < noise {
		return int(whole), 0
	}
	return int(whole), max(exact-whole, -1)
}

// Until returns the seconds until a tick, or 0 if it has come.
func (c *Clock) Until(tick int) float64 { return float64(max(tick-c.Tick, 0)) / float64(c.Rate) }
