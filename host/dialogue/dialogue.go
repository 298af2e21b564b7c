// Package dialogue gives an NPC a line to say when its state changes: a written
// one, or one from an optional language model. It only reads a world, so nothing
// that is said can change what happens.
package dialogue

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/npchost/npchost/host"
)

// The values of a line's [host.Event.Source].
const (
	sourceFallback = "fallback"
	sourceModel    = "model"
)

// Options configure a [Speaker]. The zero value speaks the behaviours' own lines.
type Options struct {
	// Lines replaces the behaviours' fallback lines, by state. An empty list makes a
	// state silent.
	Lines map[string][]string
	// Timeout is how long the model has for a line. 0 means 2 seconds.
	Timeout time.Duration
	// MaxLength is the most characters in a line. 0 means 120.
	MaxLength int
	// BlockedWords are words and phrases that no line may hold, in any letter case.
	BlockedWords []string
	// Model is asked for lines. Nil means fallback lines only.
	Model *Model
}

// Model is a language model behind an OpenAI-style chat endpoint.
type Model struct {
	// URL is the server, its /v1 folder, or the whole of .../chat/completions. Name
	// is the model's name there.
	URL, Name string
	// Key, if set, is sent as a bearer token.
	Key string `json:"-"`
}

// String names the model and leaves out its URL and key, so that printing it with %v leaks neither.
func (m Model) String() string { return "model " + m.Name }

// Speaker turns one world's state changes into lines. Call its methods from the
// goroutine that steps the world.
type Speaker struct {
	script *script
	asker  *asker // nil without a model

	changed map[string]bool // empty between calls
	changes []*host.Event
}

// New returns a speaker, and asks the model once in the background so that its
// server loads it. Its errors never quote the model's URL or key.
func New(o Options) (*Speaker, error) {
	if o.Timeout < 0 || o.MaxLength < 0 {
		return nil, errors.New("the dialogue's timeout and maximum length cannot be negative")
	}
	f := newFilter(cmp.Or(o.MaxLength, 120), o.BlockedWords)
	s := &Speaker{script: newScript(o.Lines, f), changed: map[string]bool{}}
	if o.Model != nil {
		c, err := newChat(*o.Model, f)
		if err != nil {
			return nil, err
		}
		s.asker = newAsker(c, cmp.Or(o.Timeout, 2*time.Second))
		s.asker.warmUp()
	}
	return s, nil
}

// Hear takes the events of the world's latest Step and returns that tick's
// [host.EventLine] events. It never waits: a model's line, or the fallback that
// stands in for it, comes from a later call.
func (s *Speaker) Hear(w *host.World, events []host.Event) []host.Event {
	s.findChanges(events)
	var lines []host.Event
	if s.asker != nil {
		lines = s.asker.collect(w, s.changed)
	}
	for left, change := range slices.Backward(s.changes) {
		delete(s.changed, change.NPC)
		body, present := w.Body(change.NPC)
		if !present {
			continue
		}
		text := s.script.pick(w, body)
		if text != "" && (s.asker == nil || !s.asker.ask(body, text)) {
			// Events are large, so room is made once for all that may follow.
			lines = append(slices.Grow(lines, left+1), line(w, body.Name, text, sourceFallback))
		}
	}
	return lines
}

// findChanges finds each NPC's last change of state, latest first.
func (s *Speaker) findChanges(events []host.Event) {
	s.changes = s.changes[:0]
	for i := len(events) - 1; i >= 0; i-- {
		if event := &events[i]; event.Kind == host.EventState && !s.changed[event.NPC] {
			s.changed[event.NPC] = true
			s.changes = append(s.changes, event)
		}
	}
}

func line(w *host.World, npc, text, source string) host.Event {
	return host.Event{Tick: w.Tick(), NPC: npc, Kind: host.EventLine, Text: text, Source: source}
}

// Drain ends a run without waiting: it returns the replies that have come, and
// fallback lines for the requests that are still open.
func (s *Speaker) Drain(w *host.World) []host.Event {
	if s.asker == nil {
		return nil
	}
	s.asker.abandon()
	return s.asker.collect(w, nil)
}

// Err says why the model last failed to give a line, or is nil if it never has.
// It quotes neither the key nor the reply, so it is safe to print. Two errors with
// one reason are equal, so a caller can show each once.
func (s *Speaker) Err() error {
	if s.asker == nil {
		return nil
	}
	return s.asker.lastFailure
}

// Close abandons the open requests and ends their goroutines. From then on the
// speaker gives fallback lines only.
func (s *Speaker) Close() error {
	if s.asker != nil {
		s.asker.close()
	}
	return nil
}
