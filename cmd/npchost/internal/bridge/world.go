package bridge

import (
	"context"
	"errors"
	"fmt"

	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host/scene"
)

// Start replaces the world with one of the served scene, which the caller has loaded.
// A save that is not nil is restored. On an error the old world goes on.
func (s *Server) Start(loaded *scene.Scene, save []byte) error {
	return s.begin(source{name: s.options.Scene, options: s.options.Loading}, loaded, save)
}

func (s *Server) begin(from source, loaded *scene.Scene, save []byte) error {
	allowed := &behaviours{scene: loaded}
	play, err := s.newSession(allowed, save, false)
	if err != nil {
		return err
	}
	stop, err := s.watch(loaded)
	if err != nil {
		return errors.Join(fmt.Errorf("cannot watch files: %w", err), play.Close())
	}
	s.stopWatching()
	s.source, s.behaviours, s.stopWatching, s.swaps, s.reloaded = from, allowed, stop, nil, nil
	s.takeOver(play)
	return nil
}

// Restore replaces the world with a save of it, under the latest code. On an error the
// old world goes on.
func (s *Server) Restore(save []byte, anyLevel bool) error {
	if _, err := s.Session(); err != nil {
		return err
	}
	play, err := s.newSession(s.behaviours, save, anyLevel)
	if err == nil {
		s.takeOver(play)
	}
	return err
}

func (s *Server) newSession(allowed *behaviours, save []byte, anyLevel bool) (*session.Session, error) {
	options := s.options.Session
	options.Library, options.Save, options.AnyLevel = allowed, save, anyLevel
	return session.New(allowed.scene, options)
}

func (s *Server) takeOver(play *session.Session) {
	if s.play != nil {
		_ = s.play.Close() // the new world is sound however the old one ends
	}
	s.play, s.view = play, view{}
	if s.options.OnWorld != nil {
		s.options.OnWorld(play)
	}
}

func (s *Server) start(_ context.Context, request Request) (any, error) {
	var message struct {
		Header
		sentFiles
		Terrain *terrain `json:"terrain"`
		Seed    *uint64  `json:"seed"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	from, err := s.sourceOf(message.sentFiles, message.Terrain != nil)
	if err != nil {
		return nil, err
	}
	if message.Seed != nil {
		from.options.Seed = message.Seed
	}
	if message.Terrain != nil {
		if from.options.Level, err = message.Terrain.level(); err != nil {
			return nil, err
		}
	}
	loaded, err := from.load()
	if err != nil {
		return nil, err
	}
	if err := s.begin(from, loaded, nil); err != nil {
		return nil, err
	}
	frame := s.Frame()
	frame.Problems = Problems(errors.Join(loaded.Warnings...))
	return frame, nil
}

func (s *Server) load(_ context.Context, request Request) (any, error) {
	var message struct {
		Header
		Save     []byte `json:"save"`
		AnyLevel bool   `json:"any_level"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	if len(message.Save) == 0 {
		return nil, badMessage(`load: "save" must be the text from a save reply`)
	}
	if err := s.Restore(message.Save, message.AnyLevel); err != nil {
		return nil, err
	}
	return s.Frame(), nil
}
