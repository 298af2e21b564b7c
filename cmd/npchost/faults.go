package main

import (
	"fmt"

	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// faultLog prints each fault's message once, however many NPCs have it.
type faultLog struct {
	*app
	seen  map[string]int // NPCs, by message
	total int
}

// note counts a tick's faults, and returns those with a message that is new.
func (l *faultLog) note(events []host.Event) (fresh []host.Event) {
	for _, event := range events {
		if event.Kind != host.EventFault {
			continue
		}
		if l.seen == nil {
			l.seen = map[string]int{}
		}
		if l.seen[event.Message]++; l.seen[event.Message] == 1 {
			fresh = append(fresh, event)
		}
		if event.NPC != "" {
			l.total++
		}
	}
	return fresh
}

func (l *faultLog) print(faults []host.Event, in *scene.Scene) {
	for _, fault := range faults {
		who := fault.NPC
		if others := l.seen[fault.Message] - 1; others > 0 {
			who += " and " + plural(others, "other")
		}
		if who != "" {
			who += ", "
		}
		fault = in.Locate(fault)
		fmt.Fprintf(l.stderr, "%s (%stick %d)\n", fault.Message, who, fault.Tick)
		for _, frame := range fault.Traceback {
			fmt.Fprintln(l.stderr, "    "+frame)
		}
	}
}

func (l *faultLog) summarise() {
	if l.total > 0 {
		fmt.Fprintf(l.stderr, "%s in all; after each, its NPC rests and then goes on without that event\n", plural(l.total, "fault"))
	}
}
