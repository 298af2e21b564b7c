package session

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

// folder holds a scene and a mod, whose folder of behaviours is listed.
type folder struct {
	*testing.T
	dir   string
	scene *scene.Scene
}

func newFolder(t *testing.T) folder {
	f := folder{T: t, dir: t.TempDir()}
	f.check(os.Mkdir(filepath.Join(f.dir, "behaviours"), 0o700))
	f.write("mod.toml", "name = 'm'\nversion = '1'")
	f.writeSeed(1)
	var err error
	f.scene, err = scene.Load(filepath.Join(f.dir, "s.toml"), scene.Options{Mods: []string{f.dir}, Runtimes: []abi.Runtime{lua.New(lua.Options{})}})
	f.check(err)
	return f
}

func (f folder) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) write(name, text string) {
	f.check(os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600))
}

// writeSeed saves by renaming, so that no load sees half of it.
func (f folder) writeSeed(seed int) {
	f.write("draft", fmt.Sprintf("seed = %d\nlevel.rows = '.'", seed))
	f.check(os.Rename(filepath.Join(f.dir, "draft"), filepath.Join(f.dir, "s.toml")))
}

func (f folder) watch() *Watcher {
	watcher, err := Watch(f.scene, func(err error) { f.Error(err) })
	f.check(err)
	f.Cleanup(func() { watcher.Close() })
	return watcher
}

// next returns the next load, and keeps doing something until it comes.
func (f folder) next(watcher *Watcher, meanwhile func(round int)) *scene.Scene {
	f.Helper()
	for round, giveUp := 0, time.After(time.Minute); ; round++ {
		select {
		case loaded := <-watcher.Loads:
			f.check(loaded.Err)
			return loaded.Scene
		case <-time.After(time.Millisecond):
			meanwhile(round)
		case <-giveUp:
			f.Fatal("the edit was missed")
		}
	}
}

func TestWatchSeesAnEditMadeBeforeItBegan(t *testing.T) {
	f := newFolder(t)
	f.writeSeed(2)
	if seed := f.next(f.watch(), func(int) {}).Config().Seed; seed != 2 {
		t.Errorf("the seed is %d", seed)
	}
}

func TestOtherFilesNeitherDelayNorCauseAReload(t *testing.T) {
	f := newFolder(t)
	watcher := f.watch()
	busy := func(edit func()) func(int) {
		return func(round int) {
			for _, dir := range []string{".", "behaviours"} {
				f.write(dir+"/game.log", fmt.Sprint(round))
				f.write(dir+"/scratch", "")
				f.check(os.Remove(filepath.Join(f.dir, dir, "scratch")))
			}
			if round == 150 {
				edit()
			}
		}
	}
	if _, err := f.next(watcher, busy(func() { f.write("behaviours/new.lua", "") })).Library.Origin("new"); err != nil {
		t.Errorf("the first load: %v", err)
	}
	if seed := f.next(watcher, busy(func() { f.writeSeed(2) })).Config().Seed; seed != 2 {
		t.Errorf("the second load has the seed %d", seed)
	}
}

func TestWatchSaysWhatTheSystemRefuses(t *testing.T) {
	f := newFolder(t)
	notify, err := fsnotify.NewWatcher()
	f.check(err)
	add := func(path string) error {
		if filepath.Base(path) == "behaviours" {
			return syscall.ENOSPC
		}
		return notify.Add(path)
	}
	warnings := make(chan error, 100)
	watcher := watchWith(notify, add, f.scene, func(err error) { warnings <- err })
	defer watcher.Close()
	if len(warnings) == 0 {
		t.Fatal("there is no warning")
	}
	if got := (<-warnings).Error(); !strings.Contains(got, "behaviours, so edits there are not reloaded: the system's limit") {
		t.Error(got)
	}
	f.writeSeed(2)
	if seed := f.next(watcher, func(int) {}).Config().Seed; seed != 2 {
		t.Errorf("the rest is not watched: the seed is %d", seed)
	}
}
