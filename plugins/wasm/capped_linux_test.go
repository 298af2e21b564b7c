//go:build !race

package wasm

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/testenv"
)

// The race detector and emulators need more address space than this for themselves.
func TestHostileModulesIn3GB(t *testing.T) {
	if output, _ := exec.Command("go", "env", "GOHOSTARCH").Output(); strings.TrimSpace(string(output)) != runtime.GOARCH {
		t.Skip("the test binary is emulated")
	}
	output, err := exec.Command(testenv.Tool(t, "sh"), "-c", `ulimit -v 3145728 && exec "$0" -test.run '^TestHostileModules$' -test.v`, os.Args[0]).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: TestHostileModules ") {
		t.Fatalf("%v\n%s", err, output)
	}
}
