package level

import (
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
