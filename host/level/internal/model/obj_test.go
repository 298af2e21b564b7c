package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/npchost/npchost/abi/geom"
)

const threeVertices = "v 0 0 0\nv 1 0 0\nv 0 1.5 0\n"

var spellings = map[string]string{
	"plain":            threeVertices + "f 1 2 3",
	"negative":         "v 9 9 9\n" + threeVertices + "f -3 -2 -1\nv 9 9 9\n",
	"slashes":          threeVertices + "vt 0 0\nvn 0 0 1\nf 1/1 2//1 3/1/1\n",
	"windows":          "\ufeff" + strings.ReplaceAll(threeVertices+"f 1 2 3\n", "\n", "\r\n"),
	"old mac":          strings.ReplaceAll(threeVertices+"f 1 2 3\n", "\n", "\r"),
	"continued":        "v 0 0 \\\n 0\nv 1 0 0\nv 0 1.5 0\nf 1\\\r\n2 \\ \n3\\",
	"comments":         "# from C:\\models\\\n" + threeVertices + "#f 3 2 1\n\tf\t1  2 3# a face\n",
	"colours":          "v 0 0 0 1 0 0\nv +1. -0 0e0 1\nv .0 15E-1 0 0.5 0.5 0.5 1\nf 1 2 3",
	"decimal commas":   "v 0 0 0\nv 1,0 0 0\nv 0 1,5 0\nf 1 2 3",
	"other statements": "mtllib a b.mtl\no Caf\xe9\ng\ns off\n" + threeVertices + "usemtl x\nl 1 2 3\np 1\nf 1 2\nvp 1\nf 1 2 3",
}

func TestOBJSpellings(t *testing.T) {
	want := geom.Triangle{xyz(0, 0, 0), xyz(1, 0, 0), xyz(0, 1.5, 0)}
	for name, text := range spellings {
		t.Run(name, func(t *testing.T) { wantTriangles(t, "a.OBJ", text, want) })
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(spellings["plain"])
	if err != nil {
		t.Fatal(err)
	}
	wantTriangles(t, "a.obj", wide, want)
}

// faceText writes an outline as one face.
func faceText(outline []geom.Vec3) string {
	var vertices, face strings.Builder
	for i, p := range outline {
		fmt.Fprintln(&vertices, "v", p.X, p.Y, p.Z)
		fmt.Fprint(&face, " ", i-len(outline))
	}
	return vertices.String() + "f" + face.String() + "\n"
}

func star(corners int, radius func(corner int) float64) (outline []flatPoint) {
	for i := range corners {
		p := geom.Direction(360 * float64(i) / float64(corners)).Scale(radius(i))
		outline = append(outline, flatPoint{p.X, p.Z})
	}
	return outline
}

// skyline has many corners that lie in line.
func skyline(r *rand.Rand) []flatPoint {
	width := 2 + r.IntN(10)
	outline := []flatPoint{{0, 0}, {float64(width), 0}}
	for x := float64(width); x > 0; x-- {
		height := float64(1 + r.IntN(4))
		outline = append(outline, flatPoint{x, height}, flatPoint{x - 1, height})
	}
	return outline
}

// If the triangles' areas add up to the face's, none is flipped or lies outside it.
func TestConcaveFacesAreCoveredExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	keyhole := []flatPoint{{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}}
	for round := range 3000 {
		flat := [][]flatPoint{star(4+r.IntN(30), func(int) float64 { return 1 + 9*r.Float64() }), skyline(r), keyhole}[round%3]
		start := r.IntN(len(flat))
		flat = slices.Concat(flat[start:], flat[:start])
		axes := [][2]geom.Vec3{{{X: 1}, {Z: 1}}, {{Z: 1}, {X: 1}}, {{Y: 1}, {Z: -1}}, {{X: 1}, {Y: 1}}, {{X: 1, Y: 0.5}, {Y: 0.25, Z: 2}}}[r.IntN(5)]
		var outline []geom.Vec3
		var want geom.Vec3
		for _, p := range flat {
			outline = append(outline, axes[0].Scale(p.u).Add(axes[1].Scale(p.v)))
		}
		for i, p := range outline {
			want = want.Add(areaOf(geom.Triangle{{}, p, outline[(i+1)%len(outline)]}))
		}
		triangles, err := Read("a.obj", []byte(faceText(outline)), nil)
		var facing geom.Vec3
		area := 0.0
		for _, triangle := range triangles {
			facing, area = facing.Add(areaOf(triangle)), area+areaOf(triangle).Length()
		}
		if err != nil || facing.Sub(want).Length() > 1e-9 || math.Abs(area-want.Length()) > 1e-9 {
			t.Fatalf("%v: the area is %v, want %v: %v", flat, area, want.Length(), err)
		}
	}
}

func TestOBJRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "a.obj: the model has no faces",
		"v 1 2":                               "a.obj:1: a vertex needs three numbers",
		"\r\nv 1 nan 2":                       `a.obj:2: "nan" is not a number`,
		"v 1 \\\n2 3\nv 1 \\\n1e13 2":         `a.obj:3: "1e13" is not a number between -1e+12 and 1e+12`,
		threeVertices + "f 1 2 4":             "a.obj:4: there is no vertex 4",
		threeVertices + "f 0 1 2":             "a.obj:4: there is no vertex 0",
		threeVertices + "f -4 1 2":            "a.obj:4: there is no vertex -4",
		threeVertices + "f 1 2 \x7f":          `a.obj:4: "\x7f" is not the number of a vertex`,
		threeVertices + "surf 0 1 0 1 1 2 3":  "a.obj:4: curved surfaces",
		"L\x01\x00\x00":                       "a.obj:1: the file is not UTF-8 text",
		"f" + strings.Repeat(" 1", 10_001):    "a.obj:1: this face has more than the limit of 10000 corners",
		strings.Repeat(longestFace+"\n", 401): "a.obj:401: the model has more than the limit of 4000000 triangles",
	} {
		wantRefusal(t, "a.obj", text, want)
	}
	wantRefusal(t, "a.fbx", "", "a.fbx: a model must be an .obj, .glb or .gltf file")
}

var longestFace = "f" + strings.Repeat(" 1", maxFaceCorners)

func TestCuttingStopsAtItsLimit(t *testing.T) {
	var face []geom.Vec3
	for _, p := range star(1000, func(corner int) float64 { return float64(1 + corner%2) }) {
		face = append(face, xyz(p.u, 0, p.v))
	}
	if _, err := (&cutter{work: 100_000}).cut(nil, face); err == nil {
		t.Error("a face was cut with too little work allowed")
	}
	if triangles, err := (&cutter{work: maxCuttingWork}).cut(nil, face); err != nil || len(triangles) != 998 {
		t.Errorf("got %d triangles and %v", len(triangles), err)
	}
}

func FuzzOBJ(f *testing.F) {
	fuzzReader(f, "a.obj", spellings["continued"], spellings["negative"], spellings["slashes"],
		threeVertices+"v 1 1 0\nv .2 .4 0\nf 1 2 4 5 3\nf 1 4 2 3 1 1")
}
