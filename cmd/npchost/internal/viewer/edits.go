package viewer

import (
	"sync"

	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host/scene"
)

// edits loads the scene's files whenever they are saved, with or without a page, and keeps the newest result.
type edits struct {
	watcher       *session.Watcher
	closing, done chan struct{}

	mutex sync.Mutex
	// newest has the newest sound load, and the error of any load after it. It is nil once taken.
	newest *session.Loaded
}

func watchEdits(s *scene.Scene, options *Options) (*edits, error) {
	watcher, err := session.Watch(s, options.Session.Warn)
	if err != nil {
		return nil, err
	}
	e := &edits{watcher: watcher, closing: make(chan struct{}), done: make(chan struct{})}
	go e.collect(options.OnRefusal)
	return e, nil
}

func (e *edits) collect(onRefusal func(error)) {
	defer close(e.done)
	for {
		select {
		case loaded := <-e.watcher.Loads:
			e.keep(loaded)
			if loaded.Err != nil && onRefusal != nil {
				onRefusal(loaded.Err)
			}
		case <-e.closing:
			return
		}
	}
}

func (e *edits) keep(loaded session.Loaded) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if loaded.Err != nil && e.newest != nil {
		loaded.Scene = e.newest.Scene
	}
	e.newest = &loaded
}

// take returns nil if nothing has been saved since the last call, or nothing is watched.
func (e *edits) take() (loaded *session.Loaded) {
	if e == nil {
		return nil
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	loaded, e.newest = e.newest, nil
	return loaded
}

func (e *edits) close() error {
	if e == nil {
		return nil
	}
	close(e.closing)
	<-e.done
	return e.watcher.Close()
}
