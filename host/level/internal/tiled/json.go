package tiled

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// jsonParser turns valid JSON into the elements that the same file has as XML.
type jsonParser struct {
	file         *file
	text         string
	decoder      *json.Decoder
	offset, line int
}

func (f *file) parseJSON(text string) (*element, error) {
	var ldtk struct {
		Header  any             `json:"__header__"`
		Version any             `json:"jsonVersion"`
		Layers  json.RawMessage `json:"layerInstances"`
	}
	// Only this call gives the exact place of a syntax error.
	err := json.Unmarshal([]byte(text), &ldtk)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
		return nil, diag.Errorf(f.shown, line, "this is not valid JSON: %v", syntax)
	}
	if ldtk.Header != nil || ldtk.Version != nil || ldtk.Layers != nil {
		return nil, diag.Errorf(f.shown, 0, "this is LDtk's own format; turn on its Tiled export in LDtk's project settings, and name the .tmx file that it writes")
	}
	p := &jsonParser{file: f, text: text, decoder: json.NewDecoder(strings.NewReader(text)), line: 1}
	p.decoder.UseNumber()
	top := &element{}
	if err := p.value(top, "", 0); err != nil {
		return nil, err
	}
	root := top.children[0]
	root.name = cmp.Or(root.get("type"), guessKind(root))
	return root, nil
}

// guessKind names a document from a tool that leaves out "type".
func guessKind(root *element) string {
	switch {
	case root.get("tilewidth") == "":
		return ""
	case root.get("width") == "":
		return "tileset"
	}
	return "map"
}

func (p *jsonParser) currentLine() int {
	offset := int(p.decoder.InputOffset())
	p.line += strings.Count(p.text[p.offset:offset], "\n")
	p.offset = offset
	return p.line
}

func (p *jsonParser) errorf(format string, args ...any) error {
	return diag.Errorf(p.file.shown, p.currentLine(), format, args...)
}

func (p *jsonParser) token() (json.Token, error) {
	token, err := p.decoder.Token()
	if err != nil {
		return nil, p.errorf("this is not valid JSON: %v", err)
	}
	return token, nil
}

// value adds the next value to its parent: objects as children and the rest as attributes.
func (p *jsonParser) value(parent *element, key string, depth int) error {
	token, err := p.token()
	switch {
	case err != nil || token == nil:
		return err
	case token == json.Delim('{') && (key == "tiles" || key == "tileproperties") && p.decoder.More():
		return p.errorf("this is the JSON of Tiled before version 1.2, which is not supported; save it again with a later Tiled")
	case token == json.Delim('{'):
		return p.object(parent, key, depth+1)
	case token == json.Delim('['):
		return p.array(parent, key, depth+1)
	}
	parent.attributes = append(parent.attributes, attribute{key, fmt.Sprint(token)})
	return nil
}

func (p *jsonParser) array(parent *element, key string, depth int) error {
	if depth > maxDepth {
		return p.errorf("elements are nested deeper than the limit of %d", maxDepth)
	}
	list := &element{}
	for p.decoder.More() {
		list.attributes = list.attributes[:0] // lists of numbers mean nothing here
		if err := p.value(list, strings.TrimSuffix(key, "s"), depth); err != nil {
			return err
		}
	}
	parent.children = append(parent.children, list.children...)
	_, err := p.token()
	return err
}

func (p *jsonParser) object(parent *element, name string, depth int) error {
	e, err := p.file.newElement(name, p.currentLine(), depth)
	if err != nil {
		return err
	}
	for p.decoder.More() {
		key, err := p.token()
		if err == nil {
			err = p.member(e, fmt.Sprint(key), depth)
		}
		if err != nil {
			return err
		}
	}
	if kind := e.get("type"); name == "layer" && kind != "tilelayer" && kind != "" {
		e.name = kind
	}
	parent.children = append(parent.children, e)
	_, err = p.token()
	return err
}

func (p *jsonParser) member(e *element, key string, depth int) error {
	var err error
	line := p.currentLine()
	switch key {
	case "data":
		var raw json.RawMessage
		err = p.decoder.Decode(&raw)
		e.text = tileText(raw)
	case "properties":
		return p.properties(e)
	case "polygon", "polyline":
		var points []Point
		err = p.decoder.Decode(&points)
		shape := &element{file: p.file, line: line, name: key, attributes: []attribute{{"points", pointsText(points)}}}
		e.children = append(e.children, shape)
	default:
		return p.value(e, key, depth)
	}
	if err != nil {
		return diag.Errorf(p.file.shown, line, "%q is not in the form that Tiled saves", key)
	}
	return nil
}

func (p *jsonParser) properties(e *element) error {
	var raw json.RawMessage
	if err := p.decoder.Decode(&raw); err != nil {
		return p.errorf("this is not valid JSON: %v", err)
	}
	// They are decoded all at once, so they are counted first.
	if err := e.count(bytes.Count(raw, []byte(",")) + bytes.Count(raw, []byte("{")) + bytes.Count(raw, []byte("["))); err != nil {
		return err
	}
	var properties any
	if json.Unmarshal(raw, &properties) != nil {
		return e.errorf("a property's number is out of range")
	}
	e.values = p.file.jsonProperties(properties)
	return nil
}

// tileText turns a list of numbers into CSV, and a string into its base64.
func tileText(raw []byte) []byte {
	if len(raw) >= 2 && raw[0] == '[' {
		return raw[1 : len(raw)-1]
	}
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return raw
	}
	return []byte(text)
}

func pointsText(points []Point) string {
	var text []byte
	for _, p := range points {
		text = append(strconv.AppendFloat(text, p.X, 'g', -1, 64), ',')
		text = append(strconv.AppendFloat(text, p.Y, 'g', -1, 64), ' ')
	}
	return string(text)
}
