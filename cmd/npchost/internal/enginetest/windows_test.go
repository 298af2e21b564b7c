package enginetest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const mingw = "x86_64-w64-mingw32-gcc"

func TestWindowsUnderWine(t *testing.T) {
	dir := built(t, "windows", func(dir string) {
		cross := []string{"GOOS=windows", "GOARCH=amd64", "CC=" + mingw, "CFLAGS=-Werror"}
		run(t, cross, "sh", inRoot("cmd/npchost/libnpchost/build.sh"), dir)
		run(t, append(cross, "CGO_ENABLED=0"), "go", "build", "-trimpath", "-o", dir, inRoot("cmd/npchost"))
		run(t, nil, mingw, slices.Concat(strictC, []string{"-static", "-I" + dir, "-o", dir + "/lines.exe", testdata("lines.c"), testdata("flush.c"), dir + "/npchost.lib", "-lpthread"})...)
	})
	env := []string{"WINEPREFIX=" + t.TempDir(), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="}
	defer func() {
		wait := exec.Command("wineserver", "--wait") // for this prefix's server, which holds its files
		wait.Env = append(wait.Environ(), env...)
		must(0, wait.Run())
	}()
	onDrive := func(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

	file := inRoot("examples/keep/keep.toml")
	world := must(loadScene(file).NewWorld())
	defer world.Close()
	for range 300 {
		must(world.Step())
	}
	wantAll(t, run(t, env, "wine", filepath.Join(dir, "npchost.exe"), "run", onDrive(file), "--ticks", "300", "--json"), world.Hash())

	program := []string{"wine", filepath.Join(dir, "lines.exe")}
	checkWindow(t, env, program, fmt.Sprintf(`{"scene": %q, "mods": [%q]}`, onDrive(testdata("window/scene.toml")), onDrive(wasmGuard)), "flushes")
	wantAll(t, strings.Join(converse(t, env, program, "{}", "{", "close", hash), "\n"), "bad_message", "no_handle")
}
