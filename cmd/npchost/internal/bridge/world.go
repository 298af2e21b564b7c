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
	play, err := s.newSession(loaded, allowed, save, false)
	if err != nil {
		return err
	}
	stop, err := s.watch(loaded)
	if err != nil {
		return errors.Join(fmt.Errorf("cannot watch files: %w", err), play.Close())
	}
	s.stopWatching()
	s.source, s.behaviours, s.stopWatching = from, allowed, stop
	s.swaps, s.reloaded = nil, nil
	s.takeOver(play)
	return nil
}

func (s *Server) newSession(loaded *scene.Scene, allowed *behaviours, save []byte, anyLevel bool) (*session.Session, error) {
	options := s.options.Session
	options.Library, options.Save, options.AnyLevel = allowed, save, anyLevel
	return session.New(loaded, options)
}

func (s *Server) takeOver(play *session.Session) {
	if s.play != nil {
		_ = s.play.Close() // the new world is sound however the old one ends
	}
	s.play, s.view = play, view{}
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
	frame := s.frame()
	frame.Problems = Problems(errors.Join(loaded.Warnings...))
	return frame, nil
}

var errNoWorld = codedError{codeNoWorld, `there is no world yet; send "start" first`}

// decodeForWorld decodes a request that needs a world.
func (s *Server) decodeForWorld(request Request, into any) error {
	err := request.Decode(into)
	if err == nil && s.play == nil {
		return errNoWorld
	}
	return err
}

func (s *Server) hash(_ context.Context, request Request) (any, error) {
	if err := s.decodeForWorld(request, &Header{}); err != nil {
		return nil, err
	}
	return struct {
		Tick int    `json:"tick"`
		Hash string `json:"hash"`
	}{s.play.World.Tick(), s.play.World.Hash()}, nil
}

func (s *Server) save(_ context.Context, request Request) (any, error) {
	if err := s.decodeForWorld(request, &Header{}); err != nil {
		return nil, err
	}
	save, err := s.play.World.Save()
	return struct {
		Tick int    `json:"tick"`
		Save []byte `json:"save"`
	}{s.play.World.Tick(), save}, err
}

// load replaces the world with a save, on the same level and under the latest code.
func (s *Server) load(_ context.Context, request Request) (any, error) {
	var message struct {
		Header
		Save     []byte `json:"save"`
		AnyLevel bool   `json:"any_level"`
	}
	if err := s.decodeForWorld(request, &message); err != nil {
		return nil, err
	}
	if len(message.Save) == 0 {
		return nil, badMessage(`load: "save" must be the text from a save reply`)
	}
	play, err := s.newSession(s.play.Standing, s.behaviours, message.Save, message.AnyLevel)
	if err != nil {
		return nil, err
	}
	s.takeOver(play)
	return s.frame(), nil
}
