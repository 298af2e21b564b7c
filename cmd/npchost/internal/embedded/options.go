package embedded

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/dialogue"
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
	LLMURL      string   `json:"llm_url"`
	LLMModel    string   `json:"llm_model"`
	LLMKey      string   `json:"llm_key"`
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
	if o.LLMURL == "" && o.LLMModel+o.LLMKey != "" {
		return o, protocol.BadMessage(`options: "llm_model" and "llm_key" need "llm_url"`)
	}
	return o, nil
}

func (o *options) model() *dialogue.Model {
	if o.LLMURL == "" {
		return nil
	}
	return &dialogue.Model{URL: o.LLMURL, Name: o.LLMModel, Key: o.LLMKey}
}

// limits has the fields of the host's limits, and those of each runtime under its name, all in snake case.
type limits struct {
	host abi.Limits
	lua  lua.Limits
	wasm wasm.Limits
}

func (l *limits) UnmarshalJSON(text []byte) error {
	return protocol.DecodeLimits(text, &l.host, map[string]any{"lua": &l.lua, "wasm": &l.wasm})
}

// workers leaves half of the cores to the engine.
func (o *options) workers(cores int) int { return cmp.Or(o.Workers, min(max(cores/2, 1), 8)) }
