package lua

import (
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// paramView is npc.params. One table serves every NPC: it holds the defaults, with
// the values of the NPC at hand written over them.
type paramView struct {
	table    *vm.Table
	keys     []vm.Value
	defaults []vm.Value // nil in place of a table
	sets     map[*abi.Params]*paramSet
	shown    *paramSet
}

// paramSet is how some NPCs' parameters differ from the view's defaults.
type paramSet struct {
	params    *abi.Params
	overrides []override // in the manifest's order
	inner     catalogue  // the tables among them
	users     int
}

type override struct {
	index int
	value vm.Value
}

// overrideSteps is what each call pays for an override, shown already or not.
const overrideSteps = 4

func (in *instance) newParamView() paramView {
	view := paramView{sets: map[*abi.Params]*paramSet{}, shown: &paramSet{}}
	for _, param := range in.manifest.Params {
		value := glua.LNil
		if kind := param.Default.Kind(); kind != abi.ListKind && kind != abi.TableKind {
			value = fromData(in.m, param.Default)
		}
		view.keys, view.defaults = append(view.keys, vm.String(param.Name)), append(view.defaults, value)
	}
	view.table = newCatalogue(paramsRoot, in.m.Record(view.keys, view.defaults...))[0]
	view.table.SetHooks(vm.Hooks{Missing: in.missingParam})
	view.table.Mirror()
	return view
}

// use returns the set for some parameters. Call drop afterwards.
func (v *paramView) use(m *vm.VM, params *abi.Params) *paramSet {
	set := v.sets[params]
	if set == nil {
		set = &paramSet{params: params}
		values := make([]vm.Value, len(v.keys))
		for i := range values {
			if values[i] = fromData(m, params.At(i)); values[i] != v.defaults[i] {
				set.overrides = append(set.overrides, override{i, values[i]})
			}
		}
		// A table of all the values gives the inner ones their origins.
		set.inner = append(set.inner, newCatalogue(paramsRoot, m.Record(v.keys, values...))[1:]...)
		v.sets[params] = set
	}
	set.users++
	return set
}

func (v *paramView) drop(set *paramSet) {
	if set.users--; set.users == 0 {
		delete(v.sets, set.params)
	}
}

// show makes the table hold a set's values. It is needed before anything reads a
// memory, too, which may hold the table.
func (v *paramView) show(set *paramSet) {
	if v.shown == set {
		return
	}
	byIndex := func(o override, index int) int { return o.index - index }
	for _, old := range v.shown.overrides {
		if _, again := slices.BinarySearchFunc(set.overrides, old.index, byIndex); !again {
			v.table.Overwrite(v.keys[old.index], v.defaults[old.index])
		}
	}
	for _, o := range set.overrides {
		v.table.Overwrite(v.keys[o.index], o.value)
	}
	v.shown = set
}

func (in *instance) missingParam(key vm.Value) vm.Value {
	name, _ := key.(vm.String)
	_, declared := slices.BinarySearchFunc(in.manifest.Params, string(name), func(p abi.Param, name string) int {
		return strings.Compare(p.Name, name)
	})
	if !declared {
		var known []string
		for _, param := range in.manifest.Params {
			known = append(known, param.Name)
		}
		in.m.Fail("npc.params%s is not declared in params%s", vm.KeyText(key), in.m.DidYouMean(string(name), known))
	}
	return glua.LNil
}
