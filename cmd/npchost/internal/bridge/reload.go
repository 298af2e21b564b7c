package bridge

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// Reloaded is the outcome of a reload. With problems, the old code runs on.
type Reloaded struct {
	// NeedRestart names the changes that only a new world can show.
	NeedRestart []string  `json:"need_restart,omitzero"`
	Problems    []Problem `json:"problems,omitzero"`
}

func (s *Server) reload(_ context.Context, request Request) (any, error) {
	var message struct {
		Header
		sentFiles
		Behaviour string  `json:"behaviour"`
		Lua       *string `json:"lua"`
		WASM      []byte  `json:"wasm"`
	}
	err := s.decodeForWorld(request, &message)
	switch {
	case err != nil:
		return nil, err
	case message.Behaviour == "" && message.Lua == nil && message.WASM == nil:
		return s.reloadFiles(message.sentFiles)
	case message.Behaviour == "" || (message.Lua == nil) == (message.WASM == nil) || !message.empty():
		return nil, badMessage(`reload: send files, or a "behaviour" with either "lua" or "wasm"`)
	case message.Lua != nil:
		return nil, s.swap(message.Behaviour, ".lua", []byte(*message.Lua))
	}
	return nil, s.swap(message.Behaviour, ".wasm", message.WASM)
}

func (s *Server) reloadFiles(files sentFiles) (_ any, err error) {
	from := s.source
	if !files.empty() {
		if from.sent == nil {
			return nil, badMessage(`reload: the served scene reads its files from the disk; send a "behaviour" with "lua" or "wasm"`)
		}
		if from.sent, err = files.over(from.sent); err != nil {
			return nil, err
		}
	}
	needRestart, err := s.apply(from.load())
	if err == nil {
		s.source = from
	}
	return Reloaded{NeedRestart: needRestart}, err
}

// apply takes the result of loading the world's scene again.
func (s *Server) apply(next *scene.Scene, err error) (needRestart []string, _ error) {
	if err == nil {
		needRestart, err = s.play.Reload(next)
	}
	if err == nil {
		*s.behaviours, s.swaps = behaviours{scene: next}, nil
	}
	if s.options.OnReload != nil {
		s.options.OnReload(err)
	}
	return needRestart, err
}

// swap compiles code for the next tick to put in place of a running behaviour's.
func (s *Server) swap(behaviour, ending string, code []byte) error {
	if s.play.World.Manifest(behaviour) == nil {
		return fmt.Errorf("no NPC has had the behaviour %.128q", behaviour)
	}
	file := strings.TrimSuffix(path.Base(behaviour), path.Ext(behaviour)) + ending
	library, err := scene.NewLibrary(scene.Options{Runtimes: s.options.Loading.Runtimes, FS: fstest.MapFS{file: {Data: code}}})
	if err != nil {
		return err
	}
	plugin, err := library.Plugin(file)
	if err != nil {
		return err
	}
	s.swaps = slices.DeleteFunc(s.swaps, func(r host.Reload) bool { return r.Behaviour == behaviour })
	s.swaps = append(s.swaps, host.Reload{Behaviour: behaviour, Plugin: plugin})
	return nil
}

// keepSwaps remembers the code that the world has accepted, so that a load keeps it.
func (s *Server) keepSwaps() {
	for _, swap := range s.swaps {
		if running := s.play.World.Manifest(swap.Behaviour); running == nil || running.Digest != swap.Plugin.Manifest().Digest {
			continue
		}
		if s.behaviours.swapped == nil {
			s.behaviours.swapped = map[string]abi.Plugin{}
		}
		s.behaviours.swapped[swap.Behaviour] = swap.Plugin
	}
	s.swaps = nil
}

// watch reloads a scene when its files change, if the options ask for that.
func (s *Server) watch(loaded *scene.Scene) (stop func(), err error) {
	if !s.options.Watch {
		return func() {}, nil
	}
	watcher, err := session.Watch(loaded)
	if err != nil {
		return nil, err
	}
	watching, stop := context.WithCancel(context.Background())
	go func() {
		defer watcher.Close()
		for {
			select {
			case next := <-watcher.Loads:
				s.filesChanged(watching, next)
			case <-watching.Done():
				return
			}
		}
	}()
	return stop, nil
}

func (s *Server) filesChanged(watching context.Context, loaded session.Loaded) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if watching.Err() != nil {
		return
	}
	if s.source.sent != nil { // the watcher has not seen what the client sent since the start
		loaded.Scene, loaded.Err = s.source.load()
	}
	needRestart, err := s.apply(loaded.Scene, loaded.Err)
	s.reloaded = &Reloaded{NeedRestart: needRestart, Problems: Problems(err)}
}
