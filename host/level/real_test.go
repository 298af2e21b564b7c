package level_test

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/plugins/lua"
)

func realMaps(t *testing.T) level.Files { return level.Files{FS: os.DirFS(testenv.Data(t, "tiled"))} }

func loadReal(t *testing.T, name string, solid ...string) *level.Map {
	t.Helper()
	m, err := level.Load(realMaps(t), name, level.Options{SolidLayers: solid})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRealMapsLoadOrAreRefusedTruly(t *testing.T) {
	files, loaded := realMaps(t), 0
	err := fs.WalkDir(files.FS, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !level.IsLevel(name) || path.Ext(name) == ".map" {
			return err
		}
		data, _ := fs.ReadFile(files.FS, name)
		var header struct {
			XMLName     xml.Name `json:"-"`
			Type        string
			Orientation string `xml:"orientation,attr"`
		}
		if xml.Unmarshal(data, &header) != nil {
			_ = json.Unmarshal(data, &header)
		}
		header.Type = cmp.Or(header.XMLName.Local, header.Type)
		m, err := level.Load(files, name, level.Options{})
		switch {
		case path.Ext(name) == ".world":
			refused(t, err, "this is a Tiled world")
		case header.Type == "tileset" || header.Type == "template":
			refused(t, err, "this is a Tiled "+header.Type)
		case header.Orientation != "orthogonal" && header.Orientation != "isometric":
			refused(t, err, header.Orientation+" maps are not supported")
		case err != nil:
			t.Error(err)
		default:
			loaded++
			build(t, m)
			same(t, m.Objects, nil) // none of these games was made for this host
		}
		return nil
	})
	if err != nil || loaded < 50 {
		t.Errorf("loaded %d maps: %v", loaded, err)
	}
}

func TestRealTwinsGiveTheSameGrid(t *testing.T) {
	twins := [][]string{nil}
	for _, encoding := range []string{"csv", "base64", "base64_zlib", "base64_gzip", "base64_zstandard", "base64_external"} {
		twins[0] = append(twins[0], "rs-tiled/tiled_"+encoding+".tmx")
	}
	names, _ := fs.Glob(realMaps(t).FS, "pytiled/*/*/map.tmx")
	for _, name := range names {
		twins = append(twins, []string{name, strings.TrimSuffix(name, "tmx") + "json"})
	}
	walled := 0
	for _, group := range twins {
		var root struct {
			Layers []struct {
				Name string `xml:"name,attr"`
			} `xml:",any"`
		}
		data, _ := fs.ReadFile(realMaps(t).FS, group[0])
		_ = xml.Unmarshal(data, &root)
		for _, layer := range root.Layers {
			if !strings.Contains(layer.Name, "Layer") && !strings.Contains(layer.Name, "Group") || strings.Contains(layer.Name, "Image") {
				continue
			}
			first := loadReal(t, group[0], layer.Name)
			if strings.Contains(picture(first), "#") {
				walled++
			}
			for _, name := range group[1:] {
				if twin := loadReal(t, name, layer.Name); picture(twin) != picture(first) || twin.Terrain.Layout != first.Terrain.Layout {
					t.Errorf("%s differs from %s in layer %q", name, group[0], layer.Name)
				}
			}
		}
	}
	if walled < 10 {
		t.Errorf("only %d layers had anything to compare", walled)
	}
}

// box is left, top, right and bottom, in tiles. A line is a box with no width or no depth.
type box [4]float64

// tuxemonWalls reads a map's collision boxes and lines without package level.
func tuxemonWalls(t *testing.T, data []byte) (walls []box) {
	var m struct {
		Objects []struct {
			Type   string  `xml:"type,attr"`
			X      float64 `xml:"x,attr"`
			Y      float64 `xml:"y,attr"`
			Width  float64 `xml:"width,attr"`
			Height float64 `xml:"height,attr"`
			Line   struct {
				Points string `xml:"points,attr"`
			} `xml:"polyline"`
		} `xml:"objectgroup>object"`
	}
	if err := xml.Unmarshal(data, &m); err != nil {
		t.Fatal(err)
	}
	for _, o := range m.Objects {
		if o.Type == "collision" {
			walls = append(walls, box{o.X / 16, o.Y / 16, (o.X + o.Width) / 16, (o.Y + o.Height) / 16})
		}
		points := strings.Fields(o.Line.Points)
		for i := 1; i < len(points) && o.Type == "collision-line"; i++ {
			var ax, ay, bx, by float64
			if _, err := fmt.Sscanf(points[i-1]+" "+points[i], "%g,%g %g,%g", &ax, &ay, &bx, &by); err != nil {
				t.Fatal(err)
			}
			walls = append(walls, box{(o.X + min(ax, bx)) / 16, (o.Y + min(ay, by)) / 16, (o.X + max(ax, bx)) / 16, (o.Y + max(ay, by)) / 16})
		}
	}
	return walls
}

// officeWalls reads the collision layer of a map with flat JSON arrays without package level.
func officeWalls(t *testing.T, data []byte) (walls []box) {
	var m struct {
		Width  int
		Layers []struct {
			Name string
			Data []uint32
		}
	}
	if err := json.Unmarshal(data, &m); err != nil {
		t.Fatal(err)
	}
	for _, layer := range m.Layers {
		for i, gid := range layer.Data {
			if x, y := float64(i%m.Width), float64(i/m.Width); layer.Name == "collisions" && gid != 0 {
				walls = append(walls, box{x, y, x + 1, y + 1})
			}
		}
	}
	return walls
}

func TestGuardsPatrolRealMaps(t *testing.T) {
	runtime := lua.New(lua.Options{})
	sources := runtime.Builtins()
	guard, err := runtime.Compile(sources[slices.IndexFunc(sources, func(s abi.Source) bool { return s.Name == "guard" })])
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name  string
		start geom.Vec3
		walls func(*testing.T, []byte) []box
	}{
		{"tuxemon/maps/taba_town.tmx", geom.XZ(37.5, 20.5), tuxemonWalls},
		{"workadventure/office.tmj", geom.XZ(10.5, 9.5), officeWalls},
	} {
		t.Run(path.Base(c.name), func(t *testing.T) {
			data, _ := fs.ReadFile(realMaps(t).FS, c.name)
			config := patrols(build(t, loadReal(t, c.name)), c.start)
			config.Library = host.Plugins{"guard": guard}
			watchPatrols(t, config, c.walls(t, data))
		})
	}
}

func patrols(l *host.Level, start geom.Vec3) host.Config {
	config, grid, random := host.Config{Level: l}, l.Grid(), rand.New(rand.NewPCG(3, 4))
	for i := range 6 {
		route := abi.Marker{Kind: abi.Path, ID: fmt.Sprint("route", i)}
		for len(route.Points) < 8 {
			if p := l.Layout().Center(random.IntN(l.Layout().Columns), random.IntN(l.Layout().Rows)); grid.IsOpen(p) && grid.Reachable(start, p) {
				route.Points = append(route.Points, p)
			}
		}
		config.Markers = append(config.Markers, route)
		params, _ := abi.ValueOf(map[string]any{"path": route.ID, "speed": 5.0})
		config.NPCs = append(config.NPCs, host.NPC{Name: route.ID, Behaviour: "guard", At: route.Points[0], Params: params})
	}
	return config
}

func watchPatrols(t *testing.T, config host.Config, walls []box) {
	w, err := host.New(config)
	if err != nil || len(walls) < 50 {
		t.Fatalf("%d walls: %v", len(walls), err)
	}
	defer w.Close()
	arrivals, nearest := map[string]int{}, math.Inf(1)
	for range 3600 {
		events, _ := w.Step()
		for _, event := range events {
			if event.Kind == host.EventArrived {
				arrivals[event.NPC]++
			}
		}
		for body := range w.Bodies() {
			for _, wall := range walls {
				p := body.Position
				nearest = min(nearest, math.Hypot(max(wall[0]-p.X, p.X-wall[2], 0), max(wall[1]-p.Z, p.Z-wall[3], 0)))
			}
		}
	}
	t.Logf("nearest approach %.3f m, arrivals %v", nearest, arrivals)
	// A step is 0.08 m, so a guard that stays this far from every line has not jumped one.
	if nearest < 0.2 || nearest > 0.6 {
		t.Errorf("the nearest that a guard came to a wall was %.3f m", nearest)
	}
	for _, npc := range config.NPCs {
		if arrivals[npc.Name] < 4 {
			t.Errorf("%s reached only %d points", npc.Name, arrivals[npc.Name])
		}
	}
}
