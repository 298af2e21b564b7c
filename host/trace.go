package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/minds"
)

// trace collects the events that the next Step returns.
type trace struct {
	events   []Event
	returned bool // the caller has had them
}

func (t *trace) begin() {
	if t.returned {
		t.events = mail.Trimmed(t.events)
	}
}

func (t *trace) end(tick int) []Event {
	for i := range t.events {
		t.events[i].Tick = tick
	}
	t.returned = true
	return t.events
}

// reserve makes room for a burst in one go, since growing by steps would copy it many times.
func (t *trace) reserve(due *mail.Mail) {
	const eventsOfATurn = 2 // such as a change of state and a report
	news, turns := due.Count(abi.Events(abi.Seen, abi.Lost, abi.Heard, abi.Signal))
	if count := news + eventsOfATurn*turns; count > 1024 {
		t.events = slices.Grow(t.events, count)
	}
}

// add adds an event about a body, which may be nil, for the caller to fill in.
func (t *trace) add(kind EventKind, b *bodies.Body) *Event {
	t.events = append(t.events, Event{}) // any other literal is built aside and copied
	event := &t.events[len(t.events)-1]
	event.Kind = kind
	switch {
	case b == nil:
	case b.Player:
		event.Target = b.Name
	default:
		event.NPC = b.Name
	}
	return event
}

// printableLine cuts a plugin's text to length, and makes it safe for a terminal.
func printableLine(text string) string {
	if len(text) > abi.MaxTextBytes {
		text = text[:abi.MaxTextBytes] + "…"
	}
	return diag.Printable(text)
}

func (t *trace) log(b *bodies.Body, text string) *Event {
	event := t.add(EventLog, b)
	event.Text = printableLine(text)
	return event
}

func (t *trace) logs(b *bodies.Body, lines []string) {
	for _, line := range lines {
		t.log(b, line)
	}
}

func (t *trace) notice(format string, args ...any) {
	t.add(EventNotice, nil).Text = printableLine(fmt.Sprintf(format, args...))
}

// printed adds what a plugin printed as it started.
func (t *trace) printed(plugin string, lines []string) {
	for _, line := range lines {
		t.log(nil, line).Plugin = diag.Printable(plugin)
	}
}

func (t *trace) reloaded(plugin string) { t.add(EventReload, nil).Plugin = diag.Printable(plugin) }

func (t *trace) noise(maker *bodies.Body, n Noise) {
	event := t.add(EventNoise, maker)
	event.Name, event.At, event.Range = n.Name, n.At, n.Range
}

func (t *trace) door(id string, open bool) *Event {
	event := t.add(EventDoor, nil)
	event.Name, event.State = id, "closed"
	if open {
		event.State = "open"
	}
	return event
}

func (t *trace) Delivered(to *bodies.Body, event *abi.Event) {
	var kind EventKind
	switch event.Kind {
	case abi.Seen, abi.Lost, abi.Heard, abi.Arrived, abi.Blocked, abi.Signal:
		kind = EventKind(event.Kind.String())
	default:
		return
	}
	entry := t.add(kind, to)
	entry.Name, entry.Target, entry.Reason = event.Name, event.Entity.Name, event.Reason.String()
	entry.At, entry.Data = event.At, event.Data
	if event.Kind == abi.Signal && event.Name == abi.SignalContact {
		entry.Kind, entry.Name = EventContact, ""
	}
}

func (t *trace) Entered(b *bodies.Body, state, cause string) {
	event := t.add(EventState, b)
	event.State, event.Cause = state, cause
}

func (t *trace) Faulted(b *bodies.Body, plugin string, err error, rest float64) {
	event := t.add(EventFault, b)
	event.Plugin, event.Message, event.Seconds = diag.Printable(plugin), diag.Printable(err.Error()), rest
	event.Reason = string(diag.KindOf(err))
	if placed, ok := errors.AsType[*diag.Error](err); ok {
		for _, frame := range placed.Traceback {
			event.Traceback = append(event.Traceback, diag.Printable(frame))
		}
	}
}

func (t *trace) Rested(b *bodies.Body, plugin string, rest float64) {
	event := t.add(EventRest, b)
	event.Plugin, event.Seconds = diag.Printable(plugin), rest
}

func (t *trace) Woke(b *bodies.Body) { t.add(EventWake, b) }

func (t *trace) Dropped(by *bodies.Body, dropped *abi.Event, reason string) {
	event := t.add(EventDrop, by)
	event.Text, event.Name, event.Target, event.Reason = dropped.Kind.String(), dropped.Name, dropped.Entity.Name, reason
}

// undelivered adds one event for each reason why a message will never reach some readers.
func (t *trace) undelivered(message *mail.Message) {
	t.missed(message, message.Flooded, minds.DroppedByFlood)
	t.missed(message, message.Gone, minds.DroppedByLeaving)
}

func (t *trace) missed(message *mail.Message, readers int, reason string) {
	if readers == 0 {
		return
	}
	event := t.add(EventDrop, nil)
	event.Text, event.Name, event.Target, event.Reason = abi.Message.String(), message.Name, message.FromName, reason
	event.Plugin, event.Readers = diag.Printable(message.Plugin), readers
	if message.IsNoise {
		event.Text = abi.Heard.String()
	}
}
