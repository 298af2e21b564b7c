// Package testenv finds the outside tools and data that this module's own tests
// use. It is public only because packages in every folder need it, and it is not
// part of the supported API.
package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips the test with a reason, or fails it when NPCHOST_REQUIRE_TOOLS
// is set, so that CI cannot pass by skipping.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("NPCHOST_REQUIRE_TOOLS") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Tool returns the path of a program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "this test needs %s on the PATH", name)
	}
	return path
}

// Data returns the path of a file or folder under NPCHOST_TESTDATA. Other people's
// maps cannot be installed as tools can, so a test that lacks them always skips. It
// then adds a line to the file that NPCHOST_SKIP_LOG names, if any.
func Data(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("NPCHOST_TESTDATA")
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); root != "" && err == nil {
		return path
	}
	reason := "needs " + name + " in the folder that NPCHOST_TESTDATA names"
	if log := os.Getenv("NPCHOST_SKIP_LOG"); log != "" {
		if err := appendLine(log, t.Name()+" "+reason); err != nil {
			t.Fatal(err)
		}
	}
	t.Skip("this test " + reason)
	return ""
}

func appendLine(name, line string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return errors.Join(err, file.Close())
}
