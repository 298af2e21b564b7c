package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	// Tests leave nothing in the user's own cache.
	if _, set := os.LookupEnv("NPCHOST_CACHE"); !set {
		os.Setenv("NPCHOST_CACHE", "")
	}
	testscript.Main(m, map[string]func(){"npchost": main})
}

// npchost runs the command in this process.
func npchost(t testing.TB, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, diagnostics bytes.Buffer
	status = execute(t.Context(), args, strings.NewReader(""), &out, &diagnostics)
	return out.String(), diagnostics.String(), status
}

// skipIfShort keeps the longest tests out of the run with the race detector.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes too long for -short")
	}
}

func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("NPCHOST_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand},
	})
}

// statusCommand runs "status N ARGS...": npchost must end with the exit status N.
func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec("npchost", args[1:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("got %s", got)
	}
}
