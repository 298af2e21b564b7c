package level

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// maxProblems bounds how many errors one level reports.
const maxProblems = 20

// FromRows reads a level drawn as text, with a character for each cell: "." is
// floor, "#" wall and "~" deep water. Space round each row and blank lines round
// them all are ignored. For messages, the text starts on firstLine of file.
func FromRows(files Files, rows, file string, firstLine int, o Options) (*Map, error) {
	d := newDrawing(file, map[rune]surface{'.': {}, '#': wall(), '~': deepWater(o.Rules)}, o)
	rows = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(rows)
	if err := d.split(rows, firstLine); err != nil {
		return nil, err
	}
	g, err := d.ground(o.layout(d.usualWidth(), len(d.rows)))
	if err != nil {
		return nil, err
	}
	return g.toMap(files, o)
}

// drawing is a level drawn in characters.
type drawing struct {
	file    string
	legend  map[rune]uint32 // indexes into palette
	palette []surface
	rows    []row
}

type row struct {
	text                string
	line, indent, width int
}

func newDrawing(file string, legend map[rune]surface, o Options) *drawing {
	for character, cell := range o.Legend {
		legend[character] = surface{cell: cell}
	}
	d := &drawing{file: file, legend: make(map[rune]uint32, len(legend))}
	for _, character := range slices.Sorted(maps.Keys(legend)) {
		d.legend[character] = uint32(len(d.palette))
		d.palette = append(d.palette, legend[character])
	}
	return d
}

// invisible matches what keyboards and editors add unseen, such as the selector
// that follows many emoji.
func invisible(r rune) bool {
	return r > unicode.MaxASCII && (r == '\ufeff' || r == '\u200b' || unicode.Is(unicode.Variation_Selector, r))
}

// padding matches space that the legend gives no meaning.
func (d *drawing) padding(r rune) bool {
	_, known := d.legend[r]
	return !known && unicode.IsSpace(r) || invisible(r)
}

// split finds the rows in a text whose first line has the given number.
func (d *drawing) split(text string, firstLine int) error {
	number, gap := firstLine-1, false
	// The indented end of a multi-line string is no row, even where space is a cell.
	if last := strings.LastIndexByte(text, '\n'); strings.TrimSpace(text[last+1:]) == "" {
		text = text[:last+1]
	}
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSuffix(line, "\n")
		cells := strings.TrimLeftFunc(line, d.padding)
		indent := visibleLength(line[:len(line)-len(cells)])
		cells = strings.TrimRightFunc(cells, d.padding)
		switch {
		case cells == "":
			gap = len(d.rows) > 0
		case gap:
			return diag.Errorf(d.file, d.rows[len(d.rows)-1].line+1, "there is a blank line among the rows")
		case len(d.rows) == geom.MaxSide:
			return diag.Errorf(d.file, number, "the level is too large: the limit is %d rows", geom.MaxSide)
		default:
			d.rows = append(d.rows, row{text: cells, line: number, indent: indent, width: visibleLength(cells)})
		}
	}
	if len(d.rows) == 0 {
		return diag.Errorf(d.file, firstLine, "the level has no rows")
	}
	return nil
}

func visibleLength(text string) (length int) {
	for _, r := range text {
		if !invisible(r) {
			length++
		}
	}
	return length
}

// usualWidth is that of most rows, so that the odd one is blamed even when it is first.
func (d *drawing) usualWidth() int {
	counts, usual := map[int]int{}, d.rows[0].width
	for _, r := range d.rows {
		if counts[r.width]++; counts[r.width] > counts[usual] {
			usual = r.width
		}
	}
	return usual
}

// ground reads the cells, and reports each ragged row and each unknown character once.
func (d *drawing) ground(layout geom.Layout) (*ground, error) {
	if err := layout.Validate(); err != nil {
		return nil, diag.Errorf(d.file, d.rows[0].line, "%v", err)
	}
	g := &ground{layout: layout, palette: d.palette, cells: make([]uint32, 0, layout.Columns*layout.Rows)}
	var problems []error
	reported := map[rune]bool{}
	previous, index, known := rune(-1), uint32(0), false
	for _, r := range d.rows {
		if r.width != layout.Columns && len(problems) < maxProblems {
			problems = append(problems, diag.Errorf(d.file, r.line, "column %d: this row has %d cells, and the level is %d wide",
				r.indent+min(r.width, layout.Columns)+1, r.width, layout.Columns))
		}
		column := r.indent
		for _, character := range r.text {
			if invisible(character) {
				continue
			}
			column++
			if character != previous {
				previous = character
				index, known = d.legend[character]
			}
			switch {
			case !known && !reported[character] && len(problems) < maxProblems:
				reported[character] = true
				problems = append(problems, diag.Errorf(d.file, r.line,
					"column %d: unknown character %q; add it to the legend or use one of %.80q",
					column, string(character), string(slices.Sorted(maps.Keys(d.legend)))))
			case problems == nil:
				g.cells = append(g.cells, index)
			}
		}
	}
	return g, joined(problems)
}

// joined keeps a single problem a plain [diag.Error].
func joined(problems []error) error {
	if len(problems) == 1 {
		return problems[0]
	}
	return errors.Join(problems...)
}
