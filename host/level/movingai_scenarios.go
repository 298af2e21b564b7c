package level

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// Scenario is one question of a Moving AI scenario file.
type Scenario struct {
	// From and To are the centres of cells of the layout.
	From, To geom.Vec3
	// Length is that of the shortest path as the file gives it, in cells.
	Length float64
	Line   int
}

// LoadScenarios reads a Moving AI .scen file and places it on a layout. A size
// or a point that does not fit the layout is an error, and so is a second map.
func LoadScenarios(files Files, name string, layout geom.Layout) ([]Scenario, error) {
	name = slashed(name)
	text, err := files.readText(name)
	if err != nil {
		return nil, err
	}
	var scenarios []Scenario
	number, firstMap := 0, ""
	for line := range strings.Lines(text) {
		number++
		fields := firstFields(line, 256)
		if len(fields) == 0 || scenarios == nil && strings.EqualFold(fields[0], "version") {
			continue
		}
		scenario, err := readScenario(files.shown(name), number, fields, layout)
		if err != nil {
			return nil, err
		}
		mapName := strings.Join(fields[1:len(fields)-7], " ")
		if firstMap = cmp.Or(firstMap, mapName); mapName != firstMap {
			return nil, diag.Errorf(files.shown(name), number,
				"the scenario is for the map %.80q, and those above are for %.80q; give each map its own file", mapName, firstMap)
		}
		scenarios = append(scenarios, scenario)
	}
	if scenarios == nil {
		return nil, diag.Errorf(files.shown(name), number, "the file has no scenarios")
	}
	return scenarios, nil
}

func readScenario(file string, line int, fields []string, layout geom.Layout) (Scenario, error) {
	fail := func(format string, args ...any) (Scenario, error) {
		return Scenario{}, diag.Errorf(file, line, format, args...)
	}
	if len(fields) < 9 {
		return fail("a scenario has 9 fields (bucket, map, width, height, start x and y, goal x and y, length), not %d", len(fields))
	}
	fields = fields[len(fields)-7:] // the map's name may have spaces
	var n [6]int
	for i := range n {
		var err error
		if n[i], err = strconv.Atoi(fields[i]); err != nil {
			return fail("%.40q is not a whole number", fields[i])
		}
	}
	length, err := strconv.ParseFloat(fields[6], 64)
	if err != nil || !(length >= 0) || math.IsInf(length, 0) {
		return fail("%.40q is not a length", fields[6])
	}
	if n[0] != layout.Columns || n[1] != layout.Rows {
		return fail("the scenario is for a map of %d by %d cells, and the level is %d by %d", n[0], n[1], layout.Columns, layout.Rows)
	}
	for _, p := range [][]int{n[2:4], n[4:6]} {
		if p[0] < 0 || p[1] < 0 || p[0] >= layout.Columns || p[1] >= layout.Rows {
			return fail("the point %d,%d is outside the level of %d by %d cells", p[0], p[1], layout.Columns, layout.Rows)
		}
	}
	return Scenario{From: layout.Center(n[2], n[3]), To: layout.Center(n[4], n[5]), Length: length, Line: line}, nil
}
