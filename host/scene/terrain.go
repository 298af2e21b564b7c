package scene

import (
	"maps"
	"unicode/utf8"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/host/scene/internal/tomlpos"
	"github.com/npchost/npchost/navcore"
)

const maxHeight = 1e5

func (l *loader) readLevel(t *table) {
	if isMeshLevel(t) {
		l.readMeshLevel(t)
		return
	}
	before := len(l.found.list)
	options := l.levelOptions(t)
	rows, file := t.get("rows"), t.get("file")
	rowsText, fileName := rows.text(), file.path()
	if !file.present() || level.IsLevel(fileName) {
		refuseKeys(t, "on a grid; it is for a level from an .obj, .glb or .gltf file", meshKeys...)
	}
	if t.finish(); len(l.found.list) > before {
		return
	}

	files := level.Files{FS: l.loaded.home, Shown: l.loaded.home.shown}
	var m *level.Map
	var err error
	switch {
	case rows.present() && file.present():
		file.fail(`a level takes "rows" or "file", not both`)
	case rows.present():
		m, err = level.FromRows(files, rowsText, rows.file, rows.place.TextLine, options)
	case file.present():
		m, err = l.loadLevel(files, cleanPath(fileName), file, options)
	case options.HeightMap != "":
		m, err = l.loadLevel(files, options.HeightMap, t.get("height_map"), options)
	default:
		t.fail(`the level needs "rows" or a "file"`)
	}
	if m != nil && err == nil {
		err = l.useLevel(m, parentOf(cleanPath(fileName)))
	}
	l.found.add(diag.In(t.file, t.place.Line, err))
}

func (l *loader) useLevel(m *level.Map, dir string) (err error) {
	if err := l.loaded.allowance.admitLevel(m.Terrain.Layout); err != nil {
		return err
	}
	l.found.warnings = m.Warnings
	l.addObjects(m.Objects, dir)
	if earlier := l.loaded.earlierLevel; earlier != nil && earlier.given == m {
		l.built, l.config.Level = earlier, earlier.level
		return nil
	}
	if l.config.Level, err = m.Build(l.bakeOptions()); l.isOnMesh() {
		l.built = &builtLevel{given: m, level: l.config.Level}
	}
	return err
}

func (l *loader) loadLevel(files level.Files, name string, at node, options level.Options) (*level.Map, error) {
	if err := l.loaded.home.missing(name); err != nil && at.place.Line > 0 {
		return nil, at.errorf("%v", err)
	}
	if !level.IsLevel(name) && l.loaded.home.isBakedLevel(name) {
		return nil, at.errorf(`%s is a baked level; name it with "navmesh"`, name)
	}
	m, err := level.Load(files, name, options)
	if err == nil {
		l.config.EarlierLevels = l.loaded.home.firstLevel(name, options)
	}
	return m, err
}

// readRule tells a scene's 0, which means none, from navcore's, which asks for the default.
func readRule(n node, most float64) float64 {
	if !n.present() {
		return 0
	}
	return max(n.between(0, most), navcore.None)
}

func (l *loader) levelOptions(t *table) level.Options {
	rule := func(key string) float64 { return readRule(t.get(key), maxHeight) }
	options := level.Options{
		CellSize: t.get("cell_size").between(geom.MinCellSize, geom.MaxCellSize),
		Rules: navcore.Rules{
			WaterLevel: t.get("water_level").between(-maxHeight, maxHeight),
			MaxWade:    rule("max_wade"), MaxStep: rule("max_step"), MaxDrop: rule("max_drop"), ClimbCost: rule("climb_cost"),
		},
		Legend:      readLegend(t.get("legend").table()),
		SolidLayers: t.get("solid_layers").texts(),
	}
	if name := t.get("height_map").path(); name != "" {
		options.HeightMap = cleanPath(name)
	}
	heights := t.get("height_range")
	if ends := heights.items("[lowest, highest]"); len(ends) == 2 {
		options.HeightRange = [2]float64{ends[0].between(-maxHeight, maxHeight), ends[1].between(-maxHeight, maxHeight)}
	} else if _, isList := heights.value.([]any); isList {
		heights.wrongType("[lowest, highest]")
	}
	return options
}

func readLegend(legend *table) map[rune]host.Cell {
	cells := map[rune]host.Cell{}
	for _, key := range legend.keys() {
		t := legend.child(key).table()
		if utf8.RuneCountInString(key) != 1 {
			t.fail("legend: %.40q is not one character", key)
		}
		symbol, _ := utf8.DecodeRuneInString(key)
		cells[symbol] = host.Cell{
			Height: t.get("height").between(-maxHeight, maxHeight),
			Cost:   t.get("cost").between(navcore.MinCost, navcore.MaxCost),
			Solid:  t.get("solid").flag(),
			Opaque: t.get("opaque").flag(),
			Cover:  t.get("cover").between(0, 1000),
		}
		t.finish()
	}
	return cells
}

// addObjects takes a level's objects. A plugin file that one names lies from the
// level's folder, which is dir from the scene's.
func (l *loader) addObjects(objects []level.Object, dir string) {
	l.objects = map[string][]*table{}
	for _, object := range objects {
		object.Keys = plainKeys(object.Keys)
		l.rebaseBehaviour(object.Keys, dir)
		n := node{value: object.Keys, name: object.Kind, file: object.File, place: &tomlpos.Place{Line: object.Line}, found: l.found}
		t := n.table()
		t.fromEditor = true
		l.objects[object.Kind] = append(l.objects[object.Kind], t)
	}
}

// plainKeys copies keys that may be a game's, and turns its own slices, numbers and points
// into the types that a file gives.
func plainKeys(keys map[string]any) map[string]any {
	plain := maps.Clone(keys)
	for name, given := range plain {
		if value, err := abi.ValueOf(given); err == nil {
			plain[name] = value.Any()
		}
	}
	return plain
}
