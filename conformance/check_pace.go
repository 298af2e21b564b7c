package conformance

import (
	"context"
	"fmt"

	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// The checks in this file warn of an NPC that does too much in a second.

// The most that one NPC does without a warning.
const (
	mostChanges = 10 // of state, in a second
	mostLines   = 5  // a second, over lineSeconds
	mostPaths   = 10 // a second, over a whole scenario
)

// lineSeconds lets an NPC answer several things that happen at once.
const lineSeconds = 3

func flickerCheck() *check {
	return &check{
		name:  "flicker",
		rule:  "An NPC does not flicker between states. Let go a little further out than it starts, or wait.",
		needs: needs{scenario: isCalm, health: sound},
		run: func(_ context.Context, c *checkRun) error {
			c.tries++
			c.note(c.burst(host.EventState, mostChanges, 1, "change"))
			return nil
		},
		summary: func(t *tally) Result {
			return t.result(Warned, fmt.Sprintf("at most %d changes of state a second", mostChanges))
		},
	}
}

func floodCheck() *check {
	return &check{
		name:  "flood",
		rule:  "An NPC does not flood the game with speech, or the host with paths.",
		needs: needs{scenario: isCalm, health: sound},
		run:   checkFlood,
		summary: func(t *tally) Result {
			return t.result(Warned, fmt.Sprintf("at most %d lines and %d paths a second", mostLines, mostPaths))
		},
	}
}

func checkFlood(_ context.Context, c *checkRun) error {
	c.tries++
	c.note(c.burst(host.EventSay, mostLines, lineSeconds, "line"))
	npcTicks := 0
	for _, track := range c.subjects() {
		npcTicks += len(track.Poses)
	}
	if rate := int(c.plain.Usage.Paths) * c.scenario.Rate() / max(npcTicks, 1); rate > mostPaths {
		c.note(&trial.Difference{
			Expected: fmt.Sprintf("at most %d paths a second", mostPaths),
			Actual:   fmt.Sprintf("%d; use follow for a moving target, and wait after blocked", rate),
		})
	}
	return nil
}

// burst finds more than so many events of a kind a second from one NPC, over some seconds.
func (r *scenarioRun) burst(kind host.EventKind, most, seconds int, noun string) *trial.Difference {
	recent := map[string][]host.Event{}
	for _, event := range r.plain.Events {
		if event.Kind != kind {
			continue
		}
		events := recent[event.NPC]
		events = append(events, event)
		for event.Tick-events[0].Tick >= seconds*r.scenario.Rate() {
			events = events[1:]
		}
		recent[event.NPC] = events
		if len(events) > most*seconds {
			before := events[len(events)-2]
			return &trial.Difference{
				Tick: events[0].Tick, NPC: event.NPC, Expected: fmt.Sprintf("at most %s a second", count(most, noun)),
				Actual: fmt.Sprintf("%d by tick %d, ending with %.80q and %.80q", len(events), event.Tick, before.State+before.Text, event.State+event.Text),
			}
		}
	}
	return nil
}
