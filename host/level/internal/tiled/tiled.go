// Package tiled reads the maps, tilesets and templates of the Tiled editor, in XML
// and JSON, into one form. It knows the format and nothing of what is solid.
package tiled

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// Limits on a map together with the files that it refers to.
const (
	maxBytes    = 128 << 20
	maxElements = 1 << 20
	maxDepth    = 100
	maxTiles    = 8 * geom.MaxCells // in all layers
	maxPixels   = 1e8
)

// Source is where files come from.
type Source struct {
	ReadText func(name string) (string, error)
	Shown    func(name string) string
}

// Point is a place or a size in pixels, with y down.
type Point struct{ X, Y float64 }

// Map is an orthogonal or isometric map.
type Map struct {
	File                string
	Line                int
	Width, Height       int // in tiles; an infinite map ignores them
	TileSize            Point
	Infinite, Isometric bool
	Properties          Properties
	// Layers holds tile, object and group layers, each group before its members.
	Layers []*Layer

	tilesets tilesets
}

// Layer is a tile layer, an object layer or a group.
type Layer struct {
	Name  string
	Group *Layer
	// Offset includes those of its groups.
	Offset     Point
	Properties Properties
	Chunks     []Chunk
	Objects    []*Object
}

// reader keeps the first error, so that its callers need not check each attribute.
type reader struct {
	source    Source
	err       error
	documents map[string]*element
	tilesets  map[*element]*tileset
	templates map[*element]*template
	unpacker  unpacker

	bytes, elements, tiles int
}

// Read reads a map. Tile data is checked only by [Chunk.Tiles].
func Read(source Source, name string) (*Map, error) {
	r := &reader{
		source: source, documents: map[string]*element{},
		tilesets: map[*element]*tileset{}, templates: map[*element]*template{},
	}
	root, err := r.document(name, ".", "map")
	if err != nil {
		return nil, err
	}
	m := r.readMap(root)
	if r.err != nil {
		return nil, r.err
	}
	return m, nil
}

func (r *reader) fail(e *element, format string, args ...any) {
	if r.err == nil {
		r.err = e.errorf(format, args...)
	}
}

// document parses a file once, and checks that it is of the kind that is wanted.
func (r *reader) document(name, folder, kind string) (*element, error) {
	root := r.documents[name]
	if root == nil {
		text, err := r.source.ReadText(name)
		if err != nil {
			return nil, err
		}
		f := &file{name: name, shown: r.source.Shown(name), folder: folder, elements: &r.elements}
		if r.bytes += len(text); r.bytes > maxBytes {
			return nil, diag.Errorf(f.shown, 0, "the map and its files are larger than the limit of %d bytes", maxBytes)
		}
		if root, err = f.parse(text); err != nil {
			return nil, err
		}
		r.documents[name] = root
	}
	if root.name != kind {
		if slices.Contains([]string{"map", "tileset", "template", "world"}, root.name) {
			return nil, root.errorf("this is a Tiled %s, not a %s", root.name, kind)
		}
		return nil, root.errorf("this is not a Tiled %s", kind)
	}
	return root, nil
}

// follow returns the document that an element refers to, or nil after a failure.
func (r *reader) follow(from *element, reference, kind string) *element {
	if r.err != nil {
		return nil
	}
	slashed := strings.ReplaceAll(reference, `\`, "/")
	if path.IsAbs(slashed) || strings.Index(slashed, ":/") == 1 {
		r.fail(from, "the %s %.200q has an absolute path; keep it near the map and save the map again", kind, reference)
		return nil
	}
	root, err := r.document(path.Join(path.Dir(from.file.name), slashed), path.Join(from.file.folder, path.Dir(slashed)), kind)
	if problem, ok := err.(*diag.Error); ok && problem.Line == 0 { //nolint:errorlint // never wrapped
		err = from.errorf("the %s %s cannot be read: %s", kind, problem.File, problem.Message)
	}
	r.err = err
	return root
}

func (r *reader) readMap(e *element) *Map {
	orientation := cmp.Or(e.get("orientation"), "orthogonal")
	if orientation != "orthogonal" && orientation != "isometric" {
		r.fail(e, "%.40s maps are not supported, only orthogonal and isometric ones", orientation)
	}
	m := &Map{
		File: e.file.shown, Line: e.line, Width: r.whole(e, "width"), Height: r.whole(e, "height"),
		TileSize: r.point(e, "tilewidth", "tileheight"),
		Infinite: e.get("infinite") == "1" || e.get("infinite") == "true", Isometric: orientation == "isometric",
		Properties: e.properties(),
	}
	if m.TileSize.X < 1 || m.TileSize.Y < 1 {
		r.fail(e, "the map needs a tilewidth and a tileheight of at least 1")
	}
	if !m.Infinite {
		r.checkSize(e, m.Width, m.Height)
	}
	m.tilesets = r.readTilesets(e)
	r.readLayers(m, e, nil)
	return m
}

func (r *reader) checkSize(e *element, width, height int) {
	if err := (geom.Layout{Columns: width, Rows: height, CellSize: 1}).Validate(); err != nil {
		r.fail(e, "%v", err)
	}
}

func (r *reader) readLayers(m *Map, parent *element, group *Layer) {
	for _, e := range parent.children {
		if r.err != nil || e.name != "layer" && e.name != "objectgroup" && e.name != "group" {
			continue
		}
		layer := &Layer{Name: e.get("name"), Group: group, Offset: r.point(e, "offsetx", "offsety"), Properties: e.properties()}
		if group != nil {
			layer.Offset.X += group.Offset.X
			layer.Offset.Y += group.Offset.Y
		}
		m.Layers = append(m.Layers, layer)
		switch e.name {
		case "layer":
			layer.Chunks = r.readChunks(m, e)
		case "objectgroup":
			layer.Objects = r.readObjects(e, &m.tilesets)
		default:
			r.readLayers(m, e, layer)
		}
	}
}
