package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore"
)

// bodyKind is the kind under which NPCs' and players' names are claimed together.
const bodyKind = "NPC or player"

func (l *loader) readTemplate(t *table) {
	id := t.need("id")
	l.inherit(t) // before the claim, so that templates cannot form a ring
	l.claim("template", id.id(), t, id)
	t.get("name")
	t.get("count")
	t.get("zone")
	t.get("params").table()
	npc := readBody(t)
	l.offer(npc.Behaviour)
	t.check(npc.Validate())
	t.finish()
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
func readBody(t *table) host.NPC {
	npc := host.NPC{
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
	npc.At, npc.Airborne = t.get("at").point()
	return npc
}

func (l *loader) readNPC(t *table) {
	l.inherit(t)
	npc := readBody(t)
	npc.Behaviour = l.offer(cmp.Or(npc.Behaviour, "idle"))
	name, count, zone := t.get("name"), t.get("count"), t.get("zone")
	if name.present() {
		npc.Name = name.id()
	}
	zoneID := l.refer("zone", zone)
	params := paramNodes(t)
	plugin, err := l.loaded.pluginForUser(npc.Behaviour)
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
		npc.Airborne = npc.At.Y > l.walkable().Ground(npc.At)
	}

	switch {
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
	prefix, number := npc.Name, 0
	if !t.get("name").present() {
		prefix = stem(npc.Behaviour)
	}
	if count > 1 && t.get("at").present() && zone != "" {
		t.get("at").fail(`a group takes "at" or a "zone" to scatter in, not both`)
	}
	for range count {
		for taken := true; taken; taken = l.places[subject{bodyKind, diag.Fold(npc.Name)}] != nil {
			number++
			npc.Name = fmt.Sprintf("%s-%d", prefix, l.numbered[prefix]+number)
		}
		if err := abi.CheckName(npc.Name); err != nil && abi.CheckName(prefix) == nil {
			t.get("name").fail("name: with its number, %v", err)
			break
		}
		if !l.addNPC(t, npc, zone) {
			break
		}
	}
	if l.numbered == nil {
		l.numbered = map[string]int{}
	}
	l.numbered[prefix] += number
}

func (l *loader) addNPC(t *table, npc host.NPC, zone string) bool {
	if most := l.loaded.allowance.mostNPCs(); len(l.config.NPCs) >= most {
		t.fail("the scene has more than the limit of %d NPCs", most)
		return false
	}
	if !t.get("at").present() && !l.scatter(t, &npc, zone) || !l.claim(bodyKind, npc.Name, t, t.get("name")) {
		return false
	}
	l.config.NPCs = append(l.config.NPCs, npc)
	return true
}

// scatter picks a free place in a zone, clear of the others that it has placed if it can.
func (l *loader) scatter(t *table, npc *host.NPC, zoneID string) bool {
	zone, grid := l.markers.Find(abi.Zone, zoneID), l.walkable()
	if zone == nil || grid == nil || len(l.found.list) > 0 {
		return true // the scene will not load, and its name is all that matters now
	}
	random := geom.NewRand(l.config.Seed, "place of "+diag.Fold(npc.Name))
	if !t.get("facing").present() {
		npc.Facing = float64(random.IntN(360))
	}
	radius := 0.35
	if npc.Radius != nil {
		radius = *npc.Radius
	}
	center, _ := grid.NearestFit(zone.Points[0], radius)
	const choosy, tries = 50, 5000
	for try := range tries {
		at := random.InCircle(zone.Points[0], zone.Radius)
		if !grid.IsOpen(at) {
			continue
		}
		at, _ = grid.NearestFit(at, radius)
		if try >= choosy || isJoined(grid, center, at) && l.spots.isFree(at, radius) {
			npc.At = at
			l.spots.take(at)
			return true
		}
	}
	t.get("zone").fail("zone %q has no open ground to put an NPC on", zone.ID)
	return false
}

func isJoined(grid *navcore.Grid, a, b geom.Vec3) bool {
	return grid.Reachable(a, b) || !grid.IsOpen(a)
}

// spots remembers one scattered NPC in each square metre.
type spots map[[2]int32]geom.Vec3

func square(p geom.Vec3) [2]int32 { return [2]int32{int32(p.X), int32(p.Z)} }

func (s *spots) take(p geom.Vec3) {
	if *s == nil {
		*s = spots{}
	}
	(*s)[square(p)] = p
}

func (s *spots) isFree(p geom.Vec3, radius float64) bool {
	middle := square(p)
	for i := range int32(9) {
		other, taken := (*s)[[2]int32{middle[0] + i%3 - 1, middle[1] + i/3 - 1}]
		if taken && (square(other) == middle || other.Distance(p) < 2*radius) {
			return false
		}
	}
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
	values := map[string]abi.Value{}
	for name, n := range nodes {
		values[name] = n.data()
	}
	given := abi.Table(values)
	params, err := manifest.Bind(given)
	if err == nil && l.config.Level != nil {
		err = l.markers.Check(manifest, params)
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
