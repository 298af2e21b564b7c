package session

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/npchost/npchost/host/scene"
)

func TestWatchSeesAnEditMadeBeforeItBegan(t *testing.T) {
	name := filepath.Join(t.TempDir(), "s.toml")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.WriteFile(name, []byte("seed = 1\nlevel.rows = '.'"), 0o600))
	s, err := scene.Load(name, scene.Options{})
	check(err)
	check(os.WriteFile(name, []byte("seed = 2\nlevel.rows = '.'"), 0o600))
	watcher, err := Watch(s, nil)
	check(err)
	defer watcher.Close()
	select {
	case loaded := <-watcher.Loads:
		if check(loaded.Err); loaded.Scene.Config().Seed != 2 {
			t.Errorf("the seed is %d", loaded.Scene.Config().Seed)
		}
	case <-time.After(time.Minute):
		t.Fatal("the edit was missed")
	}
}
