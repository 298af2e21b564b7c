package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/npchost/npchost/abi/diag"
)

// inputTypes names the inputs that have a JSON form. Reload has none, as it holds code.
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

// MarshalJSON fails for a [Reload], and for a number that is NaN or infinite.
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

// UnmarshalJSON refuses an unknown type or field.
func (list *Inputs) UnmarshalJSON(data []byte) error {
	var objects []map[string]json.RawMessage
	if err := json.Unmarshal(data, &objects); err != nil {
		return errors.New(`inputs must be a list of objects such as {"place": {...}}`)
	}
	types, inputs := inputTypes(), make(Inputs, len(objects))
	for i, object := range objects {
		if len(object) != 1 {
			return fmt.Errorf("input %d must have one key, which is its type", i)
		}
		for name, fields := range object {
			if types[name] == nil {
				return fmt.Errorf("input %d has the unknown type %.64q%s", i, name, diag.DidYouMean(name, slices.Collect(maps.Keys(types))))
			}
			input, decoder := reflect.New(types[name]), json.NewDecoder(bytes.NewReader(fields))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(input.Interface()); err != nil {
				return fmt.Errorf("input %d, %s: %w", i, name, err)
			}
			inputs[i], _ = reflect.TypeAssert[Input](input.Elem())
		}
	}
	*list = inputs
	return nil
}
