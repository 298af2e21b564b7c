package abi

import (
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi/diag"
)

// Params holds a checked value for each parameter of a manifest. It never
// changes, and NPCs with equal parameters share one.
type Params struct {
	manifest *Manifest
	// own holds, in order, only what is not the default as declared, which is most
	// often one value or none.
	own []ownValue
}

type ownValue struct {
	index int
	value Value
}

// Bind checks a table of given values, which may be nil, and fills in the
// defaults. Each problem in the error is a [*ParamError].
func (m *Manifest) Bind(given Value) (*Params, error) {
	emptyList := given.Kind() == ListKind && given.Len() == 0
	if !given.IsNil() && given.Kind() != TableKind && !emptyList {
		message := fmt.Sprintf("expected a table of parameters, got the %s %.60s", given.Kind(), given)
		return nil, &ParamError{Name: "params", Message: message}
	}
	var problems []error
	names := make([]string, len(m.Params))
	params := &Params{manifest: m}
	for i := range m.Params {
		param := &m.Params[i]
		names[i] = param.Name
		value := given.Get(param.Name)
		var err error
		switch {
		case !value.IsNil():
			value, err = param.accept(value)
		case param.Required:
			err = fmt.Errorf("%s needs a value for it", m.Name)
		default:
			value, err = param.accept(param.Default)
		}
		if err != nil {
			problems = append(problems, &ParamError{Name: param.Name, Message: err.Error()})
		} else if !value.identical(param.Default) {
			params.own = append(params.own, ownValue{i, value})
		}
	}
	for name := range given.Fields() {
		if m.paramIndex(name) < 0 {
			problems = append(problems, &ParamError{Name: name, Message: m.Name + " has no such parameter" + diag.DidYouMean(name, names)})
		}
	}
	if problems != nil {
		return nil, errors.Join(problems...)
	}
	return params, nil
}

// At returns the value of the parameter at an index of [Manifest.Params].
func (p *Params) At(index int) Value {
	if i, found := slices.BinarySearchFunc(p.own, index, func(v ownValue, index int) int { return v.index - index }); found {
		return p.own[i].value
	}
	return p.manifest.Params[index].Default
}

// Get returns a parameter's value, or nil if there is none of that name.
func (p *Params) Get(name string) Value {
	if index := p.manifest.paramIndex(name); index >= 0 {
		return p.At(index)
	}
	return Value{}
}

// Table returns all the values by name.
func (p *Params) Table() Value {
	fields := make(map[string]Value, len(p.manifest.Params))
	for i := range p.manifest.Params {
		fields[p.manifest.Params[i].Name] = p.At(i)
	}
	return Table(fields)
}
