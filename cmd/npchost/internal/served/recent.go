package served

import (
	"fmt"

	"github.com/npchost/npchost/host"
)

// keptEvents is how many are kept beside those of the last run.
const keptEvents = 10_000

// recent keeps the events of the last runs, for a client that has missed a reply.
type recent struct {
	runs  []pastRun
	count int
	// forgotten is the last tick whose events may have been let go.
	forgotten int
	// endsBetween means that the last run had no tick, and is the last in runs.
	endsBetween bool
}

type pastRun struct {
	end    int
	events []host.Event
}

func (r *recent) add(end int, isBetween bool, events []host.Event) {
	r.endsBetween = isBetween && len(events) > 0
	if len(events) == 0 {
		return
	}
	for r.count > keptEvents {
		r.count, r.forgotten = r.count-len(r.runs[0].events), r.runs[0].end
		r.runs[0] = pastRun{}
		r.runs = r.runs[1:]
	}
	r.runs, r.count = append(r.runs, pastRun{end, events}), r.count+len(events)
}

// EventsSince returns the events after a tick, and those of a last run that had no tick. The
// error says that the first of them are no longer kept.
func (w *World) EventsSince(tick int) (events []host.Event, err error) {
	r := &w.recent
	for i, run := range r.runs {
		for _, event := range run.events {
			if event.Tick > tick || r.endsBetween && i == len(r.runs)-1 {
				events = append(events, event)
			}
		}
	}
	if tick < r.forgotten {
		err = fmt.Errorf("since: the events up to tick %d are no longer kept", r.forgotten)
	}
	return events, err
}
