package abi

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// ParamType is what a parameter accepts.
type ParamType uint8

// The types of parameter. The last three take a marker's id.
const (
	AnyParam ParamType = iota
	BoolParam
	NumberParam
	IntegerParam
	StringParam
	ListParam
	TableParam
	PointParam // given as [x, z] or [x, y, z], and read as a table of x, y and z
	PathParam
	ZoneParam
	PostParam
)

var paramTypeNames = [...]string{
	"any", "boolean", "number", "integer", "string", "list", "table", "point", "path", "zone", "post",
}

// String returns the type's name.
func (t ParamType) String() string { return nameOf(paramTypeNames[:], t) }

// ParseParamType returns the type with a name.
func ParseParamType(name string) (ParamType, bool) {
	return parseName[ParamType](paramTypeNames[:], name)
}

// Marker returns the kind of marker that the type names, if it names one.
func (t ParamType) Marker() (MarkerKind, bool) {
	return MarkerKind(t - PathParam), t >= PathParam && t <= PostParam
}

// Param declares a value that a scene can set.
type Param struct {
	Name string
	Type ParamType
	// Of is the type of a list's items or a table's values. Min and Max then apply
	// to those.
	Of ParamType
	// Default is used when a scene gives none. It may be nil.
	Default  Value
	Required bool
	// Offset says that its points are not places, so that one with no height is not put on a floor.
	Offset bool
	// Min and Max bound a number or each coordinate of a point, inclusive, and Max
	// also a string's bytes. Nil is no bound.
	Min, Max Value
	// Choices, if there are any, are the only strings allowed, or a table's only keys.
	Choices []string
	Help    string
}

// ParamError is a wrong declaration or value of one parameter.
type ParamError struct{ Name, Message string }

func (e *ParamError) Error() string { return fmt.Sprintf("parameter %.128q: %s", e.Name, e.Message) }

func (p *Param) validate() error {
	if int(max(p.Type, p.Of)) >= len(paramTypeNames) {
		return errors.New("unknown type")
	}
	for _, bound := range []Value{p.Min, p.Max} {
		if !bound.IsNil() && (bound.Kind() != NumberKind || bound.Check() != nil) {
			return fmt.Errorf("the bound %s is not a finite number", bound)
		}
	}
	if !p.Min.IsNil() && !p.Max.IsNil() && p.Min.Number() > p.Max.Number() {
		return fmt.Errorf("min %s is above max %s", p.Min, p.Max)
	}
	for _, err := range []error{CheckName(p.Name), checkText(p.Help), checkText(strings.Join(p.Choices, ""))} {
		if err != nil {
			return err
		}
	}
	_, err := p.accept(p.Default)
	return about("its default", err)
}

// accept returns the value in the form that the plugin reads it.
func (p *Param) accept(v Value) (Value, error) {
	if v.IsNil() {
		return v, nil
	}
	if err := v.Check(); err != nil {
		return v, err
	}
	v, err := p.acceptAs(p.Type, v)
	for key := range v.Fields() {
		if err == nil && p.Type == TableParam {
			err = p.checkChoice(key)
		}
	}
	if err != nil || p.Of == AnyParam || p.Type != ListParam && p.Type != TableParam {
		return v, err
	}
	items := make([]Value, v.Len())
	for i := range items {
		if items[i], err = p.acceptAs(p.Of, v.Index(i)); err != nil {
			if p.Type == TableParam {
				return v, about(v.parts.keys[i], err)
			}
			return v, about(fmt.Sprintf("item %d", i+1), err)
		}
	}
	return composite(v.Kind(), v.parts.keys, items), nil
}

func (p *Param) acceptAs(t ParamType, v Value) (Value, error) {
	want := StringKind
	switch t {
	case AnyParam:
		return v, nil
	case PointParam:
		if point, ok := v.Point(); ok {
			check := func(coordinate float64) error { return p.checkRange(t, Number(coordinate)) }
			return Point(point), cmp.Or(check(point.X), check(point.Y), check(point.Z))
		}
		return v, fmt.Errorf("expected a point such as [x, z] or [x, y, z], got %.60s", v)
	case BoolParam:
		want = BoolKind
	case NumberParam, IntegerParam:
		want = NumberKind
	case ListParam:
		want = ListKind
	case TableParam:
		want = TableKind
	}
	if want >= ListKind && v.Kind() >= ListKind && v.Len() == 0 {
		return composite(want, nil, nil), nil // Lua cannot tell the two apart
	}
	if v.Kind() != want {
		return v, fmt.Errorf("expected a %s, got the %s %.60s", want, v.Kind(), v)
	}
	return v, p.checkRange(t, v)
}

func (p *Param) checkRange(t ParamType, v Value) error {
	number := v.Kind() == NumberKind
	switch {
	case t == IntegerParam && v.number != math.Trunc(v.number):
		return fmt.Errorf("expected a whole number, got %s", v)
	case number && !p.Min.IsNil() && v.number < p.Min.number:
		return fmt.Errorf("%s is below the minimum of %s", v, p.Min)
	case number && !p.Max.IsNil() && v.number > p.Max.number:
		return fmt.Errorf("%s is above the maximum of %s", v, p.Max)
	case t == StringParam && !p.Max.IsNil() && float64(len(v.text)) > p.Max.number:
		return fmt.Errorf("a text of %d bytes is longer than the limit of %s", len(v.text), p.Max)
	case t == StringParam && p.Type != TableParam:
		return p.checkChoice(v.text)
	}
	return nil
}

func (p *Param) checkChoice(text string) error {
	if len(p.Choices) == 0 || slices.Contains(p.Choices, text) {
		return nil
	}
	return fmt.Errorf("%.60q is not one of %s%s", text, strings.Join(p.Choices, ", "), diag.DidYouMean(text, p.Choices))
}
