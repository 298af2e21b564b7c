// Package timeline prints a run's events, for people or as a JSON trace.
package timeline

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// Options says how to print.
type Options struct {
	JSON, Colour bool
	TickRate     int
	// Names sets the width of the column of names.
	Names []string
}

// Printer prints events. Call Flush to see them.
type Printer struct {
	Options
	out   *bufio.Writer
	width int
	// waits holds the latest spell of waiting of each behaviour.
	waits map[string]spell
}

// New returns a printer.
func New(out io.Writer, options Options) *Printer {
	const widest = 20
	p := &Printer{Options: options, out: bufio.NewWriter(out), waits: map[string]spell{}}
	for _, name := range options.Names {
		p.width = max(p.width, min(utf8.RuneCountInString(name), widest))
	}
	return p
}

// Flush writes what has been printed, and returns the first failure to write.
func (p *Printer) Flush() error { return p.out.Flush() }

// mostFloodLines is how many of one tick's drops by a flood a person is shown.
const mostFloodLines = 3

// Print prints the events of one tick.
func (p *Printer) Print(events ...host.Event) {
	flooded := 0
	for i := range events {
		event := &events[i]
		if p.JSON {
			line, _ := event.MarshalJSON() // a world's numbers are finite
			// JSON leaves a payload's DEL and C1 controls raw, and its escapes mean the same.
			fmt.Fprintln(p.out, escapeControls(string(line)))
			continue
		}
		isFlood := event.Kind == host.EventDrop && event.Reason == "flood"
		if isFlood {
			flooded++
		}
		if !isFlood || flooded <= mostFloodLines {
			p.printEvent(event)
		}
	}
	if flooded > mostFloodLines {
		p.printLine(events[0].Tick, "", red, fmt.Sprintf("the flood drops %d more; --json lists them", flooded-mostFloodLines))
	}
}

func escapeControls(line string) string {
	if diag.Printable(line) == line {
		return line
	}
	var out strings.Builder
	for _, r := range line {
		if diag.Printable(string(r)) == string(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

const (
	plain  = ""
	bold   = "1"
	dim    = "2"
	red    = "31"
	yellow = "33"
	cyan   = "36"
)

func (p *Printer) paint(colour, text string) string {
	if !p.Colour || colour == plain {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (p *Printer) printEvent(e *host.Event) {
	who := e.NPC
	if who == "" && (e.Kind == host.EventSpawn || e.Kind == host.EventRemove || e.Kind == host.EventBlocked) {
		who = e.Target
	}
	colour, text := describe(e)
	p.printLine(e.Tick, who, colour, text)
}

func (p *Printer) printLine(tick int, who, colour, text string) {
	seconds := fmt.Sprintf("%7.2fs", float64(tick)/float64(p.TickRate))
	fmt.Fprintf(p.out, "%s  %-*s  %s\n", p.paint(dim, seconds), p.width, who, p.paint(colour, diag.Printable(text)))
}

// describe returns what an event says of its NPC, and a terminal colour for it.
func describe(e *host.Event) (colour, text string) {
	at := fmt.Sprintf("(%.1f, %.1f)", e.At.X, e.At.Z)
	switch e.Kind {
	case host.EventState:
		return bold, "enters " + e.State
	case host.EventSeen:
		return yellow, "sees " + e.Target
	case host.EventLost:
		return yellow, "loses sight of " + e.Target + with(" (", e.Reason, ")")
	case host.EventHeard:
		return yellow, "hears a noise" + with(" (", e.Name, ")") + " at " + at
	case host.EventContact:
		return plain, "touches " + e.Target
	case host.EventSignal:
		return plain, "gets the signal " + e.Name + with(" from ", e.Target, "") + data(e)
	case host.EventArrived:
		return dim, "arrives" + with(" (", e.Reason, ")")
	case host.EventBlocked:
		return red, "is blocked" + with(" (", e.Reason, ")")
	case host.EventSay:
		return cyan, `says "` + e.Text + `"`
	case host.EventLine:
		return cyan, `"` + e.Text + `"`
	case host.EventPrompt:
		if e.Text == "" {
			return dim, "withdraws its prompt"
		}
		return plain, `offers "` + e.Text + `"`
	case host.EventSend:
		if e.Readers == 0 {
			return red, "sends " + e.Name + " to " + e.Target + ", which is nobody"
		}
		return plain, "sends " + e.Name + " to " + e.Target
	case host.EventEmit:
		return plain, "emits " + e.Name + data(e)
	case host.EventFact:
		return plain, describeFact(e)
	case host.EventAction:
		return plain, "begins " + e.Name + with(" at ", e.Target, "") + data(e)
	case host.EventActionEnd:
		return dim, "ends " + e.Name + " (" + e.Outcome + ")"
	case host.EventLog:
		return plain, with("", e.Plugin, " ") + "logs: " + e.Text
	case host.EventNoise:
		return plain, fmt.Sprintf("a noise%s at %s carries %g m", with(" (", e.Name, ")"), at, e.Range)
	case host.EventDoor:
		return plain, e.Name + " is " + e.State
	case host.EventLocked:
		return plain, e.Target + " has no key to " + e.Name
	case host.EventClaim:
		return plain, claimWords[e.State] + e.Name + with(", which is ", e.Reason, "")
	case host.EventSpawn:
		return plain, "appears at " + at
	case host.EventRemove:
		return plain, "is removed"
	case host.EventReload:
		return bold, "reloaded " + e.Plugin
	case host.EventFault:
		if e.NPC == "" {
			return red, "a burst of faults rests all of " + e.Plugin + lasting(e)
		}
		if e.Seconds == 0 {
			return red, "has another fault in " + e.Plugin
		}
		return red, "rests" + lasting(e) + " after a fault in " + e.Plugin
	case host.EventRest:
		return red, "rests" + lasting(e) + " with all of " + e.Plugin
	case host.EventWake:
		return plain, "ends its rest"
	case host.EventSuspend:
		return plain, "is suspended"
	case host.EventResume:
		return plain, "goes on"
	case host.EventMarker:
		return plain, "the " + e.Reason + " " + e.Name + " is " + e.State
	case host.EventDrop:
		what := "the event " + e.Text + with(" (", e.Name, ")") + with(" from ", e.Target, "")
		if e.NPC == "" {
			return red, fmt.Sprintf("%s is lost to %d of its readers: %s", what, e.Readers, e.Reason)
		}
		return red, "drops " + what + ": " + e.Reason
	case host.EventNotice:
		return yellow, e.Text
	case host.EventPos:
		return dim, fmt.Sprintf("is at (%.2f, %.2f) facing %.0f", e.At.X, e.At.Z, e.Facing)
	case host.EventEnd:
		return dim, fmt.Sprintf("end at tick %d, hash %s", e.Tick, e.Hash)
	}
	return plain, string(e.Kind)
}

func lasting(e *host.Event) string {
	if e.Seconds == 0 {
		return ""
	}
	return fmt.Sprintf(" for %.3g s", e.Seconds)
}

func with(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

func data(e *host.Event) string {
	if e.Data.IsNil() {
		return ""
	}
	return " " + e.Data.String()
}

func describeFact(e *host.Event) string {
	switch {
	case e.NPC == "":
		return fmt.Sprintf("the fact %s is %s", e.Name, e.Data)
	case e.State == "world":
		return fmt.Sprintf("sets the world's fact %s to %s", e.Name, e.Data)
	}
	return fmt.Sprintf("sets its fact %s to %s", e.Name, e.Data)
}

var claimWords = map[string]string{"taken": "takes a place at ", "released": "gives up its place at ", "refused": "gets no place at "}
