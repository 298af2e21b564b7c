package level_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/navcore"
)

func TestRowsAsPeopleTypeThem(t *testing.T) {
	wall := host.Cell{Solid: true, Opaque: true}
	for rows, legend := range map[string]map[rune]host.Cell{
		"###\n#.~":                        nil,
		"\n\n    ###  \n\t#.~\t\n   \n  ": nil,
		"\ufeff###\r\n#.~\r\n":            nil,
		"\u3000###\u00a0\r#.~":            nil,
		"壁🌲⛰\ufe0f\n#.~":                  {'壁': wall, '🌲': wall, '⛰': wall},
		"###\n# ~\n  ":                    {' ': {}},
		"...\n.#~":                        {'.': wall, '#': {}},
	} {
		m, err := level.FromRows(level.Files{}, rows, "keep.toml", 1, level.Options{Legend: legend})
		if err != nil {
			t.Fatalf("%q: %v", rows, err)
		}
		same(t, picture(m), "### #.~")
	}
}

func TestWrongRows(t *testing.T) {
	for rows, want := range map[string]string{
		"\n  ###\n  #é#":            `keep.toml:12: column 4: unknown character "é"`,
		"##\n###\n###":              "keep.toml:10: column 3: this row has 2 cells, and the level is 3 wide",
		"###\n ####":                "keep.toml:11: column 5: this row has 4 cells",
		"# #":                       `keep.toml:10: column 2: unknown character " "`,
		"###\n\n###":                "keep.toml:11: there is a blank line",
		" \n":                       "keep.toml:10: the level has no rows",
		strings.Repeat(".", 8193):   "too large",
		strings.Repeat(".\n", 8193): "too large",
	} {
		_, err := level.FromRows(level.Files{}, rows, "keep.toml", 10, level.Options{})
		refused(t, err, want)
	}
}

func TestDeepWaterFollowsTheRules(t *testing.T) {
	for _, rules := range []navcore.Rules{{}, {WaterLevel: -30}, {WaterLevel: 0.5}, {MaxWade: 9}} {
		m, err := level.FromRows(level.Files{}, ".~", "", 1, level.Options{Rules: rules, CellSize: 2})
		if err != nil {
			t.Fatal(err)
		}
		grid := build(t, m).Grid()
		same(t, []bool{grid.IsOpen(geom.XZ(1, 1)), grid.IsOpen(geom.XZ(3, 1))}, []bool{true, false})
	}
}

func build(t testing.TB, m *level.Map) *host.Level {
	t.Helper()
	l, err := host.NewLevel(m.Terrain)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

const octile = "type octile\nheight 2\nwidth 4\nmap\n"

func TestMovingAIMap(t *testing.T) {
	for _, text := range savedForms(octile + ".GSW\n@OT.\n") {
		same(t, picture(load(t, level.Options{}, "A.MAP", text)), "...~ ###.")
	}
	trees := level.Options{Legend: map[rune]host.Cell{'T': {Solid: true}}}
	same(t, picture(load(t, trees, "a.map", octile+"....\n@OT.")), ".... ##o.")
}

func TestWrongFiles(t *testing.T) {
	for text, want := range map[string]string{
		octile + "....\n":                          "a.map:5: the map has 1 rows",
		octile + "....\n....\n....":                "a.map:7: the map has 3 rows",
		octile + "....\n..?.":                      `a.map:6: column 3: unknown character "?"`,
		octile + "...\n...":                        "a.map:5: column 4",
		"type hex\n":                               `a.map:1: unexpected "type hex"`,
		"height -1\n":                              "a.map:1: the height must be",
		"height 2000000000\nwidth 2000000000\nmap": "too large",
		"": "ends early",
	} {
		_, err := level.Load(folder("a.map", text), "a.map", level.Options{})
		refused(t, err, want)
	}
	files := folder()
	files.Shown = strings.ToUpper
	for name, want := range map[string]string{`maps\a.map`: "MAPS/A.MAP: no such file", "a.txt": "must end in", "../a.map": "outside"} {
		_, err := level.Load(files, name, level.Options{})
		refused(t, err, want)
	}
}

func TestScenarios(t *testing.T) {
	layout := geom.Layout{Columns: 4, Rows: 2, CellSize: 1}
	for _, text := range savedForms("version 1\n0\tmy map.map\t4\t2\t0\t1\t3\t0\t3.41\n") {
		got, err := level.LoadScenarios(folder("a.scen", text), "a.scen", layout)
		if err != nil {
			t.Fatal(err)
		}
		same(t, got, []level.Scenario{{From: geom.XZ(0.5, 1.5), To: geom.XZ(3.5, 0.5), Length: 3.41, Line: 2}})
	}
	for line, want := range map[string]string{
		"0 m 2 4 0 0 1 1 1":                    "a.scen:2: the scenario is for a map of 2 by 4",
		"0 m 4 2 0 0 1 2 1":                    "a.scen:2: the point 1,2 is outside",
		"0 m 4 2 0 x 1 1 1":                    `a.scen:2: "x" is not a whole number`,
		"0 m 4 2 0 0 1 1 NaN":                  "not a length",
		"0 m 4 2 0 0 1 1 1\n0 n 4 2 0 0 1 1 1": `a.scen:3: the scenario is for the map "n"`,
		"0 m 4":                                "9 fields",
		"":                                     "no scenarios",
	} {
		_, err := level.LoadScenarios(folder("a.scen", "version 1\n"+line), "a.scen", layout)
		refused(t, err, want)
	}
}

func TestRealScenariosLieOnOpenGround(t *testing.T) {
	dir := testenv.Data(t, "movingai")
	names, _ := filepath.Glob(filepath.Join(dir, "*.map"))
	if len(names) == 0 {
		t.Fatal("no maps")
	}
	files := level.Files{FS: os.DirFS(dir)}
	for _, name := range names {
		m, err := level.Load(files, filepath.Base(name), level.Options{})
		if err != nil {
			t.Fatal(err)
		}
		scenarios, err := level.LoadScenarios(files, filepath.Base(name)+".scen", m.Terrain.Layout)
		if err != nil {
			t.Fatal(err)
		}
		solid := func(p geom.Vec3) bool { return m.Terrain.Cell(int(p.X), int(p.Z)).Solid }
		for _, s := range scenarios {
			if solid(s.From) || solid(s.To) || s.Length < math.Floor(s.From.Distance(s.To)) {
				t.Fatalf("%s:%d: %+v does not fit the map", name, s.Line, s)
			}
		}
	}
}
