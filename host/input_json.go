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
	}
}

// Inputs is a list of inputs with a JSON form, which recordings and the bridge
// share. Each is an object with one key, its type in snake case:
//
//	[{"place": {"name": "hero", "at": [3, 4]}}, {"set_door": {"id": "gate", "open": true}}]
type Inputs []Input

// MarshalJSON fails for a [Reload] or a [SetLibrary], and for a number that is NaN or infinite.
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
	text, inputs := jsonCursor{text: data}, Inputs{}
	if !text.take('[') {
		return errNotInputs
	}
	for !text.take(']') {
		if len(inputs) > 0 && !text.take(',') {
			return errNotInputs
		}
		input, err := text.input(len(inputs))
		if err != nil {
			return err
		}
		inputs = append(inputs, input)
	}
	if text.skipSpace(); text.at < len(data) {
		return errNotInputs
	}
	*list = inputs
	return nil
}

func (c *jsonCursor) input(index int) (Input, error) {
	start := c.at
	if place, ok := c.place(); ok {
		return place, nil
	}
	var object map[string]json.RawMessage
	decoder := json.NewDecoder(bytes.NewReader(c.text[start:]))
	if decoder.Decode(&object) != nil {
		return nil, errNotInputs
	}
	c.at = start + int(decoder.InputOffset())
	return decodeInput(index, object)
}

func decodeInput(index int, object map[string]json.RawMessage) (Input, error) {
	if len(object) != 1 {
		return nil, fmt.Errorf("input %d must have one key, which is its type", index)
	}
	types, name := inputTypes(), slices.Collect(maps.Keys(object))[0]
	if types[name] == nil {
		return nil, fmt.Errorf("input %d has the unknown type %.64q%s", index, name, diag.DidYouMean(name, slices.Sorted(maps.Keys(types))))
	}
	value, decoder := reflect.New(types[name]), json.NewDecoder(bytes.NewReader(object[name]))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(value.Interface())
	if err == nil {
		err = checkRequired(types[name], object[name])
	}
	if err != nil {
		return nil, fmt.Errorf("input %d, %s: %w", index, name, err)
	}
	input, _ := reflect.TypeAssert[Input](value.Elem())
	return input, nil
}

// checkRequired refuses an object that lacks a field whose tag has no omitzero. Read as
// zero, a forgotten "at" would put a body at the origin.
func checkRequired(t reflect.Type, object []byte) error {
	var given map[string]json.RawMessage
	_ = json.Unmarshal(object, &given) // it has been read as a t
	for field := range t.Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value := given[key]; options == "" && (value == nil || string(value) == "null") {
			return fmt.Errorf("%q is missing", key)
		}
	}
	return nil
}

// plainZero turns -0 into 0. A field with omitzero reads back from JSON that way, so a
// world that kept the sign would hash otherwise than its recording.
func plainZero(n float64) float64 { return n + 0 }
