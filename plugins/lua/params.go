package lua

import (
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/memory"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// paramSets holds the parameters of an instance's NPCs.
type paramSets struct {
	table *vm.Table // npc.params
	keys  []vm.Value
	sets  map[*abi.Params]*paramSet
}

// paramSet is the parameters that some NPCs have in common.
type paramSet struct {
	vm.Params
	source    *abi.Params
	constants *memory.Catalogue // made when a save first needs it
	users     int
}

// overrideSteps is what each call pays for a parameter that is not the default.
const overrideSteps = 4

func (in *instance) newParamSets() paramSets {
	var keys, defaults []vm.Value
	for _, param := range in.manifest.Params {
		value := glua.LNil // each set has its own tables
		if kind := param.Default.Kind(); kind != abi.ListKind && kind != abi.TableKind {
			value = fromData(in.m, param.Default)
		}
		keys, defaults = append(keys, vm.String(param.Name)), append(defaults, value)
	}
	table := in.m.Heap.Present(in.object, keys, defaults)
	table.SetHooks(vm.Hooks{Missing: in.missingParam})
	return paramSets{table: table, keys: keys, sets: map[*abi.Params]*paramSet{}}
}

// use returns the set for some parameters. Call drop afterwards.
func (p *paramSets) use(m *vm.VM, params *abi.Params) *paramSet {
	set := p.sets[params]
	if set == nil {
		values := make([]vm.Value, len(p.keys))
		for i := range values {
			values[i] = fromData(m, params.At(i))
			seal(values[i])
		}
		set = &paramSet{Params: m.Heap.NewParams(values), source: params}
		p.sets[params] = set
	}
	set.users++
	return set
}

// seal makes plain data read-only, all the way down.
func seal(data vm.Value) {
	if t := vm.AsTable(data); t != nil {
		t.Seal()
		for _, inner := range t.All() {
			seal(inner)
		}
	}
}

func (p *paramSets) drop(set *paramSet) {
	set.users--
	if set.users == 0 {
		delete(p.sets, set.source)
	}
}

func (in *instance) missingParam(key vm.Value) vm.Value {
	if message := in.undeclaredParam(key); message != "" {
		in.m.Fail("%s", message)
	}
	return glua.LNil
}

// undeclaredParam returns what is wrong with reading a parameter, or "".
func (in *instance) undeclaredParam(key vm.Value) string {
	name, _ := key.(vm.String)
	_, declared := slices.BinarySearchFunc(in.manifest.Params, string(name), func(p abi.Param, name string) int {
		return strings.Compare(p.Name, name)
	})
	if declared {
		return ""
	}
	var known []string
	for _, param := range in.manifest.Params {
		known = append(known, param.Name)
	}
	return fmt.Sprintf("npc.params%s is not declared in params%s", vm.KeyText(key), in.m.DidYouMean(string(name), known))
}
