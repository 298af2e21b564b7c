package session

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/npchost/npchost/host/scene"
)

// quietTime is how long files must rest before a reload. Editors and compilers
// write a file in several steps.
const quietTime = 60 * time.Millisecond

// Loaded is the result of loading a scene again: a scene or an error.
type Loaded struct {
	Scene *scene.Scene
	Err   error
}

// Watcher loads and compiles a scene again, on its own goroutine, when one of its
// files changes.
type Watcher struct {
	// Loads gives each result. Watching waits until it is taken.
	Loads chan Loaded

	notify *fsnotify.Watcher
	scene  *scene.Scene
	// paths holds the scene's files, and folders each folder on the way to one.
	paths, folders map[string]bool
	closing, done  chan struct{}
}

// Watch starts watching a scene's files.
func Watch(s *scene.Scene) (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{
		Loads: make(chan Loaded), notify: notify, scene: s,
		paths: map[string]bool{}, folders: map[string]bool{}, closing: make(chan struct{}), done: make(chan struct{}),
	}
	w.cover(s.Paths())
	go w.run()
	return w, nil
}

// cover watches folders, not files, because an editor may save by renaming another
// file over the old one. It watches their parents too, for a folder that is made anew.
func (w *Watcher) cover(paths []string) {
	for _, path := range paths {
		w.paths[path] = true
		if target, err := filepath.EvalSymlinks(path); err == nil {
			w.paths[target] = true
		}
	}
	for path := range w.paths {
		watched := 0
		for dir := filepath.Dir(path); watched < 2 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if w.folders[dir] = true; w.notify.Add(dir) == nil {
				watched++
			}
		}
		_ = w.notify.Add(path) // for a folder that was listed; a missing file is covered above
	}
}

func (w *Watcher) concerns(event fsnotify.Event) bool {
	return event.Op != fsnotify.Chmod && (w.paths[event.Name] || w.paths[filepath.Dir(event.Name)] || w.folders[event.Name])
}

func (w *Watcher) run() {
	defer close(w.done)
	quiet := soonIfStale(w.scene)
	for {
		select {
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			if w.concerns(event) {
				quiet = time.After(quietTime)
			}
		case _, open := <-w.notify.Errors:
			if !open {
				return
			}
			quiet = time.After(quietTime) // events were lost, so any file may have changed
		case <-quiet:
			quiet = soonIfStale(w.reload())
		}
	}
}

// soonIfStale calls for a reload if a file has changed since a scene read it, which
// may have been before the file was watched.
func soonIfStale(s *scene.Scene) <-chan time.Time {
	if s == nil {
		return nil
	}
	files := s.Bundle().Files
	for _, path := range s.Paths() {
		if read, known := files[filepath.ToSlash(path[len(filepath.VolumeName(path))+1:])]; known {
			if now, err := os.ReadFile(path); err == nil && !bytes.Equal(now, read) {
				return time.After(quietTime)
			}
		}
	}
	return nil
}

// reload returns the new scene, or nil if it did not load.
func (w *Watcher) reload() *scene.Scene {
	w.cover(nil)
	next, err := w.scene.LoadAgain()
	if failed, ok := errors.AsType[*scene.LoadError](err); ok {
		w.cover(failed.Paths)
	} else if err == nil {
		w.cover(next.Paths())
	}
	select {
	case w.Loads <- Loaded{next, err}:
	case <-w.closing:
	}
	return next
}

// Close stops watching.
func (w *Watcher) Close() error {
	close(w.closing)
	err := w.notify.Close()
	<-w.done
	return err
}
