package mail

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
)

// Timer is one of an NPC's timers. It counts whole ticks, since subtracting 1/60 from
// 0.5 until it is spent would take 31 steps.
type Timer struct {
	Name    string
	Due     int
	Period  int // 0 fires once
	Outlive bool
	// Carry and Excess are what rounding has taken from Due and from Period.
	Carry, Excess float64
}

// SetTimer starts a timer, in place of any with its name.
func (m *Mail) SetTimer(slot bodies.Slot, name string, seconds float64, options abi.TimerOptions) {
	b := m.Box(slot)
	ticks, carry := m.clock.Span(seconds)
	timer := Timer{Name: name, Due: m.clock.Tick + ticks, Carry: carry, Outlive: options.Outlive}
	if options.Repeat {
		timer.Period, timer.Excess = clock.Round(max(m.clock.Exact(seconds), 1))
	}
	b.CancelTimer(name)
	b.Timers = append(b.Timers, timer)
}

// CancelTimer ends a timer, with no event.
func (b *Box) CancelTimer(name string) {
	b.Timers = slices.DeleteFunc(b.Timers, func(t Timer) bool { return t.Name == name })
}

// LeaveState ends the timers that do not outlive a state. One that was due for its sequence must not wake the next.
func (b *Box) LeaveState() {
	b.Timers = slices.DeleteFunc(b.Timers, func(t Timer) bool { return !t.Outlive })
	b.Backlog = slices.DeleteFunc(b.Backlog, func(e abi.Event) bool { return e.Kind == abi.Timer && e.Name == abi.SequenceTimer })
}

// Delay puts off every timer by some ticks.
func (b *Box) Delay(ticks int) {
	for i := range b.Timers {
		b.Timers[i].Due += ticks
	}
}

func (b *Box) firstDue(tick int) int {
	first := -1
	for i := range b.Timers {
		if due := b.Timers[i].Due; due <= tick && (first < 0 || due < b.Timers[first].Due) {
			first = i
		}
	}
	return first
}

// HasDueTimer reports whether a timer is due on a tick.
func (b *Box) HasDueTimer(tick int) bool { return b.firstDue(tick) >= 0 }

// TakeDueTimer fires the timer that has been due longest, or else was set first, and returns it as it was.
// One that repeats fires once however late it is.
func (b *Box) TakeDueTimer(tick int) Timer {
	index := b.firstDue(tick)
	timer := b.Timers[index]
	if timer.Period > 0 {
		ticks, carry := clock.Round(float64(timer.Period) + timer.Excess + timer.Carry)
		b.Timers[index].Due, b.Timers[index].Carry = tick+ticks, carry
	} else {
		b.Timers = slices.Delete(b.Timers, index, index+1)
	}
	return timer
}
