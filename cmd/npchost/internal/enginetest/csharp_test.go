package enginetest

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/plugins/lua"
)

// demoWorld is the world of the C# demo, made with no scene file and no JSON.
func demoWorld(t *testing.T) *host.World {
	t.Helper()
	level, err := host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: 16, Rows: 10, CellSize: 1},
		Rules:  navcore.Rules{WaterLevel: -geom.MaxCoordinate},
		Cell: func(column, row int) host.Cell {
			return host.Cell{Height: float64(column) * 0.07, Solid: column == 10, Opaque: column == 10 && row != 4 && row != 5}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	library, err := scene.NewLibrary(scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{})}})
	if err != nil {
		t.Fatal(err)
	}
	world, err := host.New(host.Config{
		Level: level, Library: library,
		Markers: []abi.Marker{{Kind: abi.Path, ID: "round", Points: []geom.Vec3{geom.XZ(7.5, 5), geom.XZ(2.5, 5)}}},
		NPCs:    []host.NPC{{Name: "Zoë", Behaviour: "guard", At: geom.XZ(2.5, 5), Params: abi.Table(map[string]abi.Value{"path": abi.String("round")})}},
		Players: []host.Player{{Name: "hero", At: geom.XZ(12.5, 0.5)}},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { world.Close() })
	return world
}

// checkDemo compares what a client printed with the same run through the Go API.
func checkDemo(t *testing.T, printed string) {
	t.Helper()
	world := demoWorld(t)
	var lines, states string
	for tick := range 600 {
		events, err := world.Step(host.Place{Name: "hero", At: geom.XZ(12.5, min(0.5+float64(float64(tick)*0.06), 9.5))})
		if err != nil {
			t.Fatal(err)
		}
		for _, event := range events {
			if event.Kind == host.EventState {
				lines += fmt.Sprintln(event.Tick, event.NPC, event.State)
				states += event.State + " "
			}
		}
	}
	if states != "patrol notice chase give_up patrol " {
		t.Fatalf("the guard went through %s", states)
	}
	_, rest, found := strings.Cut(printed, lines)
	var at, front geom.Vec3
	var hash string
	_, err := fmt.Sscanf(rest, "at %g %g %g looking %g %g\nhash %s", &at.X, &at.Y, &at.Z, &front.X, &front.Z, &hash)
	guard, _ := world.Body("Zoë")
	off := math.Max(at.Sub(guard.Position).Length(), front.Distance(geom.Direction(guard.Facing)))
	if !found || err != nil || hash != world.Hash() || off > 0.001 {
		t.Errorf("the client printed\n%s\nwant\n%sat %v facing %v\nhash %s", printed, lines, guard.Position, guard.Facing, world.Hash())
	}
}

var stressSeconds = flag.Int("stress-seconds", 2, "how long C# runs beside threads that allocate")

// commandLine builds npchost, for the child process.
func commandLine(t *testing.T) string {
	return built(t, "command", func(dir string) { run(t, nil, "go", "build", "-o", dir, inRoot("cmd/npchost")) }) + "/npchost"
}

// csharpChecks builds the package, its sample and testdata/csharp, and returns the command that runs them.
func csharpChecks(t *testing.T, runtime string) []string {
	if runtime == "mono" {
		dir := built(t, runtime+"-checks", func(dir string) {
			run(t, nil, "mcs", slices.Concat([]string{"-warnaserror", "-main:Checks", "-out:" + dir + "/Checks.exe", inRoot("examples/csharp/Samples~/Demo/Demo.cs")},
				must(filepath.Glob(inRoot("examples/csharp/Runtime/*.cs"))), must(filepath.Glob(testdata("csharp/*.cs"))))...)
		})
		return []string{"mono", dir + "/Checks.exe"}
	}
	dir := built(t, runtime+"-checks", func(dir string) {
		run(t, []string{"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1"},
			"dotnet", "build", testdata("csharp/Checks.csproj"), "--disable-build-servers", "--source", dir, "--artifacts-path", dir, "-c", "Release", "-o", dir)
	})
	return []string{"dotnet", dir + "/Checks.dll"}
}

type csharpRun func(env []string, args ...string) string

func onEachRuntime(t *testing.T, test func(t *testing.T, checks csharpRun)) {
	for _, runtime := range []string{"mono", "dotnet"} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			program := csharpChecks(t, runtime)
			paths := []string{"LD_LIBRARY_PATH=" + library(t), "PATH=" + filepath.Dir(commandLine(t)) + ":" + os.Getenv("PATH")}
			test(t, func(env []string, args ...string) string {
				t.Helper()
				return run(t, slices.Concat(paths, env), program[0], slices.Concat(program[1:], args)...)
			})
		})
	}
}

var transports = []string{"library", "child"}

func TestTheCSharpDemoEndsOnTheHashOfTheGoAPI(t *testing.T) {
	onEachRuntime(t, func(t *testing.T, checks csharpRun) {
		checkDemo(t, checks(nil, "demo"))
		checkDemo(t, checks([]string{"LC_ALL=de_DE.UTF-8"}, "demo", "npchost"))
	})
}

func TestTheManualsCSharp(t *testing.T) {
	dir := built(t, "manual", func(dir string) {
		source := "using System; using Npchost; class Manual { static void Main(string[] args) { Environment.CurrentDirectory = args[0];\n%s} }"
		must(0, os.WriteFile(dir+"/Manual.cs", fmt.Appendf(nil, source, manualBlocks("docs/csharp.md", "csharp")[0]), 0o666))
		run(t, nil, "mcs", append(must(filepath.Glob(inRoot("examples/csharp/Runtime/*.cs"))), dir+"/Manual.cs", "-out:"+dir+"/Manual.exe")...)
	})
	wantAll(t, run(t, []string{"LD_LIBRARY_PATH=" + library(t)}, "mono", dir+"/Manual.exe", root), "Zoë enters chase\n", "hero is at 12.5, 5\n")
}

func TestCSharpWithOddValuesAndErrors(t *testing.T) {
	const want = `added echo
no NaN
same True True True
problem nobody is called "nobody"
placed True
refused bad_message
suspended True facing 45
removed echo
tick 2, bodies 0
closed
ended True
`
	onEachRuntime(t, func(t *testing.T, checks csharpRun) {
		for _, transport := range transports {
			if out := checks(nil, "edges", transport); out != want {
				t.Errorf("%s: got\n%s\nwant\n%s", transport, out, want)
			}
		}
	})
}

func TestCSharpWritesNumbersThatGoReadsBack(t *testing.T) {
	onEachRuntime(t, func(t *testing.T, checks csharpRun) {
		lines := strings.Split(strings.TrimSpace(checks(nil, "numbers")), "\n")
		for _, line := range lines {
			bits, written, _ := strings.Cut(line, " ")
			if got := fmt.Sprint(math.Float64bits(must(strconv.ParseFloat(written, 64)))); got != bits || !json.Valid([]byte(written)) {
				t.Fatalf("the number with the bits %s was written as %s", bits, written)
			}
		}
		if len(lines) < 20_000 {
			t.Errorf("only %d numbers were written", len(lines))
		}
	})
}

func TestASteadyFrameInCSharpAllocatesNothing(t *testing.T) {
	onEachRuntime(t, func(t *testing.T, checks csharpRun) {
		for _, transport := range transports {
			wantAll(t, checks(nil, "steady", transport, inRoot("examples/c/window.toml")), "True: 0 bytes")
		}
	})
}

func TestCSharpBesideThreadsThatAllocate(t *testing.T) {
	onEachRuntime(t, func(t *testing.T, checks csharpRun) {
		out := checks(flushToZero(t), "stress", testdata("window/scene.toml"), wasmGuard, fmt.Sprint(*stressSeconds))
		t.Log(out)
		wantAll(t, out, "flushes True\n", "hashes "+windowWorld(t).Hash()+"\n")
	})
}
