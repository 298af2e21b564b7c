package level

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/level/internal/tiled"
)

// importer turns a Tiled map into a level. It measures in cells from the map's
// own origin, with x and z for Tiled's x and y.
type importer struct {
	*tiled.Map
	options  Options
	work     budget
	traits   map[*tiled.Layer]traits
	claimed  map[*tiled.Object]*claim
	warnings []error
}

// budget counts down the steps that a map may cost, since a small file can ask for
// vast shapes or use one template many times.
type budget int

const (
	maxWork   budget = 1 << 28
	valueWork        = 64 // for a corner or a property, which take memory too
)

func (b *budget) spend(steps float64) bool {
	if steps > float64(*b) {
		*b = -1
		return false
	}
	*b -= budget(steps)
	return true
}

func loadTiled(files Files, name string, o Options) (*Map, error) {
	source, err := tiled.Read(tiled.Source{ReadText: files.readText, Shown: files.shown}, name)
	if err != nil {
		return nil, err
	}
	m := &importer{
		Map: source, options: o, work: maxWork,
		traits: layerTraits(source, o.SolidLayers), claimed: map[*tiled.Object]*claim{},
	}
	if err := m.checkSolidLayers(); err != nil {
		return nil, err
	}
	objects, err := m.objects()
	if err != nil {
		return nil, err
	}
	g, err := m.ground()
	if err != nil {
		return nil, err
	}
	result, err := g.toMap(files, o)
	if err != nil {
		return nil, err
	}
	result.Objects, result.Warnings = objects, m.warnings
	return result, nil
}

func (m *importer) warn(line int, format string, args ...any) {
	if len(m.warnings) < maxProblems {
		m.warnings = append(m.warnings, diag.Errorf(m.File, line, format, args...))
	}
}

func (m *importer) overworked() error {
	if m.work < 0 {
		return diag.Errorf(m.File, m.Line, "the map's shapes and properties are too large or too many to load")
	}
	return nil
}

func (m *importer) checkSolidLayers() error {
	for _, name := range m.options.SolidLayers {
		if !slices.ContainsFunc(m.Layers, func(l *tiled.Layer) bool { return sameName(l.Name, name) }) {
			return diag.Errorf(m.File, m.Line, "there is no tile or object layer %.80q to make solid; %s%s",
				name, m.listLayers(), diag.DidYouMean(name, m.layerNames()))
		}
	}
	return nil
}

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

func (m *importer) layerNames() (names []string) {
	const listed = 64
	for _, layer := range m.Layers[:min(len(m.Layers), listed)] {
		names = append(names, layer.Name)
	}
	return names
}

func (m *importer) listLayers() string {
	names := m.layerNames()
	if names == nil {
		return "the map has no layers"
	}
	for i, name := range names {
		names[i] = fmt.Sprintf("%.80q", name)
	}
	if more := len(m.Layers) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return "the layers are " + strings.Join(names, ", ")
}

func (m *importer) ground() (*ground, error) {
	shapes := m.solidObjects()
	span := m.extent(shapes)
	layout := m.options.layout(span.MaxColumn-span.MinColumn, span.MaxRow-span.MinRow)
	layout.Origin = geom.XZ(float64(span.MinColumn)*layout.CellSize, float64(span.MinRow)*layout.CellSize)
	if err := layout.Validate(); err != nil {
		return nil, diag.Errorf(m.File, m.Line, "%v", err)
	}
	c := &canvas{span: span, shapes: shapes, cells: make([]uint32, layout.Columns*layout.Rows), work: &m.work}
	for _, layer := range m.Layers {
		if err := m.paintTiles(c, layer); err != nil {
			return nil, err
		}
	}
	c.paintShapes()
	if err := m.overworked(); err != nil {
		return nil, err
	}
	if slices.Max(c.cells) == uint32(open) {
		m.warn(m.Line, `nothing in this map is solid; name a layer "collision" or list it in solid_layers; %s`, m.listLayers())
	}
	return &ground{layout: layout, palette: barrierPalette(), cells: c.cells}, nil
}

// extent is a fixed map's size, or all that is drawn on an infinite one.
func (m *importer) extent(shapes []solidShape) geom.Span {
	var all bounds
	if m.Infinite {
		for _, layer := range m.Layers {
			for _, c := range layer.Chunks {
				corner := m.toCells(layer.Offset).Add(geom.XZ(float64(c.X), float64(c.Y)))
				all.add(corner, corner.Add(geom.XZ(float64(c.Width), float64(c.Height))))
			}
		}
		for _, shape := range shapes {
			all.add(shape.points...)
		}
		for _, c := range m.claimed { // the order makes no difference
			for _, p := range c.outline {
				all.add(p.Sub(geom.XZ(0.5, 0.5)), p.Add(geom.XZ(0.5, 0.5)))
			}
		}
	}
	if !all.any {
		return geom.Span{MaxColumn: m.Width, MaxRow: m.Height}
	}
	var s geom.Span
	s.MinColumn, s.MaxColumn = covered(all.low.X, all.high.X)
	s.MinRow, s.MaxRow = covered(all.low.Z, all.high.Z)
	return s
}

// covered returns the cells that a stretch reaches more than a margin into.
func covered(low, high float64) (first, end int) {
	const far = 1 << 29 // off any level, and safe to convert
	first = int(math.Floor(min(max(low+margin, -far), far)))
	return first, max(int(math.Ceil(min(max(high-margin, -far), far))), first+1)
}

// bounds is the box round some points.
type bounds struct {
	low, high geom.Vec3
	any       bool
}

func (b *bounds) add(points ...geom.Vec3) {
	for _, p := range points {
		if !b.any {
			*b = bounds{p, p, true}
		}
		b.low, b.high = geom.XZ(min(b.low.X, p.X), min(b.low.Z, p.Z)), geom.XZ(max(b.high.X, p.X), max(b.high.Z, p.Z))
	}
}

func boundsOf(points []geom.Vec3) (b bounds) {
	b.add(points...)
	return b
}
