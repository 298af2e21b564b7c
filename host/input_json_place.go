package host

import (
	"encoding/json"
	"strconv"
	"unicode/utf8"

	"github.com/npchost/npchost/abi/geom"
)

// jsonCursor reads the usual spellings of a [Place] by hand, since an engine with its own
// physics sends one for every NPC on every tick. It gives up on anything else, wrong or
// not, and leaves that to [decodeInput].
type jsonCursor struct {
	text []byte
	at   int
}

func (c *jsonCursor) place() (p Place, ok bool) {
	if !c.take('{') || !c.key(`"place"`) || !c.take('{') {
		return p, false
	}
	var hasName, hasPoint bool
	for more := true; more; more = c.take(',') {
		switch {
		case c.key(`"name"`):
			p.Name, ok = c.quoted()
			hasName = true
		case c.key(`"at"`):
			p.At, ok = c.point()
			hasPoint = true
		case c.key(`"facing"`):
			p.Facing = new(float64)
			*p.Facing, ok = c.number()
		case c.key(`"airborne"`):
			p.Airborne = c.word("true")
			ok = p.Airborne || c.word("false")
		default:
			ok = false
		}
		if !ok {
			return p, false
		}
	}
	return p, hasName && hasPoint && c.take('}') && c.take('}')
}

func (c *jsonCursor) point() (geom.Vec3, bool) {
	var n [3]float64
	count, ok := 0, c.take('[')
	for more := ok; more; more = ok && count < len(n) && c.take(',') {
		n[count], ok = c.number()
		count++
	}
	ok = ok && c.take(']')
	if count == 2 {
		return geom.XZ(n[0], n[1]), ok
	}
	return geom.Vec3{X: n[0], Y: n[1], Z: n[2]}, ok && count == 3
}

func (c *jsonCursor) quoted() (text string, ok bool) {
	if !c.take('"') {
		return "", false
	}
	start, plain := c.at, true
	for ; c.at < len(c.text) && c.text[c.at] != '"'; c.at++ {
		if c.text[c.at] == '\\' {
			plain = false
			c.at++
		} else if c.text[c.at] < ' ' {
			return "", false
		}
	}
	if !c.next('"') {
		return "", false
	}
	if inside := c.text[start : c.at-1]; plain && utf8.Valid(inside) {
		return string(inside), true
	}
	var unescaped string
	err := json.Unmarshal(c.text[start-1:c.at], &unescaped)
	return unescaped, err == nil
}

// number checks JSON's grammar, which is stricter than that of strconv.
func (c *jsonCursor) number() (float64, bool) {
	c.skipSpace()
	start := c.at
	c.next('-')
	ok := c.next('0') || c.digits()
	if c.next('.') {
		ok = ok && c.digits()
	}
	if c.next('e') || c.next('E') {
		_ = c.next('+') || c.next('-')
		ok = ok && c.digits()
	}
	n, err := strconv.ParseFloat(string(c.text[start:c.at]), 64)
	return n, ok && err == nil
}

func (c *jsonCursor) digits() bool {
	start := c.at
	for c.at < len(c.text) && c.text[c.at]-'0' <= 9 {
		c.at++
	}
	return c.at > start
}

// key moves only if the key and its colon are both there.
func (c *jsonCursor) key(quoted string) bool {
	start := c.at
	if c.word(quoted) && c.take(':') {
		return true
	}
	c.at = start
	return false
}

func (c *jsonCursor) word(word string) bool {
	c.skipSpace()
	end := c.at + len(word)
	if end > len(c.text) || string(c.text[c.at:end]) != word {
		return false
	}
	c.at = end
	return true
}

// take is next after any space.
func (c *jsonCursor) take(b byte) bool {
	c.skipSpace()
	return c.next(b)
}

func (c *jsonCursor) next(b byte) bool {
	if c.at >= len(c.text) || c.text[c.at] != b {
		return false
	}
	c.at++
	return true
}

func (c *jsonCursor) skipSpace() {
	for c.at < len(c.text) && isJSONSpace(c.text[c.at]) {
		c.at++
	}
}

func isJSONSpace(b byte) bool { return b <= ' ' && (b == ' ' || b == '\n' || b == '\r' || b == '\t') }
