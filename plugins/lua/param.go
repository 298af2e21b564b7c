package lua

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// typeKey holds a declaration's type, and tells it from a table that is a default.
const typeKey = "__param"

func paramKeys() []string {
	return []string{typeKey, "default", "min", "max", "help", "required", "of", "choices", "offset"}
}

func paramTypeNames() (names []string) {
	for t := abi.AnyParam; t <= abi.PostParam; t++ {
		names = append(names, t.String())
	}
	return names
}

// newParamLibrary returns npchost.param.
func newParamLibrary(m *vm.VM) *vm.Table {
	constructors := map[string]func(*vm.VM) int{
		"range":  declaration("number", "default", "min", "max"),
		"choice": declaration("string", "default", "choices"),
		"required": func(m *vm.VM) int {
			declaration(m.StringArg(1), typeKey)(m)
			m.SetField(m.TableArg(-1), "required", glua.LTrue)
			return 1
		},
	}
	for t := abi.BoolParam; t <= abi.PostParam; t++ {
		constructors[t.String()] = declaration(t.String(), "default")
		if _, isMarker := t.Marker(); isMarker {
			constructors[t.String()] = declaration(t.String())
		}
	}
	library := m.NewTable(len(constructors))
	m.Register(library, constructors)
	return library
}

// declaration returns a constructor whose arguments are some keys and then options.
func declaration(kind string, keys ...string) func(*vm.VM) int {
	return func(m *vm.VM) int {
		t := m.NewTable(0)
		m.SetField(t, typeKey, vm.String(kind))
		for i, key := range keys {
			m.SetField(t, key, m.Arg(i+1))
		}
		names := paramKeys()[1:]
		values, targets := make([]vm.Value, len(names)), make([]any, len(names))
		for i := range values {
			targets[i] = &values[i]
		}
		readOptions(m, len(keys)+1, names, targets...)
		for i, value := range values {
			if value != nil {
				m.SetField(t, names[i], value)
			}
		}
		return m.Return(t.Value())
	}
}

// param reads one entry of params: a declaration or a bare default.
func (d *describer) param(params *vm.Table, name string) abi.Param {
	param := abi.Param{Name: name}
	data := func(t *vm.Table, key string) abi.Value {
		value, err := toData(d.m, t.Field(key))
		if err != nil {
			d.report(t, key, "parameter %.60q: %v", name, err)
		}
		return value
	}
	t := vm.AsTable(params.Field(name))
	if t == nil || vm.IsNil(t.Field(typeKey)) {
		param.Default = data(params, name)
		param.Type = bareType(param.Default)
		return param
	}
	d.onlyKeys(t, fmt.Sprintf("parameter %.60q", name), paramKeys()...)
	param.Type, param.Of = d.paramType(t, typeKey), d.paramType(t, "of")
	param.Default, param.Min, param.Max = data(t, "default"), data(t, "min"), data(t, "max")
	param.Help, param.Choices = d.text(t, "help"), d.texts(t, "choices")
	param.Required = bool(field[vm.Bool](d, t, "required", "true or false"))
	param.Offset = bool(field[vm.Bool](d, t, "offset", "true or false"))
	return param
}

func (d *describer) paramType(t *vm.Table, key string) abi.ParamType {
	name := d.text(t, key)
	kind, ok := abi.ParseParamType(name)
	if !ok && name != "" {
		d.report(t, key, "unknown parameter type %.60q%s", name, diag.DidYouMean(name, paramTypeNames()))
	}
	return kind
}

func bareType(v abi.Value) abi.ParamType {
	if v.Kind() == abi.TableKind && v.Len() == 0 {
		return abi.AnyParam // {} may mean a list or a table
	}
	if _, ok := v.Point(); ok && v.Kind() == abi.TableKind && (v.Len() == 2 || v.Len() == 3 && !v.Get("y").IsNil()) {
		return abi.PointParam
	}
	kind, _ := abi.ParseParamType(v.Kind().String())
	return kind
}
