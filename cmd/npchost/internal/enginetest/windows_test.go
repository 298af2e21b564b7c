package enginetest

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/testenv"
)

const mingw = "x86_64-w64-mingw32-gcc"

// ownWine is the environment of a new Wine prefix in which Go's programs can start.
func ownWine(t *testing.T) []string {
	prefix := t.TempDir()
	system := filepath.Join(prefix, "drive_c/windows/system32")
	must(0, os.MkdirAll(system, 0o777))
	run(t, nil, mingw, slices.Concat(strictC, []string{"-shared", "-o", system + "/bcryptprimitives.dll", testdata("bcryptprimitives.c")})...)
	env := []string{"WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe="}
	// The prefix's server and services outlive each program, so they must not start with its pipes.
	detached := func(program string, args ...string) {
		if err := command(context.Background(), env, testenv.Tool(t, program), args...).Run(); err != nil {
			t.Fatalf("%s %v: %v", program, args, err)
		}
	}
	detached("wineserver", "--persistent")
	t.Cleanup(func() {
		detached("wineserver", "--kill")
		detached("wineserver", "--wait")
	})
	detached("wine", "wineboot")
	return env
}

func TestTheWindowsArchivesUnderWine(t *testing.T) {
	dir := built(t, "windows", func(dir string) {
		testenv.Tool(t, mingw)
		testenv.Tool(t, "zip")
		run(t, []string{"CFLAGS=-Werror"}, "bash", inRoot(".ci/release"), dir, "windows-amd64")
		for _, name := range []string{"npchost-windows-amd64", "libnpchost-windows-amd64"} {
			archive := must(zip.OpenReader(filepath.Join(dir, name+".zip")))
			must(0, os.CopyFS(filepath.Join(dir, name), must(fs.Sub(archive, name))))
			must(0, archive.Close())
		}
	})
	lib := filepath.Join(dir, "libnpchost-windows-amd64")
	run(t, nil, mingw, slices.Concat(strictC, []string{"-static", "-I" + lib, "-o", lib + "/lines.exe", testdata("lines.c"), testdata("flush.c"), lib + "/npchost.lib", "-lpthread"})...)
	env := ownWine(t)
	onDrive := func(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

	file := inRoot("examples/keep/keep.toml")
	world := must(loadScene(file).NewWorld())
	defer world.Close()
	for range 300 {
		must(world.Step())
	}
	wantAll(t, run(t, env, "wine", filepath.Join(dir, "npchost-windows-amd64/npchost.exe"), "run", onDrive(file), "--ticks", "300", "--json"), world.Hash())

	program := []string{"wine", filepath.Join(lib, "lines.exe")}
	checkWindow(t, env, program, fmt.Sprintf(`{"scene": %q, "mods": [%q]}`, onDrive(testdata("window/scene.toml")), onDrive(wasmGuard)), "flushes")
	wantAll(t, strings.Join(converse(t, env, program, "{}", "{", "close", hash), "\n"), "bad_message", "no_handle")
}
