package level

import (
	"math"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

func loadMovingAI(files Files, name string, o Options) (*Map, error) {
	text, err := files.readText(name)
	if err != nil {
		return nil, err
	}
	file := files.shown(name)
	header, err := readMapHeader(file, text)
	if err != nil {
		return nil, err
	}
	layout := o.layout(header.width, header.height)
	if err := layout.Validate(); err != nil {
		return nil, diag.Errorf(file, header.lines, "%v", err)
	}
	d := newDrawing(file, map[rune]surface{
		'.': {}, 'G': {}, 'S': {}, // ground and swamp
		'@': wall(), 'O': wall(), 'T': wall(), '#': wall(), // out of bounds, and trees
		'W': deepWater(o.Rules), '~': deepWater(o.Rules),
	}, o)
	if err := d.split(text[header.bytes:], header.lines+1); err != nil {
		return nil, err
	}
	if len(d.rows) != layout.Rows {
		return nil, diag.Errorf(file, d.rows[min(layout.Rows, len(d.rows)-1)].line,
			"the map has %d rows, and its height is given as %d", len(d.rows), layout.Rows)
	}
	g, err := d.ground(layout)
	if err != nil {
		return nil, err
	}
	return g.toMap(files, o)
}

type mapHeader struct{ width, height, lines, bytes int }

func readMapHeader(file, text string) (mapHeader, error) {
	const form = `a Moving AI map starts with the lines "type octile", "height N", "width N" and "map"`
	var h mapHeader
	sizes := map[string]*int{"width": &h.width, "height": &h.height}
	for line := range strings.Lines(text) {
		h.lines, h.bytes = h.lines+1, h.bytes+len(line)
		line = strings.ToLower(strings.Join(firstFields(line, 3), " "))
		key, value, _ := strings.Cut(line, " ")
		switch {
		case line == "" || line == "type octile":
		case sizes[key] != nil:
			size, err := strconv.ParseInt(value, 10, 32)
			if err != nil || size < 1 {
				return h, diag.Errorf(file, h.lines, "the %s must be a whole number from 1 to %d, not %.40q", key, geom.MaxSide, value)
			}
			*sizes[key] = int(size)
		case line == "map" && h.width > 0 && h.height > 0:
			return h, nil
		default:
			return h, diag.Errorf(file, h.lines, "unexpected %.40q; %s", line, form)
		}
	}
	return h, diag.Errorf(file, h.lines, "the file ends early; %s", form)
}

// firstFields is [strings.Fields] for a line that may be huge.
func firstFields(line string, limit int) (fields []string) {
	for field := range strings.FieldsSeq(line) {
		if fields = append(fields, field); len(fields) == limit {
			break
		}
	}
	return fields
}

// Scenario is one question of a Moving AI scenario file.
type Scenario struct {
	// From and To are the centres of cells of the layout.
	From, To geom.Vec3
	// Length is that of the shortest path as the file gives it, in cells.
	Length float64
	Line   int
}

// LoadScenarios reads a Moving AI .scen file and places it on a layout. A size
// or a point that does not fit the layout is an error.
func LoadScenarios(files Files, name string, layout geom.Layout) ([]Scenario, error) {
	name = slashed(name)
	text, err := files.readText(name)
	if err != nil {
		return nil, err
	}
	var scenarios []Scenario
	number := 0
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
