package enginetest

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

var photograph = flag.Bool("photograph", false, "draw the Godot demo under Xvfb, into docs/godot.png")

// godotProject is the demo's project with the add-on built, and testdata/godot to drive it.
func godotProject(t testing.TB) string {
	lib := library(t)
	return built(t, "project", func(dir string) {
		for _, entry := range []string{"demo", "npcs", "addons"} {
			must(0, os.CopyFS(filepath.Join(dir, entry), os.DirFS(inRoot("examples/godot/"+entry))))
		}
		must(0, os.CopyFS(dir+"/tests", os.DirFS(testdata("godot"))))
		testenv.Tool(t, "godot")
		run(t, []string{"CFLAGS=-Werror"}, "sh", dir+"/addons/npchost/native/build.sh", lib)
		settings := string(must(os.ReadFile(inRoot("examples/godot/project.godot")))) + "\n[autoload]\nDriver=\"*res://tests/driver.gd\"\n"
		must(0, os.WriteFile(dir+"/project.godot", []byte(settings), 0o666))
		template := fmt.Sprintf("custom_template/release=%q\n", testenv.Tool(t, "godot-template-release"))
		must(0, os.WriteFile(dir+"/export_presets.cfg", append(must(os.ReadFile(inRoot("examples/godot/export_presets.cfg"))), template...), 0o666))
		// A headless editor crashes on exit if it has only just found an extension: godotengine/godot#111048.
		must(0, os.CopyFS(dir+"/.godot", fstest.MapFS{"extension_list.cfg": {Data: []byte("res://addons/npchost/npchost.gdextension\n")}}))
		godot(t, nil, "godot", "--headless", "--path", dir, "--import")
	})
}

var godotComplaint = regexp.MustCompile(`(?m)^.{0,12}(ERROR|WARNING)`)

func ownHome(t testing.TB) []string {
	home := t.TempDir()
	return []string{"HOME=" + home, "XDG_DATA_HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_CACHE_HOME=" + home}
}

// godot fails at any error or warning, since those do not change Godot's exit status.
func godot(t testing.TB, env []string, program string, args ...string) string {
	t.Helper()
	out := run(t, append(ownHome(t), env...), program, args...)
	if godotComplaint.MatchString(strings.ReplaceAll(out, "WARNING: Source geometry parsing", "")) { // that meshes are slow to read
		t.Fatalf("%.6000s", out)
	}
	return out
}

// drive runs a script of testdata/godot to its end, as fast as it goes.
func drive(t testing.TB, env, program []string, job ...string) string {
	t.Helper()
	out := godot(t, env, program[0], slices.Concat(program[1:], []string{"--headless", "--fixed-fps", "60", "--quit-after", "20000", "--"}, job)...)
	wantAll(t, out, "\ndone\n")
	return out
}

func fromProject(t testing.TB) []string { return []string{"godot", "--path", godotProject(t)} }

// exported is the game as a player gets it: the release template, a pack and the libraries.
func exported(t testing.TB) []string {
	project := godotProject(t)
	return []string{built(t, "exported", func(dir string) {
		godot(t, nil, "godot", "--headless", "--path", project, "--export-release", "Linux", dir+"/game.x86_64")
	}) + "/game.x86_64"}
}

func inProjectAndExport(t *testing.T, test func(t *testing.T, program []string, isPacked bool)) {
	t.Run("project", func(t *testing.T) { test(t, fromProject(t), false) })
	t.Run("export", func(t *testing.T) { test(t, exported(t), true) })
}

// demoRun is what demo.gd prints.
type demoRun struct {
	States, Lines []string
	Heights       []float64
	Guard, Front  geom.Vec3
	Hash          string
	Packed        bool

	Scene   string
	Terrain struct {
		Vertices []float64
		Indices  []int
	}
	Ticks []struct {
		Hero geom.Vec3
		Open bool
	}
}

// replay gives the Go API the demo's inputs.
func (r *demoRun) replay(t *testing.T) *host.World {
	triangles := make([]geom.Triangle, len(r.Terrain.Indices)/3)
	for i, index := range r.Terrain.Indices {
		v := r.Terrain.Vertices[3*index:]
		triangles[i/3][i%3] = geom.Vec3{X: v[0], Y: v[1], Z: v[2]}
	}
	world := must(must(scene.Load("scene.toml", scene.Options{
		Runtimes: []abi.Runtime{lua.New(lua.Options{})}, FS: fstest.MapFS{"scene.toml": {Data: []byte(r.Scene)}},
		Mods: []string{inRoot("examples/godot/npcs")}, ModsOnDisk: true, Level: &level.Map{Geometry: &host.Geometry{Triangles: triangles}},
	})).NewWorld())
	t.Cleanup(func() { world.Close() })
	for _, tick := range r.Ticks {
		inputs := []host.Input{host.Place{Name: "hero", At: tick.Hero, Facing: new(270.0)}}
		if tick.Open != world.Doors()[0].Open {
			inputs = append(inputs, host.SetDoor{ID: "Door", Open: tick.Open})
		}
		must(world.Step(inputs...))
	}
	return world
}

func TestTheGodotDemo(t *testing.T) {
	inProjectAndExport(t, func(t *testing.T, program []string, isPacked bool) {
		_, printed, _ := strings.Cut(drive(t, flushToZero(t), program, "demo"), "\nrun ")
		var r demoRun
		must(0, json.NewDecoder(strings.NewReader(printed)).Decode(&r))
		wantAll(t, fmt.Sprint(r.States, r.Lines), "[patrol notice chase give_up patrol]", "Intruder in the yard!")
		if low, high := slices.Min(r.Heights), slices.Max(r.Heights); low > 0.1 || high < 2.9 || r.Packed != isPacked {
			t.Errorf("the guard's heights ran from %v to %v; from a pack: %v", low, high, r.Packed)
		}
		world := r.replay(t)
		guard, _ := world.Body("Guard")
		if r.Hash != world.Hash() || r.Guard.Sub(guard.Position).Length() > 0.001 || r.Front.Distance(geom.Direction(guard.Facing)) > 0.001 {
			t.Errorf("Godot ended on %s with its guard at %v looking %v, and Go on %s with %+v", r.Hash, r.Guard, r.Front, world.Hash(), guard)
		}
	})
}

func TestGodotsNodes(t *testing.T) {
	tests := strings.Count(string(must(os.ReadFile(testdata("godot/nodes.gd")))), "\nfunc test_")
	inProjectAndExport(t, func(t *testing.T, program []string, _ bool) {
		if out := drive(t, nil, program, "nodes"); strings.Count(out, "\nran ") != tests {
			t.Errorf("not all of %d tests ran:\n%s", tests, out)
		}
	})
}

func TestTheGodotGuide(t *testing.T) {
	const page = "docs/godot.md"
	blocks := slices.Concat(manualBlocks(page, "gdscript")[:2], manualBlocks(page, "toml"), manualBlocks(page, "lua"))
	out := drive(t, nil, fromProject(t), "guide", base64.StdEncoding.EncodeToString(must(json.Marshal(blocks))))
	wantAll(t, out, "The guard says: For the keep!\n", "The guard has caught you.\n", "saved true, loaded true\n", "the body walked true\n")
}

func TestTheGodotGuideInAnEmptyProject(t *testing.T) {
	const page = "docs/godot.md"
	project := t.TempDir()
	must(0, os.CopyFS(project+"/addons", os.DirFS(godotProject(t)+"/addons")))
	must(0, os.CopyFS(project, fstest.MapFS{"project.godot": {}, "patrol.gd": {Data: []byte(manualBlocks(page, "gdscript")[2])}}))
	out := godot(t, nil, "sh", "-ec", "cd \"$0\"\n"+manualBlocks(page, "sh")[0], project)
	wantAll(t, out, "\npatrol\nnotice\nchase\n")
}

func TestGodotsClientEndsOnTheHashOfTheGoAPI(t *testing.T) {
	out := drive(t, flushToZero(t), fromProject(t), "client", base64.StdEncoding.EncodeToString([]byte(windowOptions(""))))
	wantAll(t, out, "flushes true\nhash "+windowWorld(t).Hash(), `bad_message options: unknown field "worker"`, "no_handle 0", `"code":"no_handle"`)
}

func TestGodotsInspectorShowsTheParameters(t *testing.T) {
	// The editor complains of being ended so early.
	out := run(t, ownHome(t), "godot", "--headless", "--path", godotProject(t), "--editor", "--script", "tests/inspector.gd")
	wantAll(t, out, ",sentry,", "params/path NodePath (NpcPath) = ../Round", "params/notice_time float (0.0,3600.0,0.001) = 0.5",
		`{ "path": ^"../Round", "notice_time": 2.0, "sped": 1 }["sentry has no parameter sped. Revert it."]`, "Enable the plugin npchost")
}

// The project's settings make an untyped declaration an error, in the add-on too.
func TestGDScriptIsTyped(t *testing.T) {
	wantAll(t, drive(t, nil, fromProject(t), "lint"), "res://addons/npchost/roster.gd\n")
	file := godotProject(t) + "/addons/npchost/untyped.gd"
	must(0, os.WriteFile(file, []byte("extends Node\nvar count = 1\n"), 0o666))
	defer os.Remove(file)
	out := run(t, ownHome(t), "godot", "--headless", "--path", godotProject(t), "--quit-after", "100", "--", "lint")
	wantAll(t, out, "has no static type")
}

func TestPhotographTheGodotDemo(t *testing.T) {
	if !*photograph {
		t.Skip("this needs the flag -photograph")
	}
	run(t, ownHome(t), "xvfb-run", slices.Concat([]string{"-a"}, fromProject(t),
		[]string{"--audio-driver", "Dummy", "--fixed-fps", "60", "--", "photograph", inRoot("docs/godot.png")})...)
}

// BenchmarkGodotFrame runs 1,000 guards each way, by turns, in an exported game.
func BenchmarkGodotFrame(b *testing.B) {
	const guards, turns = 1000, 6
	program := exported(b)
	for b.Loop() {
		var ours, usual float64
		var oursWalking, usualWalking int
		_, result, _ := strings.Cut(drive(b, nil, program, "bench", fmt.Sprint(guards), fmt.Sprint(turns)), "result ")
		must(fmt.Sscan(result, &ours, &usual, &oursWalking, &usualWalking))
		if min(oursWalking, usualWalking) < guards*3/4 {
			b.Fatalf("only %d of our guards walk, and %d of the usual", oursWalking, usualWalking)
		}
		b.ReportMetric(ours, "npchost-µs")
		b.ReportMetric(usual, "usual-µs")
		b.ReportMetric(usual/ours, "usual/npchost")
	}
	b.ReportMetric(0, "ns/op")
}
