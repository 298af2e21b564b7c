// Package testenv finds the outside tools and data that this module's own tests
// use. It is public only because packages in every folder need it, and it is not
// part of the supported API.
package testenv

import (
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

// Data returns the path of a file or folder under NPCHOST_TESTDATA.
func Data(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("NPCHOST_TESTDATA")
	if root == "" {
		Missing(t, "this test needs NPCHOST_TESTDATA to name a folder that holds %s", name)
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "this test needs %s under NPCHOST_TESTDATA: %v", name, err)
	}
	return path
}
