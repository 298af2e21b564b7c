// Package session ties a world to its scene, dialogue, recorder and file watcher,
// for the commands that play one.
package session

import (
	"cmp"
	"errors"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/dialogue"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
)

// Options says what a session has beside its world.
type Options struct {
	// Save, if not nil, is restored in place of starting the scene.
	Save []byte
	// AnyLevel accepts a save that was made on other terrain.
	AnyLevel bool
	Record   bool
	Model    *dialogue.Model
	Workers  int
	// Library, if not nil, finds behaviours in place of the scene's, after a reload too.
	// It is not for a session that records.
	Library host.Library
}

// Session is a world being played. Use it from one goroutine.
type Session struct {
	// Scene is the latest load that the world has been given.
	Scene *scene.Scene
	// Standing is the latest load that has the world's level, markers and whatever
	// else only a restart can change.
	Standing *scene.Scene
	World    *host.World

	library  host.Library
	recorder *replay.Recorder
	speaker  *dialogue.Speaker
	// applied is the load that the world has, and changes bring it to Scene.
	applied *scene.Scene
	changes []host.Input
	events  []host.Event
}

// New starts or restores a scene's world.
func New(s *scene.Scene, options Options) (_ *Session, err error) {
	session := &Session{Scene: s, Standing: s, applied: s, library: options.Library}
	config := s.Config()
	config.Workers, config.Library = options.Workers, cmp.Or(options.Library, config.Library)
	if options.Save != nil {
		session.World, err = host.Restore(config, options.Save, host.RestoreOptions{AnyLevel: options.AnyLevel})
	} else {
		session.World, err = host.New(config)
	}
	if err != nil {
		return nil, err
	}
	if options.Record {
		session.recorder, err = replay.NewRecorder(s, session.World)
	}
	if err == nil {
		d := s.Dialogue
		session.speaker, err = dialogue.New(dialogue.Options{
			Lines: d.Lines, Timeout: d.Timeout, MaxLength: d.MaxLength, BlockedWords: d.BlockedWords, Model: options.Model,
		})
	}
	if err != nil {
		return nil, errors.Join(err, session.World.Close())
	}
	return session, nil
}

// Reload has the next step bring the world up to date with a newer load of its
// scene. It names the changes that only a restart can show.
func (s *Session) Reload(next *scene.Scene) (needRestart []string, err error) {
	if _, needRestart, err = next.Changes(s.Standing, s.World); err != nil {
		return nil, err
	}
	var changes []host.Input
	if s.recorder != nil {
		_, err = s.recorder.Reload(next)
	} else {
		changes, _, err = next.Changes(s.applied, s.World)
	}
	if err != nil {
		return nil, err
	}
	if s.library != nil && len(changes) > 0 {
		changes[0] = host.SetLibrary{Library: s.library}
	}
	if s.Scene, s.changes = next, changes; len(needRestart) == 0 {
		s.Standing = next
	}
	return needRestart, nil
}

// Step runs a tick. Its events, with the lines spoken, are good until the next.
// The error is as from [host.World.Step], with the index -1 for a refused reload.
func (s *Session) Step(inputs ...host.Input) (events []host.Event, err error) {
	if s.recorder != nil {
		events, err = s.recorder.Step(inputs...)
	} else {
		events, err = s.World.Step(slices.Concat(s.changes, inputs)...)
		for _, problem := range diag.Split(err) {
			if refused, ok := errors.AsType[*host.InputError](problem); ok {
				refused.Index = max(refused.Index-len(s.changes), -1)
			}
		}
	}
	s.applied, s.changes = s.Scene, nil
	s.events = append(append(s.events[:0], events...), s.speaker.Hear(s.World, events)...)
	return s.events, err
}

// LastLines returns fallback lines for the requests that a model has yet to answer.
func (s *Session) LastLines() []host.Event { return s.speaker.Drain(s.World) }

// ModelErr says why the model last failed to give a line, if it did.
func (s *Session) ModelErr() error { return s.speaker.Err() }

// Recording returns the file of a session that records.
func (s *Session) Recording() ([]byte, error) { return s.recorder.Bytes() }

// Close frees the world and ends any requests to a model.
func (s *Session) Close() error { return errors.Join(s.speaker.Close(), s.World.Close()) }
