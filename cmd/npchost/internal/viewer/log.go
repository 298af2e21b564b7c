package viewer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/npchost/npchost/host"
)

// maxLogLines is how many the inspector shows.
const maxLogLines = 100

// noteLogs keeps what NPCs log and print in a tick, with their faults.
func (c *cast) noteLogs(events []host.Event) {
	lines := map[*track[string]][]string{}
	for i := range events {
		switch e := &events[i]; {
		case e.Kind == host.EventLog:
			log := c.logOf(e)
			lines[log] = append(lines[log], e.Text)
		case e.Kind == host.EventFault && e.NPC != "":
			log := c.logOf(e)
			lines[log] = append(lines[log], "fault: "+e.Message)
		}
	}
	for log, written := range lines {
		tick, text := events[0].Tick, strings.Join(written, "\n")
		if old := log.latest(tick); old.Tick == tick {
			c.logged -= len(old.Value)
		}
		c.entries += log.set(tick, text)
		c.logged += len(text)
	}
}

func (c *cast) logOf(e *host.Event) *track[string] {
	if e.NPC != "" {
		return &c.roles[c.index(e.NPC)].log
	}
	if c.printed == nil {
		c.printed = map[string]*track[string]{}
	}
	if c.printed[e.Plugin] == nil {
		c.printed[e.Plugin] = &track[string]{}
	}
	return c.printed[e.Plugin]
}

func (c *cast) keepLog(log *track[string], ticks span) {
	c.entries += log.keep(ticks)
	for _, entry := range *log {
		c.logged += len(entry.Value)
	}
}

// logUntil returns an NPC's latest lines, among those that its behaviour printed as it loaded.
func (c *cast) logUntil(tick int, npc, behaviour string) (lines track[string]) {
	var entries track[string]
	if printed := c.printed[behaviour]; printed != nil {
		entries = printed.until(tick).last(maxLogLines)
	}
	entries = slices.Concat(entries, c.role(npc).log.until(tick).last(maxLogLines))
	slices.SortStableFunc(entries, func(a, b dated[string]) int { return cmp.Compare(a.Tick, b.Tick) })
	for _, entry := range entries {
		for line := range strings.SplitSeq(entry.Value, "\n") {
			lines = append(lines, dated[string]{entry.Tick, line})
		}
	}
	return lines.last(maxLogLines)
}
