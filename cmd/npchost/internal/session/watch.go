package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"syscall"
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

func (l Loaded) isSame(other Loaded) bool {
	if l.Err != nil || other.Err != nil {
		return fmt.Sprint(l.Err) == fmt.Sprint(other.Err)
	}
	a, b := l.Scene, other.Scene
	return reflect.DeepEqual(a.Library.List(), b.Library.List()) && reflect.DeepEqual(a.Bundle(), b.Bundle())
}

// Watcher loads and compiles a scene again, on its own goroutine, when one of its
// files changes.
type Watcher struct {
	// Loads gives each result. Watching waits until it is taken.
	Loads chan Loaded

	notify *fsnotify.Watcher
	add    func(path string) error
	warn   func(error)
	// scene is the latest sound load, and last the latest that was given out.
	scene *scene.Scene
	last  Loaded
	// paths holds the scene's files, and folders each folder on the way to one.
	paths, folders map[string]bool
	// due fires when it is time to load. written means that one of the scene's own files calls
	// for that; otherwise the load is only a look, and is dropped if it finds nothing new.
	due           <-chan time.Time
	written       bool
	closing, done chan struct{}
}

// Watch starts watching a scene's files. Warn, if not nil, is told of any that cannot be watched.
func Watch(s *scene.Scene, warn func(error)) (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	return watchWith(notify, notify.Add, s, warn), nil
}

func watchWith(notify *fsnotify.Watcher, add func(string) error, s *scene.Scene, warn func(error)) *Watcher {
	w := &Watcher{
		Loads: make(chan Loaded), notify: notify, add: add, warn: warn, scene: s, last: Loaded{Scene: s},
		paths: map[string]bool{}, folders: map[string]bool{}, closing: make(chan struct{}), done: make(chan struct{}),
	}
	w.cover(s.Paths())
	go w.run()
	return w
}

// cover watches folders, not files, because an editor may save by renaming another
// file over the old one. It watches their parents too, for a folder that is made anew.
func (w *Watcher) cover(paths []string) {
	known := len(w.paths)
	for _, path := range paths {
		w.paths[path] = true
		if target, err := filepath.EvalSymlinks(path); err == nil {
			w.paths[target] = true
		}
	}
	tried := map[string]error{}
	add := func(dir string) error {
		if _, isTried := tried[dir]; !isTried {
			tried[dir] = w.add(dir)
		}
		return tried[dir]
	}
	for path := range w.paths {
		w.coverPath(path, add)
	}
	if len(w.paths) > known {
		w.lookSoon() // a file may have changed after it was read and before it was watched
	}
}

func (w *Watcher) coverPath(path string, add func(dir string) error) {
	dir := path
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		dir = filepath.Dir(path)
	}
	for found := 0; found < 2; dir = filepath.Dir(dir) {
		w.folders[dir] = true
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			found++
			if err := add(dir); found == 1 {
				w.warnIfRefused(dir, err)
			}
		}
		if dir == filepath.Dir(dir) {
			return
		}
	}
}

func (w *Watcher) warnIfRefused(dir string, err error) {
	if err == nil || w.warn == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fsnotify.ErrClosed) {
		return
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = errors.New("the system's limit on watches, fs.inotify.max_user_watches, is reached")
	}
	w.warn(fmt.Errorf("cannot watch %s, so edits there are not reloaded: %w", dir, err))
}

// lookSoon never puts off a load, so other programs' files cannot hold one up.
func (w *Watcher) lookSoon() {
	if w.due == nil {
		w.due = time.After(quietTime)
	}
}

func (w *Watcher) note(event fsnotify.Event) {
	changesList := event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)
	switch {
	case w.folders[event.Name]:
		if changesList { // Windows also reports a write to a folder, for any write inside it
			w.lookSoon()
		}
	case w.paths[event.Name] && event.Op != fsnotify.Chmod:
		w.due, w.written = time.After(quietTime), true
	case w.paths[filepath.Dir(event.Name)] && changesList:
		w.lookSoon()
	}
}

func (w *Watcher) run() {
	defer close(w.done)
	for {
		select {
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			w.note(event)
		case _, open := <-w.notify.Errors:
			if !open {
				return
			}
			w.lookSoon() // events were lost, so any file may have changed
		case <-w.due:
			w.reload()
		}
	}
}

func (w *Watcher) reload() {
	written := w.written
	w.due, w.written = nil, false
	w.cover(nil)
	next, err := w.scene.LoadAgain()
	if failed, ok := errors.AsType[*scene.LoadError](err); ok {
		w.cover(failed.Paths)
	} else if err == nil {
		w.scene = next
		w.cover(next.Paths())
	}
	loaded := Loaded{next, err}
	if !written && loaded.isSame(w.last) {
		return
	}
	w.last = loaded
	select {
	case w.Loads <- loaded:
	case <-w.closing:
	}
}

// Close stops watching.
func (w *Watcher) Close() error {
	close(w.closing)
	err := w.notify.Close()
	<-w.done
	return err
}
