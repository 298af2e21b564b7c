package protocol

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// DecodeLimits fills in a struct of limits, whose fields are spelt in snake case. Groups holds further such structs by their keys.
func DecodeLimits(text []byte, into any, groups map[string]any) error {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(text, &given); err != nil {
		return err
	}
	fields := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(into).Elem().Fields() {
		fields[strings.ToLower(wordStart.ReplaceAllString(field.Name, "${1}_$2"))] = value
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		var err error
		switch field := fields[name]; {
		case groups[name] != nil:
			err = DecodeLimits(given[name], groups[name], nil)
		case !field.IsValid():
			err = fmt.Errorf("unknown limit %.64q%s", name, diag.DidYouMean(name, slices.Sorted(maps.Keys(fields))))
		case given[name][0] == '-' || json.Unmarshal(given[name], field.Addr().Interface()) != nil:
			err = fmt.Errorf("the limit %q must be %s that is not below 0", name, kindOf(field))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func kindOf(limit reflect.Value) string {
	if limit.CanInt() {
		return "a whole number"
	}
	return "a number"
}
