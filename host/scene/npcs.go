package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/internal/markers"
)

// bodyKind is the kind under which NPCs' and players' names are claimed together.
const bodyKind = "NPC or player"

func (l *loader) readTemplate(t *table) {
	id := t.need("id")
	l.inherit(t) // before the claim, so that templates cannot form a ring
	key := subject{"template", diag.Fold(id.id())}
	if l.places[key] == l.loaded.modTemplates[key.id].table {
		delete(l.places, key) // the scene's stands in place of a mod's
	}
	l.claim("template", id.id(), t, id)
	template := l.loaded.readTemplateKeys(t, l.readBody(t))
	l.loaded.sceneTemplates[key.id] = template
	l.offer(template.npc.Behaviour)
	l.bakeFor(t, template.npc.Size())
}

// offer lets inputs and saves name a behaviour that the scene does, and returns its one spelling.
func (l *loader) offer(behaviour string) string {
	behaviour = l.loaded.canonical(behaviour)
	l.loaded.offered[behaviour] = true
	return behaviour
}

func (l *loader) inherit(t *table) {
	if template := t.get("template"); template.present() {
		t.base = l.places[subject{"template", diag.Fold(l.refer("template", template))}]
	}
}

// readBody reads the keys of an NPC that need no behaviour to make sense of.
func (l *loader) readBody(t *table) host.NPC {
	npc := readBodyKeys(t)
	_, npc.Airborne = t.get("at").point()
	npc.At = l.place(t.get("at"))
	return npc
}

// readBodyKeys reads those that need no level either.
func readBodyKeys(t *table) host.NPC {
	return host.NPC{
		Behaviour:  t.get("behaviour", "behavior").path(),
		Facing:     t.get("facing").number(),
		SightRange: t.get("sight_range").optionalNumber(),
		FOV:        t.get("fov").optionalNumber(),
		EyeHeight:  t.get("eye_height").optionalNumber(),
		BodyHeight: t.get("body_height").optionalNumber(),
		Radius:     t.get("radius").optionalNumber(),
		TurnRate:   t.get("turn_rate").optionalNumber(),
		Avoid:      new(t.get("avoid").flagOr(true)),
		Squad:      t.get("squad").id(),
		Tags:       t.get("tags").ids(),
		Notices:    t.get("notices").ids(),
		Mood:       t.get("mood").id(),
		Name:       "npc",
	}
}

// readLaterKeys reads the keys that a map may be older than.
func readLaterKeys(t *table, plugin abi.Plugin, npc *host.NPC) {
	npc.Headroom = numberUnlessParam(t, plugin, "headroom")
	npc.CloseRange = numberUnlessParam(t, plugin, "close_range")
	npc.Facts = factsOf(t, plugin)
	if plugin != nil && plugin.Manifest().OpensDoors {
		npc.OpensDoors = new(true) // so that a reload sees the default change
	}
	holderOf(t, plugin, "opens_doors").readLater("opens_doors", func(n node) {
		if opens := n.flag(); n.value == opens {
			npc.OpensDoors = new(opens)
		}
	})
	holderOf(t, plugin, "keys").readLater("keys", func(n node) { npc.Keys = n.ids() })
}

func numberUnlessParam(t *table, plugin abi.Plugin, key string) *float64 {
	return holderOf(t, plugin, key).get(key).optionalNumber()
}

// holderOf returns the table to read a key from. An editor's property is left to a behaviour that
// has a parameter of that name.
func holderOf(t *table, plugin abi.Plugin, key string) *table {
	if !t.fromEditor || plugin == nil || !declares(plugin.Manifest(), key, abi.AnyParam) {
		return t
	}
	return cmp.Or(t.base, &table{node: t.node})
}

// describeNPC reads an NPC's table, apart from how many there are.
func (l *loader) describeNPC(t *table) (npc host.NPC, zoneID string) {
	npc = l.readBody(t)
	npc.Behaviour = l.offer(cmp.Or(npc.Behaviour, "idle"))
	name, zone := t.get("name"), t.get("zone")
	t.get("count")
	if name.present() {
		npc.Name = name.id()
	}
	zoneID = l.refer("zone", zone)
	params := paramNodes(t)
	plugin, err := l.loaded.pluginForUser(npc.Behaviour)
	readLaterKeys(t, plugin, &npc)
	if at := t.get("behaviour", "behavior"); err != nil {
		l.found.add(diag.In(at.file, at.place.Line, err))
	} else {
		npc.Params = l.readParams(t, plugin.Manifest(), params, zone)
	}
	if t.finish(); !t.get("at").present() && !zone.present() && len(t.unknown()) == 0 {
		t.fail(`this npc needs "at", or a "zone" to be put in`)
	}
	t.check(npc.Validate())
	if l.config.Level != nil && npc.Airborne {
		npc.Airborne = l.hovers(npc.At)
	}
	l.bakeFor(t, npc.Size())
	return npc, zoneID
}

func (l *loader) readNPC(t *table) {
	l.inherit(t)
	npc, zoneID := l.describeNPC(t)
	switch name, count := t.get("name"), t.get("count"); {
	case count.present():
		l.addGroup(t, npc, count.whole(0, max(0, l.loaded.allowance.mostNPCs()-len(l.config.NPCs))), zoneID)
	case name.present():
		l.addNPC(t, npc, zoneID)
	default:
		l.addGroup(t, npc, 1, zoneID)
	}
}

// addGroup adds NPCs named by number after their name, or else their behaviour.
func (l *loader) addGroup(t *table, npc host.NPC, count int, zone string) {
	prefix := npc.Name
	if !t.get("name").present() {
		prefix = stem(npc.Behaviour)
	}
	if count > 1 && t.get("at").present() && zone != "" {
		t.get("at").fail(`a group takes "at" or a "zone" to scatter in, not both`)
	}
	for range count {
		npc.Name = l.nextName(prefix)
		if err := abi.CheckName(npc.Name); err != nil && abi.CheckName(prefix) == nil {
			t.get("name").fail("name: with its number, %v", err)
			break
		}
		if !l.addNPC(t, npc, zone) {
			break
		}
	}
}

// nextName returns the prefix with its next free number.
func (l *loader) nextName(prefix string) string {
	if l.numbered == nil {
		l.numbered = map[string]int{}
	}
	for {
		l.numbered[prefix]++
		if name := fmt.Sprintf("%s-%d", prefix, l.numbered[prefix]); l.places[subject{bodyKind, diag.Fold(name)}] == nil {
			return name
		}
	}
}

func (l *loader) addNPC(t *table, npc host.NPC, zone string) bool {
	if most := l.loaded.allowance.mostNPCs(); len(l.config.NPCs) >= most {
		t.fail("the scene has more than the limit of %d NPCs", most)
		return false
	}
	if !t.get("at").present() && !l.scatter(t, &npc, zone) || !l.claim(bodyKind, npc.Name, t, t.get("name")) {
		return false
	}
	l.tune(t, &npc)
	l.config.NPCs = append(l.config.NPCs, npc)
	return true
}

// paramNodes merges an NPC's parameters over its templates'.
func paramNodes(t *table) map[string]node {
	nodes := map[string]node{}
	if t.base != nil {
		nodes = paramNodes(t.base)
	}
	t.get("params")
	own := t.child("params").table()
	for _, name := range own.keys() {
		nodes[name] = own.child(name)
	}
	return nodes
}

func (l *loader) readParams(t *table, manifest *abi.Manifest, nodes map[string]node, zone node) abi.Value {
	for _, key := range t.unknown() {
		if t.fromEditor {
			nodes[key] = t.get(key)
		} else if declares(manifest, key, abi.AnyParam) {
			t.get(key).fail("%q is a parameter of %s; write params = { %s = ... }", key, manifest.Name, key)
		}
	}
	if _, given := nodes["zone"]; !given && declares(manifest, "zone", abi.ZoneParam) && l.places[subject{"zone", diag.Fold(zone.id())}] != nil {
		nodes["zone"] = zone
	}
	return l.bindParams(t, manifest, map[string]abi.Value{}, nodes)
}

// bindParams puts what a table has written among some values, and checks them all.
func (l *loader) bindParams(t *table, manifest *abi.Manifest, values map[string]abi.Value, nodes map[string]node) abi.Value {
	for name, n := range nodes {
		values[name] = n.data()
	}
	given := abi.Table(values)
	params, err := manifest.Bind(given)
	if err == nil && l.config.Level != nil {
		err = l.markers.Check(manifest, params)
	}
	if err == nil && l.isOnMesh() {
		given, err = markers.WithHeights(manifest, given, l.config.Level.OnOnlyFloor)
	}
	for _, problem := range diag.Split(err) {
		at := t.node
		if wrong, ok := errors.AsType[*abi.ParamError](problem); ok && nodes[wrong.Name].present() {
			at = nodes[wrong.Name]
		}
		at.fail("%v", problem)
	}
	if given.Len() == 0 {
		return abi.Value{}
	}
	return given
}

// declares reports whether a manifest has a parameter, of any type for AnyParam.
func declares(manifest *abi.Manifest, name string, t abi.ParamType) bool {
	return slices.ContainsFunc(manifest.Params, func(p abi.Param) bool { return p.Name == name && (t == abi.AnyParam || p.Type == t) })
}
