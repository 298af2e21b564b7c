package floorplan

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/perceptcore"
)

func at(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func quad(a, b, c, d geom.Vec3) []geom.Triangle { return []geom.Triangle{{a, b, c}, {a, c, d}} }

func box(x, y, z, east, top, south float64) []geom.Triangle {
	low := [4]geom.Vec3{at(x, y, z), at(x, y, south), at(east, y, south), at(east, y, z)}
	high := low
	for i := range high {
		high[i].Y = top
	}
	faces := slices.Concat(quad(high[0], high[1], high[2], high[3]), quad(low[3], low[2], low[1], low[0]))
	for i := range low {
		faces = append(faces, quad(low[i], low[(i+1)%4], high[(i+1)%4], high[i])...)
	}
	return faces
}

func survey(t testing.TB, level *host.Level) *Building {
	t.Helper()
	ground, err := level.Mesh(host.NPC{}.Size())
	if err != nil {
		t.Fatal(err)
	}
	return Survey(level.Geometry().Triangles, ground)
}

func build(t *testing.T, parts ...[]geom.Triangle) *Building {
	t.Helper()
	level, err := host.NewMeshLevel(host.Geometry{Triangles: slices.Concat(parts...)}, host.BakeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return survey(t, level)
}

func TestAHouseHasItsWallsOnOneFloorAndItsRampOnBoth(t *testing.T) {
	const x, y = 1000, -20 // away from the origin
	b := build(t,
		box(x, y-0.2, 0, x+24, y, 10), box(x, y+3.8, 0, x+10, y+4, 10),
		box(x+4, y, 0, x+4.5, y+3.8, 6), box(x+6, y+4, 4, x+7, y+7, 5),
		quad(at(x+10, y+4, 0), at(x+10, y+4, 3), at(x+20, y, 3), at(x+20, y, 0)),
	)
	if len(b.Floors) != 2 || math.Abs(b.Floors[0].Height-y) > 0.05 || math.Abs(b.Floors[1].Height-y-4) > 0.05 {
		t.Fatalf("the floors are %+v", b.Floors)
	}
	drawings := []*Drawing{b.Draw(0), b.Draw(1)}
	for _, test := range []struct {
		what  string
		floor int
		at    geom.Vec3
		want  Kind
	}{
		{"the hall", 0, at(2, 0, 2), Ground}, {"the loft", 1, at(2, 4, 2), Ground},
		{"the wall", 0, at(4.25, 0, 3), Wall}, {"over the wall", 1, at(4.25, 4, 3), Ground},
		{"under the chimney", 0, at(6.5, 0, 4.5), Ground}, {"the chimney", 1, at(6.5, 0, 4.5), Wall},
		{"the ramp's head", 0, at(11, 3.6, 1.5), Ground}, {"the ramp's head", 1, at(11, 3.6, 1.5), Ground},
		{"the ramp's foot", 0, at(19, 0.4, 1.5), Ground}, {"the ramp's foot", 1, at(19, 0.4, 1.5), Ground},
		{"the yard", 0, at(15, 0, 7), Ground}, {"the yard", 1, at(15, 0, 7), Elsewhere},
		{"outside", 0, at(-0.5, 0, 5), Nothing},
	} {
		p, d := test.at.Add(at(x, y, 0)), drawings[test.floor]
		kind, height := d.Kinds[b.pixels.at(p)], d.Heights[b.pixels.at(p)]
		if kind != test.want || kind == Ground && math.Abs(height-p.Y) > 0.02 {
			t.Errorf("%s on floor %d is of kind %d at %g, want %d at %g", test.what, test.floor, kind, height, test.want, p.Y)
		}
	}
	length := 0.0
	for _, wall := range drawings[1].Walls {
		length += wall[0].Distance(wall[1])
	}
	if math.Abs(length-4) > 0.01 {
		t.Errorf("the chimney's outline is %g m long", length)
	}
}

func TestHillsAndTerracesAreOneFloor(t *testing.T) {
	hill := func(x, z float64) geom.Vec3 { return at(x, 3*math.Sin(x/6)+2*math.Cos(z/5), z) }
	parts := [][]geom.Triangle{box(40, 9, 0, 50, 10, 20)}
	for i := range 200 {
		x, z := float64(i%20*2), float64(i/20*2)
		parts = append(parts, quad(hill(x, z), hill(x, z+2), hill(x+2, z+2), hill(x+2, z)))
	}
	b := build(t, parts...)
	d := b.Draw(0)
	if len(b.Floors) != 1 || slices.Contains(d.Kinds, Elsewhere) {
		t.Errorf("the floors are %+v, and some ground is dimmed: %v", b.Floors, slices.Contains(d.Kinds, Elsewhere))
	}
}

func TestAnEnginesMeshMayFaceDown(t *testing.T) {
	triangles := quad(at(0, 1, 0), at(9, 1, 0), at(9, 1, 9), at(0, 1, 9))
	level, err := host.NewMeshLevel(host.Geometry{Triangles: triangles, NavMesh: triangles}, host.BakeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if kinds := survey(t, level).Draw(0).Kinds; !slices.Contains(kinds, Ground) || slices.Contains(kinds, Wall) {
		t.Error("its ground is drawn as wall")
	}
}

func realLevel(t testing.TB, name, scale string) *host.Level {
	t.Helper()
	model, err := os.ReadFile(testenv.Data(t, "meshes/"+name))
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{name: {Data: model}, "s.toml": {Data: fmt.Appendf(nil, "level = { file = %q, scale = %s }", name, scale)}}
	s, err := scene.Load("s.toml", scene.Options{FS: files})
	if err != nil {
		t.Fatal(err)
	}
	return s.Config().Level
}

// Rays through the triangles check the drawn heights, and the navigation mesh checks that little is hidden.
func TestRealLevelsShowTheirGround(t *testing.T) {
	for name, scale := range map[string]string{"dungeon.obj": "1", "steelribs.obj": "0.125", "turbine.obj": "0.125", "dive.glb": "1"} {
		level := realLevel(t, name, scale)
		b, rays, random := survey(t, level), perceptcore.NewScenery(level.Geometry().Triangles), rand.New(rand.NewPCG(1, 2))
		var tried, shown int
		for index, floor := range b.Floors {
			d := b.Draw(index)
			for range 20000 {
				pixel := random.IntN(len(d.Kinds))
				p := b.pixels.middle(pixel)
				for _, ground := range b.ground.Floors(p, 0) {
					if floor.owns(ground.Y) {
						tried++
						if d.Kinds[pixel] == Ground && math.Abs(d.Heights[pixel]-ground.Y) < 0.6 {
							shown++
						}
					}
				}
				p.Y = d.Heights[pixel] + 0.006
				if y, _ := rays.Below(p); d.Kinds[pixel] == Ground && math.Abs(y-p.Y) > 0.015 {
					t.Fatalf("%s has ground drawn at %v, and a ray finds it at %g", name, p, y)
				}
			}
		}
		if t.Logf("%s: %d floors show %d of %d points", name, len(b.Floors), shown, tried); tried < 1000 || shown < tried*95/100 {
			t.Fail()
		}
	}
}

func BenchmarkSteelribs(b *testing.B) {
	level := realLevel(b, "steelribs.obj", "0.125")
	building := survey(b, level)
	b.Run("survey", func(b *testing.B) {
		for b.Loop() {
			survey(b, level)
		}
	})
	b.Run("draw", func(b *testing.B) {
		for b.Loop() {
			building.Draw(2)
		}
	})
}
