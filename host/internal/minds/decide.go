package minds

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/mail"
)

// Decide hands NPCs their events: first those that have waited, then the rest in order of id.
func (m *Minds) Decide() {
	m.deciding = nil
	for _, b := range m.behaviours {
		m.serve(b)
	}
	for slot, deliveries := range m.mail.Turns() {
		if mind := m.minds[slot]; mind.served != m.clock.Tick {
			m.turn(slot, mind, deliveries, 1)
		}
	}
	for _, b := range m.behaviours {
		for i := range b.Accounts {
			b.Accounts[i].endTick()
		}
	}
}

// GiveTurns gives some NPCs a turn on this tick, but for those that will have one when they can go on.
func (m *Minds) GiveTurns(slots []bodies.Slot) {
	for _, slot := range slots {
		if mind := m.minds[slot]; !mind.IsResting() && !mind.IsWaiting() && !mind.IsSuspended() {
			m.mail.Wake(slot)
		}
	}
}

// turn gives an NPC all that is due after some ticks, and puts off what it cannot take now.
func (m *Minds) turn(slot bodies.Slot, mind *Mind, deliveries []mail.Delivery, ticks int) {
	if m.OnBehaviour != nil && mind.Behaviour != m.deciding {
		m.deciding = mind.Behaviour
		m.OnBehaviour(mind.Behaviour.Name)
	}
	if mind.IsResting() && m.clock.Tick >= mind.Rest.Until && !mind.IsSuspended() {
		m.wake(slot, mind)
	}
	mind.Resumed = false
	m.catchUp(slot, mind)
	for _, d := range deliveries {
		m.deliver(slot, mind, d)
	}
	m.tellOfFacts(slot, mind)
	m.keepTime(slot, mind, ticks)
	if mind.Rest.Doubt != Settled && !mind.IsResting() && !mind.IsWaiting() && !mind.IsSuspended() {
		m.settleDown(slot, mind)
	}
	m.actors.Settle(slot, mind)
}

// catchUp runs what must come before this tick's events: reloaded, a first enter, and
// whatever the NPC has put off.
func (m *Minds) catchUp(slot bodies.Slot, mind *Mind) {
	box := m.mail.Box(slot)
	for !mind.Entered || len(box.Backlog) > 0 {
		if !m.catchUpOnce(slot, mind) {
			return
		}
	}
	box.Backlog = nil
}

func (m *Minds) catchUpOnce(slot bodies.Slot, mind *Mind) bool {
	box := m.mail.Box(slot)
	if !mind.Entered && !isConverting(box) {
		if !m.mayHandle(slot, mind, abi.Enter) {
			return false
		}
		m.trace.Entered(m.bodies.At(slot), mind.StateName(), "")
		m.handle(slot, mind, &abi.Event{Kind: abi.Enter, Name: mind.Previous}, false)
		return true
	}
	event := box.Backlog[0]
	if !m.mayHandle(slot, mind, event.Kind) {
		return false
	}
	box.Backlog = box.Backlog[1:]
	if !m.isStale(slot, &event) {
		m.handle(slot, mind, &event, true)
	}
	return true
}

// isStale reports whether an earlier handler has ended the watch that sensed an event.
func (m *Minds) isStale(slot bodies.Slot, event *abi.Event) bool {
	return (event.Kind == abi.Near || event.Kind == abi.Far) && !m.actors.StillWatches(slot, event.Name)
}

func isConverting(box *mail.Box) bool {
	return len(box.Backlog) > 0 && box.Backlog[0].Kind == abi.Reloaded
}

// deliver puts an event in the trace, handled or not, so that ports which handle
// different events can still have the same trace.
func (m *Minds) deliver(slot bodies.Slot, mind *Mind, d mail.Delivery) {
	event, message := m.mail.Open(d)
	if m.isStale(slot, event) {
		return
	}
	if d.IsReplaced() {
		m.trace.Delivered(m.bodies.At(slot), event)
		return
	}
	m.payer = mind.Behaviour.accountFor(message)
	isFlood := m.payer != nil && !m.payer.admits(m.bodies.At(slot).ID, mind.served == m.clock.Tick, m.credit(mind.Behaviour))
	switch {
	case isFlood && message.IsNoise:
		message.Drop()
	case !isFlood && m.mayHandle(slot, mind, event.Kind):
		m.trace.Delivered(m.bodies.At(slot), event)
		m.handle(slot, mind, event, message != nil && message.Late())
	case message != nil:
		m.mail.Hold(d, message)
	default:
		m.trace.Delivered(m.bodies.At(slot), event)
		m.putOff(slot, mind, event)
	}
	m.payer = nil
}

// sharedFacts names the account for news of the facts that any plugin may set.
const sharedFacts = "(shared facts)"

// tellOfFacts runs changed for each watched fact that has news. News that must wait merges with later news.
func (m *Minds) tellOfFacts(slot bodies.Slot, mind *Mind) {
	for _, isShared := range [...]bool{false, true} {
		for {
			key, found := m.actors.News(slot, isShared)
			if !found || !m.mayTell(slot, mind, isShared) {
				break
			}
			m.ending = m.actors.TakeNews(slot, key)
			m.handle(slot, mind, &m.ending, false)
		}
	}
	m.payer = nil
}

func (m *Minds) mayTell(slot bodies.Slot, mind *Mind, isShared bool) bool {
	if !isShared || mind.IsResting() || mind.IsWaiting() || mind.IsSuspended() || !mind.Handles(abi.Changed) {
		return m.mayEndTurn(slot, mind, abi.Changed)
	}
	m.payer = mind.Behaviour.accountOf(sharedFacts)
	return m.payer.admits(m.bodies.At(slot).ID, mind.served == m.clock.Tick, m.credit(mind.Behaviour))
}

// mayEndTurn is mayHandle for the events that come after an NPC's mail. One that has waited for
// this turn has them whatever they cost, or its mail could starve them.
func (m *Minds) mayEndTurn(slot bodies.Slot, mind *Mind, kind abi.EventKind) bool {
	box := m.mail.Box(slot)
	if mind.served == m.clock.Tick && mind.Entered && (len(box.Backlog) == 0 || isOrdinary(box.Backlog[0].Kind)) {
		return !mind.IsResting()
	}
	return m.mayHandle(slot, mind, kind)
}

// keepTime runs the end of a move and of an action, the timers that are due, and tick. Of timers
// it is sure of only one, so that a turn is short.
func (m *Minds) keepTime(slot bodies.Slot, mind *Mind, ticks int) {
	box := m.mail.Box(slot)
	may := func(kind abi.EventKind) bool { return m.mayEndTurn(slot, mind, kind) }
	if kind, due := m.actors.Ending(slot); due && may(kind) {
		m.ending, m.clock.Carry = m.actors.TakeEnding(slot)
		m.trace.Delivered(m.bodies.At(slot), &m.ending)
		m.handle(slot, mind, &m.ending, false)
	}
	if m.actors.HasActed(slot) && may(abi.Acted) {
		m.ending, m.clock.Carry = m.actors.TakeActed(slot)
		m.handle(slot, mind, &m.ending, false)
	}
	for mayTake := may; box.HasDueTimer(m.clock.Tick) && mayTake(abi.Timer); {
		timer := box.TakeDueTimer(m.clock.Tick)
		m.clock.Carry = timer.Carry
		m.handle(slot, mind, &abi.Event{Kind: abi.Timer, Name: timer.Name}, timer.Due <= mind.Rest.Woke)
		mayTake = func(kind abi.EventKind) bool { return m.mayHandle(slot, mind, kind) }
	}
	m.clock.Carry = 0
	if mind.Handles(abi.Tick) && may(abi.Tick) {
		m.handle(slot, mind, &abi.Event{Kind: abi.Tick, Number: float64(float64(ticks) * m.clock.Seconds)}, false)
	}
}

// handle runs an event's handler and any change of state that follows. Late means that
// the event has been put off.
func (m *Minds) handle(slot bodies.Slot, mind *Mind, first *abi.Event, late bool) {
	event, manifest := &m.event, mind.Behaviour.Manifest
	*event = *first
	for changes := 0; ; {
		next := stay
		if mind.Handles(event.Kind) {
			var err error
			if next, err = m.call(slot, mind, changes); err != nil {
				m.fail(slot, mind, event, late, err)
				return
			}
			mind.Rest.Proven = mind.Rest.Proven || mind.Rest.Streak > 0 && isOrdinary(event.Kind)
			mind.RanUnentered = mind.RanUnentered || mind.Rest.Doubt != Settled && mind.Previous == ""
		}
		if event.Kind == abi.Exit {
			next = manifest.StateIndex(event.Name)
		} else {
			mind.Entered = mind.Entered || event.Kind == abi.Enter
			if next == stay {
				return
			}
			changes++
			if mind.Entered {
				*event = abi.Event{Kind: abi.Exit, Name: manifest.States[next].Name}
				continue
			}
		}
		m.leaveState(slot, mind, next)
		m.trace.Entered(m.bodies.At(slot), mind.StateName(), first.Kind.String())
		*event = abi.Event{Kind: abi.Enter, Name: mind.Previous}
	}
}

// isOrdinary reports whether an event is about the world, and not the NPC's own states or code.
func isOrdinary(kind abi.EventKind) bool {
	return !abi.Events(abi.Enter, abi.Exit, abi.Reloaded).Has(kind)
}

func (m *Minds) leaveState(slot bodies.Slot, mind *Mind, next int) {
	if mind.Entered {
		mind.Previous = mind.StateName()
	}
	m.ChangeState(slot, next)
}

// ChangeState ends what belongs to the current state. The next is not yet entered.
func (m *Minds) ChangeState(slot bodies.Slot, next int) {
	mind := m.minds[slot]
	mind.State, mind.Entered, mind.Rest.Doubt = next, false, Settled
	m.mail.Box(slot).LeaveState()
	m.actors.LeaveState(slot)
}

// Part lets an NPC that is about to lose its mind handle the signals that came first. It
// neither rests nor waits for them, so a tick's partings have a credit of their own. Any
// other events that are left stay in its backlog.
func (m *Minds) Part(slot bodies.Slot) {
	mind, box, body := m.minds[slot], m.mail.Box(slot), m.bodies.At(slot)
	signals := m.mail.TakeSignals(slot)
	for i := range signals {
		m.trace.Delivered(body, &signals[i])
	}
	box.Backlog = append(box.Backlog, signals...)
	if !slices.ContainsFunc(box.Backlog, IsSignal) {
		return
	}
	b := mind.Behaviour
	m.parting, m.payer, mind.Wait = true, &b.parting, Wait{}
	for len(box.Backlog) > 0 && b.parting.Debt <= max(b.partingCredit, m.credit(b)) {
		if !mind.IsResting() {
			m.catchUpOnce(slot, mind)
			continue
		}
		stuck := mind.Rest.Failed && mind.Rest.Event == abi.Reloaded
		m.wake(slot, mind)
		if stuck && isConverting(box) {
			break
		}
	}
	m.parting, m.payer = false, nil
	m.discard(slot, IsSignal)
}

// Abandon drops what an NPC has put off in a life that nothing will take up. Signals are
// not a life's, and stay.
func (m *Minds) Abandon(slot bodies.Slot) {
	m.discard(slot, func(event abi.Event) bool { return !IsSignal(event) })
}

func (m *Minds) discard(slot bodies.Slot, isIt func(abi.Event) bool) {
	box := m.mail.Box(slot)
	for i := range box.Backlog {
		if isIt(box.Backlog[i]) {
			m.trace.Dropped(m.bodies.At(slot), &box.Backlog[i], DroppedByLeaving)
		}
	}
	box.Backlog = slices.DeleteFunc(box.Backlog, isIt)
}

// IsSignal reports whether an event is a signal.
func IsSignal(event abi.Event) bool { return event.Kind == abi.Signal }
