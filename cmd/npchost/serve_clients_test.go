package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/plugins/lua"
)

// windowWorld is the clients' demo world, made with no scene file and no JSON.
func windowWorld(t *testing.T, slope float64) *host.World {
	t.Helper()
	level, err := host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: 16, Rows: 10, CellSize: 1},
		Rules:  navcore.Rules{WaterLevel: -geom.MaxCoordinate},
		Cell: func(column, row int) host.Cell {
			return host.Cell{Height: float64(column) * slope, Solid: column == 10, Opaque: column == 10 && row != 4 && row != 5}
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

// checkWindowDemo compares what a client printed with the same run through the Go API.
func checkWindowDemo(t *testing.T, printed string, slope, stride float64) {
	t.Helper()
	world := windowWorld(t, slope)
	var lines, states string
	for tick := range 600 {
		events, err := world.Step(host.Place{Name: "hero", At: geom.XZ(12.5, min(0.5+float64(float64(tick)*stride), 9.5))})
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

func runClient(t *testing.T, env []string, program string, args ...string) (string, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// compileCSharp builds the client with one more source file, which has Main.
func compileCSharp(t *testing.T, main string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "client.exe")
	out, err := runClient(t, nil, testenv.Tool(t, "mcs"), "-warnaserror", "-out:"+program,
		"../../examples/csharp/Client.cs", "../../examples/csharp/Json.cs", main)
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

func TestCSharpClientEndsOnTheHashOfTheGoAPI(t *testing.T) {
	mono, demo := testenv.Tool(t, "mono"), compileCSharp(t, "../../examples/csharp/Demo.cs")
	// Mono has its own locale data, so the machine need not have these.
	for _, locale := range []string{"en_US.UTF-8", "de_DE.UTF-8"} {
		out, err := runClient(t, []string{"LANG=" + locale, "LC_ALL=" + locale}, mono, demo, "npchost")
		if err != nil {
			t.Fatalf("%s: %v\n%s", locale, err, out)
		}
		checkWindowDemo(t, out, 0.07, 0.06)
	}
}

func TestCSharpClientWithOddValuesAndErrors(t *testing.T) {
	out, err := runClient(t, []string{"LC_ALL=C.UTF-8"}, testenv.Tool(t, "mono"), compileCSharp(t, "testdata/Edges.cs"))
	want := `added echo
same True True True
problem nobody is called "nobody"
placed True
refused bad_message
removed echo
tick 2, bodies 0
ended True
`
	if err != nil || out != want {
		t.Errorf("%v: got\n%s\nwant\n%s", err, out, want)
	}
}

func TestGodotClientEndsOnTheHashOfTheGoAPI(t *testing.T) {
	godot, project := testenv.Tool(t, "godot3-server"), t.TempDir()
	if err := os.CopyFS(project, os.DirFS("../../examples/godot")); err != nil {
		t.Fatal(err)
	}
	url := startServe(t, "--listen").line()
	env := []string{"NPCHOST_URL=" + url, "HOME=" + project, "XDG_DATA_HOME=" + project, "LC_ALL=C.UTF-8"}
	out, err := runClient(t, env, godot, "--path", project, "--fixed-fps", "60")
	if err != nil || strings.Contains(out, "SCRIPT ERROR") {
		t.Fatalf("%v\n%s", err, out)
	}
	checkWindowDemo(t, out, 1.0/16, 1.0/16)
}
