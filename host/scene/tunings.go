package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// noteTuning keeps a [[tuning]] for when its NPC is read.
func (l *loader) noteTuning(t *table) {
	if l.tunings == nil {
		l.tunings = map[string][]*table{}
	}
	if name := diag.Fold(t.need("npc").id()); name != "" {
		l.tunings[name] = append(l.tunings[name], t)
	}
}

// tune gives an NPC each tuning that names it, in order.
func (l *loader) tune(described *table, npc *host.NPC) {
	if len(l.tunings) == 0 {
		return
	}
	for _, t := range l.tunings[diag.Fold(npc.Name)] {
		l.yieldToIncluder(t, described)
		npc.SightRange = cmp.Or(t.get("sight_range").optionalNumber(), npc.SightRange)
		npc.FOV = cmp.Or(t.get("fov").optionalNumber(), npc.FOV)
		npc.CloseRange = cmp.Or(t.get("close_range").optionalNumber(), npc.CloseRange)
		npc.TurnRate = cmp.Or(t.get("turn_rate").optionalNumber(), npc.TurnRate)
		npc.Headroom = cmp.Or(t.get("headroom").optionalNumber(), npc.Headroom)
		l.tuneParams(t, npc)
		t.finish()
		t.check(npc.Validate())
		l.bakeFor(t, npc.Size())
	}
}

// yieldToIncluder takes from a tuning the keys that a scene which includes its own gives the NPC.
func (l *loader) yieldToIncluder(tuning, described *table) {
	for ; described != nil && l.includeDepth(described) < l.includeDepth(tuning); described = described.under {
		own, _ := described.values["params"].(map[string]any)
		tuned, _ := tuning.values["params"].(map[string]any)
		maps.DeleteFunc(tuned, func(name string, _ any) bool { return own[name] != nil })
		if defaults, isList := tuning.values["defaults"].([]any); isList {
			tuning.values["defaults"] = slices.DeleteFunc(defaults, func(name any) bool { return own[fmt.Sprint(name)] != nil })
		}
		for key := range described.values {
			switch key {
			case "params":
			case "behaviour", "behavior":
				delete(tuning.values, "params")
				delete(tuning.values, "defaults")
			default:
				delete(tuning.values, key)
			}
		}
	}
}

// includeDepth is 0 for a table of the scene itself. One of a level is below all scenes.
func (l *loader) includeDepth(t *table) (depth int) {
	for top := l.names.scene; top != nil && top.file != t.file; top = top.under {
		depth++
	}
	return depth
}

func (l *loader) tuneParams(t *table, npc *host.NPC) {
	nodes, defaults := paramNodes(t), t.get("defaults")
	plugin, err := l.loaded.pluginForUser(npc.Behaviour)
	if err != nil {
		return // its NPC has reported it
	}
	manifest, values := plugin.Manifest(), maps.Collect(npc.Params.Fields())
	for _, name := range defaults.ids() {
		if !declares(manifest, name, abi.AnyParam) {
			defaults.fail("defaults: %s has no parameter %.128q", manifest.Name, name)
		}
		delete(values, name)
	}
	npc.Params = l.bindParams(t, manifest, values, nodes)
}

// checkTunings refuses those that no NPC has taken.
func (l *loader) checkTunings() {
	for _, name := range slices.Sorted(maps.Keys(l.tunings)) {
		t := l.tunings[name][len(l.tunings[name])-1]
		if l.includeDepth(t) > 0 {
			continue // the including scene may have left its NPC out
		}
		npc, isTaken := t.get("npc"), slices.Contains(t.asked, "params")
		l.refer(bodyKind, npc)
		if !isTaken && len(l.found.list) == 0 {
			npc.fail("npc: %.128q is a player, which cannot be tuned", npc.id())
		}
	}
}
