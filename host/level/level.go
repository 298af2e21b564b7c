// Package level turns level files into terrain: rows of characters, Moving AI
// maps, Tiled maps, height maps and 3D models. Its errors are [diag.Error] values,
// several of which may be joined.
package level

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore"
)

// maxFileBytes bounds each file that a level reads.
const maxFileBytes = 64 << 20

// Options say how to read a level.
type Options struct {
	// CellSize is the side of a cell or tile in metres. 0 means 1.
	CellSize float64
	// Rules become the terrain's, and say how deep the deep water must be.
	Rules navcore.Rules
	// Legend adds to or replaces the characters of rows and of Moving AI maps.
	Legend map[rune]host.Cell
	// SolidLayers names Tiled layers that are solid, beside the usual ones.
	SolidLayers []string
	// HeightMap names a grey-scale PNG, which is stretched over the level.
	HeightMap string
	// HeightRange holds the heights of black and white. Zero means 0 to 10.
	HeightRange [2]float64

	// The rest is for a level of triangles, which of Rules takes MaxStep and MaxDrop.

	// Scale is the metres in a model's unit. 0 means 1.
	Scale float64
	// ZUp turns a model whose z is up, so that its (x, y, z) becomes (x, z, -y).
	ZUp bool
	// NavMesh names an engine's mesh, which is scaled and turned too, or a baked level.
	NavMesh string
	// MaxSlope and MaxJump are those of [host.Geometry].
	MaxSlope, MaxJump float64
}

func (o Options) layout(columns, rows int) geom.Layout {
	return geom.Layout{Columns: columns, Rows: rows, CellSize: cmp.Or(o.CellSize, 1)}
}

// Files is where a level and the files that it refers to are read from.
type Files struct {
	FS fs.FS
	// Shown says how messages name a file. Nil means as it is.
	Shown func(name string) string
}

func (f Files) shown(name string) string {
	if f.Shown == nil {
		return name
	}
	return f.Shown(name)
}

// pathReader is the files of a scene, whose paths may lead up out of its folder.
type pathReader interface {
	ReadPath(name string, limit int64) ([]byte, error)
}

func (f Files) read(name string) ([]byte, error) { return f.readUpTo(name, maxFileBytes) }

func (f Files) readUpTo(name string, limit int64) ([]byte, error) {
	if scene, ok := f.FS.(pathReader); ok {
		return scene.ReadPath(name, limit)
	}
	if f.FS == nil || !fs.ValidPath(name) {
		return nil, diag.Errorf(f.shown(name), 0, "the file is outside the folder that levels are read from")
	}
	return diag.ReadFile(f.FS, name, f.shown(name), limit)
}

func (f Files) readText(name string) (string, error) {
	data, err := f.read(name)
	if err != nil {
		return "", err
	}
	return diag.DecodeText(f.shown(name), data)
}

func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// Map is a level as its file gave it.
type Map struct {
	Terrain host.Terrain
	// Geometry, if not nil, makes it a level of triangles, with no Terrain.
	Geometry *host.Geometry
	// Baked, if not nil, is what [host.Level.Baked] wrote. It must agree with any Geometry.
	Baked   []byte
	Objects []Object
	// Warnings are likely mistakes that did not stop the level from loading.
	Warnings []error
}

// Object is an NPC, player or marker from a level editor, in the words of a
// scene's tables.
type Object struct {
	// Kind is "npc", "player", "path", "zone", "post", "door", "obstacle" or "link".
	Kind string
	// Keys holds bool, float64, string, []any and map[string]any values.
	Keys map[string]any
	// File and Line are where it is, for messages.
	File string
	Line int
}

// IsLevel reports whether a file's name has an ending that [Load] reads, or refuses by its cause.
func IsLevel(name string) bool { return readerFor(name) != nil }

// Load reads a level by the ending of its name: .map (Moving AI), .tmx, .tmj or
// .json (Tiled), .png (a height map, with a cell for each pixel), or .obj, .glb or
// .gltf (a model). With [Options.NavMesh] the name may be empty.
func Load(files Files, name string, o Options) (*Map, error) {
	if name == "" && o.NavMesh != "" {
		return loadMesh(files, name, o)
	}
	name = slashed(name)
	read := readerFor(name)
	if read == nil {
		return nil, diag.Errorf(files.shown(name), 0, "a level's name must end in .map, .tmx, .tmj, .json, .png, .obj, .glb or .gltf")
	}
	return read(files, name, o)
}

func readerFor(name string) func(Files, string, Options) (*Map, error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".map":
		return loadMovingAI
	case ".tmx", ".tmj", ".json":
		return loadTiled
	case ".tsx", ".tsj", ".tx", ".tj", ".world", ".ldtk", ".ldtkl":
		return loadTiled // which says what the file is
	case ".png":
		return loadHeightMap
	}
	if IsModel(name) {
		return loadMesh
	}
	return nil
}
