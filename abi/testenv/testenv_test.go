package testenv_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/testenv"
)

// spy is a test that only notes how it ends.
type spy struct {
	testing.TB
	ending chan string
}

func (s spy) end(how string) {
	s.ending <- how
	runtime.Goexit()
}

func (s spy) Skip(...any)           { s.end("skips") }
func (s spy) Skipf(string, ...any)  { s.end("skips") }
func (s spy) Fatalf(string, ...any) { s.end("fails") }

func wantEnding(t *testing.T, want string, find func(testing.TB, string) string, name string) {
	t.Helper()
	s := spy{t, make(chan string)}
	go func() {
		find(s, name)
		s.end("goes on")
	}()
	if got := <-s.ending; got != want {
		t.Errorf("a test that needs %s %s, but should be one that %s", name, got, want)
	}
}

func TestOnlyAMissingToolFailsInCI(t *testing.T) {
	root := t.TempDir()
	log := filepath.Join(root, "log")
	t.Setenv("NPCHOST_SKIP_LOG", log)
	t.Setenv("NPCHOST_REQUIRE_TOOLS", "")
	wantEnding(t, "skips", testenv.Tool, "no-such-tool")
	t.Setenv("NPCHOST_REQUIRE_TOOLS", "1")
	wantEnding(t, "fails", testenv.Tool, "no-such-tool")

	t.Setenv("NPCHOST_TESTDATA", "")
	wantEnding(t, "skips", testenv.Data, "testenv.go")
	t.Setenv("NPCHOST_TESTDATA", root)
	wantEnding(t, "skips", testenv.Data, "maps")
	wantEnding(t, "goes on", testenv.Data, "log")

	logged, err := os.ReadFile(log)
	if err != nil || strings.Count(string(logged), "\n") != 2 || !strings.Contains(string(logged), t.Name()+" needs maps") {
		t.Errorf("the log has %q: %v", logged, err)
	}
}
