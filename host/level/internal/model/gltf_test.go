package model

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func packed(values ...any) (data []byte) {
	for _, v := range values {
		var err error
		if data, err = binary.Append(data, binary.LittleEndian, v); err != nil {
			panic(err)
		}
	}
	return data
}

// sampleBuffer holds what sampleParts has a view and an accessor for, in their order.
var sampleBuffer = packed(
	[]float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0},               // the corners of a square
	[]uint16{0, 1, 2, 3},                                        // indices
	[]int16{-32768, 0, 0, 99, 32767, 0, 0, 99, 0, 32767, 0, 99}, // quantized, with a stride
	[]int16{0, 0, 0, 32767, 0, 0, 23170, 23170},                 // no turn, and a quarter about z
	[]float32{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1},  // a matrix
)

type parts map[string]string

var sampleParts = parts{
	"asset":   `{"version": "2.0"}`,
	"scenes":  `[{"nodes": [0]}]`,
	"nodes":   `[{"mesh": 0}]`,
	"meshes":  `[{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]`,
	"buffers": `[{"uri": "data:application/octet-stream;base64,` + base64.StdEncoding.EncodeToString(sampleBuffer) + `"}]`,
	"bufferViews": `[{"byteLength": 48}, {"byteOffset": 48, "byteLength": 8}, {"byteOffset": 56, "byteLength": 24, "byteStride": 8}, ` +
		`{"byteOffset": 80, "byteLength": 16}, {"byteOffset": 96, "byteLength": 64}]`,
	"accessors": accessorsAnd(`{"bufferView": 0, "byteOffset": 12, "componentType": 5126, "type": "VEC3", "count": 2}`),
}

// accessorsAnd returns the usual accessors, and one more whose index is 5.
func accessorsAnd(last string) string {
	return `[{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4}, ` +
		`{"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 3}, ` +
		`{"bufferView": 2, "componentType": 5122, "type": "VEC3", "count": 3, "normalized": true}, ` +
		`{"bufferView": 3, "componentType": 5122, "type": "VEC4", "count": 2, "normalized": true}, ` +
		`{"bufferView": 4, "componentType": 5126, "type": "MAT4", "count": 1}, ` + last + `]`
}

// text returns the sample with some parts replaced. Those come first, from line 2.
func (changes parts) text() string {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		lines = append(lines, fmt.Sprintf("%q: %s", key, changes[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(sampleParts)) {
		if changes[key] == "" {
			lines = append(lines, fmt.Sprintf("%q: %s", key, sampleParts[key]))
		}
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n}"
}

func glb(text string, buffer []byte) string {
	text += "   "[:-len(text)&3]
	return string(packed([]byte("glTF"), []uint32{2, uint32(28 + len(text) + len(buffer)), uint32(len(text))},
		[]byte("JSON"+text), uint32(len(buffer)), []byte("BIN\x00"), buffer))
}

func meshOf(primitive string) string { return `[{"primitives": [` + primitive + `]}]` }

func positions(accessor string) parts {
	return parts{"accessors": accessorsAnd(accessor), "meshes": meshOf(`{"attributes": {"POSITION": 5}}`)}
}

func triangle(c ...float64) geom.Triangle {
	return geom.Triangle{vectorOf(c), vectorOf(c[3:]), vectorOf(c[6:])}
}

func cornerAt(x, y, z float64) geom.Triangle { return triangle(x, y, z, x+1, y, z, x, y+1, z) }

const (
	instanced = `"extensions": {"EXT_mesh_gpu_instancing": {"attributes": `
	morphed   = `[{"weights": [0.5], "primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "targets": [{"POSITION": 0}]}]}]`
	sparse    = `"sparse": {"count": 2, "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5123}, "values": {"bufferView": 0, "byteOffset": 24}}`
)

var features = map[string]struct {
	parts
	want []geom.Triangle
}{
	"plain": {nil, []geom.Triangle{cornerAt(0, 0, 0)}},
	"pose under a matrix": {parts{"nodes": `[{"children": [1], "matrix": [0,0,-1,0, 0,1,0,0, 1,0,0,0, 10,0,0,1]},
		{"mesh": 0, "translation": [0, 0, 5], "rotation": [0, 0, 0.707, 0.707], "scale": [2, 3, 1]}]`},
		[]geom.Triangle{triangle(15, 0, 0, 15, 2, 0, 15, 0, 3)}},
	"mirrored once and twice": {parts{"nodes": `[{"mesh": 0, "scale": [-1, 1, 1], "children": [1]}, {"mesh": 0, "scale": [1, -1, 1]}]`},
		[]geom.Triangle{triangle(0, 0, 0, 0, 1, 0, -1, 0, 0), triangle(0, 0, 0, -1, 0, 0, 0, -1, 0)}},
	"default scene": {parts{"scene": "1", "scenes": `[{"nodes": [0]}, {"nodes": [1]}]`, "nodes": `[{"mesh": 9}, {"mesh": 0, "translation": [1, 2, 3]}]`},
		[]geom.Triangle{cornerAt(1, 2, 3)}},
	"no scenes": {parts{"scenes": `[]`, "nodes": `[{"mesh": 0}, {"children": [0], "translation": [1, 2, 3]}]`}, []geom.Triangle{cornerAt(1, 2, 3)}},
	"hidden": {parts{"nodes": `[{"mesh": 0, "children": [1]}, {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 0}]`},
		[]geom.Triangle{cornerAt(0, 0, 0)}},
	"strip": {parts{"meshes": meshOf(`{"attributes": {"POSITION": 0}, "mode": 5}, {"attributes": {"POSITION": 0}, "mode": 1}, {"attributes": {}}`)},
		[]geom.Triangle{cornerAt(0, 0, 0), triangle(1, 0, 0, 1, 1, 0, 0, 1, 0)}},
	"fan": {parts{"meshes": meshOf(`{"attributes": {"POSITION": 0}, "mode": 6}`)},
		[]geom.Triangle{cornerAt(0, 0, 0), triangle(0, 0, 0, 0, 1, 0, 1, 1, 0)}},
	"normalized": {parts{"meshes": meshOf(`{"attributes": {"POSITION": 2}}`), "extensionsRequired": `["KHR_mesh_quantization", "KHR_texture_basisu", "KHR_materials_unlit", "KHR_lights_punctual"]`},
		[]geom.Triangle{triangle(-1, 0, 0, 1, 0, 0, 0, 1, 0)}},
	"signed bytes": {positions(`{"bufferView": 2, "componentType": 5120, "type": "VEC3", "count": 3}`),
		[]geom.Triangle{triangle(0, -128, 0, -1, 127, 0, 0, 0, -1)}},
	"sparse": {positions(`{"bufferView": 0, "byteOffset": 12, "componentType": 5126, "type": "VEC3", "count": 3, ` + strings.Replace(sparse, "24", "0", 1) + `}`),
		[]geom.Triangle{triangle(1, 0, 0, 0, 0, 0, 1, 0, 0)}},
	"sparse over zeros": {positions(`{"componentType": 5126, "type": "VEC3", "count": 3, ` + sparse + `}`),
		[]geom.Triangle{triangle(0, 0, 0, 0, 1, 0, 1, 1, 0)}},
	"instances": {parts{"nodes": `[{"mesh": 0, "scale": [2, 2, 2], ` + instanced + `{"TRANSLATION": 5, "ROTATION": 3}}}}]`},
		[]geom.Triangle{triangle(2, 0, 0, 4, 0, 0, 2, 2, 0), triangle(0, 2, 0, 0, 4, 0, -2, 2, 0)}},
	"morph weights": {parts{"meshes": morphed, "nodes": `[{"mesh": 0, "children": [1]}, {"mesh": 0, "weights": [0]}]`},
		[]geom.Triangle{triangle(0, 0, 0, 1.5, 0, 0, 0, 1.5, 0), cornerAt(0, 0, 0)}},
	"skin": {parts{"skins": `[{"joints": [1], "inverseBindMatrices": 4}]`, "scenes": `[{"nodes": [0, 1]}]`,
		"nodes": `[{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"translation": [0, 0, 7]}]`}, []geom.Triangle{cornerAt(0, 0, 5)}},
}

func TestGLTFFeatures(t *testing.T) {
	for name, test := range features {
		t.Run(name, func(t *testing.T) {
			wantTriangles(t, "a.glTF", "\ufeff"+test.text(), test.want...)
			binary := parts{"buffers": "[{}]"}
			maps.Copy(binary, test.parts)
			wantTriangles(t, "a.GLB", glb(binary.text(), sampleBuffer), test.want...)
		})
	}
}

func TestBufferPaths(t *testing.T) {
	for uri, want := range map[string]string{
		"my%20l%C3%A9vel.bin": "my lével.bin", "100%.bin": "100%.bin", `.\\data\\a.bin`: "data/a.bin", "../a+b.bin": "../a+b.bin",
		"/a.bin": "", "%2Fa.bin": "", `C:\\a.bin`: "", `\\\\host\\a.bin`: "", "https://example.invalid/a.bin": "", "file:///a.bin": "", "x:/../a.bin": "",
	} {
		opened := ""
		_, err := Read("a.gltf", []byte(parts{"buffers": `[{"uri": "` + uri + `"}]`}.text()), func(relative string) ([]byte, error) {
			opened += relative
			return sampleBuffer, nil
		})
		if opened != want || (err == nil) != (want != "") || err != nil && !strings.Contains(err.Error(), "is not a relative path") {
			t.Errorf("%s: opened %q, want %q: %v", uri, opened, want, err)
		}
	}
}

func TestGLTFRefusals(t *testing.T) {
	zeros := func(count int) string {
		return fmt.Sprintf(`{"componentType": 5126, "type": "VEC3", "count": %d}`, count)
	}
	manyNodes := positions(zeros(9_000_000))
	manyNodes["nodes"] = `[{"mesh": 0, "children": [1]}, {"mesh": 0}]`
	manyWeights := positions(zeros(9_000_000))
	manyWeights["nodes"] = `[{"mesh": 0, "weights": [1, 1, 1, 1, 1, 1]}]`
	for want, changes := range map[string]parts{
		`a.gltf:2: the version is "1.0"`:                             {"asset": `{"version": "1.0"}`, "nodes": "{}"},
		"a.gltf:3: this is not valid JSON":                           {"nodes": "[\n{,}]"},
		"a.gltf:3: mesh has a JSON string where glTF has a whole":    {"nodes": "[\n" + `{"mesh": "a"}]`},
		"a.gltf:2: scale has a JSON number 1e999":                    {"nodes": `[{"scale": [1e999, 1, 1]}]`},
		"a.gltf:3: the model needs the extension ACME_terrain":       {"extensionsRequired": `["EXT_texture_webp",` + "\n" + `"ACME_terrain"]`},
		dracoExtension + ", which npchost lacks; export it again":    {"accessors": accessorsAnd(zeros(3)), "meshes": meshOf(`{"attributes": {"POSITION": 5}, "extensions": {"` + dracoExtension + `": {}}}`)},
		"a.gltf:4: nodes[1]: nodes[0] is in the scene already":       {"nodes": "[\n" + `{"children": [1]},` + "\n" + `{"children": [0]}]`},
		"a.gltf:2: nodes[0]: nodes[1] is in the scene already":       {"nodes": `[{"children": [1, 1]}, {}]`},
		"a.gltf:2: scenes[0]: there is no nodes[-1]":                 {"scenes": `[{"nodes": [-1]}]`},
		"there is no scenes[4]":                                      {"scene": "4"},
		"a.gltf:2: nodes[0]: a matrix needs 16":                      {"nodes": `[{"matrix": [1]}]`},
		"a.gltf:2: nodes[0]: a vertex is at (1e+300, 0, 0)":          {"nodes": `[{"mesh": 0, "scale": [1e300, 1, 1]}]`},
		"a.gltf:2: meshes[0]: 4 corners do not make whole triangles": {"meshes": meshOf(`{"attributes": {"POSITION": 0}}`)},
		"its mesh uses vertex 2 of only 2":                           {"meshes": meshOf(`{"attributes": {"POSITION": 5}, "indices": 1}`)},
		`accessors[1]: the type is "SCALAR" where VEC3`:              {"meshes": meshOf(`{"attributes": {"POSITION": 1}}`)},
		`a.gltf:2: buffers[0]: cannot read "a.bin"`:                  {"buffers": `[{"uri": "a.bin"}]`},
		"a.gltf:2: buffers[0]: the uri is damaged":                   {"buffers": `[{"uri": "data:;base64,!"}]`},
		"bufferViews[0]: it needs 48 bytes from byte 0":              {"buffers": `[{"uri": "data:,%00%01"}]`},
		"a.gltf:2: accessors[5]: it needs 72 bytes":                  positions(`{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6}`),
		"the byteStride 8 is not between 12":                         positions(`{"bufferView": 2, "componentType": 5126, "type": "VEC3", "count": 3}`),
		"sparse indices must":                                        positions(`{"componentType": 5126, "type": "VEC3", "count": 2, ` + sparse + `}`),
		"the count 2000000001 is not between":                        positions(zeros(2_000_000_001)),
		"differ in number":                                           {"nodes": `[{"mesh": 0, ` + instanced + `{"TRANSLATION": 0, "ROTATION": 3}}}}]`},
		"nodes[0]: the model has more than the limit of 4000000":     {"accessors": accessorsAnd(zeros(4_000_001)), "nodes": `[{"mesh": 0, ` + instanced + `{"SCALE": 5}}}}]`},
		"nodes[1]: the model has more than the limit of 4000000":     manyNodes,
		"morph targets and sparse accessors come to more":            manyWeights,
		"more than the limit of 1000000 nodes":                       {"nodes": "[" + strings.Repeat("{},", maxEntries) + "{}]"},
	} {
		wantRefusal(t, "a.gltf", changes.text(), want)
	}
	whole := glb(parts{"buffers": "[{}]"}.text(), sampleBuffer)
	for text, want := range map[string]string{
		whole[:len(whole)-1]:   "a.glb: the file is cut short",
		whole[:9]:              "a.glb: the file is cut short",
		"glTF\x01" + whole[5:]: "a.glb: the version is 1",
		"PK\x03\x04\x00":       "a.glb: this is not glTF",
		"version https://git-lfs.github.com/spec/v1\n": "a.glb: this is a Git LFS pointer",
	} {
		wantRefusal(t, "a.glb", text, want)
	}
}

func FuzzGLTF(f *testing.F) {
	seeds := []string{glb(parts{"buffers": "[{}]"}.text(), sampleBuffer), parts{"buffers": `[{"uri": "a%20.bin"}]`}.text()}
	for _, name := range slices.Sorted(maps.Keys(features)) {
		seeds = append(seeds, features[name].text())
	}
	fuzzReader(f, "a.gltf", seeds...)
}

func TestSameBitsOnEveryProcessor(t *testing.T) {
	const want = 0x97f2fe038f0157ec
	nodes := `[{"mesh": 0, "children": [1], "rotation": [0.1, 0.7, -0.3, 0.64], "scale": [1.1, -0.3, 7], "translation": [0.1, 0.2, 0.3]},
		{"mesh": 0, "rotation": [0.9, 0.1, 0.3, 0.3], "scale": [0.7, 1.3, 2.1], ` + instanced + `{"TRANSLATION": 5, "ROTATION": 3}}}}]`
	triangles, err := Read("a.gltf", []byte(parts{"nodes": nodes, "meshes": morphed}.text()), nil)
	hash := fnv.New64a()
	fmt.Fprint(hash, triangles)
	if got := hash.Sum64(); err != nil || got != want {
		t.Errorf("the hash is %#x: %v", got, err)
	}
}
