package scene

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// table is a table in a user's file. It learns the known keys from those that are
// asked for, and so can refuse the rest.
type table struct {
	node
	values map[string]any
	asked  []string
	// base supplies the keys that this one lacks.
	base *table
	// under is the included table that this one changes. Its keys count as this one's own.
	under *table
	// fromEditor marks a level's object, which may have a game's own properties too.
	fromEditor bool
}

func (n node) table() *table {
	values, ok := n.value.(map[string]any)
	if !ok {
		n.wrongType("a table")
	}
	t := &table{node: n, values: values}
	if n.covered != nil {
		t.under = n.covered.table()
	}
	return t
}

// tables reads [[name]] tables.
func (n node) tables() []*table {
	if _, single := n.value.(map[string]any); single {
		n.fail("write [[%s]] with two pairs of brackets, as there can be several", n.name)
		return nil
	}
	var tables []*table
	for _, item := range n.items("[[" + n.name + "]] tables") {
		if t := item.table(); t.values != nil {
			tables = append(tables, t)
		}
	}
	return tables
}

func (t *table) child(key string) node {
	own := t.ownChild(key)
	if t.under == nil {
		return own
	}
	switch below := t.under.child(key); {
	case !below.present():
	case own.present():
		own.covered = &below
	default:
		return below
	}
	return own
}

func (t *table) ownChild(key string) node {
	return node{value: t.values[key], name: key, file: t.file, place: t.place.Key(key), found: t.found}
}

// get returns the value of a key, which may have other spellings.
func (t *table) get(spellings ...string) node {
	result := t.child(spellings[0])
	for _, key := range spellings {
		if !slices.Contains(t.asked, key) {
			t.asked = append(t.asked, key)
		}
		if other := t.child(key); other.present() && key != result.name {
			if result.present() {
				other.fail("%q and %q are the same key; keep one", result.name, key)
			}
			result = other
		}
	}
	if t.base != nil {
		if inherited := t.base.get(spellings...); !result.present() && inherited.present() {
			return inherited
		}
	}
	return result
}

// need is get for a key that has no default.
func (t *table) need(spellings ...string) node {
	n := t.get(spellings...)
	if !n.present() && !t.hasTypoOf(spellings[0]) {
		t.fail("this %s needs %q", t.name, spellings[0])
	}
	return n
}

// hasTypoOf reports whether finish will have a better message than "needs".
func (t *table) hasTypoOf(key string) bool {
	return slices.ContainsFunc(t.unknown(), func(given string) bool {
		return len(key) > 3 && diag.DidYouMean(given, []string{key}) != "" && !slices.Contains(commonKeys, given)
	})
}

// commonKeys are real keys that look like slips for each other.
var commonKeys = []string{"name", "time", "tags", "from", "mood", "zone", "open", "noise", "close", "count"}

func (t *table) keys() []string {
	keys := slices.Collect(maps.Keys(t.values))
	if t.under != nil {
		keys = append(keys, t.under.keys()...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (t *table) unknown() []string {
	return slices.DeleteFunc(t.keys(), func(key string) bool { return slices.Contains(t.asked, key) })
}

// finish refuses the keys that nobody asked for.
func (t *table) finish() {
	for _, key := range t.unknown() {
		if !t.fromEditor {
			t.refuseKey(key)
		} else if hint := t.slipHint(key); hint != "" {
			t.found.warnings = append(t.found.warnings, t.errorf("the property %.128q is left to the game%s", key, hint))
		}
	}
}

// slipHint is for a table that may have a game's own keys, so it asks for a near miss of a
// key that is absent.
func (t *table) slipHint(key string) string {
	for _, known := range t.asked {
		if diag.IsSlip(key, known) && !t.child(known).present() {
			return fmt.Sprintf("; did you mean %q?", known)
		}
	}
	return ""
}

func (t *table) refuseKey(key string) {
	hint := diag.DidYouMean(key, t.asked)
	switch {
	case hint != "":
	case t.name != "" && slices.Contains([]string{"seed", "tick_rate", "performs", "shared_facts", "include"}, key):
		hint = "; it belongs above the first table"
	default:
		hint = "; the keys here are " + strings.Join(t.asked, ", ")
	}
	t.child(key).fail("unknown key %.128q%s", key, hint)
}

// check puts each of the host's complaints on the line of its key.
func (t *table) check(err error) {
	for _, problem := range diag.Split(err) {
		at := t.node
		if field, ok := errors.AsType[*host.FieldError](problem); ok {
			if key := t.get(field.Field); key.present() {
				at = key
			} else if len(t.found.list) > 0 {
				continue // need has reported the missing key
			}
		}
		at.fail("%v", problem)
	}
}
