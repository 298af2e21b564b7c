package bridge

import (
	"cmp"
	"strings"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/navcore"
)

// terrain is a level as an engine sends it: a grid, whose layers list the cells row by row, or triangles.
type terrain struct {
	Columns  int       `json:"columns"`
	Rows     int       `json:"rows"`
	CellSize float64   `json:"cell_size"`
	Origin   geom.Vec3 `json:"origin"`

	Heights protocol.Numbers `json:"heights"`
	Costs   protocol.Numbers `json:"costs"`
	Cover   protocol.Numbers `json:"cover"`
	Solid   string           `json:"solid"`
	Opaque  *string          `json:"opaque"`

	WaterLevel *float64 `json:"water_level"`
	MaxWade    *float64 `json:"max_wade"`
	MaxStep    *float64 `json:"max_step"`
	MaxDrop    *float64 `json:"max_drop"`
	ClimbCost  *float64 `json:"climb_cost"`

	triangleList
	NavMesh  *triangleList `json:"navmesh"`
	MaxSlope *float64      `json:"max_slope"`
	MaxJump  *float64      `json:"max_jump"`

	// Markers and links have the keys of a scene's tables, and the scene's loader checks them.
	Paths []map[string]any `json:"paths"`
	Zones []map[string]any `json:"zones"`
	Posts []map[string]any `json:"posts"`
	Links []map[string]any `json:"links"`
}

// dry is below any ground. An engine's ground is often below zero without being a lake.
const dry = -geom.MaxCoordinate

func (t *terrain) level() (m *level.Map, err error) {
	if t.isMesh() {
		m = &level.Map{}
		m.Geometry, err = t.geometry()
	} else {
		m, err = t.grid()
	}
	if err != nil {
		return nil, err
	}
	addMarkers(m, "path", t.Paths)
	addMarkers(m, "zone", t.Zones)
	addMarkers(m, "post", t.Posts)
	addMarkers(m, "link", t.Links)
	return m, nil
}

func (t *terrain) grid() (*level.Map, error) {
	if err := refuseFields("on a grid; it is for triangles", []field{{"max_slope", t.MaxSlope != nil}, {"max_jump", t.MaxJump != nil}}); err != nil {
		return nil, err
	}
	layout := geom.Layout{Columns: t.Columns, Rows: t.Rows, CellSize: cmp.Or(t.CellSize, 1), Origin: t.Origin}
	if err := layout.Validate(); err != nil {
		return nil, protocol.BadMessage("terrain: %v", err)
	}
	t.Opaque = cmp.Or(t.Opaque, &t.Solid)
	if err := t.checkLayers(); err != nil {
		return nil, err
	}
	rules := navcore.Rules{WaterLevel: dry, MaxWade: rule(t.MaxWade), MaxStep: rule(t.MaxStep), MaxDrop: rule(t.MaxDrop), ClimbCost: rule(t.ClimbCost)}
	if t.WaterLevel != nil {
		rules.WaterLevel = *t.WaterLevel
	}
	return &level.Map{Terrain: host.Terrain{Layout: layout, Rules: rules, Cell: t.cell}}, nil
}

// rule reads 0 as a scene does. To navcore 0 asks for the default.
func rule(given *float64) float64 {
	if given == nil {
		return 0
	}
	return cmp.Or(*given, navcore.None)
}

func addMarkers(m *level.Map, kind string, markers []map[string]any) {
	for i, keys := range markers {
		m.Objects = append(m.Objects, level.Object{Kind: kind, Keys: keys, File: "terrain." + kind + "s", Line: i + 1})
	}
}

func (t *terrain) checkLayers() error {
	for _, layer := range []struct {
		name   string
		length int
		flags  string
	}{
		{"heights", len(t.Heights), ""}, {"costs", len(t.Costs), ""}, {"cover", len(t.Cover), ""},
		{"solid", len(t.Solid), t.Solid}, {"opaque", len(*t.Opaque), *t.Opaque},
	} {
		if rest := strings.TrimLeft(layer.flags, "01"); rest != "" {
			return protocol.BadMessage("terrain: %q has %.1q where only 0 and 1 belong", layer.name, rest)
		}
		if cells := t.Columns * t.Rows; layer.length != 0 && layer.length != cells {
			return protocol.BadMessage("terrain: %q has %d cells, but %d columns by %d rows make %d", layer.name, layer.length, t.Columns, t.Rows, cells)
		}
	}
	return nil
}

func (t *terrain) cell(column, row int) host.Cell {
	i := row*t.Columns + column
	number := func(layer protocol.Numbers) float64 {
		if len(layer) == 0 {
			return 0
		}
		return layer[i]
	}
	flag := func(layer string) bool { return layer != "" && layer[i] == '1' }
	return host.Cell{Height: number(t.Heights), Cost: number(t.Costs), Cover: number(t.Cover), Solid: flag(t.Solid), Opaque: flag(*t.Opaque)}
}
