package enginetest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

var engines = flag.Bool("engines", false, "build the C library, and run it from C, C#, Godot and Wine")

var (
	root      = must(filepath.Abs("../../../.."))
	wasmGuard = inRoot("examples/guard-c/guard.wasm")
	// scratch holds what the tests share.
	scratch string
)

func TestMain(m *testing.M) {
	scratch = must(os.MkdirTemp("", "npchost-engines-"))
	defer os.RemoveAll(scratch)
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func inRoot(path string) string { return filepath.Join(root, path) }

func testdata(path string) string { return must(filepath.Abs(filepath.Join("testdata", path))) }

func command(ctx context.Context, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.WaitDelay = append(append(os.Environ(), "LC_ALL=C.UTF-8"), env...), time.Minute
	return cmd
}

// run returns all that a program printed, and ends the test if it fails.
func run(t testing.TB, env []string, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 9*time.Minute)
	defer cancel()
	out, err := command(ctx, env, testenv.Tool(t, program), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return strings.ReplaceAll(string(out), "\r\n", "\n")
}

type product struct {
	once sync.Once
	made bool
}

var products sync.Map

// built returns a folder that build has filled, once for all tests.
func built(t testing.TB, name string, build func(dir string)) string {
	t.Helper()
	if !*engines {
		t.Skip("this test needs the flag -engines")
	}
	entry, _ := products.LoadOrStore(name, &product{})
	p, dir := entry.(*product), filepath.Join(scratch, name)
	p.once.Do(func() {
		must(0, os.Mkdir(dir, 0o777))
		build(dir)
		p.made = true
	})
	if !p.made {
		testenv.Missing(t, "an earlier test could not build %s", name)
	}
	return dir
}

func library(t testing.TB) string {
	return built(t, "library", func(dir string) {
		run(t, []string{"CFLAGS=-Werror"}, "sh", inRoot("cmd/npchost/libnpchost/build.sh"), dir)
	})
}

// flushToZero is the environment of a process whose threads flush tiny floats to zero.
func flushToZero(t testing.TB) []string {
	dir := built(t, "flush", func(dir string) { run(t, nil, "cc", "-shared", "-fPIC", "-o", dir+"/flush.so", testdata("flush.c")) })
	return []string{"LD_PRELOAD=" + dir + "/flush.so"}
}

func loadScene(file string, mods ...string) *scene.Scene {
	return must(scene.Load(file, scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{}), wasm.New(wasm.Options{})}, Mods: mods}))
}

// windowOptions opens a scene with a WASM guard, and a Lua NPC that works with tiny floats.
func windowOptions(more string) string {
	return fmt.Sprintf(`{"scene": %q, "mods": [%q]%s}`, testdata("window/scene.toml"), wasmGuard, more)
}

func windowWorld(t testing.TB) *host.World {
	return playWindow(t, loadScene(testdata("window/scene.toml"), wasmGuard))
}

const windowTicks = 600

// heroZ is where each client places the hero before a tick.
func heroZ(tick int) float64 { return min(0.5+float64(tick)/16, 9.5) }

// playWindow plays a scene through the Go API.
func playWindow(t testing.TB, s *scene.Scene) *host.World {
	world := must(host.New(s.Config()))
	t.Cleanup(func() { world.Close() })
	for tick := range windowTicks {
		must(world.Step(host.Place{Name: "hero", At: geom.XZ(12.5, heroZ(tick))}))
	}
	return world
}

func wantAll(t testing.TB, printed string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(printed, part) {
			t.Errorf("%q is not in:\n%.6000s", part, printed)
		}
	}
}

// manualBlocks returns a page's fenced blocks in a language.
func manualBlocks(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile(inRoot(page)))), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}
