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
	before := len(l.found.list)
	options := l.levelOptions(t)
	rows, file := t.get("rows"), t.get("file")
	rowsText, fileName := rows.text(), file.path()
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
	l.config.Level, err = host.NewLevel(m.Terrain)
	return err
}

func (l *loader) loadLevel(files level.Files, name string, at node, options level.Options) (*level.Map, error) {
	if err := l.loaded.home.missing(name); err != nil && at.place.Line > 0 {
		return nil, at.errorf("%v", err)
	}
	m, err := level.Load(files, name, options)
	if err == nil {
		l.config.EarlierLevels = l.loaded.home.firstLevel(name, options)
	}
	return m, err
}

func (l *loader) levelOptions(t *table) level.Options {
	// To navcore 0 asks for the default, while a scene's 0 means none.
	rule := func(key string) float64 {
		if n := t.get(key); n.present() {
			return max(n.between(0, maxHeight), navcore.None)
		}
		return 0
	}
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
		for _, key := range []string{"behaviour", "behavior"} {
			if file, _ := object.Keys[key].(string); l.loaded.isPluginFile(file) {
				object.Keys[key] = joinPath(dir, cleanPath(file))
			}
		}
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

// walkable returns the level's grid with the doors as they start, or nil.
func (l *loader) walkable() *navcore.Grid {
	if l.grid == nil && l.config.Level != nil {
		l.grid = l.StartingGrid()
	}
	return l.grid
}

// StartingGrid returns the caller's own grid of the level, with the obstacles and
// the doors that start closed.
func (s *Scene) StartingGrid() *navcore.Grid {
	return s.gridWith(func(host.Door) bool { return true })
}

func (s *Scene) gridWith(counts func(host.Door) bool) *navcore.Grid {
	grid := s.config.Level.Grid()
	for _, door := range s.config.Doors {
		if !door.Open && !door.Passable && counts(door) {
			grid.Block(geom.Rect{From: door.From, To: door.To})
		}
	}
	return grid
}
