package scene

import (
	"errors"
	"maps"
	"reflect"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/internal/save"
)

// sameNPC leaves out where an NPC starts, which a running world has moved on from, and its facts.
func sameNPC(a, b host.NPC) bool {
	sameParams := a.Params.Equal(b.Params)
	for _, npc := range []*host.NPC{&a, &b} {
		npc.Params, npc.At, npc.Facing, npc.Airborne = abi.Value{}, geom.Vec3{}, 0, false
		npc.Facts = abi.Value{}
	}
	return sameParams && reflect.DeepEqual(a, b)
}

// sameStarts reports whether the NPCs that are in both lists start in the same place, facing the same way.
func sameStarts(old, next []host.NPC) bool {
	before := make(map[string]*host.NPC, len(old))
	for i := range old {
		before[diag.Fold(old[i].Name)] = &old[i]
	}
	for i := range next {
		is := &next[i]
		if was := before[diag.Fold(is.Name)]; was != nil && (was.At != is.At || was.Facing != is.Facing) {
			return false
		}
	}
	return true
}

// removedFrom returns the folded names of the scene's NPCs that the game has removed for good.
// A save is where a world says whom it has had. A closed one has none, and takes no inputs either.
func removedFrom(world *host.World) map[string]bool {
	saved, _ := world.Save()
	state, err := save.Decode(saved)
	if err != nil {
		return nil
	}
	removed := map[string]bool{}
	for _, name := range state.Game.Bodies {
		_, isLiving := world.Body(name)
		removed[name] = !isLiving
	}
	for i := range state.Sleepers {
		if life := &state.Sleepers[i]; life.Sleep != save.Shelved {
			delete(removed, diag.Fold(life.Name))
		}
	}
	return removed
}

// edited returns a running NPC with the keys that differ between two loads of the scene. The
// rest stay as they are, since the game may have updated them. The manifest is of is.Behaviour.
func edited(running, was, is host.NPC, manifest *abi.Manifest) host.NPC {
	result := running
	to, before, after := reflect.ValueOf(&result).Elem(), reflect.ValueOf(was), reflect.ValueOf(is)
	for i := range to.NumField() {
		if !reflect.DeepEqual(before.Field(i).Interface(), after.Field(i).Interface()) {
			to.Field(i).Set(after.Field(i))
		}
	}
	result.Facts = abi.Value{} // they change one by one
	switch {
	case was.Behaviour != is.Behaviour:
		result.Params = is.Params
	case running.Behaviour != is.Behaviour:
		result.Params = running.Params // the scene's are for a behaviour that it no longer has
	default:
		result.Params = editedParams(running.Params, was.Params, is.Params, manifest)
	}
	return result
}

func editedParams(running, was, is abi.Value, manifest *abi.Manifest) abi.Value {
	params := maps.Collect(running.Fields())
	takeScenes := func(name string) {
		params[name] = is.Get(name)
		if params[name].IsNil() {
			delete(params, name)
		}
	}
	for _, written := range []abi.Value{was, is} {
		for name := range written.Fields() {
			if !was.Get(name).Equal(is.Get(name)) {
				takeScenes(name)
			}
		}
	}
	// A value of the game's that the new code refuses must not hold up the reload.
	_, err := manifest.Bind(abi.Table(params))
	for _, problem := range diag.Split(err) {
		if wrong, ok := errors.AsType[*abi.ParamError](problem); ok {
			takeScenes(wrong.Name)
		}
	}
	return abi.Table(params)
}
