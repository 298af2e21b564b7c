package bridge

import (
	"bytes"
	"encoding/json"
	"strconv"
	"unicode/utf8"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// inputList reads as [host.Inputs] does. An engine with its own physics sends a place
// for every NPC on every frame, so the usual spelling of one is read by hand.
type inputList []host.Input

func (list *inputList) UnmarshalJSON(text []byte) error {
	if inputs, ok := readInputs(text); ok {
		*list = inputs
		return nil
	}
	return (*host.Inputs)(list).UnmarshalJSON(text)
}

// readInputs takes valid JSON. It leaves the wording of any error to package host.
func readInputs(text cursor) (inputs []host.Input, ok bool) {
	if !text.take("[") {
		return nil, false
	}
	for ; !text.take("]"); text.take(",") {
		attempt := text
		if place, ok := attempt.place(); ok {
			inputs, text = append(inputs, place), attempt
			continue
		}
		var item json.RawMessage
		var one host.Inputs
		decoder := json.NewDecoder(bytes.NewReader(text))
		if decoder.Decode(&item) != nil || one.UnmarshalJSON(append(append([]byte("["), item...), ']')) != nil {
			return nil, false
		}
		inputs, text = append(inputs, one...), text[decoder.InputOffset():]
	}
	return inputs, true
}

// cursor is the unread part of some valid JSON.
type cursor []byte

func (c *cursor) skipSpace() {
	for len(*c) > 0 && (*c)[0] <= ' ' {
		*c = (*c)[1:]
	}
}

func (c *cursor) take(token string) bool {
	if c.skipSpace(); len(*c) < len(token) || string((*c)[:len(token)]) != token {
		return false
	}
	*c = (*c)[len(token):]
	return true
}

func (c *cursor) key(quoted string) bool { return c.take(quoted) && c.take(":") }

func (c *cursor) place() (p host.Place, ok bool) {
	for ok = c.take("{") && c.key(`"place"`) && c.take("{"); ok && !c.take("}"); c.take(",") {
		switch {
		case c.key(`"name"`):
			p.Name, ok = c.plainText()
		case c.key(`"at"`):
			p.At, ok = c.point()
		case c.key(`"facing"`):
			p.Facing = new(float64)
			*p.Facing, ok = c.number()
		default:
			ok = false
		}
	}
	return p, ok && c.take("}")
}

// plainText reads a string that has no escapes.
func (c *cursor) plainText() (string, bool) {
	if !c.take(`"`) {
		return "", false
	}
	text, rest, _ := bytes.Cut(*c, []byte(`"`))
	*c = rest
	return string(text), bytes.IndexByte(text, '\\') < 0 && utf8.Valid(text)
}

func (c *cursor) point() (geom.Vec3, bool) {
	var n [3]float64
	count, ok := 0, c.take("[")
	for ; ok && !c.take("]"); c.take(",") {
		if ok = count < len(n); ok {
			n[count], ok = c.number()
			count++
		}
	}
	if count == 2 {
		return geom.XZ(n[0], n[1]), ok
	}
	return geom.Vec3{X: n[0], Y: n[1], Z: n[2]}, ok && count == 3
}

func (c *cursor) number() (float64, bool) {
	c.skipSpace()
	text, end := *c, 0
	for end < len(text) && text[end] > ' ' && text[end] != ',' && text[end] != ']' && text[end] != '}' {
		end++
	}
	*c = text[end:]
	n, err := strconv.ParseFloat(string(text[:end]), 64)
	return n, err == nil
}
