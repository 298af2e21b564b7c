// Package session ties a world to its driver, its dialogue and the watch on its files, for
// the commands that play one.
package session

import (
	"cmp"
	"errors"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/dialogue"
	"github.com/npchost/npchost/host/driver"
	"github.com/npchost/npchost/host/scene"
)

// Options holds what is the same for each world that a command plays.
type Options struct {
	Model   *dialogue.Model
	Workers int
	Limits  abi.Limits
	// Warn, if set, is told of trouble that does not stop the world. It may be told the same
	// again, and from another goroutine.
	Warn func(error)
}

// From says what a world is made from.
type From struct {
	// Origin gives all that only a restart can change, such as the level and markers.
	Origin *scene.Scene
	// Save, if not nil, is restored in place of starting the scene.
	Save    []byte
	Restore host.RestoreOptions
	// Scene, if not nil, is a later load, which the world had when it was saved.
	Scene *scene.Scene
	// Library, if not nil, finds behaviours in place of the scene's.
	Library host.Library
	Limits  abi.Limits
	// Exact restores the save as it is, without what the scene has gained since.
	Exact bool
}

// World makes a world with no session.
func (from From) World(workers int) (*host.World, error) {
	config, later := from.Origin.Config(), cmp.Or(from.Scene, from.Origin).Config()
	config.Library, config.Mods = cmp.Or(from.Library, later.Library), later.Mods
	config.SharedFacts, config.Performs = later.SharedFacts, later.Performs
	config.Limits, config.Workers = from.Limits, workers
	if from.Save == nil {
		return host.New(config)
	}
	if from.Exact {
		config.NPCs, config.Players, config.Doors, config.Facts = nil, nil, nil, abi.Value{}
	}
	return host.Restore(config, from.Save, from.Restore)
}

// Session is a world being played. Use it from one goroutine.
type Session struct {
	World  *host.World
	Driver *driver.Driver
	// BeforeClose, if set, is called by Close while the world is still whole.
	BeforeClose func()

	origin  *scene.Scene
	speaker *dialogue.Speaker
	warner  warner
	events  []host.Event
}

// New starts or restores a world.
func New(from From, options Options) (*Session, error) {
	d := from.Origin.Dialogue
	speaker, err := dialogue.New(dialogue.Options{
		Lines: d.Lines, Timeout: d.Timeout, MaxLength: d.MaxLength, BlockedWords: d.BlockedWords, Model: options.Model,
	})
	if err != nil {
		return nil, err
	}
	world, err := from.World(options.Workers)
	if err != nil {
		return nil, errors.Join(err, speaker.Close())
	}
	return &Session{
		World: world, Driver: driver.New(cmp.Or(from.Scene, from.Origin), world),
		origin: from.Origin, speaker: speaker, warner: warner{warn: options.Warn},
	}, nil
}

// Origin returns the load of the scene that gave the world its level.
func (s *Session) Origin() *scene.Scene { return s.origin }

// NeedRestart names what only a restart can show of a newer load of the scene. Its error is
// the one that a reload would give.
func (s *Session) NeedRestart(next *scene.Scene) ([]string, error) {
	_, needRestart, err := next.Changes(s.origin, s.World)
	return needRestart, err
}

// Reload has the next step bring the world up to date with a newer load of its scene.
func (s *Session) Reload(next *scene.Scene) (needRestart []string, err error) {
	if needRestart, err = s.NeedRestart(next); err == nil {
		_, err = s.Driver.Reload(next)
	}
	return needRestart, err
}

// Step is [driver.Driver.Step], with the lines that are spoken among its events.
func (s *Session) Step(inputs ...host.Input) ([]host.Event, error) {
	events, err := s.Driver.Step(inputs...)
	return s.WithLines(events), err
}

// Apply is [driver.Driver.Apply], with the lines that are spoken among its events.
func (s *Session) Apply(inputs ...host.Input) ([]host.Event, error) {
	events, err := s.Driver.Apply(inputs...)
	return s.WithLines(events), err
}

// WithLines adds what is spoken to the events of the latest tick. The result is good until the next.
func (s *Session) WithLines(events []host.Event) []host.Event {
	s.events = append(append(s.events[:0], events...), s.speaker.Hear(s.World, events)...)
	s.warner.hear(s.World, events, s.speaker.Err())
	return s.events
}

// LastLines ends a run. It returns fallback lines for the requests that a model has yet to answer.
func (s *Session) LastLines() []host.Event {
	lines := s.speaker.Drain(s.World)
	s.warner.look(s.World, s.speaker.Err())
	return lines
}

// Close frees the world and ends any requests to a model.
func (s *Session) Close() error {
	if s.BeforeClose != nil {
		s.BeforeClose()
	}
	return errors.Join(s.speaker.Close(), s.World.Close())
}

// Walks returns the inputs that a step of several ticks repeats on the later ones.
func Walks(inputs []host.Input) (walks []host.Input) {
	for _, input := range inputs {
		if _, ok := input.(host.Walk); ok {
			walks = append(walks, input)
		}
	}
	return walks
}
