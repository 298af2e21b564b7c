package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// template is a description that a game can spawn from.
type template struct {
	npc host.NPC
	// zone stands for the parameter of that name, in a behaviour that has one.
	zone string
	// table is only for the load that has read it.
	table *table
}

// readTemplateKeys reads all of a template's table but its id and its base.
func (c *catalogue) readTemplateKeys(t *table, npc host.NPC) template {
	t.get("name")
	t.get("count")
	t.get("params").table()
	readLaterKeys(t, nil, &npc)
	zone := t.get("zone")
	t.check(npc.Validate())
	t.finish()
	params := map[string]abi.Value{}
	for name, n := range paramNodes(t) {
		params[name] = n.data()
	}
	if len(params) > 0 {
		npc.Params = abi.Table(params)
	}
	npc.Behaviour = c.canonical(cmp.Or(npc.Behaviour, "idle"))
	zoneID, _ := zone.value.(string)
	return template{npc, zoneID, t}
}

// readModTemplates reads the mods' in order. A later one replaces an earlier, and may build on it.
func (c *catalogue) readModTemplates() {
	for _, m := range c.mods {
		own := map[string]bool{}
		for _, t := range m.templates {
			id := t.need("id")
			key := diag.Fold(id.checkedID())
			if own[key] {
				id.fail("id: the mod has two templates called %.128q", id.id())
			}
			own[key], c.modTemplates[key] = true, c.readModTemplate(t)
		}
	}
	c.checkModNPCs()
}

func (c *catalogue) readModTemplate(t *table) template {
	if base := t.get("template"); base.present() {
		if t.base = c.modTemplates[diag.Fold(base.id())].table; t.base == nil {
			base.fail("template: neither this mod nor one before it has a template %.128q above this one", base.id())
		}
	}
	if at := t.get("at"); at.present() {
		at.fail("at: a mod's %s serves any level, so it has no place", t.name)
	}
	npc := readBodyKeys(t)
	if c.isPluginFile(npc.Behaviour) {
		t.get("behaviour", "behavior").fail("behaviour: a mod's %s takes a behaviour's name, such as %q, and not a file", t.name, stem(npc.Behaviour))
	}
	return c.readTemplateKeys(t, npc)
}

// Template is for [host.TemplateLibrary].
func (c *catalogue) Template(id string) (host.NPC, error) {
	t, found := c.sceneTemplates[diag.Fold(id)]
	if !found {
		t, found = c.modTemplates[diag.Fold(id)]
	}
	if !found {
		return host.NPC{}, fmt.Errorf("there is no template %.128q%s", id, diag.DidYouMean(id, c.templateIDs()))
	}
	npc := t.npc
	npc.Name, npc.At, npc.Airborne = "", geom.Vec3{}, false
	npc.Tags, npc.Notices = slices.Clone(npc.Tags), slices.Clone(npc.Notices)
	if t.zone == "" || !npc.Params.Get("zone").IsNil() {
		return npc, nil
	}
	plugin, err := c.Plugin(npc.Behaviour)
	if err == nil && declares(plugin.Manifest(), "zone", abi.ZoneParam) {
		params := maps.Collect(npc.Params.Fields())
		params["zone"] = abi.String(t.zone)
		npc.Params = abi.Table(params)
	}
	return npc, err
}

func (c *catalogue) templateIDs() []string {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(c.sceneTemplates)), maps.Keys(c.modTemplates))
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Template returns the description of the scene's template with an id, or else of the last mod's.
// Give it a name and a place to spawn it, or send a [host.Spawn].
func (l *Library) Template(id string) (host.NPC, error) { return l.latest.Load().Template(id) }

// Templates returns the ids of all templates, folded to lower case and sorted.
func (l *Library) Templates() []string { return l.latest.Load().templateIDs() }
