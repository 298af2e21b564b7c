package level

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/level/internal/tiled"
)

// claim is an object that is meant for this host.
type claim struct {
	*tiled.Object
	kind    string
	name    string
	outline []geom.Vec3
	// numbered marks one point of a path, and number is its place there.
	numbered bool
	number   int
}

func (c *claim) isBody() bool { return c.kind == "npc" || c.kind == "player" }
func (c *claim) isDoor() bool { return c.kind == "door" || c.kind == "obstacle" }
func (c *claim) isLine() bool { return c.Shape == tiled.Polyline || c.Shape == tiled.Polygon }

func (c *claim) nameKey() string {
	if c.isBody() {
		return "name"
	}
	return "id"
}

// objects returns the map's NPCs, players, doors and markers, in the file's order.
func (m *importer) objects() ([]Object, error) {
	claims, problems := m.claimObjects()
	m.nameClaims(claims)
	names := m.namesByID()
	paths := map[string][]*claim{}
	for _, c := range claims {
		if c.numbered {
			paths[diag.Fold(c.name)] = append(paths[diag.Fold(c.name)], c)
		}
	}
	var objects []Object
	for _, c := range claims {
		points := paths[diag.Fold(c.name)]
		if c.numbered && points[0] != c {
			continue
		}
		keys, err := m.keysOf(c, names)
		if err == nil && c.numbered {
			keys["points"], err = m.joinPoints(points)
		}
		if err != nil {
			problems = append(problems, err)
		}
		objects = append(objects, Object{Kind: c.kind, Keys: keys, File: m.File, Line: c.Line})
	}
	return objects, cmp.Or(m.overworked(), joined(problems[:min(len(problems), maxProblems)]))
}

// claimObjects picks the objects that have one of our classes and also fit it.
// Games use the same words, so one that does not fit is an error only when it is
// marked as ours.
func (m *importer) claimObjects() (claims []*claim, problems []error) {
	kinds := []string{"npc", "player", "path", "zone", "post", "door", "obstacle"}
	for _, layer := range m.Layers {
		outer := m.traits[layer]
		for _, o := range layer.Objects {
			kind := slices.IndexFunc(kinds, func(kind string) bool { return sameName(kind, o.Class) })
			ours := traitsOf(o.Properties).over(outer).ours
			if kind < 0 || isUnset(ours) || !m.work.spend(float64(len(o.Name))) {
				continue
			}
			c := &claim{Object: o, kind: kinds[kind], name: strings.TrimSpace(o.Name), outline: m.outline(layer, o)}
			if c.kind == "path" && !c.isLine() {
				c.readNumber()
			}
			switch why := c.misfit(isSet(ours)); {
			case why == "":
				claims, m.claimed[o] = append(claims, c), c
			case isSet(ours):
				problems = append(problems, diag.Errorf(m.File, o.Line, "%s %.80q: %s", c.kind, o.Name, why))
			default:
				m.warn(o.Line, "%s %.80q is left to the game: %s", c.kind, o.Name, why)
			}
		}
	}
	return claims, problems
}

// misfit says why an object cannot be what its class says, or returns "".
func (c *claim) misfit(ours bool) string {
	has := func(key string) bool { return c.Properties.Get(key) != nil }
	switch {
	case c.Shape == tiled.Text:
		return "it is a text"
	case c.isDoor() && len(c.outline) == 1:
		return "it has no size; draw it as a rectangle"
	case c.isDoor():
	case c.kind == "path" && !c.isLine() && !c.numbered && len(c.outline) > 1:
		return "draw it as a polyline, or as points with numbered names"
	case c.kind != "path" && c.isLine():
		return fmt.Sprintf("it is a %s; draw it as a point, a rectangle or an ellipse", c.Shape)
	case c.kind == "npc" && !ours && len(c.Properties) > 0 && !has("behaviour") && !has("behavior") && !has("template"):
		return `none of its properties is "behaviour" or "template"`
	}
	return ""
}

// nameClaims names the unnamed by their ids, which Tiled never changes. Copying an
// object copies its name, so a body or door that repeats one is numbered too.
func (m *importer) nameClaims(claims []*claim) {
	type subject struct{ key, name string }
	taken, used := map[subject]bool{}, map[subject]bool{}
	subjectOf := func(c *claim) subject { return subject{c.nameKey(), diag.Fold(c.name)} }
	for _, c := range claims {
		if given, ok := c.Properties.Get(c.nameKey()).(string); ok && c.name == "" && m.work.spend(float64(len(given))) {
			c.name = given
		}
		taken[subjectOf(c)] = true
	}
	for i, c := range claims {
		given, unique := c.name, c.isBody() || c.isDoor()
		if given == "" || unique && used[subjectOf(c)] {
			c.name = fmt.Sprintf("%s-%d", cmp.Or(given, c.kind), cmp.Or(c.ID, i+1))
			for taken[subjectOf(c)] && m.work.spend(float64(len(c.name))) {
				c.name += fmt.Sprintf("-%d", i+1)
			}
			taken[subjectOf(c)] = true
			if given != "" {
				m.warn(c.Line, "the name %.80q is taken, so this %s is called %.100q", given, c.kind, c.name)
			}
		}
		if unique {
			used[subjectOf(c)] = true
		}
	}
}

func (m *importer) namesByID() map[tiled.Reference]string {
	names := map[tiled.Reference]string{}
	for _, layer := range m.Layers {
		for _, o := range layer.Objects {
			names[tiled.Reference(o.ID)] = o.Name
			if c := m.claimed[o]; c != nil {
				names[tiled.Reference(o.ID)] = c.name
			}
		}
	}
	return names
}

func (m *importer) keysOf(c *claim, names map[tiled.Reference]string) (map[string]any, error) {
	copier := copier{names: names, work: &m.work}
	keys := map[string]any{}
	for _, set := range slices.Backward(c.Properties) {
		copier.merge(keys, set)
	}
	maps.DeleteFunc(keys, func(key string, _ any) bool { return sameName(key, "npchost") })
	if copier.missing != 0 {
		return nil, diag.Errorf(m.File, c.Line, "%s %.80q refers to object %d, which is not on the map", c.kind, c.name, copier.missing)
	}
	keys[c.nameKey()] = c.name
	m.addGeometry(keys, c)
	return keys, nil
}

// copier copies properties, and puts names in place of references to objects.
type copier struct {
	names   map[tiled.Reference]string
	work    *budget
	missing tiled.Reference // the highest id that no object has
}

// merge lays a set over keys. A class's members are merged one by one, as Tiled
// saves only those that were changed.
func (c *copier) merge(keys, set map[string]any) map[string]any {
	for name, value := range set {
		if !c.work.spend(valueWork) {
			break
		}
		if value == tiled.Reference(0) {
			delete(keys, name)
		} else {
			keys[name] = c.copyOver(keys[name], value)
		}
	}
	return keys
}

func (c *copier) copyOver(old, value any) any {
	switch value := value.(type) {
	case tiled.Reference:
		name, found := c.names[value]
		if !found && value != 0 {
			c.missing = max(cmp.Or(c.missing, value), value)
		}
		return name
	case map[string]any:
		if members, ok := old.(map[string]any); ok {
			return c.merge(members, value)
		}
		return c.merge(map[string]any{}, value)
	case []any:
		items := []any{}
		for _, item := range value {
			if !c.work.spend(valueWork) {
				break
			}
			items = append(items, c.copyOver(nil, item))
		}
		return items
	}
	return value
}
