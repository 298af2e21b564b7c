package scene

import (
	"slices"

	"github.com/npchost/npchost/abi/diag"
)

// This file lays a scene over the one that it includes.

const mostIncludes = 8

// readScene returns a scene's top table, or nil after adding a problem. The chain holds the files that have led to it.
func (l *loader) readScene(name string, chain []string) *table {
	top := readTOML(l.loaded.home, name, l.found)
	if top == nil {
		return nil
	}
	if len(chain) > 0 {
		l.rebasePaths(top, parentOf(name))
		delete(top.values, "expect")
	}
	include := top.get("include")
	if !include.present() {
		return top
	}
	written := optionalPath(include)
	if written == "" {
		return nil
	}
	included := joinPath(parentOf(name), written)
	chain = append(chain, name)
	switch missing := l.loaded.home.missing(included); {
	case slices.Contains(chain, included):
		include.fail("include: %s would include itself", written)
	case len(chain) > mostIncludes:
		include.fail("include: the limit is %d scenes, one in another", mostIncludes)
	case missing != nil:
		include.fail("include: %v", missing)
	default:
		top.under = l.readScene(included, chain)
	}
	if top.under == nil {
		return nil
	}
	if top.values["level"] != nil {
		for below := top.under; below != nil; below = below.under {
			delete(below.values, "level") // its keys may be for another kind of level
		}
	}
	return top
}

// rebasePaths makes the paths in an included scene start from the including scene's folder.
func (l *loader) rebasePaths(top *table, dir string) {
	level, _ := top.values["level"].(map[string]any)
	for _, key := range []string{"file", "navmesh", "height_map"} {
		if file, _ := level[key].(string); file != "" {
			level[key] = joinPath(dir, cleanPath(file))
		}
	}
	for _, t := range slices.Concat(top.child("npc").tables(), top.child("template").tables()) {
		l.rebaseBehaviour(t.values, dir)
	}
}

// rebaseBehaviour takes the keys of an NPC whose plugin file, if it has one, lies from dir.
func (l *loader) rebaseBehaviour(keys map[string]any, dir string) {
	for _, key := range []string{"behaviour", "behavior"} {
		if file, _ := keys[key].(string); l.loaded.isPluginFile(file) {
			keys[key] = joinPath(dir, cleanPath(file))
		}
	}
}

// tablesOfKind returns a scene's [[kind]] tables after those that it includes. One with the name
// or id of an included one takes its place, and has its other keys.
func tablesOfKind(top *table, kind string) []*table {
	top.get(kind)
	own := top.ownChild(kind).tables()
	if top.under == nil {
		return own
	}
	tables, places := tablesOfKind(top.under, kind), map[string]int{}
	for i, t := range tables {
		if id := identityOf(t); id != "" {
			places[id] = i
		}
	}
	for _, t := range own {
		if i, isKnown := places[identityOf(t)]; isKnown {
			delete(places, identityOf(t)) // a second is a mistake, which its reader reports
			t.under, tables[i] = tables[i], t
		} else {
			tables = append(tables, t)
		}
	}
	return tables
}

// identityOf returns the folded name or id that a table is known by, or "".
func identityOf(t *table) string {
	key := "id"
	switch t.name {
	case "cue", "expect":
		return ""
	case "npc", "player":
		key = "name"
	}
	if _, isText := t.child(key).value.(string); !isText {
		return ""
	}
	return diag.Fold(t.child(key).id())
}
