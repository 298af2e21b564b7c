package model

import (
	"cmp"
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
)

func assimp(t testing.TB, arguments ...string) {
	t.Helper()
	if out, err := exec.Command(testenv.Tool(t, "assimp"), arguments...).CombinedOutput(); err != nil {
		t.Fatalf("assimp %v: %v\n%s", arguments, err, out)
	}
}

// readByAssimp has assimp flatten a model into a binary STL file, which is a bare list of triangles.
func readByAssimp(t *testing.T, path string) (triangles []geom.Triangle) {
	stl := filepath.Join(t.TempDir(), "flat.stl")
	assimp(t, "export", path, stl, "-fstlb", "-tri", "-ptv")
	data, err := os.ReadFile(stl)
	if err != nil {
		t.Fatal(err)
	}
	for record := range slices.Chunk(data[84:], 50) {
		var numbers []float64
		for number := range slices.Chunk(record[12:48], 4) {
			numbers = append(numbers, float64(math.Float32frombits(binary.LittleEndian.Uint32(number))))
		}
		triangles = append(triangles, triangle(numbers...))
	}
	return triangles
}

// unmatched returns the triangles of one list that the other lacks, and the other way round.
func unmatched(ours, theirs []geom.Triangle) (onlyOurs, onlyTheirs []geom.Triangle) {
	tolerance := 0.0
	for _, t := range theirs {
		tolerance = max(tolerance, 2e-6*t[0].Length())
	}
	place := func(t geom.Triangle) float64 {
		sum := t[0].Add(t[1]).Add(t[2])
		return 0.17*sum.X + 0.11*sum.Y + 0.05*sum.Z
	}
	slices.SortFunc(theirs, func(a, b geom.Triangle) int { return cmp.Compare(place(a), place(b)) })
	taken := make([]bool, len(theirs))
	for _, t := range ours {
		i, _ := slices.BinarySearchFunc(theirs, place(t)-tolerance, func(a geom.Triangle, at float64) int { return cmp.Compare(place(a), at) })
		for i < len(theirs) && place(theirs[i]) <= place(t)+tolerance && (taken[i] || !alike(t, theirs[i], tolerance)) {
			i++
		}
		if i < len(theirs) && alike(t, theirs[i], tolerance) {
			taken[i] = true
		} else {
			onlyOurs = append(onlyOurs, t)
		}
	}
	for i, t := range theirs {
		if !taken[i] {
			onlyTheirs = append(onlyTheirs, t)
		}
	}
	return onlyOurs, onlyTheirs
}

func agreeWithAssimp(t *testing.T, path string) {
	ours, err := readPath(path)
	if err != nil {
		t.Fatal(err)
	}
	onlyOurs, onlyTheirs := unmatched(ours, readByAssimp(t, path))
	// This level has mirrored nodes, whose winding assimp 5.2 does not reverse as glTF asks.
	if filepath.Base(path) == "bridges.glb" {
		for i, t := range onlyOurs {
			onlyOurs[i] = geom.Triangle{t[0], t[2], t[1]}
		}
		onlyOurs, onlyTheirs = unmatched(onlyOurs, onlyTheirs)
	}
	if len(onlyOurs) != len(onlyTheirs) || len(onlyOurs) > 0 && filepath.Ext(path) != ".obj" {
		t.Fatalf("of %d triangles, %d are only ours and %d only assimp's", len(ours), len(onlyOurs), len(onlyTheirs))
	}
	// A face can be cut in several ways, which all face one way and have one area.
	var facing geom.Vec3
	var area, excess float64
	for i := range onlyOurs {
		a, b := areaOf(onlyOurs[i]), areaOf(onlyTheirs[i])
		facing, area, excess = facing.Add(a.Sub(b)), area+b.Length(), excess+a.Length()-b.Length()
	}
	if facing.Length() > 1e-4*area || math.Abs(excess) > 1e-3*area {
		t.Errorf("%d triangles with an area of %v differ by %v in area and by %v in facing", len(onlyOurs), area, excess, facing)
	}
}

var realModels = strings.Fields(`bridges.glb dive.glb dive.nav.glb dungeon.obj dutility.obj level.nav.obj level.obj
	nav_test.obj steelribs.obj turbine.obj undulating.obj`)

func TestRealLevelsAgreeWithAssimp(t *testing.T) {
	for _, name := range realModels {
		t.Run(name, func(t *testing.T) { agreeWithAssimp(t, testenv.Data(t, "meshes/"+name)) })
	}
}

func TestCompressedLevelIsRefusedByName(t *testing.T) {
	_, err := readPath(testenv.Data(t, "meshes/tower-meshopt.glb"))
	if err == nil || !strings.Contains(err.Error(), "EXT_meshopt_compression, which npchost lacks; export it again without compression") {
		t.Errorf("got %v", err)
	}
}

func assimpSamples(t *testing.T, patterns string) (paths []string) {
	for pattern := range strings.FieldsSeq(patterns) {
		found, _ := filepath.Glob(filepath.Join("/usr/share/assimp/models", pattern))
		if len(found) == 0 {
			testenv.Missing(t, "this test needs %s from Debian's assimp-testmodels", pattern)
		}
		paths = append(paths, found...)
	}
	return paths
}

func TestSamplesAgreeWithAssimp(t *testing.T) {
	for _, path := range assimpSamples(t, `OBJ/box.obj OBJ/concave_polygon.obj OBJ/cube_with_vertexcolors.obj
		OBJ/regr01.obj OBJ/spider.obj OBJ/WusonOBJ.obj glTF2/2Cylinder*/*.glb glTF2/BoxTextured-glTF*/*.gl* glTF2/ClearCoat*/*.gltf
		glTF2/glTF-Asset*/*/*_0[456].gltf glTF2/glTF-Asset*/*/*_1[1-5].gltf glTF2/glTF-Sample*/*/*.gltf glTF2/textureT*/*.gltf`) {
		t.Run(filepath.Base(path), func(t *testing.T) { agreeWithAssimp(t, path) })
	}
}

func TestBrokenSamplesAreRefused(t *testing.T) {
	for _, path := range assimpSamples(t, `OBJ/point_cloud.obj glTF/BoxTextured-glTF*/*.gl[tb]* glTF2/BoxWithInf*/*.glb glTF2/draco/*.gltf
		glTF2/IndexOut*/*.gltf glTF2/MissingBin/*.gltf glTF2/Recursive*/*.gltf glTF2/Schema*/*.gltf glTF2/TestNoRoot*/*.gltf`) {
		if _, err := readPath(path); err == nil || !strings.HasPrefix(err.Error(), filepath.Base(path)+":") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

// The baseline includes starting assimp.
func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"steelribs.obj", "bridges.glb"} {
		path := testenv.Data(b, "meshes/"+name)
		b.Run(name+"/ours", func(b *testing.B) {
			for b.Loop() {
				if _, err := readPath(path); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(name+"/assimp", func(b *testing.B) {
			for b.Loop() {
				assimp(b, "info", path, "--raw", "--silent")
			}
		})
	}
}
