package scene_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/host/scene"
)

// slab returns a floor in OBJ.
func slab(x0, z0, x1, z1, y float64) string {
	return fmt.Sprintf("v %[1]g %[5]g %[2]g\nv %[1]g %[5]g %[4]g\nv %[3]g %[5]g %[4]g\nv %[3]g %[5]g %[2]g\nf -4 -3 -2 -1\n", x0, z0, x1, z1, y)
}

// house has a floor at 1 as far as x = 20, and another at 4 as far as x = 10. No way joins them.
func house() string { return slab(0, 0, 20, 10, 1) + slab(0, 0, 10, 10, 4) }

// inHouse takes up lines 1 and 2.
const inHouse = "[level]\nfile = 'house.obj'\n"

const pointed = `return { params = { spot = npchost.param.point(), spots = npchost.param.list(nil, { of = "point" }), headroom = 7 }, states = { a = {} } }`

func houseOptions(text string) scene.Options {
	return options(map[string]string{"s.toml": text, "house.obj": house(), "pointed.lua": pointed, "flat.map": openMap})
}

func loadHouse(text string) (*scene.Scene, error) { return scene.Load("s.toml", houseOptions(text)) }

// eachPoint has every key that holds a point, with @ for it.
var eachPoint = []string{
	"[[npc]]\nat = @", "[[template]]\nid = 't'\nat = @", "[[player]]\nat = @", "[[post]]\nid = 'p'\nat = @", "[[zone]]\nid = 'z'\ncenter = @",
	"[[player]]\nat = [15, 5]\nscript = [{ move_to = @ }]", "[[player]]\nat = [15, 5]\nscript = [{ teleport = @ }]",
	"[[path]]\nid = 'p'\npoints = [[15, 5],\n@]", "[[door]]\nto = @\nfrom = @", "[[obstacle]]\nto = @\nfrom = @",
	"[[cue]]\ntime = 1\nnoise = @", "[[cue]]\ntime = 1\nnoise = 'n'\nat = @", "[[expect]]\nat = @",
	"[[link]]\nfrom = [18, 5]\nto = @", "[[link]]\nto = [18, 5]\nfrom = @",
	"[[npc]]\nat = [15, 5]\nbehaviour = 'pointed.lua'\nparams.spot = @", "[[npc]]\nat = [15, 5]\nbehaviour = 'pointed.lua'\nparams.spots = [@]",
}

func TestAPointWithNoHeightMeansTheOneFloorThere(t *testing.T) {
	for _, text := range eachPoint {
		with := func(point string) (*scene.Scene, error) {
			return loadHouse(inHouse + strings.ReplaceAll(text, "@", point))
		}
		_, err := with("[5, 5]")
		wantError(t, err, fmt.Sprintf("s.toml:%d: ", 3+strings.Count(text, "\n")))
		wantError(t, err, "(5, 5) has floors at the heights 1 and 4")
		_, err = with("[5, 4, 5]")
		wantError(t, err, "")

		flat, high := must(must(with("[14, 5]")).NewWorld()), must(must(with("[14, 1, 5]")).NewWorld())
		describe := func(w *host.World) string { return fmt.Sprint(w.Doors(), w.Cues(), w.Level().Links()) }
		if describe(flat) != describe(high) || !strings.Contains(text, "params") && flat.Hash() != high.Hash() {
			t.Errorf("%s: %s is not %s", text, describe(flat), describe(high))
		}
		flat.Close()
		high.Close()
	}
	s := must(loadHouse(inHouse + "[[npc]]\nat = [15, 5]\nbehaviour = 'pointed.lua'\nparams = { spot = [14, 5], spots = [[14, 5], [5, 4, 5]] }"))
	params := s.Config().NPCs[0].Params
	for i, value := range []abi.Value{params.Get("spot"), params.Get("spots").Index(0), params.Get("spots").Index(1)} {
		if p, _ := value.Point(); p.Y != []float64{1, 1, 4}[i] {
			t.Errorf("got %s", params)
		}
	}
}

func TestAnOffsetIsNotPutOnAFloor(t *testing.T) {
	s := must(loadHouse(inHouse + "[[npc]]\nname = 'lift'\nat = [12, 1]\nbehaviour = 'shuttle'\nparams.to = [5, 5]"))
	world := must(s.NewWorld())
	defer world.Close()
	for range 100 {
		must(world.Step())
	}
	if lift, _ := world.Body("lift"); lift.Position.X < 16 || lift.Position.Y != 1 {
		t.Errorf("it is at %v", lift.Position)
	}
}

func TestKeysAreRefusedWhereTheyMeanNothing(t *testing.T) {
	for text, want := range map[string]string{
		inHouse + "cell_size = 2":                                             `s.toml:3: "cell_size" means nothing on a level of triangles`,
		inHouse + "water_level = 2":                                           `s.toml:3: "water_level" means nothing`,
		inHouse + "rows = '..'":                                               `s.toml:3: "rows" means nothing`,
		inHouse + "up = 'x'":                                                  `s.toml:3: up: expected "y" or "z"`,
		inHouse + "scale = 0":                                                 `s.toml:3: scale: 0 is not between`,
		inHouse + "max_jump = 17":                                             `s.toml:3: max_jump: 17 is not between 0 and 16`,
		inHouse + "scael = 2":                                                 `did you mean "scale"`,
		inHouse + "scale = 1000":                                              `s.toml:2: the level is 20000 by 10000 m`,
		inHouse + "navmesh = 'hose.obj'":                                      `s.toml:3: there is no file hose.obj; did you mean "house.obj"`,
		inHouse + "navmesh = 'flat.map'":                                      `flat.map: a navigation mesh must be`,
		inHouse + "max_drop = 1\nnavmesh = 'house.obj'":                       `s.toml:3: "max_drop" means nothing with an engine's`,
		inHouse + "[[npc]]\nat = [15, 5]\nradius = 9":                         `s.toml:5: `,
		inHouse + "[[link]]\nfrom = [15, 5]\nto = [40, 5]":                    `s.toml:5: to: there is no ground`,
		"[level]\nrows = '..'\nscale = 2":                                     `s.toml:3: "scale" means nothing on a grid`,
		"[level]\nfile = 'flat.map'\nmax_jump = 2":                            `s.toml:3: "max_jump" means nothing on a grid`,
		"[level]\nfile = 'flat.map'\nnavmesh = 'house.obj'":                   `s.toml:3: "navmesh" means nothing on a grid`,
		"[level]\nnavmesh = 'house.obj'\nmax_step = 0.2":                      "",
		"[level]\nrows = '.#.'\n[[link]]\nfrom = [0.5, 0.5]\nto = [2.5, 0.5]": "",
	} {
		_, err := loadHouse(text)
		wantError(t, err, want)
	}
}

func TestAZUpModelIsTurnedAndNotMirrored(t *testing.T) {
	files := map[string]string{"z.obj": "v 0 0 2\nv 20 0 2\nv 20 10 2\nv 0 10 2\nf 1 2 3 4\n"}
	for _, key := range []string{"file", "navmesh"} {
		files["s.toml"] = "[level]\nup = 'z'\nscale = 0.5\n" + key + " = 'z.obj'"
		made := must(scene.Load("s.toml", options(files))).Config().Level
		if here, mirrored := made.Floors(geom.XZ(8, -3)), made.Floors(geom.XZ(8, 3)); fmt.Sprint(here, mirrored) != "[1] []" {
			t.Errorf("%s: the floors are %v and %v", key, here, mirrored)
		}
	}
}

func TestARuleOfZeroMeansNone(t *testing.T) {
	const ledges = "[level]\nfile = 'ledges.obj'\n"
	model := slab(0, 0, 5, 5, 1) + slab(5, 0, 10, 5, 0) + slab(11, 0, 16, 5, 0)
	for keys, want := range map[string]string{"": "drop", "max_drop = 0": "", "max_drop = 0\nmax_jump = 2": "jump"} {
		s := must(scene.Load("s.toml", options(map[string]string{"s.toml": ledges + keys, "ledges.obj": model})))
		kinds := ""
		for link := range must(s.Config().Level.Mesh(host.NPC{}.Size())).Links() {
			if !strings.Contains(kinds, link.Kind) {
				kinds += link.Kind
			}
		}
		if kinds != want {
			t.Errorf("%q gave links of the kinds %q", keys, kinds)
		}
	}
}

func TestAStaleBakeIsRefused(t *testing.T) {
	baked := string(must(must(loadHouse(inHouse + "max_jump = 1")).Config().Level.Baked(host.NPC{}.Size())))
	const alone = "[level]\nnavmesh = 'any name.obj'\n"
	for text, want := range map[string]string{
		alone:                  "",
		alone + "max_jump = 1": "",
		alone + "max_jump = 0": "s.toml:2: the level was baked with a max_jump of 1, and now that is 0; bake it again",
		alone + "scale = 2":    `s.toml:3: "scale" means nothing`,
		alone + "file = 'house.obj'\nmax_jump = 1":               "",
		alone + "file = 'house.obj'":                             "max_jump of 1, and now that is 0; bake it again",
		alone + "file = 'house.obj'\nmax_jump = 1\nmax_step = 0": "max_step of 0.55, and now that is 0; bake it again",
		alone + "file = 'house.obj'\nmax_jump = 1\nscale = 2":    "s.toml:2: the level was baked from other triangles",
	} {
		o := options(map[string]string{"s.toml": text, "house.obj": house(), "any name.obj": baked})
		o.Bake.Progress = func(int, int) { t.Errorf("%q was baked", text) }
		_, err := scene.Load("s.toml", o)
		wantError(t, err, want)
	}
}

func TestAGroupStaysOnItsZonesFloor(t *testing.T) {
	ramp := "v 10 4 0\nv 10 4 10\nv 16 1 10\nv 16 1 0\nf -4 -3 -2 -1\n"
	for _, height := range []float64{1, 4} {
		text := inHouse + fmt.Sprintf("[[zone]]\nid = 'z'\ncenter = [8, %g, 5]\nradius = 11\n[[npc]]\ncount = 40\nzone = 'z'", height)
		s := must(scene.Load("s.toml", options(map[string]string{"s.toml": text, "house.obj": house() + ramp})))
		world := must(s.NewWorld())
		for body := range world.Bodies() {
			if math.Abs(body.Position.Y-height) > 0.35 {
				t.Errorf("%s is at %v, and its zone at the height %g", body.Name, body.Position, height)
			}
		}
		world.Close()
	}
	// A hillside is one floor.
	text := inHouse + "[[zone]]\nid = 'z'\ncenter = [13, 5]\nradius = 3\n[[npc]]\ncount = 20\nzone = 'z'"
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, npc := range must(scene.Load("s.toml", options(map[string]string{"s.toml": text, "house.obj": ramp}))).Config().NPCs {
		lowest, highest = min(lowest, npc.At.Y), max(highest, npc.At.Y)
	}
	if highest-lowest < 1.5 {
		t.Errorf("on a slope they stand from %g to %g", lowest, highest)
	}
}

func TestAnExpectedPlaceIsNotMetFromAnotherFloor(t *testing.T) {
	for expect, want := range map[string]string{
		"at = [5, 1, 5]": "", "at = [5, 4, 5]": "on the floor at height 4.0 by 0.1 s; instead: a kept to other floors",
		"at = [5, 4, 5]\nwithin = 9": "kept to other floors", "at = 'up'": "kept to other floors",
	} {
		s := must(loadHouse(inHouse + "[[post]]\nid = 'up'\nat = [5, 4, 5]\n[[npc]]\nname = 'a'\nat = [5, 1, 5]\n[[expect]]\nby = 0.1\n" + expect))
		wantError(t, s.Test(t.Context()), want)
	}
}

func TestAHeightChoosesAFloorBeforeItLiftsAnNPC(t *testing.T) {
	for height, want := range map[float64]bool{4: false, 4.2: false, 0.9: false, 6: true} {
		if npc := must(loadHouse(inHouse + fmt.Sprintf("[[npc]]\nat = [5, %g, 5]", height))).Config().NPCs[0]; npc.Airborne != want {
			t.Errorf("at the height %g airborne is %v", height, npc.Airborne)
		}
	}
}

func TestADeclaredHeadroomOnAnEditorsObjectIsAParameter(t *testing.T) {
	o := houseOptions("[[template]]\nid = 'tall'\nheadroom = 3")
	o.Level = &level.Map{Terrain: host.Terrain{Layout: geom.Layout{Columns: 2, Rows: 2}}}
	for _, keys := range []map[string]any{
		{"headroom": 2.5}, {"template": "tall"}, {"headroom": 2.5, "behaviour": "pointed.lua"}, {"headroom": 2.5, "behaviour": "pointed.lua", "template": "tall"},
	} {
		keys["at"] = []any{1.0, 1.0}
		o.Level.Objects = append(o.Level.Objects, level.Object{Kind: "npc", Keys: keys})
	}
	got := ""
	for _, npc := range must(scene.Load("s.toml", o)).Config().NPCs {
		got += fmt.Sprintf("%g/%g ", npc.Size().Headroom, npc.Params.Get("headroom").Number())
	}
	if got != "2.5/0 3/0 1.8/2.5 3/2.5 " {
		t.Errorf("got %s", got)
	}
}

// watchedFS counts how often each file is opened.
type watchedFS struct {
	fs.StatFS
	opened map[string]int
}

func (w watchedFS) Open(name string) (fs.File, error) {
	w.opened[name]++
	return w.StatFS.Open(name)
}

func TestAReloadKeepsAnUnchangedLevel(t *testing.T) {
	o := houseOptions(inHouse + "[[link]]\nfrom = [15, 5]\nto = [5, 4, 5]\n[[npc]]\nat = [15, 5]\nradius = 1")
	tree, bakes := o.FS.(fstest.MapFS), 0
	tree["house.obj"].ModTime = time.Now().Add(-time.Hour)
	files := watchedFS{tree, map[string]int{}}
	o.FS, o.Bake.Progress = files, func(done, total int) { bakes += done / total }
	s := must(scene.Load("s.toml", o))
	reload := func(file, old, edited, want string) {
		t.Helper()
		tree[file] = &fstest.MapFile{Data: []byte(strings.Replace(string(tree[file].Data), old, edited, 1)), ModTime: time.Now()}
		bakes, files.opened["house.obj"] = 0, 0
		s = must(s.LoadAgain())
		if got := fmt.Sprintf("%d bakes, read %v", bakes, files.opened["house.obj"] > 0); got != want {
			t.Errorf("%q: %s, want %s", edited, got, want)
		}
		if string(s.Bundle().Files["scene:house.obj"]) != string(tree["house.obj"].Data) {
			t.Errorf("%q: the bundle lacks the model", edited)
		}
	}
	if bakes != 2 {
		t.Errorf("two sizes took %d bakes", bakes)
	}
	reload("s.toml", "at = [15, 5]", "at = [16, 5]", "0 bakes, read false")
	reload("s.toml", "from = [15, 5]", "from = [16, 5]", "0 bakes, read false")
	reload("s.toml", "radius = 1", "radius = 2", "1 bakes, read false")
	reload("s.toml", "[[link]]", "max_step = 0.3\n[[link]]", "2 bakes, read true")
	reload("house.obj", "v 20 1 0", "v 21 1 0", "2 bakes, read true")
	reload("house.obj", "v 21 1 0", "v 22 1 0", "2 bakes, read true")
	reload("house.obj", "", "", "0 bakes, read true")
}

// floorInGLTF is one triangle whose corners are in the buffer with a name.
func floorInGLTF(buffer string) (gltf, corners string) {
	return `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],"bufferViews":[{"buffer":0,"byteLength":36}],
"buffers":[{"byteLength":36,"uri":"` + buffer + `"}]}`, string(must(binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 0, 0, 9, 9, 0, 0})))
}

func TestABufferIsConfinedWatchedAndPacked(t *testing.T) {
	inside, corners := floorInGLTF("data/floor.bin")
	outside, _ := floorInGLTF("../../private.bin")
	dir := onDisk(t, map[string]string{
		"m/mod.toml": "name = 'm'\nversion = '1'", "m/levels/data/floor.bin": corners, "private.bin": corners,
		"m/in.toml": "level.file = 'levels/in.gltf'", "m/levels/in.gltf": inside,
		"m/out.toml": "level.file = 'levels/out.gltf'", "m/levels/out.gltf": outside,
	})
	_, err := scene.Load("m/out.toml", diskOptions())
	wantError(t, err, "outside the folder")

	s := must(scene.Load("m/in.toml", diskOptions()))
	if !slices.Contains(s.Paths(), filepath.Join(dir, "m/levels/data/floor.bin")) {
		t.Errorf("it watches %v", s.Paths())
	}
	wantError(t, os.RemoveAll("m"), "")
	if !must(s.Bundle().Load(diskOptions())).Config().Level.Equal(s.Config().Level) {
		t.Error("the bundle has another level")
	}
}

func TestABundleHoldsAGivenMeshAndItsLinks(t *testing.T) {
	o := houseOptions("")
	o.Level = must(level.Load(level.Files{FS: o.FS}, "house.obj", level.Options{MaxJump: 1}))
	o.Level.Objects = []level.Object{{Kind: "link", Keys: map[string]any{"from": []any{15.0, 5.0}, "to": []any{5.0, 4.0, 5.0}}}}
	s := must(scene.Load("s.toml", o))
	unpacked := must(s.Bundle().Load(options(nil))).Config().Level
	if !unpacked.Equal(s.Config().Level) || len(unpacked.Links()) != 1 {
		t.Errorf("the bundle has another level, with the links %v", unpacked.Links())
	}
	if must(s.LoadAgain()).Config().Level.Geometry().MaxJump != 1 {
		t.Error("a reload lost the level")
	}
}

func TestLintOnAMesh(t *testing.T) {
	const patrols = "[[path]]\nid = 'p'\npoints = [[5, 4, 5]]\n[[npc]]\nname = 'a'\nat = [15, 5]\nbehaviour = 'patrol'\nparams.path = 'p'\n"
	const roams = "[[zone]]\nid = 'z'\ncenter = [8, 4, 5]\nradius = 9\n[[npc]]\nname = 'a'\nat = [15, 5]\nbehaviour = 'roam'\nparams.zone = 'z'\n"
	const ladder = "[[link]]\nid = 'l'\nfrom = [11, 5]\nto = [9, 4, 5]\n"
	for text, want := range map[string]string{
		"[[post]]\nid = 'p'\nat = [25, 5]":                                    `s.toml:5: post "p" is off the mesh`,
		"[[post]]\nid = 'p'\nat = [15, 9, 5]":                                 `its height is 9, and the nearest floor's is 1.0`,
		"[[zone]]\nid = 'z'\ncenter = [40, 5]":                                `zone "z" has no open ground: it is off the mesh`,
		"[[zone]]\nid = 'z'\ncenter = [22, 5]":                                "",
		"[[npc]]\nname = 'a'\nat = [25, 5]":                                   `s.toml:5: npc "a" starts off the mesh`,
		"[[player]]\nat = [25, 5]":                                            `s.toml:4: player "player" starts off the mesh`,
		"[[player]]\nat = [5, 4, 5]\n[[door]]\nfrom = [4, 4, 4]\nto = [6, 6]": `starts inside a closed door`,
		"[[player]]\nat = [5, 1, 5]\n[[door]]\nfrom = [4, 4, 4]\nto = [6, 6]": "",
		"[[link]]\nid = 'l'\nfrom = [11, 5]\nto = [15, 7, 5]":                 `s.toml:6: the end "to" of link "l" is off the mesh`,
		patrols: `s.toml:10: npc "a" cannot reach (5, 4, 5) of path "p"`, patrols + ladder: "",
		roams: `npc "a" cannot reach any part of zone "z"`, roams + ladder: "",
	} {
		wantError(t, errors.Join(must(loadHouse(inHouse+text)).Lint()...), want)
	}
	for text, want := range map[string]string{
		"": "s.toml: an island of ground cannot be reached: 86 square metres at (", "[[npc]]\nat = [5, 4, 5]": ": 178 square metres at (",
		ladder: "", "[[npc]]\nat = [5, 4, 5]\n[[player]]\nat = [15, 5]": "",
	} {
		table := slab(15, 1, 17, 3, 5)
		wantError(t, must(scene.Load("s.toml", options(map[string]string{"s.toml": inHouse + text, "house.obj": house() + table}))).LintIslands(), want)
	}
}

func TestAStrangersMeshStaysWithinItsAllowance(t *testing.T) {
	manySizes := ""
	for i := range 200 {
		manySizes += fmt.Sprintf("[[npc]]\nat = [50, 50]\nheadroom = %d\nradius = 8\n", 2+i)
	}
	var heap, rising, falling strings.Builder
	for i := range 100 {
		rising.WriteString(slab(0, 0, 2, 2, float64(2*i)))
		falling.WriteString(slab(0, 0, 2, 2, float64(-2*i)))
	}
	for i := range 20_000 {
		heap.WriteString(slab(0, 0, 1, 1, float64(i)/1e4))
	}
	for name, files := range map[string][2]string{
		"":      {inHouse, house()},
		"up":    {inHouse, rising.String()},
		"down":  {inHouse, falling.String()},
		"wide":  {inHouse, slab(0, 0, 2000, 2000, 0)},
		"sizes": {inHouse + "max_jump = 16\n" + manySizes, slab(0, 0, 100, 100, 0)},
		"heap":  {"level.navmesh = 'house.obj'", heap.String()},
	} {
		o := options(map[string]string{"m/mod.toml": "name = 'm'\nversion = '1'", "m/s.toml": files[0], "m/house.obj": files[1], "m/behaviours/a.lua": says("a")})
		tiles, tried := 0, 0
		o.Bake.Progress = func(int, int) { tiles++ }
		for found := range must(scene.FindUpload("m", o)).OwnScenes() {
			_, err := found.Scene()
			if tried++; (err == nil) != (name == "") || err != nil && !strings.Contains(err.Error(), "the limit of") || tiles > 200 {
				t.Errorf("%q baked %d tiles: %v", name, tiles, err)
			}
		}
		if tried != 1 {
			t.Errorf("%q has %d scenes", name, tried)
		}
	}
}
