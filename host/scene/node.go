package scene

import (
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/scene/internal/tomlpos"
)

// node is a value in a user's file, with its place. Reading it as the wrong type
// adds a problem and gives a zero. Reading an absent one gives a zero quietly.
type node struct {
	value any
	name  string // its key, for messages
	file  string
	place *tomlpos.Place
	found *problems
	// covered is the same key's value in an included scene. Two tables are merged, key by key.
	covered *node
}

func (n node) present() bool { return n.value != nil }

func (n node) errorf(format string, args ...any) error {
	return diag.Errorf(n.file, n.place.Line, format, args...)
}

func (n node) fail(format string, args ...any) { n.found.add(n.errorf(format, args...)) }

func (n node) wrongType(expected string) {
	if n.present() {
		n.fail("%s: expected %s, got %s", n.name, expected, describe(n.value))
	}
}

func describe(value any) string {
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("the text %.40q", value)
	case bool, int64, float64:
		return fmt.Sprint(value)
	case []any:
		return fmt.Sprintf("a list of %d", len(value))
	case []map[string]any:
		return "a list of tables"
	case map[string]any:
		return "a table"
	case time.Time:
		return "a date or time"
	}
	return fmt.Sprintf("a Go %T", value)
}

func asNumber(value any) (float64, bool) {
	switch value := value.(type) {
	case int64:
		return float64(value), true
	case float64:
		return value, geom.Finite(value)
	}
	return 0, false
}

func (n node) number() float64 {
	number, ok := asNumber(n.value)
	if !ok {
		n.wrongType("a number")
		return 0
	}
	return number
}

// between reads a number in a range.
func (n node) between(low, high float64) float64 {
	number := n.number()
	if _, ok := asNumber(n.value); ok && (number < low || number > high) {
		n.fail("%s: %s is not between %s and %s", n.name, abi.Number(number), abi.Number(low), abi.Number(high))
		return 0
	}
	return number
}

func (n node) whole(low, high int) int {
	number := n.between(float64(low), float64(high))
	if number != math.Trunc(number) {
		n.wrongType("a whole number")
	}
	return int(number)
}

func (n node) optionalNumber() *float64 {
	if _, ok := asNumber(n.value); !ok {
		n.wrongType("a number")
		return nil
	}
	return new(n.number())
}

func (n node) flag() bool {
	flag, ok := n.value.(bool)
	if !ok {
		n.wrongType("true or false")
	}
	return flag
}

func (n node) flagOr(fallback bool) bool {
	if !n.present() {
		return fallback
	}
	return n.flag()
}

func (n node) text() string {
	text, ok := n.value.(string)
	if !ok {
		n.wrongType("text in quotes")
	}
	return text
}

// id reads a name. Space round it is never meant.
func (n node) id() string { return strings.TrimSpace(n.text()) }

// path reads a file's path, or a behaviour's name. TOML turns the \n of "levels\new.map"
// into a line break, which no file's name has.
func (n node) path() string {
	text := n.text()
	if strings.ContainsFunc(strings.TrimRightFunc(text, unicode.IsSpace), unicode.IsControl) && !n.found.isRecorded {
		n.fail("%s: %.128q has a control character; %s", n.name, text, backslashHint)
		return ""
	}
	return strings.TrimSpace(text)
}

// checkedID reads a name that nothing else will check before it is used.
func (n node) checkedID() string {
	id := n.id()
	if _, isText := n.value.(string); isText {
		if err := abi.CheckName(id); err != nil {
			n.fail("%s: %v", n.name, err)
		}
	}
	return id
}

// texts reads a list of texts, or a single one.
func (n node) texts() []string {
	if text, ok := n.value.(string); ok {
		return []string{text}
	}
	var texts []string
	for _, item := range n.items("a list of texts") {
		texts = append(texts, item.text())
	}
	return texts
}

// ids reads a list of names, or one text with commas, as a level editor gives it.
func (n node) ids() []string {
	texts := n.texts()
	if text, ok := n.value.(string); ok {
		texts = strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
	}
	for i := range texts {
		texts[i] = strings.TrimSpace(texts[i])
	}
	return texts
}

// checkedIDs is ids for names that nothing else will check with their line.
func (n node) checkedIDs() []string {
	ids := n.ids()
	for _, id := range ids {
		if err := abi.CheckName(id); err != nil {
			n.fail("%s: %v", n.name, err)
		}
	}
	return ids
}

func (n node) items(expected string) []node {
	var values []any
	switch list := n.value.(type) {
	case []any:
		values = list
	case []map[string]any:
		for _, item := range list {
			values = append(values, item)
		}
	default:
		n.wrongType(expected)
	}
	items := make([]node, len(values))
	for i, value := range values {
		items[i] = node{value: value, name: n.name, file: n.file, place: n.place.Item(i), found: n.found}
	}
	return items
}

// point reads [x, z] or [x, y, z], and reports whether it had a height.
func (n node) point() (_ geom.Vec3, hasHeight bool) {
	if !n.isPoint() {
		n.wrongType("a point such as [x, z] or [x, y, z]")
		return geom.Vec3{}, false
	}
	value, _ := abi.ValueOf(n.value)
	point, _ := value.Point()
	return point, value.Len() == 3
}

func (n node) isPoint() bool {
	value, _ := abi.ValueOf(n.value)
	point, ok := value.Point()
	return ok && point.Finite()
}

func (n node) ground() geom.Vec3 {
	point, _ := n.point()
	return point
}

// inexactNumber finds a whole number that a plugin's numbers would round, such as a player's id.
func (n node) inexactNumber() (_ node, found bool) {
	const mostExact = 1 << 53
	var inside []node
	switch value := n.value.(type) {
	case int64:
		return n, value > mostExact || value < -mostExact
	case []any, []map[string]any:
		inside = n.items("")
	case map[string]any:
		t := n.table()
		for _, key := range t.keys() {
			inside = append(inside, t.child(key))
		}
	}
	for _, item := range inside {
		if number, found := item.inexactNumber(); found {
			return number, true
		}
	}
	return node{}, false
}

const inexactHint = "send it as a string, in quotes"

func (n node) data() abi.Value {
	if number, found := n.inexactNumber(); found && !n.found.isRecorded {
		number.fail("%s: %d is past 2^53, where a number is rounded; %s", number.name, number.value, inexactHint)
		return abi.Value{}
	}
	value, err := abi.ValueOf(withFloats(n.value))
	if err != nil {
		n.fail("%s: %v", n.name, err)
	}
	return value
}

// withFloats rounds a file's whole numbers, which in a recorded scene may be past 2^53.
func withFloats(value any) any {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case []any:
		return eachWithFloats(value)
	case []map[string]any:
		return eachWithFloats(value)
	case map[string]any:
		table := make(map[string]any, len(value))
		for key, item := range value {
			table[key] = withFloats(item)
		}
		return table
	}
	return value
}

func eachWithFloats[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = withFloats(item)
	}
	return list
}
