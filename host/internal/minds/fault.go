package minds

import (
	"errors"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/mail"
)

// Why an event is dropped, as the trace spells it.
const (
	DroppedByFault   = "fault"
	DroppedByFlood   = "flood"
	DroppedByLeaving = "gone"
)

// Rests, in seconds.
const (
	firstRest   = 2
	longestRest = 60
	// forgivenAfter is how long a run with no fault must be to end a streak for certain.
	forgivenAfter = 30
)

// MaxStreak is the streak at which a rest is at its longest.
const MaxStreak = 6

func restSeconds(streak int) float64 { return float64(min(firstRest<<max(streak-1, 0), longestRest)) }

// Rest is how an NPC stands after a fault.
type Rest struct {
	// Until is the tick on which it wakes, or 0 if it is awake. Woke is when it last did.
	Until, Woke int
	// Streak counts its faults in a row.
	Streak uint8
	// Failed means that it rests for its own Event, and not with its whole plugin. Unless
	// that is enter or tick, it is first in the backlog.
	Failed bool
	Event  abi.EventKind
	// Proven means that it has handled an ordinary event since it woke.
	Proven bool
	Doubt  Doubt
}

// Doubt is whether an event that an NPC has dropped may have been its only way on. Its
// numbers are saved.
type Doubt uint8

// The degrees of doubt.
const (
	Settled Doubt = iota
	// Unsure is settled by anything that would wake the NPC.
	Unsure
	// Stranded means that it was waiting for the event. A tick or a repeating timer, which
	// would have come anyway, does not make up for that.
	Stranded
)

// IsResting reports whether an NPC rests after a fault, its own or its plugin's.
func (m *Mind) IsResting() bool { return m.Rest.Until > 0 }

// Rouse ends a rest for new code, which tries again the event that failed. An NPC that
// waits keeps its place, or frequent changes would starve it.
func (m *Mind) Rouse() { m.Rest, m.fault = Rest{Doubt: m.Rest.Doubt}, nil }

// fail reports that an event has failed, and rests the NPC. An event that is late because
// of an earlier fault is dropped at once, since a rest for each would keep it down for good.
func (m *Minds) fail(slot bodies.Slot, mind *Mind, event *abi.Event, late bool, err error) {
	b, body, rest := mind.Behaviour, m.bodies.At(slot), &mind.Rest
	err = diag.In(b.Manifest.File, 0, err)
	b.Usage.Faults++
	if ran := m.clock.Tick - rest.Woke; ran >= m.clock.Ticks(forgivenAfter) || rest.Proven && ran >= m.clock.Ticks(restSeconds(int(rest.Streak))) {
		rest.Streak = 0
	}
	if isOrdinary(event.Kind) && (m.parting || late && rest.Streak > 0) {
		m.trace.Faulted(body, b.Name, err, 0)
		m.drop(slot, mind, event)
		return
	}

	isFirst := rest.Streak == 0
	rest.Streak = min(rest.Streak+1, MaxStreak)
	rest.Failed, rest.Event = true, event.Kind
	if box := m.mail.Box(slot); event.Kind != abi.Enter && event.Kind != abi.Tick {
		box.Backlog = slices.Insert(box.Backlog, 0, *event)
	}
	m.trace.Faulted(body, b.Name, err, restSeconds(int(rest.Streak)))
	m.rest(slot, mind, m.clock.Tick+m.clock.Ticks(restSeconds(int(rest.Streak))), diag.Printable(err.Error()))
	if isFirst && !m.parting {
		m.countTowardBurst(b, err)
	}
}

// rest freezes an NPC as it is, so that a mended plugin can carry on from there.
func (m *Minds) rest(slot bodies.Slot, mind *Mind, until int, why string) {
	mind.Rest.Until, mind.Wait, mind.fault = until, Wait{}, &why
	m.actors.Settle(slot, mind)
}

// wake ends a rest, and gives up on the event that failed.
func (m *Minds) wake(slot bodies.Slot, mind *Mind) {
	rest, box := &mind.Rest, m.mail.Box(slot)
	failed, event := rest.Failed, abi.Event{Kind: rest.Event}
	rest.Until, rest.Failed, rest.Event, mind.fault = 0, false, 0, nil
	m.trace.Woke(m.bodies.At(slot))
	m.actors.Settle(slot, mind)
	if !failed {
		return
	}
	rest.Woke, rest.Proven = m.clock.Tick, false
	if len(box.Backlog) > 0 && box.Backlog[0].Kind == event.Kind {
		event = box.Backlog[0]
		// Code must never run on memory that it has yet to convert, so that is tried again.
		if event.Kind == abi.Reloaded && int(event.Number) != mind.Behaviour.Manifest.MemoryVersion {
			return
		}
		box.Backlog = box.Backlog[1:]
	}
	m.drop(slot, mind, &event)
}

// drop goes on as if an event's handler had done nothing.
func (m *Minds) drop(slot bodies.Slot, mind *Mind, event *abi.Event) {
	m.trace.Dropped(m.bodies.At(slot), event, DroppedByFault)
	if mind.strandsSequence(event) {
		mind.Previous = mind.StateName()
		m.ChangeState(slot, mind.State)
		return
	}
	switch event.Kind {
	case abi.Signal, abi.Message, abi.Heard, abi.Changed, abi.Tick:
		// The NPC is as if this news had never come, and more of it will wake it.
	case abi.Exit:
		if next := mind.Behaviour.Manifest.StateIndex(event.Name); next >= 0 {
			m.leaveState(slot, mind, next)
		}
	case abi.Enter:
		mind.Entered, mind.Rest.Doubt = true, Stranded
		if mind.Rest.Streak > 1 { // it may never succeed, so let a tick run if there is one
			mind.Rest.Doubt = Unsure
		}
	default:
		mind.Rest.Doubt = max(mind.Rest.Doubt, m.doubtAfter(slot, event))
		if mind.Entered {
			mind.Previous = mind.StateName() // so that enter does not take it for the first
		}
	}
}

func (m *Minds) doubtAfter(slot bodies.Slot, event *abi.Event) Doubt {
	repeats := func(t mail.Timer) bool { return t.Name == event.Name && t.Period > 0 }
	if abi.Events(abi.Arrived, abi.Blocked, abi.Acted).Has(event.Kind) || event.Kind == abi.Timer && !slices.ContainsFunc(m.mail.Box(slot).Timers, repeats) {
		return Stranded
	}
	return Unsure
}

// settleDown enters an NPC's state anew if, for want of a dropped event, nothing would wake it.
func (m *Minds) settleDown(slot bodies.Slot, mind *Mind) {
	state := &mind.Behaviour.Manifest.States[mind.State]
	handles := state.Handles &^ state.Awaits
	repeatsCount := mind.Rest.Doubt != Stranded
	hasTimer := slices.ContainsFunc(m.mail.Box(slot).Timers, func(t mail.Timer) bool { return repeatsCount || t.Period == 0 })
	mind.Rest.Doubt = Settled
	if handles.Has(abi.Tick) && repeatsCount || handles.Has(abi.Timer) && hasTimer || m.actors.WillReport(slot, handles) || mind.Sequence().Awaits != 0 {
		return
	}
	m.ChangeState(slot, mind.State)
	m.catchUp(slot, mind)
}

// Burst counts a plugin's NPCs that have begun to fail within a second. One that keeps
// failing does not count, since its own rests make it cheap.
type Burst struct {
	Since, Faults int
	// Streak counts the bursts in a row, and RestsUntil is when the last one's rest ends.
	Streak, RestsUntil int
}

// IsResting reports whether a burst of faults has rested a whole plugin.
func (m *Minds) IsResting(b *Behaviour) bool { return m.clock.Tick < b.Burst.RestsUntil }

// countTowardBurst blames the file of the latest fault, since the entry file may be a later mod's.
func (m *Minds) countTowardBurst(b *Behaviour, latest error) {
	burst, tick := &b.Burst, m.clock.Tick
	if tick-burst.RestsUntil >= m.clock.Ticks(forgivenAfter) {
		burst.Streak = 0
	}
	if burst.Faults == 0 || tick-burst.Since >= m.clock.Rate {
		burst.Since, burst.Faults = tick, 0
	}
	burst.Faults++
	// Each burst in a row takes eight times the faults, so one bad event for a whole army is soon over.
	if burst.Faults>>(3*burst.Streak) < m.limits.Faults+b.NPCs/100 {
		return
	}
	burst.Streak = min(burst.Streak+1, MaxStreak)
	seconds := restSeconds(burst.Streak)
	fault := diag.Faultf(diag.FaultBurst, "%d faults within a second, so all %d of its NPCs rest for %g s", burst.Faults, b.NPCs, seconds)
	if placed, ok := errors.AsType[*diag.Error](latest); ok {
		fault.File = placed.File
	}
	m.trace.Faulted(nil, b.Name, diag.In(b.Manifest.File, 0, fault), seconds)
	burst.Faults, burst.RestsUntil = 0, tick+m.clock.Ticks(seconds)
	for slot, mind := range m.minds {
		if mind != nil && mind.Behaviour == b {
			m.restWithPlugin(bodies.Slot(slot), mind)
		}
	}
}

func (m *Minds) restWithPlugin(slot bodies.Slot, mind *Mind) {
	until := mind.Behaviour.Burst.RestsUntil
	if mind.Rest.Until < until {
		m.rest(slot, mind, until, mind.Fault("its plugin had a burst of faults"))
	}
}

// Join settles an NPC that is new to its behaviour, and rests it if that is resting.
func (m *Minds) Join(slot bodies.Slot) {
	mind := m.minds[slot]
	if b := mind.Behaviour; m.IsResting(b) && !mind.IsResting() {
		m.trace.Rested(m.bodies.At(slot), b.Name, m.clock.Until(b.Burst.RestsUntil))
		m.restWithPlugin(slot, mind)
	}
	m.actors.Settle(slot, mind)
}
