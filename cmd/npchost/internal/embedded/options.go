package embedded

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

// options is the argument of npchost_open.
type options struct {
	Scene       string   `json:"scene"`
	Mods        []string `json:"mods"`
	Workers     int      `json:"workers"`
	Watch       bool     `json:"watch"`
	Cache       string   `json:"cache"`
	Interpreter bool     `json:"interpreter"`
	Limits      limits   `json:"limits"`
}

func readOptions(text []byte) (o options, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return o, nil
	}
	if err := protocol.DecodeObject("options", text, &o); err != nil {
		return o, err
	}
	if !json.Valid(text) {
		return o, protocol.BadMessage("options: there is text after the object")
	}
	if o.Workers < 0 || o.Workers > host.MaxWorkers {
		return o, protocol.BadMessage(`options: "workers" must be from 1 to %d`, host.MaxWorkers)
	}
	return o, nil
}

// limits has the fields of the host's limits, and those of each runtime under its name, all in snake case.
type limits struct {
	host abi.Limits
	lua  lua.Limits
	wasm wasm.Limits
}

func (l *limits) UnmarshalJSON(text []byte) error {
	return decodeLimits(text, &l.host, map[string]any{"lua": &l.lua, "wasm": &l.wasm})
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

func decodeLimits(text []byte, into any, groups map[string]any) error {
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
			err = decodeLimits(given[name], groups[name], nil)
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

// workers leaves half of the cores to the engine.
func (o *options) workers(cores int) int { return cmp.Or(o.Workers, min(max(cores/2, 1), 8)) }
