package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/npchost/npchost/abi/diag"
)

// inputTypes names the inputs that have a JSON form. Reload and SetLibrary hold code, so they have none.
func inputTypes() map[string]reflect.Type {
	return map[string]reflect.Type{
		"npc": reflect.TypeFor[NPC](), "player": reflect.TypeFor[Player](), "door": reflect.TypeFor[Door](),
		"place": reflect.TypeFor[Place](), "walk": reflect.TypeFor[Walk](), "shove": reflect.TypeFor[Shove](),
		"remove": reflect.TypeFor[Remove](), "set_door": reflect.TypeFor[SetDoor](), "remove_door": reflect.TypeFor[RemoveDoor](),
		"noise": reflect.TypeFor[Noise](), "signal": reflect.TypeFor[Signal](), "interact": reflect.TypeFor[Interact](),
		"update": reflect.TypeFor[Update](),
		"finish": reflect.TypeFor[Finish](), "set_fact": reflect.TypeFor[SetFact](),

		"suspend": reflect.TypeFor[Suspend](), "resume": reflect.TypeFor[Resume](),
		"import": reflect.TypeFor[Import](), "spawn": reflect.TypeFor[Spawn](),
		"path": reflect.TypeFor[Path](), "zone": reflect.TypeFor[Zone](), "post": reflect.TypeFor[Post](), "remove_marker": reflect.TypeFor[RemoveMarker](),
	}
}

// Inputs is a list of inputs with a JSON form, which recordings and the bridge
// share. Each is an object with one key, its type in snake case:
//
//	[{"place": {"name": "hero", "at": [3, 4]}}, {"set_door": {"id": "gate", "open": true}}]
type Inputs []Input

// MarshalJSON fails for a [Reload], a [SetLibrary] or a [SetRules], and for a number that is NaN or infinite.
func (list Inputs) MarshalJSON() ([]byte, error) {
	names := map[reflect.Type]string{}
	for name, t := range inputTypes() {
		names[t], names[reflect.PointerTo(t)] = name, name
	}
	objects := make([]map[string]Input, len(list))
	for i, input := range list {
		name, known := names[reflect.TypeOf(input)]
		if !known {
			return nil, fmt.Errorf("a %T has no JSON form", input)
		}
		objects[i] = map[string]Input{name: input}
	}
	return json.Marshal(objects)
}

var errNotInputs = errors.New(`inputs must be a list of objects such as {"place": {...}}`)

// UnmarshalJSON refuses an unknown type or field, and an input that lacks a field which
// [Inputs.MarshalJSON] always writes.
func (list *Inputs) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if !takes(decoder, '[') {
		return errNotInputs
	}
	inputs := Inputs{}
	for decoder.More() {
		input, err := decodeInput(decoder, len(inputs))
		if err != nil {
			return err
		}
		inputs = append(inputs, input)
	}
	if !takes(decoder, ']') || len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return errNotInputs
	}
	*list = inputs
	return nil
}

func takes(decoder *json.Decoder, bracket json.Delim) bool {
	token, err := decoder.Token()
	return err == nil && token == bracket
}

func decodeInput(decoder *json.Decoder, index int) (Input, error) {
	if !takes(decoder, '{') {
		return nil, errNotInputs
	}
	key, _ := decoder.Token()
	name, hasKey := key.(string)
	if hasKey {
		form, known := inputForms()[name]
		if !known {
			return nil, fmt.Errorf("input %d has the unknown type %.64q%s", index, name, diag.DidYouMean(name, slices.Sorted(maps.Keys(inputTypes()))))
		}
		input, err := form.decode(decoder)
		if err != nil {
			return nil, fmt.Errorf("input %d, %s: %w", index, name, err)
		}
		if takes(decoder, '}') {
			return input, nil
		}
	}
	return nil, fmt.Errorf("input %d must have one key, which is its type", index)
}

// inputForm reads one type of input. A field whose tag has no omitzero is required: read as
// zero, a forgotten "at" would put a body at the origin.
type inputForm struct {
	// twin is the input's type with a pointer for each required field, so that its absence shows.
	input, twin reflect.Type
	// required holds the key of each field that is required, and "" for the others.
	required []string
	// noHeight is the index of that field, if it has one.
	noHeight int
}

var inputForms = sync.OnceValue(func() map[string]inputForm {
	forms := map[string]inputForm{}
	for name, t := range inputTypes() {
		forms[name] = formOf(t)
	}
	return forms
})

func formOf(t reflect.Type) inputForm {
	fields, required := slices.Collect(t.Fields()), make([]string, t.NumField())
	noHeight := slices.IndexFunc(fields, func(f reflect.StructField) bool { return f.Name == noHeightField })
	for i, field := range fields {
		if sent, hasPoint := sentTypes()[field.Type]; hasPoint && noHeight >= 0 {
			field.Type, fields[i].Type = sent, sent
		}
		if key, options, _ := strings.Cut(field.Tag.Get("json"), ","); options == "" && key != "-" {
			fields[i].Type, required[i] = reflect.PointerTo(field.Type), key
		}
	}
	return inputForm{input: t, twin: reflect.StructOf(fields), required: required, noHeight: noHeight}
}

func (f inputForm) decode(decoder *json.Decoder) (Input, error) {
	twin, value := reflect.New(f.twin), reflect.New(f.input).Elem()
	if err := decoder.Decode(twin.Interface()); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Type == f.twin {
			wrong.Type = f.input
		}
		return nil, err
	}
	noHeight := false
	for i, key := range f.required {
		field := twin.Elem().Field(i)
		if key != "" {
			if field.IsNil() {
				return nil, fmt.Errorf("%q is missing", key)
			}
			field = field.Elem()
		}
		switch sent := field.Addr().Interface().(type) {
		case *sentPoint:
			field, noHeight = reflect.ValueOf(&sent.at).Elem(), noHeight || sent.noHeight
		case *[]sentPoint:
			points, lacksHeight := pointsOf(*sent)
			field, noHeight = reflect.ValueOf(points), noHeight || lacksHeight
		case *[]sentAction:
			field = reflect.ValueOf(actionsOf(*sent))
		}
		value.Field(i).Set(field)
	}
	if noHeight {
		value.Field(f.noHeight).SetBool(true)
	}
	input, _ := reflect.TypeAssert[Input](value)
	return input, nil
}

// plainZero turns -0 into 0. A field with omitzero reads back from JSON that way, so a
// world that kept the sign would hash otherwise than its recording.
func plainZero(n float64) float64 { return n + 0 }
