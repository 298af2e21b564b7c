package scene

import (
	"maps"
	"reflect"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/internal/facts"
)

// factsIn reads a table of facts, and gives nil for none.
func factsIn(n node) abi.Value {
	t, fields := n.table(), map[string]abi.Value{}
	keys := t.keys()
	if len(keys) > facts.Most {
		n.fail("%s: %d are more than the limit of %d", n.name, len(keys), facts.Most)
		return abi.Value{}
	}
	for _, key := range keys {
		value, err := t.child(key).data(), abi.CheckName(key)
		if err == nil {
			err = value.Check()
		}
		if err != nil {
			t.child(key).fail("the fact %.128q: %v", key, err)
		} else {
			fields[key] = value
		}
	}
	if len(fields) == 0 {
		return abi.Value{}
	}
	return abi.Table(fields)
}

// factsOf merges a body's facts over its templates'. An editor's property of that name is left
// alone if it is no table, or if the plugin, which may be nil, has such a parameter.
func factsOf(t *table, plugin abi.Plugin) abi.Value {
	var inherited abi.Value
	if t.base != nil {
		inherited = factsOf(t.base, nil)
	}
	_, isTable := t.child("facts").value.(map[string]any)
	if t.fromEditor && (!isTable || plugin != nil && declares(plugin.Manifest(), "facts", abi.AnyParam)) {
		return inherited
	}
	t.get("facts")
	own := factsIn(t.child("facts"))
	if own.IsNil() {
		return inherited
	}
	fields := maps.Collect(inherited.Fields())
	maps.Insert(fields, own.Fields())
	return abi.Table(fields)
}

// factCues returns a cue's inputs that set facts. They come first, so that its signal finds them set.
func (l *loader) factCues(cue *table) (inputs []host.Input) {
	n := cue.get("facts")
	if !n.present() || givesFactsToSpawn(cue) {
		return nil
	}
	of := l.refer(bodyKind, cue.get("of"))
	for key, value := range factsIn(n).Fields() {
		inputs = append(inputs, host.SetFact{Key: key, Value: value, Of: of})
	}
	return inputs
}

func givesFactsToSpawn(cue *table) bool {
	return cue.child("spawn").present() && !cue.child("of").present()
}

// factChanges sets the facts that differ between two loads of the scene. The rest stay as they
// are, since the game may have changed them.
func (s *Scene) factChanges(old *Scene, world *host.World) []host.Input {
	before := map[string]abi.Value{}
	for _, npc := range old.config.NPCs {
		before[diag.Fold(npc.Name)] = npc.Facts
	}
	for _, player := range old.config.Players {
		before[diag.Fold(player.Name)] = player.Facts
	}
	inputs := changedFacts("", old.config.Facts, s.config.Facts)
	addBody := func(name string, is abi.Value) {
		was, known := before[diag.Fold(name)]
		if _, living := world.Body(name); known && living {
			inputs = append(inputs, changedFacts(name, was, is)...)
		}
	}
	for _, npc := range s.config.NPCs {
		addBody(npc.Name, npc.Facts)
	}
	for _, player := range s.config.Players {
		addBody(player.Name, player.Facts)
	}
	return inputs
}

func changedFacts(of string, was, is abi.Value) (inputs []host.Input) {
	for key := range was.Fields() {
		if is.Get(key).IsNil() {
			inputs = append(inputs, host.SetFact{Key: key, Of: of})
		}
	}
	for key, value := range is.Fields() {
		if !value.Equal(was.Get(key)) {
			inputs = append(inputs, host.SetFact{Key: key, Value: value, Of: of})
		}
	}
	return inputs
}

// samePlayer leaves out the facts, which a running world can take.
func samePlayer(a, b host.Player) bool {
	a.Facts, b.Facts = abi.Value{}, abi.Value{}
	return reflect.DeepEqual(a, b)
}
