package tiled

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// file is a document being parsed.
type file struct {
	name, shown string
	folder      string // the way to it from the map's
	elements    *int   // counts those of all of a map's files
}

// fromMap turns a path that starts at the file's folder into one that starts at the map's.
func (f *file) fromMap(name string) string {
	if f.folder == "." || name == "" || path.IsAbs(name) || strings.Contains(name, ":") {
		return name
	}
	return path.Join(f.folder, name)
}

// element is an XML element, or a JSON object put into the same shape.
type element struct {
	file       *file
	line       int
	name       string
	attributes []attribute
	children   []*element
	text       []byte
	values     map[string]any // the custom properties of a JSON object
}

type attribute struct{ name, value string }

func (f *file) parse(text string) (*element, error) {
	start := strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(start, "<"):
		return f.parseXML(text)
	case strings.HasPrefix(start, "{"):
		return f.parseJSON(text)
	case start == "":
		return nil, diag.Errorf(f.shown, 1, "the file is empty")
	}
	return nil, diag.Errorf(f.shown, 1, "this is not a Tiled file, which starts with < or {")
}

func (f *file) newElement(name string, line, depth int) (*element, error) {
	e := &element{file: f, line: line, name: name}
	if depth > maxDepth {
		return nil, e.errorf("elements are nested deeper than the limit of %d", maxDepth)
	}
	return e, e.count(1)
}

func (e *element) count(elements int) error {
	if *e.file.elements += elements; *e.file.elements > maxElements {
		return e.errorf("the map and its files have more than the limit of %d elements", maxElements)
	}
	return nil
}

func (f *file) parseXML(text string) (*element, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// Whatever the declaration says, the text is UTF-8 by now.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	top := &element{}
	open := []*element{top}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(top.children) > 0 {
			return top.children[0], nil
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			line, err = syntax.Line, errors.New(syntax.Msg)
		}
		if err != nil {
			return nil, diag.Errorf(f.shown, line, "this is not valid XML: %.200v", err)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			e, err := f.addChild(parent, token, line, len(open))
			if err != nil {
				return nil, err
			}
			open = append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if parent.holdsTiles() || parent.name == "property" || parent.name == "item" {
				parent.text = append(parent.text, token...)
			}
		}
	}
}

func (f *file) addChild(parent *element, start xml.StartElement, line, depth int) (*element, error) {
	if parent.holdsTiles() && start.Name.Local == "tile" && depth <= maxDepth {
		// An element for each tile would dwarf the map, so they become CSV.
		gid := "0"
		for _, a := range start.Attr {
			if a.Name.Local == "gid" {
				gid = a.Value
			}
		}
		parent.text = append(append(parent.text, gid...), ',')
		return parent, nil
	}
	e, err := f.newElement(start.Name.Local, line, depth)
	if err != nil {
		return nil, err
	}
	for _, a := range start.Attr {
		e.attributes = append(e.attributes, attribute{a.Name.Local, a.Value})
	}
	parent.children = append(parent.children, e)
	return e, nil
}

func (e *element) holdsTiles() bool { return e.name == "data" || e.name == "chunk" }

func (e *element) errorf(format string, args ...any) error {
	return diag.Errorf(e.file.shown, e.line, format, args...)
}

func (e *element) lookup(name string) (string, bool) {
	for _, a := range e.attributes {
		if a.name == name {
			return a.value, true
		}
	}
	return "", false
}

func (e *element) get(name string) string {
	value, _ := e.lookup(name)
	return value
}

func (e *element) all(name string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		for _, child := range e.children {
			if child.name == name && !yield(child) {
				return
			}
		}
	}
}

func (e *element) first(name string) *element {
	for child := range e.all(name) {
		return child
	}
	return nil
}

// number returns an attribute, or otherwise when the element lacks it.
func (r *reader) number(e *element, name string, otherwise float64) float64 {
	if text, given := e.lookup(name); given {
		return r.parseNumber(e, name, text)
	}
	return otherwise
}

func (r *reader) parseNumber(e *element, name, text string) float64 {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(math.Abs(value) <= maxPixels) {
		r.fail(e, "%s must be a number within %.0f of zero, not %.40q", name, maxPixels, text)
		return 0
	}
	return value
}

func (r *reader) whole(e *element, name string) int {
	value := r.number(e, name, 0)
	if value != math.Trunc(value) {
		r.fail(e, "%s must be a whole number, not %g", name, value)
	}
	return int(value)
}

func (r *reader) point(e *element, x, y string) Point {
	return Point{r.number(e, x, 0), r.number(e, y, 0)}
}
